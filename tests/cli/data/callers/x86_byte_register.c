// Only the last release reports that it was the last.
#include "caller.h"
#include <x86_byte_register.c>

CALLER int main(void)
{
    uint32_t references = 2;
    return release(&references) != 0 || release(&references) != 1 || references != 0;
}
