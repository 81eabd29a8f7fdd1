#pragma inlay targets(x86_64)
void f(long a, long b)
{
    asm { [x86_64] popcont {a}, {b} }
    asm { [x86_64] umulh {a}, {a}, {b} }
    asm { [x86_64] bswap {a}, {b} }
    asm { [x86_64+adx] pdep {a}, {a}, {b} [else] }
    asm { [x86_64] add {a:s}, 1 }
    asm { [x86_64] add [{a}], 1 }
    asm { [x86_64] .section .data }
    asm { [x86_64] .byte {a} }
    asm { [x86_64] .byte {const 0x90} }
    asm { [x86_64] "frobnicate {a}" }
    asm { [x86_64] "frobnicate {a}"; clobbers }
    asm { [x86_64] add {a}, 1; paddq {a}, xmm0; movd eax, {a} }
    asm {
        [x86_64]  nop
        [aarch64] add {a}, {a}, #5000
        [thumb]   push {{a}, {b}}
        [riscv64] mulx {a}, {a}, {b}
    }
    asm { [x86_64] nop
          [aarch64] ptrue p0.b }
    asm { [x86_64] nop
          [craft] "add {a}, {b}" }
}
