/* Turns bytes into an instruction. Also here is the rule by which Thumb state stores the rows that
 * it shares with Arm state. */
#include "isa/arm/match.h"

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
