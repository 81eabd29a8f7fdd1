// The red zone, the stack pointer and calls.
typedef unsigned long u64;
extern u64 global;
register u64 stack_pointer asm("rsp");
#define SCRATCH "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10"
#define VECTORS "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

void red_zone(u64 a)
{
    asm volatile("pushq %0; popq %0" : "+r"(a)); // red-zone
    asm volatile("subq $64, %%rsp; pushq %0; popq %0; addq $64, %%rsp" : "+r"(a)); // red-zone
    asm volatile("addq $-128, %%rsp; pushq %0; popq %0; subq $-128, %%rsp" : "+r"(a));
    asm volatile("subq $16, %%rsp; movq %0, 8(%%rsp); addq $16, %%rsp" : : "r"(a)); // red-zone
    asm volatile("movq %%rsp, %%rax; movq %0, -8(%%rax)" : : "r"(a) : "rax"); // red-zone
    asm volatile("call 1f; 1: popq %0" : "=r"(a)); // red-zone
    asm volatile("lock addl $0, -4(%%rsp)" : : : "memory");
    asm volatile("lock orq $0, (%%rsp)" : :); // missing-barrier
}

void balance(u64 a, u64 n)
{
    asm volatile("subq $128, %%rsp" : :); // unbalanced-stack
    asm volatile("subq $128, %%rsp; testq %0, %0; jz 1f; addq $128, %%rsp; 1:" : : "r"(a)); // unbalanced-stack
    asm volatile("andq $-16, %%rsp" : :); // unbalanced-stack
    asm volatile("subq %0, %%rsp; addq %0, %%rsp" : : "r"(n));
    asm volatile("xchgq %0, %%rsp; nop; xchgq %0, %%rsp" : "+r"(a));
    asm volatile goto("subq $128, %%rsp; testq %0, %0; jz %l1; addq $128, %%rsp" : : "r"(a) : : out); // unbalanced-stack
    asm volatile("subq $128, %%rsp; movl %%ss, %k0; pushq %0; pushq %%rsp; addq $8, (%%rsp); pushfq; movl %%cs, %k0; pushq %0; leaq 1f(%%rip), %0; pushq %0; iretq; 1: addq $128, %%rsp" : "=&r"(a) : : "memory");
out:;
}

void operands(u64 a, u64 *p)
{
    asm volatile("subq $128, %%rsp; incq %0; addq $128, %%rsp" : "+m"(*p)); // stack-operand
    asm volatile("subq $128, %%rsp; incq %0; addq $128, %%rsp" : "+rm"(a)); // stack-operand
    asm volatile("subq $128, %%rsp; incq %0; addq $128, %%rsp" : "+m"(global));
    asm volatile("subq $128, %%rsp; addq $128, %%rsp; incq %0" : "+m"(*p));
}

void calls(void (*f)(void), u64 a)
{
    asm volatile("call *%0" : : "b"(f) : "memory", SCRATCH, "r11", VECTORS); // red-zone
    asm volatile("movq %%rsp, %%r12; subq $128, %%rsp; andq $-16, %%rsp; call *%0; movq %%r12, %%rsp" : : "r"(f) : "memory", "r12", SCRATCH, "r11", VECTORS);
    asm volatile("movq %%rsp, %%r12; andq $-16, %%rsp; call *%0; movq %%r12, %%rsp" : : "r"(f) : "memory", "r12", SCRATCH, "r11", VECTORS); // red-zone
    asm volatile("subq $128, %%rsp; call work; addq $128, %%rsp" : : : "memory", SCRATCH, VECTORS); // clobbered-register
    asm volatile("subq $128, %%rsp; call work; addq $128, %%rsp" : : : "memory", SCRATCH, "r11"); // clobbered-register
    asm volatile("subq $128, %%rsp; call work; addq $128, %%rsp" : : : SCRATCH, "r11", VECTORS); // memory-read memory-write
    asm volatile("subq $128, %%rsp; call work; addq $128, %%rsp" : : "D"(a) : "memory"); // clobbered-register clobbered-input
    // These two show that the callee has a convention of its own.
    asm volatile("subq $128, %%rsp; call thunk; addq $128, %%rsp" : "+a"(a));
    asm volatile("subq $128, %%rsp; call thunk; addq $128, %%rsp" : "+r"(stack_pointer));
}
