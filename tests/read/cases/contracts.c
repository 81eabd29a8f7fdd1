#pragma inlay targets(x86_64)
void f(long a, long b, long *p)
{
    asm { [x86_64] in a : reg; inc {a} }
    asm { [x86_64] in m = *p : mem; inc qword {m} }
    asm { [x86_64] in m = *p : mem; lock inc qword {m} }
    asm { [x86_64] out m = *p : mem; inc qword {m} }
    asm { [x86_64] out a : reg; add {a}, {b} }
    asm { [x86_64] out a : reg; test {b}, {b}; cmovz {a}, {b} }
    asm { [x86_64] tmp t : reg; add {a}, {t} }
    asm { [x86_64] add {a}, rcx }
    asm { [x86_64] adc {a}, {b} }
    asm { [x86_64] in b : "ecx"; mov {a}, rcx }
    asm { [x86_64] out a : flag(z); nop }
    asm { [x86_64] push {a} }
    asm { [x86_64] std }
    asm { [x86_64] fld1 }
    asm { [x86_64] mov ecx, 1; shl {a}, {b} }
    asm { [x86_64] call first; push rax; call second; pop rax }
}
