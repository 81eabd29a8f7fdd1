/* Lines of generated C, which expansion puts in the place of a construct. */
#ifndef INLAY_WRITE_CODE_H
#define INLAY_WRITE_CODE_H

#include "base/source.h"

/* A line of C with no directive and no `//` comment, so that lines can be joined. */
typedef struct CodeLine {
    const char *text;
    unsigned depth;  /* of indentation */
    Location origin; /* where a compiler's message should point; nowhere if any place will do */
    Span statement; /* of the user's, which stands in place of the text; nowhere if there is none */
} CodeLine;

typedef ARRAY(CodeLine) Code;

/* Start one with its arena and its code. */
typedef struct CodeWriter {
    Arena *arena;
    Code *code;
    unsigned depth;
} CodeWriter;

void write_line(CodeWriter *writer, Location origin, const char *format, ...) PRINTF_LIKE(3);
void open_brace(CodeWriter *writer, const char *head);
void close_brace(CodeWriter *writer);

/* Between the branches of an `if`. */
void write_else(CodeWriter *writer);

#endif
