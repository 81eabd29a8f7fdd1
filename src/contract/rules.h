/* What the files of rules share. Each check_ function looks at one side of the contract. */
#ifndef INLAY_CONTRACT_RULES_H
#define INLAY_CONTRACT_RULES_H

#include "block/paths.h"
#include "contract/check.h"

typedef struct Checker {
    Arena *arena;
    const Block *block;
    const Target *target;
    Analysis analysis;
    FollowedPaths paths; /* see checker_paths */
    Findings *findings;
} Checker;

void check_clobbers(Checker *checker);
void check_sharing(Checker *checker);
void check_unset(Checker *checker);
void check_memory(Checker *checker);
void check_stack(Checker *checker);
void check_ordering(Checker *checker);
void check_labels(Checker *checker);
void check_machine_state(Checker *checker);
void check_encodings(Checker *checker);
void check_lists(Checker *checker);
void check_needless(Checker *checker);

/* Parts of check_unset: a memory output that values cannot follow, and results that may be kept. */
void check_filling(Checker *checker, const BlockOperand *output);
void check_kept_results(Checker *checker);

/* Those for a whole function. `rival` is Abi.rival applied to the same signature, or NULL. */
void check_exits(Checker *checker);
void check_calls(Checker *checker);
void check_arguments(Checker *checker, const Signature *signature, const Abi *rival);

#define EACH_STEP(index, checker) EACH (const uint32_t, index, (checker)->analysis.graph.order)

#define EACH_ACCESS(access, checker, index)                                    \
    for (const Access *access = (checker)->analysis.facts[index].accesses;     \
         access && access < (checker)->analysis.facts[index].accesses +        \
                                step_at(checker, index)->effects.memory.count; \
         access++)

static inline const Step *step_at(const Checker *checker, uint32_t index)
{
    return &checker->analysis.graph.steps.items[index];
}

static inline const Cell *cell_at(const Checker *checker, unsigned index)
{
    return &checker->analysis.machine.cells.items[index];
}

/* Adds a finding that points at a step, or at the operand if the step has no instruction. The
 * operand, which may be NULL, is its subject. Fill in the rest through the result at once. */
Finding *report(Checker *checker, Rule rule, uint32_t step, const BlockOperand *operand,
                const char *format, ...) PRINTF_LIKE(5);

void advise_clobber(const Checker *checker, Finding *finding, const char *name);

/* The operand, as a member of Remedy.operands. */
static inline uint64_t operand_bit(const Checker *checker, const BlockOperand *operand)
{
    return bit_run((unsigned)(operand - checker->block->operands.items), 1);
}

/* "'rdtscp'", as the step is spelled. */
const char *step_name(const Checker *checker, uint32_t step);

/* "ecx" or "CF, ZF" for a physical register; "%1" for a symbolic one. */
const char *lanes_name(const Checker *checker, unsigned cell, Lanes lanes);

/* Whether the access rewrites the stack with what it holds, which is only ever done as a fence. */
static inline bool is_fence_idiom(const Access *access)
{
    return access->is_unchanged && access->region == REGION_STACK;
}

/* The lanes of a register's cell that the contract gives a value. */
Lanes given_lanes(const Checker *checker, const Cell *cell);

/* The first step to use what some lanes hold after `start`; the fall-through if none does. */
uint32_t first_use_after(const Checker *checker, uint32_t start, unsigned cell, Lanes lanes);

/* For each step, one that may have left the flag with a wrong value there; or else STEP_ENTRY. */
const uint32_t *pinned_flag_culprits(Checker *checker, const PinnedFlag *pinned);

/* How far the register stack ever grows. */
int deepest_push(const Checker *checker);

#endif
