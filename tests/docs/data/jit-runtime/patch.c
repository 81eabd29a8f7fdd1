#include <inlay/jit.h>

static int target(void)
{
    return 2;
}

int main(void)
{
    inlay_jit *j = inlay_jit_new();
    inlay_label site = inlay_jit_label(j);
    asm emit(j) {
      =>{site}:
        mov eax, 1
        ret
    }
    int (*run)(void) = (int (*)(void))inlay_jit_commit(j);
    int before = run();
// EXAMPLE
    return before != 1 || run() != 2;
}
