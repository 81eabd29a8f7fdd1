/* The skim's reading of one unit. It must give the tokens that libclang would read, so it never
 * guesses: at anything that it does not know, or that is an error, it gives up on the unit. */
#ifndef INLAY_CLANG_SKIM_UNIT_H
#define INLAY_CLANG_SKIM_UNIT_H

#include "clang/job.h"
#include "clang/skim/text.h"

typedef struct Skim Skim;

typedef struct SkimFileUse {
    bool is_once;
    size_t reading_count; /* of the inclusions that gave more than directives */
    char *blanked;
} SkimFileUse;

/* A file or a directory, however it is named. */
typedef struct SkimFile {
    FileIdentity identity;
    const char *real_path; /* only if it has other hard links */
    bool is_directory;
    bool is_masked; /* libclang reads it without its MSVC blocks */
    SkimText *text; /* NULL until it is included, and for what is made up */
    size_t unit;    /* the last that included it */
    SkimFileUse in_unit;
} SkimFile;

/* What a worker keeps from one unit to the next. */
struct Skimmer {
    Lexicon *lexicon;
    Map files;             /* by path, and by identity */
    Map made_up;           /* texts that are in no file */
    Map asked;             /* the fingerprints */
    size_t unit;           /* counts them */
    SkimFile *main_file;   /* if its text lasts only as long as its unit */
    ARRAY(Atom *) touched; /* those that the last unit gave a macro or a meaning */
    AtomTokens output;
    Buffer path;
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
    const AtomToken *next;
    const char *path;      /* as libclang spells it */
    size_t next_directory; /* for #include_next; zero if it was not found in the search path */
    unsigned depth;
    uint16_t flags;       /* for each token */
    bool is_read;         /* it has given more than directives */
    uint32_t renumbering; /* a hash of the last #line, or zero */
    uint32_t line;        /* the number of the one at this offset: */
    uint32_t line_offset;
} SkimInclusion;

/* A place in a file at which no macro is being expanded. */
typedef struct SkimPlace {
    SkimInclusion *inclusion;
    const AtomToken *next;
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

typedef struct SkimDefinition {
    const Atom *name;
    const SkimInclusion *inclusion;
    const AtomToken *directive;
} SkimDefinition;

typedef struct SavedMacro {
    Atom *name;
    const CMacro *macro;
    uint16_t flags;
} SavedMacro;

typedef struct PreprocessorFlag {
    const char *name;
    const char *value;
} PreprocessorFlag;

struct Skim {
    MacroExpander macros;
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
    unsigned doubts; /* those that apply in its dialect */

    AtomTokens *output;
    uint32_t use_origin; /* of the outermost macro's name */
    uint32_t counter;
    uint32_t barrier_count;

    ARRAY(Cut) cuts;
    ARRAY(SkimDefinition) definitions;
    ARRAY(SkimPragma) pragmas;   /* that may change the meaning of what follows */
    uint64_t diagnostic_pragmas; /* a hash of those so far */
    uint64_t symbol_pragmas;     /* likewise */
    ARRAY(size_t) keywords;      /* where `asm` is in the output */
};

static inline void skim_require(Skim *skim, bool is_known)
{
    if (!is_known)
        longjmp(skim->unsure, 1);
}

/* Gives up once the unit has cost more than any real one does. */
static inline void skim_spend(Skim *skim, size_t work)
{
    skim_require(skim, macros_spend(&skim->macros, work));
}

static inline Atom *skim_atom(const Skim *skim, Text spelling)
{
    return atom_of_text(skim->macros.lexicon, spelling);
}

/* skim/walk.c */

/* Sets the predefined macros, and enters the job's file. */
void skim_start(Skim *skim);

/* Adds to the output, up to a semicolon after an asm keyword. False at the end of the unit. */
bool skim_advance(Skim *skim);

/* skim/directives.c */

/* Obeys the one at which the innermost file is. */
void skim_obey(Skim *skim);

void skim_set_macro(Skim *skim, Atom *name, const CMacro *macro);
void skim_obey_pragma(Skim *skim, AtomRange line);

/* skim/builtins.c */

void skim_define_builtins(Skim *skim);

/* skim/headers.c */

void skim_set_search_path(Skim *skim);

/* Takes the name of a header and looks for it. The result has no file if it is not there. */
SkimInclusion skim_find_header(Skim *skim, bool is_next);
SkimInclusion skim_find_main_file(Skim *skim);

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
