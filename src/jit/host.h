/* What the library must know about the processor that it runs on. */
#ifndef INLAY_JIT_HOST_H
#define INLAY_JIT_HOST_H

#include <inlay/jit.h>

/* HOST_RETURN is the code of a function that returns a small number. */
#if defined(__x86_64__) || defined(__i386__)
#define HOST_MACHINE INLAY_JIT_X86
#define HOST_ELF_MACHINE (sizeof(void *) == 8 ? EM_X86_64 : EM_386)
#define HOST_RETURN(value) (UINT64_C(0xc300000000b8) | (value) << 8)
#elif defined(__aarch64__)
#define HOST_MACHINE INLAY_JIT_AARCH64
#define HOST_ELF_MACHINE EM_AARCH64
#define HOST_RETURN(value) (UINT64_C(0xd65f03c052800000) | (value) << 5)
#elif defined(__riscv)
#define HOST_MACHINE INLAY_JIT_RISCV
#define HOST_ELF_MACHINE EM_RISCV
#define HOST_RETURN(value) (UINT64_C(0x0000806700000513) | (value) << 20)
#else /* nothing that a template makes will run here */
#define HOST_MACHINE INLAY_JIT_X86
#define HOST_ELF_MACHINE EM_NONE
#endif

#endif
