"""`inlay translate --to llvm`: llc takes the module as it is, and the program still works."""
import os
import re
import unittest
from pathlib import Path

import llvm_ir
import translating
from programs import FolderTest, needs_compilers
from toolchains import MACHINES, Build, attempt, check_all, succeed

PROGRAMS = Path(__file__).parent / "data" / "llvm"
PROGRAM_OF = {"x86_64": "x86", "x86": "x86", "aarch64": "aarch64", "thumb": "arm", "arm": "arm",
              "riscv64": "riscv", "riscv32": "riscv"}
COPY = 'int copy(int x) { int y; __asm__("" : "=r"(y) : "0"(x)); return y; }\n'


class Translation(FolderTest):
    def translate(self, source: Path, target: str, *flags: str) -> Path:
        """The callers are beside the module."""
        module = self.folder / f"{target}.ll"
        run = attempt(os.environ["INLAY"], "translate", "--to", "llvm", "--target", target, source,
                      "-o", module, "--callers", module.with_suffix(".c"), "--", *flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        return module

    def translate_text(self, text: str, target: str, *flags: str) -> Path:
        source = self.folder / "source.c"
        source.write_text(text)
        return self.translate(source, target, *flags)

    def test_each_correct_case_gives_the_results_of_its_original(self) -> None:
        translating.compare_cases(self, "llvm", llvm_ir.build)

    def test_every_kind_of_operand_keeps_its_value(self) -> None:
        def check(machine: str) -> None:
            flags = MACHINES[machine].flags.split()
            module = self.translate(PROGRAMS / f"{PROGRAM_OF[machine]}.c", machine, *flags)
            build = Build(machine)
            for level in ("-O0", "-O2"):
                translated = llvm_ir.build(module, machine, level)
                if build.runs:
                    program = translated.with_suffix("")
                    build.link(program, f"-I{PROGRAMS}", module.with_suffix(".c"), translated)
                    build.run(program)

        check_all(check, list(PROGRAM_OF))

    @needs_compilers
    def test_the_module_says_which_system_and_abi_it_is_for(self) -> None:
        for target, flags, expected in [
                ("x86_64-windows", [], "COFF-x86-64"),
                ("x86_64-w64-mingw32", [], "COFF-x86-64"),
                ("aarch64-apple-darwin", [], "Mach-O arm64"),
                ("arm", [], "AAPCS VFP"),
                ("thumbv7em-none-eabihf", [], "AAPCS VFP"),
                ("thumbv6m-none-eabi", [], "Microcontroller"),
                ("riscv64", [], "EF_RISCV_FLOAT_ABI_DOUBLE"),
                ("riscv32", ["-march=rv32imafc", "-mabi=ilp32f"], "EF_RISCV_FLOAT_ABI_SINGLE")]:
            with self.subTest(target):
                translated = llvm_ir.build(self.translate_text(COPY, target, *flags), target, "-O0")
                self.assertIn(expected, succeed("llvm-readobj-22", "-h", "-A", translated))

    def test_only_what_is_pure_may_be_dropped(self) -> None:
        module = self.translate_text(r"""
            int f(int x, int *p) {
                __asm__("notl %0" : "+r"(x));
                __asm__ volatile("negl %0" : "+r"(x));
                __asm__("addl %1, %0" : "+r"(x) : "m"(*p));
                __asm__("xchgl %1, %0" : "+r"(x), "+m"(*p));
                return x;
            }""", "x86_64")
        calls = [function.text for function in llvm_ir.split(module.read_text())[0]]
        marks = r"sideeffect|~{memory}|memory\(\w+"
        self.assertEqual([re.findall(marks, call) for call in calls],
                         [["memory(none"], ["sideeffect", "memory(inaccessiblemem"],
                          ["sideeffect", "~{memory}", "memory(read"], ["sideeffect", "~{memory}"]])

    def test_a_refusal_has_its_place_and_leaves_the_other_statements(self) -> None:
        source = self.folder / "source.c"
        source.write_text(COPY + 'void pause(void) { __asm__("pause"); }\n')
        run = attempt(os.environ["INLAY"], "translate", "--to", "llvm", "--target", "x86", source,
                      "-o", "-", "--", "-mregparm=3")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r"source.c:1:26: error: .*-mregparm")
        self.assertEqual(["pause" in function.text for function in llvm_ir.split(run.stdout)[0]],
                         [True])

    def test_a_prefixed_register_in_intel_syntax_is_refused(self) -> None:
        with self.assertRaisesRegex(AssertionError, "before a register in Intel syntax"):
            self.translate_text('void f(int x) { __asm__(".intel_syntax noprefix; test %0, 1;'
                                '.att_syntax" : : "r"(x)); }', "x86_64")

    def test_a_file_name_stays_text(self) -> None:
        source = self.folder / 'a"\\41\ndefine é.c'
        source.write_text(COPY)
        listing = succeed("opt-22", "-S", self.translate(source, "x86_64"))
        self.assertEqual(len(re.findall("^define", listing, re.MULTILINE)), 1)
        self.assertIn(r'a\22\\41\0Adefine \C3\A9.c"', listing)


if __name__ == "__main__":
    unittest.main()
