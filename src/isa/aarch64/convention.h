/* What the two halves of AArch64's Compilers share. */
#ifndef INLAY_ISA_AARCH64_CONVENTION_H
#define INLAY_ISA_AARCH64_CONVENTION_H

#include "isa/aarch64/forms.h"

enum {
    AARCH64_ARGUMENT_COUNT = 8, /* in each file */
    AARCH64_PRESERVED_VECTOR_LANES = 8,
};

extern const Conventions aarch64_conventions;

bool aarch64_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                        Choices *choices);
Choice aarch64_general_register(const Target *target, CType type);
Choice aarch64_any_memory(const Target *target);
bool aarch64_named_register(const Target *target, Text name, CType type, Choice *choice);
const char *aarch64_clobber_name(const Target *target, Register reg);
const char *aarch64_print_gnu_operand(const Target *target, const Placement *placement,
                                      char modifier, Buffer *text);
bool aarch64_print_gnu_mark(const Target *target, char mark, Buffer *text);

#endif
