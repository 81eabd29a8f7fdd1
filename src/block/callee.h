/* Whether a callee can be taken to follow the C convention. */
#ifndef INLAY_BLOCK_CALLEE_H
#define INLAY_BLOCK_CALLEE_H

#include "block/graph.h"

/* A routine written in assembler often has a convention of its own, which the contract then
 * describes and nothing can confirm. `call` has the effects of a call to a C function. */
bool has_own_convention(const Block *block, const Graph *graph, const Step *call);

/* In a whole function, the convention of what a step calls or jumps to. */
const Abi *callee_abi(const Block *block, const Step *step);

#endif
