/* One file to parse, and what a worker keeps from one file to the next. */
#ifndef INLAY_CLANG_JOB_H
#define INLAY_CLANG_JOB_H

#include "clang/libclang.h"
#include "clang/project.h"
#include "clang/toolchain.h"

typedef struct FileIdentity {
    uint64_t device;
    uint64_t inode;
} FileIdentity;

typedef struct ThinnedFile {
    const char *path;
    FileIdentity identity;
    Text original;
    const char *blanked; /* as long as the original */
} ThinnedFile;

/* Headers that libclang reads with some of their declarations blanked out. See skim.h. */
typedef struct Thinning {
    ARRAY(ThinnedFile) files;
    Words flags; /* that they need */
} Thinning;

/* A hash of the name by which a file is shown. */
typedef uint64_t FileMark;
typedef ARRAY(FileMark) FileMarks;

static inline FileMark file_mark(const char *name)
{
    return text_hash(text_of(name));
}

typedef struct Job {
    size_t number;    /* among the project's */
    const char *name; /* of the file, as it is shown */
    Entry entry;
    Command command;
    Toolchain *toolchain;
    const char *copy_path; /* Project.copy_path, made absolute */
    Thinning thinning;
    bool shuns_bulk; /* a parse is to fail as soon as it comes to a bulky header */
} Job;

typedef struct RewrittenFile {
    const char *path;
    const char *name;
    const Passage *passage;
    Text masked;    /* what libclang reads, if the passage has MSVC blocks */
    bool is_header; /* so any later file may include it */
    bool is_reported;
} RewrittenFile;

typedef struct Skimmer Skimmer;

typedef struct Worker {
    Arena arena;
    Arena job_arena;
    Arena scratch; /* for one macro expansion, or to rewrite one file */
    Paths paths;
    CXIndex index;
    CXTranslationUnit closed; /* to be freed before the next parse, if there is one */
    Sources sources;          /* every file in which a place was asked for */
    Map passages;             /* of those files, by path and by name */
    const Project *project;
    Map drafts;     /* the project's, by name */
    Map offered;    /* to its rewriter, by path */
    FileMarks read; /* by this job, if the project has an archive */
    ARRAY(RewrittenFile *) rewritten;
    const RewrittenFile *rewritten_main; /* the last file that was not a header */
    bool may_meet_targets; /* some file that was offered may have `#pragma GCC target` */
    Skimmer *skimmer;      /* NULL until a job is skimmed */
} Worker;

#endif
