void pause(void)
{
    asm {
        [x86_46]
        [arm64, sparc]
        [x86_64+avx22]
        [x86_64+adx+adx]
        [x86 arm]
        [riscv64, else]
        []
        [thumb
        [esle]
    }
    asm { nop }
}
