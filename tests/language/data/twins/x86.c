/* The examples' blocks as tight GNU asm for x86 and x86-64. */
static inline void spin_lock(uint32_t *lock)
{
    __asm__ volatile("1: lock btsl $0, (%0); jnc 3f\n"
                     "2: pause; testl $1, (%0); jnz 2b; jmp 1b\n"
                     "3:" : : "r"(lock) : "memory");
}

static inline void spin_unlock(uint32_t *lock)
{
    __asm__ volatile("movl $0, (%0)" : : "r"(lock) : "memory");
}

static inline bool try_swap(int32_t *word, int32_t expected, int32_t desired)
{
    __asm__ volatile goto("lock cmpxchg %2, (%1); jne %l[lost]"
                          : "+a"(expected) : "r"(word), "r"(desired) : "memory" : lost);
    return true;
lost:
    return false;
}

static inline Limb add_limbs(Limb *sum, const Limb *addend, size_t count)
{
    Limb carry;
    Limb limb;
    __asm__ volatile("clc\n"
                     "1: mov (%2), %4; adc %4, (%1); lea %c5(%2), %2; lea %c5(%1), %1\n"
                     "dec %3; jnz 1b"
                     : "=@ccc"(carry), "+r"(sum), "+r"(addend), "+r"(count), "=r"(limb)
                     : "i"(sizeof(Limb)) : "memory");
    return carry;
}

static inline Limb multiply_wide(Limb a, Limb b, Limb *upper)
{
    Limb low, high;
    __asm__("mul %3" : "=a"(low), "=d"(high) : "a"(a), "r"(b));
    *upper = high;
    return low;
}

static inline long linux_write(long descriptor, const void *bytes, size_t count)
{
    long result;
#ifdef __x86_64__
    __asm__ volatile("syscall" : "=a"(result) : "a"(1L), "D"(descriptor), "S"(bytes), "d"(count)
                     : "rcx", "r11", "memory");
#else
    __asm__ volatile("int $0x80" : "=a"(result) : "a"(4), "b"(descriptor), "c"(bytes), "d"(count)
                     : "memory");
#endif
    return result;
}

__attribute__((noreturn)) static inline void linux_exit(long status)
{
#ifdef __x86_64__
    __asm__ volatile("syscall" : : "a"(231L), "D"(status) : "memory");
#else
    __asm__ volatile("int $0x80" : : "a"(252), "b"(status) : "memory");
#endif
    __builtin_unreachable();
}

static inline Leaf cpuid(uint32_t number, uint32_t subleaf)
{
    Leaf leaf;
#if defined __clang__ && defined __x86_64__ /* rbx may be the base pointer of the caller */
    __asm__ volatile("mov %%rbx, %q1; cpuid; xchg %%rbx, %q1"
                     : "=a"(leaf.a), "=&r"(leaf.b), "=c"(leaf.c), "=d"(leaf.d)
                     : "a"(number), "c"(subleaf));
#else
    __asm__ volatile("cpuid" : "=a"(leaf.a), "=b"(leaf.b), "=c"(leaf.c), "=d"(leaf.d)
                     : "a"(number), "c"(subleaf));
#endif
    return leaf;
}

static inline uint32_t count_by_instruction(uint32_t bits)
{
    uint32_t count;
    __asm__ volatile("popcnt %1, %0" : "=r"(count) : "r"(bits));
    return count;
}

static inline void brighten(Pixels *row, const Pixels *light)
{
    __asm__("paddusb %1, %0" : "+x"(*row) : "x"(*light));
}

static inline uint32_t difference(const Pixels *a, const Pixels *b, uint32_t rows)
{
    uint32_t total;
    __asm__ volatile("pxor %%xmm0, %%xmm0\n"
                     "1: movdqa (%1), %%xmm1; psadbw (%2), %%xmm1; paddd %%xmm1, %%xmm0\n"
                     "add $16, %1; add $16, %2; dec %3; jnz 1b\n"
                     "pshufd $2, %%xmm0, %%xmm1; paddd %%xmm1, %%xmm0; movd %%xmm0, %0"
                     : "=r"(total), "+r"(a), "+r"(b), "+r"(rows) : : "xmm0", "xmm1", "memory");
    return total;
}
