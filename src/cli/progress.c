#include "cli/progress.h"

#include "write/report/excerpt.h"

#include <stdlib.h>
#include <time.h>

#define ERASE_LINE "\r\033[K"

static const double usual_delay = 1.5;
static const double nanosecond = 1e-9;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec * nanosecond);
}

static double delay(void)
{
    const char *chosen = getenv("INLAY_PROGRESS_DELAY");
    char *end = NULL;
    double seconds = chosen ? strtod(chosen, &end) : 0;
    return chosen && end != chosen && !*end ? seconds : usual_delay;
}

Progress progress_start(void)
{
    return (Progress){.is_wanted = takes_escapes(stderr), .due = now() + delay()};
}

void progress_show(Progress *progress, size_t done, size_t total)
{
    if (!progress->is_wanted || now() < progress->due)
        return;
    progress->is_shown = true;
    fprintf(stderr, ERASE_LINE "checked %zu of %zu files", done, total);
    fflush(stderr);
}

void progress_clear(Progress *progress)
{
    if (!progress->is_shown)
        return;
    progress->is_shown = false;
    fputs(ERASE_LINE, stderr);
    fflush(stderr);
}
