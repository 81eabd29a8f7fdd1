#include "block/quantity.h"

typedef enum QuantityKind {
    QUANTITY_VAGUE, /* no one value: two such lanes may differ. It may still have an anchor. */
    QUANTITY_ENTRY,
    QUANTITY_RESULT,
    QUANTITY_OFFSET, /* a + number */
    QUANTITY_SUM,
    QUANTITY_DIFFERENCE,
    QUANTITY_XOR,      /* of one lane */
    QUANTITY_ROTATION, /* of `b` lanes from `a`, by `number` bits */
    QUANTITY_PACKED,   /* one lane: flag `number`, which is `a`, and those before it in `b` */
} QuantityKind;

/* Its bytes are its key, so it has no padding. */
typedef struct Quantity {
    uint32_t kind;
    Lane a;
    Lane b;
    Lane anchor;
    int64_t number;
    int64_t bound; /* as Provenance.offset */
} Quantity;

typedef struct Interned {
    Quantity quantity;
    Lane first;
} Interned;

static const Word unknown_word = {.first = LANE_UNKNOWN};

static Lane intern(Quantities *quantities, Quantity quantity)
{
    Text key = {(const char *)&quantity, sizeof quantity};
    const Interned *found = map_find(&quantities->interned, key);
    if (found)
        return found->first;
    Interned *added = NEW(quantities->arena, Interned);
    *added = (Interned){quantity, (Lane)quantities->all.count << BYTE_BITS};
    key.start = (const char *)&added->quantity;
    *map_slot(quantities->arena, &quantities->interned, key) = added;
    PUSH(quantities->arena, &quantities->all, &added->quantity);
    return added->first;
}

static const Quantity *quantity_of(const Quantities *quantities, Lane lane)
{
    return quantities->all.items[lane >> BYTE_BITS];
}

/* The quantity that starts at this lane, if it is of that kind. */
static const Quantity *as_kind(const Quantities *quantities, Lane lane, QuantityKind kind)
{
    if (lane_is_constant(lane) || (lane & BYTE_MASK))
        return NULL;
    const Quantity *quantity = quantity_of(quantities, lane);
    return quantity->kind == kind ? quantity : NULL;
}

static bool is_vague(const Quantities *quantities, Lane lane)
{
    return !lane_is_constant(lane) && quantity_of(quantities, lane)->kind == QUANTITY_VAGUE;
}

Quantities quantities_start(Arena *arena, int64_t red_zone)
{
    Quantities quantities = {.arena = arena, .red_zone = red_zone};
    PUSH(arena, &quantities.all, NULL); /* the constants */
    intern(&quantities, (Quantity){.kind = QUANTITY_VAGUE});
    return quantities;
}

Lane quantity_entry(Quantities *quantities, unsigned cell, bool is_anchor)
{
    Quantity *entry = NEW(quantities->arena, Quantity);
    Lane first = (Lane)quantities->all.count << BYTE_BITS;
    *entry = (Quantity){.kind = QUANTITY_ENTRY, .number = cell, .anchor = is_anchor ? first : 0};
    PUSH(quantities->arena, &quantities->all, entry);
    return first;
}

Lane quantity_result(Quantities *quantities, unsigned step, unsigned cell, Provenance provenance)
{
    return intern(quantities, (Quantity){QUANTITY_RESULT, .a = step, .b = cell,
                                         .anchor = provenance.anchor, .bound = provenance.offset});
}

bool lane_is_entry(const Quantities *quantities, Lane lane, unsigned *cell)
{
    const Quantity *entry = as_kind(quantities, lane & ~(Lane)BYTE_MASK, QUANTITY_ENTRY);
    if (entry)
        *cell = (unsigned)entry->number;
    return entry != NULL;
}

bool lane_is_result(const Quantities *quantities, Lane lane, unsigned *step)
{
    const Quantity *result = as_kind(quantities, lane, QUANTITY_RESULT);
    if (result)
        *step = result->a;
    return result != NULL;
}

bool lanes_agree(const Quantities *quantities, Lane a, Lane b)
{
    return a == b && !is_vague(quantities, a);
}

/* A vague pointer has one of two bounds, so that a loop that moves it still settles. */
static Lane vague_pointer(Quantities *quantities, Lane anchor, int64_t bound)
{
    bound = anchor && bound <= -quantities->red_zone ? -quantities->red_zone : 0;
    return intern(quantities, (Quantity){QUANTITY_VAGUE, .anchor = anchor, .bound = bound});
}

Lane lane_join(Quantities *quantities, Lane a, Lane b)
{
    if (a == b)
        return a;
    if (lane_is_constant(a) || lane_is_constant(b) || (a & BYTE_MASK) != (b & BYTE_MASK))
        return LANE_UNKNOWN;
    const Quantity *left = quantity_of(quantities, a);
    const Quantity *right = quantity_of(quantities, b);
    if (!left->anchor || left->anchor != right->anchor)
        return LANE_UNKNOWN;
    int64_t bound = left->bound > right->bound ? left->bound : right->bound;
    return vague_pointer(quantities, left->anchor, bound) | (a & BYTE_MASK);
}

Lane lane_xor(Quantities *quantities, Lane a, Lane b)
{
    if ((lane_is_constant(a) && lane_is_constant(b)) || !a || !b)
        return a ^ b;
    if (is_vague(quantities, a) || is_vague(quantities, b))
        return LANE_UNKNOWN;
    if (a == b)
        return 0;
    for (int turn = 0; turn < 2; turn++) {
        const Quantity *earlier = as_kind(quantities, turn ? b : a, QUANTITY_XOR);
        Lane other = turn ? a : b;
        if (earlier && (earlier->a == other || earlier->b == other))
            return earlier->a == other ? earlier->b : earlier->a;
    }
    return intern(quantities, (Quantity){QUANTITY_XOR, .a = a < b ? a : b, .b = a < b ? b : a});
}

Lane lane_pack(Quantities *quantities, const Lane *flags, unsigned first, unsigned count)
{
    Lane packed = 0;
    for (unsigned i = 0; i < count; i++) {
        if (is_vague(quantities, flags[i]))
            return LANE_UNKNOWN;
        packed = intern(quantities, (Quantity){QUANTITY_PACKED, flags[i], packed,
                                               .number = (int64_t)first + i});
    }
    return packed;
}

Lane lane_unpack(const Quantities *quantities, Lane packed, unsigned flag)
{
    const Quantity *link = as_kind(quantities, packed, QUANTITY_PACKED);
    while (link && link->number != flag)
        link = as_kind(quantities, link->b, QUANTITY_PACKED);
    return link ? link->a : LANE_UNKNOWN;
}

Word word_of(const Lane *lanes, unsigned size)
{
    if (!size || size > sizeof(uint64_t))
        return unknown_word;
    bool is_constant = true;
    bool is_run = !lane_is_constant(lanes[0]);
    uint64_t constant = 0;
    for (unsigned i = 0; i < size; i++) {
        is_constant &= lane_is_constant(lanes[i]);
        is_run &= lanes[i] == lanes[0] + i;
        constant |= (uint64_t)(lanes[i] & BYTE_MASK) << BYTE_BITS * i;
    }
    return is_constant ? constant_word(constant)
           : is_run    ? (Word){.first = lanes[0]}
                       : unknown_word;
}

void word_store(Word word, Lane *lanes, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        if (word.is_constant)
            lanes[i] = i < sizeof word.constant ? word.constant >> BYTE_BITS * i & BYTE_MASK : 0;
        else
            lanes[i] = word_is_known(word) ? word.first + i : LANE_UNKNOWN;
    }
}

Provenance word_provenance(const Quantities *quantities, Word word)
{
    if (word.is_constant || (word.first & BYTE_MASK))
        return (Provenance){0};
    const Quantity *quantity = quantity_of(quantities, word.first);
    Lane base = quantity->kind == QUANTITY_OFFSET ? quantity->a : word.first;
    return (Provenance){quantity->anchor, base == quantity->anchor, quantity->bound};
}

bool word_split(const Quantities *quantities, Word word, Lane *base, int64_t *offset)
{
    if (word.is_constant || is_vague(quantities, word.first))
        return false;
    const Quantity *sum = as_kind(quantities, word.first, QUANTITY_OFFSET);
    *base = sum ? sum->a : word.first;
    *offset = sum ? sum->number : 0;
    return true;
}

static Word add_constant(Quantities *quantities, Word word, uint64_t constant, unsigned size)
{
    if (word.is_constant)
        return constant_word((word.constant + constant) & low_bits(BYTE_BITS * size));
    Lane base;
    int64_t offset;
    if (!word_split(quantities, word, &base, &offset))
        return word;
    offset = sign_extend((uint64_t)offset + constant, BYTE_BITS * size);
    if (!offset)
        return (Word){.first = base};
    Provenance from = word_provenance(quantities, (Word){.first = base});
    int64_t bound = (int64_t)((uint64_t)from.offset + (uint64_t)offset);
    return (Word){
        .first = intern(quantities, (Quantity){QUANTITY_OFFSET, .a = base, .anchor = from.anchor,
                                               .number = offset, .bound = bound})};
}

/* `a` plus or minus `b`, neither of them constant. */
static Word combine(Quantities *quantities, QuantityKind kind, Word a, Word b)
{
    Provenance from = word_provenance(quantities, a);
    Provenance other = word_provenance(quantities, b);
    if (other.anchor)
        from = kind == QUANTITY_SUM && !from.anchor ? other : (Provenance){0};
    if (is_vague(quantities, a.first) || is_vague(quantities, b.first))
        return (Word){.first = vague_pointer(quantities, from.anchor, from.offset)};
    QuantityKind inverse = kind == QUANTITY_SUM ? QUANTITY_DIFFERENCE : QUANTITY_SUM;
    const Quantity *earlier = as_kind(quantities, a.first, inverse);
    if (earlier && earlier->b == b.first)
        return (Word){.first = earlier->a};
    return (Word){.first = intern(quantities, (Quantity){kind, a.first, b.first, from.anchor,
                                                         .bound = from.offset})};
}

Word word_add(Quantities *quantities, Word a, Word b, unsigned size)
{
    if (b.is_constant)
        return add_constant(quantities, a, b.constant, size);
    if (a.is_constant)
        return add_constant(quantities, b, a.constant, size);
    return combine(quantities, QUANTITY_SUM, a, b);
}

Word word_subtract(Quantities *quantities, Word a, Word b, unsigned size)
{
    if (b.is_constant)
        return add_constant(quantities, a, 0 - b.constant, size);
    if (!a.is_constant)
        return combine(quantities, QUANTITY_DIFFERENCE, a, b);
    if (a.constant || is_vague(quantities, b.first))
        return unknown_word;
    /* A negation is a difference from lane zero, which is the constant 0. */
    const Quantity *earlier = as_kind(quantities, b.first, QUANTITY_DIFFERENCE);
    if (earlier && !earlier->a)
        return (Word){.first = earlier->b};
    return (Word){.first = intern(quantities, (Quantity){QUANTITY_DIFFERENCE, .b = b.first})};
}

Word word_rotate_left(Quantities *quantities, Word word, uint64_t count, unsigned size)
{
    unsigned bits = BYTE_BITS * size;
    count %= bits;
    if (word.is_constant && count)
        word.constant = (word.constant << count | word.constant >> (bits - count)) & low_bits(bits);
    if (word.is_constant)
        return word;
    if (is_vague(quantities, word.first))
        return unknown_word;
    const Quantity *earlier = as_kind(quantities, word.first, QUANTITY_ROTATION);
    if (earlier && earlier->b == size) {
        word.first = earlier->a;
        count = (count + (uint64_t)earlier->number) % bits;
    }
    if (count)
        word.first = intern(quantities, (Quantity){QUANTITY_ROTATION, .a = word.first, .b = size,
                                                   .number = (int64_t)count});
    return word;
}
