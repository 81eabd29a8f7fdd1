#pragma inlay targets(x86_64)
void f(long a, long b)
{
    asm { [x86_64] in a : "r16"; nop }
    asm { [x86_64] in a : "rsp"; nop }
    asm { [x86_64] in a : "rdi"; in b : "edi"; nop }
    asm { [x86_64] in x = a : reg; out y = a : reg; mov {y}, {x} }
    asm { [x86_64] out a : flag(zero); test {b}, {b} }
    asm { [x86_64] out a : flag(z); test {a}, {b} }
    asm { [x86_64] nop
          [riscv64] out a : flag(z) }
    asm { [x86_64] in a : "rdi"; nop; clobbers "rdi", "rsp", "x0" }
    asm { [x86_64] mov rcx, {a}; sets "rcx" }
}
