/* Holds an instruction's effects against what a machine does. docs/proof.md gives the method. */
#ifndef INLAY_TESTS_ISA_PROVER_H
#define INLAY_TESTS_ISA_PROVER_H

#include "machine.h"

/* A form's outcome is the last, in this order, of those of its instructions. */
typedef enum Outcome {
    OUTCOME_ABSENT,
    OUTCOME_PRIVILEGED,
    OUTCOME_UNDEFINED, /* the machine lacks it */
    OUTCOME_NOT_RUN,
    OUTCOME_PROVED,
    OUTCOME_WRONG,
    OUTCOME_COUNT,
} Outcome;

typedef struct Proof {
    Outcome outcome;
    const char *reason; /* why it was not run, or what is wrong */
    bool has_side_effect;
} Proof;

/* Runs `encoding` on `rounds` states. A target among the operands is a distance, as if decoded. */
Proof prove(Arena *arena, Machine *machine, const Instruction *instruction,
            const Encoding *encoding, unsigned rounds, uint64_t *seed);

#endif
