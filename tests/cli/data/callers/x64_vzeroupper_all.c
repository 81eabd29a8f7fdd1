// unrepaired: wrong value
// A vector that lives across the statement loses its top half.
#include "caller.h"
#include <x64_vzeroupper_all.c>

__attribute__((target("avx"))) CALLER int main(void)
{
    typedef float Vector __attribute__((vector_size(32)));
    Vector kept = {1, 2, 3, 4, 5, 6, 7, 8};
    float squares[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    __asm__ volatile("" : "+x"(kept));
    square8(&squares);
    __asm__ volatile("" : "+x"(kept));
    return kept[0] != 1 || kept[7] != 8 || squares[7] != 64;
}
