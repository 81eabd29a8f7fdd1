/* Two whole functions for five targets. The file holds no C, so `inlay build` can take it too. */
#include <stddef.h>
#include <stdint.h>

/* The x86-64 body is written once, for Win64. inlay adapts calls to it on other systems. */
asm func int64_t sum(const int64_t *values, size_t count) {
    [x86_64] abi(win64)
        xor eax, eax
    next:
        test rdx, rdx
        jz done
        add rax, qword [rcx + rdx*8 - 8]
        dec rdx
        jmp next
    done:
        ret
    [x86]
        push esi
        mov esi, {values}       /* on the stack, wherever the push has left it */
        mov ecx, {count}
        xor eax, eax
        xor edx, edx
        jecxz done
    next:
        add eax, [esi + ecx*8 - 8]
        adc edx, [esi + ecx*8 - 4]
        loop next
    done:
        pop esi
        ret
    [aarch64]
        mov x2, #0
        cbz {count}, done
    next:
        ldr x3, [{values}], #8
        add x2, x2, x3
        subs {count}, {count}, #1
        b.ne next
    done:
        mov x0, x2
        ret
    [thumb, arm]
        push {r4, r5}
        movs r2, #0
        movs r3, #0
    next:
        subs {count}, #1
        bcc done
        ldm {values}!, {r4, r5}
        adds r2, r4
        adcs r3, r5
        b next
    done:
        mov r0, r2
        mov r1, r3
        pop {r4, r5}
        bx lr
    [riscv64]
        li a2, 0
    next:
        beqz {count}, done
        ld a3, 0({values})
        add a2, a2, a3
        addi {values}, {values}, {const sizeof(int64_t)}
        addi {count}, {count}, -1
        j next
    done:
        mv a0, a2
        ret
    [else] c {
        int64_t total = 0;
        while (count)
            total += values[--count];
        return total;
    }
}

struct line {
    char name[3];
    double slope;
    double intercept;
};

asm func double height_at(const struct line *line, double x) {
    [x86_64]
        mulsd {x}, [{line} + {const offsetof(struct line, slope)}]
        addsd {x}, [{line} + {const offsetof(struct line, intercept)}]
        movapd xmm0, {x}
        ret
    [x86]
        mov eax, {line}
        fld {x}
        fmul qword [eax + {const offsetof(struct line, slope)}]
        fadd qword [eax + {const offsetof(struct line, intercept)}]
        ret
    [aarch64]
        ldp d1, d2, [{line}, {const offsetof(struct line, slope)}]
        fmadd d0, {x}, d1, d2
        ret
    [thumb, arm]
        vldr d1, [{line}, {const offsetof(struct line, slope)}]
        vldr d2, [{line}, {const offsetof(struct line, intercept)}]
        vmla.f64 d2, d1, {x}
        vmov.f64 d0, d2
        bx lr
    [riscv64, riscv32]
        fld ft0, {const offsetof(struct line, slope)}({line})
        fld ft1, {const offsetof(struct line, intercept)}({line})
        fmadd.d fa0, {x}, ft0, ft1
        ret
    [else] unavailable "it is only an example"
}
