#include <stdint.h>

uint64_t mul_high_in_halves(uint64_t a, uint64_t b);

// EXAMPLE

int main(void)
{
    return mul_high(1ull << 62, 12) != 3;
}
