/* Every new text goes to a draft beside its file. Only when all the drafts are whole do they take
 * the files' places, which needs no more room. If one is refused even so, those before it are put
 * back. Signals wait until no draft is left. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_ATTEMPTS = 100,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
};

typedef struct Replacement {
    const char *path; /* with links followed; NULL if the output was written in place */
    bool exists;
    struct stat old;
    const char *draft; /* NULL unless there is such a file */
    Text old_text;     /* if it may have to be put back */
} Replacement;

/* This and the functions below return zero or an errno value. */
static int write_and_close(int file, Text text)
{
    int error = 0;
    while (text.length && !error) {
        ssize_t count = write(file, text.start, text.length);
        if (count >= 0)
            text = text_after(text, (size_t)count);
        else if (errno != EINTR)
            error = errno;
    }
    return close(file) == 0 || error ? error : errno;
}

/* Only root may give a file away, and some file systems have neither owners nor permissions. */
static void copy_ownership(int file, const struct stat *old)
{
    bool is_given =
        !fchown(file, old->st_uid, old->st_gid) || !fchown(file, (uid_t)-1, old->st_gid);
    (void)is_given;
    (void)fchmod(file, old->st_mode & PERMISSION_BITS);
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath, this also finds where a link leads if nothing is there yet. */
static const char *follow_links(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target)) > 0;)
        path = format_text(arena, "%.*s%.*s", *target == '/' ? 0 : folder_length(path), path,
                           (int)length, target);
    return path;
}

/* A file behind such a name is one that the shell has opened, perhaps to add to it. */
static bool names_descriptor(Text path)
{
    return text_is_among(path, "/dev/stdout /dev/stderr") || text_strip_prefix(&path, "/dev/fd/") ||
           text_strip_prefix(&path, "/proc/self/fd/");
}

/* Writes at once to what cannot be replaced. That may wait, so signals are not yet held. */
static int prepare(Arena *arena, const Output *output, Replacement *replacement)
{
    replacement->exists = stat(output->path, &replacement->old) == 0;
    if (!replacement->exists && errno != ENOENT)
        return errno;
    if (!names_descriptor(text_of(output->path)) &&
        (!replacement->exists || S_ISREG(replacement->old.st_mode))) {
        replacement->path = follow_links(arena, output->path);
        return 0;
    }
    int file = open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return file < 0 ? errno : write_and_close(file, output->text);
}

static int write_draft(Arena *arena, Text text, Replacement *replacement, size_t index)
{
    const char *path = replacement->path;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        const char *draft = format_text(arena, "%.*s.inlay-%ld-%zu-%d~", folder_length(path), path,
                                        (long)getpid(), index, attempt);
        int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (file < 0 && errno == EEXIST)
            continue;
        if (file < 0)
            return errno;
        replacement->draft = draft;
        if (replacement->exists)
            copy_ownership(file, &replacement->old);
        return write_and_close(file, text);
    }
    return EEXIST;
}

static int take_place(Replacement *replacement)
{
    if (replacement->draft && rename(replacement->draft, replacement->path) != 0)
        return errno;
    replacement->draft = NULL;
    return 0;
}

static void put_back(Arena *arena, Replacement *replacement, size_t index)
{
    if (replacement->path && !replacement->exists)
        unlink(replacement->path);
    else if (replacement->old_text.start &&
             !write_draft(arena, replacement->old_text, replacement, index))
        take_place(replacement);
}

static int replace_all(Arena *arena, const Output *outputs, Replacement *replacements, size_t count,
                       size_t *failed)
{
    for (*failed = 0; *failed < count; ++*failed) {
        Replacement *replacement = &replacements[*failed];
        int error =
            replacement->path ? write_draft(arena, outputs[*failed].text, replacement, *failed) : 0;
        if (error)
            return error;
    }
    for (*failed = 0; *failed < count; ++*failed) {
        int error = take_place(&replacements[*failed]);
        for (size_t i = 0; error && i < *failed; i++)
            put_back(arena, &replacements[i], i);
        if (error)
            return error;
    }
    return 0;
}

const char *files_write(Arena *arena, const Output *outputs, size_t count, size_t *failed)
{
    Replacement *replacements = NEW_ARRAY(arena, Replacement, count);
    for (*failed = 0; *failed < count; ++*failed) {
        Replacement *replacement = &replacements[*failed];
        int error = prepare(arena, &outputs[*failed], replacement);
        if (error)
            return file_reason(arena, error);
        if (replacement->path && replacement->exists && *failed + 1 < count &&
            file_read(arena, replacement->path, UINT_MAX, &replacement->old_text))
            replacement->old_text = (Text){0};
    }
    sigset_t all;
    sigset_t released;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &released);
    int error = replace_all(arena, outputs, replacements, count, failed);
    for (size_t i = 0; i < count; i++)
        if (replacements[i].draft)
            unlink(replacements[i].draft);
    sigprocmask(SIG_SETMASK, &released, NULL);
    return file_reason(arena, error);
}

const char *file_write(Arena *arena, const char *path, Text text)
{
    size_t failed;
    return files_write(arena, &(Output){path, text}, 1, &failed);
}
