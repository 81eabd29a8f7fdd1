#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
    SMALLEST_MAPPED = 256 * 1024,
    EVICTED_SIZE = 4 << 20, /* more than a page fault brings back of what lies behind it */
    LONGEST_REASON = 128,
    NAME_ATTEMPTS = 100,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
};

static const char *reason_for(Arena *arena, int error)
{
    if (!error)
        return NULL;
    char *reason = NEW_ARRAY(arena, char, LONGEST_REASON);
    return strerror_r(error, reason, LONGEST_REASON) == 0 ? reason : "Unknown error";
}

/* This and the functions below return zero or an errno value. */
static int read_all(int file, size_t limit, Buffer *buffer)
{
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit)
            return EFBIG;
        RESERVE(buffer->arena, &buffer->bytes, (size_t)status.st_size + TEXT_PADDING);
    }
    while (buffer->bytes.count <= limit) {
        if (buffer->bytes.count == buffer->bytes.capacity)
            RESERVE(buffer->arena, &buffer->bytes, READ_SIZE);
        ssize_t count = read(file, buffer->bytes.items + buffer->bytes.count,
                             buffer->bytes.capacity - buffer->bytes.count);
        if (count > 0)
            buffer->bytes.count += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count ? errno : 0;
    }
    return EFBIG;
}

const char *file_read(Arena *arena, const char *path, size_t limit, Text *text)
{
    *text = text_of("");
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (file < 0)
        return reason_for(arena, errno);
    Buffer buffer = {.arena = arena};
    int error = read_all(file, limit, &buffer);
    if (path)
        close(file);
    if (error == EFBIG)
        return format_text(arena, "File is larger than the limit of %zu bytes", limit);
    if (!error)
        *text = buffer_text(&buffer);
    return reason_for(arena, error);
}

/* The file goes over a longer run of zero pages, which leaves its padding. */
static bool map_padded(int file, size_t size, Text *text)
{
    char *start = mmap(NULL, size + TEXT_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *text = (Text){start, size};
    if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED)
        return true;
    munmap(start, size + TEXT_PADDING);
    return false;
}

const char *file_view_open(Arena *arena, const char *path, size_t limit, FileView *view)
{
    struct stat status;
    bool is_large = path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_size >= SMALLEST_MAPPED && (uint64_t)status.st_size <= limit;
    int file = is_large ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    view->is_mapped = file >= 0 && map_padded(file, (size_t)status.st_size, &view->text);
    if (file >= 0)
        close(file);
    return view->is_mapped ? NULL : file_read(arena, path, limit, &view->text);
}

void file_view_close(FileView view)
{
    if (view.is_mapped)
        munmap((char *)view.text.start, view.text.length + TEXT_PADDING);
}

void file_view_evict(Text so_far)
{
    Text part = text_after(so_far, so_far.length > EVICTED_SIZE ? so_far.length - EVICTED_SIZE : 0);
    size_t into_page = (uintptr_t)part.start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)part.start - into_page, part.length + into_page, MADV_DONTNEED);
}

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

/* `old` is NULL if there is no such file yet. */
static int replace(Arena *arena, const char *path, const struct stat *old, Text text)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        const char *draft = format_text(arena, "%s.%ld-%d~", path, (long)getpid(), attempt);
        int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (file < 0 && errno == EEXIST)
            continue;
        if (file < 0)
            return errno;
        if (old)
            copy_ownership(file, old);
        int error = write_and_close(file, text);
        if (!error && rename(draft, path) != 0)
            error = errno;
        if (error)
            unlink(draft);
        return error;
    }
    return EEXIST;
}

const char *file_write(Arena *arena, const char *path, Text text)
{
    struct stat old;
    char resolved[PATH_MAX];
    if (stat(path, &old) != 0)
        return reason_for(arena, replace(arena, path, NULL, text));
    if (S_ISREG(old.st_mode) && realpath(path, resolved))
        return reason_for(arena, replace(arena, resolved, &old, text));
    int file = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    return reason_for(arena, file < 0 ? errno : write_and_close(file, text));
}
