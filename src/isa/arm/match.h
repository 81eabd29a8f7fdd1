/* What the encoder and the decoder need in order to find a form. */
#ifndef INLAY_ISA_ARM_MATCH_H
#define INLAY_ISA_ARM_MATCH_H

#include "isa/arm/codecs.h"

/* The two kinds of row that Thumb state has: its own, and those that it shares with Arm state. */
extern const PatternSet arm_thumb_patterns;
extern const PatternSet arm_shared_patterns;

/* As pattern_encode. */
bool arm_choose_form(Coding *coding, const uint64_t *classes, Diagnostics *diagnostics);

/* Why the architecture does not say what the instruction does; NULL if it does. */
const char *arm_find_doubt(const Form *form, const Operand *operands);

/* Whether the form is a Thumb branch with a condition of its own. */
static inline bool is_conditional_branch(const Form *form)
{
    return arm_state(form) == ARM_STATE_THUMB && form->modifier_fields[CONDITION_FIELD];
}

static inline uint64_t register_classes(const Mode *mode, const Operand *operand)
{
    Register reg = operand->reg;
    if (reg.file == ARM_VECTOR && operand->detail)
        return operand->detail == HAS_LANE && reg.size == ARM_D_SIZE ? CLASS(LANE) : 0;
    if (reg.file == ARM_VECTOR)
        return reg.size == ARM_WORD ? CLASS(S) : reg.size == ARM_D_SIZE ? CLASS(D) : CLASS(Q);
    /* No register is low in Arm state, which rules out the 16-bit forms at once. */
    if (!operand->detail && reg.number <= ARM_IP)
        return is_thumb(mode) && reg.number < ARM_REGISTER_COUNT / 2 ? CLASS(LOW) : CLASS(HIGH);
    if (!operand->detail && reg.number == ARM_SP)
        return CLASS(SP) | (is_thumb(mode) ? 0 : CLASS(HIGH));
    if (!operand->detail)
        return reg.number == ARM_LR ? CLASS(LR) | CLASS(HIGH) : CLASS(PC);
    bool is_low = reg.number < ARM_REGISTER_COUNT / 2;
    if (operand->detail == WRITES_BACK)
        return (reg.number == ARM_PC ? 0 : CLASS(BACK)) | (is_low ? CLASS(LOW_BACK) : 0) |
               (reg.number == ARM_SP ? CLASS(SP_BACK) : 0);
    if (operand->detail & WRITES_BACK)
        return 0;
    return operand->index.file ? CLASS(BY_REGISTER) : CLASS(SHIFTED);
}

static inline uint64_t arm_classes_of(const Mode *mode, const Operand *operand)
{
    unsigned detail = operand->detail;
    if (operand->kind == OPERAND_REGISTER)
        return register_classes(mode, operand);
    switch (operand->kind) {
    case OPERAND_IMMEDIATE:
        return detail & IS_LITERAL   ? (detail == IS_LITERAL ? CLASS(LITERAL) : 0)
               : detail & IS_FLOAT   ? CLASS(FLOAT)
               : detail & IS_ROTATED ? CLASS(ROTATED_IMM)
                                     : CLASS(IMM);
    case OPERAND_MEMORY:
        return CLASS(MEMORY);
    case OPERAND_TARGET:
        return CLASS(LABEL);
    case OPERAND_KEYWORD:
        return BIT(detail);
    default:
        return operand->reg.file == ARM_CORE   ? CLASS(CORE_LIST)
               : operand->reg.size == ARM_WORD ? CLASS(S_LIST)
               : detail & HAS_LANE             ? CLASS(LANE_LIST)
               : detail & HAS_ALL_LANES        ? CLASS(ALL_LIST)
                                               : CLASS(D_LIST);
    }
}

#endif
