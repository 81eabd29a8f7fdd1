/* Whether a form suits an instruction in all but its operands: the state, the condition, the flags,
 * the width and the data types. */
#ifndef INLAY_ISA_ARM_SUITABILITY_H
#define INLAY_ISA_ARM_SUITABILITY_H

#include "isa/arm/match.h"

/* encode.c */
extern const Codec arm_codecs[];
bool arm_takes_types(const Form *form, uint32_t modifiers);

static inline bool has_form(const Mode *mode, const Form *form)
{
    return arm_state(form) != (is_thumb(mode) ? ARM_STATE_ARM : ARM_STATE_THUMB) &&
           (!SELDOM(arm_divided_only(form)) || mode->state & ARM_DIVIDED);
}

static inline bool is_outside_blocks(const Mode *mode, const Instruction *instruction)
{
    return !is_in_block(mode) && condition_of(instruction) == CONDITION_AL;
}

static inline const char *check_flags(const Mode *mode, const Instruction *instruction,
                                      const Form *form)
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

static inline const char *check_condition(const Mode *mode, const Instruction *instruction,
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

static inline const char *start_encoding(Coding *coding)
{
    const Form *form = coding->form;
    const Instruction *instruction = coding->instruction;
    uint32_t modifiers = instruction->modifiers;
    if (is_narrow(form) ? modifiers & WANTS_WIDE || instruction->reach : modifiers & WANTS_NARROW)
        return "has no form of that width for these operands";
    const char *objection = check_flags(coding->mode, instruction, form);
    objection = objection ? objection : check_condition(coding->mode, instruction, form);
    if (objection || !(arm_type(form) || modifiers >> TYPE_SHIFT) ||
        arm_takes_types(form, modifiers))
        return objection;
    return modifiers >> TYPE_SHIFT ? "does not take that data type with these operands"
                                   : "needs a data type";
}

static inline uint32_t sift(const Coding *coding, const FormSieve *sieve)
{
    const Mode *mode = coding->mode;
    if (!is_thumb(mode))
        return ~arm_forms_with_state(sieve, ARM_STATE_THUMB);
    bool sets = coding->instruction->modifiers & SETS_FLAGS;
    bool keeps_flags =
        !sets & !(mode->state & ARM_DIVIDED) & is_outside_blocks(mode, coding->instruction);
    return ~(arm_forms_with_state(sieve, ARM_STATE_ARM) |
             (keeps_flags ? arm_forms_with_sets(sieve, ARM_SETS_OUTSIDE) : 0));
}

static inline uint32_t modifier_bits(const Form *form, const Instruction *instruction)
{
    return lowest_of(form->modifier_fields[CONDITION_FIELD]) * condition_of(instruction) |
           (instruction->modifiers & SETS_FLAGS ? form->modifier_fields[FLAGS_FIELD] : 0);
}

#endif
