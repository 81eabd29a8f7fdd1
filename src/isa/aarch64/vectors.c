/* Transfers for the operations that work on elements, or move them about. */
#include "isa/aarch64/usage.h"
#include "isa/neon.h"

enum {
    MOST_TRANSFER_SOURCES = 3
};

/* The part of a source from which element `index` of `count` is made. A scalar serves them all. */
static Slice share_of(const Use *source, unsigned index, unsigned count)
{
    unsigned size = source->slice.size / count;
    return names_element(source->operand) ? source->slice
                                          : part_of(source->slice, index * size, size);
}

/* A transfer can name only one source that is wider than its result. */
static void add_element(const Usage *usage, Slice to, const Slice *from)
{
    if (from[0].size <= to.size)
        add_transfer(usage, (Transfer){TRANSFER_ELEMENTS, 0, to, from[0], from[1], from[2]});
    else if (!from[1].kind)
        add_transfer(usage, (Transfer){TRANSFER_CARRYING, .to = to, .c = from[0]});
}

static void add_elements(const Usage *usage)
{
    Slice to = usage->destination->slice;
    uint8_t element = usage->form->element ? usage->form->element
                                           : shape_of(usage->destination->operand)->element;
    const Use *sources[MAX_USES];
    Slice from[MAX_USES] = {0};
    size_t source_count = 0;
    bool is_uniform = true;
    for (size_t i = 0; i < usage->source_count; i++) {
        const Use *source = usage->sources[i];
        if (source->slice.kind != SLICE_REGISTER)
            continue;
        is_uniform &= source->slice.size == to.size && !names_element(source->operand);
        from[source_count] = source->slice;
        sources[source_count++] = source;
    }
    if (is_uniform) {
        add_transfer(usage, (Transfer){TRANSFER_ELEMENTS, element, to, from[0], from[1], from[2]});
        return;
    }
    unsigned count = to.size / element;
    for (unsigned index = 0; index < count; index++) {
        for (size_t i = 0; i < source_count; i++)
            from[i] = share_of(sources[i], index, count);
        add_element(usage, part_of(to, index * element, element), from);
    }
}

/* fmlal2 names the lower lanes of its sources, and reads those above them. */
static void move_sources_up(const Usage *usage)
{
    for (size_t i = 1; i < usage->source_count; i++) {
        Use *source = usage->sources[i];
        if (!names_element(source->operand)) {
            source->slice.offset = source->slice.size;
            source->read = slice_lanes(source->slice);
        }
    }
}

/* The sources are joined, and each element is made from two neighbours. */
static void add_pairwise(const Usage *usage)
{
    Slice to = usage->destination->slice;
    unsigned element = shape_of(usage->destination->operand)->element;
    for (unsigned lane = 0; lane < to.size; lane += element) {
        Slice source = usage->sources[2 * lane / to.size]->slice;
        unsigned first = 2 * lane % to.size;
        const Slice from[MOST_TRANSFER_SOURCES] = {part_of(source, first, element),
                                                   part_of(source, first + element, element)};
        add_element(usage, part_of(to, lane, element), from);
    }
}

static void add_permutation(const Usage *usage, NeonShuffle shuffle, Use *a, Use *b)
{
    Slice to = usage->destination->slice;
    uint8_t *permutation = NEW_ARRAY(usage->effects->arena, uint8_t, MAX_LANES);
    Lanes used[2] = {0};
    for (unsigned lane = 0; lane < to.size; lane++) {
        unsigned from = neon_origin(shuffle, lane);
        permutation[lane] = (uint8_t)from;
        if (from != PERMUTE_ZERO)
            used[from >= PERMUTE_B] |= BIT(from % PERMUTE_B);
    }
    read_only(a, used[0]);
    if (b)
        read_only(b, used[1]);
    usage->effects->permutation = permutation;
    add_transfer(usage,
                 (Transfer){TRANSFER_PERMUTE, 0, to, a->slice, .b = b ? b->slice : (Slice){0}});
}

/* ext counts bytes, and has its low source first; extr counts bits, and has it second. */
static void add_extraction(const Usage *usage, NeonShuffle shuffle)
{
    Slice distance = usage->sources[2]->slice;
    bool is_general = class_of(usage->destination->operand) <= CLASS(X);
    if (distance.kind != SLICE_CONSTANT || (is_general && distance.constant % 8))
        return;
    shuffle.control = (unsigned)distance.constant / (is_general ? 8 : 1);
    add_permutation(usage, shuffle, usage->sources[is_general], usage->sources[!is_general]);
}

static void add_shuffle(const Usage *usage, ShuffleKind kind)
{
    const Shape *shape = shape_of(usage->destination->operand);
    NeonShuffle shuffle = {kind, usage->destination->slice.size, shape->element,
                           usage->form->element};
    if (kind == SHUFFLE_WIDEN)
        shuffle.element /= 2;
    if (kind == SHUFFLE_REVERSE && class_of(usage->destination->operand) <= CLASS(X)) {
        shuffle.element = 1;
        shuffle.control = shuffle.control ? shuffle.control : shuffle.size;
    }
    if (kind == SHUFFLE_EXTRACT)
        add_extraction(usage, shuffle);
    else
        add_permutation(usage, shuffle, usage->sources[0],
                        usage->source_count > 1 ? usage->sources[1] : NULL);
}

static void add_look_up(const Usage *usage)
{
    Use *const *sources = usage->sources;
    size_t last = usage->source_count - 1;
    add_transfer(usage,
                 (Transfer){TRANSFER_PICK, 1, usage->destination->slice, sources[0]->slice,
                            last > 1 ? sources[1]->slice : (Slice){0}, sources[last]->slice});
}

bool aarch64_add_vector_operation(Usage *usage)
{
    unsigned operation = usage->form->operation;
    if (operation < AARCH64_OPERATION_ELEMENTS || operation > AARCH64_OPERATION_NARROW)
        return false;
    if (operation == AARCH64_OPERATION_UPPER_ELEMENTS)
        move_sources_up(usage);
    if (usage->has_hole)
        return true;
    if (operation <= AARCH64_OPERATION_UPPER_ELEMENTS)
        add_elements(usage);
    else if (operation == AARCH64_OPERATION_PAIRWISE)
        add_pairwise(usage);
    else if (operation == AARCH64_OPERATION_LOOK_UP)
        add_look_up(usage);
    else
        add_shuffle(usage, (ShuffleKind)(operation - AARCH64_OPERATION_ZIP));
    return true;
}
