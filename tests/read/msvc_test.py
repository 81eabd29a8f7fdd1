"""MSVC blocks, translated to GNU C, do what they say; and each mistake is told at its place."""
import os
import re
import tempfile
import unittest
from pathlib import Path

from toolchains import SWEEP, Build, attempt, check_all, succeed

PROGRAMS = Path(__file__).resolve().parent / "msvc"
BUILDS = [Build("x86", "gcc", "-O0", flags=("-fPIC",)),
          Build("x86", "gcc", "-O2", flags=("-fPIC",)),
          Build("x86", "clang", "-O2", flags=("-fno-pic",))]
if SWEEP:
    BUILDS += [Build("x86", compiler, level, flags=(flag,)) for compiler in ("gcc", "clang")
               for level in ("-O0", "-O1", "-Os") for flag in ("-fno-pic", "-fPIC")]

DECLARATIONS = "struct s { int a; } v; int n; char c; int f(int);\n"

# A line of a block, with `^` before the token that is blamed, and the message.
MISTAKES = [
    ("mov eax, ^missing", "'missing' is not declared"),
    ("mov eax, v.^b", "there is no field 'b' here"),
    ("mov eax, [ecx].^b", "no one structure has a field 'b'"),
    ("mov eax, ^12x", "12x is not a number"),
    ("mov eax, 1 ^/ 0", "this divides by zero"),
    ("mov eax, [^ecx", "expected ']' after 'ecx'"),
    ("mov eax, 1 ^2", "expected the end of the instruction, not '2'"),
    ("mov eax, ^ecx + 1", "a register in an address must be inside brackets"),
    ("mov eax, [eax + ebx ^+ ecx]", "an address has at most a base and an index"),
    ("mov eax, n ^+ v", "two addresses cannot be added"),
    ("mov eax, [ecx ^- edx]", "'-' needs a constant here"),
    ("^mov eax, c", "mov"),
    ("^inc [eax]", "size"),
    ("^db 1", "an __asm block cannot define data; use _emit"),
    ("_emit ^256", "this must be a constant from -128 to 255"),
    ("align ^3", "an alignment must be a power of two"),
    ("twice: ^TWICE: nop", "the label 'TWICE' is defined twice"),
    ("^mov eax, [ebp + 8]", "this depends on how MSVC lays out the function's frame"),
    ("^mov eax, [esp + 4]", "this depends on how MSVC lays out the function's frame"),
    ("^jmp $+5 __asm mov eax, n __asm nop", "this depends on how MSVC encodes"),
    ("_emit 66h __asm ^inc n", "this depends on how MSVC encodes"),
    ("^push c", "push"),
    ("^ret", "only a naked function can be left from inside a block"),
    ("^jmp f", "only a naked function can be left from inside a block"),
    ("^frobnicate n", "so what it does with 'n' is not known"),
    ("^push 1", "[unbalanced-stack]"),
    ("^mov n, ebx", "[unset-register]"),
    ("^add n, ecx", "[unset-register]"),
    ("^mov eax, [edx] __asm mov n, eax", "[unset-register]"),
    ("^std", "[machine-state]"),
]

# A block, and what follows its template, without blanks.
CONTRACTS = [
    ("mov al, 1", ':::"eax"'),
    ("mov eax, n __asm mov v.a, eax", ':"=m"(v):"m"(n):"eax"'),
    ("inc n", ':"+m"(n)::"cc"'),
    ("push ebx __asm mov ebx, 1 __asm pop ebx", ""),
    ("mov ecx, n __asm mov byte ptr [ecx], 0", '::"m"(n):"ecx","memory"'),
]


class Msvc(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def translation(self, source: Path) -> list[str | Path]:
        return [os.environ["INLAY"], "translate", "--to", "gnu", "--target", "x86", source,
                "-o", self.folder / f"gnu_{source.name}"]

    def write_blocks(self, blocks: list[str]) -> Path:
        """Block N is at the start of line 3 * N + 3."""
        source = self.folder / "blocks.c"
        source.write_text(DECLARATIONS + "".join(
            f"void f{number}(void) {{ __asm {{\n{block}\n}} }}\n"
            for number, block in enumerate(blocks)))
        return source

    def test_programs_run(self) -> None:
        def run(case: tuple[Build, str]) -> None:
            build, name = case
            program = self.folder / f"{build} {name}.out"
            build.link(program, "-I", PROGRAMS, self.folder / f"gnu_{name}")
            build.run(program)

        names = sorted(source.name for source in PROGRAMS.glob("*.c"))
        for name in names:
            self.assertNotIn("error", attempt(*self.translation(PROGRAMS / name)).stderr)
        check_all(run, [(build, name) for build in BUILDS for name in names])

    def test_clang_agrees(self) -> None:
        build = Build("x86", "clang", "-O0", flags=("-fms-extensions", "-fasm-blocks", "-fno-pic"))
        build.link(self.folder / "oracle", "-w", PROGRAMS / "common.c")
        build.run(self.folder / "oracle")

    def test_mistakes(self) -> None:
        source = self.write_blocks([line.replace("^", "") for line, _ in MISTAKES])
        result = attempt(*self.translation(source))
        self.assertEqual(result.returncode, 1)
        for number, (line, message) in enumerate(MISTAKES):
            with self.subTest(line):
                place = f"blocks.c:{3 * number + 3}:{line.index('^') + 1}"
                self.assertRegex(result.stdout + result.stderr,
                                 f"{place}: error: .*{re.escape(message)}")

    def test_contracts_are_tight(self) -> None:
        succeed(*self.translation(self.write_blocks([block for block, _ in CONTRACTS])))
        functions = (self.folder / "gnu_blocks.c").read_text().split("void f")[1:]
        self.assertEqual(len(functions), len(CONTRACTS))
        for (block, expected), function in zip(CONTRACTS, functions):
            with self.subTest(block):
                plain = re.sub(r"^#.*|\s", "", function, flags=re.MULTILINE)
                contract = re.search(r'"(:.*)\);', plain)
                self.assertEqual(contract[1].rstrip(":") if contract else "", expected)


if __name__ == "__main__":
    unittest.main()
