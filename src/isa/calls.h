/* The effects of a callee and of a kernel, for any instruction set's Compilers. */
#ifndef INLAY_ISA_CALLS_H
#define INLAY_ISA_CALLS_H

#include "isa/compilers.h"

/* The callee's return undoes the call's move of the stack pointer. */
void add_callee_return(const Target *target, Effects *effects);

/* Adds what a function that follows the target's convention may do before it returns. */
void add_callee_effects(const Target *target, const RegisterSet *arguments,
                        const RegisterSet *scratch, Effects *effects);

/* A signature has a letter for each argument: `-` is a number, and `r`, `w` and `b` point to
 * memory that the kernel reads, writes, or both. A final `!` means that it never returns. */
typedef struct SystemCall {
    uint16_t number;
    const char *signature;
} SystemCall;

enum {
    MAX_SYSTEM_CALL_ARGUMENTS = 7,
    MAX_SYSTEM_CALL_LISTS = 2,
};

/* A list of calls ends with one that has no signature. */
extern const SystemCall generic_linux_calls[]; /* of AArch64 and RISC-V */
extern const SystemCall classic_linux_calls[]; /* those that 32-bit x86 and Arm agree on */

typedef struct KernelConvention {
    Register number;
    Register result;
    Register arguments[MAX_SYSTEM_CALL_ARGUMENTS]; /* ends with no register, unless it is full */
    const SystemCall *calls[MAX_SYSTEM_CALL_LISTS];
} KernelConvention;

void add_kernel_effects(const KernelConvention *convention, const Knowledge *knowledge,
                        Effects *effects);

/* Applies whichever of the target's refinements suits the instruction. */
void refine_instruction(const Target *target, const Instruction *instruction,
                        const Knowledge *knowledge, Effects *effects);

#endif
