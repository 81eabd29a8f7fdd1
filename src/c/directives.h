/* The names of the preprocessor's directives. */
#ifndef INLAY_C_DIRECTIVES_H
#define INLAY_C_DIRECTIVES_H

#include "base/text.h"

/* The commonest first. */
typedef enum CDirective {
    C_DEFINE,
    C_INCLUDE,
    C_IF,
    C_IFDEF,
    C_IFNDEF,
    C_ENDIF,
    C_ELSE,
    C_ELIF,
    C_ELIFDEF,
    C_ELIFNDEF,
    C_UNDEF,
    C_INCLUDE_NEXT,
    C_PRAGMA,
    C_LINE,
    C_WARNING,
    C_IDENT,
    C_OTHER_DIRECTIVE,
    C_FILE_END, /* for a reader that would treat it as one */
} CDirective;

CDirective c_directive_named(Text name);

static inline bool opens_conditional(CDirective directive)
{
    return directive >= C_IF && directive <= C_IFNDEF;
}

static inline bool ends_branch(CDirective directive)
{
    return directive >= C_ENDIF && directive <= C_ELIFNDEF;
}

#endif
