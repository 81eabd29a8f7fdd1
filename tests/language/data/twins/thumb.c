/* The examples' blocks as tight GNU asm for Thumb. r7 is the frame pointer in some builds, so a
 * system call has to borrow it. */
static inline void spin_lock(uint32_t *lock)
{
    uint32_t busy;
    __asm__ volatile("1: ldrex %0, [%1]; cmp %0, #0\n"
                     "itt eq; strexeq %0, %2, [%1]; cmpeq %0, #0; bne 1b; dmb ish"
                     : "=&r"(busy) : "r"(lock), "r"(1) : "cc", "memory");
}

static inline void spin_unlock(uint32_t *lock)
{
    __asm__ volatile("dmb ish; str %1, [%0]" : : "r"(lock), "r"(0) : "memory");
}

static inline bool try_swap(int32_t *word, int32_t expected, int32_t desired)
{
    int32_t seen;
    __asm__ volatile goto("dmb ish; ldrex %0, [%1]; cmp %0, %2; bne %l[lost]\n"
                          "strex %0, %3, [%1]; cmp %0, #0; bne %l[lost]; dmb ish"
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
    __asm__ volatile("cmn %3, #0\n"
                     "1: ldr %4, [%1]; ldr %5, [%2], #4; adcs %4, %4, %5; str %4, [%1], #4\n"
                     "sub %3, %3, #1; teq %3, #0; bne 1b; adc %0, %3, #0"
                     : "=r"(carry), "+r"(sum), "+r"(addend), "+r"(count), "=r"(left), "=r"(right)
                     : : "cc", "memory");
    return carry;
}

static inline Limb multiply_wide(Limb a, Limb b, Limb *upper)
{
    Limb low, high;
    __asm__("umull %0, %1, %2, %3" : "=r"(low), "=r"(high) : "r"(a), "r"(b));
    *upper = high;
    return low;
}

static inline long linux_write(long descriptor, const void *bytes, size_t count)
{
    register long r0 __asm__("r0") = descriptor;
    register const void *r1 __asm__("r1") = bytes;
    register size_t r2 __asm__("r2") = count;
    __asm__ volatile("mov r3, r7; movs r7, #4; svc #0; mov r7, r3"
                     : "+r"(r0) : "r"(r1), "r"(r2) : "r3", "cc", "memory");
    return r0;
}

__attribute__((noreturn)) static inline void linux_exit(long status)
{
    register long r0 __asm__("r0") = status;
    __asm__ volatile("movs r7, #248; svc #0" : : "r"(r0) : "cc", "memory");
    __builtin_unreachable();
}

static inline void brighten(Pixels *row, const Pixels *light)
{
    __asm__("vqadd.u8 %q0, %q0, %q1" : "+w"(*row) : "w"(*light));
}

static inline uint32_t difference(const Pixels *a, const Pixels *b, uint32_t rows)
{
    uint32_t total;
    __asm__ volatile("vmov.i16 q0, #0\n"
                     "1: vld1.8 {d2, d3}, [%1]!; vld1.8 {d4, d5}, [%2]!\n"
                     "vabd.u8 q1, q1, q2; vpadal.u8 q0, q1; subs %3, %3, #1; bne 1b\n"
                     "vpaddl.u16 q0, q0; vadd.i32 d0, d0, d1; vpadd.i32 d0, d0, d0; vmov %0, s0"
                     : "=r"(total), "+r"(a), "+r"(b), "+r"(rows)
                     : : "q0", "q1", "q2", "cc", "memory");
    return total;
}
