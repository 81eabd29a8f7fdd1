/* Runs one instruction on the host, which must be an x86-64 machine with AVX. */
#ifndef INLAY_TESTS_ISA_PROCESSOR_H
#define INLAY_TESTS_ISA_PROCESSOR_H

#include "samples.h"

enum {
    MEMORY_SIZE = 1024,
    MOST_REGISTERS = 32,
};

/* A byte for each lane; a flag's is 0 or 1. */
typedef struct State {
    uint8_t registers[X86_FLAGS + 1][MOST_REGISTERS][MAX_LANES];
    uint8_t memory[MEMORY_SIZE];
} State;

typedef struct Processor {
    uint8_t *pages;
    size_t entry_size;             /* of the code before the instruction */
    Text exit;                     /* the code after it */
    uint64_t memory;               /* the address of State.memory, which fits in 31 bits */
    uint8_t counts[X86_FLAGS + 1]; /* of the registers that it loads and stores, by file */
    uint8_t lanes[X86_FLAGS + 1];
} Processor;

bool processor_start(Arena *arena, Processor *processor);

/* False if the instruction faults, as one that the host lacks does. */
bool processor_run(const Processor *processor, const Encoding *encoding, const State *before,
                   State *after);

#endif
