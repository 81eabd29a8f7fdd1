/* The preprocessor of the skim. It must give the tokens that libclang would read, so it never
 * guesses: at anything that it does not know, or that is an error, it gives up on the unit.
 *
 * c/macros.h traces every byte of the few tokens in a statement. This passes over millions, so its
 * tokens are small and its macros are found without a search. */
#ifndef INLAY_CLANG_SKIM_UNIT_H
#define INLAY_CLANG_SKIM_UNIT_H

#include "clang/job.h"
#include "clang/skim/text.h"

typedef struct Skim Skim;

typedef struct SkimFileUse {
    bool is_once;
    bool is_whole;        /* libclang is to read all of it that it has not read before */
    size_t reading_count; /* of the inclusions that gave more than directives */
    char *blanked;
} SkimFileUse;

/* A file or a directory, however it is named. */
typedef struct SkimFile {
    FileIdentity identity;
    bool is_directory;
    bool is_masked; /* libclang reads it without its MSVC blocks */
    SkimText *text; /* NULL until it is included, and for what is made up */
    size_t unit;    /* the last that included it */
    SkimFileUse in_unit;
} SkimFile;

typedef struct SkimMacro {
    SkimRange body;
    uint16_t parameter_count;
    bool takes_arguments;
    bool is_variadic;
    bool pastes;
    /* Of a built-in macro: false if it stands for nothing, and else it has replaced `token`. */
    bool (*evaluate)(Skim *skim, SkimToken *token);
} SkimMacro;

/* Tokens that are being read. A run with no macro is expanded on its own, and has an end. */
typedef struct TokenRun {
    SkimRange tokens;
    Atom *macro;
    SkimToken *pool_end; /* of what it and the runs below it need */
    uint16_t flags;      /* for each token */
} TokenRun;

/* What a worker keeps from one unit to the next. */
struct Skimmer {
    Lexicon lexicon;
    Map files;             /* by path, and by identity */
    Map made_up;           /* texts that are in no file */
    size_t unit;           /* counts them */
    SkimFile *main_file;   /* if its text lasts only as long as its unit */
    ARRAY(Atom *) touched; /* those that the last unit gave a macro or a meaning */
    SkimTokens output;
    SkimTokens pool; /* of arguments and replacements. It never grows, and nor do the next two */
    ARRAY(TokenRun) runs;
    ARRAY(struct SkimArgument) arguments;
    Buffer spelling;
};

typedef struct SearchDirectory {
    const char *path;
    const SkimFile *file;
    bool is_system;
} SearchDirectory;

typedef struct SkimInclusion {
    struct SkimInclusion *outer;
    SkimFile *file;
    const SkimText *text;
    const SkimToken *next;
    const char *path;      /* as libclang spells it */
    size_t next_directory; /* for #include_next; zero if it was not found in the search path */
    unsigned depth;
    uint16_t flags; /* for each token */
    bool is_read;   /* it has given more than directives */
    bool is_renumbered;
    uint32_t line; /* the number of the one at this offset: */
    uint32_t line_offset;
} SkimInclusion;

/* A place in a file at which no macro is being expanded. */
typedef struct SkimPlace {
    SkimInclusion *inclusion;
    const SkimToken *next;
    uint32_t barrier_count; /* of the pragmas and changes of file so far */
    uint32_t counter;
} SkimPlace;

/* There is one after each `;`, `{` and `}`, unless that is in the middle of a macro. */
typedef struct Cut {
    size_t index; /* in the output */
    SkimPlace first;
    SkimPlace last; /* after any directives */
} Cut;

typedef struct SkimPragma {
    size_t index; /* in the output */
    uint64_t hash;
} SkimPragma;

typedef struct SavedMacro {
    Atom *name;
    const SkimMacro *macro;
    bool is_system;
} SavedMacro;

typedef struct PreprocessorFlag {
    const char *name;
    const char *value;
} PreprocessorFlag;

struct Skim {
    Arena *arena;
    Worker *worker;
    const Job *job;
    Skimmer *skimmer;
    jmp_buf unsure;

    ARRAY(PreprocessorFlag) flags; /* the command's, then the toolchain's for its headers */
    ARRAY(SearchDirectory) directories;
    size_t first_angled;
    ARRAY(const SkimFile *) overlaid; /* one for each of the toolchain's overlays, or NULL */
    SkimInclusion *inclusion;         /* the innermost; NULL at the end */
    ARRAY(SavedMacro) saved;
    bool is_strict_c;
    unsigned doubts; /* those that apply in its dialect */

    SkimTokens *output; /* its end is also where arguments are expanded */
    TokenRun *run;      /* the innermost. The first of the skimmer's stands for the file */
    SkimToken *pool_end;
    unsigned isolation;  /* how many runs have no macro */
    unsigned call_depth; /* of the macros whose arguments are being read */
    uint16_t owed_flags; /* to the next token, from a macro's name */
    size_t budget;
    uint32_t use_origin; /* of the outermost macro's name */
    uint32_t counter;
    uint32_t barrier_count;

    ARRAY(Cut) cuts;
    ARRAY(SkimPragma) pragmas; /* that may change the meaning of what follows */
    ARRAY(size_t) keywords;    /* where `asm` is in the output */
};

static inline void skim_require(Skim *skim, bool is_known)
{
    if (!is_known)
        longjmp(skim->unsure, 1);
}

/* skim/directives.c */

/* Sets the predefined macros, and enters the job's file. */
void skim_start(Skim *skim);

/* Adds to the output, up to the semicolon after an asm keyword. False at the end of the unit. */
bool skim_advance(Skim *skim);

/* The next token of the innermost file, after any directives. */
SkimToken skim_take_written(Skim *skim);

void skim_set_macro(Skim *skim, Atom *name, const SkimMacro *macro);
void skim_obey_pragma(Skim *skim, SkimRange line);

/* skim/macros.c */

void skim_reserve_stacks(Skim *skim);

/* Gives up once the unit has cost more than any real one does. */
void skim_spend(Skim *skim, size_t work);

const SkimMacro *skim_read_macro(Skim *skim, Arena *arena, SkimRange line);

/* Whether the next token comes from a file. */
bool skim_is_idle(Skim *skim);

/* The next token as it is, and as expanded. */
SkimToken skim_take(Skim *skim);
SkimToken skim_next(Skim *skim);

/* Takes one token. False if that was a macro's name, whose replacement comes next. */
bool skim_step(Skim *skim, SkimToken *token);

/* Between these, the tokens come from `tokens`, and then have ATOM_END. */
void skim_isolate(Skim *skim, SkimRange tokens);
void skim_end_isolation(Skim *skim);

bool skim_is_defined(Skim *skim, const char *name);

/* skim/builtins.c */

void skim_define_builtins(Skim *skim);

/* Takes the parenthesis after an operator such as __has_include, and the one after its operand. */
void skim_expect(Skim *skim, AtomRole role);

/* skim/condition.c */

bool skim_holds(Skim *skim, SkimRange condition);

/* skim/headers.c */

void skim_set_search_path(Skim *skim);

/* Takes the name of a header and looks for it. The result has no file if it is not there. */
SkimInclusion skim_find_header(Skim *skim, bool is_next);
SkimInclusion skim_find_main_file(Skim *skim);

uint64_t skim_hash_of(const SkimFile *file);

/* Reads the file if that has not been done. */
void skim_enter(Skim *skim, SkimInclusion inclusion);

/* Text that is in no file, cut up once for all units. */
SkimText *skim_made_up(Skim *skim, const char *text);

/* skim/questions.c */

/* Clang's own predefined macros and then the toolchain's, as directives. */
const char *skim_predefined(Skim *skim);

/* Adds the directive that -D or -U stands for. */
void skim_write_macro_flag(Skim *skim, Buffer *text, char letter, const char *value);

/* Clang's value for a built-in macro, with an operand or with NULL. */
Atom *skim_ask(Skim *skim, const Atom *macro, const char *operand);

#endif
