/* Runs the compiler as a child that gets the signals which are sent to inlay. */
#ifndef INLAY_LAUNCH_PROCESS_H
#define INLAY_LAUNCH_PROCESS_H

#include "base/words.h"

#include <signal.h>

typedef enum Capture {
    CAPTURE_NOTHING,
    CAPTURE_OUTPUT,
    CAPTURE_MESSAGES, /* if inlay's standard error is a terminal, so is the child's */
} Capture;

typedef struct Outcome {
    const char *problem; /* why inlay could not do its job, or NULL */
    int wait_status;
    bool was_interrupted;
    Text captured;
} Outcome;

/* Holds back the signals that would end inlay. Returns the mask that lets them through again. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *released);

/* Signals are held both before and after. */
Outcome process_run(Arena *arena, const Words *command, Capture capture, const sigset_t *released);

/* Replaces this process, and so returns only with a problem. */
Outcome process_become(Arena *arena, const Words *command);

#endif
