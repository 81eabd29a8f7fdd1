/* Linux system calls with no C library. Nothing here says that `syscall` destroys rcx and r11, that
 * the kernel reads the buffer, or that r7 may be Thumb's frame pointer: inlay knows. */
#include "example.h"

enum { BAD_DESCRIPTOR = -9, NO_SUCH_CALL = -38 };

static inline long linux_write(long descriptor, const void *bytes, size_t count)
{
    long result;
    asm {
        [x86_64]
            in descriptor : "rdi"; in bytes : "rsi"; in count : "rdx"; out result : "rax"
            mov eax, 1
            syscall
        [x86]
            in descriptor : "ebx"; in bytes : "ecx"; in count : "edx"; out result : "eax"
            mov eax, 4
            int 0x80
        [aarch64]
            in descriptor : "x0"; in bytes : "x1"; in count : "x2"; out result : "x0"
            mov x8, #64
            svc #0
        [thumb]
            in descriptor : "r0"; in bytes : "r1"; in count : "r2"; out result : "r0"
            movs r7, #4
            svc #0
        [riscv64, riscv32]
            in descriptor : "a0"; in bytes : "a1"; in count : "a2"; out result : "a0"
            li a7, 64
            ecall
        [else] c { result = NO_SUCH_CALL; }
    }
    return result;
}

__attribute__((noreturn)) static inline void linux_exit(long status)
{
    asm {
        [x86_64]           in status : "rdi"; mov eax, 231; syscall
        [x86]              in status : "ebx"; mov eax, 252; int 0x80
        [aarch64]          in status : "x0";  mov x8, #94;  svc #0
        [thumb]            in status : "r0";  movs r7, #248; svc #0
        [riscv64, riscv32] in status : "a0";  li a7, 94;    ecall
        [else] c { __builtin_trap(); }
    }
}

int main(void)
{
    char greeting[] = "hello, kernel\n";
    greeting[0] = 'H';
    assert(linux_write(-1, greeting, 1) == BAD_DESCRIPTOR);
    assert(linux_write(1, greeting, sizeof greeting - 1) == sizeof greeting - 1);
    linux_exit(0);
}
