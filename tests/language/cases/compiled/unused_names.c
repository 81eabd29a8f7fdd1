/* Blocks whose other arms leave names unused. No target gets a warning for that. */
#include <stdbool.h>
#include <stdint.h>

uint64_t mul_high_in_halves(uint64_t a, uint64_t b);

static inline uint64_t mul_high(uint64_t a, uint64_t b)
{
    uint64_t high;
    asm {
        [x86_64]
            mov rax, {a}
            mul {b}
            mov {high}, rdx
        [aarch64] umulh {high}, {a}, {b}
        [riscv64] mulhu {high}, {a}, {b}
        [else] c { high = mul_high_in_halves(a, b); }
    }
    return high;
}

static inline bool add_overflows(int32_t *sum, int32_t step)
{
    int32_t total = *sum;
    asm {
        [x86_64]  add {total}, {step};           jo {goto wrapped}
        [aarch64] adds {total}, {total}, {step}; b.vs {goto wrapped}
        [else]    unavailable "this processor has no overflow flag"
    }
    *sum = total;
    return false;
wrapped:
    *sum = total;
    return true;
}

static inline uint8_t port_read(uint16_t port)
{
    uint8_t value;
    asm {
        [x86_64, x86]
            "inb {port}, {value}"
            in port : "dx"
            out value : "al"
        [else] unavailable "devices are memory-mapped here"
    }
    return value;
}

static inline void prefetch(const void *address)
{
    asm {
        [x86_64]  prefetcht0 [{address}]
        [aarch64] prfm pldl1keep, [{address}]
        [else]
    }
}

int main(void)
{
    int32_t sum = INT32_MAX;
    prefetch(&sum);
    sum -= (int32_t)mul_high(1, 1);
#if defined __x86_64__ || defined __aarch64__ || defined USE_THE_FLAG
    sum += add_overflows(&sum, 1);
#endif
#if defined __x86_64__ || defined __i386__
    sum += port_read(0x80);
#endif
    return sum;
}
