#include <stdint.h>

uint64_t mul_high_in_halves(uint64_t a, uint64_t b);

int main(void)
{
    uint64_t a = 1ull << 62, b = 12, high;
// EXAMPLE
    return high != 3;
}
