"""`asm emit` gives the right bytes in C and C++, and examples/jit agrees with its interpreter."""
import os
import tempfile
import unittest
from pathlib import Path

from toolchains import SANITIZED, STRICT, SWEEP, Build, attempt, builds, check_all, succeed

ROOT = Path(__file__).resolve().parents[2]
CONSTRUCTS = ROOT / "tests/language/drivers/templates.c"
EXAMPLE = sorted((ROOT / "examples/jit").glob("*.c"))
FLAGS = (*STRICT, "-Wshadow", f"-I{ROOT / 'include'}")


class Templates(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def runtime(self, machine: str) -> Path:
        path = self.folder / f"{machine}.o"
        succeed(*Build(machine, level="-O0").command(), "-D_DEFAULT_SOURCE", f"-I{ROOT / 'src'}",
                f"-I{ROOT / 'include'}", "-r", *sorted((ROOT / "src/jit").glob("*.c")), "-o", path)
        return path

    def test_each_construct_gives_its_bytes_or_its_error(self) -> None:
        expanded = self.folder / "constructs.c"
        succeed(os.environ["INLAY"], "expand", CONSTRUCTS, "-o", expanded)
        runtime = self.runtime("x86_64")

        def check(build: Build) -> None:
            program = self.folder / str(build).replace(" ", "")
            build.link(program, *FLAGS, expanded, runtime)
            self.assertEqual(build.run(program), "")

        every = builds(["x86_64"], ("-O0", "-O2"), ("c", "c++"))
        few = [Build("x86_64"), Build("x86_64", "clang", "-O0", "c++")]
        check_all(check, every if SWEEP else few)

    def test_the_example_agrees_with_its_interpreter(self) -> None:
        def check(machine: str) -> None:
            build = Build(machine, level="-O1")
            program = self.folder / machine
            build.link(program, *FLAGS, *EXAMPLE, self.runtime(machine), through_inlay=True)
            self.assertEqual(build.run(program), "collatz(27) = 111, with 0 cache misses\n"
                                                 "areas(600) = 19600, with 8 cache misses\n")

        check_all(check, ["x86_64"] if SANITIZED else ["x86_64", "aarch64", "riscv64"])

    def test_a_template_with_no_arch_serves_each_target_on_which_it_assembles(self) -> None:
        source = CONSTRUCTS.with_name("template_targets.c")
        expanded = self.folder / source.name
        succeed(os.environ["INLAY"], "expand", source, "-o", expanded)
        check_all(lambda build: succeed(*build.command(), *FLAGS, "-fsyntax-only", expanded),
                  builds(["x86_64", "x86", "aarch64", "riscv64"]))
        succeed(*Build("x86_64").command(through_inlay=True), *FLAGS, "-fsyntax-only", source)
        refusal = attempt(*Build("thumb").command(), *FLAGS, "-fsyntax-only", expanded)
        self.assertIn("this template does not assemble for this target", refusal.stderr)

    def test_check_takes_a_file_with_templates(self) -> None:
        succeed(os.environ["INLAY"], "check", "--format", "json", CONSTRUCTS, "--", *FLAGS[-1:])


if __name__ == "__main__":
    unittest.main()
