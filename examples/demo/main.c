#include "machine.h"

#include <stdio.h>

int main(void)
{
    char secret[] = "swordfish";
    char *bytes = secret;
    size_t size = sizeof secret;
    uint64_t start = ticks();
    WIPE(bytes, size);
    printf("'%s' %llu\n", secret,
           (unsigned long long)multiply_high(add_saturating(start, ticks()), UINT64_MAX));
    return 0;
}
