void pause(void)
{
    asm {
        [x86_64] nop
            c { }
        [aarch64] unavailable "why"
            nop
        [thumb] unavailable
        [riscv64] unavailable ""
        [wasm32] "nop"
        [craft] add r1, r2
        [else] nop
    }
}
