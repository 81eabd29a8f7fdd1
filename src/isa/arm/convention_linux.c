/* How Linux's EABI makes a system call, and the commoner calls that it numbers in its own way. */
#include "isa/arm/convention.h"

#define CORE(index) {.file = ARM_CORE, .number = (index), .size = ARM_WORD}

static const SystemCall calls[] = {
    {180, "-w----"}, /* pread64 */
    {181, "-r----"}, /* pwrite64 */
    {248, "-!"},     /* exit_group */
    {263, "-w"},     /* clock_gettime */
    {268, "---"},    /* tgkill */
    {281, "---"},    /* socket */
    {322, "-r--"},   /* openat */
    {358, "---"},    /* dup3 */
    {359, "w-"},     /* pipe2 */
    {384, "w--"},    /* getrandom */
    {385, "r-"},     /* memfd_create */
    {0},
};

const KernelConvention arm_linux = {
    .number = CORE(7),
    .result = CORE(0),
    .arguments = {CORE(0), CORE(1), CORE(2), CORE(3), CORE(4), CORE(5), CORE(6)},
    .calls = {classic_linux_calls, calls},
};
