/* A small preprocessor, for what a function's signature and constants need to know about the C
 * around them. It follows conditionals, macros and quoted includes, and has no system headers. It
 * reports nothing: what it gets wrong, the compiler's assertions catch. */
#ifndef INLAY_READ_SCOPE_PREPROCESSOR_H
#define INLAY_READ_SCOPE_PREPROCESSOR_H

#include "base/words.h"
#include "c/tracer.h"
#include "isa/variant.h"
#include "read/inlay/inlay.h"

/* What a build says beyond its target. All zeros is nothing. */
typedef struct CSettings {
    Words definitions; /* each as -D takes it */
    Words directories; /* where headers are looked for */
} CSettings;

/* A file, and what every reading of it shares. */
typedef struct CFile {
    Sources *sources;
    const Passage *passage;
    const char *path; /* beside which its headers are */
    const InlayFile *inlay;
    const CSettings *settings;
    Map *headers; /* their passages, by path */
} CFile;

/* A directive or a declaration of the file's own, which a header may have to repeat. */
typedef struct CExcerpt {
    Span span;
    ARRAY(Text) names; /* that it defines; none for an #include */
} CExcerpt;

enum {
    /* Tokens that macros may make, beyond one for each byte of the file and its headers. */
    C_EXPANSION_LIMIT = 1 << 20
};

/* Stands among the tokens for a `#pragma pack`. */
extern const char c_packing_token[];

typedef struct Preprocessor {
    Arena *arena;
    CFile *file;
    const Target *target;
    Tracer *tracer;
    Map included;
    Location now;     /* in the file: macros are as they were here */
    Span overrun;     /* the use of a macro that spent the last of the budget */
    CTokens tokens;   /* of the file and its headers, without inlay's constructs */
    bool *is_reached; /* for each of the file's marks */
    ARRAY(CExcerpt) excerpts;
    const char *unread; /* about a header that may hold what is not known, or NULL */
} Preprocessor;

void preprocess(CFile *file, const Target *target, Preprocessor *preprocessor);

/* The tokens of some text, with the macros that are defined at `at` expanded. */
CTokens preprocess_text(Preprocessor *preprocessor, const Passage *text, Location at);

/* The value of a condition, as #if takes it, before any file is read. */
bool holds_in_build(Sources *sources, const CSettings *settings, const char *condition);

/* macros.c */

Tracer *start_macros(Arena *arena);

/* Whether macros have stopped expanding, for making more than C_EXPANSION_LIMIT allows. */
bool is_overrun(const Preprocessor *preprocessor);

/* `line` is what follows `#define` or `#undef`. */
void define_macro(Preprocessor *preprocessor, CTokens line, bool is_defined);
bool is_macro(const Preprocessor *preprocessor, Text name);
bool macro_is(const Preprocessor *preprocessor, const char *name, const char *value);

/* A token that comes from a macro is given the span of the outermost use. */
void expand_macros(Preprocessor *preprocessor, CTokens tokens, CTokens *expanded);

/* The value of the condition of an #if. */
bool holds_now(Preprocessor *preprocessor, CTokens condition);

#endif
