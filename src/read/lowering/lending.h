/* A statement that takes the address of a memory operand, as `lea` does, lends that variable to the
 * other statements of its function, though C never takes its address. */
#ifndef INLAY_READ_LOWERING_LENDING_H
#define INLAY_READ_LOWERING_LENDING_H

#include "block/analysis.h"
#include "clang/statement.h"

/* Whether the template names a memory operand other than to load or store it. */
bool takes_address(const Analysis *analysis, const BlockOperand *operand);

/* Clears CValue.is_unshared in each operand of a file's statements that some statement may lend. */
void mark_lent_variables(Arena *arena, Statement *const *statements, size_t count);

#endif
