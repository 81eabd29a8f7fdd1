static inline void relax(void)
{
    asm {
        [x86_64]  pause
        [aarch64] yield
        [riscv64, riscv32]
    }
}
