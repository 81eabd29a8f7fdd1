"""Expanded files, as real compilers see them. The arms are mostly C: inference is tested apart."""
import os
import tempfile
import unittest
from pathlib import Path

from toolchains import STRICT, SWEEP, Build, attempt, builds, check_all, succeed

DATA = Path(__file__).resolve().parent / "data"
INLAY = os.environ["INLAY"]


class Expansion(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def expand(self, text: str | bytes, *options: str, name: str = "in.c") -> Path:
        source = self.folder / name
        source.write_bytes(text.encode() if isinstance(text, str) else text)
        succeed(INLAY, "expand", *options, source, "-o", self.folder / "out.c")
        return self.folder / "out.c"

    def run_statements(self, index: int, build: Build, standard: str) -> None:
        program = self.folder / f"program{index}"
        build.link(program, *STRICT, "-Wundef", "-Wshadow", f"-std={standard}",
                   "-Wno-unneeded-internal-declaration", self.folder / "statements.c")
        self.assertEqual(build.run(program), "ok\n")

    def test_a_block_is_one_statement_and_keeps_its_lines_in_every_dialect(self) -> None:
        for name in ("statements.c", "statements.h"):
            succeed(INLAY, "expand", DATA / name, "-o", self.folder / name)
        standards = ["c99", "gnu2x", "c++11"]
        if SWEEP:
            standards += ["gnu99", "c11", "gnu17", "c2x", "gnu++17", "c++20"]
        cases = [(build, standard) for standard in standards
                 for build in builds(["x86_64"], ["-O1"], ["c++" if "+" in standard else "c"])]
        cases += [(Build("aarch64"), "c11"), (Build("x86_64", flags=("-madx",)), "c11")]
        check_all(lambda case: self.run_statements(case[0], *case[1]), list(enumerate(cases)))

    def test_a_file_without_the_language_is_left_as_it_is(self) -> None:
        text = (DATA / "plain.c").read_bytes()
        self.assertEqual(self.expand(text).read_bytes(), text)

    def test_a_file_as_people_save_it_gives_the_same_result(self) -> None:
        text = (DATA / "statements.c").read_bytes()
        clean = self.expand(text).read_bytes()
        self.assertEqual(self.expand(text.replace(b"\n", b"\r\n")).read_bytes(),
                         clean.replace(b"\n", b"\r\n"))
        self.assertEqual(self.expand(b"\xef\xbb\xbf" + text).read_bytes(), b"\xef\xbb\xbf" + clean)
        self.assertEqual(self.expand(text.rstrip()).read_bytes(), clean.rstrip())
        self.assertEqual(self.expand(text.replace(b"Each", b"\xe9\0ch")).read_bytes(),
                         clean.replace(b"Each", b"\xe9\0ch"))

    def test_messages_name_the_users_file_line_and_column(self) -> None:
        name = 'odd "name" \\ ??- é.c'
        output = self.expand("int f(void)\n{\n    asm {\n        [else] c { return first; }\n"
                             "    } return second;\n}\n", name=name)
        for build in builds(["x86_64"]):
            messages = attempt(*build.command(), "-fsyntax-only", output).stderr
            self.assertIn(f"{name}:4:27: error", messages)
            self.assertIn(f"{name}:5:14: error", messages)

    def chosen(self, output: Path, *flags: str) -> list[str]:
        text = succeed("clang-22", "-E", "-P", *flags, output)
        return [word for word in text.replace(";", " ").split() if word.startswith("arm_")]

    def test_the_first_arm_that_matches_is_chosen(self) -> None:
        block = ("asm { [x86_64+adx+bmi2] c { arm_both; } [x86_64+adx, aarch64+lse] c { arm_one; } "
                 "[x86_64] c { arm_plain; } [thumb] c { arm_thumb; } [else] c { arm_else; } }")
        text = f"#define F {block}\nvoid f(void) {{ {block} F; }}\n"
        output = self.expand(text)
        for flags, arm in (("x86_64 -madx -mbmi2", "both"), ("x86_64 -madx", "one"),
                           ("x86_64 -mbmi2", "plain"), ("aarch64 -march=armv8.1-a", "one"),
                           ("aarch64", "else"), ("thumbv7m-none-eabi", "thumb"),
                           ("armv7a-none-eabi", "else"), ("wasm32", "else")):
            self.assertEqual(self.chosen(output, *f"--target={flags}".split()), [f"arm_{arm}"] * 2)
        kept = self.expand(text, "--target", "thumbv7em-none-eabihf").read_text()
        self.assertEqual((kept.count("arm_"), kept.count("arm_thumb")), (2, 2))

    def test_a_compiler_without_gnu_asm_gets_the_c_arm(self) -> None:
        block = "asm { [x86_64] [else] c { arm_else; } }"
        output = self.expand(f"#define F {block}\nvoid f(int arm_else) {{ {block} F; }}\n")
        text = succeed("clang-22", "-E", "-P", "-U__GNUC__", "-U__clang__", output)
        self.assertEqual((text.count("arm_else;"), text.count("__")), (2, 0))

    def test_unavailable_fails_only_a_build_that_emits_the_block(self) -> None:
        output = self.expand('static inline int get(void) { asm { [else] unavailable '
                             '"100% {no|way} $0 ??/"\n" \\"x\\"\\n.y" } }\n'
                             "#ifdef USE\nint use(void) { return get(); }\n#endif\n"
                             "int other(void) { return sizeof get(); }\n")

        def check(build: Build) -> None:
            target = self.folder / f"{build}.o"
            build.compile(target, *STRICT, "-Wno-unneeded-internal-declaration", output)
            run = attempt(*build.command(), "-DUSE", "-c", output, "-o", target)
            self.assertNotEqual(run.returncode, 0)
            self.assertIn('100% {no|way} $0 ??/ "x" .y', run.stderr.replace('\\"', '"'))

        check_all(check, builds(["x86_64", "aarch64", "thumb", "riscv32", "wasm32"]))

    def test_the_target_being_built_needs_an_arm(self) -> None:
        for body in ("asm { [aarch64] }", "F();"):
            output = self.expand(f"#define F() asm {{ [aarch64] }}\nvoid f(void) {{ {body} }}\n",
                                 "--targets", "aarch64")
            run = attempt(*Build("x86_64").command(), "-c", output, "-o", self.folder / "out.o")
            self.assertNotEqual(run.returncode, 0)
            self.assertIn("this asm block has no arm for this target", run.stderr)


if __name__ == "__main__":
    unittest.main()
