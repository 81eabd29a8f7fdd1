/* What the files behind `x86_compilers` share. */
#ifndef INLAY_ISA_X86_CONVENTION_H
#define INLAY_ISA_X86_CONVENTION_H

#include "isa/calls.h"
#include "isa/x86/x86.h"

/* Bits of Target.options. */
enum {
    X86_OPTION_AVX2 = 1,
    X86_OPTION_REGPARM = 2,
    X86_OPTION_WIN64 = 4,
};

enum {
    X86_MMX_SIZE = 8,
    X86_XMM_SIZE = 16,
    X86_YMM_SIZE = 32,
    X86_ZMM_SIZE = 64,
};

extern const Conventions x86_conventions;
extern const KernelConvention x86_linux_64;
extern const KernelConvention x86_linux_32;

static inline bool x86_is_long_mode(const Target *target)
{
    return target->mode.address_size == 8;
}

/* Sets what Windows and System V differ in: arguments, preserved registers and the red zone. */
void x86_use_convention(Target *target, bool is_windows);

bool x86_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                    Choices *choices);
Choice x86_general_register(const Target *target, CType type);
Choice x86_any_memory(const Target *target);
bool x86_named_register(const Target *target, Text name, CType type, Choice *choice);
const char *x86_clobber_name(const Target *target, Register reg);

const char *x86_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                  Buffer *text);
bool x86_print_gnu_mark(const Target *target, char mark, Buffer *text);

#endif
