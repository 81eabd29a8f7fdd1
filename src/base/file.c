#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
    SMALLEST_MAPPED = 256 * 1024,
    EVICTED_SIZE = 4 << 20, /* more than a page fault brings back of what lies behind it */
    LONGEST_REASON = 128,
};

const char *file_reason(Arena *arena, int error)
{
    if (!error)
        return NULL;
    char *reason = NEW_ARRAY(arena, char, LONGEST_REASON);
    return strerror_r(error, reason, LONGEST_REASON) == 0 ? reason : "Unknown error";
}

/* Returns zero or an errno value. */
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
        return file_reason(arena, errno);
    Buffer buffer = {.arena = arena};
    int error = read_all(file, limit, &buffer);
    if (path)
        close(file);
    if (error == EFBIG)
        return format_text(arena, "File is larger than the limit of %zu bytes", limit);
    if (!error)
        *text = buffer_text(&buffer);
    return file_reason(arena, error);
}

const char *file_read_text(Arena *arena, const char *path, size_t limit, Text *text)
{
    const char *reason = file_read(arena, path, limit, text);
    return reason ? reason : text_encoding_problem(*text);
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
