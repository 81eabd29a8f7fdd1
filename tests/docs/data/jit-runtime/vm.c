#include <inlay/jit.h>
#include <stdio.h>

int main(void)
{
    inlay_jit *j = inlay_jit_new();
    asm emit(j) { jmp >done }
    if (!inlay_jit_commit(j))
        puts(inlay_jit_error(j));
}
