/* Writes a copy of a C file in which calls take the place of the translated statements. */
#ifndef INLAY_WRITE_TRANSLATION_CALLERS_H
#define INLAY_WRITE_TRANSLATION_CALLERS_H

#include "base/diagnostics.h"
#include "read/lowering/file.h"
#include "clang/copy.h"

/* A statement that was translated, but that stays in the copy. */
typedef struct Holdout {
    const Statement *statement;
    const char *reason;
} Holdout;

typedef ARRAY(Holdout) Holdouts;

/* The file's uses are in the order of their serials. */
Text write_callers(const LoweredFile *file, const Copy *copy, Holdouts *holdouts);

/* Code that does what a statement did, by calling its function. It lacks the last semicolon. */
void write_call(const LoweredUse *uses, size_t count, bool is_cxx, Buffer *text);

void write_prototype(const Lowered *lowered, bool is_cxx, Buffer *text);

#endif
