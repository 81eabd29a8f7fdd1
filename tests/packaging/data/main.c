/* Uses all three constructs, and prints "42 7 ok". */
#include <inlay/jit.h>
#include <stdio.h>

asm func int seven(void) {
    [x86_64]  mov eax, 7; ret
    [aarch64] mov w0, 7; ret
    [else]    c { return 7; }
}

int main(void)
{
    int sum = 40;
    asm {
        [x86_64]  add {sum}, 2
        [aarch64] add {sum}, {sum}, 2
        [else]    c { sum += 2; }
    }
    inlay_jit *j = inlay_jit_new();
    asm emit(j) {
        [x86_64]  mov eax, {sum}; ret
        [aarch64] mov w0, {sum}; ret
    }
    int (*made)(void) = (int (*)(void))inlay_jit_commit(j);
    printf("%d %d %s\n", sum, seven(), made && made() == sum ? "ok" : "wrong");
    inlay_jit_free(j);
    return 0;
}
