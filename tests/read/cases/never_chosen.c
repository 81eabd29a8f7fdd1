void pause(void)
{
    asm {
        [x86_64+avx]
        [x86_64+avx2]
        [aarch64]
        [aarch64+lse]
        [thumb, aarch64]
        [else]
        [riscv64]
        [else]
    }
}
