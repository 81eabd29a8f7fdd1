/* x86 in its 16-, 32- and 64-bit modes: what the files of this folder share. */
#ifndef INLAY_ISA_X86_X86_H
#define INLAY_ISA_X86_X86_H

#include "isa/compilers.h"
#include "isa/dialect.h"
#include "isa/extensions.h"
#include "isa/mistakes.h"
#include "isa/relocations.h"
#include "isa/unwinding.h"

extern const Isa x86_isa;
extern const FormatRules x86_elf;
extern const Unwinding x86_unwinding;
extern const Dialect x86_dialect;
extern const struct Llvm x86_llvm;
extern const struct RustRules x86_rust;
extern const ExtensionRow x86_extensions[];
extern const Unsupported x86_unsupported[];
extern const Compilers x86_compilers;
extern const struct Stencils x86_stencils;

typedef enum X86Syntax {
    X86_ATT,
    X86_INTEL,
} X86Syntax;

/* Bits of Mode.state. */
enum {
    X86_BARE_REGISTERS = 1,     /* `noprefix`: a register needs no `%` */
    X86_PREFIXED_REGISTERS = 2, /* `prefix`; with neither, only Intel syntax has bare ones */
    X86_BARE_SIZES = 4, /* `bare`, for inlay's language: `noprefix`, and a size needs no `ptr` */
    X86_WIDE_STACK = 8, /* `.code16gcc`: what uses the stack is 32-bit by default, except `iret` */
};

typedef enum X86File {
    X86_GENERAL = 1,
    X86_VECTOR,
    X86_MASK,
    X86_MMX,
    X86_X87,
    X86_FLAGS,
    X86_SEGMENT,
    X86_CONTROL,
    X86_DEBUG,
    X86_BOUND,
    X86_TILE,
    X86_IP,
    X86_FILE_COUNT,
} X86File;

/* General registers, as they are encoded. */
typedef enum X86General {
    X86_AX,
    X86_CX,
    X86_DX,
    X86_BX,
    X86_SP,
    X86_BP,
    X86_SI,
    X86_DI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
} X86General;

/* The lanes of the flags register. */
typedef enum X86Flag {
    X86_CF,
    X86_PF,
    X86_AF,
    X86_ZF,
    X86_SF,
    X86_OF,
    X86_DF,
    X86_FLAG_COUNT,
} X86Flag;

enum {
    X86_X87_SIZE = 10
};

#endif
