/* Files as the skim keeps them from one unit to the next: cut into tokens once, with each spelling
 * made an atom, and each branch of a conditional linked to the next. */
#ifndef INLAY_CLANG_SKIM_TEXT_H
#define INLAY_CLANG_SKIM_TEXT_H

#include "base/map.h"

typedef enum AtomRole {
    ATOM_END,
    ATOM_STRANGE, /* Clang may read it otherwise, as it does a digraph */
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
    ATOM_DEFINED,
    ATOM_VA_OPT,
    ATOM_ASM,
    ATOM_STRUCT, /* or `union` */
    ATOM_ENUM,
    ATOM_TYPEDEF,
    ATOM_SPECIFIER,
    ATOM_ATTRIBUTE, /* a specifier with an operand in parentheses, which declares nothing */
    ATOM_LEAD,      /* a keyword that may come before a statement */
} AtomRole;

/* There is one for each spelling. */
typedef struct Atom {
    /* These are for one unit. */
    const struct SkimMacro *macro;
    struct Meaning *meaning;
    bool is_expanding;
    bool is_system_macro;

    uint8_t role;
    uint64_t hash;
    Text text;
} Atom;

enum {
    SKIM_SPACED = 1,
    SKIM_PAINTED = 2,   /* it named a macro while that was being expanded, and so never expands */
    SKIM_SYSTEM = 4,    /* it was spelled in a system header, or came through a macro of one */
    SKIM_COUNTED = 8,   /* __COUNTER__ gave part of it */
    SKIM_VAGUE = 16,    /* Clang may spell it otherwise, as with __TIME__ */
    SKIM_DIRECTIVE = 32 /* it stands for a whole line, or for the end of the file */
};

typedef struct SkimToken {
    union {
        Atom *atom;
        struct SkimDirective *directive;
    };
    uint32_t origin; /* its file's origin plus its offset; a hash of those if it was made up */
    uint16_t flags;
    uint16_t parameter; /* from 1, in the body of a macro */
} SkimToken;

typedef ARRAY(SkimToken) SkimTokens;

typedef struct SkimRange {
    const SkimToken *next;
    const SkimToken *end;
} SkimRange;

typedef enum SkimDirectiveKind {
    SKIM_DEFINE,
    SKIM_INCLUDE,
    SKIM_IF,
    SKIM_IFDEF,
    SKIM_IFNDEF,
    SKIM_ENDIF,
    SKIM_ELSE,
    SKIM_ELIF,
    SKIM_ELIFDEF,
    SKIM_ELIFNDEF,
    SKIM_UNDEF,
    SKIM_INCLUDE_NEXT,
    SKIM_PRAGMA,
    SKIM_LINE,
    SKIM_WARNING,
    SKIM_IDENT,
    SKIM_OTHER,
    SKIM_FILE_END,
} SkimDirectiveKind;

typedef struct SkimDirective {
    SkimDirectiveKind kind;
    uint32_t next_branch; /* an index among the file's tokens */
    SkimRange line;       /* after the directive's name */
    const struct SkimMacro *macro;
} SkimDirective;

/* Why Clang may read a file otherwise than it is cut up here. */
enum {
    DOUBT_ALWAYS = 1,
    DOUBT_TRIGRAPH = 2,
    DOUBT_NEW_LITERAL = 4, /* a raw string or a digit separator */
};

typedef struct SkimText {
    Arena *arena; /* that holds it */
    Text text;
    uint32_t origin;
    SkimTokens tokens;
    unsigned doubts;
} SkimText;

typedef struct Lexicon {
    Arena *arena;
    Map atoms;
    Atom *marks[UINT8_MAX + 1]; /* those of one byte */
} Lexicon;

void skim_lexicon_start(Arena *arena, Lexicon *lexicon);

/* It is strange unless the spelling is one token. */
Atom *skim_atom(Lexicon *lexicon, Text spelling);

/* `text` is padded, and lasts as long as the arena. */
SkimText *skim_text(Arena *arena, Lexicon *lexicon, Text text, uint32_t origin);

static inline bool skim_is_name(const Atom *atom)
{
    return atom->role >= ATOM_NAME;
}

static inline uint64_t skim_mix(uint64_t hash, uint64_t value)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    hash = (hash ^ value) * golden_ratio + 1;
    return hash ^ hash >> 32;
}

#endif
