"""Input past a limit is refused at its place by every command, within a cap on memory, CPU time
and stack. Input at a limit is taken within the same cap."""
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from toolchains import SANITIZED, SWEEP

CAPS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 20, resource.RLIMIT_STACK: 512 << 10}
DEEPEST_EXPRESSION = "1||1&&1==1+1|1*(" * 255 + "1" + ")" * 255
LARGEST_EXPRESSION = "-x" + "+x-x" * 500 + "+x"

QUICK_RUNAWAYS = [
    (".macro m; m; .endm; m", "nested too deeply"),
    (r".macro m q; m \q\q; .endm; m x", "too many bytes of text"),
    (".rept 1 << 30; nop; .endr", "too many repeats"),
    (".rept 1000; " * 4 + ".endr; " * 4, "too many bytes of text"),
    (".rept 1000; .skip 1 << 23; .endr", "too many bytes"),
    (".fill 1 << 60, 8", "too many bytes"),
    (".org 1 << 40", "too many bytes"),
    (".p2align 40", "too large"),
    (".byte " + "(" * 100_000, "nested more than"),
    ("x: .long " + "x+x-" * 50_000 + "1", "too large"),
    ("n = n + 1; .rept 100000; .byte n; .endr", "in terms of itself"),
]
SLOW_RUNAWAYS = [
    (r".macro m n; .if \n; m (\n-1); m (\n-1); .endif; .endm; m 40", "too many bytes of text"),
    (".irp x, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9; " * 12 + "nop; " + ".endr; " * 12, "too many"),
    (".rept 1; " * 20_000 + ".endr; " * 20_000, "too many bytes of text"),
]
RUNAWAYS = QUICK_RUNAWAYS + SLOW_RUNAWAYS * SWEEP


def quoted(text):
    return '"' + text.replace("\\", "\\\\") + '"'


def statement(text):
    return f"void f(void) {{\n__asm__ volatile({quoted(text)} ::: \"memory\");\n}}\n"


def arms(line):
    return f"{{ [x86_64]\n{line}\n[else] unavailable \"x86-64 only\" }}"


def function(line):
    return f"asm func void f(void) {arms(line + '; ret')}\n"


# Each puts the text on line 2.
WAYS = [
    ("encode", lambda text: f"\n{text}\n"),
    ("check", statement),
    ("translate --to rust", statement),
    ("expand", lambda text: f"void f(void) {{ asm {arms(quoted(text))} }}\n"),
    ("build", lambda text: function(quoted(text))),
]


def block(target, line):
    values = ", ".join(f"long {name}" for name in "abcdefghijkl")
    return f'void f({values}) {{ asm {{ [{target}]\n{line}\n[else] unavailable "no" }} }}\n'


def apply_caps():
    for kind, cap in CAPS.items():
        resource.setrlimit(kind, (cap, cap))


class Limits(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def inlay(self, command, text):
        """AddressSanitizer cannot run under the caps."""
        name, *options = command.split()
        Path(self.folder, "in.c").write_text(text)
        options += [] if "--target" in options else ["--target", "x86_64"]
        options += [] if name == "check" else ["-o", "out"]
        return subprocess.run([os.environ["INLAY"], name, *options, "in.c"], cwd=self.folder,
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=300, preexec_fn=None if SANITIZED else apply_caps)

    def assert_refused(self, command, text, message):
        result = self.inlay(command, text)
        self.assertEqual(result.returncode, 0 if command == "check" else 1, result.stdout[:300])
        self.assertRegex(result.stdout[:1000], rf"(?m)^in\.c:2:\d+: (error|warning): .*{message}")

    def test_assembler_text_in_every_command(self):
        for command, wrap in WAYS[:2] if SANITIZED and not SWEEP else WAYS:
            for text, message in RUNAWAYS:
                with self.subTest(command=command, text=text[:40]):
                    self.assert_refused(command, wrap(text), message)

    def test_a_function_may_fill_less_than_a_flat_file(self):
        for text in (".skip 1 << 25", ".nops 1 << 25", ".p2align 25"):
            with self.subTest(text):
                self.assert_refused("expand", function(quoted(text)), "the limit is 16777216")

    def test_macros_of_c(self):
        doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(50))
        Path(self.folder, "doubling.h").write_text(doubling + "#define TWICE(x) x + x\n")
        nested = "TWICE(" * 50 + "1" + ")" * 50
        cases = [("build", "#if A50\n#endif\n" + function("nop")),
                 ("translate --to gnu --target x86", "void f(void) { __asm mov eax, A50\n}\n")]
        cases += [("expand", function(f"mov eax, {{const {text}}}").replace("\n", " ", 1))
                  for text in [nested] + ["A50"] * SWEEP]
        for command, text in cases:
            with self.subTest(command=command, text=text[:60]):
                self.assert_refused(command, f'#include "{self.folder}/doubling.h"\n{text}',
                                    "too many tokens")

    def test_nesting_in_c(self):
        for text, message in (
                (function("mov eax, {const " + "(" * 9999 + "1" + ")" * 9999 + "}"), "200 deep"),
                ("\nvoid f(void) {" + "asm { [else] c {" * 9999 + "}}" * 9999 + "}", "64 deep"),
                ("void f(void) { asm emit(j) {\n;; " + "if (x) " * 9999 + ";\n}}", "256 deep")):
            with self.subTest(text[:60]):
                self.assert_refused("expand", text, message)

    def test_wrong_lines_of_many_values(self):
        twelve = [f"{{{name}}}" for name in "abcdefghijkl"]
        for target, line, message in (
                ("aarch64", "mov {a}, 1 sub " + ", ".join(twelve[1:]), "found 'sub'"),
                ("aarch64", "fmadd {a}, {b}, {c}, {d}, {e}; " * 2000, "does not take"),
                ("arm", "ldm sp, {" + ", ".join(twelve) + ", r0}", "ascending order"),
                ("x86_64", "nothing " + ", ".join(twelve), "unknown instruction"),
                ("x86_64", "vpternlogd {a}{k}, {b}, [{c} + {d}], 2", "does not take"),
                ("x86_64", "vpaddd {a}{{k}}, {b}", "does not take"),
                ("x86_64", "mov eax, " + "x + ".join(twelve[:8]) + "x", "too many ways"),
                ("x86_64", "mov eax, " + "x + ".join(twelve) + "x", "too many ways")):
            with self.subTest(line[:60]):
                self.assert_refused("expand", block(target, line), message)

    def test_the_longest_searches_for_right_lines(self):
        """`movq` first puts its value in a general register, which the next line cannot use."""
        for line, constraint in (
                ("movq {b}, {e}; pblendvb {a}, [{c} + {d} + {const 4}], {b}", "Yz"),
                ('movq {b}, {f}; "vpermil2ps ${const 2}, ({d},{e}), {c}, {b}, {a}"', "x"),
                ("vpternlogd {a}{{k}}{z}, {b}, [{c} + {d} * {const 4}], {const 2}", "Yk")):
            with self.subTest(line):
                result = self.inlay("expand", block("x86_64", line))
                self.assertEqual((result.returncode, result.stdout), (0, ""))
                self.assertRegex(Path(self.folder, "out").read_text(), f'"[=+&]*{constraint}"')

    def test_the_deepest_text_fits_a_small_stack(self):
        for expression in DEEPEST_EXPRESSION, LARGEST_EXPRESSION:
            text = (f".macro m n; .if \\n; m (\\n-1); .else; .skip {expression}; .endif; .endm;"
                    "m 198; x:")
            with self.subTest(expression[:20]):
                result = self.inlay("encode", text)
                self.assertEqual((result.returncode, result.stdout), (0, ""))


if __name__ == "__main__":
    unittest.main()
