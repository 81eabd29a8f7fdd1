/* Writes the part of a statement that the compiler computes from `sizeof`: each width, each
 * holder's type, and the assertions that refuse a type which the instructions would misread.
 * Sizes are powers of two, so `a | b` is a set of them. */
#include "write/gnu_writer.h"

#include "base/c_string.h"

typedef struct Terms {
    Buffer text;
    unsigned constant; /* only the widest counts */
} Terms;

static const char *size_name(const Writer *writer, const Binding *binding)
{
    return format_text(writer->arena, "inlay_%s_size", binding->name);
}

/* What a value brings to a width. */
static const char *member_size(const Writer *writer, const Binding *binding)
{
    const char *size = size_name(writer, binding);
    unsigned most = binding->pin.size;
    if (!most || !is_general(writer->portable, binding) ||
        most == writer->portable->target->used_lanes[binding->file])
        return size;
    return format_text(writer->arena, "(%s < %u ? %s : %u)", size, most, size, most);
}

const char *width_name(const Writer *writer, const Width *width)
{
    if (count_bits(width->sizes) == 1)
        return format_text(writer->arena, "%u", width->sizes);
    return format_text(writer->arena, "inlay_width_%zu",
                       portable_width_index(writer->portable, width) + 1);
}

static void add_term(Terms *terms, const char *term)
{
    buffer_format(&terms->text, "%s%s", terms->text.bytes.count ? " | " : "", term);
}

static void add_constant(Terms *terms, unsigned size)
{
    terms->constant = size > terms->constant ? size : terms->constant;
}

static const char *joined(Terms *terms)
{
    if (terms->constant > 1 || !terms->text.bytes.count)
        add_term(terms, format_text(terms->text.arena, "%u", terms->constant));
    return buffer_text(&terms->text).start;
}

static const char *widest(Terms *terms)
{
    const char *sizes = joined(terms);
    return strchr(sizes, '|') ? format_text(terms->text.arena, "INLAY_WIDEST(%s)", sizes) : sizes;
}

static bool is_in_a_width(const Portable *portable, const Binding *binding)
{
    EACH (Width *, width, portable->widths)
        if (width_has(*width, binding))
            return true;
    return false;
}

/* The types of scalable vectors have none. */
static bool has_size(const Portable *portable, const Binding *binding)
{
    if (binding->kind != BINDING_VALUE || !binding->expression || !portable->target)
        return false;
    if (is_in_memory(binding))
        return binding->access_size || is_in_a_width(portable, binding);
    return binding->file == portable->dialect->float_file ||
           portable->target->used_lanes[binding->file] <= sizeof(uint64_t);
}

static const char *output_sizes(const Writer *writer)
{
    Terms terms = {.text.arena = writer->arena};
    EACH (Binding *, binding, writer->portable->bindings)
        if ((*binding)->is_output && is_in_register(*binding) &&
            has_size(writer->portable, *binding))
            add_term(&terms, size_name(writer, *binding));
    return joined(&terms);
}

/* One of `by_rank`, chosen by the size of the widest output, or of the narrowest. */
static const char *by_output_size(const Writer *writer, const uint8_t *by_rank, bool takes_widest)
{
    const char *result = format_text(writer->arena, "%u", by_rank[0]);
    for (unsigned rank = 1; rank < OUTPUT_RANKS; rank++) {
        unsigned size = NARROWEST_OUTPUT << rank;
        if (by_rank[rank] != by_rank[rank - 1])
            result =
                format_text(writer->arena,
                            takes_widest ? "((%s) >= %u ? %u : %s)" : "((%s) %% %u == 0 ? %u : %s)",
                            output_sizes(writer), size, by_rank[rank], result);
    }
    return result;
}

/* An input is extended only as far as its bytes can matter. Narrow registers are awkward, so that
 * is at least to an int. */
static void add_extension(const Writer *writer, const Binding *binding, Terms *terms)
{
    uint8_t sizes[OUTPUT_RANKS];
    for (unsigned rank = 0; rank < OUTPUT_RANKS; rank++) {
        unsigned needed = binding->needs.entry_size[rank];
        unsigned size = needed <= sizeof(uint32_t) ? sizeof(uint32_t) : sizeof(uint64_t);
        size = size < binding->widest ? size : binding->widest;
        sizes[rank] = (uint8_t)(size > terms->constant ? size : terms->constant);
    }
    if (sizes[0] == sizes[OUTPUT_RANKS - 1]) {
        add_constant(terms, sizes[0]);
        return;
    }
    add_term(terms, by_output_size(writer, sizes, true));
    terms->constant = 0;
}

static void add_widths(const Writer *writer, const Binding *binding, Terms *terms)
{
    EACH (Width *, width, writer->portable->widths) {
        if (width_has(*width, binding) && count_bits((*width)->sizes) == 1)
            add_constant(terms, (*width)->sizes);
        else if (width_has(*width, binding))
            add_term(terms, width_name(writer, *width));
    }
}

static const char *integer_sizes(const Writer *writer, const Binding *binding)
{
    const Portable *portable = writer->portable;
    const Binding *partner = shares_pin(portable, binding);
    Terms terms = {.text.arena = writer->arena};
    bool is_tied = partner && binding->is_early;
    if (binding->pin.file && (binding->is_input || is_tied || !is_in_a_width(portable, binding))) {
        add_constant(&terms, binding->pin.size);
        add_constant(&terms, is_tied ? partner->pin.size : 0);
        return joined(&terms);
    }
    add_widths(writer, binding, &terms);
    unsigned written =
        binding->widest_written < sizeof(uint32_t) ? binding->widest_written : sizeof(uint32_t);
    add_constant(&terms, binding->expression ? written : binding->widest);
    if (binding->is_input)
        add_extension(writer, binding, &terms);
    bool is_whole_register = terms.constant == portable->target->used_lanes[binding->file];
    if (is_in_a_width(portable, binding) || is_whole_register)
        return joined(&terms);
    if (binding->expression)
        add_term(&terms, size_name(writer, binding));
    else if (!terms.constant)
        add_constant(&terms, portable->target->pointer_size);
    return joined(&terms);
}

/* Where one name serves for every size, the narrowest type suits the most builds. */
static const char *floating_sizes(const Writer *writer, const Binding *binding)
{
    const Target *target = writer->portable->target;
    Terms terms = {.text.arena = writer->arena};
    add_widths(writer, binding, &terms);
    add_constant(&terms, binding->pin.size);
    add_constant(&terms, binding->widest);
    return target->used_lanes[binding->file] <= sizeof(double) ? "4" : joined(&terms);
}

const char *holder_type(const Writer *writer, const Binding *binding)
{
    const Portable *portable = writer->portable;
    bool is_floating = portable->target && binding->file == portable->dialect->float_file;
    if (binding->kind == BINDING_FLAG)
        return "INLAY_BOOL";
    if (is_merged(binding))
        return format_text(writer->arena, "INLAY_%s(%u)", is_floating ? "FLOATING" : "INTEGER",
                           binding->needs.written_size);
    if (binding->expression && !is_general(portable, binding))
        return format_text(writer->arena, "INLAY_TYPE((%s))", binding->expression);
    if (is_floating)
        return format_text(writer->arena, "INLAY_FLOATING(%s)", floating_sizes(writer, binding));
    if (!portable->target)
        return "__UINTPTR_TYPE__";
    return format_text(writer->arena, "INLAY_INTEGER(%s)", integer_sizes(writer, binding));
}

const char *sizes_condition(const Writer *writer, const uint8_t *sizes)
{
    Buffer text = {.arena = writer->arena};
    for (size_t i = 0; i < writer->portable->widths.count; i++)
        if (sizes[i] && count_bits(writer->portable->widths.items[i]->sizes) > 1)
            buffer_format(&text, "%s%s == %u", text.bytes.count ? " && " : "",
                          width_name(writer, writer->portable->widths.items[i]), sizes[i]);
    return buffer_text(&text).start;
}

static void require(Writer *writer, Span span, const char *condition, const char *format, ...)
    PRINTF_LIKE(4);

static void require(Writer *writer, Span span, const char *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_list(writer->arena, format, arguments);
    va_end(arguments);
    /* GCC would print each quote with a backslash. */
    for (char *quote = message; (quote = strchr(quote, '\''));)
        *quote = '`';
    Buffer literal = {.arena = writer->arena};
    buffer_add_c_string(&literal, text_of(message));
    add_code(writer, span.begin, "_Static_assert(%s, %s);", condition, buffer_text(&literal).start);
}

static const char *list_sizes(const Writer *writer, unsigned sizes)
{
    Buffer text = {.arena = writer->arena};
    EACH_BIT (rank, sizes)
        buffer_format(&text, "%s%u",
                      !text.bytes.count   ? ""
                      : sizes >> rank > 1 ? ", "
                                          : " or ",
                      1U << rank);
    return buffer_text(&text).start;
}

static void require_among(Writer *writer, Span span, const char *size, unsigned sizes,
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
static void require_bound(Writer *writer, const Binding *binding, const char *relation,
                          const char *bound, const char *complaint)
{
    require(writer, binding->span,
            format_text(writer->arena, "%s %s +%s", member_size(writer, binding), relation, bound),
            "'%s' %s", binding->name, complaint);
}

static const char *number(const Writer *writer, unsigned value)
{
    return format_text(writer->arena, "%u", value);
}

/* An instruction that needs only part of its view means to cut the value, as a shift's count is. */
static void check_general(Writer *writer, const Binding *binding)
{
    const Portable *portable = writer->portable;
    unsigned most = portable->target->used_lanes[binding->file];
    bool could_be_cut = binding->is_input && binding->widest && binding->widest < most &&
                        binding->needs.entry_size[OUTPUT_RANKS - 1] >= binding->widest &&
                        !binding->has_chosen_view && !binding->pin.file && !binding->special &&
                        !is_in_a_width(portable, binding);
    require_among(writer, binding->span, size_name(writer, binding),
                  2 * (could_be_cut ? binding->widest : most) - 1, binding->name,
                  could_be_cut ? ", or name the view of it that is meant"
                               : " to be in a general register");
}

static void check_floating(Writer *writer, const Binding *binding)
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

static void check_memory(Writer *writer, const Binding *binding)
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

static void check_binding(Writer *writer, const Binding *binding)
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

static const char *raised_size(const Writer *writer, const Binding *binding)
{
    Terms terms = {.text.arena = writer->arena};
    add_term(&terms, member_size(writer, binding));
    add_constant(&terms, portable_least_size(writer->portable, binding->file));
    return widest(&terms);
}

static const Binding *setter_of(const Portable *portable, const Width *width)
{
    EACH (Binding *, member, width->members)
        if (binding_sets_width(portable, *member))
            return *member;
    return NULL;
}

static const char *width_value(const Writer *writer, const Width *width)
{
    const Binding *setter = setter_of(writer->portable, width);
    if (setter)
        return raised_size(writer, setter);
    Terms terms = {.text.arena = writer->arena, .constant = width->least};
    EACH (Binding *, member, width->members) {
        if ((*member)->expression)
            add_term(&terms, member_size(writer, *member));
        add_constant(&terms, portable_least_size(writer->portable, (*member)->file));
    }
    return widest(&terms);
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

static void check_width(Writer *writer, const Width *width)
{
    const Portable *portable = writer->portable;
    const Binding *setter = setter_of(portable, width);
    const Binding *leader = setter ? setter : first_typed(width);
    const char *name = width_name(writer, width);
    bool is_chosen = count_bits(width->sizes) > 1;
    if (leader && (setter || is_chosen) && !takes_every_size(portable, width, leader))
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
static void list_refused(const Writer *writer, const Row *row, size_t index, uint8_t *sizes,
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

static void check_combinations(Writer *writer)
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

void write_sizes(Writer *writer)
{
    const Portable *portable = writer->portable;
    EACH (Binding *, entry, portable->bindings) {
        const Binding *binding = *entry;
        if (has_size(portable, binding))
            add_code(writer, binding->span.begin,
                     is_in_memory(binding) ? "INLAY_CONSTANT(%s, (int)sizeof(%s));"
                                           : "INLAY_CONSTANT(%s, INLAY_SIZE((%s)));",
                     size_name(writer, binding), binding->expression);
    }
    EACH (Width *, width, portable->widths)
        if (count_bits((*width)->sizes) > 1)
            add_code(writer, (*width)->span.begin, "INLAY_CONSTANT(%s, %s);",
                     width_name(writer, *width), width_value(writer, *width));
    EACH (Binding *, binding, portable->bindings)
        check_binding(writer, *binding);
    EACH (Width *, width, portable->widths)
        check_width(writer, *width);
    check_combinations(writer);
}
