/* Writes the `__asm__` statement itself: its template as string literals, its operands with their
 * constraints, and its clobbers. */
#include "write/portable/writer.h"

#include "base/c_string.h"

static void write_template_line(GnuWriter *writer, const CodeLine *line, bool is_last)
{
    Buffer text = {.arena = writer->arena};
    Text rest = text_of(format_text(writer->arena, "%s%s", line->text, is_last ? "" : "\n\t"));
    for (bool is_literal = true; rest.length; is_literal = !is_literal) {
        Text piece = text_split(&rest, SPLICE[0]);
        if (piece.length)
            buffer_format(&text, "%s%s", text.bytes.count ? " " : "",
                          is_literal ? c_string_literal(writer->arena, piece)
                                     : text_copy(writer->arena, piece));
    }
    write_line(&writer->out, line->origin, "%s", buffer_text(&text).start);
}

/* An output in a register variable is safe from what some GCCs do on a goto edge. */
static const char *pinning_letter(const Portable *portable, const Binding *binding)
{
    bool prefers_variable = binding->is_written && binding->pin.file && !binding->is_swapped &&
                            !shares_pin(portable, binding) && portable_has_goto(portable);
    return binding->carrier.file && !prefers_variable
               ? portable->dialect->pinning_constraint(portable->target, binding->carrier)
               : NULL;
}

/* An early output shares a register with no input unless the two are tied. */
static const Binding *tied_output(const Portable *portable, const Binding *binding)
{
    const Binding *partner = shares_pin(portable, binding);
    return partner && partner->is_output && partner->is_early &&
                   same_register(partner->carrier, binding->carrier)
               ? partner
               : NULL;
}

const char *pinning_variable(const Portable *portable, const Binding *binding)
{
    if (tied_output(portable, binding))
        return NULL;
    if (!portable->target)
        return binding->declaration && binding->declaration->places & PLACE_MACHINE
                   ? text_copy(portable->arena, binding->declaration->detail.text)
                   : NULL;
    if (!binding->carrier.file || pinning_letter(portable, binding))
        return NULL;
    return portable->target->isa->compilers->clobber_name(portable->target, binding->carrier);
}

/* A constraint of which some builds need the narrowest form. */
static const char *register_constraint(GnuWriter *writer, const Binding *binding,
                                       const char *prefix, const char *letter)
{
    const Portable *portable = writer->portable;
    const char *constant = binding->constant_letter ? binding->constant_letter : "";
    const char *cramped = portable->dialect ? portable->dialect->cramped_condition : NULL;
    const char *usual = format_text(writer->arena, "\"%s%s%s\"", prefix, letter, constant);
    if (!cramped || binding->carrier.file || !is_general(portable, binding) ||
        !strchr(binding->letters, ' '))
        return usual;
    return format_text(writer->arena, "INLAY_EITHER_%s(\"%s%s\", %s)",
                       prelude_condition(writer->prelude, cramped), prefix,
                       strrchr(binding->letters, ' ') + 1, usual);
}

static const char *constraint(GnuWriter *writer, const Binding *binding)
{
    const Portable *portable = writer->portable;
    const Binding *tied = tied_output(portable, binding);
    const char *pinning = pinning_letter(portable, binding);
    const char *prefix = "";
    if (tied)
        return format_text(writer->arena, "\"[%s_]\"", tied->name);
    if (binding->kind == BINDING_CONSTANT)
        return "\"i\"";
    if (is_in_memory(binding) && passes_addresses(portable))
        return format_text(writer->arena, "\"%s\"", pinning ? pinning : "r");
    if (binding->is_written)
        prefix = format_text(writer->arena, "%s%s",
                             binding->is_input || binding->starts_at_zero ? "+" : "=",
                             binding->is_early && is_in_register(binding) ? "&" : "");
    if (is_in_memory(binding))
        return format_text(writer->arena, "\"%s%s\"", prefix,
                           portable->dialect ? portable->dialect->memory_constraint : "m");
    if (swap_condition(writer, binding))
        return format_text(writer->arena, "INLAY_EITHER_%s(\"%s%s\", \"%s%s\")",
                           swap_condition(writer, binding), prefix, pinning ? pinning : "r", prefix,
                           portable->dialect->pinning_constraint(portable->target, binding->pin));
    if (!pinning && binding->scarce_view && writer->has_scarce_views)
        return register_constraint(writer, binding, prefix, binding->scarce_view->registers);
    if (binding->kind != BINDING_FLAG)
        return register_constraint(writer, binding, prefix,
                                   pinning ? pinning
                                           : text_copy(writer->arena, binding_letter(binding)));
    const char *in_register = format_text(writer->arena, "\"=%s\"",
                                          pinning ? pinning : portable->dialect->flag_constraint);
    if (sets_flag_operands(portable))
        return in_register;
    return format_text(writer->arena, "INLAY_EITHER_%s(\"=@cc%.*s\", %s)",
                       prelude_condition(writer->prelude, HAS_FLAG_OUTPUTS),
                       TEXT_ARGUMENTS(binding->declaration->detail.text), in_register);
}

static const char *operand_expression(const GnuWriter *writer, const Binding *binding)
{
    if (binding->kind == BINDING_CONSTANT)
        return binding->expression;
    bool is_object = is_in_memory(binding) && !passes_addresses(writer->portable);
    return format_text(writer->arena, "%sinlay_%s_%s", is_object ? "*" : "", binding->name,
                       pinning_variable(writer->portable, binding) ? "pin" : "");
}

static bool is_output_operand(const Portable *portable, const Binding *binding)
{
    return binding->is_written && !(is_in_memory(binding) && passes_addresses(portable));
}

static Code list_operands(GnuWriter *writer, bool are_outputs)
{
    Code operands = {0};
    EACH (Binding *, entry, writer->portable->bindings) {
        const Binding *binding = *entry;
        if (binding->kind == BINDING_LABEL || binding->kind == BINDING_PARAMETER ||
            is_output_operand(writer->portable, binding) != are_outputs)
            continue;
        const char *text =
            format_text(writer->arena, "[%s_] %s(%s)", binding->name, constraint(writer, binding),
                        operand_expression(writer, binding));
        PUSH(writer->arena, &operands, (CodeLine){text, .origin = binding->span.begin});
    }
    return operands;
}

static void write_section(GnuWriter *writer, Code items)
{
    if (!items.count)
        write_line(&writer->out, 0, ":");
    for (size_t i = 0; i < items.count; i++)
        write_line(&writer->out, items.items[i].origin, "%s %s%s", i ? " " : ":",
                   items.items[i].text, i + 1 < items.count ? "," : "");
}

static void add_item(Buffer *list, const char *item)
{
    buffer_format(list, "%s%s", list->bytes.count ? ", " : "", item);
}

static bool has_binding(const Portable *portable, BindingKind kind, bool in_memory)
{
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->kind == kind && is_in_memory(*binding) == in_memory)
            return true;
    return false;
}

static ClobberList gather_clobbers(const GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    ClobberList clobbers = {0};
    APPEND(writer->arena, &clobbers, portable->clobbers);
    if (portable->needs.is_barrier ||
        (passes_addresses(portable) && has_binding(portable, BINDING_VALUE, true)))
        PUSH(writer->arena, &clobbers, (Clobbered){"memory", NULL});
    /* GCC fails on flags that are both an output and a clobber. */
    bool is_output = has_binding(portable, BINDING_FLAG, false) && !sets_flag_operands(portable) &&
                     !portable->target->isa->compilers->assumes_cc;
    if (portable->needs.writes_flags || portable->needs.has_call)
        PUSH(writer->arena, &clobbers, (Clobbered){"cc", is_output ? "!" HAS_FLAG_OUTPUTS : NULL});
    return clobbers;
}

static bool is_same_condition(const Clobbered *a, const Clobbered *b)
{
    return a->condition && b->condition ? strcmp(a->condition, b->condition) == 0
                                        : a->condition == b->condition;
}

/* Those that only some builds have come last, and bring their own commas. If several such groups
 * have nothing to follow, "memory" is the one clobber that every statement may have. */
static const char *list_clobbers(GnuWriter *writer)
{
    ClobberList clobbers = gather_clobbers(writer);
    Buffer list = {.arena = writer->arena};
    EACH (const Clobbered, clobber, clobbers)
        if (!clobber->condition)
            add_item(&list, c_string_literal(writer->arena, text_of(clobber->name)));
    bool has_one_condition = true;
    EACH (const Clobbered, clobber, clobbers)
        has_one_condition &= is_same_condition(clobber, clobbers.items);
    if (!list.bytes.count && !has_one_condition)
        add_item(&list, "\"memory\"");
    const char *comma = list.bytes.count ? ", " : "";
    for (size_t first = 0, end = 0; first < clobbers.count; first = end) {
        const char *condition = clobbers.items[first].condition;
        Buffer group = {.arena = writer->arena};
        for (; end < clobbers.count &&
               is_same_condition(&clobbers.items[first], &clobbers.items[end]);
             end++)
            add_item(&group, c_string_literal(writer->arena, text_of(clobbers.items[end].name)));
        if (condition)
            buffer_format(&list, "%sINLAY_IF_%s(%s%s)", *comma ? " " : "",
                          prelude_condition(writer->prelude, condition), comma,
                          buffer_text(&group).start);
    }
    return buffer_text(&list).start;
}

const char *list_labels(const GnuWriter *writer)
{
    Buffer list = {.arena = writer->arena};
    EACH (Binding *, binding, writer->portable->bindings)
        if ((*binding)->kind == BINDING_LABEL)
            add_item(&list, format_text(writer->arena, "inlay_%s_goto", (*binding)->name));
    return buffer_text(&list).start;
}

bool write_statement(GnuWriter *writer, const uint8_t *sizes)
{
    const Portable *portable = writer->portable;
    GnuTemplate template;
    if (!write_template(writer, sizes, &template))
        return false;
    Code inputs = list_operands(writer, false);
    size_t own_inputs = inputs.count;
    for (size_t i = 0; i < portable->widths.count; i++)
        if (template.needs_width[i])
            PUSH(writer->arena, &inputs,
                 (CodeLine){.text = format_text(writer->arena, "[width_%zu] \"i\"(%s)", i + 1,
                                                width_name(writer, portable->widths.items[i]))});
    const char *labels = list_labels(writer);
    const char *clobbers = list_clobbers(writer);
    /* GCC reckons a statement's size from its lines, most of which an `.if` drops. */
    write_line(&writer->out, portable->rows.count ? portable->rows.items[0].line->span.begin : 0,
               "__asm__%s%s%s(",
               portable->needs.is_volatile || writer->construct->is_volatile ? " __volatile__" : "",
               inputs.count > own_inputs ? " INLAY_INLINE" : "", *labels ? " goto" : "");
    writer->out.depth++;
    if (!template.lines.count)
        write_line(&writer->out, 0, "\"\"");
    for (size_t i = 0; i < template.lines.count; i++)
        write_template_line(writer, &template.lines.items[i], i + 1 == template.lines.count);
    write_section(writer, list_operands(writer, true));
    write_section(writer, inputs);
    write_line(&writer->out, 0, ":%s%s%s%s);", *clobbers ? " " : "", clobbers, *labels ? " : " : "",
               labels);
    writer->out.depth--;
    return true;
}
