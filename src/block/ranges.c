/* A range as wide as a pointer is signed, and a narrower one is not. */
#include "block/ranges.h"

#include "isa/uses.h"

static const Range nothing = {0};

static unsigned pointer_size(const Vantage *vantage)
{
    return vantage->machine->block->target->pointer_size;
}

static Range one_number(uint64_t number)
{
    return (Range){.low = (int64_t)number, .size = sizeof number};
}

static Range any_number(const Vantage *vantage, unsigned size)
{
    bool is_narrow = size < pointer_size(vantage) && size <= sizeof(uint32_t);
    return (Range){.spread = is_narrow ? (int64_t)low_bits(BYTE_BITS * size) : UNBOUNDED,
                   .stride = 1,
                   .size = (uint8_t)size};
}

static bool lies_below(Range range, unsigned bits)
{
    return !range.anchor && range.spread < UNBOUNDED && range.low >= 0 &&
           (uint64_t)range.low + (uint64_t)range.spread <= low_bits(bits);
}

/* What `size` bytes of a register keep of it. */
static Range cut(const Vantage *vantage, Range range, unsigned size)
{
    unsigned bits = BYTE_BITS * size;
    range.size = (uint8_t)size;
    if (size >= pointer_size(vantage))
        range.low = sign_extend((uint64_t)range.low, bits);
    else if (!range.spread && !range.anchor)
        range.low &= (int64_t)low_bits(bits);
    else if (!lies_below(range, bits))
        return any_number(vantage, size);
    return range;
}

static int64_t bounded(uint64_t distance)
{
    return distance < UNBOUNDED ? (int64_t)distance : UNBOUNDED;
}

static Range add_ranges(Range a, Range b)
{
    Range sum = a.spread ? a : b;
    sum.anchor = a.anchor ? a.anchor : b.anchor;
    sum.low = (int64_t)((uint64_t)a.low + (uint64_t)b.low);
    sum.spread = a.anchor && b.anchor ? UNBOUNDED : bounded((uint64_t)(a.spread + b.spread));
    if (a.spread && b.spread) {
        sum.stride = a.stride < b.stride ? a.stride : b.stride;
        sum.is_meant = false;
    }
    return sum;
}

static Range subtract_ranges(Range a, Range b)
{
    if (b.anchor && b.anchor != a.anchor)
        return (Range){.spread = UNBOUNDED, .stride = 1};
    a.anchor = b.anchor ? 0 : a.anchor;
    b.anchor = 0;
    b.low = (int64_t)(0 - (uint64_t)b.low - (uint64_t)(b.spread < UNBOUNDED ? b.spread : 0));
    return add_ranges(a, b);
}

static int64_t shifted_distance(int64_t distance, unsigned count)
{
    return distance > UNBOUNDED >> count ? UNBOUNDED : distance << count;
}

static Range shift_left(Range range, unsigned count)
{
    if (range.anchor && count)
        return (Range){.spread = UNBOUNDED};
    range.low = (int64_t)((uint64_t)range.low << count);
    range.spread = shifted_distance(range.spread, count);
    range.stride = shifted_distance(range.stride, count);
    return range;
}

static Range shift_right(Range range, unsigned count)
{
    unsigned bits = BYTE_BITS * range.size;
    if (!lies_below(range, bits))
        return (Range){.spread = bounded(low_bits(bits - count)), .stride = 1};
    uint64_t high = ((uint64_t)range.low + (uint64_t)range.spread) >> count;
    range.low >>= count;
    range.spread = (int64_t)(high - (uint64_t)range.low);
    range.stride = 1;
    return range;
}

/* A mask of whole bytes only extends a narrow value, and says nothing of how large that gets. */
static Range mask_range(Range range, Range mask)
{
    if (!range.spread && !range.anchor)
        return one_number((uint64_t)(range.low & mask.low));
    if (mask.low <= 0)
        return mask.low ? (Range){range.anchor, .spread = UNBOUNDED, .stride = 1} : mask;
    uint64_t bits = (uint64_t)mask.low;
    bool extends = bits == low_bits(bit_length(bits)) && bit_length(bits) % BYTE_BITS == 0;
    bool is_smaller = lies_below(range, BYTE_BITS * sizeof bits) &&
                      (uint64_t)range.low + (uint64_t)range.spread < bits;
    return (Range){.spread = is_smaller ? range.low + range.spread : bounded(bits),
                   .stride = bounded(BIT(first_bit(bits))),
                   .is_meant = !extends && !is_smaller};
}

static Range register_range(const Vantage *vantage, Slice slice)
{
    Machine *machine = vantage->machine;
    Lane lanes[MAX_LANES];
    read_slice(machine, vantage->facts, &slice, lanes);
    Word word = word_of(lanes, slice.size);
    if (word.is_constant)
        return one_number(word.constant);
    Provenance from = word_provenance(&machine->quantities, word);
    if (from.anchor && from.is_exact)
        return (Range){from.anchor, .low = from.offset};
    unsigned used = slice.size;
    while (!lanes[used - 1])
        used--;
    unsigned cell = machine_register_cell(machine, slice.reg, 0);
    Range held = cell < vantage->cell_count ? vantage->registers[cell] : nothing;
    if (held.size >= used && !slice.offset)
        return held;
    return from.anchor ? (Range){from.anchor, .spread = UNBOUNDED, .stride = 1}
                       : any_number(vantage, used);
}

Range slice_range(const Vantage *vantage, Slice slice)
{
    if (slice.kind == SLICE_CONSTANT)
        return one_number((uint64_t)slice.constant);
    /* A constant that is not known may be any, but is only one. */
    if (!slice.kind || !slice.size || slice.size > sizeof(uint64_t))
        return (Range){.spread = UNBOUNDED};
    if (slice.kind == SLICE_MEMORY)
        return any_number(vantage, slice.size);
    return cut(vantage, register_range(vantage, slice), slice.size);
}

static Range address_range(const Vantage *vantage, const Address *address)
{
    Value displacement;
    if (expression_evaluate(address->displacement, &displacement) || displacement.minus)
        return (Range){.spread = UNBOUNDED};
    Range sum = one_number((uint64_t)displacement.number);
    /* A base then holds the rest of the symbol's address. */
    if (displacement.plus && address->is_inexact && address->base.file)
        return sum;
    if (address->base.file)
        sum = add_ranges(sum, slice_range(vantage, register_slice(address->base)));
    if (address->index.file)
        sum = add_ranges(sum, shift_left(slice_range(vantage, register_slice(address->index)),
                                         address->scale ? first_bit(address->scale) : 0));
    return address->is_inexact ? add_ranges(sum, (Range){.spread = UNBOUNDED}) : sum;
}

/* The numbers of a word's own bits all give one offset, so no stride is claimed. */
static Range bit_offset(const Vantage *vantage, const MemoryUse *use)
{
    Range bit = slice_range(vantage, register_slice(use->bit));
    if (!lies_below(bit, BYTE_BITS * use->bit.size - 1U))
        return (Range){.spread = UNBOUNDED};
    Range words = shift_right(bit, first_bit((uint64_t)BYTE_BITS * use->size) % 64);
    Range offset = shift_left(words, first_bit(use->size) % 64);
    offset.stride = 0;
    return offset;
}

Range offset_range(const Vantage *vantage, const MemoryUse *use)
{
    Address address = use->address;
    address.is_inexact &= !use->bit.file;
    Range offset = address_range(vantage, &address);
    if (use->bit.file)
        offset = add_ranges(offset, bit_offset(vantage, use));
    return cut(vantage, offset, pointer_size(vantage));
}

static Range extend_sign(Range range)
{
    unsigned bits = BYTE_BITS * range.size;
    if (!range.spread)
        range.low = sign_extend((uint64_t)range.low, bits);
    else if (!range.size || !lies_below(range, bits - 1))
        return (Range){.spread = UNBOUNDED, .stride = 1};
    return range;
}

Range transfer_range(const Vantage *vantage, const Transfer *transfer)
{
    unsigned size = transfer->to.size;
    if (element_size(transfer) != size || size > pointer_size(vantage))
        return nothing;
    Range a = slice_range(vantage, transfer->a);
    Range b = slice_range(vantage, transfer->b);
    bool has_number = !b.spread && !b.anchor;
    bool has_count = has_number && (uint64_t)b.low < (uint64_t)BYTE_BITS * size;
    switch (transfer->kind) {
    case TRANSFER_COPY:
        return cut(vantage, a, size);
    case TRANSFER_SIGN_EXTEND:
        return cut(vantage, extend_sign(a), size);
    case TRANSFER_ADD:
        return cut(vantage, add_ranges(a, b), size);
    case TRANSFER_SUBTRACT:
        return cut(vantage, subtract_ranges(a, b), size);
    case TRANSFER_AND:
        return has_number ? cut(vantage, mask_range(a, cut(vantage, b, size)), size) : nothing;
    case TRANSFER_SHIFT_LEFT:
        return has_count ? cut(vantage, shift_left(a, (unsigned)b.low), size) : nothing;
    case TRANSFER_SHIFT_RIGHT:
        return has_count ? cut(vantage, shift_right(cut(vantage, a, size), (unsigned)b.low), size)
                         : nothing;
    case TRANSFER_ADDRESS:
        return vantage->effects->address.displacement.term
                   ? nothing
                   : cut(vantage, address_range(vantage, &vantage->effects->address), size);
    default:
        return nothing;
    }
}

bool ranges_decide(Range a, Range b, unsigned size, Condition condition, bool *holds)
{
    if (a.spread || b.spread || a.anchor != b.anchor || !size || size > sizeof(uint64_t))
        return false;
    unsigned bits = BYTE_BITS * size;
    int64_t left = sign_extend((uint64_t)a.low, bits);
    int64_t right = sign_extend((uint64_t)b.low, bits);
    /* No object wraps round, so pointers into one are in the order of their offsets. */
    bool is_below = a.anchor ? left < right : (uint64_t)left < (uint64_t)right;
    const bool by_pair[CONDITION_COUNT / 2] = {
        [CONDITION_EQ / 2] = left == right,
        [CONDITION_CS / 2] = !is_below,
        [CONDITION_MI / 2] = sign_extend((uint64_t)left - (uint64_t)right, bits) < 0,
        [CONDITION_HI / 2] = !is_below && left != right,
        [CONDITION_GE / 2] = left >= right,
        [CONDITION_GT / 2] = left > right,
    };
    *holds = by_pair[condition / 2] != condition % 2;
    return condition < CONDITION_AL && condition / 2 != CONDITION_VS / 2;
}
