/* Constraint strings, changed a letter at a time. */
#ifndef INLAY_REPAIR_CONSTRAINTS_H
#define INLAY_REPAIR_CONSTRAINTS_H

#include "repair/revision.h"

/* The operand's constraint under those changes that are for operand `number`. */
const char *constraint_revise(Arena *arena, const Target *target, const StatementOperand *operand,
                              const Repair *repair, size_t number);

bool constraint_allows(Arena *arena, const Target *target, const StatementOperand *operand,
                       ChoiceKind kind);

/* Each way of changing one letter so that the operand has fewer places, the roomiest first. */
Repair constraint_narrowings(Arena *arena, const Target *target, const StatementOperand *operand);

#endif
