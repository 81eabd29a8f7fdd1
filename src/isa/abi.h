/* Calling conventions, as a function's own body meets them. */
#ifndef INLAY_ISA_ABI_H
#define INLAY_ISA_ABI_H

#include "isa/compilers.h"

typedef enum AbiKind {
    ABI_C, /* the target's own */
    ABI_SYSV,
    ABI_WIN64,
    ABI_INTERRUPT,
    ABI_NONE,
} AbiKind;

typedef struct Parameter {
    const char *name; /* NULL if it has none */
    CType type;
    Span span;
} Parameter;

typedef struct Signature {
    Parameter result; /* of no size for void */
    ARRAY(Parameter) parameters;
    bool is_variadic;
    bool never_returns;
} Signature;

/* Where a value is when the function is entered, or when it returns. */
typedef struct Passing {
    Register registers[2]; /* views of its size, low half first; none if it is on the stack */
    int64_t stack_offset;  /* from the stack pointer on entry */
    bool is_indirect;      /* that place holds its address */
    Lanes defined;         /* of each register: its own bytes, and those it is extended over */
} Passing;

/* One function's convention. */
typedef struct Abi {
    AbiKind kind;
    Target target;    /* with the convention's preserved registers and red zone */
    const char *name; /* for messages */
    Passing *parameters;
    Passing result;
} Abi;

/* False, with a diagnostic at `span` or at a parameter, if the target has no such convention or
 * inlay cannot pass the signature in it. */
bool abi_find(const Target *target, AbiKind kind, Span span, const Signature *signature, Abi *abi,
              Diagnostics *diagnostics);

#endif
