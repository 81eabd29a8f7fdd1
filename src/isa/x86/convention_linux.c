/* The commoner system calls of Linux on x86, and which of their arguments are addresses. */
#include "isa/x86/convention.h"

#define GENERAL(name, width) {.file = X86_GENERAL, .number = X86_##name, .size = (width)}

static const SystemCall calls_64[] = {
    {0, "-w-"},    /* read */
    {1, "-r-"},    /* write */
    {2, "r--"},    /* open */
    {3, "-"},      /* close */
    {4, "rw"},     /* stat */
    {5, "-w"},     /* fstat */
    {6, "rw"},     /* lstat */
    {7, "b--"},    /* poll */
    {8, "---"},    /* lseek */
    {9, "------"}, /* mmap */
    {10, "---"},   /* mprotect */
    {11, "--"},    /* munmap */
    {12, "-"},     /* brk */
    {13, "-rw-"},  /* rt_sigaction */
    {14, "-rw-"},  /* rt_sigprocmask */
    {15, "!"},     /* rt_sigreturn */
    {17, "-w--"},  /* pread64 */
    {18, "-r--"},  /* pwrite64 */
    {20, "-r-"},   /* writev */
    {21, "r-"},    /* access */
    {22, "w"},     /* pipe */
    {24, ""},      /* sched_yield */
    {32, "-"},     /* dup */
    {33, "--"},    /* dup2 */
    {34, ""},      /* pause */
    {35, "rw"},    /* nanosleep */
    {37, "-"},     /* alarm */
    {39, ""},      /* getpid */
    {41, "---"},   /* socket */
    {57, ""},      /* fork */
    {59, "rrr"},   /* execve */
    {60, "-!"},    /* exit */
    {61, "-w-w"},  /* wait4 */
    {62, "--"},    /* kill */
    {63, "w"},     /* uname */
    {74, "-"},     /* fsync */
    {77, "--"},    /* ftruncate */
    {79, "w-"},    /* getcwd */
    {80, "r"},     /* chdir */
    {81, "-"},     /* fchdir */
    {82, "rr"},    /* rename */
    {83, "r-"},    /* mkdir */
    {84, "r"},     /* rmdir */
    {87, "r"},     /* unlink */
    {89, "rw-"},   /* readlink */
    {90, "r-"},    /* chmod */
    {95, "-"},     /* umask */
    {96, "ww"},    /* gettimeofday */
    {102, ""},     /* getuid */
    {104, ""},     /* getgid */
    {105, "-"},    /* setuid */
    {106, "-"},    /* setgid */
    {107, ""},     /* geteuid */
    {108, ""},     /* getegid */
    {110, ""},     /* getppid */
    {112, ""},     /* setsid */
    {162, ""},     /* sync */
    {186, ""},     /* gettid */
    {200, "--"},   /* tkill */
    {201, "w"},    /* time */
    {228, "-w"},   /* clock_gettime */
    {231, "-!"},   /* exit_group */
    {234, "---"},  /* tgkill */
    {257, "-r--"}, /* openat */
    {292, "---"},  /* dup3 */
    {293, "w-"},   /* pipe2 */
    {318, "w--"},  /* getrandom */
    {319, "r-"},   /* memfd_create */
    {0},
};

static const SystemCall calls_32[] = {
    {13, "w"},     /* time */
    {27, "-"},     /* alarm */
    {90, "r"},     /* mmap */
    {180, "-w--"}, /* pread64 */
    {181, "-r--"}, /* pwrite64 */
    {252, "-!"},   /* exit_group */
    {265, "-w"},   /* clock_gettime */
    {270, "---"},  /* tgkill */
    {295, "-r--"}, /* openat */
    {330, "---"},  /* dup3 */
    {331, "w-"},   /* pipe2 */
    {355, "w--"},  /* getrandom */
    {356, "r-"},   /* memfd_create */
    {359, "---"},  /* socket */
    {0},
};

const KernelConvention x86_linux_64 = {
    .number = GENERAL(AX, 4),
    .result = GENERAL(AX, 8),
    .arguments = {GENERAL(DI, 8), GENERAL(SI, 8), GENERAL(DX, 8), GENERAL(R10, 8), GENERAL(R8, 8),
                  GENERAL(R9, 8)},
    .calls = {calls_64},
};

const KernelConvention x86_linux_32 = {
    .number = GENERAL(AX, 4),
    .result = GENERAL(AX, 4),
    .arguments = {GENERAL(BX, 4), GENERAL(CX, 4), GENERAL(DX, 4), GENERAL(SI, 4), GENERAL(DI, 4),
                  GENERAL(BP, 4)},
    .calls = {classic_linux_calls, calls_32},
};
