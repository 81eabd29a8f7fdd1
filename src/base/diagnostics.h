/* Mistakes in the input, as values that carry their place. */
#ifndef INLAY_BASE_DIAGNOSTICS_H
#define INLAY_BASE_DIAGNOSTICS_H

#include "base/source.h"
#include "base/speed.h"

/* The checker must tell a template that no assembler takes from one that inlay cannot read. */
typedef enum DiagnosticKind {
    DIAGNOSTIC_INVALID,     /* the text is wrong */
    DIAGNOSTIC_UNSUPPORTED, /* an unknown instruction or directive, or a limit of inlay's */
    DIAGNOSTIC_DOUBTFUL,    /* GNU as warns and guesses (an operand size, a truncated value) */
} DiagnosticKind;

typedef struct Diagnostic {
    DiagnosticKind kind;
    Span span;
    const char *message;
} Diagnostic;

/* Start one as `Diagnostics diagnostics = {.arena = arena}`. */
typedef struct Diagnostics {
    Arena *arena;
    ARRAY(Diagnostic) list;
    bool is_wordless; /* only kinds and places are wanted, so messages are left empty */
} Diagnostics;

/* Both return false, so that a failing function can end with `return diagnose(...)`. */
bool diagnose(Diagnostics *diagnostics, Span span, const char *format, ...)
    PRINTF_LIKE(3) SELDOM_RUN;
bool diagnose_as(Diagnostics *diagnostics, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4) SELDOM_RUN;

/* Whether any diagnostic from the `first` on is more than doubtful. */
bool has_mistake_since(const Diagnostics *diagnostics, size_t first);

#endif
