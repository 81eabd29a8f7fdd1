/* An instruction's effects. Each operand gives its reads and writes, and a slice; the row's
 * operation then says how the slice that is written comes from those that are read. */
#include "isa/riscv/forms.h"
#include "isa/uses.h"

enum {
    NARROW_SIZE = 4,
    MOST_INPUTS = 4,
    SEGMENTS_SHIFT = 29,
    SMALLEST_FLOAT = 2,
};

typedef struct Usage {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    Effects *effects;
    bool cancels;
    Slice result; /* none for the zero register */
    Slice stored;
    Slice inputs[MOST_INPUTS]; /* one of no kind is a constant that is not known */
    size_t input_count;
} Usage;

static void add_input(Usage *usage, Slice slice)
{
    if (usage->input_count < MOST_INPUTS)
        usage->inputs[usage->input_count++] = slice;
}

static bool is_zero_register(Register reg)
{
    return reg.file == RISCV_GENERAL && reg.number == RISCV_ZERO;
}

/* Vectors */

/* The base-two logarithm of the size of an element. */
static int element_power(const Mode *mode)
{
    return (int)(mode->state >> VTYPE_ELEMENT_SHIFT & low_bits(VTYPE_ELEMENT_BITS));
}

static unsigned group_size(const Mode *mode, const Slot *slot)
{
    if (slot->place == RISCV_PLACE_PLAIN || !mode->state)
        return slot->count;
    int power = (int)sign_extend(mode->state, VTYPE_GROUP_BITS);
    power += slot->place == RISCV_PLACE_SCALED
                 ? slot->argument
                 : (int)first_bit(slot->element) - element_power(mode);
    return power > 0 ? 1U << power : 1;
}

/* A C operand's type covers its whole group. What is written may keep its tail and the elements
 * that a mask leaves out, but need not have held anything. */
static void use_vector(Usage *usage, const Slot *slot, Register reg, bool is_first)
{
    unsigned count = group_size(usage->mode, slot);
    if (is_first && riscv_segments(usage->form))
        count *= (usage->form->pattern >> SEGMENTS_SHIFT) + 1;
    unsigned access = slot->access;
    if (access == ACCESS_WRITE)
        access |= ACCESS_READ | ACCESS_OPTIONAL_READ;
    else if (usage->cancels)
        return;
    unsigned end = reg.number + (reg.symbol ? 1 : count);
    for (; reg.number < end && reg.number < RISCV_REGISTER_COUNT; reg.number++)
        effects_use(usage->effects, reg, register_lanes(reg), access);
}

static void use_configuration(const Usage *usage)
{
    Register mask = usage->instruction->predicate;
    if (mask.file)
        effects_use(usage->effects, mask, register_lanes(mask), ACCESS_READ);
    for (unsigned number = 0; number < RISCV_CONFIGURATION_COUNT; number++) {
        Register reg = whole_register(usage->mode, RISCV_CONFIGURATION, number);
        effects_use(usage->effects, reg, register_lanes(reg), ACCESS_READ | ACCESS_OPTIONAL_READ);
    }
}

/* Scalars */

/* How many of the low bytes hold the value. */
static unsigned value_size(const Usage *usage, const Slot *slot, Register reg)
{
    unsigned size = slot->lane_count ? slot->lane_count : slot->width;
    if (slot->place == RISCV_PLACE_ELEMENT)
        size = usage->mode->state        ? 1U << element_power(usage->mode)
               : reg.file == RISCV_FLOAT ? SMALLEST_FLOAT
                                         : 1;
    return size < reg.size ? size : reg.size;
}

static void read_scalar(Usage *usage, const Slot *slot, Register reg)
{
    if (is_zero_register(reg)) {
        add_input(usage, constant_slice(0));
        return;
    }
    Slice value = part_of(register_slice(reg), 0, value_size(usage, slot, reg));
    add_input(usage, value);
    if (usage->cancels)
        return;
    effects_use(usage->effects, reg, slice_lanes(value), slot->access & ~ACCESS_WRITE);
    /* Arithmetic checks the ones above a narrow float, which compilers always leave there. */
    bool is_boxed = reg.file == RISCV_FLOAT && !slot->lane_count;
    if (is_boxed || (slot->place == RISCV_PLACE_ELEMENT && !usage->mode->state))
        effects_use(usage->effects, reg, register_lanes(reg) & ~slice_lanes(value),
                    ACCESS_READ | ACCESS_OPTIONAL_READ);
}

static void write_scalar(Usage *usage, const Slot *slot, Register reg)
{
    if (is_zero_register(reg))
        return;
    effects_use(usage->effects, reg, register_lanes(reg),
                slot->access & (ACCESS_WRITE | ACCESS_OPTIONAL_WRITE));
    if (usage->result.kind || reg.file == RISCV_CONFIGURATION ||
        (slot->place == RISCV_PLACE_TEMPORARY && usage->form->flow != FLOW_CALL))
        return;
    usage->result = register_slice(reg);
    if (reg.file == RISCV_FLOAT) {
        usage->result.size = slot->width;
        effects_copy(usage->effects,
                     part_of(register_slice(reg), slot->width, reg.size - slot->width),
                     constant_slice(-1));
    }
}

/* Memory */

static Address address_of(const Usage *usage, const Operand *operand)
{
    Address address = {.is_distinct = riscv_guest(usage->form)};
    bool is_partial = operand->detail || operand->is_hole;
    address.is_inexact = is_partial || riscv_scattered(usage->form);
    if (!is_partial)
        address.displacement = operand->value;
    if (!address.displacement.term)
        address.displacement.constant = register_value(usage->mode, address.displacement.constant);
    if (operand->kind == OPERAND_MEMORY && !is_zero_register(operand->reg))
        address.base = operand->reg;
    return address;
}

static void use_address(Usage *usage, const Slot *slot, const Operand *operand)
{
    Effects *effects = usage->effects;
    Address address = address_of(usage, operand);
    if (address.base.file)
        effects_use(effects, address.base, register_lanes(address.base),
                    ACCESS_READ | ACCESS_CONTROL);
    if (!slot->access) {
        effects->address = address;
        return;
    }
    Slice slice = {SLICE_MEMORY, .size = (uint8_t)slot->size,
                   .access = (uint8_t)effects->memory.count};
    PUSH(effects->arena, &effects->memory,
         (MemoryUse){address, slot->size, slot->access & ACCESS_READ, slot->access & ACCESS_WRITE,
                     slot->access & ACCESS_OPTIONAL_WRITE, .span = operand->span});
    if (slot->access & ACCESS_READ)
        add_input(usage, slice);
    if (slot->access & ACCESS_WRITE)
        usage->stored = slice;
}

static void use_number(Usage *usage, const Slot *slot, const Operand *operand)
{
    if (usage->form->flow && slot->classes & BIT(RISCV_CLASS_LABEL))
        usage->effects->target = operand;
    else if (slot->codec == RISCV_CODEC_SYMBOL)
        use_address(usage, slot, operand);
    else if (is_plain_number(operand) && !operand->is_hole)
        add_input(usage, constant_slice(register_value(usage->mode, operand->value.constant)));
    else
        add_input(usage, (Slice){0});
}

static void use_slot(Usage *usage, size_t index)
{
    const Slot *slot = &riscv_table.slots[usage->form->slots + index];
    const Operand implicit = {OPERAND_REGISTER,
                              .reg = whole_register(usage->mode, slot->file, slot->number)};
    const Operand *operand = slot->is_implicit ? &implicit : &usage->instruction->operands[index];
    if (operand->kind == OPERAND_MEMORY) {
        use_address(usage, slot, operand);
    } else if (operand->kind != OPERAND_REGISTER) {
        use_number(usage, slot, &usage->instruction->operands[index]);
    } else if (operand->reg.file == RISCV_VECTOR) {
        use_vector(usage, slot, operand->reg, index == 0);
    } else {
        if (slot->access & ACCESS_READ)
            read_scalar(usage, slot, operand->reg);
        if (slot->access & ACCESS_WRITE)
            write_scalar(usage, slot, operand->reg);
    }
}

/* Transfers */

static void transfer(const Usage *usage, TransferKind kind, Slice to, Slice a, Slice b)
{
    effects_transfer(usage->effects, (Transfer){kind, .to = to, .a = a, .b = b});
}

static void transfer_bytewise(const Usage *usage, Slice to, Slice a, Slice b)
{
    effects_transfer(usage->effects, (Transfer){TRANSFER_ELEMENTS, 1, to, a, .b = b});
}

static const uint8_t binary_kinds[] = {
    [RISCV_OPERATION_ADD] = TRANSFER_ADD,
    [RISCV_OPERATION_SUBTRACT] = TRANSFER_SUBTRACT,
    [RISCV_OPERATION_AND] = TRANSFER_AND,
    [RISCV_OPERATION_OR] = TRANSFER_OR,
    [RISCV_OPERATION_XOR] = TRANSFER_XOR,
    [RISCV_OPERATION_SHIFT_LEFT] = TRANSFER_SHIFT_LEFT,
    [RISCV_OPERATION_SHIFT_RIGHT] = TRANSFER_SHIFT_RIGHT,
    [RISCV_OPERATION_SHIFT_RIGHT_SIGNED] = TRANSFER_SHIFT_RIGHT_SIGNED,
    [RISCV_OPERATION_CARRYING] = TRANSFER_CARRYING,
    [RISCV_OPERATION_SWAP_ADD] = TRANSFER_ADD,
    [RISCV_OPERATION_SWAP_AND] = TRANSFER_AND,
    [RISCV_OPERATION_SWAP_OR] = TRANSFER_OR,
    [RISCV_OPERATION_SWAP_XOR] = TRANSFER_XOR,
};

static void transfer_binary(const Usage *usage, Slice to, Slice a, Slice b)
{
    TransferKind kind = binary_kinds[usage->form->operation];
    if (b.kind)
        transfer(usage, kind, to, a, b);
    else if (kind == TRANSFER_AND || kind == TRANSFER_OR || kind == TRANSFER_XOR)
        transfer_bytewise(usage, to, a, b);
    else if (kind == TRANSFER_ADD || kind == TRANSFER_SHIFT_LEFT)
        transfer(usage, TRANSFER_CARRYING, to, a, b);
}

static void transfer_reversal(const Usage *usage, Slice to, Slice a)
{
    static const uint8_t descending[] = {7, 6, 5, 4, 3, 2, 1, 0};
    usage->effects->permutation = descending + sizeof descending - to.size;
    transfer(usage, a.kind == SLICE_CONSTANT ? TRANSFER_COPY : TRANSFER_PERMUTE, to, a, (Slice){0});
}

static void transfer_swap(const Usage *usage, Slice operand, Slice old)
{
    unsigned operation = usage->form->operation;
    transfer(usage, TRANSFER_SIGN_EXTEND, usage->result, old, (Slice){0});
    if (operation == RISCV_OPERATION_SWAP)
        effects_copy(usage->effects, usage->stored, operand);
    else if (operation != RISCV_OPERATION_SWAP_ANY)
        transfer_binary(usage, usage->stored, old, operand);
}

static bool is_constant(Slice slice, int64_t constant)
{
    return slice.kind == SLICE_CONSTANT && slice.constant == constant;
}

/* `addw` with zero is how a word is extended, and how a constant is loaded. */
static bool transfer_extension(const Usage *usage, Slice a, Slice b)
{
    Slice value = is_constant(a, 0) ? b : a;
    if (usage->form->operation != RISCV_OPERATION_ADD || !value.kind ||
        (!is_constant(a, 0) && !is_constant(b, 0)))
        return false;
    transfer(usage, value.kind == SLICE_CONSTANT ? TRANSFER_COPY : TRANSFER_SIGN_EXTEND,
             usage->result, value, (Slice){0});
    return true;
}

static void transfer_unary(const Usage *usage, Slice to, Slice a)
{
    switch (usage->form->operation) {
    case RISCV_OPERATION_COPY:
        effects_copy(usage->effects, to, a);
        break;
    case RISCV_OPERATION_SIGN_EXTEND:
        transfer(usage, TRANSFER_SIGN_EXTEND, to, a, (Slice){0});
        break;
    case RISCV_OPERATION_UPPER:
        effects_copy(usage->effects, to,
                     constant_slice(sign_extend((uint64_t)a.constant << LOW_BITS, 32)));
        break;
    case RISCV_OPERATION_NEGATE:
        transfer(usage, TRANSFER_SUBTRACT, to, constant_slice(0), a);
        break;
    case RISCV_OPERATION_NOT:
        transfer(usage, TRANSFER_XOR, to, a, constant_slice(-1));
        break;
    default:
        transfer_reversal(usage, to, a);
    }
}

static void add_transfers(const Usage *usage)
{
    unsigned operation = usage->form->operation;
    Slice to = usage->stored.kind ? usage->stored : usage->result;
    Slice a = usage->inputs[0];
    Slice b = usage->inputs[1];
    if (riscv_narrow(usage->form) && to.kind && !transfer_extension(usage, a, b))
        to.size = NARROW_SIZE;
    if (operation == RISCV_OPERATION_ADDRESS)
        transfer(usage, TRANSFER_ADDRESS, to, (Slice){0}, (Slice){0});
    if (!to.kind || !a.kind)
        return;
    int64_t bits = 8 * (int64_t)to.size;
    if (operation >= RISCV_OPERATION_COPY && operation <= RISCV_OPERATION_REVERSE_BYTES)
        transfer_unary(usage, to, a);
    else if (operation >= RISCV_OPERATION_ADD && operation <= RISCV_OPERATION_CARRYING)
        transfer_binary(usage, to, a, b);
    else if (operation >= RISCV_OPERATION_SWAP && operation <= RISCV_OPERATION_SWAP_ANY)
        transfer_swap(usage, a, b);
    else if (operation == RISCV_OPERATION_BYTEWISE)
        transfer_bytewise(usage, to, a, b);
    else if (operation == RISCV_OPERATION_SHIFT_LEFT_BY)
        effects_transfer(usage->effects, (Transfer){TRANSFER_CARRYING, .to = to, .a = a, .c = b});
    else if (operation == RISCV_OPERATION_ROTATE_RIGHT && b.kind)
        transfer(usage, TRANSFER_ROTATE_LEFT, to, a, constant_slice((bits - b.constant) % bits));
}

/* Flow */

static void settle_flow(const Usage *usage)
{
    Effects *effects = usage->effects;
    const RegisterUse *through = effects->reads.items;
    bool has_offset = effects->address.displacement.constant || effects->address.is_inexact ||
                      (usage->input_count > 1 && !is_constant(usage->inputs[1], 0));
    if (usage->result.kind)
        effects->flow = FLOW_CALL;
    else if (effects->reads.count && through->reg.number == RISCV_RA && !through->reg.symbol &&
             !has_offset)
        effects->flow = FLOW_RETURN;
}

/* The inputs of a row that can cancel are its last two operands. */
static bool has_equal_inputs(const Instruction *instruction)
{
    const Operand *last = &instruction->operands[instruction->operand_count - 1];
    return same_register(last[-1].reg, last->reg);
}

void riscv_effects(const Mode *mode, const Instruction *instruction, Effects *effects)
{
    const Form *form = instruction->form;
    Usage usage = {mode, instruction, form, effects,
                   .cancels = form->cancellation && has_equal_inputs(instruction)};
    effects_of_form(effects, form);
    for (size_t i = 0; i < form->slot_count; i++)
        use_slot(&usage, i);
    if (form->features[0] == RISCV_FEATURE_V)
        use_configuration(&usage);

    if (usage.cancels) {
        effects_copy(effects, usage.result,
                     constant_slice(form->cancellation == CANCELS_TO_ONES ? -1 : 0));
    } else if (form->operation == RISCV_OPERATION_LINK) {
        settle_flow(&usage);
    } else if (form->operation == RISCV_OPERATION_CSR_WRITE ||
               form->operation == RISCV_OPERATION_CSR_CHANGE) {
        Slice bits = usage.inputs[1];
        uint64_t constant = (uint64_t)bits.constant;
        effects->traits |=
            riscv_csr_traits(instruction, bits.kind == SLICE_CONSTANT ? &constant : NULL);
    } else {
        add_transfers(&usage);
    }
}
