/* Whole files. A function that can fail returns NULL, or the reason, such as "Is a directory".
 * All are safe to call from several threads. */
#ifndef INLAY_BASE_FILE_H
#define INLAY_BASE_FILE_H

#include "base/text.h"

/* Reads a file of at most `limit` bytes, or standard input if `path` is NULL. The text is followed
 * by TEXT_PADDING zero bytes. */
const char *file_read(Arena *arena, const char *path, size_t limit, Text *text);

/* The same, but it refuses what text_encoding_problem does. */
const char *file_read_text(Arena *arena, const char *path, size_t limit, Text *text);

/* A file that is read as it is used, so that the whole of it need never be in memory. */
typedef struct FileView {
    Text text; /* padded */
    bool is_mapped;
} FileView;

/* As file_read, which it falls back on for what is small or cannot be mapped. */
const char *file_view_open(Arena *arena, const char *path, size_t limit, FileView *view);
void file_view_close(FileView view);

/* For a reader of a mapped view to call as it goes: gives back the memory of the last few megabytes
 * of `so_far`. They are read again if they are used again. */
void file_view_evict(Text so_far);

/* Replaces a file in one step, so that a failure leaves the old one. An existing file keeps its
 * permissions, a symbolic link is followed, and a device or a pipe is written in place. */
const char *file_write(Arena *arena, const char *path, Text text);

typedef struct Output {
    const char *path;
    Text text;
} Output;

/* As file_write for each, but none is replaced unless all could be written, and if one then cannot
 * be replaced the others get their old text back. On a failure, `failed` is the index of the one
 * that the reason is about. */
const char *files_write(Arena *arena, const Output *outputs, size_t count, size_t *failed);

/* The reason for an errno value; NULL for zero. */
const char *file_reason(Arena *arena, int error);

#endif
