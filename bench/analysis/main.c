/* Prints how many statements a compilation database has, and the CPU seconds that it takes to read,
 * assemble, analyse and check them all, once libclang has found them. */
#include "read/gnu/check.h"
#include "clang/project.h"

#include <stdio.h>
#include <time.h>

typedef struct Stopwatch {
    Arena scratch;
    size_t count;
    double seconds;
    bool has_failed;
} Stopwatch;

static double cpu_seconds(void)
{
    const double nanosecond = 1e-9;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * nanosecond;
}

static void time_statement(void *context, const Statement *statement)
{
    Stopwatch *stopwatch = context;
    if (!has_contract(statement) || statement->is_dead)
        return;
    double start = cpu_seconds();
    gnu_check(&stopwatch->scratch, statement, false);
    arena_reset(&stopwatch->scratch);
    stopwatch->seconds += cpu_seconds() - start;
    stopwatch->count++;
}

static void note_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    (void)failure;
    ((Stopwatch *)context)->has_failed = true;
    fprintf(stderr, "%s: %s\n", place.file ? place.file : "analysis", message);
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Project project = {.may_skim = true};
    Stopwatch stopwatch = {0};
    for (int i = 1; i < argc; i++)
        PUSH(&arena, &project.build_dirs, argv[i]);
    project_read(&arena, &project,
                 &(ProjectVisitor){&stopwatch, time_statement, .failure = note_failure});
    printf("%zu %f\n", stopwatch.count, stopwatch.seconds);
    return stopwatch.has_failed;
}
