/* The `asm!` itself: its operands and options, and the variables around it. */
#include "write/rust/writer.h"

static const char *register_name(const RustWriter *writer, Register reg)
{
    reg.size = 0;
    return writer->target->isa->compilers->clobber_name(writer->target, reg);
}

static const char *place_name(const RustWriter *writer, const RustBinding *binding)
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
static const char *input_of(const RustWriter *writer, const RustBinding *binding)
{
    if (binding == writer->pointer)
        return format_text(writer->arena, "%s as usize", writer->scratch);
    return binding->input.parameter ? rust_input(writer, binding) : NULL;
}

static void add_binding(const RustWriter *writer, const RustBinding *binding, Buffer *out)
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
        rust_add_line(out, 3, "%s = %s,", binding->name, operand);
    else if (binding->route == ROUTE_SWAPPED)
        rust_add_line(out, 3, "%s, // for %s", operand, register_name(writer, binding->reg));
    else
        rust_add_line(out, 3, "%s,", operand);
}

static void add_constants(const RustWriter *writer, const char *const *symbols, Buffer *out)
{
    const Lowered *lowered = writer->lowered;
    for (size_t i = 0; i < lowered->operands.count; i++) {
        const LoweredOperand *operand = &lowered->operands.items[i];
        long long constant = operand->constant;
        if (symbols[i])
            rust_add_line(out, 3, "%s = sym %s,", operand->name, symbols[i]);
        else if (writer->is_used[i])
            rust_add_line(out, 3, "%s = const %lld%s,", operand->name, constant,
                          constant < INT32_MIN || constant > INT32_MAX ? "_i64" : "");
    }
    for (size_t i = 0; i < lowered->labels.count; i++)
        if (writer->label_names[i])
            rust_add_line(out, 3, "%s = label { return %zu; }, // %s", writer->label_names[i],
                          i + 1, rust_escaped(writer->arena, lowered->labels.items[i]));
}

static void add_clobbers(const RustWriter *writer, Buffer *out)
{
    EACH_BIT (file, writer->rules->clobber_files)
        EACH_BIT (number, writer->clobbers.numbers[file])
            rust_add_line(
                out, 3, "out(\"%s\") _,",
                register_name(writer, (Register){(uint8_t)file, .number = (uint8_t)number}));
}

/* Rust also counts the status of the floating-point and vector units among the flags. */
static bool keeps_flags(const RustWriter *writer)
{
    bool keeps = writer->lowered->promises.keeps_flags && !writer->selector;
    for (unsigned file = 1; file < MAX_REGISTER_FILES; file++)
        keeps &= file == writer->general || !writer->clobbers.numbers[file];
    EACH (RustBinding *, each, writer->bindings)
        keeps &= (*each)->reg.file == writer->general;
    return keeps;
}

/* Outputs rule out `noreturn`, even those that are thrown away. */
static bool has_noreturn(const RustWriter *writer)
{
    bool has = writer->lowered->promises.never_returns;
    EACH (RustBinding *, each, writer->bindings)
        has &= !(*each)->is_changed;
    return has;
}

void rust_add_options(const RustWriter *writer, unsigned depth, Buffer *out)
{
    const Promises *promises = &writer->lowered->promises;
    bool is_statement = writer->lowered->kind == LOWERED_STATEMENT;
    bool is_direct = is_statement && !writer->pointer;
    bool has_output = false;
    EACH (RustBinding *, each, writer->bindings)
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
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].holds)
            PUSH(writer->arena, &names, options[i].name);
    if (names.count)
        rust_add_line(out, depth, "options(%s),", words_join(writer->arena, &names, ", "));
}

void rust_open_macro(const RustWriter *writer, unsigned depth, const char *name, Buffer *out)
{
    rust_add_line(out, depth, "core::arch::%s!(", name);
    EACH (const char *, line, writer->lines)
        rust_add_line(out, depth + 1, "\"%s\",", rust_escaped(writer->arena, *line));
    if (!writer->lines.count)
        rust_add_line(out, depth + 1, "\"\",");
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
        rust_add_line(out, 1, "unsafe extern \"C\" {");
        rust_add_line(out, 2, "#[link_name = \"%s\"]",
                      rust_escaped(writer->arena, operand->symbol));
        rust_add_line(out, 2, operand->is_function ? "fn %s();" : "static mut %s: u8;", names[i]);
        rust_add_line(out, 1, "}");
    }
    return names;
}

static void declare_variables(RustWriter *writer, Buffer *out)
{
    if (writer->pointer) {
        const char *storage = rust_fresh_name(writer, "storage");
        rust_add_line(out, 2, "let mut %s = [0u64; %zu];", storage,
                      writer->scratch_size / sizeof(uint64_t));
        rust_add_line(out, 2, "let %s = (&raw mut %s).cast::<u8>();", writer->scratch, storage);
    }
    EACH (RustBinding *, each, writer->bindings) {
        RustBinding *binding = *each;
        bool is_in_memory = binding->route == ROUTE_MEMORY;
        if (binding->input.parameter && (is_in_memory || binding == writer->pointer))
            rust_add_line(out, 2, "%s", rust_fill_slot(writer, binding));
        if (binding == writer->selector) {
            binding->variable = binding->name;
            rust_add_line(out, 2, "let %s: usize;", binding->name);
        } else if (binding->output.parameter && !is_in_memory &&
                   !writer->lowered->promises.never_returns) {
            binding->variable =
                rust_fresh_name(writer, format_text(writer->arena, "new_%s", binding->name));
            rust_add_line(out, 2, "let %s: %s;", binding->variable,
                          rust_register_type(writer, binding->class, binding->output));
        }
    }
}

static void add_results(const RustWriter *writer, Buffer *out)
{
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->output.parameter && !writer->lowered->promises.never_returns)
            rust_add_line(out, 2, "%s",
                          (*each)->variable ? rust_output(writer, *each)
                                            : rust_empty_slot(writer, *each));
    if (writer->selector)
        rust_add_line(out, 2, "%s as i32", writer->selector->variable);
    else if (writer->lowered->labels.count && !has_noreturn(writer))
        rust_add_line(out, 2, "0");
}

void rust_add_statement(RustWriter *writer, Buffer *out)
{
    const char *const *symbols = declare_symbols(writer, out);
    rust_add_line(out, 1, "unsafe {");
    declare_variables(writer, out);
    rust_open_macro(writer, 2, "asm", out);
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_CLASS)
            add_binding(writer, *each, out);
    add_constants(writer, symbols, out);
    EACH (RustBinding *, each, writer->bindings)
        if ((*each)->route == ROUTE_EXPLICIT || (*each)->route == ROUTE_SWAPPED)
            add_binding(writer, *each, out);
    if (!has_noreturn(writer))
        add_clobbers(writer, out);
    rust_add_options(writer, 3, out);
    rust_add_line(out, 2, ");");
    add_results(writer, out);
    rust_add_line(out, 1, "}");
}
