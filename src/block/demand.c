#include "block/demand.h"

#define ALL_LANES UINT64_MAX

/* Widens each element's wanted lanes downwards, and upwards too if `is_whole`. */
static Lanes spread(Lanes wanted, unsigned element, bool is_whole)
{
    Lanes lanes = 0;
    bool is_prefix = !(wanted & (wanted + 1));
    if (element == 1 || (element && is_prefix && bit_length(wanted) % element == 0))
        return wanted;
    for (unsigned i = 0; element && i < MAX_LANES && wanted >> i; i += element) {
        Lanes part = wanted >> i & low_bits(element);
        if (part)
            lanes |= bit_run(i, is_whole ? element : bit_length(part));
    }
    return lanes;
}

/* Those of the wanted lanes in which a slice holds something else than a constant. */
static Lanes lanes_without(Machine *machine, const Facts *facts, const Slice *slice, Lane constant,
                           Lanes wanted)
{
    Lane lanes[MAX_LANES];
    read_slice(machine, facts, slice, lanes);
    for (unsigned i = bit_length(wanted); i--;)
        if (lanes[i] == constant)
            wanted &= ~BIT(i);
    return wanted;
}

/* The lane of an element that a bit of the result comes from, as a set. */
static Lanes shifted_from(TransferKind kind, unsigned bit, unsigned count, unsigned bits)
{
    bool is_left = kind == TRANSFER_SHIFT_LEFT || kind == TRANSFER_ROTATE_LEFT;
    unsigned source = is_left ? bit - count : bit + count;
    if (source >= bits && kind == TRANSFER_ROTATE_LEFT)
        source += bits;
    if (source >= bits && kind == TRANSFER_SHIFT_RIGHT_SIGNED)
        source = bits - 1;
    return source < bits ? BIT(source / BYTE_BITS) : 0;
}

static Lanes shift_demand(Machine *machine, const Facts *facts, const Transfer *transfer,
                          Lanes wanted)
{
    unsigned element = element_size(transfer);
    unsigned count;
    if (!shift_count(machine, facts, transfer, &count))
        return spread(wanted, element, transfer->kind != TRANSFER_SHIFT_LEFT);
    Lanes lanes = 0;
    EACH_BIT (lane, wanted) {
        unsigned bit = (unsigned)lane % element * BYTE_BITS;
        unsigned bits = element * BYTE_BITS;
        Lanes sources = shifted_from(transfer->kind, bit, count, bits) |
                        shifted_from(transfer->kind, bit + BYTE_BITS - 1, count, bits);
        lanes |= sources << (lane - lane % element);
    }
    return lanes;
}

static LaneDemand permute_demand(const uint8_t *permutation, Lanes wanted)
{
    LaneDemand demand = {0};
    EACH_BIT (lane, wanted) {
        unsigned source = permutation[lane];
        if (source != PERMUTE_ZERO)
            *(source >= PERMUTE_B ? &demand.b : &demand.a) |= BIT(source % MAX_LANES);
    }
    return demand;
}

/* A choice made at run time is trusted to avoid lanes that hold nothing, if it can. */
static Lanes pickable(Machine *machine, const Facts *facts, const Slice *slice)
{
    Lane lanes[MAX_LANES];
    Lanes set = 0;
    read_slice(machine, facts, slice, lanes);
    for (unsigned i = 0; i < slice->size; i++) {
        unsigned index;
        bool is_entry = lane_is_entry(&machine->quantities, lanes[i], &index);
        const Cell *cell = is_entry ? &machine->cells.items[index] : NULL;
        if (!cell || !cell->reg.file || cell->input_lanes >> lanes[i] % MAX_LANES & 1)
            set |= BIT(i);
    }
    return set;
}

/* Flags that are only being saved need not hold anything. */
static Lanes packed_flags(const Effects *effects, const Slice *flags)
{
    Lanes lanes = 0;
    EACH (const RegisterUse, read, effects->reads)
        if (!read->is_optional && same_register(read->reg, flags->reg))
            lanes |= read->lanes;
    return lanes >> flags->offset;
}

LaneDemand transfer_demand(Machine *machine, const Facts *facts, const Effects *effects,
                           const Transfer *transfer, Lanes wanted)
{
    const Slice *a = &transfer->a;
    const Slice *b = &transfer->b;
    Lane absorbing = transfer->kind == TRANSFER_AND ? 0 : BYTE_MASK;
    Lanes lanes;
    switch (transfer->kind) {
    case TRANSFER_SIGN_EXTEND:
        lanes = a->size && wanted & ~low_bits(a->size) ? BIT(a->size - 1) : 0;
        return (LaneDemand){.a = wanted | lanes};
    case TRANSFER_ADD:
    case TRANSFER_SUBTRACT:
    case TRANSFER_CARRYING:
    case TRANSFER_ADDRESS:
        lanes = spread(wanted, element_size(transfer), false);
        return (LaneDemand){lanes, lanes, ALL_LANES};
    case TRANSFER_AND:
    case TRANSFER_OR:
        return (LaneDemand){lanes_without(machine, facts, b, absorbing, wanted),
                            lanes_without(machine, facts, a, absorbing, wanted), ALL_LANES};
    case TRANSFER_SHIFT_LEFT:
    case TRANSFER_SHIFT_RIGHT:
    case TRANSFER_SHIFT_RIGHT_SIGNED:
    case TRANSFER_ROTATE_LEFT:
        return (LaneDemand){shift_demand(machine, facts, transfer, wanted), ALL_LANES, ALL_LANES};
    case TRANSFER_ELEMENTS:
        lanes = spread(wanted, element_size(transfer), true);
        return (LaneDemand){lanes, lanes, lanes};
    case TRANSFER_SWAP_IF_EQUAL:
        return swaps_nothing(machine, facts, transfer)
                   ? (LaneDemand){.a = wanted}
                   : (LaneDemand){ALL_LANES, ALL_LANES, ALL_LANES};
    case TRANSFER_PERMUTE:
        return permute_demand(effects->permutation, wanted);
    case TRANSFER_PICK: {
        LaneDemand demand = {pickable(machine, facts, a), pickable(machine, facts, b),
                             spread(wanted, transfer->element ? transfer->element : 1, true)};
        return demand.a || demand.b ? demand : (LaneDemand){ALL_LANES, ALL_LANES, demand.c};
    }
    case TRANSFER_PACK:
        return (LaneDemand){.a = packed_flags(effects, a)};
    case TRANSFER_UNPACK:
        return (LaneDemand){.a = ALL_LANES};
    case TRANSFER_COPY:
    case TRANSFER_XOR:
    case TRANSFER_SELECT:
        break;
    }
    return (LaneDemand){wanted, wanted, ALL_LANES};
}
