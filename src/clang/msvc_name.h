/* What C says about a name that an MSVC `__asm` block uses. */
#ifndef INLAY_CLANG_MSVC_NAME_H
#define INLAY_CLANG_MSVC_NAME_H

#include "block/operand.h"

typedef enum MsvcKind {
    MSVC_VARIABLE,
    MSVC_FUNCTION,
    MSVC_CONSTANT, /* an enumerator */
    MSVC_TYPE,     /* a typedef, or a tag */
    MSVC_FIELD,
    MSVC_LABEL, /* of C, or of another block of the function */
} MsvcKind;

/* What C says about a name. */
typedef struct MsvcName {
    MsvcKind kind;
    const char *spelling;  /* in a C expression or a goto, if that is not the name as written */
    const char *symbol;    /* the linker's name for a function or a static object, if it differs */
    CType type;            /* an array has its whole size, or zero if that is not known */
    uint64_t element_size; /* of an array, however many dimensions it has; otherwise zero */
    Storage storage;       /* of a variable; unknown for a thread's own */
    bool is_const;
    bool never_returns; /* a function */
    uint32_t popped;    /* the bytes of arguments that a function, or one pointed to, removes */
    /* Of a constant; the offset of a field; in a naked function, that of a parameter from ebp. */
    int64_t value;
    const void *handle; /* the caller's own, by which it finds the fields */
} MsvcName;

#endif
