// target: x86_64
// Each statement is left as it is, for the reason above it.
#define SHARED "add %1, %2; mov %2, %0"

int shared_text(int a, int b)
{
    int result, other;
    // left: other code may share that text
    asm(SHARED : "=r"(result) : "r"(a), "r"(b));
#ifdef ELSEWHERE
    asm(SHARED : "=r"(other), "+r"(a), "+r"(b));
#endif
    // left: only its author knows
    asm("mov %%r10d, %0" : "=r"(other));
    return result + other;
}

int unassigned(int a, int b)
{
    int result;
    // left: has no value before the statement
    asm("test %1, %1; cmovz %2, %0" : "=r"(result) : "r"(a), "r"(b));
    return result;
}

extern char landing[];
char *labels(void)
{
    // left: C also names 'landing'
    asm volatile("landing: nop" : :);
    // left: other code may refer to the label
    asm volatile(".globl entry; entry: nop" : :);
    return landing;
}

long frame(long value)
{
    // left: may be the frame pointer
    asm("mov %0, %%rbp; add %%rbp, %0" : "+r"(value));
    // left: only its author knows
    asm volatile("push %0; mov %%rsp, %0; pop %%rax" : "+r"(value) : : "rax");
    // left: only its author knows
    asm volatile("mov %0, -8(%%rsp)" : : "r"(value));
    // left: only its author knows
    // left: only its author knows
    asm volatile("push %0; push %0; pop %0" : "+r"(value));
    return value;
}

long pinned(long value)
{
    register long kept asm("r10") = value;
    // left: a register variable whose value is still needed
    asm volatile("inc %0" : : "r"(kept));
    return kept;
}

void wider(long *to, int value)
{
    // left: a wider type would make another instruction
    asm volatile("mov %1, (%0); mov %q1, 8(%0)" : : "r"(to), "r"(value) : "memory");
}

int with_labels(int count)
{
    // left: an asm goto with outputs
    asm goto("dec %0; jz %l1" : : "r"(count) : : zero);
    return count;
zero:
    return -1;
}

/* The second use brings the colon that a repair of the first would add. */
#define STORE(to, more) asm volatile("movl $1, (%0)" : : "r"(to) more)
void store(int *to)
{
    // left: Clang says
    STORE(to, );
    STORE(to, : "memory");
}

#define FORGET() asm("rdtsc")
__attribute__((naked)) void bare(void)
{
    FORGET();
}

void clothed(void)
{
    // left: where only basic asm may be
    FORGET();
}
