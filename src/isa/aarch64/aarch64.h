/* AArch64: what the rest of inlay, and its table, may name. */
#ifndef INLAY_ISA_AARCH64_AARCH64_H
#define INLAY_ISA_AARCH64_AARCH64_H

#include "isa/compilers.h"
#include "isa/dialect.h"
#include "isa/extensions.h"
#include "isa/mistakes.h"
#include "isa/pattern.h"
#include "isa/relocations.h"
#include "isa/unwinding.h"
#include "isa/verbatim.h"

extern const Isa aarch64_isa;
extern const FormatRules aarch64_elf;
extern const Unwinding aarch64_unwinding;
extern const Verbatim aarch64_verbatim;
extern const Dialect aarch64_dialect;
extern const struct Llvm aarch64_llvm;
extern const struct RustRules aarch64_rust;
extern const ExtensionRow aarch64_extensions[];
extern const Unsupported aarch64_unsupported[];
extern const Compilers aarch64_compilers;
extern const PatternSet aarch64_patterns;
extern const struct Stencils aarch64_stencils;

typedef enum Aarch64File {
    AARCH64_GENERAL = 1,
    AARCH64_VECTOR,
    AARCH64_FLAGS,
    AARCH64_ZERO, /* xzr, which only operands name: in effects it is a constant */
    AARCH64_FILE_COUNT,
} Aarch64File;

enum {
    AARCH64_PLATFORM = 18,
    AARCH64_BASE_POINTER = 19, /* LLVM's */
    AARCH64_FP = 29,
    AARCH64_LR = 30,
    AARCH64_SP = 31, /* and the number of the zero register */
    AARCH64_REGISTER_COUNT = 32,
    AARCH64_GENERAL_SIZE = 8,
    AARCH64_VECTOR_SIZE = 16,
    AARCH64_INSTRUCTION_SIZE = 4,
};

#endif
