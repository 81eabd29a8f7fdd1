/* Writes an arm that holds no instructions, and refuses any other. */
#include "write/gnu.h"

bool gnu_write_arm(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Prelude *prelude, Code *code, Diagnostics *diagnostics,
                   Findings *findings)
{
    (void)construct;
    (void)target;
    (void)prelude;
    (void)findings;
    if (arm->lines.count || arm->declarations.count || arm->has_clobbers || arm->sets.count)
        return diagnose(diagnostics, arm->span, "inlay cannot infer this arm's contract");
    PUSH(sources->arena, code,
         (CodeLine){"__asm__ __volatile__(\"\" : : : \"memory\");", 0, arm->span.begin});
    return true;
}

void gnu_write_prelude(const Prelude *prelude, Buffer *text)
{
    (void)prelude;
    (void)text;
}
