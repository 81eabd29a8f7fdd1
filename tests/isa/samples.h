/* Instructions to test with: random ones of a given form, and those that a line of text holds. */
#ifndef INLAY_TESTS_ISA_SAMPLES_H
#define INLAY_TESTS_ISA_SAMPLES_H

#include "isa/x86/forms.h"

/* An arena that aborts when memory runs out. */
Arena test_arena(void);

Mode test_mode(unsigned address_size, X86Syntax syntax);
uint64_t next_random(uint64_t *seed);

/* Makes an instruction that encodes as `form`. False if the mode lacks the form, or if no operands
 * reach it because an earlier form always takes them. */
bool sample_form(Arena *arena, const Mode *mode, const Form *form, uint64_t *seed,
                 Instruction *instruction, Encoding *encoding);

/* Parses and encodes one instruction at address zero, where every symbol also is. */
bool assemble_line(Diagnostics *diagnostics, Mode mode, const char *line, Instruction *instruction,
                   Encoding *encoding);

const char *printed(Arena *arena, const Mode *mode, const Instruction *instruction);
const char *in_hex(Arena *arena, const uint8_t *bytes, size_t size);

/* Whether a name is in a list that has a blank before and after each. */
bool is_listed(Arena *arena, const char *list, const char *name);

#endif
