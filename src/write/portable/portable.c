/* Writes an arm as one C statement. Each expression is evaluated once, in order, into a holder of
 * the size that the instructions need; the assembly runs on the holders; and on each way out, the
 * outputs are stored. The compiler thus never sees the user's own variables as operands, and
 * nothing that the instructions do to a holder can reach them by accident. */
#include "write/portable/writer.h"

#include "contract/goto_barrier.h"
#include "syntax/scanner.h"

enum {
    STATEMENT_LIMIT = 81 /* that one arm may need, between which C chooses */
};

/* In a macro even a plain name may be an argument with a side effect. */
static bool is_reached_by_pointer(const GnuWriter *writer, const Binding *binding)
{
    return binding->is_output && !is_in_memory(binding) &&
           (writer->construct->in_macro ||
            name_at(binding->expression).length != strlen(binding->expression));
}

static const char *variable_of(const GnuWriter *writer, const Binding *binding)
{
    if (is_reached_by_pointer(writer, binding))
        return format_text(writer->arena, "*inlay_%s_at", binding->name);
    return format_text(writer->arena, "(%s)", binding->expression);
}

static bool has_holder(const Binding *binding)
{
    return binding->kind == BINDING_VALUE || binding->kind == BINDING_FLAG;
}

static void write_holder(GnuWriter *writer, const Binding *binding)
{
    const char *name = binding->name;
    const char *expression = binding->expression;
    Location origin = binding->span.begin;
    if (is_in_memory(binding) || is_reached_by_pointer(writer, binding))
        write_line(&writer->out, origin, "INLAY_AUTO inlay_%s_%s = &(%s);", name,
                   is_in_memory(binding) ? "" : "at", expression);
    bool is_only_pin =
        !binding->is_input && !binding->is_output && pinning_variable(writer->portable, binding);
    if (is_in_memory(binding) || is_only_pin)
        return;
    const char *type = holder_type(writer, binding);
    if (!binding->is_input)
        write_line(&writer->out, origin, "%s inlay_%s_%s;", type, name,
                   binding->starts_at_zero ? " = 0" : "");
    else if (is_general(writer->portable, binding))
        write_line(&writer->out, origin, "%s inlay_%s_ = INLAY_LOAD(inlay_%s_, inlay_%s_size, %s);",
                   type, name, name, name, variable_of(writer, binding));
    else
        write_line(&writer->out, origin, "%s inlay_%s_ = %s;", type, name,
                   variable_of(writer, binding));
}

/* A register variable keeps its register only until the next call, so all come last. */
static void write_pins(GnuWriter *writer)
{
    EACH (Binding *, entry, writer->portable->bindings) {
        const Binding *binding = *entry;
        const char *reg = pinning_variable(writer->portable, binding);
        const char *name = binding->name;
        if (!reg)
            continue;
        const char *type = is_in_memory(binding)
                               ? "const volatile void *"
                               : format_text(writer->arena, "%s ", holder_type(writer, binding));
        write_line(&writer->out, binding->span.begin, "register %sinlay_%s_pin __asm__(\"%s\")%s;",
                   type, name, reg,
                   binding->is_input || is_in_memory(binding)
                       ? format_text(writer->arena, " = inlay_%s_", name)
                   : binding->starts_at_zero ? " = 0"
                                             : "");
    }
}

static void write_store(GnuWriter *writer, const Binding *binding)
{
    const char *name = binding->name;
    const char *variable = variable_of(writer, binding);
    Location origin = binding->span.begin;
    bool is_integer = is_general(writer->portable, binding);
    if (is_merged(binding) && is_integer)
        write_line(&writer->out, origin, "if (inlay_%s_size > %u) INLAY_MERGE(%s, inlay_%s_); else",
                   name, binding->needs.written_size, variable, name);
    if (is_integer)
        write_line(&writer->out, origin, "INLAY_STORE(%s, inlay_%s_size, inlay_%s_);", variable,
                   name, name);
    else if (is_merged(binding))
        write_line(&writer->out, origin, "INLAY_MERGE(%s, inlay_%s_);", variable, name);
    else
        write_line(&writer->out, origin, "%s = inlay_%s_;", variable, name);
}

static bool is_stored(const Binding *binding, bool on_goto)
{
    return binding->is_output && !is_in_memory(binding) &&
           (!on_goto || binding->needs.is_written_before_goto);
}

/* GCC can hoist what two edges do with an output to before the statement, unless each edge's value
 * looks different. */
static void write_edge_marker(GnuWriter *writer, const Binding *binding)
{
    Text letter = binding->kind == BINDING_FLAG ? text_of("r") : binding_letter(binding);
    write_line(&writer->out, 0, "INLAY_ON_EDGE(%u, \"+%.*s\"(inlay_%s_));", writer->edge_count,
               TEXT_ARGUMENTS(letter), binding->name);
}

static bool may_write_memory(const Portable *portable)
{
    EACH (Binding *, binding, portable->bindings)
        if (is_in_memory(*binding) && (*binding)->is_written)
            return true;
    return portable->needs.is_barrier;
}

static void write_stores(GnuWriter *writer, bool on_goto)
{
    const Portable *portable = writer->portable;
    bool has_goto = portable_has_goto(portable);
    bool carries_values = false;
    EACH (Binding *, entry, portable->bindings) {
        const Binding *binding = *entry;
        carries_values |= binding->is_written && !is_in_memory(binding) &&
                          (binding->is_input || binding->is_output) &&
                          !pinning_variable(portable, binding);
        if (is_stored(binding, on_goto) && pinning_variable(portable, binding))
            write_line(&writer->out, 0, "inlay_%s_ = inlay_%s_pin;", binding->name, binding->name);
    }
    if (has_goto && carries_values)
        write_line(&writer->out, 0, "INLAY_AFTER_GOTO;");
    writer->edge_count++;
    /* Where control falls through, the barrier costs no jump. */
    if (has_goto && on_goto != portable->needs.falls_through && may_write_memory(portable))
        write_line(&writer->out, 0, "INLAY_IF_%s(%s)",
                   prelude_condition(writer->prelude, "!defined(__clang__)"),
                   goto_barrier(writer->arena, writer->edge_count));
    EACH (Binding *, binding, portable->bindings)
        if (has_goto && is_stored(*binding, true))
            write_edge_marker(writer, *binding);
    EACH (Binding *, binding, portable->bindings)
        if (is_stored(*binding, on_goto))
            write_store(writer, *binding);
}

static void write_goto(GnuWriter *writer, const Binding *label)
{
    write_line(&writer->out, label->span.begin, "if (0) {");
    write_line(&writer->out, 0, "inlay_%s_goto:", label->name);
    writer->out.depth++;
    write_stores(writer, true);
    write_line(&writer->out, label->span.begin, "goto %s;", label->expression);
    writer->out.depth--;
    write_line(&writer->out, 0, "}");
}

static bool is_chosen_in_c(const Width *width)
{
    return width->needs_exact_type && count_bits(width->sizes) > 1;
}

/* Where a compiler refuses a view that the operand's type does not have, even in a line that the
 * assembler would drop, there is a statement for each size. */
static bool write_statements(GnuWriter *writer, uint8_t *sizes, size_t index)
{
    const Portable *portable = writer->portable;
    while (index < portable->widths.count && !is_chosen_in_c(portable->widths.items[index]))
        index++;
    if (index == portable->widths.count)
        return write_statement(writer, sizes);
    const Width *width = portable->widths.items[index];
    EACH_BIT (rank, width->sizes) {
        const char *test =
            format_text(writer->arena, "if (%s == %u) ", width_name(writer, width), 1U << rank);
        sizes[index] = (uint8_t)BIT(rank);
        write_line(&writer->out, 0, "%s%s{", rank == first_bit(width->sizes) ? "" : "} else ",
                   width->sizes >> rank > 1 ? test : "");
        writer->out.depth++;
        if (!write_statements(writer, sizes, index + 1))
            return false;
        writer->out.depth--;
    }
    sizes[index] = 0;
    write_line(&writer->out, 0, "}");
    return true;
}

/* A constraint cannot depend on a size, and the narrow one would crowd every other case. */
static bool write_for_scarce_views(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    uint8_t *sizes = NEW_ARRAY(writer->arena, uint8_t, portable->widths.count);
    Buffer test = {.arena = writer->arena};
    EACH (Width *, width, portable->widths) {
        const View *view = NULL;
        EACH (Binding *, member, (*width)->members)
            view =
                (*member)->scarce_view && !(*member)->carrier.file ? (*member)->scarce_view : view;
        if (view && (*width)->sizes & view->size)
            buffer_format(&test, "%s%s == %u", test.bytes.count ? " || " : "",
                          width_name(writer, *width), view->size);
    }
    if (!test.bytes.count)
        return write_statements(writer, sizes, 0);
    bool is_written = true;
    for (int branch = 0; is_written && branch < 2; branch++) {
        writer->has_scarce_views = !branch;
        write_line(&writer->out, 0, branch ? "} else {" : "if (%s) {", buffer_text(&test).start);
        writer->out.depth++;
        is_written = write_statements(writer, sizes, 0);
        writer->out.depth--;
    }
    write_line(&writer->out, 0, "}");
    return is_written;
}

static bool check_statement_count(const Portable *portable)
{
    size_t count = 1;
    EACH (Width *, width, portable->widths)
        if (is_chosen_in_c(*width) && (count *= count_bits((*width)->sizes)) > STATEMENT_LIMIT)
            return diagnose(
                portable->diagnostics, (*width)->span,
                "too many values here could each be of several sizes; name their views");
    return true;
}

static void write_absence_checks(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    AbsenceChecks checks =
        clobber_list_checks(writer->arena, &portable->clobbers, portable->target);
    EACH (const AbsenceCheck, check, checks)
        write_line(&writer->out, 0, "INLAY_IF_%s(%s)",
                   prelude_condition(writer->prelude, check->condition), check->statement);
}

static bool write_body(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    if (portable_has_goto(portable))
        write_line(&writer->out, 0, "__label__ %s;", list_labels(writer));
    write_sizes(writer);
    write_assertions(writer);
    EACH (Binding *, binding, portable->bindings)
        if (has_holder(*binding))
            write_holder(writer, *binding);
    write_absence_checks(writer);
    write_pins(writer);
    if (!write_for_scarce_views(writer))
        return false;
    write_stores(writer, false);
    if (!portable->needs.falls_through)
        write_line(&writer->out, 0, "__builtin_unreachable();");
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->kind == BINDING_LABEL)
            write_goto(writer, *binding);
    return true;
}

bool gnu_write_arm(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Prelude *prelude, Code *code, Diagnostics *diagnostics,
                   Findings *findings)
{
    Portable *portable = NEW(sources->arena, Portable);
    GnuWriter writer = {sources->arena, construct, portable, prelude,
                        .out = {sources->arena, .code = code}};
    if (!portable_read(sources, arm, target, portable, diagnostics, findings) ||
        !check_statement_count(portable))
        return false;
    if (!portable->bindings.count)
        return write_body(&writer);
    prelude->has_operands = true;
    write_line(&writer.out, arm->span.begin, "__extension__({");
    writer.out.depth++;
    bool is_written = write_body(&writer);
    write_line(&writer.out, 0, "(void)0;");
    writer.out.depth--;
    write_line(&writer.out, 0, "});");
    return is_written;
}
