/* Has the sources of a compilation checked, each as its compiler would read it. */
#ifndef INLAY_LAUNCH_CHECKING_H
#define INLAY_LAUNCH_CHECKING_H

#include "launch/inputs.h"
#include "launch/launch.h"

/* Whether the command only asks what the compiler can do. Its code is never run, and a failure
 * would silently change how the project is configured. */
bool is_probe(Arena *arena, const Invocation *invocation);

/* Whether the checker could find anything. If not, libclang need not be loaded. */
bool needs_check(const SourceChecker *checker, const Invocation *invocation, Inputs inputs);

/* False if the compiler is not to be run. `expanding` is NULL if the compiler has not answered
 * compilation_ask, and the command alone must then tell the target. */
bool check_sources(const SourceChecker *checker, const Compilation *compilation, Inputs inputs,
                   const ExpansionOptions *expanding);

#endif
