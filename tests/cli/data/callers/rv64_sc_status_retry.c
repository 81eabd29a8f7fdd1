// One thread cannot make the store fail, so this takes no retry.
#include "caller.h"
#include <rv64_sc_status_retry.c>

CALLER int main(void)
{
    uint64_t word = 0xff0;
    return clear_bits(&word, 0x0ff) != 0x0f0 || word != 0x0f0;
}
