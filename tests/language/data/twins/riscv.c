/* The examples' blocks as tight GNU asm for RISC-V. */
static inline void spin_lock(uint32_t *lock)
{
    long busy;
    __asm__ volatile("1: amoswap.w.aq %0, %2, (%1); bnez %0, 1b"
                     : "=&r"(busy) : "r"(lock), "r"(1L) : "memory");
}

static inline void spin_unlock(uint32_t *lock)
{
    __asm__ volatile("amoswap.w.rl zero, zero, (%0)" : : "r"(lock) : "memory");
}

static inline bool try_swap(int32_t *word, int32_t expected, int32_t desired)
{
    long seen;
    __asm__ volatile goto("lr.w.aqrl %0, (%1); bne %0, %2, %l[lost]\n"
                          "sc.w.rl %0, %3, (%1); bnez %0, %l[lost]"
                          : "=&r"(seen) : "r"(word), "r"((long)expected), "r"(desired)
                          : "memory" : lost);
    return true;
lost:
    return false;
}

static inline Limb add_limbs(Limb *sum, const Limb *addend, size_t count)
{
    Limb carry = 0;
    for (size_t i = 0; i < count; i++) {
        bool first = __builtin_add_overflow(sum[i], addend[i], &sum[i]);
        carry = first | __builtin_add_overflow(sum[i], carry, &sum[i]);
    }
    return carry;
}

static inline Limb multiply_wide(Limb a, Limb b, Limb *upper)
{
    Limb low, high;
    __asm__("mulhu %1, %2, %3; mul %0, %2, %3" : "=r"(low), "=&r"(high) : "r"(a), "r"(b));
    *upper = high;
    return low;
}

static inline long linux_write(long descriptor, const void *bytes, size_t count)
{
    register long a0 __asm__("a0") = descriptor;
    register const void *a1 __asm__("a1") = bytes;
    register size_t a2 __asm__("a2") = count;
    register long a7 __asm__("a7") = 64;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}

__attribute__((noreturn)) static inline void linux_exit(long status)
{
    register long a0 __asm__("a0") = status;
    register long a7 __asm__("a7") = 94;
    __asm__ volatile("ecall" : : "r"(a0), "r"(a7) : "memory");
    __builtin_unreachable();
}

static inline unsigned long swap_rounding(unsigned long mode)
{
    unsigned long old;
    __asm__ volatile("csrr %0, frm" : "=r"(old));
    __asm__ volatile("csrw frm, %0" : : "rK"(mode) : "memory");
    return old;
}

static inline unsigned long take_exceptions(void)
{
    unsigned long raised;
    __asm__ volatile("csrr %0, fflags" : "=r"(raised));
    __asm__ volatile("csrw fflags, %0" : : "rK"(0L) : "memory");
    return raised;
}

static inline int32_t round_to_integer(float real)
{
    int32_t whole;
    __asm__ volatile("fcvt.w.s %0, %1" : "=r"(whole) : "f"(real));
    return whole;
}
