/* Computes what each kind of transfer makes of the lanes that it is given. */
#include "block/access.h"
#include "block/values.h"

static void fill(Lane *lanes, unsigned count, Lane lane)
{
    for (unsigned i = 0; i < count; i++)
        lanes[i] = lane;
}

static void read_memory(const Machine *machine, const Facts *facts, const Slice *slice, Lane *lanes)
{
    const Access *access = &facts->accesses[slice->access];
    unsigned position = 0;
    for (size_t i = 0; i < COUNT_OF(access->runs) && access->runs[i].cell != NO_CELL; i++) {
        const Lane *row = state_row(machine, &facts->before, access->runs[i].cell);
        EACH_BIT (lane, access->runs[i].lanes) {
            if (position >= slice->offset && position - slice->offset < slice->size)
                lanes[position - slice->offset] = row[lane];
            position++;
        }
    }
}

void read_slice(Machine *machine, const Facts *facts, const Slice *slice, Lane lanes[MAX_LANES])
{
    fill(lanes, MAX_LANES, LANE_UNKNOWN);
    if (slice->kind == SLICE_CONSTANT) {
        fill(lanes, MAX_LANES, slice->constant < 0 ? BYTE_MASK : 0);
        word_store(constant_word((uint64_t)slice->constant), lanes, sizeof slice->constant);
    } else if (slice->kind == SLICE_REGISTER) {
        unsigned cell = machine_register_cell(machine, slice->reg, facts->before.pushed);
        memcpy(lanes, state_row(machine, &facts->before, cell) + slice->offset,
               slice->size * sizeof *lanes);
    } else if (slice->kind == SLICE_MEMORY) {
        read_memory(machine, facts, slice, lanes);
    }
}

bool shift_count(Machine *machine, const Facts *facts, const Transfer *transfer, unsigned *count)
{
    Lane lanes[MAX_LANES];
    read_slice(machine, facts, &transfer->b, lanes);
    Word word = word_of(lanes, transfer->b.kind == SLICE_CONSTANT ? BYTE_BITS : transfer->b.size);
    *count = (unsigned)word.constant;
    return word.is_constant && word.constant < (uint64_t)BYTE_BITS * element_size(transfer);
}

bool swaps_nothing(Machine *machine, const Facts *facts, const Transfer *transfer)
{
    Lane stored[MAX_LANES];
    Lane expected[MAX_LANES];
    read_slice(machine, facts, &transfer->b, stored);
    read_slice(machine, facts, &transfer->c, expected);
    for (unsigned i = 0; i < transfer->to.size; i++)
        if (!lanes_agree(&machine->quantities, stored[i], expected[i]))
            return false;
    return true;
}

static Lane bitwise(Quantities *quantities, TransferKind kind, Lane a, Lane b)
{
    if (kind == TRANSFER_XOR)
        return lane_xor(quantities, a, b);
    Lane neutral = kind == TRANSFER_AND ? BYTE_MASK : 0;
    Lane absorbing = BYTE_MASK ^ neutral;
    if (lane_is_constant(a) && lane_is_constant(b))
        return kind == TRANSFER_AND ? a & b : a | b;
    if (a == absorbing || b == absorbing)
        return absorbing;
    return a == neutral ? b : b == neutral || lanes_agree(quantities, a, b) ? a : LANE_UNKNOWN;
}

static void shift_element(TransferKind kind, const Lane *from, unsigned size, unsigned count,
                          Lane *to)
{
    Word word = word_of(from, size);
    bool is_left = kind == TRANSFER_SHIFT_LEFT;
    unsigned bytes = count / BYTE_BITS;
    if (word.is_constant && kind != TRANSFER_SHIFT_RIGHT_SIGNED) {
        word.constant = is_left ? word.constant << count : word.constant >> count;
        word_store(word, to, size);
        return;
    }
    for (unsigned i = 0; i < size; i++) {
        unsigned source = is_left ? i - bytes : i + bytes;
        if (source >= size)
            to[i] = kind == TRANSFER_SHIFT_RIGHT_SIGNED ? LANE_UNKNOWN : 0;
        else if (count % BYTE_BITS == 0)
            to[i] = from[source];
    }
}

static void shift(Machine *machine, const Facts *facts, const Transfer *transfer, const Lane *a,
                  Lane *to)
{
    unsigned size = element_size(transfer);
    unsigned count;
    if (!shift_count(machine, facts, transfer, &count))
        return;
    for (unsigned i = 0; i + size <= transfer->to.size; i += size) {
        if (transfer->kind != TRANSFER_ROTATE_LEFT)
            shift_element(transfer->kind, a + i, size, count, to + i);
        else
            word_store(word_rotate_left(&machine->quantities, word_of(a + i, size), count, size),
                       to + i, size);
    }
}

static void extend(const Transfer *transfer, const Lane *a, Lane *to)
{
    unsigned size = transfer->a.kind == SLICE_CONSTANT ? transfer->to.size : transfer->a.size;
    Lane top = size ? a[size - 1] : LANE_UNKNOWN;
    Lane sign = !lane_is_constant(top) ? LANE_UNKNOWN : top > INT8_MAX ? BYTE_MASK : 0;
    for (unsigned i = 0; i < transfer->to.size; i++)
        to[i] = i < size ? a[i] : transfer->kind == TRANSFER_COPY && size ? 0 : sign;
}

static void arithmetic(Quantities *quantities, const Transfer *transfer, const Lane *a,
                       const Lane *b, Lane *to)
{
    unsigned size = element_size(transfer);
    if (size > sizeof(uint64_t))
        return;
    for (unsigned i = 0; i + size <= transfer->to.size; i += size) {
        Word left = word_of(a + i, size);
        Word right = word_of(b + i, size);
        if (right.is_constant && !right.constant)
            memcpy(to + i, a + i, size * sizeof *to);
        else if (transfer->kind == TRANSFER_ADD)
            word_store(word_add(quantities, left, right, size), to + i, size);
        else
            word_store(word_subtract(quantities, left, right, size), to + i, size);
    }
}

static Lane lane_by_lane(Quantities *quantities, const Effects *effects, TransferKind kind,
                         const Lane *a, const Lane *b, unsigned i)
{
    if (kind == TRANSFER_SELECT)
        return lane_join(quantities, a[i], b[i]);
    if (kind != TRANSFER_PERMUTE)
        return bitwise(quantities, kind, a[i], b[i]);
    unsigned source = effects->permutation[i];
    return source == PERMUTE_ZERO ? 0 : source >= PERMUTE_B ? b[source - PERMUTE_B] : a[source];
}

void evaluate_transfer(Machine *machine, const Facts *facts, const Effects *effects,
                       const Transfer *transfer, Lane lanes[MAX_LANES])
{
    unsigned size = transfer->to.size;
    Lane a[MAX_LANES];
    Lane b[MAX_LANES];
    read_slice(machine, facts, &transfer->a, a);
    read_slice(machine, facts, &transfer->b, b);
    fill(lanes, size, LANE_UNKNOWN);
    switch (transfer->kind) {
    case TRANSFER_COPY:
    case TRANSFER_SIGN_EXTEND:
        extend(transfer, a, lanes);
        break;
    case TRANSFER_ADD:
    case TRANSFER_SUBTRACT:
        arithmetic(&machine->quantities, transfer, a, b, lanes);
        break;
    case TRANSFER_SHIFT_LEFT:
    case TRANSFER_SHIFT_RIGHT:
    case TRANSFER_SHIFT_RIGHT_SIGNED:
    case TRANSFER_ROTATE_LEFT:
        shift(machine, facts, transfer, a, lanes);
        break;
    case TRANSFER_ADDRESS:
        word_store(address_value(machine, &facts->before, &effects->address, size), lanes, size);
        break;
    case TRANSFER_AND:
    case TRANSFER_OR:
    case TRANSFER_XOR:
    case TRANSFER_SELECT:
    case TRANSFER_PERMUTE:
        for (unsigned i = 0; i < size; i++)
            lanes[i] = lane_by_lane(&machine->quantities, effects, transfer->kind, a, b, i);
        break;
    case TRANSFER_SWAP_IF_EQUAL:
        if (swaps_nothing(machine, facts, transfer))
            memcpy(lanes, a, size * sizeof *lanes);
        break;
    case TRANSFER_PACK:
        lanes[0] = lane_pack(&machine->quantities, a, transfer->a.offset, transfer->a.size);
        break;
    case TRANSFER_UNPACK:
        for (unsigned i = 0; i < size; i++)
            lanes[i] = lane_unpack(&machine->quantities, a[0], transfer->to.offset + i);
        break;
    case TRANSFER_CARRYING:
    case TRANSFER_ELEMENTS:
    case TRANSFER_PICK:
        break;
    }
}
