void pause(void)
{
    asm { [x86_64] [aarch64] }
    asm { [x86_64, aarch64, thumb, riscv64, riscv32] }
    asm { }
    asm { [x86_64+adx] [aarch64, thumb, riscv64, riscv32, wasm32] }
}
