/* What comes before a function's body: its attributes, name and parameters. */
#include "write/object/object.h"
#include "write/rust/writer.h"

enum {
    LINE_WIDTH = 100
};

static bool is_passed(const RustWriter *writer, const LoweredParameter *parameter)
{
    bool returns = !writer->lowered->promises.never_returns;
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->input.parameter == parameter ||
            (returns && (*each)->output.parameter == parameter))
            return true;
    return false;
}

void rust_add_attributes(const RustWriter *writer, Buffer *out)
{
    const char *name = writer->lowered->name;
    Words features = {0};
    EACH (RustBinding *, each, writer->bindings) {
        const char *feature = (*each)->route != ROUTE_MEMORY ? (*each)->class->feature : NULL;
        if (feature && !words_have(&features, feature)) {
            PUSH(writer->arena, &features, feature);
            rust_add_line(out, 0, "#[target_feature(enable = \"%s\")]", feature);
        }
    }
    bool has_odd_name = false;
    EACH (const LoweredParameter, parameter, writer->lowered->parameters)
        has_odd_name |= strstr(parameter->name, "__") != NULL;
    if (has_odd_name)
        rust_add_line(out, 0, "#[allow(non_snake_case)]");
    if (writer->keeps_labels)
        rust_add_line(out, 0, "#[allow(named_asm_labels, binary_asm_labels)]");
    rust_add_line(out, 0,
                  writer->lowered->kind == LOWERED_NAKED ? "#[unsafe(naked)]" : "#[inline(never)]");
    if (writer->function && writer->function->object.section)
        rust_add_line(out, 0, "#[unsafe(link_section = \"%s\")]",
                      rust_escaped(writer->arena, writer->function->object.section));
    if (rust_is_identifier(name))
        rust_add_line(out, 0, "#[unsafe(no_mangle)]");
    else
        rust_add_line(out, 0, "#[unsafe(export_name = \"%s\")]", rust_escaped(writer->arena, name));
}

static const char *value_type(const RustWriter *writer, CType type)
{
    return rust_parameter_type(writer, &(LoweredParameter){.kind = PARAMETER_VALUE, .type = type});
}

/* Of an asm func. rustc warns of a name that is not in snake case. */
static void add_own_parameters(const RustWriter *writer, Words *parameters)
{
    EACH (const Parameter, parameter, writer->function->signature.parameters) {
        const char *name = parameter->name;
        bool is_plain = name && rust_is_identifier(name) && !strstr(name, "__") &&
                        !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        words_format(writer->arena, parameters, "%s: %s", is_plain ? name : "_",
                     value_type(writer, parameter->type));
    }
}

static const char *signature_tail(const RustWriter *writer)
{
    const Signature *signature = writer->function ? &writer->function->signature : NULL;
    if (signature && signature->never_returns)
        return ") -> ! {";
    if (signature && signature->result.type.size)
        return format_text(writer->arena, ") -> %s {", value_type(writer, signature->result.type));
    return writer->lowered->labels.count ? ") -> i32 {" : ") {";
}

static const char *convention_name(const DefinedFunction *function)
{
    if (!function || !function->is_foreign)
        return "C";
    return function->abi == ABI_SYSV ? "sysv64" : "win64";
}

void rust_add_signature(const RustWriter *writer, size_t index, Buffer *out)
{
    Arena *arena = writer->arena;
    const Lowered *lowered = writer->lowered;
    Words parameters = {0};
    EACH (const LoweredParameter, parameter, lowered->parameters)
        words_format(arena, &parameters, "%s: %s",
                     is_passed(writer, parameter) ? parameter->name : "_",
                     rust_parameter_type(writer, parameter));
    if (writer->function)
        add_own_parameters(writer, &parameters);
    const char *name = rust_is_identifier(lowered->name)
                           ? lowered->name
                           : format_text(arena, "inlay_function_%zu", index);
    const char *head = format_text(arena, "pub unsafe extern \"%s\" fn %s(",
                                   convention_name(writer->function), name);
    const char *tail = signature_tail(writer);
    const char *line =
        format_text(arena, "%s%s%s", head, words_join(arena, &parameters, ", "), tail);
    if (strlen(line) <= LINE_WIDTH || !parameters.count) {
        rust_add_line(out, 0, "%s", line);
        return;
    }
    rust_add_line(out, 0, "%s", head);
    EACH (const char *, parameter, parameters)
        rust_add_line(out, 1, "%s,", *parameter);
    rust_add_line(out, 0, "%s", tail);
}
