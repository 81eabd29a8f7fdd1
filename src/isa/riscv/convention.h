/* The parts of riscv_compilers that gnu.c gives to convention.c. */
#ifndef INLAY_ISA_RISCV_CONVENTION_H
#define INLAY_ISA_RISCV_CONVENTION_H

#include "isa/riscv/forms.h"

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
