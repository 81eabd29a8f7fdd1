/* The parts of riscv_compilers that gnu.c and abi.c give to convention.c. */
#ifndef INLAY_ISA_RISCV_CONVENTION_H
#define INLAY_ISA_RISCV_CONVENTION_H

#include "isa/riscv/forms.h"

enum {
    RISCV_ARGUMENT_COUNT = 8 /* in each file */
};

extern const Conventions riscv_conventions;

/* The size of the widest floating type that goes in a floating-point register; may be zero. */
static inline unsigned riscv_float_abi_size(const Target *target)
{
    return target->options;
}

bool riscv_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                      Choices *choices);
Choice riscv_general_register(const Target *target, CType type);
Choice riscv_any_memory(const Target *target);
bool riscv_named_register(const Target *target, Text name, CType type, Choice *choice);
const char *riscv_clobber_name(const Target *target, Register reg);
const char *riscv_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                    Buffer *text);
bool riscv_print_gnu_mark(const Target *target, char mark, Buffer *text);

#endif
