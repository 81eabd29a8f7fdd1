/* How the results of core instructions follow from their inputs. */
#include "isa/arm/usage.h"

static const Slice nothing = {0};

/* An operand's value; nothing if it is shifted. */
static Slice value_of(const Usage *usage, size_t index)
{
    return shift_of(&usage->operands[index]) ? nothing : usage->slices[index];
}

static void add_dependence(const Usage *usage, TransferKind kind, uint8_t element, Slice a, Slice b,
                           Slice c)
{
    if (usage->slices[0].kind)
        effects_transfer(usage->effects, (Transfer){kind, element, usage->slices[0], a, b, c});
}

static void add_shift(const Usage *usage, Shift shift, Slice value, Slice distance)
{
    static const TransferKind kinds[] = {[SHIFT_LSL] = TRANSFER_SHIFT_LEFT,
                                         TRANSFER_SHIFT_RIGHT,
                                         TRANSFER_SHIFT_RIGHT_SIGNED,
                                         TRANSFER_ROTATE_LEFT};
    if (shift == SHIFT_LSL && distance.kind != SLICE_CONSTANT && value.kind)
        add_dependence(usage, TRANSFER_CARRYING, 0, value, nothing, distance);
    if (shift == SHIFT_RRX || distance.kind != SLICE_CONSTANT)
        return;
    if (shift == SHIFT_ROR)
        distance.constant = (WORD_BITS - distance.constant) % WORD_BITS;
    if (distance.constant == WORD_BITS && shift == SHIFT_ASR)
        distance.constant--;
    if (distance.constant == WORD_BITS)
        add_copy(usage, usage->slices[0], constant_slice(0));
    else
        add_transfer(usage, kinds[shift], usage->slices[0], value, distance);
}

static void add_move(const Usage *usage)
{
    const Operand *source = &usage->operands[1];
    if (!shift_of(source))
        add_copy(usage, usage->slices[0], usage->slices[1]);
    else if (source->index.file)
        add_shift(usage, shift_of(source), usage->slices[1],
                  part_of(register_slice(source->index), 0, 1));
    else
        add_shift(usage, shift_of(source), usage->slices[1],
                  source->is_hole ? nothing : constant_slice(source->scale));
}

/* A sum whose value cannot be stated still carries only upwards, unless an input is moved down. */
static void add_carrying(const Usage *usage)
{
    const Operand *last = &usage->operands[2];
    Slice carry = usage->form->flags_read ? flag_slice(FLAG_CARRY, 1) : nothing;
    if (shift_of(last) <= SHIFT_LSL && !last->index.file && usage->slices[1].kind &&
        !is_core(last->reg, ARM_PC))
        add_dependence(usage, TRANSFER_CARRYING, 0, usage->slices[1], usage->slices[2], carry);
}

static void add_binary(const Usage *usage, TransferKind kind, Slice a, Slice b)
{
    if (a.kind && b.kind)
        add_transfer(usage, kind, usage->slices[0], a, b);
    else
        add_carrying(usage);
}

static void add_inverted(const Usage *usage, TransferKind kind)
{
    Slice a = usage->slices[1];
    Slice b = value_of(usage, 2);
    if (b.kind == SLICE_REGISTER && a.kind)
        add_dependence(usage, TRANSFER_ELEMENTS, 1, a, b, nothing);
    else
        add_binary(usage, kind, a,
                   b.kind == SLICE_CONSTANT ? constant_slice(~b.constant) : nothing);
}

static void add_reversal(const Usage *usage, unsigned group, unsigned count)
{
    for (unsigned lane = 0; lane < count; lane++)
        add_copy(usage, part_of(usage->slices[0], lane, 1),
                 part_of(usage->slices[1], lane ^ (group - 1), 1));
}

/* The last two operands of a bit-field instruction; false if they are not known. */
static bool find_field(const Usage *usage, unsigned *lowest, unsigned *width)
{
    const Slice *last = &usage->slices[usage->form->operand_count - 1];
    *lowest = (unsigned)last[-1].constant;
    *width = (unsigned)last->constant;
    return last[-1].kind && last->kind;
}

static void add_extraction(const Usage *usage, TransferKind kind)
{
    unsigned lowest;
    unsigned width;
    if (!find_field(usage, &lowest, &width))
        return;
    Slice to = usage->slices[0];
    Slice bytes = part_of(usage->slices[1], lowest / 8, (lowest % 8 + width + 7) / 8);
    if (lowest % 8 == 0 && width % 8 == 0)
        add_transfer(usage, kind, to, bytes, nothing);
    else /* each byte of the result depends only on those that hold the field */
        add_dependence(usage, TRANSFER_CARRYING, 0, nothing, nothing, bytes);
}

static void add_insertion(const Usage *usage)
{
    unsigned lowest;
    unsigned width;
    if (!find_field(usage, &lowest, &width))
        return;
    Slice to = usage->slices[0];
    if (usage->operands[1].kind != OPERAND_REGISTER) {
        add_transfer(usage, TRANSFER_AND, to, to, constant_slice((int64_t)~bit_run(lowest, width)));
        return;
    }
    Slice field = part_of(usage->slices[1], 0, (width + 7) / 8);
    for (unsigned lane = 0; lane < ARM_WORD; lane++) {
        Slice byte = part_of(to, lane, 1);
        unsigned covered = bit_run(lowest, width) >> 8 * lane & UINT8_MAX;
        if (!covered)
            add_copy(usage, byte, byte);
        else if (covered == UINT8_MAX && lowest % 8 == 0)
            add_copy(usage, byte, part_of(field, lane - lowest / 8, 1));
        else
            effects_transfer(usage->effects,
                             (Transfer){TRANSFER_CARRYING, .to = byte,
                                        .a = covered == UINT8_MAX ? nothing : byte, .c = field});
    }
}

/* The half at `kept` comes from the first input, and the other from the shifted one. */
static void add_packing(const Usage *usage, unsigned kept)
{
    const unsigned half = ARM_WORD / 2;
    const Operand *shifted = &usage->operands[2];
    Slice to = usage->slices[0];
    add_copy(usage, part_of(to, kept, half), part_of(usage->slices[1], kept, half));
    if (!shifted->is_hole && shifted->scale % 8 == 0 && shifted->scale <= 8 * half)
        add_copy(
            usage, part_of(to, half - kept, half),
            part_of(usage->slices[2], kept ? shifted->scale / 8 : half - shifted->scale / 8, half));
}

static void add_bit_operation(const Usage *usage)
{
    const Form *form = usage->form;
    const Slice *slices = usage->slices;
    switch (form->operation) {
    case ARM_OPERATION_EXTEND:
    case ARM_OPERATION_EXTEND_SIGNED:
        if (slices[1].size == form->element)
            add_transfer(usage,
                         form->operation == ARM_OPERATION_EXTEND ? TRANSFER_COPY
                                                                 : TRANSFER_SIGN_EXTEND,
                         slices[0], slices[1], nothing);
        break;
    case ARM_OPERATION_REVERSE:
        add_reversal(usage, form->element, ARM_WORD);
        break;
    case ARM_OPERATION_REVERSE_SIGNED:
        add_copy(usage, part_of(slices[0], 0, 1), part_of(slices[1], 1, 1));
        add_transfer(usage, TRANSFER_SIGN_EXTEND, part_of(slices[0], 1, ARM_WORD - 1),
                     part_of(slices[1], 0, 1), nothing);
        break;
    case ARM_OPERATION_EXTRACT:
        add_extraction(usage, TRANSFER_COPY);
        break;
    case ARM_OPERATION_EXTRACT_SIGNED:
        add_extraction(usage, TRANSFER_SIGN_EXTEND);
        break;
    case ARM_OPERATION_INSERT:
        add_insertion(usage);
        break;
    case ARM_OPERATION_PACK:
        add_packing(usage, form->element);
        break;
    case ARM_OPERATION_ELEMENTS:
        add_dependence(usage, TRANSFER_ELEMENTS, form->element, slices[1], slices[2], nothing);
        break;
    default:
        break;
    }
}

void arm_add_transfers(const Usage *usage)
{
    static const TransferKind binary[] = {[ARM_OPERATION_ADD] = TRANSFER_ADD,
                                          [ARM_OPERATION_SUBTRACT] = TRANSFER_SUBTRACT,
                                          [ARM_OPERATION_AND] = TRANSFER_AND,
                                          [ARM_OPERATION_OR] = TRANSFER_OR,
                                          [ARM_OPERATION_XOR] = TRANSFER_XOR};
    unsigned operation = usage->form->operation;
    const Slice *slices = usage->slices;
    if (operation < COUNT_OF(binary) && binary[operation])
        add_binary(usage, binary[operation], slices[1], value_of(usage, 2));
    else if (operation == ARM_OPERATION_COPY)
        add_move(usage);
    else if (operation == ARM_OPERATION_NOT)
        add_transfer(usage, TRANSFER_XOR, slices[0], value_of(usage, 1), constant_slice(-1));
    else if (operation == ARM_OPERATION_NEGATE)
        add_transfer(usage, TRANSFER_SUBTRACT, slices[0], constant_slice(0), slices[1]);
    else if (operation == ARM_OPERATION_SUBTRACT_FROM)
        add_binary(usage, TRANSFER_SUBTRACT, value_of(usage, 2), slices[1]);
    else if (operation == ARM_OPERATION_CARRYING)
        add_carrying(usage);
    else if (operation == ARM_OPERATION_AND_NOT || operation == ARM_OPERATION_OR_NOT)
        add_inverted(usage, operation == ARM_OPERATION_AND_NOT ? TRANSFER_AND : TRANSFER_OR);
    else if (operation >= ARM_OPERATION_SHIFT_LEFT && operation <= ARM_OPERATION_ROTATE)
        add_shift(usage, (Shift)(SHIFT_LSL + operation - ARM_OPERATION_SHIFT_LEFT), slices[1],
                  slices[2]);
    else
        add_bit_operation(usage);
}
