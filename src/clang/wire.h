/* Statements and failures as bytes, on their way from a worker to the visitor. */
#ifndef INLAY_CLANG_WIRE_H
#define INLAY_CLANG_WIRE_H

#include "base/map.h"
#include "clang/project.h"

/* Writes bytes that are equal exactly when the statements are alike in every field but `use`. */
void wire_identity(Buffer *bytes, const Statement *statement);

void wire_parsed(Buffer *bytes);
void wire_incomplete(Buffer *bytes);
void wire_statement(Buffer *bytes, const Statement *statement);
void wire_copy(Buffer *bytes, Copy copy);
void wire_msvc(Buffer *bytes, const MsvcFunction *function);
void wire_rewritten(Buffer *bytes, const char *file);
void wire_failure(Buffer *bytes, Failure failure, FilePlace place, const char *message);

typedef struct Delivery {
    bool was_parsed;    /* the bytes start with wire_parsed */
    bool is_incomplete; /* statements may be missing: wire_incomplete follows, or it was not parsed
                         */
} Delivery;

/* Calls the visitor for all that was written, but not for a statement whose identity is in `seen`,
 * a set that grows in `arena`. */
Delivery wire_deliver(Arena *arena, Text bytes, Map *seen, const ProjectVisitor *visitor);

#endif
