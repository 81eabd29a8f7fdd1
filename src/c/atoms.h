/* Tokens made small, for code that passes over millions of them. Each spelling is kept once, as an
 * atom, so tokens are compared and their macros found without a search. */
#ifndef INLAY_C_ATOMS_H
#define INLAY_C_ATOMS_H

#include "base/map.h"
#include "c/tokens.h"

typedef enum AtomRole {
    ATOM_END,
    ATOM_STRANGE, /* a compiler may cut it up otherwise, or refuse it */
    ATOM_NUMBER,
    ATOM_CHARACTER,
    ATOM_STRING,
    ATOM_MARK, /* a punctuator that is none of the following */
    ATOM_OPEN,
    ATOM_CLOSE,
    ATOM_OPEN_BRACKET,
    ATOM_CLOSE_BRACKET,
    ATOM_OPEN_BRACE,
    ATOM_CLOSE_BRACE,
    ATOM_SEMICOLON,
    ATOM_COMMA,
    ATOM_COLON,
    ATOM_STAR,
    ATOM_EQUALS,
    ATOM_MEMBER, /* `.` or `->` */
    ATOM_HASH,
    ATOM_PASTE,
    ATOM_ELLIPSIS,

    /* The rest are all names to the preprocessor. */
    ATOM_NAME,
    ATOM_VA_OPT,
    ATOM_ASM,
    ATOM_STRUCT, /* or `union` */
    ATOM_ENUM,
    ATOM_TYPEDEF,
    ATOM_SPECIFIER,
    ATOM_ATTRIBUTE, /* a specifier with an operand in parentheses, which declares nothing */
    ATOM_LEAD,      /* a keyword that may come before a statement */
    ATOM_ROLE_COUNT,
} AtomRole;

typedef struct Atom {
    const struct CMacro *macro;
    struct Meaning *meaning; /* for a reader of declarations */
    uint16_t macro_flags;    /* for each token that its macro gives */
    uint16_t parameter;      /* its number from 1, while a definition is read */
    bool is_expanding;
    bool is_used; /* its macro has been looked for, since a host last cleared this */
    uint8_t role;
    uint8_t kind; /* a CTokenKind */
    uint64_t hash;
    Text text; /* followed by a zero byte */
} Atom;

enum {
    TOKEN_SPACED = 1,
    TOKEN_PAINTED = 2,   /* it named a macro while that was being expanded, and so never expands */
    TOKEN_VAGUE = 4,     /* a compiler may spell it otherwise, as with __TIME__ */
    TOKEN_HOST_FLAG = 8, /* the first of those that only a host knows */
};

typedef struct AtomToken {
    union {
        Atom *atom;
        void *other; /* in a token that a host keeps to itself */
    };
    uint32_t origin; /* where it is from, in the host's terms */
    uint16_t flags;
    uint16_t use; /* in the body of a macro: see macros.h */
} AtomToken;

typedef ARRAY(AtomToken) AtomTokens;

typedef struct AtomRange {
    const AtomToken *next;
    const AtomToken *end;
} AtomRange;

typedef struct Lexicon {
    Arena *arena;
    Map atoms;
    Atom *short_atoms[UINT8_MAX + 1]; /* those of one byte */
} Lexicon;

Lexicon *lexicon_new(Arena *arena);

/* NULL if there is no such atom yet. */
Atom *lexicon_find(const Lexicon *lexicon, Text spelling);

Atom *atom_of_token(Lexicon *lexicon, const CToken *token);

/* It is strange unless the spelling is one token. */
Atom *atom_of_text(Lexicon *lexicon, Text spelling);

/* What follows the last token. Its origin is zero. */
AtomToken end_token(void);

static inline bool is_name(const Atom *atom)
{
    return atom->role >= ATOM_NAME;
}

static inline AtomRange range_of(const AtomTokens *tokens, size_t begin, size_t end)
{
    return begin < end ? (AtomRange){tokens->items + begin, tokens->items + end} : (AtomRange){0};
}

static inline size_t range_length(AtomRange range)
{
    return range.next == range.end ? 0 : (size_t)(range.end - range.next);
}

static inline bool range_starts_with(AtomRange range, AtomRole role)
{
    return range.next != range.end && range.next->atom->role == role;
}

#endif
