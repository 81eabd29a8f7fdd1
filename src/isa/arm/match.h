/* What the encoder and the decoder need in order to find a form. */
#ifndef INLAY_ISA_ARM_MATCH_H
#define INLAY_ISA_ARM_MATCH_H

#include "isa/arm/codecs.h"

enum {
    THUMB_IT = 0xbf08,   /* with a condition, for one instruction */
    FIRST_WIDE = 0xe800, /* the least halfword that starts a 32-bit instruction */
};

/* The two kinds of row that Thumb state has: its own, and those that it shares with Arm state. */
extern const PatternSet arm_thumb_patterns;
extern const PatternSet arm_shared_patterns;

/* restrictions.c. Why the instruction cannot have its registers; NULL if it can. */
const char *arm_check_registers(const Mode *mode, const Form *form, const Instruction *instruction);

/* Why the architecture does not say what the instruction does; NULL if it does. */
const char *arm_find_doubt(const Form *form, const Operand *operands);

/* Most instructions need neither arm_check_registers nor arm_find_doubt. */
static inline bool may_be_restricted(const Mode *mode, const Form *form, const Operand *operands)
{
    return form->traits & TRAIT_DISTINCT_REGISTERS || form->operation == ARM_OPERATION_SWAP ||
           is_in_block(mode) || (form->operand_count && operands[0].reg.number >= ARM_SP);
}

static inline bool may_be_doubtful(const Form *form, const Operand *operands)
{
    if (!form->operand_count)
        return false;
    const Operand *last = &operands[form->operand_count - 1];
    return form->written_operands & form->written_operands >> 1 || last->detail & WRITES_BACK ||
           last->kind == OPERAND_LIST || arm_unprivileged(form);
}

/* Whether the form is a Thumb branch with a condition of its own. */
static inline bool is_conditional_branch(const Form *form)
{
    return arm_state(form) == ARM_STATE_THUMB && form->modifier_fields[CONDITION_FIELD];
}

static inline uint64_t register_classes(const Mode *mode, const Operand *operand)
{
    enum {
        LOW = CLASS(LOW),
        HIGH = CLASS(HIGH),
        SP = CLASS(SP),
        LR = CLASS(LR),
        PC = CLASS(PC),
    };
    /* No register is low in Arm state, which rules out the 16-bit forms at once. */
    static const uint8_t plain_classes[][ARM_REGISTER_COUNT] = {
        {HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, HIGH, SP | HIGH,
         LR | HIGH, PC},
        {LOW, LOW, LOW, LOW, LOW, LOW, LOW, LOW, HIGH, HIGH, HIGH, HIGH, HIGH, SP, LR | HIGH, PC},
    };
    Register reg = operand->reg;
    if (reg.file != ARM_VECTOR && !operand->detail && reg.number < ARM_REGISTER_COUNT)
        return plain_classes[is_thumb(mode)][reg.number];
    if (reg.file == ARM_VECTOR && operand->detail)
        return operand->detail == HAS_LANE && reg.size == ARM_D_SIZE ? CLASS(LANE) : 0;
    if (reg.file == ARM_VECTOR)
        return reg.size == ARM_WORD ? CLASS(S) : reg.size == ARM_D_SIZE ? CLASS(D) : CLASS(Q);
    if (!operand->detail)
        return CLASS(PC);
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
    if (operand->kind == OPERAND_MEMORY)
        return CLASS(MEMORY);
    if (operand->kind == OPERAND_IMMEDIATE && !detail)
        return CLASS(IMM);
    switch (operand->kind) {
    case OPERAND_IMMEDIATE:
        return detail & IS_LITERAL   ? (detail == IS_LITERAL ? CLASS(LITERAL) : 0)
               : detail & IS_FLOAT   ? CLASS(FLOAT)
               : detail & IS_ROTATED ? CLASS(ROTATED_IMM)
                                     : CLASS(IMM);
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
