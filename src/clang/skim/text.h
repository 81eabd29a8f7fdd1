/* Files as the skim keeps them from one unit to the next: cut into tokens once, with each spelling
 * made an atom, and each branch of a conditional linked to the next. */
#ifndef INLAY_CLANG_SKIM_TEXT_H
#define INLAY_CLANG_SKIM_TEXT_H

#include "c/directives.h"
#include "c/macros.h"

/* A token's origin is its file's plus its offset, or a hash of those if it was made up. */
enum {
    SKIM_SYSTEM =
        TOKEN_HOST_FLAG, /* it was spelled in a system header, or a macro of one gave it */
    SKIM_COUNTED = SKIM_SYSTEM << 1,    /* __COUNTER__ gave part of it */
    SKIM_DIRECTIVE = SKIM_COUNTED << 1, /* it stands for a whole line, or for the end of the file */
};

typedef struct SkimDirective {
    CDirective kind;
    uint32_t next_branch; /* an index among the file's tokens */
    AtomRange line;       /* after the directive's name */
    bool is_read;         /* as a definition, into: */
    CMacro macro;
} SkimDirective;

/* Why Clang may read a file otherwise than it is cut up here. */
enum {
    DOUBT_ALWAYS = 1,
    DOUBT_TRIGRAPH = 2,
    DOUBT_NEW_LITERAL = 4, /* a digit separator, or a prefix other than L */
};

typedef struct SkimText {
    Text text;
    uint32_t origin;
    AtomTokens tokens;
    unsigned doubts;
} SkimText;

/* `text` is padded, and lasts as long as the arena. */
SkimText *skim_text(Arena *arena, Lexicon *lexicon, Text text, uint32_t origin);

static inline SkimDirective *directive_of(const AtomToken *token)
{
    return token->other;
}

static inline uint64_t skim_mix(uint64_t hash, uint64_t value)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    hash = (hash ^ value) * golden_ratio + 1;
    return hash ^ hash >> 32;
}

#endif
