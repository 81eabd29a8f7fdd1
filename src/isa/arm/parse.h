/* What the readers of instructions share. */
#ifndef INLAY_ISA_ARM_PARSE_H
#define INLAY_ISA_ARM_PARSE_H

#include "isa/arm/forms.h"

enum {
    SHIFT_NAME_LENGTH = 3
};

/* operands.c. `classes` are those that the mnemonic takes anywhere. */
bool arm_parse_operands(Scanner *scanner, uint64_t classes, Instruction *instruction);

/* parse.c */

/* The spelling of a name with no dot, less any condition; or NO_NAME. */
int arm_find_stem(Text stem, Condition *condition);
void arm_restore_operand(const Form *form, Instruction *instruction);

/* Writes out the operand that the syntax lets one omit, so that each row needs only one shape. */
static inline void complete_operands(const Form *form, Instruction *instruction)
{
    if (instruction->operand_count + 1 == form->operand_count && arm_omits(form))
        arm_restore_operand(form, instruction);
}

static inline void give_spelling(Instruction *instruction, int index, Condition condition)
{
    const Spelling *spelling = &arm_table.spellings[index];
    instruction->mnemonic = spelling->mnemonic;
    instruction->modifiers = condition | (arm_sets_flags(spelling) ? SETS_FLAGS : 0) |
                             arm_implied(spelling) << TYPE_SHIFT |
                             arm_implied_from(spelling) << FROM_SHIFT;
}

static inline Shift shift_at(const char *at)
{
    const size_t length = SHIFT_NAME_LENGTH;
    if (character_is(at[length], CHARACTER_NAME) ||
        !character_is(at[length - 1], CHARACTER_NAME_START))
        return SHIFT_NONE;
    uint64_t word = name_word(at, length);
    static const char names[][NAME_WORD_SIZE] = {"asl", "lsl", "lsr", "asr", "ror", "rrx"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (word == load_characters(names[i]))
            return i ? (Shift)i : SHIFT_LSL;
    return SHIFT_NONE;
}

#endif
