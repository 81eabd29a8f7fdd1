/* Moves at the ends of a block become places, and what the instructions keep is kept. */
#include "case.h"

#if defined(__x86_64__) || defined(__i386__)
#pragma inlay targets(x86_64, x86)

APART uint32_t high_half(uint32_t a, uint32_t b)
{
    uint32_t high;
    asm { [x86_64, x86] mov eax, {a}; mul {b}; mov {high}, edx [else] }
    return high;
}

APART uint32_t crossed(uint32_t a, uint32_t b)
{
    uint32_t first, second;
    asm {
        [x86_64, x86]
            mov eax, {a}; mov edx, eax; mov eax, {b}
            mov {first}, edx; lea edx, [eax + eax]; mov {second}, edx
        [else]
    }
    return 100 * first + second;
}

APART int lowest_bit(uint32_t bits)
{
    int found = -1, fresh;
    asm { [x86_64, x86] bsf {found}, {bits} [else] }
    asm { [x86_64, x86] bsr {fresh}, {found} [else] }
    return found + 100 * fresh;
}

APART int highest_bit(uint32_t bits)
{
    int fresh;
    asm { [x86_64, x86] bsr {fresh}, {bits} [else] }
    return fresh;
}

APART void copy(void *to, const void *from, size_t size)
{
    asm {
        [x86_64] tmp d = to : "rdi"; tmp s = from : "rsi"; tmp n = size : "rcx"; rep movsb
        [x86]    tmp d = to : "edi"; tmp s = from : "esi"; tmp n = size : "ecx"; rep movsb
        [else]
    }
}
#endif

int main(void)
{
#if defined(__x86_64__) || defined(__i386__)
    char letters[4];
    copy(letters, "abc", sizeof letters);
    assert(letters[2] == 'c');
    assert(high_half(0x80000000, 6) == 3);
    assert(crossed(3, 4) == 308);
    assert(lowest_bit(16) == 204 && lowest_bit(0) == 3099);
    assert(highest_bit(16) == 4 && highest_bit(0) == 0);
#endif
    return 0;
}
