/* Turns an instruction into bytes, and the reverse: IT blocks, `.inst`, and Thumb's layout of the
 * rows that it shares with Arm state. */
#include "isa/arm/match.h"

enum {
    THUMB_IT = 0xbf08,   /* with a condition, for one instruction */
    FIRST_WIDE = 0xe800, /* the least halfword that starts a 32-bit instruction */
    CONDITION_SHIFT = 28,
};

/* The top bytes of NEON instructions in Arm state, and in Thumb state. */
static const uint8_t neon_bytes[][2] = {{0xf2, 0xef}, {0xf3, 0xff}, {0xf4, 0xf9}};

static uint32_t convert_shared(uint32_t word, bool to_thumb)
{
    for (size_t i = 0; i < COUNT_OF(neon_bytes); i++)
        if (word >> 24 == neon_bytes[i][!to_thumb])
            return (uint32_t)neon_bytes[i][to_thumb] << 24 | (word & (uint32_t)low_bits(24));
    return word;
}

uint32_t arm_stored_word(const Mode *mode, const Form *form, uint32_t word)
{
    if (!is_thumb(mode) || arm_state(form) != ARM_STATE_BOTH)
        return word;
    uint32_t field = form->modifier_fields[CONDITION_FIELD];
    return field ? (word & ~field) | deposit_bits(field, CONDITION_AL) : convert_shared(word, true);
}

static bool encode_raw(const Mode *mode, const Instruction *instruction, Encoding *encoding,
                       Diagnostics *diagnostics)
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
static bool encode_condition(const Mode *mode, const Instruction *instruction, Encoding *encoding,
                             Diagnostics *diagnostics)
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

bool arm_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                Diagnostics *diagnostics)
{
    encoding->size = encoding->fixup_count = 0;
    encoding->is_data = false;
    if (instruction->modifiers & IS_RAW)
        return encode_raw(mode, instruction, encoding, diagnostics);
    uint64_t classes[MAX_OPERANDS] = {UINT64_MAX, UINT64_MAX};
    for (size_t i = 0; i < instruction->operand_count; i++)
        classes[i] = arm_classes_of(mode, &instruction->operands[i]);
    if (!is_thumb(mode) && instruction->operand_count == 1 && classes[0] == CLASS(CONDITION)) {
        instruction->form = first_form(instruction->mnemonic);
        return true;
    }
    Coding coding = {mode, instruction, .encoding = encoding};
    if (!arm_choose_form(&coding, classes, diagnostics) ||
        (is_thumb(mode) && condition_of(instruction) != block_condition(mode) &&
         !encode_condition(mode, instruction, encoding, diagnostics)))
        return false;
    const Form *form = instruction->form;

    arm_store_word(encoding->bytes + encoding->size, arm_stored_word(mode, form, coding.word),
                   form->pattern_size, is_thumb(mode));
    encoding->size += form->pattern_size;
    const char *doubt = arm_find_doubt(form, instruction->operands);
    if (doubt)
        diagnose_as(diagnostics, DIAGNOSTIC_DOUBTFUL, instruction->span,
                    "'%s' %s, which is unpredictable", table_mnemonic(&arm_table, form->mnemonic),
                    doubt);
    return true;
}

/* Once converted, a shared word looks like some other Thumb instruction, so the two kinds of row
 * are searched apart. */
static bool decode_thumb(Coding *coding, size_t size)
{
    const uint32_t coprocessor_space = 0xec000000;
    const uint32_t structure_mask = 0xff100000;
    const uint32_t structure_space = 0xf9000000;
    if ((coding->word & coprocessor_space) != coprocessor_space &&
        (coding->word & structure_mask) != structure_space)
        return pattern_decode(&arm_thumb_patterns, coding, size);
    coding->word = convert_shared(coding->word, false);
    return pattern_decode(&arm_shared_patterns, coding, size);
}

size_t arm_instruction_size(const Mode *mode, const uint8_t *bytes, size_t size)
{
    bool is_short = is_thumb(mode) && size >= NARROW_SIZE &&
                    arm_load_word(bytes, NARROW_SIZE, true) < FIRST_WIDE;
    return is_short ? NARROW_SIZE : ARM_WORD;
}

size_t arm_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction)
{
    size_t length = arm_instruction_size(mode, bytes, size);
    if (size < length)
        return 0;
    Coding coding = {mode, instruction, .word = arm_load_word(bytes, length, is_thumb(mode))};
    if (!(is_thumb(mode) ? decode_thumb(&coding, length)
                         : pattern_decode(&arm_patterns, &coding, length)))
        return 0;
    arm_step_block(mode);
    if (instruction->form->operation == ARM_OPERATION_IF_THEN)
        arm_open_block(mode, instruction->form, (Condition)instruction->operands[0].value.constant);
    return length;
}
