/* Finds the asm statements of C and C++ files. This folder is the only one that knows libclang,
 * which it loads when first asked. */
#ifndef INLAY_CLANG_PROJECT_H
#define INLAY_CLANG_PROJECT_H

#include "base/map.h"
#include "base/words.h"
#include "clang/compiler.h"
#include "clang/copy.h"
#include "clang/msvc.h"

/* Turns files that are not plain C into C. */
typedef struct Rewriter {
    void *context;
    /* Called in a worker process. NULL for a file that is plain; otherwise a derived passage, in
     * which the file's locations start at 1. Statements in text that it has made up are left out.
     */
    const Passage *(*rewrite)(void *context, Arena *arena, const char *path, Text text);
} Rewriter;

/* A text to be read in place of what a file holds. */
typedef struct FileDraft {
    const char *name; /* as the file is shown */
    Text text;
} FileDraft;

typedef ARRAY(FileDraft) FileDrafts;

/* Lets a project be read again with other drafts, parsing only the files that they bear on. Any
 * other change to a file goes unseen. */
typedef struct ReadingArchive ReadingArchive;

ReadingArchive *reading_archive_new(Arena *arena);

typedef struct Project {
    const char *target; /* --target, or NULL to take it from each command, else the host */
    Words build_dirs;   /* each holds a compile_commands.json */
    char *const *files; /* with a database, selects among its entries */
    size_t file_count;
    char *const *flags; /* added to each command */
    size_t flag_count;
    Rewriter rewriter;       /* may be all zeros */
    FileDrafts drafts;       /* of several for one file, the last counts */
    ReadingArchive *archive; /* may be NULL */
    /* If set, every use of every statement is delivered, rewritten ones too, and then a Copy that
     * is fit to be saved under this name. */
    const char *copy_path;
    bool omits_parts; /* of that Copy, which then tells only how the file is built */
    Words command;    /* without a database: the one that compiles the files, if there is one */
    /* What that command's compiler has said of itself, and `target` is then what it builds for.
     * If this is NULL, a compiler of that name is looked for in PATH and asked. */
    const CompilerFacts *facts;
    /* Only what may hold a statement that has not been met need be parsed, so errors in the rest of
     * the C go unreported. Not for use with a copy. Drafts turn it off. */
    bool may_skim;
} Project;

typedef enum Failure {
    FAILURE_OF_INPUT, /* the C does not parse */
    FAILURE_OF_TOOL,  /* an unreadable file, a broken database, an unknown target, a crash */
} Failure;

typedef struct ProjectVisitor {
    void *context;
    /* The statement lasts until this returns. One that is alike in every field but `use` is left
     * out after the first. */
    void (*statement)(void *context, const Statement *statement);
    /* `place` has no line, or no file, when there is none to give. */
    void (*failure)(void *context, Failure failure, FilePlace place, const char *message);
    /* Once for each file that was rewritten, with a name that opens it. This may be NULL. */
    void (*rewritten)(void *context, const char *file);
    /* What it points to lasts as long as the arena. */
    void (*copy)(void *context, const Copy *copy);
    /* Once for each function that has MSVC blocks. This and `statement` may be NULL. */
    void (*msvc)(void *context, const MsvcFunction *function);
    /* After all that a file gave, which is the `done`th of `total`. This may be NULL. */
    void (*finished)(void *context, const char *file, size_t done, size_t total);
    bool keeps_statements; /* what a statement points to lasts as long as the arena */
} ProjectVisitor;

/* Parses on every core, and calls the visitor from this thread, in the same order on every run.
 * A file that fails does not stop the others. Returns how many files were read. */
size_t project_read(Arena *arena, const Project *project, const ProjectVisitor *visitor);

#endif
