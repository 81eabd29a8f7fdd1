/* Clang rejects some statements that GCC takes, and some whose faults inlay should name. Most stay
 * in its tree. For the rest the file is parsed again, with a stand-in for each: a statement with
 * the same operand expressions that Clang cannot object to. */
#ifndef INLAY_CLANG_RECOVERY_H
#define INLAY_CLANG_RECOVERY_H

#include "clang/site.h"
#include "clang/tree.h"

typedef struct StandIn {
    size_t index;           /* of the original among its site's statements */
    const char *directions; /* `=` or `+` for each of the original's outputs */
} StandIn;

/* Whether a draft is a stand-in, whose operands are all inputs. */
bool recovery_is_stand_in(const Statement *draft, StandIn *stand_in);

/* A stand-in has each expression as `(expression, 0)`, which suits "r" whatever its type. This
 * makes the expressions the statement's children again. */
void recovery_unwrap(Node *statement);

/* Files in which these sites hold stand-ins. One that is included twice cannot be patched. */
PatchedFiles recovery_patch(Unit *unit, Sites sites);

/* Whether the error is Clang's objection to something that GNU C allows. */
bool recovery_is_extension(const Error *error);

/* Excuses the errors that GCC would not give, and those that only reject one of these sites'
 * statements. Notes in each site the first error in it. */
void recovery_excuse(Unit *unit, Sites sites);

#endif
