/* inlay removes the directory itself before it ends. In case it is killed first, a janitor process
 * waits on a pipe, which only inlay's death closes, and then does the same. */
#include "launch/scratch.h"

#include "clang/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NAME_ATTEMPTS = 1000,
    OPEN_DIRECTORIES = 16,
};

void scratch_fail(Scratch *scratch, const char *action, const char *path, const char *reason)
{
    if (!scratch->problem)
        scratch->problem = format_text(scratch->arena, "cannot %s '%s': %s", action, path, reason);
}

static const char *temporary_directory(Arena *arena)
{
    const char *chosen = getenv("TMPDIR");
    const char *path = path_resolve(arena, chosen ? chosen : "");
    bool is_usable =
        *path == '/' && text_is_plain(text_of(path), "/._-+") && access(path, W_OK | X_OK) == 0;
    return is_usable ? path : path_resolve(arena, "/tmp");
}

/* A name that anyone can foresee is safe, as only a directory that this call makes is used. */
static bool make_directory(Scratch *scratch, uint64_t key)
{
    const char *parent = temporary_directory(scratch->arena);
    for (unsigned attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        scratch->path =
            format_text(scratch->arena, "%s/inlay-%016" PRIx64 "-%03u", parent, key, attempt);
        if (mkdir(scratch->path, S_IRWXU) == 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    scratch_fail(scratch, "make", scratch->path, strerror(errno));
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

/* Links lead to the user's files, and FTW_PHYS keeps the walk from following them. */
static void remove_directory(Scratch *scratch)
{
    if (scratch->before_removal)
        scratch->before_removal(scratch, scratch->context);
    nftw(scratch->path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static _Noreturn void be_janitor(Scratch *scratch, int lifeline)
{
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    char byte;
    while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
        continue;
    remove_directory(scratch);
    _exit(0);
}

static void start_janitor(Scratch *scratch)
{
    int ends[2];
    if (pipe(ends) != 0)
        return;
    scratch->janitor = fork();
    if (scratch->janitor == 0) {
        close(ends[1]);
        be_janitor(scratch, ends[0]);
    }
    /* In a group of its own, it outlives a SIGKILL to the whole build. */
    if (scratch->janitor > 0)
        setpgid(scratch->janitor, scratch->janitor);
    close(ends[0]);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    scratch->lifeline = ends[1];
}

bool scratch_open(Scratch *scratch, uint64_t key)
{
    scratch->released = signals_hold();
    if (!make_directory(scratch, key)) {
        signals_release(&scratch->released);
        return false;
    }
    scratch->lifeline = -1;
    start_janitor(scratch);
    return true;
}

void scratch_close(Scratch *scratch)
{
    remove_directory(scratch);
    if (scratch->janitor > 0) {
        kill(scratch->janitor, SIGKILL);
        waitpid(scratch->janitor, NULL, 0);
    }
    if (scratch->lifeline >= 0)
        close(scratch->lifeline);
    signals_release(&scratch->released);
}

void scratch_write(Scratch *scratch, const char *path, Text text, const char *original)
{
    FILE *file = fopen(path, "wbx");
    bool is_written = file && fwrite(text.start, 1, text.length, file) == text.length;
    if ((file && fclose(file) != 0) || !is_written)
        scratch_fail(scratch, "write", path, strerror(errno));
    struct stat status;
    if (is_written && original && stat(original, &status) == 0)
        utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
}

Outcome scratch_run(Scratch *scratch, const Words *command, Capture capture)
{
    if (scratch->problem)
        return (Outcome){.captured = text_of("")};
    Outcome outcome = process_run(scratch->arena, command, capture, &scratch->released);
    scratch->problem = outcome.problem;
    return outcome;
}
