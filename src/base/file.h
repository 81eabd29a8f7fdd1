/* Whole files. Each function returns NULL, or the reason that it failed, such as "Is a directory".
 * Both are safe to call from several threads. */
#ifndef INLAY_BASE_FILE_H
#define INLAY_BASE_FILE_H

#include "base/text.h"

/* Reads a file of at most `limit` bytes, or standard input if `path` is NULL. The text is followed
 * by TEXT_PADDING zero bytes. */
const char *file_read(Arena *arena, const char *path, size_t limit, Text *text);

/* Replaces a file in one step, so that a failure leaves the old one. An existing file keeps its
 * permissions, a symbolic link is followed, and a device or a pipe is written in place. */
const char *file_write(Arena *arena, const char *path, Text text);

#endif
