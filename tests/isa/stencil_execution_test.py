"""Code that templates make on the host runs on AArch64 and RISC-V: constants in every size of
sequence, and each kind of link, near and far. A program stores its results and writes them out."""
import os
import random
import struct
import subprocess
import unittest
from typing import NamedTuple

from programs import ROOT, FolderTest, expand
from toolchains import SANITIZED, TIMEOUT, succeed

BASE = 0x800000

GENERATOR = """
#include <inlay/jit.h>
#include <stdio.h>
static const uint64_t values[] = {%(values)s};
int main(int count, char **arguments)
{
    static unsigned char code[1 << 20], gap[3000], room[8192];
    inlay_jit *j = inlay_jit_new();
    inlay_label results = inlay_jit_label(j);
    const uint64_t helper = %(base)d + 8, far = %(far)#x;
    asm emit(j) { .arch %(target)s\n%(start)s\n}
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        const uint64_t value = values[i];
        const int r = 11 + (int)(i %% 5);
        asm emit(j) { .arch %(target)s\n%(constants)s\n}
    }
    asm emit(j) { .arch %(target)s\n%(far_links)s\n}
    asm emit(j) { .arch %(target)s\n%(links)s\n}
    asm emit(j) { .arch %(target)s\n .align 8\n =>{results}: .bytes {room}, {sizeof room}\n}
    size_t size = inlay_jit_commit_to(j, code, sizeof code, %(base)d);
    FILE *file = count == 2 && size ? fopen(arguments[1], "wb") : NULL;
    if (!file || fwrite(code, 1, size, file) != size || fclose(file))
        return fprintf(stderr, "%%s\\n", inlay_jit_error(j));
    inlay_jit_free(j);
    return 0;
}
"""


class Program(NamedTuple):
    target: str
    bits: int
    assembler: str
    linker: str
    start: str  # has a function eight bytes on, which adds one
    constants: str  # stores `value` twice, and its low 32 bits
    links: str  # stores LINK_RESULTS
    far: int  # an address that no jump reaches
    far_function: str  # is put there, and adds one
    far_links: str  # runs it four times from zero, and stores the sum and its address


LINK_RESULTS = [1, 2, 3, 77, 77, 78]

AARCH64 = Program("aarch64", 64, "aarch64-linux-gnu-as", "aarch64-linux-gnu-ld", """
    b >begin; nop
  ->increment: add x0, x0, 1; ret
  begin: adr x20, =>{results}
""", """
    mov X(r), {value}; str X(r), [x20], 8
    mov X(r), {value:u64}; str X(r), [x20], 8
    mov X(r), {(uint32_t)value:u32}; str X(r), [x20], 8
""", """
    mov x0, 0; bl ->increment; str x0, [x20], 8
    cbz X(0), >wrong; cmp x0, 1; b.ne >wrong; tbz X(0), {0}, >wrong
    bl extern {helper}; str x0, [x20], 8
    adr x30, >back; tbz x0, 1, extern {helper}; tbnz X(0), {1}, extern {helper}
  wrong: udf 0
    .bytes {gap}, {sizeof gap}
    .align 8
  datum: .u64 77
  back: str x0, [x20], 8
    ldr X(1), <datum; str x1, [x20], 8
    adrp X(2), <datum; ldr x1, [X(2), :lo12:<datum]; str x1, [x20], 8
    ldr x1, =0x123456780000004e; mov w1, w1; str x1, [x20], 8
    mov x0, 1; adr x1, =>{results}; sub x2, x20, x1; mov x8, 64; svc 0
    mov x0, 0; mov x8, 93; svc 0
""", 0x190000000, "add x0, x0, 1; ret", """
    mov x0, 0; bl extern {far}
    adr x30, >next; b extern {far}
  next: adr x30, >next; cbnz x0, extern {far}
  next: adr x1, extern {far}; blr x1
    str x0, [x20], 8; str x1, [x20], 8
""")


def riscv(bits: int) -> Program:
    width = "d" if bits == 64 else "w"
    store = f"s{width} %s, 0(s1); addi s1, s1, {bits // 8}"
    picked, first = store % "X(r)", store % "a0"
    return Program(f"riscv{bits}", bits, f"riscv64-linux-gnu-as -march=rv{bits}gc",
                   f"riscv64-linux-gnu-ld -m elf{bits}lriscv", """
    j >begin; .u32 0
  ->increment: addi a0, a0, 1; ret
  begin: la s1, =>{results}
""", f"""
    li X(r), {{value}}; {picked}
    li X(r), {{value:u64}}; {picked}
    li X(r), {{(uint32_t)value:u32}}; {picked}
""", f"""
    .feature c
    li a0, 0; jal ->increment; {first}
    beqz X(10), short >wrong; c.beqz X(10), >wrong; bltz a0, >wrong
    call extern {{helper}}; {first}
    j short >on
  wrong: unimp
  on: la ra, >back; bne X(10), X(0), >far; unimp
    .bytes {{gap}}, {{sizeof gap}}
    .bytes {{gap}}, {{sizeof gap}}
    .align 8
  datum: .u64 77
  far: tail ->increment
  back: {first}
    lw X(10), <datum; {first}
    la X(11), <datum; lw a0, 0(a1); {first}
    addi a0, a0, 1; sw X(10), <datum, X(12); lw a0, 0(a1); {first}
    li a0, 1; la a1, =>{{results}}; sub a2, s1, a1; li a7, 64; ecall
    li a0, 0; li a7, 93; ecall
""", 0x190000000 if bits == 64 else 0x90000000, "addi a0, a0, 1; ret", f"""
    li a0, 0; jal extern {{far}}
    la ra, >next; j extern {{far}}
  next: la ra, >next; bnez a0, extern {{far}}
  next: call extern {{far}}
    {first}; la a0, extern {{far}}; {first}
""")


def some_values(bits: int) -> list[int]:
    generator = random.Random(bits)
    edges = [sign * (1 << bit) + step for bit in (0, 11, 12, 16, 31, 32, 43, 48, 63)
             for sign in (1, -1) for step in (-0x801, -0x800, -1, 0)]
    mixed = [sum(generator.choice((0, 0xffff, generator.getrandbits(16))) << at
                 for at in range(0, 64, 16)) for _ in range(100)]
    return [value % (1 << bits) for value in [*edges, *mixed, 0x5555555555555555]]


class ExecutionTest(FolderTest):
    def generate(self, program: Program, values: list[int]) -> None:
        source, expanded = self.folder / "source.c", self.folder / "expanded.c"
        source.write_text(GENERATOR % {**program._asdict(), "base": BASE,
                                       "values": ", ".join(f"{value:#x}" for value in values)})
        expand(source, expanded)
        succeed("gcc", "-O1", *(["-fsanitize=address,undefined"] if SANITIZED else []),
                "-I", ROOT / "include", expanded, os.environ["INLAY_LIBRARY"],
                "-o", self.folder / "generator")
        succeed(self.folder / "generator", self.folder / "code.bin")

    def execute(self, program: Program) -> list[int]:
        source, linked = self.folder / "code.s", self.folder / "code"
        source.write_text('.section .code, "awx"\n.globl _start\n'
                          '_start: .incbin "code.bin"\n'
                          f'.section .far, "ax"\n{program.far_function}\n')
        succeed(*program.assembler.split(), "-I", self.folder, source, "-o", f"{linked}.o")
        succeed(*program.linker.split(), "--no-warn-rwx-segments",
                f"--section-start=.code={BASE:#x}", f"--section-start=.far={program.far:#x}",
                f"{linked}.o", "-o", linked)
        output = subprocess.run([f"qemu-{program.target}", linked], stdout=subprocess.PIPE,
                                check=True, timeout=TIMEOUT).stdout
        return [word for word, in struct.iter_unpack("<Q" if program.bits == 64 else "<I", output)]

    def test_constants_and_links_do_what_they_say(self) -> None:
        for program in (AARCH64, riscv(64), riscv(32)):
            with self.subTest(program.target):
                values = some_values(program.bits)
                self.generate(program, values)
                constants = [each for value in values for each in (value, value, value % 2**32)]
                self.assertEqual(self.execute(program),
                                 [*constants, 4, program.far, *LINK_RESULTS])


if __name__ == "__main__":
    unittest.main()
