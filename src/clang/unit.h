/* A parsed file: its declarations, macros and errors, and the way from libclang's locations to
 * places in the files as they are on disk. */
#ifndef INLAY_CLANG_UNIT_H
#define INLAY_CLANG_UNIT_H

#include "base/search.h"
#include "clang/job.h"

/* Text that was put into a file for a second parse. */
typedef struct InsertedRange {
    uint32_t offset; /* in the original */
    uint32_t begin;  /* in the patched text */
    uint32_t end;
} InsertedRange;

typedef struct PatchedFile {
    const Passage *original;
    const char *path;
    const ThinnedFile *thinned; /* what was patched, if not the original */
    Text text;
    ARRAY(InsertedRange) insertions; /* in order */
} PatchedFile;

typedef ARRAY(PatchedFile) PatchedFiles;

typedef struct Error {
    Location spelled;
    Location used; /* at the outermost macro */
    const char *message;
    bool is_about_asm;
    bool is_of_syntax; /* so Clang may have passed over what follows */
    bool is_excused;   /* it does not mean that the file is wrong */
} Error;

typedef struct Unit {
    Arena *arena;
    Worker *worker;
    const Job *job;
    PatchedFiles patched;
    const char *trial_text;                /* if it is parsed in place of the job's file */
    Text flag_macros;                      /* the toolchain's and the command's, as directives */
    ARRAY(struct CXUnsavedFile) unmuffled; /* see muffling.h */
    CXTranslationUnit translation;
    unsigned pointer_size;
    bool is_masked;                  /* it may read a file that has MSVC blocks */
    ARRAY(CXCursor) declarations;    /* at the top level, and every instantiated function */
    ARRAY(CXCursor) definitions;     /* of macros, in order */
    ARRAY(CXCursor) inclusions;      /* the directives, in order */
    ARRAY(CXSourceLocation) pragmas; /* that Clang does not know, in order */
    ARRAY(Error) errors;

    /* Filled as they are needed. */
    Map files;
    ARRAY(struct UnitFile *) located; /* those of the files that have a passage */
    struct Tracer *tracer;
    Map sites;
    Map field_offsets;
    Map redeclarations; /* of each function, by the key of its first; survey_unit notes them */
    Map uses;           /* of each function, by its name */
    CXSourceRangeList *skipped;
} Unit;

/* Has the macros of -D and -U as directives, of which Clang reads hundreds in the time that it
 * takes over ten flags. No place is in it. */
#define MACROS_FILE "/inlay/macros"

/* Takes a file's text as it was read, for all later parses. Returns its path. */
const char *unit_keep_file(Unit *unit, CXFile handle);

/* Both give zero for what is in no file. */
Location unit_spelled(Unit *unit, CXSourceLocation location);
Location unit_used(Unit *unit, CXSourceLocation location);

FilePlace unit_place(const Unit *unit, Span span);

/* The name of the file that spells a span, if that is a system header; otherwise NULL. */
const char *unit_system_file(Unit *unit, Span span);

/* The path by which libclang read a file, or NULL if it was included more than once. */
const char *unit_only_inclusion(Unit *unit, const Passage *passage);

/* NULL unless libclang reads the file at that path with blanks in it. */
const ThinnedFile *unit_thinned_file(const Unit *unit, const char *path);

/* Whether libclang read a blank there, in place of a token. */
bool unit_is_blanked(const Unit *unit, Location location);

/* Whether a location is in one of Clang's own headers, which the real compiler does not read. */
bool unit_is_foreign(Unit *unit, CXSourceLocation location);

#endif
