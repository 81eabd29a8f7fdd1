/* How the C that inlay writes for a template takes its values, and what a `.switch` needs. This is
 * the end of jit_emit.h. Programs include <inlay/jit.h> and use only what is declared there. */
#ifndef INLAY_JIT_VALUES_H
#define INLAY_JIT_VALUES_H

#include <string.h>

#define INLAY_JIT_VALUE_RULE "a value in a template is a pointer, or an integer of up to 64 bits"

/* INLAY_JIT_VALUE gives an int64_t with all of its argument's bits. An address is unsigned. */
#ifdef __cplusplus
#define INLAY_JIT_ASSERT static_assert
#define INLAY_JIT_VALUE(...) inlay_jit_value((__VA_ARGS__))

extern "C++" {
template <typename T> inline int64_t inlay_jit_value(T value)
{
    static_assert(sizeof(T) <= sizeof(int64_t), INLAY_JIT_VALUE_RULE);
    return static_cast<int64_t>(value);
}

template <typename T> inline int64_t inlay_jit_value(T *value)
{
    return static_cast<int64_t>(reinterpret_cast<uintptr_t>(value));
}

inline int64_t inlay_jit_value(decltype(nullptr))
{
    return 0;
}

int64_t inlay_jit_value(float) = delete;
int64_t inlay_jit_value(double) = delete;
}
#elif defined(__GNUC__)
#define INLAY_JIT_ASSERT __extension__ _Static_assert
#define INLAY_JIT_VALUE(...) INLAY_JIT_CONVERT((__VA_ARGS__))
#define INLAY_JIT_IS_LIKE(x, model) (__builtin_classify_type(x) == __builtin_classify_type(model))
#define INLAY_JIT_CARRIER(x) \
    __typeof__(__builtin_choose_expr(INLAY_JIT_IS_LIKE(x, ""), (uintptr_t)0, (int64_t)0))
#define INLAY_JIT_CONVERT(x)                                                               \
    __extension__({                                                                        \
        _Static_assert(!INLAY_JIT_IS_LIKE(x, 0.0) && sizeof(1 ? x : 0) <= sizeof(int64_t), \
                       INLAY_JIT_VALUE_RULE);                                              \
        (int64_t)(INLAY_JIT_CARRIER(x))x;                                                  \
    })
#else
#define INLAY_JIT_ASSERT _Static_assert
#define INLAY_JIT_VALUE(...) ((int64_t)(__VA_ARGS__))
#endif

#define INLAY_JIT_F32(...) inlay_jit_float_bits((float)(__VA_ARGS__))
#define INLAY_JIT_F64(...) inlay_jit_double_bits((double)(__VA_ARGS__))

INLAY_JIT_INLINE int64_t inlay_jit_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLAY_JIT_INLINE int64_t inlay_jit_double_bits(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Has a row's address worked out once. GCC would start from the table again for each member. */
#ifdef __GNUC__
#define INLAY_JIT_KEEP(row, index)        \
    do {                                  \
        if (!__builtin_constant_p(index)) \
            __asm__("" : "+r"(row));      \
    } while (0)
#else
#define INLAY_JIT_KEEP(row, index) (void)0
#endif

/* Whether a value is among a set of numbers below 64. */
INLAY_JIT_INLINE uint64_t inlay_jit_among(int64_t value, uint64_t set)
{
    return (set >> (value & 63)) & ((uint64_t)value < 64);
}

/* Stores just `size` bytes, the low ones first. */
INLAY_JIT_INLINE void inlay_jit_put(unsigned char *at, int64_t value, size_t size)
{
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < size; i++)
        at[i] = (unsigned char)((uint64_t)value >> 8 * i);
#else
    memcpy(at, &value, size);
#endif
}

/* As inlay_jit_refer if `count` is one. If it is zero, the link is written and not kept. */
INLAY_JIT_INLINE void inlay_jit_refer_if(inlay_jit *j, size_t count, const unsigned char *at,
                                         unsigned kind, uint64_t target, int64_t addend,
                                         const inlay_jit_site *site)
{
    inlay_jit_refer(j, at, kind, target, addend, site);
    j->links += 1 - count;
    j->limit += (1 - count) * sizeof *j->links;
}

#endif
