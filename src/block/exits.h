/* What a whole function must hand back to its caller, and whether it still has it. */
#ifndef INLAY_BLOCK_EXITS_H
#define INLAY_BLOCK_EXITS_H

#include "block/analysis.h"

/* Sets Step.returns. A jump is a return too, if it goes to the return address. */
void find_returns(Analysis *analysis);

/* Whether a return or an indirect jump goes to the address that the caller gave. */
bool goes_to_caller(Analysis *analysis, uint32_t step);

/* The lanes of a view on entry. */
const Lane *entry_lanes(Machine *machine, Register reg);

bool register_holds(Machine *machine, const State *state, Register reg, const Lane *lanes);

/* `offset` is from the stack pointer on entry. Lanes that are not followed are LANE_UNKNOWN. */
void read_stack(Machine *machine, const State *state, int64_t offset, unsigned size, Lane *lanes);

/* Whether the return address is where it was on entry, be that a register or the stack. */
bool has_return_address(Machine *machine, const State *state);

#endif
