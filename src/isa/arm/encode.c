/* Turns an instruction into bytes. Beyond the operands' classes and codecs, whether a form takes it
 * is a matter of the condition, the flags, the width and the data types. The decoder asks the same.
 */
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
           (!SELDOM(arm_divided_only(form)) || mode->state & ARM_DIVIDED);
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

static OUT_OF_LINE bool takes_types(const Form *form, uint32_t modifiers)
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

static const char *start_encoding(const Mode *mode, const Instruction *instruction,
                                  const Form *form)
{
    uint32_t modifiers = instruction->modifiers;
    if (is_narrow(form) ? modifiers & WANTS_WIDE || instruction->reach : modifiers & WANTS_NARROW)
        return "has no form of that width for these operands";
    const char *objection = check_flags(mode, instruction, form);
    objection = objection ? objection : check_condition(mode, instruction, form);
    if (objection || !(arm_type(form) || modifiers >> TYPE_SHIFT) || takes_types(form, modifiers))
        return objection;
    return modifiers >> TYPE_SHIFT ? "does not take that data type with these operands"
                                   : "needs a data type";
}

static uint32_t sift(const Mode *mode, const Instruction *instruction, const FormSieve *sieve)
{
    if (!is_thumb(mode))
        return ~arm_forms_with_state(sieve, ARM_STATE_THUMB);
    bool sets = instruction->modifiers & SETS_FLAGS;
    bool keeps_flags = !sets & !(mode->state & ARM_DIVIDED) & is_outside_blocks(mode, instruction);
    return ~(arm_forms_with_state(sieve, ARM_STATE_ARM) |
             (keeps_flags ? arm_forms_with_sets(sieve, ARM_SETS_OUTSIDE) : 0));
}

static uint32_t modifier_bits(const Form *form, const Instruction *instruction)
{
    return lowest_of(form->modifier_fields[CONDITION_FIELD]) * condition_of(instruction) |
           (instruction->modifiers & SETS_FLAGS ? form->modifier_fields[FLAGS_FIELD] : 0);
}

static const char *finish_encoding(Coding *coding)
{
    const Form *form = coding->form;
    const Instruction *instruction = coding->instruction;

    coding->word |= modifier_bits(form, instruction);
    return may_be_restricted(coding->mode, form, instruction->operands)
               ? arm_check_registers(coding->mode, form, instruction)
               : NULL;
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
    const char *objection = start_encoding(coding->mode, instruction, form);
    for (size_t i = 0; !objection && i < form->operand_count; i++) {
        const Slot *slot = &slots_of(form)[i];
        const Operand *operand = &instruction->operands[i];
        objection = slot->classes & arm_classes_of(coding->mode, operand)
                        ? codecs[slot->codec].encode(&trial, slot, operand)
                        : "does not take these operands";
    }
    objection = objection ? objection : arm_check_registers(coding->mode, form, instruction);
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

#define PATTERNS(has) \
    {&arm_table, codecs, has, finish_encoding, finish_decoding, start_encoding, sift}

const PatternSet arm_patterns = PATTERNS(has_form);
const PatternSet arm_thumb_patterns = PATTERNS(has_own_form);
const PatternSet arm_shared_patterns = PATTERNS(has_shared_form);

static OUT_OF_LINE bool encode_raw(const Mode *mode, const Instruction *instruction,
                                   Encoding *encoding, Diagnostics *diagnostics)
{
    const Operand *operand = instruction->operands;
    uint32_t width = instruction->modifiers & (WANTS_NARROW | WANTS_WIDE);
    uint32_t word = (uint32_t)operand->value.constant;
    if (width && !is_thumb(mode))
        return diagnose(diagnostics, instruction->span, "only Thumb instructions have a width");
    if (!is_between(operand, INT32_MIN, width == WANTS_NARROW ? UINT16_MAX : UINT32_MAX))
        return diagnose(diagnostics, operand->span, "this does not fit in an instruction");
    if (is_thumb(mode) && !width && word >= FIRST_WIDE && word >> 16 < FIRST_WIDE)
        return diagnose(diagnostics, operand->span, "this needs '.inst.n' or '.inst.w'");
    bool is_short = is_thumb(mode) && (width ? width == WANTS_NARROW : word < FIRST_WIDE);
    encoding->size = is_short ? NARROW_SIZE : ARM_WORD;
    encoding->is_data = true;
    arm_store_word(encoding->bytes, word, encoding->size, is_thumb(mode));
    return true;
}

/* Holds a Thumb instruction's condition against its IT block, or gives it a block of its own. */
static OUT_OF_LINE bool encode_condition(const Mode *mode, const Instruction *instruction,
                                         Encoding *encoding, Diagnostics *diagnostics)
{
    Condition condition = condition_of(instruction);
    if (is_conditional_branch(instruction->form) || instruction->mnemonic == ARM_MNEMONIC_BKPT)
        return true;
    if (is_in_block(mode))
        return diagnose(diagnostics, instruction->span,
                        "its IT block gives this the condition '%s'",
                        condition_name(block_condition(mode)));
    if (!(mode->state & ARM_IMPLICIT_IT) || !has_feature(&mode->features, ARM_FEATURE_THUMB2))
        return diagnose(diagnostics, instruction->span,
                        "a conditional Thumb instruction must be in an IT block");
    arm_store_word(encoding->bytes, THUMB_IT | condition << 4, NARROW_SIZE, true);
    encoding->size = encoding->fixups[0].offset = NARROW_SIZE;
    return true;
}

FLATTENED bool arm_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                          Diagnostics *diagnostics)
{
    encoding->size = encoding->fixup_count = 0;
    encoding->is_data = false;
    if (SELDOM(instruction->modifiers & IS_RAW))
        return encode_raw(mode, instruction, encoding, diagnostics);
    uint64_t classes[MAX_OPERANDS] = NO_OPERANDS;
    for (size_t i = 0; i < instruction->operand_count; i++)
        classes[i] = arm_classes_of(mode, &instruction->operands[i]);
    if (classes[0] == CLASS(CONDITION) && !is_thumb(mode) && instruction->operand_count == 1) {
        instruction->form = first_form(instruction->mnemonic);
        return true;
    }
    Coding coding = {mode, instruction, .encoding = encoding};
    if (!pattern_encode(&arm_patterns, &coding, classes, diagnostics) ||
        (is_thumb(mode) && condition_of(instruction) != block_condition(mode) &&
         !encode_condition(mode, instruction, encoding, diagnostics)))
        return false;
    const Form *form = instruction->form;
    bool is_shared = arm_state(form) == ARM_STATE_BOTH;
    arm_store_word(encoding->bytes + encoding->size,
                   is_shared ? arm_stored_word(mode, form, coding.word) : coding.word,
                   form->pattern_size, is_thumb(mode));
    encoding->size += form->pattern_size;
    const char *doubt = may_be_doubtful(form, instruction->operands)
                            ? arm_find_doubt(form, instruction->operands)
                            : NULL;
    if (doubt)
        diagnose_as(diagnostics, DIAGNOSTIC_DOUBTFUL, instruction->span,
                    "'%s' %s, which is unpredictable", table_mnemonic(&arm_table, form->mnemonic),
                    doubt);
    return true;
}
