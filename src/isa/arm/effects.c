/* The registers and flags that an instruction uses, and where control goes. The effects are first
 * worked out as if the instruction always ran, and then weakened by its condition. */
#include "isa/arm/codecs.h"
#include "isa/arm/usage.h"

static bool is_extension(const Form *form)
{
    return form->operation == ARM_OPERATION_EXTEND ||
           form->operation == ARM_OPERATION_ADD_EXTENDED ||
           form->operation == ARM_OPERATION_EXTEND_SIGNED;
}

static bool is_shift(const Form *form)
{
    return form->operation >= ARM_OPERATION_SHIFT_LEFT && form->operation <= ARM_OPERATION_ROTATE;
}

/* The part of a core register that can reach the result. */
static Slice core_part(const Usage *usage, size_t index, Slice whole)
{
    const Form *form = usage->form;
    const Operand *operand = &usage->operands[index];
    bool is_last = index + 1 == form->operand_count;
    if (is_last && is_shift(form))
        return part_of(whole, 0, 1);
    bool is_stored = form->operation == ARM_OPERATION_STORE ||
                     ((form->operation == ARM_OPERATION_STORE_EXCLUSIVE ||
                       form->operation == ARM_OPERATION_SWAP) &&
                      index > 0);
    if (is_stored)
        return part_of(whole, 0, form->element);
    if (operand->is_hole || operand->index.file || form->operation == ARM_OPERATION_COPY)
        return whole;
    if (is_last && is_extension(form) && operand->scale / 8 + form->element <= ARM_WORD)
        return part_of(whole, operand->scale / 8, form->element);
    if (shift_of(operand) == SHIFT_LSL && operand->scale)
        return part_of(whole, 0, (WORD_BITS - operand->scale) / 8 + 1);
    return whole;
}

static Slice slice_of(const Usage *usage, size_t index)
{
    const Slot *slot = &slots_of(usage->form)[index];
    const Operand *operand = &usage->operands[index];
    if (operand->kind == OPERAND_IMMEDIATE && !operand->is_hole && !operand->value.term) {
        int64_t value = operand->value.constant;
        if (operand->detail & (IS_LOWER_HALF | IS_UPPER_HALF))
            value = (value >> (operand->detail & IS_UPPER_HALF ? 16 : 0)) & UINT16_MAX;
        return constant_slice(value);
    }
    if (operand->kind != OPERAND_REGISTER || is_core(operand->reg, ARM_PC))
        return (Slice){0};
    Slice whole = register_slice(operand->reg);
    unsigned element = element_bytes(usage->form);
    if (operand->detail & HAS_LANE)
        return part_of(whole, operand->scale * element, element);
    if (slot->lane_count)
        return part_of(whole, slot->first_lane, slot->lane_count);
    return operand->reg.file == ARM_CORE ? core_part(usage, index, whole) : whole;
}

static bool cancels(const Usage *usage)
{
    if (!usage->form->cancellation || usage->form->operand_count < 2)
        return false;
    const Operand *second = &usage->operands[usage->form->operand_count - 1];
    const Operand *first = second - 1;
    return second->kind == OPERAND_REGISTER && !second->detail && !is_core(first->reg, ARM_PC) &&
           same_register(first->reg, second->reg) && first->reg.offset == second->reg.offset;
}

static void use_slice(Effects *effects, Slice slice, unsigned access)
{
    if (slice.kind == SLICE_REGISTER)
        effects_use(effects, slice.reg, slice_lanes(slice), access);
}

static void use_list(const Usage *usage, const Operand *list, unsigned access)
{
    unsigned element = element_bytes(usage->form);
    EACH_BIT (number, members_of(list)) {
        Slice member = member_slice(usage, list, (unsigned)number);
        if (list->detail & HAS_LANE)
            member = part_of(member, list->scale * element, element);
        use_slice(usage->effects, member, access);
    }
}

static void use_operands(const Usage *usage, bool is_cancelled)
{
    const Form *form = usage->form;
    for (size_t i = 0; i < form->operand_count; i++) {
        const Operand *operand = &usage->operands[i];
        unsigned access = slots_of(form)[i].access;
        if (is_cancelled)
            access &= ~(unsigned)ACCESS_READ;
        if (operand->kind == OPERAND_LIST)
            use_list(usage, operand, access);
        if (operand->kind != OPERAND_REGISTER)
            continue;
        use_slice(usage->effects, usage->slices[i],
                  access | (operand->detail & WRITES_BACK ? ACCESS_WRITE : 0));
        if (operand->index.file)
            effects_use(usage->effects, operand->index, BIT(0), ACCESS_READ);
    }
    for (size_t i = form->operand_count; i < form->slot_count; i++) {
        const Slot *slot = &arm_table.slots[form->slots + i];
        use_slice(usage->effects, register_slice(core_register(slot->number)), slot->access);
    }
}

/* How a logical operation writes the carry: it is the last bit that a shift or a constant's
 * rotation moves out, if there is one. */
static unsigned carry_access(const Usage *usage, size_t index)
{
    const Form *form = usage->form;
    const Slot *slot = &slots_of(form)[index];
    const Operand *last = &usage->operands[index];
    if (last->is_hole || last->value.term || last->index.file ||
        (is_shift(form) && last->kind == OPERAND_REGISTER))
        return ACCESS_WRITE | ACCESS_OPTIONAL_WRITE;
    uint32_t value = (uint32_t)last->value.constant;
    bool moves = is_shift(form) ? value != 0 : last->scale || shift_of(last) == SHIFT_RRX;
    if (slot->codec == ARM_CODEC_CONSTANT && !(last->detail & IS_ROTATED)) {
        bool in_thumb = is_thumb(usage->mode);
        uint32_t bits = 0;
        arm_pack_constant(slot->argument ? ~value : value, in_thumb, &bits);
        moves = bits >> (in_thumb ? 10 : 8);
    }
    return moves ? ACCESS_WRITE : 0;
}

static void use_flags(const Usage *usage)
{
    const Form *form = usage->form;
    Effects *effects = usage->effects;
    const Register flags = flag_slice(0, ARM_FLAG_COUNT).reg;
    Lanes read = form->flags_read;
    for (size_t i = 0; i < form->operand_count; i++)
        if (usage->operands[i].kind != OPERAND_KEYWORD &&
            shift_of(&usage->operands[i]) == SHIFT_RRX)
            read |= BIT(FLAG_CARRY);
    effects_use(effects, flags, read, ACCESS_READ);
    effects_use(effects, flags, form->flags_optionally_read, ACCESS_READ | ACCESS_OPTIONAL_READ);
    if (!arm_writes_flags(usage->mode, usage->instruction))
        return;
    effects_use(effects, flags, form->flags_written, ACCESS_WRITE);
    effects_use(effects, flags, form->flags_optionally_written,
                form->flags_optionally_written == BIT(FLAG_CARRY) && form->operand_count
                    ? carry_access(usage, form->operand_count - 1U)
                    : ACCESS_WRITE | ACCESS_OPTIONAL_WRITE);
}

/* Whether a jump goes to lr, or to what it pops. */
static bool is_return(const Usage *usage)
{
    const Operand *last = &usage->operands[usage->form->operand_count - 1];
    if (usage->effects->memory.count)
        return is_core(usage->effects->memory.items[0].address.base, ARM_SP) &&
               lanes_written(usage->effects, core_register(ARM_SP));
    if (usage->form->operation == ARM_OPERATION_SUBTRACT &&
        usage->instruction->modifiers & SETS_FLAGS)
        last--;
    else if (usage->form->operation != ARM_OPERATION_COPY && usage->form->flow != FLOW_JUMP)
        return false;
    return last->kind == OPERAND_REGISTER && is_core(last->reg, ARM_LR) && !last->reg.symbol &&
           !last->detail;
}

static void find_flow(const Usage *usage)
{
    Effects *effects = usage->effects;
    if (arm_writes_pc(usage->form, usage->instruction)) {
        effects->flow = FLOW_JUMP;
        if (usage->operands[0].kind == OPERAND_REGISTER)
            EACH (RegisterUse, read, effects->reads)
                read->is_control = true;
    }
    if (effects->flow == FLOW_NEXT || !usage->form->operand_count)
        return;
    const Operand *last = &usage->operands[usage->form->operand_count - 1];
    if (usage->form->flow && last->kind == OPERAND_TARGET)
        effects->target = last;
    else if (effects->flow == FLOW_JUMP && is_return(usage))
        effects->flow = FLOW_RETURN;
}

/* Of the transfers, only a plain copy can still be stated: as a choice of the new or the old. */
static void keep_copies(Effects *effects, Slice flags)
{
    size_t kept = 0;
    EACH (Transfer, transfer, effects->transfers) {
        Slice to = transfer->to;
        if (transfer->kind == TRANSFER_COPY && to.kind == SLICE_REGISTER &&
            (transfer->a.kind == SLICE_CONSTANT || transfer->a.size == to.size))
            effects->transfers.items[kept++] =
                (Transfer){TRANSFER_SELECT, .to = to, .a = transfer->a, .b = to, .c = flags};
    }
    effects->transfers.count = kept;
}

static void apply_condition(Effects *effects, Condition condition)
{
    Lanes tested = condition_flags(condition);
    Slice flags = flag_slice(first_bit(tested), bit_length(tested) - first_bit(tested));
    bool steers = effects->assumes_condition || effects->flow != FLOW_NEXT ||
                  effects->memory.count || effects->traits & (TRAIT_SIDE_EFFECT | TRAIT_FENCE);
    effects_use(effects, flags.reg, tested, ACCESS_READ | (steers ? ACCESS_CONTROL : 0));
    if (effects->assumes_condition)
        return;
    effects->condition = condition_test(condition);
    EACH (RegisterUse, write, effects->writes)
        write->is_optional = true;
    EACH (MemoryUse, use, effects->memory)
        use->is_optional = true;
    keep_copies(effects, flags);
    if (effects->flow == FLOW_JUMP || effects->flow == FLOW_RETURN) {
        effects->flow = FLOW_BRANCH;
    } else if (effects->flow == FLOW_STOP) {
        effects->flow = FLOW_NEXT;
        effects->traits |= TRAIT_MAY_TRAP | TRAIT_SIDE_EFFECT;
    }
}

void arm_effects(const Mode *mode, const Instruction *instruction, Effects *effects)
{
    const Form *form = instruction->form;
    Usage usage = {mode, instruction, form, instruction->operands, .effects = effects};
    for (size_t i = 0; i < form->operand_count; i++)
        usage.slices[i] = slice_of(&usage, i);
    bool is_cancelled = cancels(&usage);
    effects_of_form(effects, form);
    use_operands(&usage, is_cancelled);
    effects->apart = form->operation == ARM_OPERATION_SWAP ? usage.operands[2].reg
                                                           : pair_load_index(form, usage.operands);
    use_flags(&usage);
    arm_add_accesses(&usage);
    arm_add_system_effects(&usage);
    if (is_cancelled && form->cancellation != CANCELS_INPUTS)
        add_copy(&usage, usage.slices[0],
                 constant_slice(form->cancellation == CANCELS_TO_ONES ? -1 : 0));
    else if (!is_cancelled && arm_state(form) == ARM_STATE_BOTH)
        arm_add_vector_transfers(&usage);
    else if (!is_cancelled)
        arm_add_transfers(&usage);
    find_flow(&usage);
    if (condition_of(instruction) != CONDITION_AL)
        apply_condition(effects, condition_of(instruction));
}
