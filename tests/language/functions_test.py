"""Runs examples/functions by every route, and holds what `asm func` and `inlay build` promise."""
import itertools
import json
import os
import tempfile
import unittest
from pathlib import Path

from toolchains import (COMPILERS, MACHINES, RUNNABLE, STRICT, SWEEP, Build, attempt, builds,
                        check_all, succeed)

INLAY = os.environ["INLAY"]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "functions"
DATA = Path(__file__).resolve().parent / "data"
SOURCES = ("sum.c", "call_c.c", "switch.c")
OUTPUT = "sum 1102511627774\nheight 19\nprime 149\ncoroutine 1\ncoroutine 2\n"
ROUTES = ("cc", "expand", "build")
LINKINGS = ("static", "pie", "shared")


def make_object(build: Build, route: str, source: Path, output: Path) -> None:
    if route == "build":
        succeed(INLAY, "build", "--target", MACHINES[build.machine].target, source, "-o", output)
    elif route == "expand":
        succeed(INLAY, "expand", source, "-o", output.with_suffix(".c"))
        build.compile(output, *STRICT, output.with_suffix(".c"))
    else:
        build.compile(output, *STRICT, source, through_inlay=True)


def run_examples(case: tuple[Build, str, str]) -> None:
    build, route, linking = case
    build = build._replace(flags=("-fno-pic" if linking == "static" else "-fPIC",))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        objects = [folder / source.replace(".c", ".o") for source in SOURCES]
        for source, output in zip(SOURCES, objects):
            needs_compiler = route == "build" and source == "call_c.c"
            make_object(build, "cc" if needs_compiler else route, EXAMPLES / source, output)
        if linking == "shared":
            succeed(*build.command(), "-shared", "-Wl,-z,text", *objects, "-o", folder / "lib.so")
            objects = [folder / "lib.so"]
        succeed(*build.command(), "-static" if linking == "static" else "-pie",
                EXAMPLES / "main.c", *objects, "-o", folder / "main")
        runner = build.runner()
        root = Path("/usr") / MACHINES[build.machine].triple
        if runner:
            runner += ["-L", str(root), "-E", f"LD_LIBRARY_PATH={root / 'lib'}"]
        printed = succeed(*runner, folder / "main")
    assert printed == OUTPUT, printed


class Functions(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_the_examples_run(self) -> None:
        covering = [(Build(machine, COMPILERS[i % 2]), ROUTES[i % 3], LINKINGS[i // 2])
                    for i, machine in enumerate(RUNNABLE)]
        covering.append((Build("x86_64", language="c++"), "expand", "shared"))
        everything = itertools.product([*builds(RUNNABLE), *builds(["x86_64"], ["-O0"], ["c++"])],
                                       ROUTES, LINKINGS)
        check_all(run_examples, list(everything) if SWEEP else covering)

    def test_the_examples_compile_for_the_other_targets(self) -> None:
        def check(build: Build) -> None:
            for source in SOURCES[:2]:
                make_object(build, "cc", EXAMPLES / source, self.folder / f"{build}.o")
        check_all(check, builds(["arm", "riscv32"]))

    def test_a_cortex_m_boots_and_takes_an_exception(self) -> None:
        succeed(INLAY, "cc", "clang-22", "--target=thumbv7m-none-eabi", "-O2", *STRICT, "-nostdlib",
                "-fuse-ld=lld", "-T", EXAMPLES / "cortex_m.ld", EXAMPLES / "cortex_m.c", "-o",
                self.folder / "boot")
        run = attempt("timeout", "20", "qemu-system-arm", "-M", "mps2-an385", "-nographic",
                      "-semihosting", "-kernel", self.folder / "boot")
        self.assertIn("hello from the handler\n", run.stdout + run.stderr)
        self.assertEqual(run.returncode, 0)

    def test_each_part_of_the_language_works_in_c_and_cxx(self) -> None:
        def check(build: Build) -> None:
            program = self.folder / str(build)
            build.link(program, *STRICT, DATA / "functions.c", through_inlay=True)
            build.run(program)
        check_all(check, builds(["x86_64"], languages=("c", "c++")))

    def test_link_time_optimisation_finds_a_function_in_an_archive(self) -> None:
        build = Build("x86_64", flags=("-flto",))
        objects = [self.folder / f"{name}.o" for name in SOURCES]
        for name, output in zip(SOURCES, objects):
            build.compile(output, EXAMPLES / name, through_inlay=True)
        succeed("ar", "rc", self.folder / "all.a", *objects)
        build.link(self.folder / "main", EXAMPLES / "main.c", self.folder / "all.a")
        self.assertEqual(build.run(self.folder / "main"), OUTPUT)

    def test_every_command_finds_types_and_statics_in_headers(self) -> None:
        (self.folder / "include").mkdir()
        self.write("include/word.h", "typedef long word;\n"
                   "static inline word twice(word n) { return 2 * n; }\n")
        source = self.write("user.c", """#include "word.h"
            asm func word f(word n) { [x86_64] add {n}, 1; jmp twice [else] c { return n; } }
            int main(void) { return f(20) != 42; }""")
        flag = f"-I{self.folder / 'include'}"
        for build in builds(["x86_64"]):
            build.link(self.folder / "user", *STRICT, flag, source, through_inlay=True)
            build.run(self.folder / "user")
        succeed(INLAY, "expand", flag, source)
        entry = {"directory": str(self.folder), "file": "user.c", "command": "gcc -Iinclude user.c"}
        self.write("compile_commands.json", json.dumps([entry]))
        self.assertEqual(attempt(INLAY, "check", "-p", self.folder).returncode, 0)
        self.assertEqual(attempt(INLAY, "check", source, "--", flag).returncode, 0)
        run = attempt(INLAY, "build", "--target", "x86_64", flag, source, "-o", self.folder / "u.o")
        self.assertIn("'twice' is static C", run.stderr)

    def test_a_wrong_guess_fails_the_compilation(self) -> None:
        source = self.write("guess.c", """
            #ifdef OTHER
            typedef float number;
            #else
            typedef int number;
            #endif
            #ifndef STEP
            #define STEP 1
            #endif
            asm func number f(number n) { [x86_64] lea eax, [{n} + {const STEP}]; ret
                                          [else] unavailable "no" }""")
        out = self.folder / "out.c"
        succeed(INLAY, "expand", source, "-o", out)
        command = [*Build("x86_64").command(), "-fsyntax-only", str(out)]
        succeed(*command)
        for flag, subject in (("-DOTHER", "number"), ("-DSTEP=2", "STEP")):
            self.assertRegex(attempt(*command, flag).stderr, f"{subject}.* is not what inlay")
        succeed(INLAY, "cc", *command[:-1], "-DSTEP=2", source)

    def test_an_unavailable_function_fails_only_its_callers(self) -> None:
        text = 'asm func int f(void) { [else] unavailable "not today" }\n'
        for build in builds(["x86_64"]):
            build.compile(self.folder / "a.o", self.write("a.c", text), through_inlay=True)
            source = self.write("b.c", text + "int g(void) { return f(); }\n")
            run = attempt(*build.command(True), "-c", source, "-o", self.folder / "b.o")
            self.assertRegex(run.stderr, "error: .*not today")

    def test_a_header_suits_c_cxx_and_msvc(self) -> None:
        header = self.folder / "sum.h"
        succeed(INLAY, "build", "--target", "x86_64-windows", EXAMPLES / "sum.c", "-o",
                self.folder / "sum.obj", "--header", header)
        user = self.write("user.c", '#include "sum.h"\n#include "sum.h"\n'
                          "double use(struct line *l) { return height_at(l, l->slope); }\n")
        for build in builds(["x86_64"], languages=("c", "c++")):
            succeed(*build.command(), *STRICT, "-fsyntax-only", user)
        succeed("clang-22", "--target=x86_64-windows-msvc", "-ffreestanding", "-fsyntax-only", user)

    def test_a_failed_build_leaves_its_outputs_alone(self) -> None:
        source = self.write("bad.c", 'asm func void f(void) { [x86_64] rett [else] c { } }\n')
        outputs = [self.write("bad.o", "old"), self.write("bad.h", "old")]
        good, nowhere = EXAMPLES / "sum.c", self.folder / "no" / "such"
        for file, output, header, status in ((source, outputs[0], outputs[1], 1),
                                             (good, outputs[0], nowhere, 2),
                                             (good, nowhere, outputs[1], 2)):
            run = attempt(INLAY, "build", "--target", "x86_64", file, "-o", output, "--header",
                          header)
            self.assertEqual(run.returncode, status)
            self.assertEqual([output.read_text() for output in outputs], ["old", "old"])

    def test_a_build_says_what_it_leaves_out(self) -> None:
        source = self.write("mixed.c", "int g(void) { return 1; }\n"
                            "asm func void f(void) { [x86_64] ret [else] c { } }\n")
        run = attempt(INLAY, "build", "--target", "x86_64", source, "-o", self.folder / "mixed.o")
        self.assertEqual(run.returncode, 0)
        self.assertIn("mixed.c:1:5: warning: the object holds only functions of", run.stderr)

    def test_check_reports_a_function_that_breaks_its_convention(self) -> None:
        source = self.write("broken.c",
                            "asm func void f(void) { [x86_64] xor ebx, ebx; ret [else] c { } }\n")
        run = attempt(INLAY, "check", "--target", "x86_64", source)
        self.assertEqual(run.returncode, 1)
        self.assertIn("[callee-saved]", run.stdout + run.stderr)
        self.assertEqual(attempt(INLAY, "check", *(EXAMPLES / s for s in SOURCES)).returncode, 0)


if __name__ == "__main__":
    unittest.main()
