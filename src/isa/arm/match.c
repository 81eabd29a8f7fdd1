/* Whether a form takes an instruction. Beyond the operands' classes and codecs, that is a matter of
 * the condition, the flags, the width, the data types, and registers that must differ. */
#include "isa/arm/match.h"

static const Codec codecs[] = {
    [ARM_CODEC_CORE] = {arm_put_core, arm_get_core},
    [ARM_CODEC_FIXED] = {arm_put_fixed, arm_get_fixed},
    [ARM_CODEC_SAME] = {arm_put_same, arm_get_same},
    [ARM_CODEC_TWICE] = {arm_put_twice, arm_get_twice},
    [ARM_CODEC_EVEN] = {arm_put_even, arm_get_core},
    [ARM_CODEC_NEXT] = {arm_put_next, arm_get_next},
    [ARM_CODEC_SHIFTED] = {arm_put_shifted, arm_get_shifted},
    [ARM_CODEC_ROTATED] = {arm_put_rotated, arm_get_rotated},
    [ARM_CODEC_BY_REGISTER] = {arm_put_by_register, arm_get_by_register},
    [ARM_CODEC_SCALED] = {arm_put_scaled, arm_get_scaled},
    [ARM_CODEC_PLUS_ONE] = {arm_put_plus_one, arm_get_plus_one},
    [ARM_CODEC_DISTANCE] = {arm_put_distance, arm_get_distance},
    [ARM_CODEC_ZERO] = {arm_put_zero, arm_get_zero},
    [ARM_CODEC_WIDTH] = {arm_put_width, arm_get_width},
    [ARM_CODEC_HALF] = {arm_put_half, arm_get_half},
    [ARM_CODEC_CONSTANT] = {arm_put_constant, arm_get_constant},
    [ARM_CODEC_LABEL] = {arm_put_label, arm_get_label},
    [ARM_CODEC_OFFSET] = {arm_put_offset, arm_get_offset},
    [ARM_CODEC_INDEXED] = {arm_put_indexed, arm_get_indexed},
    [ARM_CODEC_WIDE_ADDRESS] = {arm_put_wide_address, arm_get_wide_address},
    [ARM_CODEC_ADDRESS] = {arm_put_address, arm_get_address},
    [ARM_CODEC_WORD_ADDRESS] = {arm_put_word_address, arm_get_word_address},
    [ARM_CODEC_ALIGNED] = {arm_put_aligned, arm_get_aligned},
    [ARM_CODEC_CORE_LIST] = {arm_put_core_list, arm_get_core_list},
    [ARM_CODEC_BASE_LIST] = {arm_put_base_list, arm_get_core_list},
    [ARM_CODEC_ONE] = {arm_put_one, arm_get_one},
    [ARM_CODEC_VECTOR] = {arm_put_vector, arm_get_vector},
    [ARM_CODEC_EITHER] = {arm_put_either, arm_get_either},
    [ARM_CODEC_BOTH] = {arm_put_both, arm_get_both},
    [ARM_CODEC_LANE] = {arm_put_lane, arm_get_lane},
    [ARM_CODEC_FACTOR] = {arm_put_factor, arm_get_factor},
    [ARM_CODEC_RUN] = {arm_put_run, arm_get_run},
    [ARM_CODEC_STRUCTURE] = {arm_put_structure, arm_get_structure},
    [ARM_CODEC_LANES] = {arm_put_lanes, arm_get_lanes},
    [ARM_CODEC_ALL_LANES] = {arm_put_all_lanes, arm_get_all_lanes},
    [ARM_CODEC_FLOAT] = {arm_put_float, arm_get_float},
    [ARM_CODEC_FRACTION] = {arm_put_fraction, arm_get_fraction},
    [ARM_CODEC_LEFT] = {arm_put_left, arm_get_left},
    [ARM_CODEC_RIGHT] = {arm_put_right, arm_get_right},
    [ARM_CODEC_WHOLE] = {arm_put_whole, arm_get_whole},
    [ARM_CODEC_POSITION] = {arm_put_position, arm_get_position},
    [ARM_CODEC_SPLAT] = {arm_put_splat, arm_get_splat},
    [ARM_CODEC_MASK] = {arm_put_mask, arm_get_mask},
    [ARM_CODEC_IF_THEN] = {arm_put_if_then, arm_get_if_then},
    [ARM_CODEC_KEYWORD] = {arm_put_keyword, arm_get_keyword},
    [ARM_CODEC_STATUS] = {arm_put_status, arm_get_status},
};

static bool has_form(const Mode *mode, const Form *form)
{
    return arm_state(form) != (is_thumb(mode) ? ARM_STATE_ARM : ARM_STATE_THUMB) &&
           (!arm_divided_only(form) || mode->state & ARM_DIVIDED);
}

static bool is_outside_blocks(const Mode *mode, const Instruction *instruction)
{
    return !is_in_block(mode) && condition_of(instruction) == CONDITION_AL;
}

bool arm_writes_flags(const Mode *mode, const Instruction *instruction)
{
    const Form *form = instruction->form;
    if (arm_sets(form) == ARM_SETS_OUTSIDE)
        return is_outside_blocks(mode, instruction);
    return !form->modifier_fields[FLAGS_FIELD] || instruction->modifiers & SETS_FLAGS;
}

static bool takes_type(unsigned taken, unsigned given)
{
    unsigned size = taken % SIZES_PER_KIND;
    if (taken == given)
        return true;
    if (taken == ARM_TYPE_OPTIONAL32 && !given)
        return true;
    if (!taken || !given || given % SIZES_PER_KIND != size)
        return false;
    return taken < ARM_TYPE_I8 || (taken == ARM_TYPE_I8 + size &&
                                   (given == ARM_TYPE_S8 + size || given == ARM_TYPE_U8 + size));
}

static bool takes_types(const Form *form, uint32_t modifiers)
{
    unsigned type = modifiers >> TYPE_SHIFT & TYPE_BITS;
    unsigned from = modifiers >> FROM_SHIFT & TYPE_BITS;
    return arm_type(form) == ARM_TYPE_IGNORED ||
           (takes_type(arm_type(form), type) &&
            (from == arm_from(form) || (from == type && !arm_from(form))));
}

static const char *check_flags(const Mode *mode, const Instruction *instruction, const Form *form)
{
    bool sets = instruction->modifiers & SETS_FLAGS;
    if (arm_sets(form) != ARM_SETS_OUTSIDE) {
        if (form->modifier_fields[FLAGS_FIELD] || sets == (arm_sets(form) == ARM_SETS_ALWAYS))
            return NULL;
        return sets ? "cannot set the flags with these operands" : "must set the flags here";
    }
    if (is_outside_blocks(mode, instruction))
        return sets || mode->state & ARM_DIVIDED ? NULL : "must set the flags in its 16-bit form";
    return sets ? "cannot set the flags in an IT block" : NULL;
}

static const char *check_condition(const Mode *mode, const Instruction *instruction,
                                   const Form *form)
{
    if (is_conditional_branch(form))
        return !is_in_block(mode) && condition_of(instruction) != CONDITION_AL
                   ? NULL
                   : "needs a condition";
    bool can_have =
        is_thumb(mode) ? !arm_unconditional(form) : form->modifier_fields[CONDITION_FIELD];
    return can_have || is_outside_blocks(mode, instruction) ? NULL : "cannot be conditional";
}

static const char *start_encoding(Coding *coding)
{
    const Form *form = coding->form;
    const Instruction *instruction = coding->instruction;
    uint32_t modifiers = instruction->modifiers;
    if (is_narrow(form) ? modifiers & WANTS_WIDE || instruction->reach : modifiers & WANTS_NARROW)
        return "has no form of that width for these operands";
    const char *objection = check_flags(coding->mode, instruction, form);
    objection = objection ? objection : check_condition(coding->mode, instruction, form);
    if (objection || !(arm_type(form) || modifiers >> TYPE_SHIFT) || takes_types(form, modifiers))
        return objection;
    return modifiers >> TYPE_SHIFT ? "does not take that data type with these operands"
                                   : "needs a data type";
}

/* The core registers that an operand names, other than in an address. */
static uint64_t core_numbers(const Operand *operand)
{
    if (operand->reg.file != ARM_CORE || operand->kind == OPERAND_MEMORY)
        return 0;
    return operand->kind == OPERAND_LIST ? members_of(operand) : BIT(operand->reg.number);
}

bool arm_writes_pc(const Form *form, const Instruction *instruction)
{
    bool writes_pc = false;
    for (size_t i = 0; i < form->operand_count; i++)
        writes_pc |= slots_of(form)[i].access & ACCESS_WRITE &&
                     core_numbers(&instruction->operands[i]) & BIT(ARM_PC);
    return writes_pc;
}

static const char *check_registers(const Mode *mode, const Form *form,
                                   const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    for (size_t i = 1; form->traits & TRAIT_DISTINCT_REGISTERS && i < form->operand_count; i++)
        if (operands[i].reg.number == operands[0].reg.number)
            return "needs a status register that differs from the others";
    if (form->operation == ARM_OPERATION_SWAP &&
        (core_numbers(&operands[0]) | core_numbers(&operands[1])) >> operands[2].reg.number & 1)
        return "needs a base that differs from the other registers";
    if (form->mnemonic == ARM_MNEMONIC_LDR && operands[1].kind == OPERAND_MEMORY &&
        operands[0].reg.number == ARM_PC && operands[1].reg.number == ARM_PC &&
        operands[1].value.constant % ARM_WORD)
        return "can load pc only from a whole word";
    if (!is_thumb(mode))
        return NULL;
    bool is_sum = form->operation == ARM_OPERATION_ADD || form->operation == ARM_OPERATION_SUBTRACT;
    if (is_sum && !is_narrow(form) && operands[0].reg.number == ARM_SP &&
        operands[1].reg.number != ARM_SP)
        return "can write sp only from sp";
    const Operand *last = &operands[form->operand_count ? form->operand_count - 1 : 0];
    if (is_sum && operands[0].reg.number == ARM_SP && last->kind == OPERAND_REGISTER &&
        (shift_of(last) > SHIFT_LSL || last->scale > 3))
        return "can shift what it adds to sp only left, by up to 3";
    if (is_in_block(mode) && (mode->state & IT_MASK) != LAST_IN_BLOCK &&
        ((form->flow != FLOW_NEXT && form->flow < FLOW_SYSTEM_CALL) ||
         arm_writes_pc(form, instruction)))
        return "must be the last instruction of its IT block";
    return NULL;
}

static const char *finish_encoding(Coding *coding)
{
    const Form *form = coding->form;
    const Instruction *instruction = coding->instruction;

    coding->word |= deposit_bits(form->modifier_fields[CONDITION_FIELD], condition_of(instruction));
    if (instruction->modifiers & SETS_FLAGS)
        coding->word |= form->modifier_fields[FLAGS_FIELD];
    return check_registers(coding->mode, form, instruction);
}

static bool writes_twice(const Form *form, const Operand *operands)
{
    const Slot *slots = slots_of(form);
    for (size_t i = 1; i < form->operand_count; i++)
        if (slots[i - 1].access & slots[i].access & ACCESS_WRITE &&
            operands[i].kind == OPERAND_REGISTER &&
            is_same_view(operands[i - 1].reg, operands[i].reg))
            return true;
    return false;
}

/* The number of the register that an instruction writes an address back to; pc if there is none. */
static unsigned updated_base(const Form *form, const Operand *operands)
{
    const Slot *slot = &slots_of(form)[form->operand_count - 1];
    const Operand *last = &operands[form->operand_count - 1];
    if (last->kind == OPERAND_MEMORY)
        return last->detail & WRITES_BACK || (slot->codec == ARM_CODEC_ADDRESS && slot->argument)
                   ? last->reg.number
                   : ARM_PC;
    if (last->kind != OPERAND_LIST)
        return ARM_PC;
    return last == operands                 ? ARM_SP
           : operands->detail & WRITES_BACK ? operands->reg.number
                                            : ARM_PC;
}

const char *arm_find_doubt(const Form *form, const Operand *operands)
{
    if (writes_twice(form, operands))
        return "writes one register twice";
    unsigned base = form->operand_count ? updated_base(form, operands) : ARM_PC;
    for (size_t i = 0; base != ARM_PC && i < form->operand_count; i++) {
        uint64_t numbers = operands[i].detail & WRITES_BACK ? 0 : core_numbers(&operands[i]);
        bool is_stored_first = operands[i].kind == OPERAND_LIST && first_bit(numbers) == base &&
                               slots_of(form)[i].access == ACCESS_READ &&
                               (is_narrow(form) || arm_state(form) == ARM_STATE_ARM);
        if (numbers >> base & 1 && !is_stored_first)
            return "transfers the register that it writes back";
    }
    return NULL;
}

static uint32_t decoded_modifiers(const Coding *coding)
{
    const Form *form = coding->form;
    uint32_t field = form->modifier_fields[CONDITION_FIELD];
    Condition condition = block_condition(coding->mode);
    if (field && (!is_thumb(coding->mode) || is_conditional_branch(form)))
        condition = (Condition)extract_bits(field, coding->word);
    bool sets = coding->word & form->modifier_fields[FLAGS_FIELD] ||
                arm_sets(form) == ARM_SETS_ALWAYS ||
                (arm_sets(form) == ARM_SETS_OUTSIDE && !is_in_block(coding->mode));
    unsigned type = arm_type(form) == ARM_TYPE_IGNORED      ? ARM_TYPE_NONE
                    : arm_type(form) == ARM_TYPE_OPTIONAL32 ? ARM_TYPE_X32
                                                            : arm_type(form);
    bool is_wide = arm_state(form) == ARM_STATE_THUMB && !is_narrow(form);
    return condition | (sets ? SETS_FLAGS : 0) | (is_wide ? WANTS_WIDE : 0) | type << TYPE_SHIFT |
           arm_from(form) << FROM_SHIFT;
}

/* A word is an instruction only if the encoder would take what was decoded. */
static const char *finish_decoding(Coding *coding)
{
    const Form *form = coding->form;
    Instruction *instruction = coding->instruction;
    instruction->modifiers = decoded_modifiers(coding);
    if (condition_of(instruction) == CONDITION_NV)
        return "has no such condition";
    Encoding encoding;
    Coding trial = {coding->mode, instruction, &encoding, form, form->pattern};
    const char *objection = start_encoding(&trial);
    for (size_t i = 0; !objection && i < form->operand_count; i++) {
        const Slot *slot = &slots_of(form)[i];
        const Operand *operand = &instruction->operands[i];
        objection = slot->classes & arm_classes_of(coding->mode, operand)
                        ? codecs[slot->codec].encode(&trial, slot, operand)
                        : "does not take these operands";
    }
    objection = objection ? objection : check_registers(coding->mode, form, instruction);
    return objection ? objection : arm_find_doubt(form, instruction->operands);
}

static bool has_own_form(const Mode *mode, const Form *form)
{
    return arm_state(form) == ARM_STATE_THUMB && has_form(mode, form);
}

static bool has_shared_form(const Mode *mode, const Form *form)
{
    (void)mode;
    return arm_state(form) == ARM_STATE_BOTH;
}

#define PATTERNS(has) {&arm_table, codecs, has, finish_encoding, finish_decoding, start_encoding}

const PatternSet arm_patterns = PATTERNS(has_form);
const PatternSet arm_thumb_patterns = PATTERNS(has_own_form);
const PatternSet arm_shared_patterns = PATTERNS(has_shared_form);

bool arm_choose_form(Coding *coding, const uint64_t *classes, Diagnostics *diagnostics)
{
    return pattern_encode(&arm_patterns, coding, classes, diagnostics);
}
