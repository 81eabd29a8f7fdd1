/* Random x86 instructions. */
#ifndef INLAY_TESTS_ISA_X86_SAMPLES_H
#define INLAY_TESTS_ISA_X86_SAMPLES_H

#include "samples.h"

#include "isa/x86/forms.h"

/* With every extension. */
Mode x86_test_mode(unsigned address_size, X86Syntax syntax);

/* As sample_form. */
bool x86_sample(Arena *arena, const Mode *mode, const Form *form, uint64_t *seed,
                Instruction *instruction, Encoding *encoding);

#endif
