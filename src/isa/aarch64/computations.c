/* Transfers for the operations that general registers have, some of which vectors share. */
#include "isa/aarch64/usage.h"
#include "isa/neon.h"

/* The lanes that hold some of `count` bits, from bit `first` on. */
static Lanes lanes_of_bits(unsigned first, unsigned count)
{
    return low_bits((first + count + 7) / 8) & ~low_bits(first / 8);
}

static bool is_known(const Use *use)
{
    return use->slice.kind == SLICE_CONSTANT;
}

/* What a shift or an extension leaves of the relation between a source and the result. */
typedef enum ValueChange {
    CHANGE_NONE,
    CHANGE_UPWARDS, /* bits only move to higher places */
    CHANGE_ANY,
} ValueChange;

/* Applies the modifier to a constant, or narrows the lanes that are read of a register. */
static ValueChange modify_last_source(Usage *usage)
{
    const Operand *modifier = usage->modifier;
    if (!modifier || usage->has_hole)
        return modifier ? CHANGE_ANY : CHANGE_NONE;
    Use *use = usage->sources[usage->source_count - 1];
    unsigned amount = (unsigned)modifier->value.constant;
    unsigned bits = 8U * usage->uses[0].slice.size;
    unsigned kind = variant_of(modifier);
    if (use->slice.kind != SLICE_REGISTER) {
        uint64_t ones = kind == MODIFIER_MSL ? low_bits(amount) : 0;
        use->slice.constant = (int64_t)((uint64_t)use->slice.constant << amount | ones);
        return CHANGE_NONE;
    }
    unsigned kept = kind >= MODIFIER_UXTB ? 8U << (kind - MODIFIER_UXTB) % 4 : bits;
    if (!amount && kept >= bits)
        return CHANGE_NONE;
    if (kind == MODIFIER_LSR || kind == MODIFIER_ASR)
        read_only(use, lanes_of_bits(amount, bits - amount));
    if (kind >= MODIFIER_LSR && kind <= MODIFIER_ROR)
        return CHANGE_ANY;
    read_only(use, lanes_of_bits(0, kept < bits - amount ? kept : bits - amount));
    use->slice.size = (uint8_t)bit_length(use->read);
    return CHANGE_UPWARDS;
}

static uint8_t element_of(const Usage *usage)
{
    const Operand *first = usage->instruction->operands;
    return shape_of(first)->element < shape_of(first)->size ? shape_of(first)->element : 0;
}

static Lanes nonzero_bytes(uint64_t constant)
{
    Lanes lanes = 0;
    for (unsigned i = 0; i < sizeof constant; i++)
        lanes |= (Lanes)((constant >> 8 * i & UINT8_MAX) != 0) << i;
    return lanes;
}

/* With one source, the first is zero: `neg`. */
static void add_binary(Usage *usage, TransferKind kind, ValueChange change)
{
    Use *last = usage->sources[usage->source_count - 1];
    Slice a = usage->source_count > 1 ? usage->sources[0]->slice : constant_slice(0);
    if (kind == TRANSFER_AND && is_known(last) && last->operand->kind == OPERAND_IMMEDIATE)
        read_only(usage->sources[0], nonzero_bytes((uint64_t)last->slice.constant));
    if (!usage->destination)
        return;
    Transfer transfer = {kind, element_of(usage), usage->destination->slice, a, .b = last->slice};
    if (kind == TRANSFER_ELEMENTS)
        transfer.element = 1;
    if (change != CHANGE_NONE)
        transfer = (Transfer){TRANSFER_CARRYING, .to = transfer.to, .a = a};
    if (change != CHANGE_NONE)
        *(change == CHANGE_UPWARDS ? &transfer.b : &transfer.c) = last->slice;
    add_transfer(usage, transfer);
}

static void add_shift(Usage *usage, TransferKind kind)
{
    Slice to = usage->destination->slice;
    Slice count = usage->sources[1]->slice;
    unsigned bits = 8U * shape_of(usage->instruction->operands)->element;
    if (count.kind == SLICE_CONSTANT && kind == TRANSFER_ROTATE_LEFT)
        count.constant = (bits - count.constant) % bits;
    /* A vector can be shifted right by the whole width of its elements. */
    if (count.constant == bits && kind == TRANSFER_SHIFT_RIGHT)
        add_copy(usage, to, constant_slice(0));
    else
        add_transfer(usage,
                     (Transfer){kind, element_of(usage), to, usage->sources[0]->slice,
                                .b = count.constant == bits ? constant_slice(bits - 1) : count});
}

static void add_ternary(Usage *usage, TransferKind kind)
{
    Use **sources = usage->sources;
    size_t count = usage->source_count;
    add_transfer(usage, (Transfer){kind, 0, usage->destination->slice, sources[0]->slice,
                                   count > 1 ? sources[1]->slice : (Slice){0},
                                   count > 2 ? sources[2]->slice : usage->flags});
}

/* `width` bits move from bit `from` to bit `to`. */
typedef struct BitField {
    unsigned from;
    unsigned to;
    unsigned width;
} BitField;

static BitField find_field(const Usage *usage, unsigned first, unsigned second)
{
    const Form *form = usage->form;
    const Slot *last = &aarch64_table.slots[form->operands + form->operand_count - 1];
    if (last->codec == AARCH64_CODEC_WIDTH)
        return last->argument ? (BitField){first, 0, second} : (BitField){0, first, second};
    /* These are the rotation and the highest bit, as they are encoded. */
    if (second >= first)
        return (BitField){first, 0, second - first + 1};
    return (BitField){0, 8U * usage->destination->slice.size - first, second + 1};
}

/* Only the lanes that the field touches are written, and those that it shares are read too. */
static void merge_field(Use *destination, BitField field)
{
    if (destination->slice.kind != SLICE_REGISTER)
        return;
    unsigned end = field.to + field.width;
    destination->written = lanes_of_bits(field.to, field.width);
    Lanes whole = low_bits(end / 8) & ~low_bits((field.to + 7) / 8);
    destination->read = destination->written & ~whole;
}

static void add_field_move(Usage *usage)
{
    Use *destination = usage->destination;
    Use *const *numbers = &usage->sources[usage->source_count - 2];
    Use *source = usage->source_count > 2 ? usage->sources[0] : &(Use){.slice = constant_slice(0)};
    Slice to = destination->slice;
    bool merges = OPERATION_IS(usage, MERGED_FIELD);
    if (!is_known(numbers[0]) || !is_known(numbers[1])) {
        destination->read = merges ? destination->written : 0;
        return;
    }
    BitField field = find_field(usage, (unsigned)numbers[0]->slice.constant,
                                (unsigned)numbers[1]->slice.constant);
    unsigned end = (field.to + field.width + 7) / 8;
    read_only(source, lanes_of_bits(field.from, field.width));
    if (merges)
        merge_field(destination, field);
    else
        add_copy(usage, part(to, 0, field.to / 8), constant_slice(0));
    if (OPERATION_IS(usage, UNSIGNED_FIELD))
        add_copy(usage, part(to, end, to.size - end), constant_slice(0));
    if ((field.from | field.to | field.width) % 8)
        return;
    bool is_signed = OPERATION_IS(usage, SIGNED_FIELD);
    add_transfer(
        usage, (Transfer){is_signed ? TRANSFER_SIGN_EXTEND : TRANSFER_COPY,
                          .to = part(to, field.to / 8, (is_signed ? to.size : end) - field.to / 8),
                          .a = part(source->slice, field.from / 8, field.width / 8)});
}

static void insert_halfword(Usage *usage)
{
    Use *destination = usage->destination;
    const Use *source = usage->sources[0];
    if (usage->has_hole || variant_of(source->operand)) {
        destination->read = destination->written;
        return;
    }
    unsigned first = usage->modifier ? (unsigned)usage->modifier->value.constant / 8 : 0;
    destination->written &= bit_run(first, sizeof(uint16_t));
    if (is_known(source))
        add_copy(usage, part(destination->slice, first, sizeof(uint16_t)), source->slice);
}

static void add_constant(Usage *usage)
{
    const Use *source = usage->sources[0];
    Slice to = usage->destination->slice;
    unsigned element = shape_of(usage->instruction->operands)->element;
    if (!is_known(source) || usage->has_hole)
        return;
    if (to.reg.file == AARCH64_VECTOR && element < sizeof(uint64_t) &&
        class_of(source->operand) == CLASS(IMMEDIATE))
        usage->sources[0]->slice.constant &= UINT8_MAX;
    modify_last_source(usage);
    uint64_t bits = (uint64_t)source->slice.constant;
    uint8_t byte;
    if (class_of(source->operand) == CLASS(FLOAT) && pack_float_constant(bits, sizeof bits, &byte))
        bits = expand_float_constant(byte, element);
    bits = (OPERATION_IS(usage, CONSTANT_INVERTED) ? ~bits : bits) & low_bits(8 * element);
    if (to.size > element)
        bits *= UINT64_MAX / low_bits(8 * element);
    for (unsigned first = 0; first < to.size; first += sizeof bits)
        add_copy(usage, part(to, first, to.size < sizeof bits ? to.size : sizeof bits),
                 constant_slice((int64_t)bits));
}

static void add_address(Usage *usage)
{
    const Operand *target = &usage->instruction->operands[1];
    usage->effects->address = (Address){.scale = 1, .displacement = target->value};
    if (target->value.term)
        add_transfer(usage, (Transfer){TRANSFER_ADDRESS, .to = usage->destination->slice});
}

static void add_move(Usage *usage, TransferKind kind)
{
    Slice to = usage->destination->slice;
    if (!usage->has_hole) {
        read_only(usage->sources[0], low_bits(to.size));
        add_transfer(usage, (Transfer){kind, .to = to, .a = usage->sources[0]->slice});
    }
}

bool aarch64_add_computation(Usage *usage)
{
    static const TransferKind kinds[] = {
        [AARCH64_OPERATION_COPY] = TRANSFER_COPY,
        [AARCH64_OPERATION_SIGN_EXTEND] = TRANSFER_SIGN_EXTEND,
        [AARCH64_OPERATION_ADD] = TRANSFER_ADD,
        [AARCH64_OPERATION_SUBTRACT] = TRANSFER_SUBTRACT,
        [AARCH64_OPERATION_AND] = TRANSFER_AND,
        [AARCH64_OPERATION_OR] = TRANSFER_OR,
        [AARCH64_OPERATION_XOR] = TRANSFER_XOR,
        [AARCH64_OPERATION_BITWISE] = TRANSFER_ELEMENTS,
        [AARCH64_OPERATION_SHIFT_LEFT] = TRANSFER_SHIFT_LEFT,
        [AARCH64_OPERATION_SHIFT_RIGHT] = TRANSFER_SHIFT_RIGHT,
        [AARCH64_OPERATION_SHIFT_RIGHT_SIGNED] = TRANSFER_SHIFT_RIGHT_SIGNED,
        [AARCH64_OPERATION_ROTATE_RIGHT] = TRANSFER_ROTATE_LEFT,
        [AARCH64_OPERATION_CARRYING] = TRANSFER_CARRYING,
        [AARCH64_OPERATION_SELECT] = TRANSFER_SELECT,
    };
    unsigned operation = usage->form->operation;
    if (operation == AARCH64_OPERATION_NONE) {
        modify_last_source(usage);
        return false;
    }
    if (operation <= AARCH64_OPERATION_SIGN_EXTEND)
        add_move(usage, kinds[operation]);
    else if (operation <= AARCH64_OPERATION_BITWISE)
        add_binary(usage, kinds[operation], modify_last_source(usage));
    else if (operation <= AARCH64_OPERATION_ROTATE_RIGHT)
        add_shift(usage, kinds[operation]);
    else if (operation <= AARCH64_OPERATION_SELECT)
        add_ternary(usage, kinds[operation]);
    else if (operation <= AARCH64_OPERATION_MERGED_FIELD)
        add_field_move(usage);
    else if (operation <= AARCH64_OPERATION_CONSTANT_INVERTED)
        add_constant(usage);
    else if (operation == AARCH64_OPERATION_CONSTANT_INSERTED)
        insert_halfword(usage);
    else if (operation == AARCH64_OPERATION_TEST)
        set_small_result(usage);
    else
        add_address(usage);
    return true;
}
