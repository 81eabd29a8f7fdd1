/* A statement with every choice made, as a function that C can call. Writers for other languages
 * print this and decide nothing about the contract.
 *
 *     void NAME(PARAMETERS)       or, with labels,       int32_t NAME(PARAMETERS)
 *
 * The function loads every input, runs the template, and stores every output, on every edge. It
 * returns zero on the fall-through and one more than a label's index on a jump. It must never be
 * inlined or copied, since its template may define named labels. */
#ifndef INLAY_CONTRACT_LOWERED_H
#define INLAY_CONTRACT_LOWERED_H

#include "isa/compilers.h"

typedef enum ParameterKind {
    PARAMETER_VALUE,   /* an integer of 1, 2, 4 or 8 bytes, a pointer, a float or a double */
    PARAMETER_COPY,    /* points to an input that is awkward by value; maybe unaligned */
    PARAMETER_RESULT,  /* points to where an output goes, which holds its old value if needed */
    PARAMETER_ADDRESS, /* a pointer, passed by value: the address of a memory operand */
} ParameterKind;

/* A memory operand of which the caller puts a copy in a bundle, and takes it back if written. */
typedef struct BundleMember {
    size_t operand;  /* the statement's */
    uint16_t offset; /* operands that are one variable have one offset */
    uint16_t size;
    bool is_written;
} BundleMember;

typedef struct LoweredParameter {
    const char *name; /* a lower-case identifier, unique here and a keyword in no language */
    ParameterKind kind;
    CType type;     /* of the value, or of what it points to */
    size_t operand; /* the statement's operand that it stands for */
    bool is_read;
    bool is_written;
    bool is_stand_in; /* an address at which the caller may keep a copy of the operand */
    /* A bundle is the last parameter: an address that stands for all of these operands. */
    ARRAY(BundleMember) members;
    uint16_t alignment; /* of a bundle */
} LoweredParameter;

/* NULL if the parameter does not hold a copy of that operand. */
static inline const BundleMember *bundle_member(const LoweredParameter *bundle, size_t operand)
{
    EACH (const BundleMember, member, bundle->members)
        if (member->operand == operand)
            return member;
    return NULL;
}

/* What goes into a register before the template, or comes out after it. It is the parameter itself
 * for a value or an address, and otherwise the bytes at `offset` from where that points. */
typedef struct LoweredTransfer {
    const LoweredParameter *parameter; /* NULL if nothing goes that way */
    uint8_t offset;
    /* Its size is at most the register's. A general register takes a narrower input extended by its
     * sign or by zeros, and a float as its bits. A long double has its full C size. */
    CType type;
} LoweredTransfer;

typedef enum LoweredOperandKind {
    LOWERED_REGISTER,
    LOWERED_CONSTANT,
    LOWERED_SYMBOL,
} LoweredOperandKind;

/* One register, constant or symbol. A tied input is part of its output; a pair is two pinned
 * operands; a memory operand is the register with its address; a flag is a byte that the template
 * sets. Two pinned operands share a register only if one is just an input and the other just a late
 * output. */
typedef struct LoweredOperand {
    const char *name; /* as a parameter's, and unique among the operands */
    LoweredOperandKind kind;

    uint8_t file;
    uint64_t numbers; /* the registers that will do */
    /* One of them, which no other operand or clobber needs and which is not a frame or base
     * register if that can be helped. A writer that cannot express `numbers`, or some view, may pin
     * the operand to it and print its pieces' text. */
    uint8_t number;
    bool is_pinned; /* it must be in that one; no piece then refers to it */
    LoweredTransfer input;
    LoweredTransfer output;
    bool is_changed; /* an output, or an input that the template destroys (pops, on a stack) */
    bool is_early;   /* changed while other inputs are still needed */

    int64_t constant;
    const char *symbol; /* as C names it, without the platform's prefix; it has external linkage */
    bool is_function;
    size_t source; /* the statement's operand that it comes from */
} LoweredOperand;

typedef enum LoweredPieceKind {
    PIECE_TEXT,    /* for the assembler, with nothing escaped */
    PIECE_OPERAND, /* a register's name (with AT&T's `%`), a bare number or a bare symbol */
    PIECE_LABEL,
    PIECE_UNIQUE, /* `%=` */
} LoweredPieceKind;

typedef struct LoweredPiece {
    LoweredPieceKind kind;
    const char *text; /* right as it is for text, a constant, `%=`, and an operand in `number` */
    size_t index;     /* of the operand or the label */
    Register view;    /* of a register operand: the part that is named */
    char modifier;    /* GNU's letter that prints that part whatever the type; zero if none does */
} LoweredPiece;

/* Each holds only if both the contract and the instructions allow it. */
typedef struct Promises {
    bool no_memory;
    bool read_only; /* never with no_memory */
    bool is_pure;   /* only with one of those two, and an output */
    bool no_stack;  /* otherwise there must be no red zone, and the stack be aligned for a call */
    bool keeps_flags;
    bool never_returns; /* neither falls through nor jumps to a label */
} Promises;

typedef enum LoweredKind {
    LOWERED_STATEMENT,
    LOWERED_FILE_SCOPE, /* only text pieces */
    LOWERED_NAKED,      /* the whole body of the external function `name`; only text pieces */
} LoweredKind;

typedef struct Lowered {
    LoweredKind kind;
    const char *name;
    FilePlace place;
    const Target *target; /* its mode has the template's syntax and the function's features */
    ARRAY(LoweredParameter) parameters;
    ARRAY(LoweredOperand) operands; /* a constant or symbol is here only if a piece refers to it */
    ARRAY(LoweredPiece) pieces;     /* lines end with a newline or a separator, as written */
    ARRAY(const char *) labels;     /* their names in C */
    /* Declared or found. None holds an operand, and none is the stack pointer or the flags. It may
     * have frame and base registers, and those of a stack. */
    RegisterSet clobbers;
    Promises promises;
    uint8_t assumed_size; /* of the integer that stands for a C++ template's types; or zero */
    ARRAY(const char *) remarks; /* lines for its comment, with none of the user's text */
    const char *refusal; /* why it was not translated, such as "it has 14 operands"; or NULL */
} Lowered;

#endif
