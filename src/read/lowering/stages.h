/* What the stages of lowering share. Each returns false once it has refused the statement. */
#ifndef INLAY_READ_LOWERING_STAGES_H
#define INLAY_READ_LOWERING_STAGES_H

#include "contract/needs.h"
#include "isa/dialect.h"
#include "read/lowering/lowering.h"

/* The label through which a jump to C passes, when flags are to be read on the way. */
#define LOWERING_DETOUR "7342%zu"

typedef struct Lowerer {
    Arena *arena;
    const Lowering *lowering;
    Lowered *lowered;
    Manner manner;
    size_t number;
    Statement statement; /* with instructions in place of flag outputs */
    bool has_detours;
    GnuReading *reading;
    Analysis *analyses; /* for each of its blocks; one that is yet to be made has no facts */
    Block *block;       /* the chosen one */
    Analysis *analysis;
    Needs needs;
    LoweredParameter bundle; /* it has no members unless registers ran short */
    RegisterSet borrowed;    /* written by the instructions, if only for a while */
    /* For each operand of the block, the first lowered one that holds it; NULL if none does. */
    LoweredOperand **holders;
} Lowerer;

/* A general register that no compiler gives out, even in a function with no frame. */
static inline bool is_platform_register(const Target *target, Register reg)
{
    return reg.file == target->stack_pointer.file && !has_register(&target->allocatable, reg) &&
           !same_register(reg, target->frame_pointer);
}

bool lowering_refuse(Lowerer *lowerer, const char *format, ...) PRINTF_LIKE(2);

/* Whether the checker found a breach of that rule, in `operand` unless that is NULL. */
bool lowering_breaks(const Lowerer *lowerer, Rule rule, const BlockOperand *operand);

/* Sets the promises, the clobbers and what is borrowed. */
bool lower_effects(Lowerer *lowerer);

/* Puts in the bundle each memory operand for which a copy will do. Never refuses. */
void lower_bundle(Lowerer *lowerer);

/* Sets the parameters and operands, and puts the block's operands in the same registers. */
bool lower_registers(Lowerer *lowerer);

bool lower_template(Lowerer *lowerer);

#endif
