/* RISC-V, in 32 and 64 bits: its registers, and the state of its assembler. */
#ifndef INLAY_ISA_RISCV_RISCV_H
#define INLAY_ISA_RISCV_RISCV_H

#include "isa/compilers.h"
#include "isa/dialect.h"
#include "isa/extensions.h"
#include "isa/mistakes.h"
#include "isa/pattern.h"
#include "isa/relocations.h"
#include "isa/unwinding.h"
#include "isa/verbatim.h"

extern const Isa riscv_isa;
extern const FormatRules riscv_elf;
extern const Unwinding riscv_unwinding;
extern const Verbatim riscv_verbatim;
extern const Dialect riscv_dialect;
extern const struct Llvm riscv_llvm;
extern const struct RustRules riscv_rust;
extern const ExtensionRow riscv_extensions[];
extern const Unsupported riscv_unsupported[];
extern const Compilers riscv_compilers;
extern const PatternSet riscv_patterns;
extern const struct Stencils riscv_stencils;

typedef enum RiscvFile {
    RISCV_GENERAL = 1,
    RISCV_FLOAT,
    RISCV_VECTOR,
    RISCV_CONFIGURATION, /* vl and vtype */
    RISCV_FILE_COUNT,
} RiscvFile;

/* General registers, as they are encoded. The ABI gives floating-point ones the same roles. */
typedef enum RiscvGeneral {
    RISCV_ZERO,
    RISCV_RA,
    RISCV_SP,
    RISCV_GP,
    RISCV_TP,
    RISCV_T0,
    RISCV_S0 = 8,
    RISCV_BASE_POINTER = 9, /* LLVM's */
    RISCV_A0 = 10,
    RISCV_A7 = 17,
    RISCV_S2,
} RiscvGeneral;

enum {
    RISCV_REGISTER_COUNT = 32,
    RISCV_EMBEDDED_COUNT = 16, /* of general registers, with E */
    RISCV_SHORT_COUNT = 8,     /* from s0 on, that a field of three bits can name */
    RISCV_CONFIGURATION_COUNT = 2,
    RISCV_FLOAT_SIZE = 8,
    /* The least that V allows. In a longer register, each lane stands for several bytes. */
    RISCV_VECTOR_SIZE = 16,
};

/* Mode.state is the vtype that the last vsetvli gave, with this bit; zero if there was none. */
enum {
    RISCV_KNOWN_VTYPE = 1 << 8
};

#endif
