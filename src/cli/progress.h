/* One line on a terminal that counts the files of a long run. A log or a pipe gets nothing, so that
 * what is kept of a run is always the same. */
#ifndef INLAY_CLI_PROGRESS_H
#define INLAY_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

/* One that is all zeros never shows. */
typedef struct Progress {
    bool is_wanted;
    bool is_shown;
    double due; /* in seconds of the monotonic clock */
} Progress;

Progress progress_start(void);
void progress_show(Progress *progress, size_t done, size_t total);

/* Call this before anything else is printed. */
void progress_clear(Progress *progress);

#endif
