/* Writes the part of a statement that the compiler computes from `sizeof`: each width, and each
 * holder's type. Sizes are powers of two, so `a | b` is a set of them. */
#include "write/portable/sizes.h"

typedef struct Terms {
    Buffer text;
    unsigned constant; /* only the widest counts */
} Terms;

const char *size_name(const GnuWriter *writer, const Binding *binding)
{
    return format_text(writer->arena, "inlay_%s_size", binding->name);
}

const char *member_size(const GnuWriter *writer, const Binding *binding)
{
    const char *size = size_name(writer, binding);
    unsigned most = binding->pin.size;
    if (!most || !is_general(writer->portable, binding) ||
        most == writer->portable->target->used_lanes[binding->file])
        return size;
    return format_text(writer->arena, "(%s < %u ? %s : %u)", size, most, size, most);
}

const char *width_name(const GnuWriter *writer, const Width *width)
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

bool has_size(const Portable *portable, const Binding *binding)
{
    if (binding->kind != BINDING_VALUE || !binding->expression || !portable->target)
        return false;
    if (is_in_memory(binding))
        return binding->access_size || is_in_a_width(portable, binding);
    return binding->file == portable->dialect->float_file ||
           portable->target->used_lanes[binding->file] <= sizeof(uint64_t);
}

static const char *output_sizes(const GnuWriter *writer)
{
    Terms terms = {.text.arena = writer->arena};
    EACH (Binding *, binding, writer->portable->bindings)
        if ((*binding)->is_output && is_in_register(*binding) &&
            has_size(writer->portable, *binding))
            add_term(&terms, size_name(writer, *binding));
    return joined(&terms);
}

const char *by_output_size(const GnuWriter *writer, const uint8_t *by_rank, bool takes_widest)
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
static void add_extension(const GnuWriter *writer, const Binding *binding, Terms *terms)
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

static void add_widths(const GnuWriter *writer, const Binding *binding, Terms *terms)
{
    EACH (Width *, width, writer->portable->widths) {
        if (width_has(*width, binding) && count_bits((*width)->sizes) == 1)
            add_constant(terms, (*width)->sizes);
        else if (width_has(*width, binding))
            add_term(terms, width_name(writer, *width));
    }
}

static const char *integer_sizes(const GnuWriter *writer, const Binding *binding)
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
static const char *floating_sizes(const GnuWriter *writer, const Binding *binding)
{
    const Target *target = writer->portable->target;
    Terms terms = {.text.arena = writer->arena};
    add_widths(writer, binding, &terms);
    add_constant(&terms, binding->pin.size);
    add_constant(&terms, binding->widest);
    return target->used_lanes[binding->file] <= sizeof(double) ? "4" : joined(&terms);
}

const char *holder_type(const GnuWriter *writer, const Binding *binding)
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

const char *sizes_condition(const GnuWriter *writer, const uint8_t *sizes)
{
    Buffer text = {.arena = writer->arena};
    for (size_t i = 0; i < writer->portable->widths.count; i++)
        if (sizes[i] && count_bits(writer->portable->widths.items[i]->sizes) > 1)
            buffer_format(&text, "%s%s == %u", text.bytes.count ? " && " : "",
                          width_name(writer, writer->portable->widths.items[i]), sizes[i]);
    return buffer_text(&text).start;
}

const char *raised_size(const GnuWriter *writer, const Binding *binding)
{
    Terms terms = {.text.arena = writer->arena};
    add_term(&terms, member_size(writer, binding));
    add_constant(&terms, portable_least_size(writer->portable, binding->file));
    return widest(&terms);
}

const Binding *setter_of(const Portable *portable, const Width *width)
{
    EACH (Binding *, member, width->members)
        if ((*member)->expression && binding_sets_width(portable, *member))
            return *member;
    return NULL;
}

static const char *width_value(const GnuWriter *writer, const Width *width)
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

void write_sizes(GnuWriter *writer)
{
    const Portable *portable = writer->portable;
    for (size_t i = 0; i < portable->bindings.count; i++) {
        const Binding *binding = portable->bindings.items[i];
        if (has_size(portable, binding))
            write_line(&writer->out, binding->span.begin,
                       is_in_memory(binding) ? "INLAY_CONSTANT(%s, (int)sizeof(%s));"
                                             : "INLAY_CONSTANT(%s, INLAY_SIZE((%s)));",
                       size_name(writer, binding), binding->expression);
    }
    EACH (Width *, width, portable->widths)
        if (count_bits((*width)->sizes) > 1)
            write_line(&writer->out, (*width)->span.begin, "INLAY_CONSTANT(%s, %s);",
                       width_name(writer, *width), width_value(writer, *width));
}
