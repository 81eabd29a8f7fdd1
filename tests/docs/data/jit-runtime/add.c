#include <inlay/jit.h>
#include <stdio.h>

int main(void)
{
    int step = 2;
// EXAMPLE
    return add(40) != 42;
}
