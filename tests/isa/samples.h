/* Instructions to test with: random ones of a given form, and those that a line of text holds. */
#ifndef INLAY_TESTS_ISA_SAMPLES_H
#define INLAY_TESTS_ISA_SAMPLES_H

#include "suite.h"

#include "assemble/assembly.h"

/* An arena that aborts when memory runs out. */
Arena test_arena(void);

uint64_t next_random(uint64_t *seed);

static inline unsigned random_below(uint64_t *seed, size_t limit)
{
    return (unsigned)(next_random(seed) % limit);
}

/* Makes an instruction of `form`, and its bytes. False if the mode lacks the form, or if no
 * operands were found for it. */
bool sample_form(Arena *arena, const Subject *subject, const Form *form, uint64_t *seed,
                 Instruction *instruction, Encoding *encoding);

/* A line between its variant's context and its suite's sequel. */
const char *whole_line(Arena *arena, const Subject *subject, const char *line);

/* Assembles a fragment at address zero, and keeps its items. */
bool assemble_text(Diagnostics *diagnostics, const Isa *isa, Mode mode, const char *text,
                   Assembly *assembly);

/* The instruction that starts at `offset`, and its bytes. False if none does. */
bool instruction_at(const Assembly *assembly, size_t offset, Instruction *instruction,
                    Encoding *encoding);

/* Both of the above, for the first instruction. */
bool assemble_line(Diagnostics *diagnostics, const Isa *isa, Mode mode, const char *line,
                   Instruction *instruction, Encoding *encoding);

const char *printed(Arena *arena, const Isa *isa, const Mode *mode, const Instruction *instruction);
const char *in_hex(Arena *arena, const uint8_t *bytes, size_t size);
const char *assembly_in_hex(Arena *arena, const Assembly *assembly);

#endif
