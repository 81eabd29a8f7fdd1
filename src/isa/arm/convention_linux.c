/* The commoner system calls of Linux's EABI, and which of their arguments are addresses. */
#include "isa/arm/convention.h"

#define CORE(index) {.file = ARM_CORE, .number = (index), .size = ARM_WORD}

static const SystemCall calls[] = {
    {1, "-!"},       /* exit */
    {2, ""},         /* fork */
    {3, "-w-"},      /* read */
    {4, "-r-"},      /* write */
    {5, "r--"},      /* open */
    {6, "-"},        /* close */
    {10, "r"},       /* unlink */
    {11, "rrr"},     /* execve */
    {12, "r"},       /* chdir */
    {15, "r-"},      /* chmod */
    {19, "---"},     /* lseek */
    {20, ""},        /* getpid */
    {23, "-"},       /* setuid */
    {24, ""},        /* getuid */
    {29, ""},        /* pause */
    {33, "r-"},      /* access */
    {36, ""},        /* sync */
    {37, "--"},      /* kill */
    {38, "rr"},      /* rename */
    {39, "r-"},      /* mkdir */
    {40, "r"},       /* rmdir */
    {41, "-"},       /* dup */
    {42, "w"},       /* pipe */
    {45, "-"},       /* brk */
    {46, "-"},       /* setgid */
    {47, ""},        /* getgid */
    {49, ""},        /* geteuid */
    {50, ""},        /* getegid */
    {60, "-"},       /* umask */
    {63, "--"},      /* dup2 */
    {64, ""},        /* getppid */
    {66, ""},        /* setsid */
    {78, "ww"},      /* gettimeofday */
    {85, "rw-"},     /* readlink */
    {91, "--"},      /* munmap */
    {93, "--"},      /* ftruncate */
    {106, "rw"},     /* stat */
    {107, "rw"},     /* lstat */
    {108, "-w"},     /* fstat */
    {114, "-w-w"},   /* wait4 */
    {118, "-"},      /* fsync */
    {122, "w"},      /* uname */
    {125, "---"},    /* mprotect */
    {133, "-"},      /* fchdir */
    {146, "-r-"},    /* writev */
    {158, ""},       /* sched_yield */
    {162, "rw"},     /* nanosleep */
    {168, "b--"},    /* poll */
    {173, "!"},      /* rt_sigreturn */
    {174, "-rw-"},   /* rt_sigaction */
    {175, "-rw-"},   /* rt_sigprocmask */
    {180, "-w----"}, /* pread64 */
    {181, "-r----"}, /* pwrite64 */
    {183, "w-"},     /* getcwd */
    {192, "------"}, /* mmap2 */
    {224, ""},       /* gettid */
    {238, "--"},     /* tkill */
    {248, "-!"},     /* exit_group */
    {263, "-w"},     /* clock_gettime */
    {268, "---"},    /* tgkill */
    {281, "---"},    /* socket */
    {322, "-r--"},   /* openat */
    {358, "---"},    /* dup3 */
    {359, "w-"},     /* pipe2 */
    {384, "w--"},    /* getrandom */
    {385, "r-"},     /* memfd_create */
};

const KernelConvention arm_linux = {
    .number = CORE(7),
    .result = CORE(0),
    .arguments = {CORE(0), CORE(1), CORE(2), CORE(3), CORE(4), CORE(5), CORE(6)},
    .calls = calls,
    .call_count = COUNT_OF(calls),
};
