/* Reads a GNU asm statement into blocks: one for each way of placing its operands that could make
 * a difference. */
#ifndef INLAY_READ_GNU_GNU_H
#define INLAY_READ_GNU_GNU_H

#include "block/block.h"
#include "contract/finding.h"
#include "clang/statement.h"

typedef struct GnuReading {
    const Statement *statement;
    Target target;
    Sources sources;
    const Passage *template;
    ARRAY(Block *) blocks;
    bool is_as_built; /* an operand is a constant only if it must be, or its value is known */
    bool differs_as_built;
    Findings findings; /* for each placement that gave no block */
} GnuReading;

/* False if inlay has no table for it. */
bool gnu_find_target(Arena *arena, const Statement *statement, Target *target);

/* The statement is one that has a contract. The reading must not move afterwards. */
void gnu_read(Arena *arena, const Statement *statement, GnuReading *reading);

/* The number of the run that holds a byte of a literal, and where some bytes were spelled. */
size_t literal_run(const Literal *literal, uint32_t offset);
FilePlace literal_place(const Literal *literal, uint32_t offset, uint32_t length);

/* gnu_read, with GnuReading.is_as_built. */
void gnu_read_as_built(Arena *arena, const Statement *statement, GnuReading *reading);

/* Where the user spelled what a finding points at. */
FilePlace gnu_finding_place(const GnuReading *reading, const Finding *finding);

/* A place that uses the macro in which `place` is; no file if it is in none. */
FilePlace gnu_finding_use(const Statement *statement, FilePlace place);

#endif
