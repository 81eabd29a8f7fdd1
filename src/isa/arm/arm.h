/* The 32-bit Arm instruction sets, Arm and Thumb: what the rest of inlay and its tests may name. */
#ifndef INLAY_ISA_ARM_ARM_H
#define INLAY_ISA_ARM_ARM_H

#include "isa/conditions.h"
#include "isa/dialect.h"
#include "isa/extensions.h"
#include "isa/mistakes.h"
#include "isa/pattern.h"
#include "isa/relocations.h"
#include "isa/unwinding.h"
#include "isa/verbatim.h"

typedef enum ArmFile {
    ARM_CORE = 1,
    ARM_VECTOR, /* the q registers, of which the d and s registers are views */
    ARM_FLAGS,
    ARM_FILE_COUNT,
} ArmFile;

enum {
    ARM_BASE_POINTER = 6, /* LLVM's */
    THUMB_FRAME_POINTER = 7,
    ARM_PLATFORM = 9,
    ARM_FRAME_POINTER = 11,
    ARM_IP = 12,
    ARM_SP,
    ARM_LR,
    ARM_PC,
    ARM_REGISTER_COUNT,
};

enum {
    ARM_WORD = 4, /* the size of a core register, and of an s register */
    ARM_D_SIZE = 8,
    ARM_Q_SIZE = 16,
};

/* The lanes of the flags after NZCV. Compilers keep nothing in them. */
enum {
    ARM_FLAG_Q = ARITHMETIC_FLAG_COUNT,
    ARM_FLAG_GE,    /* all four */
    ARM_FLAG_FLOAT, /* the NZCV of FPSCR */
    ARM_FLAG_COUNT,
};

/* Mode.state */
enum {
    ARM_IT_STATE = 0xff, /* as the processor has it: a condition above a mask */
    ARM_THUMB = 1 << 8,
    ARM_DIVIDED = 1 << 9,
    ARM_IMPLICIT_IT = 1 << 10,
};

extern const Isa arm_isa;
extern const FormatRules arm_elf;
extern const Unwinding arm_unwinding;
extern const Verbatim arm_verbatim;
extern const Dialect arm_dialect;
extern const struct Llvm arm_llvm;
extern const struct RustRules arm_rust;
extern const ExtensionRow arm_extensions[];
extern const Unsupported arm_unsupported[];
extern const PatternSet arm_patterns;

/* The instruction for a word of a form's pattern, which differs where Thumb shares Arm's row. */
uint32_t arm_stored_word(const Mode *mode, const Form *form, uint32_t word);

#endif
