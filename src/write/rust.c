/* Prints a translation as stable Rust: a function around an `asm!` for each statement,
 * `global_asm!` for file-scope asm and `naked_asm!` for a naked function. The file has no inner
 * attribute and names nothing but `core`, so it serves as a module of any crate. */
#include "write/object.h"
#include "write/rust_writer.h"

#include <ctype.h>

enum {
    LINE_WIDTH = 100,
    INDENT = 4,
};

static const char keywords[] =
    "_ Self abstract as async await become box break const continue crate do dyn else enum extern "
    "false final fn for gen if impl in let loop macro match mod move mut override priv pub ref "
    "return self static struct super trait true try type typeof unsafe unsized use virtual where "
    "while yield";

static void add_line(Buffer *out, unsigned depth, const char *format, ...) PRINTF_LIKE(3);

static void add_line(Buffer *out, unsigned depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_text_list(out->arena, format, arguments);
    va_end(arguments);
    buffer_format(out, "%*s%s\n", (int)(depth * INDENT), "", line);
}

/* The length of the first character, or zero if it is not UTF-8. */
static size_t decode_utf8(Text text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.start;
    size_t length = 8 - bit_length(~bytes[0] & 0xffU);
    *code = bytes[0] & 0x7fU >> length;
    if (!length)
        return 1;
    if (length == 1 || length >= COUNT_OF(least) || length > text.length)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* A Rust file is UTF-8, so any other byte is left to the assembler's own escape. */
static const char *escaped(Arena *arena, const char *string)
{
    Buffer text = {.arena = arena};
    for (Text rest = text_of(string); rest.length;) {
        uint32_t code;
        size_t length = decode_utf8(rest, &code);
        if (!length)
            buffer_format(&text, "\\\\%03o", (unsigned char)*rest.start);
        else if (code == '"' || code == '\\' || code == '\t')
            buffer_format(&text, "\\%c", code == '\t' ? 't' : (char)code);
        else if (code < ' ' || code > '~')
            buffer_format(&text, "\\u{%x}", code);
        else
            buffer_add_char(&text, (char)code);
        rest = text_after(rest, length ? length : 1);
    }
    return buffer_text(&text).start;
}

static bool is_identifier(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    return *name && !isdigit((unsigned char)*name) && !text_is_among(text_of(name), keywords);
}

static const char *joined(Arena *arena, const TemplateLines *items)
{
    Buffer text = {.arena = arena};
    EACH (const char *, item, *items)
        buffer_format(&text, "%s%s", text.bytes.count ? ", " : "", *item);
    return buffer_text(&text).start;
}

static bool is_passed(const RustWriter *writer, const LoweredParameter *parameter)
{
    bool returns = !writer->lowered->promises.never_returns;
    EACH (Binding *, each, writer->bindings)
        if ((*each)->input.parameter == parameter ||
            (returns && (*each)->output.parameter == parameter))
            return true;
    return false;
}

/* rustc warns of the directives that do so. */
static bool switches_syntax(const RustWriter *writer)
{
    EACH (const char *, line, writer->lines)
        if (strstr(*line, ".intel_syntax") || strstr(*line, ".att_syntax"))
            return true;
    return false;
}

static void add_attributes(const RustWriter *writer, Buffer *out)
{
    const char *name = writer->lowered->name;
    TemplateLines features = {0};
    EACH (Binding *, each, writer->bindings) {
        const char *feature = (*each)->route != ROUTE_MEMORY ? (*each)->class->feature : NULL;
        EACH (const char *, known, features)
            feature = feature && strcmp(feature, *known) != 0 ? feature : NULL;
        if (feature) {
            PUSH(writer->arena, &features, feature);
            add_line(out, 0, "#[target_feature(enable = \"%s\")]", feature);
        }
    }
    bool has_odd_name = false;
    EACH (const LoweredParameter, parameter, writer->lowered->parameters)
        has_odd_name |= strstr(parameter->name, "__") != NULL;
    if (has_odd_name)
        add_line(out, 0, "#[allow(non_snake_case)]");
    if (writer->keeps_labels)
        add_line(out, 0, "#[allow(named_asm_labels, binary_asm_labels)]");
    add_line(out, 0,
             writer->lowered->kind == LOWERED_NAKED ? "#[unsafe(naked)]" : "#[inline(never)]");
    if (writer->function && writer->function->object.section)
        add_line(out, 0, "#[unsafe(link_section = \"%s\")]",
                 escaped(writer->arena, writer->function->object.section));
    if (is_identifier(name))
        add_line(out, 0, "#[unsafe(no_mangle)]");
    else
        add_line(out, 0, "#[unsafe(export_name = \"%s\")]", escaped(writer->arena, name));
}

static const char *value_type(const RustWriter *writer, CType type)
{
    return rust_parameter_type(writer, &(LoweredParameter){.kind = PARAMETER_VALUE, .type = type});
}

/* Of an asm func. rustc warns of a name that is not in snake case. */
static void add_own_parameters(const RustWriter *writer, TemplateLines *parameters)
{
    EACH (const Parameter, parameter, writer->function->signature.parameters) {
        const char *name = parameter->name;
        bool is_plain = name && is_identifier(name) && !strstr(name, "__") &&
                        !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        template_add_line(writer->arena, parameters, "%s: %s", is_plain ? name : "_",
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

static void add_signature(const RustWriter *writer, size_t index, Buffer *out)
{
    Arena *arena = writer->arena;
    const Lowered *lowered = writer->lowered;
    TemplateLines parameters = {0};
    EACH (const LoweredParameter, parameter, lowered->parameters)
        template_add_line(arena, &parameters, "%s: %s",
                          is_passed(writer, parameter) ? parameter->name : "_",
                          rust_parameter_type(writer, parameter));
    if (writer->function)
        add_own_parameters(writer, &parameters);
    const char *name = is_identifier(lowered->name)
                           ? lowered->name
                           : format_text(arena, "inlay_function_%zu", index);
    const char *head = format_text(arena, "pub unsafe extern \"%s\" fn %s(",
                                   convention_name(writer->function), name);
    const char *tail = signature_tail(writer);
    const char *line = format_text(arena, "%s%s%s", head, joined(arena, &parameters), tail);
    if (strlen(line) <= LINE_WIDTH || !parameters.count) {
        add_line(out, 0, "%s", line);
        return;
    }
    add_line(out, 0, "%s", head);
    EACH (const char *, parameter, parameters)
        add_line(out, 1, "%s,", *parameter);
    add_line(out, 0, "%s", tail);
}

static const char *register_name(const RustWriter *writer, Register reg)
{
    reg.size = 0;
    return writer->target->isa->compilers->clobber_name(writer->target, reg);
}

static const char *place_name(const RustWriter *writer, const Binding *binding)
{
    Register reg = binding->reg;
    if (binding->route == ROUTE_CLASS)
        return binding->class->name;
    if (binding->route == ROUTE_SWAPPED)
        reg.number = binding->carrier;
    if (binding->class->prefix)
        return format_text(writer->arena, "\"%s%u\"", binding->class->prefix, reg.number);
    return format_text(writer->arena, "\"%s\"", register_name(writer, reg));
}

/* NULL if it brings nothing in. */
static const char *input_of(const RustWriter *writer, const Binding *binding)
{
    if (binding == writer->pointer)
        return format_text(writer->arena, "%s as usize", writer->scratch);
    return binding->input.parameter ? rust_input(writer, binding) : NULL;
}

static void add_binding(const RustWriter *writer, const Binding *binding, Buffer *out)
{
    Arena *arena = writer->arena;
    const char *input = input_of(writer, binding);
    const char *output = binding->variable ? binding->variable : "_";
    const char *direction = binding->is_early ? "out" : "lateout";
    const char *value = output;
    if (input && !binding->is_changed) {
        direction = "in";
        value = input;
    } else if (input) {
        direction = binding->is_early ? "inout" : "inlateout";
        value = format_text(arena, "%s => %s", input, output);
    }
    const char *operand =
        format_text(arena, "%s(%s) %s", direction, place_name(writer, binding), value);
    if (binding->route == ROUTE_CLASS)
        add_line(out, 3, "%s = %s,", binding->name, operand);
    else if (binding->route == ROUTE_SWAPPED)
        add_line(out, 3, "%s, // for %s", operand, register_name(writer, binding->reg));
    else
        add_line(out, 3, "%s,", operand);
}

static void add_constants(const RustWriter *writer, const char *const *symbols, Buffer *out)
{
    const Lowered *lowered = writer->lowered;
    for (size_t i = 0; i < lowered->operands.count; i++) {
        const LoweredOperand *operand = &lowered->operands.items[i];
        long long constant = operand->constant;
        if (symbols[i])
            add_line(out, 3, "%s = sym %s,", operand->name, symbols[i]);
        else if (writer->is_used[i])
            add_line(out, 3, "%s = const %lld%s,", operand->name, constant,
                     constant < INT32_MIN || constant > INT32_MAX ? "_i64" : "");
    }
    for (size_t i = 0; i < lowered->labels.count; i++)
        if (writer->label_names[i])
            add_line(out, 3, "%s = label { return %zu; }, // %s", writer->label_names[i], i + 1,
                     escaped(writer->arena, lowered->labels.items[i]));
}

static void add_clobbers(const RustWriter *writer, Buffer *out)
{
    EACH_BIT (file, writer->rules->clobber_files)
        EACH_BIT (number, writer->clobbers.numbers[file])
            add_line(out, 3, "out(\"%s\") _,",
                     register_name(writer, (Register){(uint8_t)file, .number = (uint8_t)number}));
}

/* Rust also counts the status of the floating-point and vector units among the flags. */
static bool keeps_flags(const RustWriter *writer)
{
    bool keeps = writer->lowered->promises.keeps_flags && !writer->selector;
    for (unsigned file = 1; file < MAX_REGISTER_FILES; file++)
        keeps &= file == writer->general || !writer->clobbers.numbers[file];
    EACH (Binding *, each, writer->bindings)
        keeps &= (*each)->reg.file == writer->general;
    return keeps;
}

/* Outputs rule out `noreturn`, even those that are thrown away. */
static bool has_noreturn(const RustWriter *writer)
{
    bool has = writer->lowered->promises.never_returns;
    EACH (Binding *, each, writer->bindings)
        has &= !(*each)->is_changed;
    return has;
}

static void add_options(const RustWriter *writer, unsigned depth, Buffer *out)
{
    const Promises *promises = &writer->lowered->promises;
    bool is_statement = writer->lowered->kind == LOWERED_STATEMENT;
    bool is_direct = is_statement && !writer->pointer;
    bool has_output = false;
    EACH (Binding *, each, writer->bindings)
        has_output |= (*each)->variable != NULL;
    const struct {
        const char *name;
        bool holds;
    } options[] = {
        {"pure", is_direct && promises->is_pure && has_output && !writer->lowered->labels.count},
        {"nomem", is_direct && promises->no_memory},
        {"readonly", is_direct && promises->read_only},
        {"nostack", is_statement && promises->no_stack && !writer->stacked && !writer->is_borrowed},
        {"preserves_flags", is_statement && keeps_flags(writer)},
        {"noreturn", is_statement && has_noreturn(writer)},
        {writer->rules->first_syntax, writer->rules->first_syntax && !writer->target->mode.syntax},
    };
    TemplateLines names = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].holds)
            PUSH(writer->arena, &names, options[i].name);
    if (names.count)
        add_line(out, depth, "options(%s),", joined(writer->arena, &names));
}

static void open_macro(const RustWriter *writer, unsigned depth, const char *name, Buffer *out)
{
    add_line(out, depth, "core::arch::%s!(", name);
    EACH (const char *, line, writer->lines)
        add_line(out, depth + 1, "\"%s\",", escaped(writer->arena, *line));
    if (!writer->lines.count)
        add_line(out, depth + 1, "\"\",");
}

/* Returns Rust's name for each operand that is a symbol. */
static const char *const *declare_symbols(RustWriter *writer, Buffer *out)
{
    const Lowered *lowered = writer->lowered;
    const char **names = NEW_ARRAY(writer->arena, const char *, lowered->operands.count + 1);
    for (size_t i = 0; i < lowered->operands.count; i++) {
        const LoweredOperand *operand = &lowered->operands.items[i];
        if (operand->kind != LOWERED_SYMBOL || !writer->is_used[i])
            continue;
        names[i] = rust_fresh_name(writer, format_text(writer->arena, "%s_symbol", operand->name));
        add_line(out, 1, "unsafe extern \"C\" {");
        add_line(out, 2, "#[link_name = \"%s\"]", escaped(writer->arena, operand->symbol));
        add_line(out, 2, operand->is_function ? "fn %s();" : "static mut %s: u8;", names[i]);
        add_line(out, 1, "}");
    }
    return names;
}

static void declare_variables(RustWriter *writer, Buffer *out)
{
    if (writer->pointer) {
        const char *storage = rust_fresh_name(writer, "storage");
        add_line(out, 2, "let mut %s = [0u64; %zu];", storage,
                 writer->scratch_size / sizeof(uint64_t));
        add_line(out, 2, "let %s = (&raw mut %s).cast::<u8>();", writer->scratch, storage);
    }
    EACH (Binding *, each, writer->bindings) {
        Binding *binding = *each;
        bool is_in_memory = binding->route == ROUTE_MEMORY;
        if (binding->input.parameter && (is_in_memory || binding == writer->pointer))
            add_line(out, 2, "%s", rust_fill_slot(writer, binding));
        if (binding == writer->selector) {
            binding->variable = binding->name;
            add_line(out, 2, "let %s: usize;", binding->name);
        } else if (binding->output.parameter && !is_in_memory &&
                   !writer->lowered->promises.never_returns) {
            binding->variable =
                rust_fresh_name(writer, format_text(writer->arena, "new_%s", binding->name));
            add_line(out, 2, "let %s: %s;", binding->variable,
                     rust_register_type(writer, binding->class, binding->output));
        }
    }
}

static void add_results(const RustWriter *writer, Buffer *out)
{
    EACH (Binding *, each, writer->bindings)
        if ((*each)->output.parameter && !writer->lowered->promises.never_returns)
            add_line(out, 2, "%s",
                     (*each)->variable ? rust_output(writer, *each)
                                       : rust_empty_slot(writer, *each));
    if (writer->selector)
        add_line(out, 2, "%s as i32", writer->selector->variable);
    else if (writer->lowered->labels.count && !has_noreturn(writer))
        add_line(out, 2, "0");
}

static void add_statement(RustWriter *writer, Buffer *out)
{
    const char *const *symbols = declare_symbols(writer, out);
    add_line(out, 1, "unsafe {");
    declare_variables(writer, out);
    open_macro(writer, 2, "asm", out);
    EACH (Binding *, each, writer->bindings)
        if ((*each)->route == ROUTE_CLASS)
            add_binding(writer, *each, out);
    add_constants(writer, symbols, out);
    EACH (Binding *, each, writer->bindings)
        if ((*each)->route == ROUTE_EXPLICIT || (*each)->route == ROUTE_SWAPPED)
            add_binding(writer, *each, out);
    if (!has_noreturn(writer))
        add_clobbers(writer, out);
    add_options(writer, 3, out);
    add_line(out, 2, ");");
    add_results(writer, out);
    add_line(out, 1, "}");
}

static void add_item(RustWriter *writer, size_t index, Buffer *out)
{
    const Lowered *lowered = writer->lowered;
    bool is_function = lowered->kind != LOWERED_FILE_SCOPE;
    add_line(out, 0, "\n%s From `%s`, line %u.", is_function ? "///" : "//",
             escaped(writer->arena, lowered->place.file ? lowered->place.file : ""),
             lowered->place.line);
    EACH (const char *, remark, lowered->remarks)
        add_line(out, 0, "/// %s", *remark);
    bool is_nested = is_function || switches_syntax(writer);
    if (switches_syntax(writer))
        add_line(out, 0, "#[allow(bad_asm_style)]");
    if (is_function) {
        add_attributes(writer, out);
        add_signature(writer, index, out);
    } else if (is_nested) {
        add_line(out, 0, "mod file_scope_%zu {", index);
    }
    if (lowered->kind == LOWERED_STATEMENT) {
        add_statement(writer, out);
    } else {
        open_macro(writer, is_nested, is_function ? "naked_asm" : "global_asm", out);
        add_options(writer, is_nested + 1U, out);
        add_line(out, is_nested, ");");
    }
    if (is_nested)
        add_line(out, 0, "}");
}

/* Joins the run of file-scope statements that starts at `*index`, and leaves that at its last. */
static Lowered *join_file_scope(Arena *arena, const Translation *translation, size_t *index)
{
    Lowered *whole = arena_copy(arena, translation->lowered.items[*index], 1, sizeof *whole);
    memset(&whole->pieces, 0, sizeof whole->pieces);
    for (size_t i = *index; i < translation->lowered.count; i++) {
        const Lowered *next = translation->lowered.items[i];
        FunctionRun run;
        if (next->kind != LOWERED_FILE_SCOPE || rust_find_function(translation, i, &run) ||
            next->target->mode.syntax != whole->target->mode.syntax)
            break;
        APPEND(arena, &whole->pieces, next->pieces);
        PUSH(arena, &whole->pieces, (LoweredPiece){.kind = PIECE_TEXT, "\n"});
        *index = i;
    }
    return whole;
}

Text translate_to_rust(Arena *arena, const Translation *translation)
{
    Buffer out = {.arena = arena};
    const Target *target =
        translation->lowered.count ? translation->lowered.items[0]->target : translation->target;
    const RustRules *rules = target->isa->rust;
    const char *triple = rules->triple(target);
    add_line(&out, 0, "// The assembly of `%s`, translated by inlay.",
             escaped(arena, translation->file));
    add_line(&out, 0, "// Target: %s", triple);
    for (size_t i = 0; i < translation->lowered.count; i++) {
        Lowered *lowered = translation->lowered.items[i];
        RustWriter writer = {.arena = arena,
                             .lowered = lowered,
                             .target = lowered->target,
                             .rules = rules,
                             .general = rules->classes[0].file};
        FunctionRun run;
        writer.function = rust_find_function(translation, i, &run);
        if (strcmp(rules->triple(lowered->target), triple) != 0) {
            rust_refuse(&writer, "it needs rustc's target %s, and the rest of the file needs %s",
                        rules->triple(lowered->target), triple);
        } else if (writer.function) {
            writer.lowered = rust_function_body(arena, translation, writer.function, run);
            i = run.last;
        } else if (lowered->kind == LOWERED_FILE_SCOPE) {
            writer.lowered = join_file_scope(arena, translation, &i);
        }
        if (!lowered->refusal && rust_plan(&writer) && rust_make_template(&writer))
            add_item(&writer, i, &out);
    }
    return buffer_text(&out);
}
