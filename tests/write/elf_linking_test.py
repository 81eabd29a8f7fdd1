"""Asm funcs link with both linkers and run, and unwinders find their way through them."""
import itertools
import re
import tempfile
import unittest
from pathlib import Path

from elf_functions import TARGETS, asm_func, build_object
from programs import needs_compilers
from toolchains import MACHINES, SWEEP, Build, Word, builds, check_all, succeed

# `relay` saves registers and overwrites them. It calls `callback` with its argument, and then, from
# a deeper frame, with one more. It returns the second result plus `counter`.
ARM_AND_THUMB = """
    push {r4, r5, r7, lr}; mov r4, r0; mov r5, #0; bl callback
    vpush {d8, d9}; vmov d8, r4, r4; vmov d9, r4, r4; add r7, sp, #8; sub sp, sp, #1024
    add r0, r4, #1; bl callback; add sp, sp, #1024; vpop {d8, d9}
    ldr r1, 2f; adr r2, 2f; ldr r1, [r1, r2]; ldr r1, [r1]; add r0, r0, r1; pop {r4, r5, r7, pc}
    .balign 4; 2: .word counter(GOT_PREL)
"""
RISCV = """
    addi sp, sp, -32; sX ra, 0(sp); sX s0, 8(sp); sX s1, 16(sp); fsd fs0, 24(sp)
    mv s0, a0; li s1, 0; fcvt.d.w fs0, a0; call callback; bnez s0, 2f; li s0, 9; 2: nop
    addi sp, sp, -1024; addi a0, s0, 1; call callback; addi sp, sp, 1024
    1: auipc a1, %got_pcrel_hi(counter); lX a1, %pcrel_lo(1b)(a1); lw a1, 0(a1); add a0, a0, a1
    lX ra, 0(sp); lX s0, 8(sp); lX s1, 16(sp); fld fs0, 24(sp); addi sp, sp, 32; ret
"""
RELAYS = {
    "x86_64": """
        pushq %rbx; pushq %rbp; pushq %r12; movl %edi, %ebx; xorl %r12d, %r12d; call callback
        movq %rsp, %rbp; subq $1000, %rsp; andq $-64, %rsp; leal 1(%rbx), %edi; call callback
        movq %rbp, %rsp; movq counter@GOTPCREL(%rip), %rcx; addl (%rcx), %eax
        popq %r12; popq %rbp; popq %rbx; ret""",
    "x86": """
        pushl %ebx; pushl %esi; movl 12(%esp), %esi; call 1f
        1: popl %ebx; addl $_GLOBAL_OFFSET_TABLE_+(.-1b), %ebx; pushl %esi; call callback@PLT
        subl $1020, %esp; incl %esi; pushl %esi; call callback@PLT; addl $1028, %esp
        movl counter@GOT(%ebx), %ecx; addl (%ecx), %eax; popl %esi; popl %ebx; ret""",
    "aarch64": """
        paciasp; stp x29, x30, [sp, -48]!; stp x19, x20, [sp, 16]; stp d8, d9, [sp, 32]
        mov w19, w0; mov x20, 0; fmov d8, xzr; fmov d9, xzr; bl callback
        mov x29, sp; sub sp, sp, 1024; add w0, w19, 1; bl callback; mov sp, x29
        adrp x1, :got:counter; ldr x1, [x1, :got_lo12:counter]; ldr w1, [x1]; add w0, w0, w1
        ldp d8, d9, [sp, 32]; ldp x19, x20, [sp, 16]; ldp x29, x30, [sp], 48; autiasp; ret""",
    "thumb": ARM_AND_THUMB,
    "arm": ARM_AND_THUMB,
    "riscv64": RISCV.replace("X", "d"),
    "riscv32": RISCV.replace("X", "w"),
}
JUMPS = {"x86_64": "jmp", "x86": "jmp", "riscv64": "tail", "riscv32": "tail"}
RUNNING = [machine for machine in TARGETS if MACHINES[machine].emulator]

# C, with the asm funcs between two functions of the compiler's own.
LIBRARY = """
int before(int x) { return x + 1; }
%s
int after(int x) { return x - 1; }
"""
PROGRAM = """
#include <stdint.h>
#include <stdio.h>
#include <unwind.h>
int counter = 100, entry(int);
static uintptr_t outer;
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    *(int *)found += (_Unwind_GetIP(context) | 1) == (outer | 1);
    return _URC_NO_REASON;
}
int callback(int x)
{
    int found = 0;
    _Unwind_Backtrace(visit, &found);
    printf("%d:%d ", x, found);
    return 2 * x;
}
__attribute__((noinline)) static void enter(void)
{
    outer = (uintptr_t)__builtin_return_address(0);
    printf("%d", entry(5));
}
int main(void) { enter(); return ferror(stdout); }
"""
# What lives across the throw is in the registers that `relay` overwrote.
THROWER = """
extern "C" {
int printf(const char *, ...), entry(int), counter;
int callback(int x) { if (x == 7) throw x; return x; }
}
volatile int number = 3;
volatile double real = 1.5;
int main()
{
    int a = number, b = number + 1, c = number + 2, d = number + 3;
    double x = real, y = real + 1;
    for (int start = 6; start <= 7; start++)
        try { entry(start); }
        catch (int thrown) { printf("%d %d %d %d %d %g %g;", thrown, a, b, c, d, x, y); }
}
"""


def functions(machine: str) -> str:
    return (asm_func(machine, "static int relay(int x)", RELAYS[machine]) +
            asm_func(machine, '__attribute__((weak, section(".text.far"), aligned(64))) '
                     "int entry(int x)", JUMPS.get(machine, "b") + " relay"))


def run(machine: str, program: Path) -> str:
    runner = Build(machine).runner()
    libraries = ["-L", f"/usr/{MACHINES[machine].triple}"] if runner else []
    return succeed(*runner, *libraries, program)


@needs_compilers
class Linking(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def built(self, machine: str) -> Path:
        return build_object(machine, self.write(f"{machine}.c", functions(machine)))

    def compiled(self, build: Build) -> Path:
        source = self.write(f"{build.machine}-{build.compiler}.c",
                            LIBRARY % functions(build.machine))
        build.compile(source.with_suffix(".o"), "-g", "-funwind-tables", "-fPIC", source,
                      through_inlay=True)
        return source.with_suffix(".o")

    def test_every_kind_of_program_runs_and_has_a_backtrace(self) -> None:
        def check(machine: str) -> None:
            main = self.write(f"{machine}-main.c", PROGRAM)
            Build(machine).compile(main.with_suffix(".o"), "-fPIE", "-funwind-tables", main)
            objects = [self.built(machine), *map(self.compiled, builds([machine] * SWEEP))]
            program, library = main.with_suffix(""), main.with_suffix(".so")
            for code, linker in itertools.product(objects, ("bfd", "lld")):
                link = [*Build(machine, "clang").command(), f"-fuse-ld={linker}",
                        "-Wl,--fatal-warnings,--gc-sections,-z,text"]
                succeed(*link, "-shared", code, "-o", library)
                kinds: list[list[Word]] = [["-static", code], ["-pie", code], [library]]
                for inputs in kinds:
                    succeed(*link, main.with_suffix(".o"), *inputs, "-o", program)
                    self.assertEqual(run(machine, program), "5:1 6:1 112", (linker, inputs))
                self.assertRegex(succeed("readelf", "-lW", library), r"GNU_STACK.* RW +0")
        check_all(check, RUNNING)

    def test_exceptions_pass_and_restore_registers(self) -> None:
        def check(machine: str) -> None:
            build = Build(machine, language="c++")
            main = self.write(f"{machine}-main.cpp", THROWER)
            build.compile(main.with_suffix(".o"), main)
            for code in (self.built(machine), *map(self.compiled, builds([machine]))):
                succeed(*build.command(), main.with_suffix(".o"), code, "-o", main.with_suffix(""))
                self.assertEqual(run(machine, main.with_suffix("")), "7 3 4 5 6 1.5 2.5;" * 2, code)
        check_all(check, RUNNING)

    def test_older_clang_reaches_static_symbols(self) -> None:
        def check(machine: str) -> None:
            source = self.write(f"{machine}.c", "int other = 1; static int counter = 200;\n" +
                                LIBRARY % functions(machine))
            command = [word.replace("clang-22", "clang-14")
                       for word in Build(machine, "clang").command(through_inlay=True)]
            succeed(*command, "-fPIE", "-c", source, "-o", source.with_suffix(".o"))
            program = source.with_suffix("")
            Build(machine).link(program, "-funwind-tables", source.with_suffix(".o"),
                                self.write(f"{machine}-main.c", PROGRAM))
            self.assertEqual(run(machine, program), "5:1 6:1 212")
        # On AArch64 it gets `:got:` of a static symbol wrong in any assembly, inlay's or not.
        check_all(check, [machine for machine in RUNNING if machine != "aarch64"])

    def test_gdb_finds_the_caller_from_every_instruction(self) -> None:
        steps = len(re.split("[;\n]", RELAYS["x86_64"].strip()))
        commands = ["break *relay", "run", *["backtrace", "nexti"] * steps]
        main = self.write("main.c", PROGRAM)
        for code in (self.built("x86_64"), self.compiled(Build("x86_64"))):
            succeed("gcc", main, code, "-o", main.with_suffix(""))
            trace = succeed("gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands),
                            main.with_suffix(""))
            self.assertEqual(len(re.findall(r"#0 .*relay .*\n#1 .* enter .*\n#2 .* main ", trace)),
                             steps, trace)

    def test_bare_metal_needs_no_library(self) -> None:
        def check(machine: str) -> None:
            arm = "thumb" if machine == "cortex-m" else machine
            source = self.write(f"{machine}.c", functions(arm))
            main = self.write(f"{machine}-main.c", "int counter; int callback(int x) { return x; }")
            build = Build(machine)
            build.compile(main.with_suffix(".o"), "-fno-pic", main)
            build.compile(source.with_suffix(".o"), "-fno-pic", source, through_inlay=True)
            emulation = ["-melf32lriscv"] if machine == "riscv32" else []
            for code, linker in itertools.product(
                    (build_object(machine, source), source.with_suffix(".o")),
                    (MACHINES[machine].gnu_prefix + "ld", "ld.lld-22")):
                succeed(linker, *emulation, "--fatal-warnings", "-e", "entry", code,
                        main.with_suffix(".o"), "-o", main.with_suffix(""))
        check_all(check, ("riscv32", "cortex-m"))

    def test_symbols_are_as_declared_and_bytes_are_reproducible(self) -> None:
        def check(machine: str) -> None:
            first = self.built(machine).read_bytes()
            self.assertEqual(first, self.built(machine).read_bytes())
            for code in (self.built(machine), self.compiled(Build(machine))):
                listing = succeed("readelf", "-sSW", code)
                value = "1" if machine == "thumb" else "[02468ace]"
                self.assertRegex(listing, r" [1-9]\d+ FUNC +LOCAL +DEFAULT +\d+ relay\n")
                self.assertRegex(listing, f"{value} +[1-8] FUNC +WEAK +DEFAULT +\\d+ entry\n")
                self.assertRegex(listing, r"\] \.text\.far +PROGBITS .* AX +0 +0 +64\n")
        check_all(check, TARGETS)


if __name__ == "__main__":
    unittest.main()
