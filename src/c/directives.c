#include "c/directives.h"

CDirective c_directive_named(Text name)
{
    static const char *const names[C_OTHER_DIRECTIVE] = {
        "define",  "include",  "if",    "ifdef",        "ifndef", "endif", "else",    "elif",
        "elifdef", "elifndef", "undef", "include_next", "pragma", "line",  "warning", "ident",
    };
    CDirective directive = 0;
    while (directive < C_OTHER_DIRECTIVE && !text_is(name, names[directive]))
        directive++;
    return directive;
}
