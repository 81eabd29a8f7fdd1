/* Memory operands, and blocks that are barriers. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static uint32_t global_cell;

APART uint32_t memory_operands(uint32_t value)
{
    uint32_t source = value;
    uint32_t copy;
    global_cell = 100;
    asm {
        [x86_64, x86]
            in source : mem; out copy : mem; inout global_cell : mem
            mov eax, {source}; mov {copy}, eax; add {global_cell}, eax; inc {global_cell}
        [aarch64]
            in source : mem; out copy : mem; inout global_cell : mem
            ldr w9, {source}; str w9, {copy}
            ldxr w10, {global_cell}; add w10, w10, w9; add w10, w10, #1; str w10, {global_cell}
        [thumb]
            in source : mem; out copy : mem; inout global_cell : mem
            ldr r2, {source}; str r2, {copy}
            ldrex r3, {global_cell}; add r3, r3, r2; add r3, r3, #1; str r3, {global_cell}
        [riscv64]
            in source : mem; out copy : mem; inout global_cell : mem
            lw t0, {source}; sw t0, {copy}; addi t0, t0, 1; amoadd.w zero, t0, {global_cell}
    }
    return copy + global_cell;
}

/* The first store is not dead, and the load after the block is not known. */
APART Word through_a_pointer(Word value)
{
    Word cells[2] = {value, 0};
    asm {
        [x86_64, x86]
            tmp held : reg
            mov {held}, [{cells}]; mov [{cells} + {const sizeof(Word)}], {held}
        [aarch64, thumb]
            tmp held : reg
            ldr {held}, [{cells}]; str {held}, [{cells}, {const sizeof(Word)}]
        [riscv64]
            tmp held : reg
            ld {held}, 0({cells}); sd {held}, 8({cells})
    }
    cells[0] = 1;
    return cells[0] + cells[1];
}

static inline Word peek(const Word *address)
{
    Word value;
    asm {
        [x86_64, x86]    mov {value}, [{address}]
        [aarch64, thumb] ldr {value}, [{address}]
        [riscv64]        ld {value}, 0({address})
    }
    return value;
}

APART void fill_bytes(uint8_t *start, size_t count)
{
    asm {
        [x86_64] inout start : "rdi"; inout count : "rcx"; mov al, 7; rep stosb
        [x86]    inout start : "edi"; inout count : "ecx"; mov al, 7; rep stosb
        [else] c { __builtin_memset(start, 7, count); }
    }
}

int main(void)
{
    assert(memory_operands((uint32_t)opaque(5)) == 111);
    assert(through_a_pointer(opaque(41)) == 42);

    Word cell = 1;
    Word first = peek(&cell);
    cell = 2;
    assert(first == 1 && peek(&cell) == 2);

    uint8_t bytes[4] = {0, 0, 0, 0};
    fill_bytes(bytes, 3);
    assert(bytes[2] == 7 && bytes[3] == 0);
    return 0;
}
