"""Programs behave the same when their assembly is translated to Rust."""
import os
import tempfile
import unittest
from pathlib import Path

import rust_crates
import translating
from toolchains import MACHINES, SWEEP, Build, attempt, failures, succeed

HERE = Path(__file__).parent / "data"
PROGRAMS = {"x86_64": "x86", "x86": "x86", "aarch64": "aarch64", "arm": "arm", "thumb": "arm",
            "riscv64": "riscv", "riscv32": "riscv"}


def translate(source: Path, machine: str, folder: Path) -> tuple[Path, Path]:
    """Returns the module and the callers. There may be findings, but no refusal."""
    module, callers = folder / "translated.rs", folder / "callers.c"
    run = attempt(os.environ["INLAY"], "translate", "--to", "rust", "--target",
                  MACHINES[machine].target, source, "-o", module, "--callers", callers, "--",
                  *MACHINES[machine].flags.split())
    assert run.returncode in (0, 1) and "not-translated" not in run.stderr, run.stderr
    return module, callers


def run_program(case: tuple[str, str]) -> None:
    machine, kind = case
    source = HERE / kind / f"{PROGRAMS[machine]}.c"
    with tempfile.TemporaryDirectory() as name:
        module, callers = translate(source, machine, Path(name))
        for level in ("-O0", "-O2") if SWEEP or kind == "rust" else ("-O2",):
            translated = rust_crates.build(module, machine, level)
            build = Build(machine, level=level)
            if build.runs:
                program = Path(name, "program")
                build.link(program, "-I", source.parent, callers, translated)
                build.run(program)


class Rust(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def source(self, text: str) -> Path:
        path = self.folder / "source.c"
        path.write_text(text)
        return path

    def test_the_cases_give_the_same_results(self) -> None:
        translating.compare_cases(self, "rust", rust_crates.build)

    def test_every_kind_of_operand_keeps_its_value(self) -> None:
        self.assertEqual(failures(run_program, [(machine, "llvm") for machine in PROGRAMS]), [])

    def test_what_rust_refuses_is_worked_around(self) -> None:
        self.assertEqual(failures(run_program, [(machine, "rust") for machine in PROGRAMS]), [])

    def test_the_real_core_has_all_that_a_translation_uses(self) -> None:
        module, _ = translate(HERE / "llvm" / "x86.c", "x86_64", self.folder)
        for edition in ("2021", "2024"):
            succeed("rustc", f"--edition={edition}", "--crate-type=lib", "-Dwarnings",
                    "--emit=metadata", "--out-dir", self.folder, module)

    def test_wide_vectors_and_masks_bring_their_features(self) -> None:
        module, _ = translate(self.source("""
            typedef int Eight __attribute__((vector_size(32)));
            typedef int Sixteen __attribute__((vector_size(64)));
            __attribute__((target("avx2"))) void twice(Eight *v)
            { __asm__("vpaddd %0, %0, %0" : "+x"(*v)); }
            __attribute__((target("avx512bw"))) void some(Sixteen *v, unsigned long mask)
            { __asm__("vpaddb %0, %0, %0%{%1%}" : "+v"(*v) : "Yk"(mask) : "xmm17", "k0"); }
            """), "x86_64", self.folder)
        listing = succeed("llvm-objdump-22", "-d", rust_crates.build(module, "x86_64", "-O2"))
        self.assertRegex(listing, r"vpaddd\s+%ymm")
        self.assertRegex(listing, r"vpaddb\s+%zmm.*\{%k[1-7]\}")

    def test_extensions_and_their_system_registers_are_asked_for(self) -> None:
        module, _ = translate(self.source("""
            __attribute__((target("arch=armv8.5-a+rng"))) long f(long a) {
                __asm__ volatile("mrs %0, RNDR; crc32x %w0, %w0, %0; msr dit, #1" : "=r"(a));
                return a;
            }"""), "aarch64", self.folder)
        listing = succeed("llvm-objdump-22", "-d", rust_crates.build(module, "aarch64", "-O2"))
        self.assertRegex(listing, "(?s)RNDR.*crc32x.*DIT")

    def test_options_promise_no_more_than_is_so(self) -> None:
        module, _ = translate(self.source("""
            void f(long a, long *p) {
                __asm__("add %1, %0" : "+r"(a) : "r"(2L));
                __asm__("mov %1, %0" : "=r"(a) : "m"(*p));
                __asm__ volatile("push %0; pop (%1)" : : "r"(a), "r"(p) : "memory");
            }"""), "x86_64", self.folder)
        options = [line.strip() for line in module.read_text().splitlines() if "options(" in line]
        self.assertEqual(options, ["options(pure, nomem, nostack, att_syntax),",
                                   "options(readonly, nostack, att_syntax),",
                                   "options(att_syntax),"])

    def test_the_x87_stack_is_emptied_for_whatever_needs_it(self) -> None:
        for template in ("flds (%0); fsqrt; fstps (%0)", "movq (%0), %%mm0; emms", "emms"):
            with self.subTest(template):
                module, _ = translate(self.source(
                    f'void f(float *p) {{ __asm__ volatile("{template}" : : "r"(p) : "memory"); }}'
                ), "x86_64", self.folder)
                self.assertEqual(module.read_text().count('out("st'), 8)
                rust_crates.build(module, "x86_64", "-O2")

    def test_inlays_own_language_translates(self) -> None:
        module, callers = translate(self.source("""
            #pragma inlay targets(x86_64)
            asm func long twice(long a) { [x86_64] lea rax, [{a} + {a}]; ret }
            int main(void) {
                long value = twice(20);
                asm { [x86_64] add {value}, 2 }
                return value != 42;
            }"""), "x86_64", self.folder)
        self.assertEqual(module.read_text().count("asm!("), 2)
        build, program = Build("x86_64"), self.folder / "program"
        build.link(program, callers, rust_crates.build(module, "x86_64", "-O2"))
        build.run(program)

    def test_an_asm_func_is_a_naked_function(self) -> None:
        source = self.source("""
            #pragma inlay targets(x86_64, aarch64, thumb, riscv64)
            long triple(long a);
            asm func long next(long a, const char *type) {
                [x86_64] push rbx; lea rdi, [{a} + 1]; call triple; pop rbx; ret
                [aarch64] add x0, {a}, #1; b triple
                [thumb] push {r4, lr}; adds r0, {a}, #1; bl triple; pop {r4, pc}
                [riscv64] addi a0, {a}, 1; tail triple
            }
            __attribute__((section("hot"))) asm func int same(int a) {
                [x86_64] mov eax, {a}; ret
                [aarch64] ret
                [thumb] bx lr
                [riscv64] ret
            }
            long triple(long a) { return 3 * a; }
            int main(void) { return next(13, "") != same(42); }""")
        for machine in ("x86_64", "aarch64", "thumb", "riscv64"):
            with self.subTest(machine):
                module, callers = translate(source, machine, self.folder)
                self.assertNotIn("global_asm", module.read_text())
                self.assertRegex(module.read_text(), r"fn next\(a: (i\d+), _: \*mut u8\) -> \1 ")
                translated = rust_crates.build(module, machine, "-O2")
                listing = succeed("llvm-objdump-22", "-t", "--dwarf=frames", translated)
                self.assertRegex(listing, r"F hot\s+\w+ same")
                self.assertEqual(listing.count(" FDE "), 2)
                build, program = Build(machine), self.folder / "program"
                build.link(program, callers, translated)
                build.run(program)

    def test_weak_and_foreign_asm_funcs_keep_their_nature(self) -> None:
        module, callers = translate(self.source("""
            #pragma inlay targets(x86_64)
            asm func long twice(long a) { [x86_64] abi(win64) lea rax, [{a} + {a}]; ret }
            __attribute__((weak)) asm func int one(void) { [x86_64] mov eax, 1; ret }
            int main(void) { return twice(20) + one() != 41; }"""), "x86_64", self.folder)
        self.assertIn('extern "win64" fn', module.read_text())
        translated = rust_crates.build(module, "x86_64", "-O2")
        self.assertRegex(succeed("llvm-objdump-22", "-t", translated), r" w .* one\n")
        build, program = Build("x86_64"), self.folder / "program"
        build.link(program, callers, translated)
        build.run(program)

    def test_an_msvc_block_runs_through_its_callers(self) -> None:
        module, callers = translate(self.source("""
            int sum(int a, int b) { __asm { mov eax, a __asm add eax, b } }
            int main(void) {
                char from[4] = "abc", to[4] = "";
                __asm {
                    lea esi, from
                    lea edi, to
                    mov ecx, 4
                    rep movsb
                    cmp to[2], 'c'
                    je copied
                }
                return 1;
            copied:
                return sum(to[0], 3) != 'd';
            }"""), "x86", self.folder)
        translating.assert_no_assembly(callers, "x86")
        build, program = Build("x86"), self.folder / "program"
        build.link(program, callers, rust_crates.build(module, "x86", "-O2"))
        build.run(program)

    def test_divided_thumb_still_sets_the_flags(self) -> None:
        source = self.source(r"""void f(int a, int b) {
            __asm__ volatile("mov r0, #1; mov r1, r0 @ a\n add r1, r0; mov ip, r1; mov %0, %1"
                             : "=l"(a) : "l"(b) : "r0", "r1", "ip", "cc");
        }""")
        for language in ("rust", "llvm"):
            run = attempt(os.environ["INLAY"], "translate", "--to", language, "--target",
                          "thumbv6m-none-eabi", source)
            self.assertRegex(run.stdout, r"(?s)movs r0, #1.*adds r1, r0, #0.*adds r1, r0[^,]"
                             r".*mov ip.*adds [^ ,]+, [^ ,]+, #0", run.stderr)

    def test_a_spelling_that_cannot_be_rewritten_is_refused(self) -> None:
        for target, template, reason in (
                ("thumb", r".irp c, eq\n ldr\\c\\()b r0, [r0]\n.endr", "'ldreqb'"),
                ("thumbv6m-none-eabi", r".irp r, r0\n mov r1, \\r\n.endr", "'mov r1, r0'"),
                ("x86_64", r".intel_syntax\n inc %eax\n.att_syntax", "register in Intel syntax"),
                ("x86_64", "movb $300, %al", "would become 0x2c")):
            source = self.source(f'\n__asm__("{template}");')
            for language in ("rust", "llvm"):
                run = attempt(os.environ["INLAY"], "translate", "--to", language, "--target",
                              target, source)
                self.assertRegex(run.stderr, rf"source\.c:2:1: error: .*{reason}.*not-translated")
                self.assertNotIn("From", run.stdout)

    def test_a_refusal_has_its_place_and_spares_the_rest(self) -> None:
        source = self.source("""void f(int a) {
            register int high __asm__("r8") = a;
            __asm__ volatile("mov r0, %0" : : "r"(high) : "r0");
            __asm__ volatile("wfi");
        }""")
        module = self.folder / "translated.rs"
        run = attempt(os.environ["INLAY"], "translate", "--to", "rust", "--target",
                      "thumbv6m-none-eabi", source, "-o", module)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r"source\.c:3:\d+: error: .* in r8")
        listing = succeed("llvm-objdump-22", "-d", rust_crates.build(module, "thumb", "-O2"))
        self.assertIn("wfi", listing)


if __name__ == "__main__":
    unittest.main()
