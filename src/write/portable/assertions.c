/* Writes the assertions that refuse a type which the instructions would misread. */
#include "write/portable/sizes.h"

#include "base/c_string.h"

static void require(GnuWriter *writer, Span span, const char *condition, const char *format, ...)
    PRINTF_LIKE(4);

static void require(GnuWriter *writer, Span span, const char *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_list(writer->arena, format, arguments);
    va_end(arguments);
    /* GCC would print each quote with a backslash. */
    for (char *quote = message; (quote = strchr(quote, '\''));)
        *quote = '`';
    write_line(&writer->out, span.begin, "_Static_assert(%s, %s);", condition,
               c_message_literal(writer->arena, text_of(message)));
}

static const char *list_sizes(const GnuWriter *writer, unsigned sizes)
{
    Buffer text = {.arena = writer->arena};
    EACH_BIT (rank, sizes) {
        if (text.bytes.count)
            buffer_add(&text, text_of(sizes >> rank > 1 ? ", " : " or "));
        buffer_add_number(&text, BIT(rank));
    }
    return buffer_text(&text).start;
}

static void require_among(GnuWriter *writer, Span span, const char *size, unsigned sizes,
                          const char *name, const char *advice)
{
    Buffer condition = {.arena = writer->arena};
    EACH_BIT (rank, sizes)
        buffer_format(&condition, "%s%s == %u", condition.bytes.count ? " || " : "", size,
                      1U << rank);
    require(writer, span, buffer_text(&condition).start, "'%s' must have %s bytes%s", name,
            list_sizes(writer, sizes), advice);
}

/* The plus keeps GCC from warning that two enumerations are compared. */
static void require_bound(GnuWriter *writer, const Binding *binding, const char *relation,
                          const char *bound, const char *complaint)
{
    require(writer, binding->span,
            format_text(writer->arena, "%s %s +%s", member_size(writer, binding), relation, bound),
            "'%s' %s", binding->name, complaint);
}

static const char *number(const GnuWriter *writer, unsigned value)
{
    return format_text(writer->arena, "%u", value);
}

static void check_general(GnuWriter *writer, const Binding *binding)
{
    unsigned most = binding->uncut_size ? binding->uncut_size
                                        : writer->portable->target->used_lanes[binding->file];
    require_among(writer, binding->span, size_name(writer, binding), 2 * most - 1, binding->name,
                  binding->uncut_size ? ", or name the view of it that is meant"
                                      : " to be in a general register");
}

static void check_floating(GnuWriter *writer, const Binding *binding)
{
    unsigned most = binding->pin.file ? binding->pin.size : binding->widest;
    bool is_settled = binding->pin.file ||
                      (!binding->has_chosen_view && !is_in_a_width(writer->portable, binding));
    if (binding->exact_size)
        require_among(writer, binding->span, size_name(writer, binding), binding->exact_size,
                      binding->name, " for this view of it");
    else if (most && is_settled)
        require_bound(writer, binding, "<=", number(writer, most),
                      "is wider than the register that the instructions name");
    if (binding->is_input && binding->needs.entry_size[OUTPUT_RANKS - 1] &&
        !writer->portable->is_uncertain && !is_in_a_width(writer->portable, binding))
        require_bound(writer, binding,
                      ">=", by_output_size(writer, binding->needs.entry_size, false),
                      "is narrower than what the instructions read of it");
}

static void check_memory(GnuWriter *writer, const Binding *binding)
{
    if (!binding->access_size)
        return;
    if (!binding->is_input && binding->access_size <= sizeof(uint64_t))
        require_among(writer, binding->span, size_name(writer, binding), binding->access_size,
                      binding->name, ", or be declared 'inout' so that the rest is kept");
    else
        require_bound(writer, binding, ">=", number(writer, binding->access_size),
                      "is smaller than what the instructions take of it");
}

static void check_binding(GnuWriter *writer, const Binding *binding)
{
    if (binding->kind != BINDING_VALUE || !has_size(writer->portable, binding))
        return;
    if (is_in_memory(binding))
        check_memory(writer, binding);
    else if (is_general(writer->portable, binding))
        check_general(writer, binding);
    else
        check_floating(writer, binding);
    if (is_declared(binding, DIRECTION_OUT) && binding->needs.written_size)
        require_bound(writer, binding, "<=", number(writer, binding->needs.written_size),
                      "is only partly written; declare it 'inout' to keep the rest");
}

static const Binding *first_typed(const Width *width)
{
    EACH (Binding *, member, width->members)
        if ((*member)->expression)
            return *member;
    return NULL;
}

static bool takes_every_size(const Portable *portable, const Width *width, const Binding *binding)
{
    unsigned least = portable_least_size(portable, binding->file);
    return is_general(portable, binding) &&
           width->sizes == 2U * portable->target->used_lanes[binding->file] - least;
}

static void check_width(GnuWriter *writer, const Width *width)
{
    const Portable *portable = writer->portable;
    const Binding *setter = setter_of(portable, width);
    const Binding *leader = setter ? setter : first_typed(width);
    const char *name = width_name(writer, width);
    bool is_chosen = count_bits(width->sizes) > 1;
    if (!leader)
        return;
    if ((setter || is_chosen) && !takes_every_size(portable, width, leader))
        require_among(writer, width->span, is_chosen ? name : raised_size(writer, leader),
                      width->sizes, leader->name,
                      width->least ? ", as it is also read at that size, or name its views"
                                   : " for these instructions");
    EACH (Binding *, entry, width->members) {
        const Binding *member = *entry;
        if (!member->expression || member == setter)
            continue;
        if (binding_sets_width(portable, member))
            require(writer, member->span,
                    format_text(writer->arena, "%s == +%s", raised_size(writer, member), name),
                    "'%s' and '%s' must have the same size, or their views be named", member->name,
                    leader->name);
        else if (setter || !is_chosen)
            require_bound(
                writer, member, "<=", name,
                format_text(writer->arena,
                            "is wider than %s%s%s, and would be cut; widen that, or name the views",
                            setter ? "'" : "", setter ? setter->name : "the instructions",
                            setter ? "'" : ""));
    }
}

/* Lists, from the use `index` on, the sizes that a row takes one by one but not together. */
static void list_refused(const GnuWriter *writer, const Row *row, size_t index, uint8_t *sizes,
                         Buffer *refused)
{
    const Portable *portable = writer->portable;
    if (!portable_reading_for(portable, row, sizes)) {
        buffer_format(refused, "%s!(%s)", refused->bytes.count ? " && " : "",
                      sizes_condition(writer, sizes));
        return;
    }
    for (; index < row->uses.count; index++) {
        const Width *width = row->uses.items[index].width;
        uint8_t *size = width ? &sizes[portable_width_index(portable, width)] : NULL;
        if (!size || *size)
            continue;
        EACH_BIT (rank, width->sizes) {
            *size = (uint8_t)BIT(rank);
            list_refused(writer, row, index + 1, sizes, refused);
        }
        *size = 0;
        return;
    }
}

static void check_combinations(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    uint8_t *sizes = NEW_ARRAY(writer->arena, uint8_t, portable->widths.count);
    EACH (const Row, row, portable->rows) {
        Buffer refused = {.arena = writer->arena};
        list_refused(writer, row, 0, sizes, &refused);
        if (refused.bytes.count)
            require(writer, row->line->span, buffer_text(&refused).start,
                    "this instruction does not take operands of these sizes together");
    }
    EACH (const Exclusion, exclusion, portable->exclusions)
        require(writer, portable->arm->span,
                format_text(writer->arena, "!(%s)", sizes_condition(writer, exclusion->sizes)),
                "with operands of these sizes, %s", exclusion->reason);
}

void write_assertions(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    EACH (Binding *, binding, portable->bindings)
        check_binding(writer, *binding);
    EACH (Width *, width, portable->widths)
        check_width(writer, *width);
    check_combinations(writer);
}
