#pragma inlay targets(x86_64)
void f(long a)
{
    asm { [x86_64] again: dec {a}; again: jnz again }
    asm { [x86_64] rax: nop }
    asm { [x86_64] dec {a}; jnz 1b }
    asm { [x86_64] dec {a}; jnz agian; again: nop }
    asm { [x86_64] mov rax, a; add {a}, rax }
    asm { [x86_64] dec {a}; jz {goto done}; js done }
    asm { [x86_64] ret }
done:;
}
