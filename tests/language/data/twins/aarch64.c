/* The examples' blocks as tight GNU asm for AArch64. */
static inline void spin_lock(uint32_t *lock)
{
    uint32_t busy;
    __asm__ volatile("sevl\n"
                     "1: wfe\n"
                     "2: ldaxr %w0, [%1]; cbnz %w0, 1b; stxr %w0, %w2, [%1]; cbnz %w0, 2b"
                     : "=&r"(busy) : "r"(lock), "r"(1) : "memory");
}

static inline void spin_unlock(uint32_t *lock)
{
    __asm__ volatile("stlr wzr, [%0]" : : "r"(lock) : "memory");
}

static inline bool try_swap(int32_t *word, int32_t expected, int32_t desired)
{
    int32_t seen;
    __asm__ volatile goto("ldaxr %w0, [%1]; cmp %w0, %w2; b.ne %l[lost]\n"
                          "stlxr %w0, %w3, [%1]; cbnz %w0, %l[lost]"
                          : "=&r"(seen) : "r"(word), "r"(expected), "r"(desired)
                          : "cc", "memory" : lost);
    return true;
lost:
    return false;
}

static inline Limb add_limbs(Limb *sum, const Limb *addend, size_t count)
{
    Limb carry;
    Limb left, right;
    __asm__ volatile("cmn xzr, xzr\n"
                     "1: ldr %4, [%1]; ldr %5, [%2], #8; adcs %4, %4, %5; str %4, [%1], #8\n"
                     "sub %3, %3, #1; cbnz %3, 1b"
                     : "=@cccs"(carry), "+r"(sum), "+r"(addend), "+r"(count), "=r"(left),
                       "=r"(right) : : "memory");
    return carry;
}

static inline Limb multiply_wide(Limb a, Limb b, Limb *upper)
{
    Limb low, high;
    __asm__("umulh %1, %2, %3; mul %0, %2, %3" : "=r"(low), "=&r"(high) : "r"(a), "r"(b));
    *upper = high;
    return low;
}

static inline long linux_write(long descriptor, const void *bytes, size_t count)
{
    register long x0 __asm__("x0") = descriptor;
    register const void *x1 __asm__("x1") = bytes;
    register size_t x2 __asm__("x2") = count;
    register long x8 __asm__("x8") = 64;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x8) : "memory");
    return x0;
}

__attribute__((noreturn)) static inline void linux_exit(long status)
{
    register long x0 __asm__("x0") = status;
    register long x8 __asm__("x8") = 94;
    __asm__ volatile("svc #0" : : "r"(x0), "r"(x8) : "memory");
    __builtin_unreachable();
}

static inline void brighten(Pixels *row, const Pixels *light)
{
    __asm__("uqadd %0.16b, %0.16b, %1.16b" : "+w"(*row) : "w"(*light));
}

static inline uint32_t difference(const Pixels *a, const Pixels *b, uint32_t rows)
{
    uint32_t total;
    __asm__ volatile("movi v0.8h, #0\n"
                     "1: ld1 {v1.16b}, [%1], #16; ld1 {v2.16b}, [%2], #16\n"
                     "uabd v1.16b, v1.16b, v2.16b; uadalp v0.8h, v1.16b\n"
                     "subs %w3, %w3, #1; b.ne 1b; uaddlv s0, v0.8h; fmov %w0, s0"
                     : "=r"(total), "+r"(a), "+r"(b), "+r"(rows)
                     : : "v0", "v1", "v2", "cc", "memory");
    return total;
}
