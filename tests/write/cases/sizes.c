/* Each line that ends with a comment must be refused, with that message, on that target alone. */
#include <stdint.h>
#pragma inlay targets(x86_64)

typedef float Four __attribute__((vector_size(16)));
typedef float Eight __attribute__((vector_size(32)));
typedef struct { char bytes[3]; } Three;

void sizes(uint8_t u8, uint16_t u16, int32_t i32, uint64_t u64, float f, double d, Four four,
           Eight *eight, Three three, char *p)
{
    asm {
        [x86_64] add {i32}, {u64} // x86_64: `u64` is wider than `i32`, and would be cut
        [aarch64] add {i32}, {i32}, {u64} // aarch64: `u64` is wider than `i32`, and would be cut
        [thumb] add {i32}, {u64} // thumb: `u64` must have 1, 2 or 4 bytes to be in a general register
        [else]
    }
    asm { [x86_64] add {u64}, {i32}; add {i32}, {u8} [else] } // x86_64: `i32` and `u64` must have the same size
    asm { [x86_64] add {u64}, {i32}; cmp {i32}, {u8}; setl {u16} [else] }
    asm { [x86_64] bswap {u16} [else] } // x86_64: `u16` must have 4 or 8 bytes for these instructions
    asm { [x86_64] mov eax, {u64}; mov {i32}, eax [else] } // x86_64: `u64` must have 1, 2 or 4 bytes, or name the view
    asm { [x86_64] mov eax, {u64:d}; mov {i32}, eax; shl {i32}, {u64} [else] }
    asm { [x86_64] inc {i32}; mov {u8}, [{p} + {i32}] [else] } // x86_64: `i32` must have 8 bytes, as it is also read at that size
    asm { [x86_64] mov {u8}, [{p} + {i32}] [else] }
    asm { [x86_64] crc32 {i32}, {u64} [else] } // x86_64: does not take operands of these sizes together
    asm { [x86_64] crc32 {i32}, {u16} [else] }
    asm { [x86_64] mov eax, 3; mul {u8}; mov {i32}, edx [else] } // x86_64: `u8` must have 4 or 8 bytes
    asm { [x86_64] out i32 : reg; test {u8}, {u8}; setz {i32} [else] } // x86_64: `i32` is only partly written
    asm { [x86_64] mov rax, {three} [else] } // x86_64: `three` must have 1, 2, 4 or 8 bytes
    asm { [x86_64] addsd {d}, {f} [else] } // x86_64: `f` is narrower than what the instructions read of it
    asm { [x86_64] addps {four}, {f} [else] } // x86_64: `f` is narrower than what the instructions read of it
    asm { [x86_64] addss {four}, {f}; cvtss2sd {d}, {f} [else] }
    asm { [x86_64] inout v = *eight : freg; addps {v}, {four} [else] } // x86_64: `v` is wider than the register
    asm { [x86_64] in m = u16 : mem; mov {i32}, dword {m} [else] } // x86_64: `m` is smaller than what the instructions take
    asm { [x86_64] stmxcsr {u64} [else] } // x86_64: `u64` must have 4 bytes, or be declared `inout`
    asm { [aarch64] fadd {d}, {d}, {f} [else] } // aarch64: `f` and `d` must have the same size
    asm { [thumb] vadd.f64 {d}, {d}, {f} [else] } // thumb: `f` must have 8 bytes for this view of it
    asm { [riscv64] fadd.d {d}, {d}, {f} [else] } // riscv64: `f` is narrower than what the instructions read of it
}
