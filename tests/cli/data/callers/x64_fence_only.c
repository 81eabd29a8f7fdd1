// One thread cannot see the order, but it can see the values.
#include "caller.h"
#include <x64_fence_only.c>

CALLER int main(void)
{
    int mine = 0, theirs = 7;
    return announce(&mine, &theirs) != 7 || mine != 1;
}
