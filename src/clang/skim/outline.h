/* A unit of C as a list of declarations, and the names that tie them together. C is not parsed:
 * where it is not plain what a declaration declares or mentions, both sets are made larger. */
#ifndef INLAY_CLANG_SKIM_OUTLINE_H
#define INLAY_CLANG_SKIM_OUTLINE_H

#include "clang/skim/unit.h"

typedef enum NameSpace {
    SPACE_ORDINARY,
    SPACE_TAG,
    SPACE_MEMBER,
} NameSpace;

typedef struct Meaning {
    ARRAY(size_t) declarers[SPACE_MEMBER]; /* in order. Of a tag, those that define it */
    size_t introducer;                     /* the first declaration to name the tag, plus one */
    bool is_type;
    size_t listed[SPACE_MEMBER + 1];   /* the last list of mentions to have it */
    size_t followed[SPACE_MEMBER + 1]; /* the last search to follow it */
} Meaning;

typedef struct Mention {
    const Atom *name;
    NameSpace space;
    const Atom *pointer; /* the member, if this is only the type that a member points to */
} Mention;

typedef ARRAY(Mention) Mentions;

typedef struct SkimDeclaration {
    size_t begin; /* in the output */
    size_t body;  /* a function's opening brace; otherwise the end */
    size_t end;
    SkimInclusion *inclusion; /* in which it starts */
    const Cut *at_begin;      /* each of these is NULL if that is within a macro */
    const Cut *in_body;
    const Cut *at_end;
    uint64_t pragmas;   /* a hash of those, and of what is not understood, up to its end */
    bool is_understood; /* it declares a name or a tag, or is known to need none */
    bool has_statement;
    bool is_file_scope_asm;
    bool is_wanted; /* libclang is to read all of it */

    /* Filled as they are needed. */
    bool is_indexed;
    Mentions mentions; /* outside its body */
    uint64_t hash;     /* likewise */
    size_t visit;
} SkimDeclaration;

typedef struct Outline {
    Skim *skim;
    const AtomToken *tokens;
    ARRAY(SkimDeclaration) declarations;
    size_t stamp; /* counts lists of mentions and searches */
} Outline;

/* skim/outline.c */

/* Whether the keyword at that index of the output may start a statement, and is not a label. */
bool skim_is_statement(const Skim *skim, size_t keyword);

/* For a unit that has been read to its end. */
Outline outline_make(Skim *skim);

Meaning *outline_meaning(Outline *outline, Atom *name);

/* Where the name is, or would be, after `struct`, `union` or `enum`. */
size_t outline_tag_name(const Outline *outline, size_t keyword);

/* skim/meaning.c */

const Mentions *outline_head_mentions(Outline *outline, SkimDeclaration *declaration);
Mentions outline_body_mentions(Outline *outline, const SkimDeclaration *declaration);

/* A hash of its tokens, up to any body. */
uint64_t outline_spelling(const Outline *outline, const SkimDeclaration *declaration);

/* Equal in two units only if the declaration is spelled by the same tokens from the same places,
 * and all that it can refer to is declared alike. */
uint64_t outline_fingerprint(Outline *outline, SkimDeclaration *declaration);

/* skim/thinning.c */

/* Blanks, in headers, what no wanted declaration needs. */
Thinning outline_thin(Outline *outline);

#endif
