/* Where text came from. Every byte that a job reads has a Location: one number, unique across the
 * job's passages. A passage is either original (a file, an asm template) or derived (a macro's
 * expansion, a template with its operands filled in). A derived passage records where each of its
 * pieces was copied from, so any token leads back to the place where someone spelled it. */
#ifndef INLAY_BASE_SOURCE_H
#define INLAY_BASE_SOURCE_H

#include "base/text.h"

/* Zero is nowhere. */
typedef uint32_t Location;

typedef struct Span {
    Location begin;
    Location end;
} Span;

/* A piece of a derived passage. It runs to the next piece. */
typedef struct Piece {
    uint32_t offset;
    Span from;
    bool verbatim; /* copied byte for byte; otherwise each of its bytes stands for all of `from` */
} Piece;

typedef struct Passage {
    Text text; /* followed by TEXT_PADDING zero bytes */
    Location start;
    const char *name;    /* of an original */
    const Piece *pieces; /* of a derived passage */
    size_t piece_count;
    Span use;                    /* of a derived passage: the macro call that it expands, if any */
    ARRAY(uint32_t) line_starts; /* filled when first needed */
} Passage;

/* Start one as `Sources sources = {.arena = arena}`. */
typedef struct Sources {
    Arena *arena;
    ARRAY(Passage *) passages;
    /* Of a part of the job that is freed apart: the job's own, which these go on from. Outside the
     * part, a span means nothing until sources_spelling has led it back. */
    const struct Sources *outer;
} Sources;

enum {
    SOURCES_SIZE_LIMIT = 1 << 30
};

/* `text` must be padded as buffer_text pads. NULL once the job has SOURCES_SIZE_LIMIT bytes. */
const Passage *sources_add(Sources *sources, const char *name, Text text);

/* Builds a derived passage piece by piece. Start one with derivation_start. */
typedef struct Derivation {
    Buffer buffer;
    ARRAY(Piece) pieces;
} Derivation;

Derivation derivation_start(const Sources *sources);
void derivation_copy(Derivation *derivation, Text text, Location from);
void derivation_substitute(Derivation *derivation, Text text, Span from);

/* Copies `text` if it is as long as `from`, and substitutes it otherwise. */
void derivation_add_spelled(Derivation *derivation, Text text, Span from);

/* NULL as for sources_add. */
const Passage *sources_add_derived(Sources *sources, Derivation *derivation, Span use);

/* NULL for nowhere. */
const Passage *sources_passage(const Sources *sources, Location location);

Text sources_text(const Sources *sources, Span span);

/* The same tokens in the original passage that spells them. If its ends were spelled apart, the
 * result is the part that starts it. */
Span sources_spelling(const Sources *sources, Span span);

/* The macro call in `passage` whose expansion holds `span`, however deeply; `span` itself if it is
 * in no expansion. */
Span sources_outermost_use(const Sources *sources, Span span, const Passage *passage);

/* A place in a file as an editor shows it. Lines and columns count from 1, columns in bytes. */
typedef struct FilePlace {
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t length; /* of the token, within the line */
} FilePlace;

/* A line of an original passage, without its ending; empty if there is no such line. */
Text sources_line(const Sources *sources, const Passage *passage, uint32_t number);

/* Where `span` was spelled; `line`, if not NULL, receives that line without its ending. */
FilePlace sources_file_place(const Sources *sources, Span span, Text *line);

#endif
