/* The operations that only move lanes about. Each is a function from a lane of the result to the
 * lane that it is copied from, in the first source or, from PERMUTE_B on, in the second. */
#include "isa/x86/usage.h"

typedef struct Shuffle {
    unsigned size; /* of the result */
    unsigned source_size;
    unsigned block; /* within which most shuffles stay */
    unsigned element;
    unsigned control;
    unsigned second; /* PERMUTE_B, or zero if there is one source */
    bool is_second_in_memory;
} Shuffle;

/* The two bits of the control that belong to the nth of four. */
static unsigned selector(const Shuffle *shuffle, unsigned n)
{
    return shuffle->control >> 2 * (n % 4) & 3;
}

static unsigned unpack(const Shuffle *shuffle, unsigned lane, bool is_high)
{
    unsigned index = lane % shuffle->block / shuffle->element;
    return (index % 2 ? shuffle->second : 0) + lane - lane % shuffle->block +
           (is_high ? shuffle->block / 2 : 0) + index / 2 * shuffle->element +
           lane % shuffle->element;
}

static unsigned shuffle_four(const Shuffle *shuffle, unsigned lane)
{
    unsigned element = shuffle->element;
    return lane - lane % (4 * element) + selector(shuffle, lane / element) * element +
           lane % element;
}

static unsigned shuffle_two(const Shuffle *shuffle, unsigned lane)
{
    unsigned source = lane % BLOCK_SIZE < BLOCK_SIZE / 2 ? 0 : shuffle->second;
    if (shuffle->element == 4)
        return source + shuffle_four(shuffle, lane);
    return source + lane - lane % BLOCK_SIZE + (shuffle->control >> lane / 8 & 1) * 8 + lane % 8;
}

static unsigned shuffle_blocks(const Shuffle *shuffle, unsigned lane)
{
    unsigned index = lane / BLOCK_SIZE;
    unsigned chosen =
        shuffle->size == MAX_LANES ? selector(shuffle, index) : shuffle->control >> index & 1;
    return (lane < shuffle->size / 2 ? 0 : PERMUTE_B) + chosen * BLOCK_SIZE + lane % BLOCK_SIZE;
}

static unsigned select_halves(const Shuffle *shuffle, unsigned lane)
{
    unsigned control = shuffle->control >> 4 * (lane / BLOCK_SIZE);
    if (control & 8)
        return PERMUTE_ZERO;
    return (control & 2 ? PERMUTE_B : 0) + (control & 1) * BLOCK_SIZE + lane % BLOCK_SIZE;
}

/* In each block the first source is joined above the second, and both move down. */
static unsigned align(unsigned lane, unsigned block, unsigned distance)
{
    unsigned position = lane % block + distance;
    if (position >= 2 * block)
        return PERMUTE_ZERO;
    return (position < block ? PERMUTE_B : 0) + lane - lane % block + position % block;
}

static unsigned insert_single(const Shuffle *shuffle, unsigned lane)
{
    if (shuffle->control >> lane / 4 & 1)
        return PERMUTE_ZERO;
    if (lane / 4 != selector(shuffle, 2))
        return lane;
    return PERMUTE_B + (shuffle->is_second_in_memory ? 0 : 4 * selector(shuffle, 3)) + lane % 4;
}

static unsigned resize(const Shuffle *shuffle, unsigned lane)
{
    unsigned source_element = shuffle->element * shuffle->source_size / shuffle->size;
    unsigned within = lane % shuffle->element;
    return within < source_element ? lane / shuffle->element * source_element + within
                                   : PERMUTE_ZERO;
}

static unsigned origin(unsigned operation, const Shuffle *shuffle, unsigned lane)
{
    unsigned element = shuffle->element;
    unsigned in_block = lane % BLOCK_SIZE;
    switch (operation) {
    case X86_OPERATION_SWAP_BYTES:
        return shuffle->size - element - (lane - lane % element) + lane % element;
    case X86_OPERATION_UNPACK_LOW:
    case X86_OPERATION_UNPACK_HIGH:
        return unpack(shuffle, lane, operation == X86_OPERATION_UNPACK_HIGH);
    case X86_OPERATION_SHUFFLE:
        return shuffle_four(shuffle, lane);
    case X86_OPERATION_SHUFFLE_LOW:
        return in_block < BLOCK_SIZE / 2 ? shuffle_four(shuffle, lane) : lane;
    case X86_OPERATION_SHUFFLE_HIGH:
        return in_block < BLOCK_SIZE / 2 ? lane : shuffle_four(shuffle, lane);
    case X86_OPERATION_SHUFFLE_TWO:
        return shuffle_two(shuffle, lane);
    case X86_OPERATION_SHUFFLE_BLOCKS:
        return shuffle_blocks(shuffle, lane);
    case X86_OPERATION_SELECT_HALVES:
        return select_halves(shuffle, lane);
    case X86_OPERATION_ALIGN:
        return align(lane, shuffle->block, shuffle->control);
    case X86_OPERATION_ALIGN_ELEMENTS:
        return align(lane, shuffle->size, shuffle->control * element % shuffle->size);
    case X86_OPERATION_BYTES_LEFT:
        return in_block >= shuffle->control ? lane - shuffle->control : PERMUTE_ZERO;
    case X86_OPERATION_BYTES_RIGHT:
        return in_block + shuffle->control < BLOCK_SIZE ? lane + shuffle->control : PERMUTE_ZERO;
    case X86_OPERATION_INSERT_SINGLE:
        return insert_single(shuffle, lane);
    case X86_OPERATION_DUPLICATE_EVEN:
        return lane & ~element;
    case X86_OPERATION_DUPLICATE_ODD:
        return lane | element;
    case X86_OPERATION_BROADCAST:
        return lane % shuffle->source_size;
    case X86_OPERATION_BLEND:
        return lane + (shuffle->control >> lane / element % 8 & 1 ? PERMUTE_B : 0);
    default: /* widen and truncate */
        return resize(shuffle, lane);
    }
}

void x86_add_shuffle(Usage *usage, bool is_exact)
{
    if (usage->immediate && !has_known_immediate(usage))
        return;
    Effects *effects = usage->effects;
    Use *first = usage->sources[0];
    Use *second = usage->source_count > 1 ? usage->sources[1] : NULL;
    Slice result = usage->destination->slice;
    Shuffle shuffle = {
        .size = result.size,
        .source_size = first->slice.size,
        .block = result.size < BLOCK_SIZE ? result.size : BLOCK_SIZE,
        .element = usage->form->element ? usage->form->element : 1,
        .control = usage->immediate ? (uint8_t)usage->immediate->slice.constant : 0,
        .second = second ? PERMUTE_B : 0,
        .is_second_in_memory = second && second->slice.kind == SLICE_MEMORY,
    };
    uint8_t *permutation = NEW_ARRAY(effects->arena, uint8_t, MAX_LANES);
    Lanes used[2] = {0};
    for (unsigned lane = 0; lane < result.size; lane++) {
        unsigned from = origin(usage->form->operation, &shuffle, lane);
        permutation[lane] = (uint8_t)from;
        if (from != PERMUTE_ZERO)
            used[from >= PERMUTE_B] |= BIT(from % PERMUTE_B);
    }
    first->ignored = ~used[0];
    if (second)
        second->ignored = ~used[1];
    if (!is_exact)
        return;
    effects->permutation = permutation;
    effects_transfer(effects, (Transfer){TRANSFER_PERMUTE, 0, result, first->slice,
                                         .b = second ? second->slice : (Slice){0}});
}
