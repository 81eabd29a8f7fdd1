/* What earlier readings of a project gave, so that after an edit only the jobs that read the edited
 * files are parsed again. */
#ifndef INLAY_CLANG_ARCHIVE_H
#define INLAY_CLANG_ARCHIVE_H

#include "clang/job.h"

struct ReadingArchive {
    Arena *arena;
    Toolchains toolchains; /* so that no compiler is asked twice */
    Map records;           /* of each job, the latest first */
    Map texts;             /* every draft that there has been, once each */
    Map versions;          /* the drafts that are now in force, by the marks of their files */
};

/* Before each reading. */
void archive_take_drafts(ReadingArchive *archive, const FileDrafts *drafts);

/* In a worker: puts before a job's result the marks of the files that it read. */
Text archive_wrap(Arena *arena, const FileMarks *marks, Text result);

/* Keeps what archive_wrap gave, and returns the result in it. */
Text archive_keep(ReadingArchive *archive, const Job *job, Text wrapped);

/* A result that was kept when the job's files were as they are now; or one with no start. */
Text archive_recall(const ReadingArchive *archive, const Job *job);

#endif
