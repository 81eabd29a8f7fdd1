/* How compilers use the Arm targets: what the files on conventions and on GNU asm share. */
#ifndef INLAY_ISA_ARM_CONVENTION_H
#define INLAY_ISA_ARM_CONVENTION_H

#include "isa/arm/forms.h"
#include "isa/calls.h"

enum {
    ARM_ARGUMENT_COUNT = 4 /* of core registers, and of q registers */
};

/* Target.options */
enum {
    ARM_OPTION_FLOAT_ARGUMENTS = 1 << 0
};

extern const Conventions arm_conventions;
extern const Compilers arm_compilers;
extern const KernelConvention arm_linux;

/* Whether the compiler has only the 16-bit instructions to work with. */
static inline bool is_thumb1(const Target *target)
{
    return is_thumb(&target->mode) && !has_feature(&target->mode.features, ARM_FEATURE_THUMB2);
}

bool arm_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                    Choices *choices);
Choice arm_general_register(const Target *target, CType type);
Choice arm_any_memory(const Target *target);
bool arm_named_register(const Target *target, Text name, CType type, Choice *choice);
const char *arm_clobber_name(const Target *target, Register reg);

const char *arm_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                  Buffer *text);
bool arm_print_gnu_mark(const Target *target, char mark, Buffer *text);

#endif
