/* The names of an assembly: labels, numeric labels and equates. */
#ifndef INLAY_SYNTAX_SYMBOLS_H
#define INLAY_SYNTAX_SYMBOLS_H

#include "base/map.h"
#include "base/source.h"

/* `term` plus `constant`. An expression without symbols has no term and costs no allocation. */
typedef struct Expression {
    int64_t constant;
    const struct Term *term;
} Expression;

/* The start of a run of bytes whose length is already known. Layout moves anchors, and labels
 * move with them. */
typedef struct Anchor {
    uint32_t section;
    uint64_t offset; /* from the start of the section */
} Anchor;

typedef struct Position {
    const Anchor *anchor;
    uint64_t offset;
} Position;

typedef enum SymbolKind {
    SYMBOL_UNDEFINED,
    SYMBOL_LABEL,
    SYMBOL_EQUATE,
} SymbolKind;

typedef struct Symbol {
    Text name; /* the digits of a numeric label; "." for a use of the location counter */
    SymbolKind kind;
    bool is_numeric;
    bool is_conditional;     /* defined under an `.ifndef` or `.ifnotdef` that tests a symbol */
    bool is_final;           /* an equate that may not be set again */
    bool is_formula;         /* an equate whose symbols are looked at anew by each use (`.eqv`) */
    Span span;               /* its definition, or else its first use */
    Position position;       /* of a label */
    Expression value;        /* of an equate */
    const struct Term *term; /* the one term that stands for it, once it is used */
    const Expression *first_value; /* of an equate that was set again: what earlier uses get */
} Symbol;

/* Start one as `Symbols symbols = {.arena = arena}`. */
typedef struct Symbols {
    Arena *arena;
    Position here;    /* the start of the statement being read; the assembler keeps it current */
    bool keeps_names; /* a formula is being read, so equates are not replaced by their values */
    size_t mentions;  /* counts every look-up, so a reader can tell that a text named no symbol */
    Map by_name;
    Map by_number;
    Map register_aliases;
    ARRAY(Symbol *) all; /* in order of first mention */
} Symbols;

/* The symbol of that name, made if this is its first mention. */
Symbol *symbols_named(Symbols *symbols, Text name, Span span);

/* What `1f` or `1b` refers to. Defining `1:` is symbols_next_numeric. */
Symbol *symbols_numeric(Symbols *symbols, Text digits, bool forward, Span span);
Symbol *symbols_next_numeric(Symbols *symbols, Text digits, Span span);

/* A new label at `here`, for `.`. */
Symbol *symbols_here(Symbols *symbols, Span span);

/* What `.req` gave a name to: a register's own name, in padded text, and where that was spelled. */
typedef struct RegisterAlias {
    Text name;
    Location at;
} RegisterAlias;

/* NULL if the name is not one. */
static inline const RegisterAlias *symbols_register_alias(Symbols *symbols, Text name)
{
    const RegisterAlias *alias =
        symbols->register_aliases.count ? map_find(&symbols->register_aliases, name) : NULL;
    symbols->mentions += alias != NULL;
    return alias;
}

static inline uint64_t label_offset(const Symbol *label)
{
    return label->position.anchor->offset + label->position.offset;
}

#endif
