"""x86 templates choose the encoding that GNU as does, and refuse what has none."""
import itertools
import os
import tempfile
import unittest
from pathlib import Path

from encoding import gnu_bytes
from programs import ROOT
from toolchains import SANITIZED, STRICT, attempt, succeed

QUADS = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split()
BYTES = "al cl dl bl spl bpl sil dil".split() + [f"r{number}b" for number in range(8, 16)]
OFFSETS = (0, 1, 127, 128, -128, -129, 2**31 - 1, -2**31)
REFUSED = None

PROGRAM = """
#include <inlay/jit.h>
#include <stdio.h>

static void emit(inlay_jit *j, int template, int64_t a, int64_t b)
{
    switch (template) {
%s
    }
}

int main(void)
{
    static const struct { int template; uint64_t a, b; } cases[] = {%s};
    inlay_jit *j = inlay_jit_new();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        unsigned char code[64];
        inlay_jit_reset(j);
        emit(j, cases[i].template, (int64_t)cases[i].a, (int64_t)cases[i].b);
        size_t size = inlay_jit_commit_to(j, code, sizeof code, 0);
        for (size_t at = 0; at < size; at++)
            printf("%%02x", code[at]);
        puts(size ? "" : "refused");
    }
    inlay_jit_free(j);
}
"""

# A template, the values of a and b, and the same thing for GNU as.
LONG_MODE = [
    *(("mov rdx, [Rq(a) + {b}]", a, b, f"mov rdx, [{QUADS[a]} + {b}]")
      for a, b in itertools.product(range(16), OFFSETS)),
    *(("vmovups xmm1, [Rq(a)]", a, 0, f"vmovups xmm1, [{QUADS[a]}]") for a in range(16)),
    *(("lea eax, [Rq(a) + Rq(b)*2]", a, b,
       REFUSED if b == 4 else f"lea eax, [{QUADS[a]} + {QUADS[b]}*2]")
      for a, b in itertools.product((0, 4, 5, 12, 13), (0, 4, 5, 12))),
    *(("setz Rb(a)", a, 0, f"setz {BYTES[a]}") for a in range(16)),
    *(("add rax, {a}", a, 0, f"add rax, {a}") for a in OFFSETS),
    *(("mov Rq(a), {b}", 9, b, f"mov r9, {b}") for b in (*OFFSETS, 2**31, -2**63)),
    *(("vaddps Rz(a), zmm1, [rax + {b}]", 17, b, f"vaddps zmm17, zmm1, [rax + {b}]")
      for b in (0, 1, 64, 8128, 8192, -8192, -8256)),
    *(("vpaddd Ry(a), ymm1, [r9 + {b}]", a, b, f"vpaddd ymm{a}, ymm1, [r9 + {b}]")
      for a, b in itertools.product((0, 15, 16, 31), (0, 8, 32, 256))),
    ("setz Rb(a)", 16, 0, REFUSED),
    ("setz Rb(a)", -1, 0, REFUSED),
    ("mov ah, Rb(a)", 3, 0, "mov ah, bl"),
    ("mov ah, Rb(a)", 4, 0, REFUSED),
    ("mov ah, [Rq(a)]", 8, 0, REFUSED),
    ("xchg eax, Rd(a)", 0, 0, "xchg eax, eax"),
    ("add rax, {a}", 2**31, 0, REFUSED),
    ("add Rd(a), {b}", 1, 2**32 - 1, "add ecx, -1"),
    ("add Rw(a), {b}", 1, 2**16 - 1, "add cx, -1"),
    ("add Rb(a), {b}", 1, 2**8 - 1, "add cl, -1"),
    ("add Rd(a), {b}", 1, 2**32, REFUSED),
    ("mov rdx, [Rq(a) + {b}]", 0, 2**31, REFUSED),
    ("mov rax, [{a}]", 2**31 - 1, 0, "mov rax, [0x7fffffff]"),
    ("mov rax, [{a}]", 2**40, 0, "movabs rax, [0x10000000000]"),
    ("vpaddd Ry(a), ymm1, [r9 + {b}]", 32, 0, REFUSED),
    ("vpxor Rx(a), xmm1, xmm2", 16, 0, REFUSED),
    ("vaddps zmm0{Rk(a)}, zmm1, zmm2", 7, 0, "vaddps zmm0{k7}, zmm1, zmm2"),
    ("vaddps zmm0{Rk(a)}, zmm1, zmm2", 0, 0, REFUSED),
    ("vpgatherdd Rx(a), [rax + Rx(b)*4], xmm2", 1, 9, "vpgatherdd xmm1, [rax + xmm9*4], xmm2"),
    ("vpgatherdd Rx(a), [rax + Rx(b)*4], xmm2", 9, 9, REFUSED),
    ("vpgatherdd Rx(a), [rax + Rx(b)*4], xmm2", 2, 9, REFUSED),
    # A hole of a stated width keeps it.
    ("add rcx, {a:i32}", 1, 0, ".byte 0x48, 0x81, 0xc1; .long 1"),
    ("add rcx, {a:i8}", -128, 0, "add rcx, -128"),
    ("add rcx, {a:i8}", 128, 0, REFUSED),
    ("mov rcx, {a:i64}", 1, 0, "movabs rcx, 1"),
    ("mov rcx, {a:i32}", 2**31, 0, REFUSED),
    ("mov rcx, {a:u32}", 2**31, 0, "mov ecx, 0x80000000"),
    ("mov rcx, {a:u32}", -1, 0, REFUSED),
    ("mov rcx, [rax + {a:i32}]", 0, 0, "{disp32} mov rcx, [rax]"),
    ("mov rcx, [rax + {a:i8}]", 0, 0, "{disp8} mov rcx, [rax]"),
    ("mov rcx, [rax + {a:i8}]", 128, 0, REFUSED),
    # Labels.
    ("lea Rq(a), [>x]; nop; x:", 9, 0, "lea r9, [rip + 1]; nop"),
    ("cmp dword [rip + >x + 4], {a}; x:", 1000, 0, "cmp dword ptr [rip + 4], 1000"),
    ("vaddps Rx(a), xmm1, [>x]; x:", 16, 0, "vaddps xmm16, xmm1, [rip]"),
    ("mov Rq(a), >x; x:", 9, 0, "movabs r9, 10"),
    ("jmp [>x + Rq(a)*8]; x:", 9, 0, "jmp [8 + r9*8]"),
    ("x: jz <x; jmp short <x; loop <x", 0, 0, "1: {disp32} jz 1b; jmp 1b; loop 1b"),
    ("x: {disp32} jmp <x", 0, 0, "1: {disp32} jmp 1b"),
    ("call extern {a}", 100, 0, "call . + 100"),
]

LEGACY_MODE = [
    ("setz Rb(a)", 3, 0, "setz bl"),
    ("setz Rb(a)", 4, 0, REFUSED),
    ("inc Rd(a)", 7, 0, "inc edi"),
    ("inc Rd(a)", 8, 0, REFUSED),
    ("mov eax, ds:[Rd(a)]", 5, 0, "mov eax, ds:[ebp]"),
    ("mov eax, [Rd(a) + {b}]", 4, 2**32 - 4, "mov eax, [esp - 4]"),
    ("mov ecx, [>x]; push >x; x:", 0, 0, "mov ecx, [11]; .byte 0x68; .long 11"),
    ("call extern {a}", 2**32 - 16, 0, "call . - 16"),
]

MISTAKES = [
    ("shl rax, Rb(a)", "'shl' does not take these operands"),
    ("movs byte [Rq(a)], byte [rsi]", "cannot be chosen at run time"),
    ("mov rax, Rs(a):[rbx]", "cannot be chosen at run time"),
    ("add rax, {a:i64}", "'add' has no 64-bit field here"),
    ("vaddps zmm0, zmm1, [rax + {a:i8}]", "EVEX scales a one-byte displacement"),
    ("jmp {a}", "extern"),
]


class Stencils(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.source = Path(folder.name, "templates.c")

    def assert_as_gnu(self, target, cases):
        templates = list(dict.fromkeys(case[0] for case in cases))
        blocks = "\n".join(f"case {number}: asm emit(j) {{ .arch {target}; {template} }} break;"
                           for number, template in enumerate(templates))
        values = ", ".join(f"{{{templates.index(template)}, {a % 2**64}u, {b % 2**64}u}}"
                           for template, a, b, _ in cases)
        self.source.write_text(PROGRAM % (blocks, values))
        program = self.source.with_suffix("")
        succeed(os.environ["INLAY"], "cc", "gcc", "-O1", *STRICT, f"-I{ROOT}/include", self.source,
                *["-fsanitize=address,undefined"] * SANITIZED, os.environ["INLAY_LIBRARY"],
                "-o", program)
        separator = bytes.fromhex("0f0b0f0bcc")
        text = "".join(f"{case[3] or ''}; ud2; ud2; int3\n" for case in cases)
        expected = gnu_bytes(f".intel_syntax noprefix\n{text}", target).split(separator)
        self.assertEqual(list(zip(cases, succeed(program).split())),
                         [(case, code.hex() or "refused") for case, code in zip(cases, expected)])

    def test_64_bit_code(self):
        self.assert_as_gnu("x86_64", LONG_MODE)

    def test_32_bit_code(self):
        self.assert_as_gnu("x86", LEGACY_MODE)

    def test_holes_that_have_no_field(self):
        for template, complaint in MISTAKES:
            with self.subTest(template):
                self.source.write_text(f"void f(void) {{ asm emit(j) {{ {template} }} }}\n")
                result = attempt(os.environ["INLAY"], "expand", "--target", "x86_64", self.source)
                self.assertEqual(result.returncode, 1)
                self.assertIn(complaint, result.stderr)


if __name__ == "__main__":
    unittest.main()
