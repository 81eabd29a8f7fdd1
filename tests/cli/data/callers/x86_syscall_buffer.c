// unrepaired: wrong value
// The buffer is taken to hold what it held before the call.
#include "caller.h"
#include <x86_syscall_buffer.c>

CALLER int main(void)
{
    int ends[2];
    if (pipe(ends) != 0 || write(ends[1], "x", 1) != 1)
        return 2;
    return next_byte(ends[0]) != 'x';
}
