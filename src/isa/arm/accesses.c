/* What loads and stores do: the memory that they touch, where each byte goes, and how the base
 * moves. */
#include "isa/arm/usage.h"

enum {
    LARGEST_SCALE = 7 /* whose power fits in Address.scale */
};

static Slice add_access(const Usage *usage, Address address, unsigned size, unsigned access,
                        Span span)
{
    Effects *effects = usage->effects;
    PUSH(effects->arena, &effects->memory,
         (MemoryUse){address, size, access & ACCESS_READ, access & ACCESS_WRITE,
                     access & ACCESS_OPTIONAL_WRITE, .span = span});
    return (Slice){SLICE_MEMORY, .size = (uint8_t)size,
                   .access = (uint8_t)(effects->memory.count - 1)};
}

/* Between a register and memory, in the direction of the access. */
static void move(const Usage *usage, Slice reg, Slice memory)
{
    if (usage->effects->memory.items[memory.access].writes)
        add_copy(usage, memory, reg);
    else
        add_copy(usage, reg, memory);
}

static void advance(const Usage *usage, Register base, TransferKind kind, Slice step)
{
    add_transfer(usage, kind, register_slice(base), register_slice(base), step);
}

static void add_multiple(const Usage *usage)
{
    const Form *form = usage->form;
    const Operand *list = &usage->operands[form->operand_count - 1];
    bool has_base = form->operand_count > 1;
    Register base = has_base ? usage->operands[0].reg : core_register(ARM_SP);
    unsigned size = list->reg.size;
    int64_t total = size * count_bits(members_of(list)) + ARM_WORD * arm_spare_word(form);
    bool descends = form->operation >= ARM_OPERATION_DECREMENT_AFTER;
    bool skips = form->operation == ARM_OPERATION_INCREMENT_BEFORE ||
                 form->operation == ARM_OPERATION_DECREMENT_AFTER;
    Address address = {base, .scale = 1,
                       .displacement.constant = (descends ? -total : 0) + (skips ? ARM_WORD : 0)};
    bool loads = slots_of(form)[form->operand_count - 1].access & ACCESS_WRITE;
    effects_use(usage->effects, base, register_lanes(base), ACCESS_READ | ACCESS_CONTROL);
    /* One access has at most MAX_LANES lanes. */
    Slice memory = {0};
    unsigned used = 0;
    for (uint64_t left = members_of(list); left; left &= left - 1, used += size) {
        if (used == memory.size) {
            unsigned rest = size * count_bits(left);
            address.displacement.constant += used;
            memory = add_access(usage, address, rest < MAX_LANES ? rest : MAX_LANES,
                                loads ? ACCESS_READ : ACCESS_WRITE, usage->operands[0].span);
            used = 0;
        }
        /* With pc among those loaded, `^` restores the status and names no other mode's registers.
         */
        if (!(list->detail & IS_USER) || arm_writes_pc(form, usage->instruction))
            move(usage, member_slice(usage, list, first_bit(left)), part_of(memory, used, size));
    }
    if (!has_base || usage->operands[0].detail & WRITES_BACK)
        advance(usage, base, TRANSFER_ADD, constant_slice(descends ? -total : total));
    if (list->detail & IS_USER)
        usage->effects->traits |= TRAIT_PRIVILEGED | TRAIT_SIDE_EFFECT;
}

static Address address_of(const Operand *operand)
{
    bool is_near_code = !operand->reg.file || is_core(operand->reg, ARM_PC);
    Address address = {is_near_code ? (Register){0} : operand->reg, .scale = 1};
    if (operand->detail & IS_POST)
        return address;
    bool is_scaled = operand->index.file && shift_of(operand) <= SHIFT_LSL &&
                     operand->scale <= LARGEST_SCALE && !(operand->detail & IS_NEGATIVE);
    if (is_scaled) {
        address.index = operand->index;
        address.scale = (uint8_t)BIT(operand->scale);
    }
    address.displacement = operand->value;
    address.is_inexact = operand->is_hole || (operand->index.file && !is_scaled) ||
                         (is_near_code && !operand->value.term);
    return address;
}

/* `size` is how far a structure access moves its base when no index says so. */
static void update_base(const Usage *usage, const Operand *address, unsigned size)
{
    effects_use(usage->effects, address->reg, register_lanes(address->reg), ACCESS_WRITE);
    if (address->is_hole || address->value.term || shift_of(address))
        return;
    if (address->index.file)
        advance(usage, address->reg,
                address->detail & IS_NEGATIVE ? TRANSFER_SUBTRACT : TRANSFER_ADD,
                register_slice(address->index));
    else
        advance(usage, address->reg, TRANSFER_ADD,
                constant_slice(usage->form->operation == ARM_OPERATION_STRUCTURES
                                   ? size
                                   : address->value.constant));
}

/* Element k of the structures goes in the kth part of the list. */
static void move_structures(const Usage *usage, Slice memory)
{
    const Operand *list = usage->operands;
    unsigned element = element_bytes(usage->form);
    unsigned count = usage->form->element;
    unsigned part_length = count_bits(members_of(list)) / count;
    unsigned position = 0;
    EACH_BIT (number, members_of(list)) {
        Slice reg = member_slice(usage, list, (unsigned)number);
        unsigned first = position / part_length * element;
        unsigned step = count == 1 && !list->detail ? ARM_D_SIZE : element;
        for (unsigned lane = 0; lane < ARM_D_SIZE; lane += step) {
            unsigned skipped =
                list->detail ? 0 : (position % part_length * ARM_D_SIZE + lane) * count;
            if (!(list->detail & HAS_LANE) || lane == list->scale * element)
                move(usage, part_of(reg, lane, step), part_of(memory, first + skipped, step));
        }
        position++;
    }
}

/* Zero if it is not known. */
static unsigned access_size(const Usage *usage)
{
    const Form *form = usage->form;
    const Operand *first = usage->operands;
    switch (form->operation) {
    case ARM_OPERATION_STRUCTURES:
        return first->detail ? form->element * element_bytes(form)
                             : ARM_D_SIZE * count_bits(members_of(first));
    case ARM_OPERATION_STORE_EXCLUSIVE:
        return form->element * (form->operand_count - 2U);
    case ARM_OPERATION_NONE:
    case ARM_OPERATION_SWAP:
        return form->element;
    default:
        if (first->reg.file == ARM_VECTOR)
            return first->reg.size;
        return form->element * (form->operand_count > 1 ? form->operand_count - 1U : 1);
    }
}

static void move_data(const Usage *usage, Slice memory)
{
    unsigned count = usage->form->operand_count - 1U;
    switch (usage->form->operation) {
    case ARM_OPERATION_STRUCTURES:
        move_structures(usage, memory);
        break;
    case ARM_OPERATION_LOAD_SIGNED:
        add_transfer(usage, TRANSFER_SIGN_EXTEND, usage->slices[0], memory, (Slice){0});
        break;
    case ARM_OPERATION_SWAP:
        add_copy(usage, usage->slices[0], memory);
        add_copy(usage, memory, usage->slices[1]);
        break;
    case ARM_OPERATION_LOAD:
    case ARM_OPERATION_STORE:
        for (unsigned i = 0; i < count; i++)
            move(usage, usage->slices[i], part_of(memory, i * ARM_WORD, memory.size / count));
        break;
    default:
        break;
    }
}

void arm_add_accesses(const Usage *usage)
{
    const Form *form = usage->form;
    if (form->operation >= ARM_OPERATION_INCREMENT_AFTER &&
        form->operation <= ARM_OPERATION_DECREMENT_BEFORE)
        add_multiple(usage);
    if (!form->operand_count)
        return;
    const Slot *slot = &slots_of(form)[form->operand_count - 1];
    const Operand *last = &usage->operands[form->operand_count - 1];
    if (last->kind != OPERAND_MEMORY && !(last->kind == OPERAND_TARGET && slot->access))
        return;
    unsigned reading = ACCESS_READ | (slot->access ? ACCESS_CONTROL : ACCESS_OPTIONAL_READ);
    if (last->reg.file && !is_core(last->reg, ARM_PC))
        effects_use(usage->effects, last->reg, register_lanes(last->reg), reading);
    if (last->index.file)
        effects_use(usage->effects, last->index, register_lanes(last->index),
                    last->detail & IS_POST ? ACCESS_READ : reading);
    if (!slot->access)
        return;
    unsigned size = access_size(usage);
    move_data(usage, add_access(usage, address_of(last), size, slot->access, last->span));
    if (last->detail & WRITES_BACK)
        update_base(usage, last, size);
}
