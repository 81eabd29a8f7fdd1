/* An instruction that is encoded except for what is known only at run time.
 *
 * Its bytes are a run of chunks. A chunk is a constant with fields of run-time values XORed into
 * it, and may have a run-time length. An instruction set says what the values must satisfy, and may
 * compute further values from them in C. It writes no stores: whoever has a template's stencils
 * joins their chunks into wide words, or into a table. */
#ifndef INLAY_ISA_STENCIL_H
#define INLAY_ISA_STENCIL_H

#include "isa/target.h"

typedef enum HoleKind {
    HOLE_REGISTER, /* its value is the register's number; the witness gives the view */
    HOLE_NUMBER,   /* an immediate, or a whole displacement with its constant terms added */
    HOLE_LABEL,    /* a label or an `extern` address: the whole target or displacement */
} HoleKind;

/* A witness in the text of a line. That of a number or a label is an undefined symbol. */
typedef struct Hole {
    HoleKind kind;
    Span span;
    const char *value;  /* a C variable of type int64_t; NULL for a label */
    uint8_t fixed_bits; /* from `{x:i32}`; zero if the encoder may choose */
    bool is_unsigned;   /* from `{x:u8}` */
    bool is_extern;     /* of a label */
    const char *target; /* C that gives a label, or that address */
    const char *spelling;
    Location origin; /* in the file */
} Hole;

/* Bits `from` to `from + count` of a value, XORed in at bit `to` of a chunk. */
typedef struct StencilField {
    const char *value; /* a hole's, or a Derived's name */
    uint8_t from;
    uint8_t count;
    uint8_t to;
    bool is_clean; /* once the limits hold, the value has no other bits, and needs no mask */
} StencilField;

typedef struct Chunk {
    uint64_t bytes;           /* the first in the low bits */
    uint8_t size;             /* from 1 to 8; the most, if it varies */
    const char *varying_size; /* a Derived's name, or NULL. Bytes beyond it may be anything. */
    ARRAY(StencilField) fields;
    /* If not NULL, the runtime fills in this label when the code is committed. The kind is the name
     * of a constant in <inlay/jit.h>, and its field is `link_offset` bytes into the chunk. */
    const Hole *link;
    const char *link_kind;
    uint8_t link_offset;
    int64_t link_addend;
} Chunk;

static inline bool chunk_has_field(const Chunk *chunk, const StencilField *wanted)
{
    EACH (const StencilField, field, chunk->fields)
        if (field->value == wanted->value && field->from == wanted->from &&
            field->count == wanted->count && field->to == wanted->to)
            return true;
    return false;
}

/* What a hole's value must be. */
typedef struct Limit {
    const Hole *hole;
    int64_t least;
    int64_t most;
    uint8_t zero_bits; /* at its low end */
    uint64_t refused;  /* numbers below 64 that will not do: rsp as an index */
} Limit;

/* `const uint64_t name = expression;`. It has no branch, and is defined for every value. */
typedef struct Derived {
    const char *name;
    const char *expression;
} Derived;

/* Anything else that must hold, in C. */
typedef struct Demand {
    const Hole *hole; /* to blame */
    const char *condition;
    const char *complaint;
} Demand;

typedef struct Stencil {
    ARRAY(Limit) limits;
    ARRAY(Derived) derived; /* in order */
    ARRAY(Demand) demands;
    ARRAY(Chunk) chunks;
} Stencil;

typedef struct StencilRequest {
    Arena *arena;
    const Mode *mode;
    const Instruction *instruction; /* parsed with its witnesses, and not yet encoded */
    const Hole *holes;
    size_t hole_count;
    const char *prefix; /* for the names of derived values */
    /* One size for all values, and where possible only fields of the holes themselves: for
     * templates that are indexed as data. */
    bool wants_fixed_size;
    bool wants_short_branch;
} StencilRequest;

/* How a template picks a register at run time: `Rq(e)`. */
typedef struct Picker {
    const char *name;
    uint8_t file;
    uint8_t size;
    const char *witnesses; /* register names, with blanks between, to stand for it in a line */
} Picker;

typedef struct Stencils {
    const Picker *pickers; /* ends with no name */
    const char *machine;   /* the name of its inlay_jit_machine */

    /* False, with a diagnostic, if the instruction is wrong or has no field for a hole. */
    bool (*make)(const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics);
} Stencils;

#endif
