#if FAST
asm emit { .alias acc, rax }
#endif
asm emit { .arch x86_64; nop }
void f(void)
{
    asm emit(j) { .arch x68_64 }
    asm emit(j) { .arch thumb; nop }
    asm emit(j) { nop; .arch aarch64 }
    asm emit(j) {
        .feature sse4.2, avx9
        vaddps ymm0, ymm1, Ry(r)
        .alias rax, rbx
        add al, 300
        jmp again
        mov eax, {}
        mov eax, {a} / 2
        mov eax, [rdi => top]
        jmp >next + {n}
        .u8 256
        .i8 1,
        .f32 1e99
        .align 12
        .byte 1
        .case 1
        .switch {op}
        .case 0
      inner:
        ;; g();
    }
    asm emit(j) { nop; [x86_64] nop }
    asm emit(j) { ;; g() }
}
