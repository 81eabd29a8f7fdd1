// target: x86_64
#define SPIN(count) do { __typeof__((void)0, (count)) count_copy_ = (count); __asm__ __volatile__("1: dec %0; jnz 1b" : "+r"(count_copy_)); } while (0)

#define ADD_TWICE(sum, step)      \
    __asm__("add %1, %0\n\t"      \
            "add %1, %0"          \
            : "+&r"(sum)          \
            : "r"(step))

#define BEGIN __asm__ __volatile__(
#define BODY "rdtscp"
#define END(low, high) : "=a"(low), "=d"(high) : : "rcx");

#define PLAIN(...) __asm__ __volatile__(__VA_ARGS__)
#define SCRATCH "rax", "rdx"
#define WITH(constraint, out, in) __asm__("xor %0, %0; add %1, %0" : constraint(out) : "r"(in))
#define OWN_TEXT "add %2, %1; mov %1, %0"

long uses(const long ticks, int small, short tiny, long total)
{
    unsigned low, high;
    if (small)
        SPIN(ticks);
    else
        SPIN(tiny);
    SPIN(small + 1);
    ADD_TWICE(small, small);
    ADD_TWICE(total, ticks);
    BEGIN BODY END(low, high)
    PLAIN("xor %%eax, %%eax; cpuid" : : : SCRATCH, "memory", "rbx", "rcx");
    WITH("=&r", small, low);
    return total + small + low + high;
}

int own_text(int a, int b)
{
    int result;
    __asm__(OWN_TEXT : "=r"(result), "+r"(b) : "r"(a));
    __asm__("add %2, %1; mov %1, %0" : "=r"(result), "+r"(a) : "r"(result));
    return result;
}
