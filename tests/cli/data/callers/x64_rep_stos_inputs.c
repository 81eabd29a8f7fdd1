// unrepaired: wrong value
// The pointer and the count are used again after they have run to the end.
#include "caller.h"
#include <x64_rep_stos_inputs.c>

CALLER int main(void)
{
    static uint32_t words[8];
    uint32_t *start = words;
    size_t count = 4;
    HIDE(start);
    HIDE(count);
    fill_words(start, 7, count);
    return start[0] != 7 || start[3] != 7 || start[4] != 0 || count != 4;
}
