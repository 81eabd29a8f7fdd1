void add(int x, int *p)
{
    asm {
        [x86_64]
            add {x}, {p->count}
            add {x}, {const}
            jmp {goto 1}
            mov {#name}, {x}
            add {x}, {x; nop
            "vaddps %zmm0, %zmm1, %zmm2{%k1}"
            "nop }"
            "nop\0"
            "nop
        [else]
    }
}
#define READ(name, x) asm { [aarch64] mrs {x}, {#nmae}; [else] }
