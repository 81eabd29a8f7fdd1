/* What macro_expansion.c, which reads a macro's arguments, hands to macro_substitution.c. */
#ifndef INLAY_C_MACRO_CALL_H
#define INLAY_C_MACRO_CALL_H

#include "c/macros.h"

typedef struct MacroArgument {
    size_t begin; /* among the written tokens of its call */
    size_t end;
    bool has_macro;
    bool is_expanded;
    size_t expansion_begin; /* among the expanded ones */
    size_t expansion_end;
} MacroArgument;

typedef struct MacroCall {
    MacroExpander *expander;
    const CMacro *macro;
    ARRAY(MacroArgument) arguments; /* at least one for each parameter */
    bool omits_rest;                /* nothing stands for the `...`, not even a comma before it */
    uint16_t owed_space;            /* to the next token, from operands that came to nothing */
    AtomTokens written;
    AtomTokens expanded;
} MacroCall;

/* Fills the run's `made` and `end_space`. */
void macro_substitute(MacroCall *call, TokenRun *run);

#endif
