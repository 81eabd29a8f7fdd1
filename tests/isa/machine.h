/* A processor, real or emulated, on which code is run: a process of runner/ at the end of a socket.
 */
#ifndef INLAY_TESTS_ISA_MACHINE_H
#define INLAY_TESTS_ISA_MACHINE_H

#include "runner/protocol.h"
#include "suite.h"

#include <sys/types.h>

typedef struct Machine {
    Arena *arena;
    const Subject *subject;
    const char *folder;
    pid_t process; /* zero until it is needed */
    int socket;
    Extent extents[AREA_COUNT];
} Machine;

/* Builds and starts the subject's runner, or fails the test. */
void machine_open(Arena *arena, const Subject *subject, Machine *machine);
void machine_close(Machine *machine);

/* Makes the next run start a new process, which forgets any state that a State does not hold. */
void machine_reset(Machine *machine);

/* Turns each state into the one after the code. False if the runner died or never answered. */
bool machine_run(Machine *machine, Text code, State *states, size_t count);

#endif
