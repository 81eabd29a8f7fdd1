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
    bool is_split;         /* its low half is in a register, and its high half on the stack */
    Lanes defined;         /* of each register: its own bytes, and those it is extended over */
} Passing;

/* One function's convention. */
typedef struct Abi {
    AbiKind kind;
    Target target;    /* with the convention's preserved registers and red zone */
    const char *name; /* for messages */
    Passing *parameters;
    size_t parameter_count;
    Passing result;
    ARRAY(Register) preserved; /* views, without the stack pointer and the link register */
    Register link;             /* holds the return address; none if that is on the stack */
    uint8_t entry_distance;    /* from the stack pointer on entry up to the frame address */
    uint8_t call_alignment;    /* of the frame address, and of the stack pointer at a call */
    uint8_t shadow_space;      /* above the frame address, which the callee may overwrite */
    uint8_t popped;            /* what the function must take off the stack before it returns */
    int64_t arguments_end;     /* of those on the stack, from the stack pointer on entry */
    RegisterSet returned;      /* where a callee of any type may leave its result */
    /* The instruction that ends a handler; NULL if an ordinary return does. */
    const char *exception_return;
    /* The convention that a programmer may have had in mind instead; ABI_C if there is none. */
    AbiKind rival;
} Abi;

/* False, with a diagnostic at `span` or at a parameter, if the target has no such convention or
 * inlay cannot pass the signature in it. */
bool abi_find(const Target *target, AbiKind kind, Span span, const Signature *signature, Abi *abi,
              Diagnostics *diagnostics);

/* What an instruction means to a convention, beyond its effects. */
typedef enum Purpose {
    PURPOSE_NONE,
    PURPOSE_TRAP,             /* may mark a place that is never passed */
    PURPOSE_EXCEPTION_RETURN, /* ends a handler */
    PURPOSE_SIGNS_LINK,       /* signs the return address, or takes the signature off */
    PURPOSE_SIGNS_LINK_ODDLY, /* the same, with a key or a modifier that unwinders do not expect */
    PURPOSE_SWITCHES_STACK,   /* stores to another mode's stack */
} Purpose;

Purpose abi_purpose(const Abi *abi, const Instruction *instruction);

static inline bool signs_link(Purpose purpose)
{
    return purpose == PURPOSE_SIGNS_LINK || purpose == PURPOSE_SIGNS_LINK_ODDLY;
}

/* Whether a run-time routine needs no aligned stack and keeps every register, but for `result`. */
bool abi_is_helper(const Abi *abi, Text name, Register *result);

/* The lanes of a register that hold an argument on entry. */
Lanes abi_argument_lanes(const Abi *abi, Register reg);

/* As it is written in `abi(...)`. */
const char *abi_kind_name(AbiKind kind);

#endif
