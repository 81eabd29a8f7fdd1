/* Uses all three constructs, and prints "42 7 ok" on any host. */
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
        .arch x86_64
        mov eax, {sum}
        ret
    }
    unsigned char code[64];
    size_t size = inlay_jit_commit_to(j, code, sizeof code, 0);
    inlay_jit_free(j);
    printf("%d %d %s\n", sum, seven(), size == 6 && code[0] == 0xb8 && code[1] == 42 ? "ok" : "wrong");
    return 0;
}
