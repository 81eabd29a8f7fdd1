/* Finds which uses have a size that the C types choose, and which of those must agree: uses that a
 * line takes only at equal sizes, and all such uses of a value that the instructions write. A value
 * that is only read can be extended, so it may be in several widths. */
#include "read/portable/stages.h"

typedef struct WidthNode {
    Row *row;
    size_t use;
    size_t parent;
    unsigned sizes;
    Width *width;
} WidthNode;

typedef ARRAY(WidthNode) Nodes;

static size_t root_of(Nodes nodes, size_t index)
{
    while (nodes.items[index].parent != index)
        index = nodes.items[index].parent = nodes.items[nodes.items[index].parent].parent;
    return index;
}

static void link(Nodes nodes, size_t a, size_t b)
{
    nodes.items[root_of(nodes, b)].parent = root_of(nodes, a);
}

static BindingUse *use_of(const WidthNode *node)
{
    return &node->row->uses.items[node->use];
}

static bool always_agree(const Row *row, size_t a, size_t b)
{
    EACH (const Reading, reading, row->readings)
        if (reading->views[a]->size != reading->views[b]->size)
            return false;
    return true;
}

bool binding_sets_width(const Portable *portable, const Binding *binding)
{
    return binding->expression && (binding->is_written || !is_general(portable, binding));
}

static bool has_one_width(const Portable *portable, const Binding *binding)
{
    return !binding->expression || binding_sets_width(portable, binding);
}

static void note_settled_view(const BindingUse *use, const View *view)
{
    Binding *binding = use->binding;
    uint8_t size = view->type_size ? view->type_size : (uint8_t)(view->offset + view->size);
    binding->has_partial_view |= view->is_before_dot || view->type_size;
    if (view->needs_exact_type)
        binding->exact_size = view->type_size ? view->type_size : view->size;
    if (size > binding->widest)
        binding->widest = size;
    if (use->is_written && size > binding->widest_written)
        binding->widest_written = size;
    if (is_in_memory(binding) && size > binding->access_size)
        binding->access_size = size;
}

static void add_nodes(Portable *portable, Row *row, Nodes *nodes)
{
    size_t first = nodes->count;
    for (size_t i = 0; i < row->uses.count; i++) {
        BindingUse *use = &row->uses.items[i];
        unsigned sizes = 0;
        use->binding->has_chosen_view |= use->part->view.text.length || row->kind == ROW_UNREADABLE;
        if (!has_view(use) || !row->readings.items[0].views[i])
            continue;
        EACH (const Reading, reading, row->readings)
            sizes |= reading->views[i]->size;
        if (count_bits(sizes) <= 1) {
            note_settled_view(use, row->readings.items[0].views[i]);
            continue;
        }
        size_t index = nodes->count;
        PUSH(portable->arena, nodes, (WidthNode){row, i, index, .sizes = sizes});
        for (size_t other = first; other < index; other++)
            if (always_agree(row, nodes->items[other].use, i))
                link(*nodes, other, index);
    }
}

static void link_across_rows(const Portable *portable, Nodes nodes)
{
    EACH (Binding *, binding, portable->bindings) {
        size_t first = SIZE_MAX;
        for (size_t i = 0; has_one_width(portable, *binding) && i < nodes.count; i++) {
            if (use_of(&nodes.items[i])->binding != *binding)
                continue;
            first = first == SIZE_MAX ? i : first;
            link(nodes, first, i);
        }
    }
}

bool width_has(const Width *width, const Binding *binding)
{
    EACH (Binding *, member, width->members)
        if (*member == binding)
            return true;
    return false;
}

bool is_in_a_width(const Portable *portable, const Binding *binding)
{
    EACH (Width *, width, portable->widths)
        if (width_has(*width, binding))
            return true;
    return false;
}

static bool have_same_members(const Width *a, const Width *b)
{
    EACH (Binding *, member, a->members)
        if (!width_has(b, *member))
            return false;
    return a->members.count == b->members.count;
}

/* The one of the arm's widths that has these members. */
static Width *enlist(Portable *portable, Width *width)
{
    EACH (Width *, known, portable->widths) {
        if (*known == width || have_same_members(*known, width)) {
            (*known)->sizes &= width->sizes;
            return *known;
        }
    }
    PUSH(portable->arena, &portable->widths, width);
    return width;
}

static void make_widths(Portable *portable, Nodes nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        WidthNode *root = &nodes.items[root_of(nodes, i)];
        BindingUse *use = use_of(&nodes.items[i]);
        if (!root->width) {
            root->width = NEW(portable->arena, Width);
            *root->width = (Width){.sizes = UINT8_MAX, .span = use->part->span};
        }
        root->width->sizes &= nodes.items[i].sizes;
        root->width->needs_exact_type |=
            nodes.items[i].row->readings.items[0].views[nodes.items[i].use]->needs_exact_type;
        if (!width_has(root->width, use->binding))
            PUSH(portable->arena, &root->width->members, use->binding);
    }
    for (size_t i = 0; i < nodes.count; i++) {
        WidthNode *root = &nodes.items[root_of(nodes, i)];
        use_of(&nodes.items[i])->width = root->width = enlist(portable, root->width);
    }
}

/* Once a value has been written at one size, nothing extends it for a wider use. */
static void find_least_sizes(const Portable *portable, const Row *row)
{
    for (size_t i = 0; i < row->uses.count; i++) {
        const BindingUse *use = &row->uses.items[i];
        const Binding *binding = use->binding;
        const View *view = row->readings.items[0].views[i];
        bool is_read_wider =
            binding->is_written && !use->is_written && is_general(portable, binding);
        if (!has_view(use) || use->width || !view || use->part->view.text.length ||
            (binding->expression && !is_read_wider))
            continue;
        EACH (Width *, width, portable->widths) {
            if (width_has(*width, binding) && view->size > (*width)->least)
                (*width)->least = view->size;
        }
    }
}

/* With no C value to go by, a temporary is as wide as its other uses, or else as a pointer. */
static void settle_untyped(const Portable *portable, Width *width)
{
    EACH (Binding *, member, width->members)
        if ((*member)->expression)
            return;
    unsigned wanted = width->least ? width->least : portable->target->pointer_size;
    unsigned wide_enough = width->sizes & ~(wanted - 1);
    if (width->sizes)
        width->sizes =
            (unsigned)BIT(wide_enough ? first_bit(wide_enough) : bit_length(width->sizes) - 1);
    width->least = 0;
}

unsigned portable_least_size(const Portable *portable, uint8_t file)
{
    const Dialect *dialect = portable->dialect;
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++)
        if (view->file == file && !view->is_explicit && !view->is_before_dot)
            return view->size;
    return 1;
}

size_t portable_width_index(const Portable *portable, const Width *width)
{
    size_t index = 0;
    while (portable->widths.items[index] != width)
        index++;
    return index;
}

const Reading *portable_reading_for(const Portable *portable, const Row *row, const uint8_t *sizes)
{
    EACH (const Reading, reading, row->readings) {
        bool fits = true;
        for (size_t i = 0; fits && i < row->uses.count; i++) {
            const Width *width = row->uses.items[i].width;
            uint8_t size = width ? sizes[portable_width_index(portable, width)] : 0;
            fits = !width || (size ? size == reading->views[i]->size
                                   : width->sizes & reading->views[i]->size);
        }
        if (fits)
            return reading;
    }
    return NULL;
}

Text binding_letter(const Binding *binding)
{
    return text_split(&(Text){binding->letters, strlen(binding->letters)}, ' ');
}

uint64_t binding_numbers(const Portable *portable, const Binding *binding)
{
    const Target *target = portable->target;
    if (!is_in_register(binding))
        return target->isa->compilers->any_memory(target).numbers;
    return binding->pin.file  ? BIT(binding->pin.number)
           : binding->special ? binding->special
                              : letter_numbers(portable, binding_letter(binding),
                                               binding->widest ? binding->widest : 1);
}

bool is_printed_plainly(const Portable *portable, const Row *row, size_t index)
{
    const BindingUse *use = &row->uses.items[index];
    const Binding *binding = use->binding;
    if (!use->width || binding->pin.file)
        return false;
    EACH (Width *, width, portable->widths)
        if (*width != use->width && width_has(*width, binding))
            return false;
    EACH (const Reading, reading, row->readings)
        if (!reading->views[index]->is_default)
            return false;
    return !is_general(portable, binding) ||
           binding->widest <= BIT(first_bit(use->width->sizes) % 64);
}

/* A view that is asked for by a modifier must exist in whichever register the value is given. */
static void choose_letters(const Portable *portable, Binding *binding)
{
    const Dialect *dialect = portable->dialect;
    const View *strictest = NULL;
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++)
        if (view->file == binding->file && !view->is_explicit)
            strictest = view;
    EACH (const Row, row, portable->rows)
        for (size_t i = 0; i < row->uses.count; i++)
            if (row->uses.items[i].binding == binding && !is_printed_plainly(portable, row, i))
                EACH (const Reading, reading, row->readings) {
                    const View *view = reading->views[i];
                    const Width *width = row->uses.items[i].width;
                    if (view && view->registers != strictest->registers &&
                        (!width || width->sizes & view->size) &&
                        count_bits(view_numbers(portable, view)) <=
                            count_bits(view_numbers(portable, strictest)))
                        strictest = view;
                }
    binding->letters = strictest ? strictest->registers : "r";
}

/* GCC may put a byte in a register that has no such view, unless the constraint says otherwise. */
static void note_scarce_view(const Portable *portable, const Width *width, Binding *member)
{
    const View *narrowest = portable->dialect->views;
    if (is_general(portable, member) && width->sizes & narrowest->size &&
        binding_numbers(portable, member) & ~view_numbers(portable, narrowest) &&
        !member->pin.file && !member->special)
        member->scarce_view = narrowest;
}

bool find_widths(Portable *portable)
{
    Nodes nodes = {0};
    EACH (Row, row, portable->rows)
        add_nodes(portable, row, &nodes);
    link_across_rows(portable, nodes);
    make_widths(portable, nodes);
    EACH (const Row, row, portable->rows)
        find_least_sizes(portable, row);
    bool is_possible = true;
    EACH (Width *, entry, portable->widths) {
        Width *width = *entry;
        settle_untyped(portable, width);
        width->sizes &= width->least ? ~(width->least - 1) : UINT8_MAX;
        if (!width->sizes)
            is_possible = diagnose(portable->diagnostics, width->span,
                                   "no one size of '%s' suits all the lines that use it; name a "
                                   "view in each",
                                   width->members.items[0]->name);
    }
    EACH (Binding *, binding, portable->bindings)
        if (is_in_register(*binding))
            choose_letters(portable, *binding);
    EACH (Width *, width, portable->widths)
        EACH (Binding *, member, (*width)->members)
            note_scarce_view(portable, *width, *member);
    return is_possible;
}
