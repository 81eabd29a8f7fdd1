"""MSVC blocks, translated to GNU C, do what they say; and each mistake is told at its place."""
import os
import random
import re
import tempfile
import unittest
from pathlib import Path

from toolchains import SWEEP, Build, attempt, check_all, succeed

PROGRAMS = Path(__file__).resolve().parent / "data" / "msvc"
BUILDS = [Build("x86", "gcc", "-O0", flags=("-fPIC",)),
          Build("x86", "gcc", "-O2", flags=("-fPIC",)),
          Build("x86", "gcc", "-Os", flags=("-fno-pic",)),
          Build("x86", "clang", "-O2", flags=("-fno-pic",))]
if SWEEP:
    BUILDS += [Build("x86", compiler, level, flags=(flag,)) for compiler in ("gcc", "clang")
               for level in ("-O0", "-O1", "-O3") for flag in ("-fno-pic", "-fPIC")]

DECLARATIONS = "struct s { int a; } v; int n; char c; int f(int);\n"

TOO_FAR = "back: nop __asm align 256 __asm nop __asm align 256"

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
    ("mov n, ^f-288230376151711744", "the offset -288230376151711744 does not fit in 32 bits"),
    ("call ^f+100000000h", "the offset 4294967296 does not fit in 32 bits"),
    ("back: mov eax, ^back + 100000000h", "the offset 4294967296 does not fit in 32 bits"),
    ("mov eax, ^100000000h", "the constant 4294967296 does not fit in 32 bits"),
    ("add n, ^-100000001h", "the constant -4294967297 does not fit in 32 bits"),
    ("^mov al, 100h", "does not fit in 8 bits"),
    (f"mov ecx, 1 __asm {TOO_FAR} __asm ^loop back", "out of reach"),
    ("^db 1", "an __asm block cannot define data; use _emit"),
    ("_emit ^256", "this must be a constant from -128 to 255"),
    ("align ^3", "an alignment must be a power of two"),
    ("twice: ^TWICE: nop", "the label 'TWICE' is defined twice"),
    ("^mov eax, [ebp + 8]", "this depends on how MSVC lays out the function's frame"),
    ("^mov eax, [esp + 4]", "this depends on how MSVC lays out the function's frame"),
    ("^jmp $+5 __asm mov eax, n __asm nop", "this depends on how MSVC encodes"),
    ("_emit 66h __asm ^inc n", "the bytes before this line join it"),
    ("^push c", "push"),
    ("mov ecx, 2 __asm imul eax, ecx, ^OFFSET n", "this address is known only at run time"),
    ("^ret", "only a naked function can be left from inside a block"),
    ("^jmp f", "only a naked function can be left from inside a block"),
    ("^frobnicate n", "what this does with 'n' is not known: unknown instruction"),
    ("^push 1", "[unbalanced-stack]"),
    ("^mov n, ebx", "[unset-register]"),
    ("^add n, ecx", "[unset-register]"),
    ("^xchg eax, n", "[unset-register]"),
    ("^XCHG n, ebx", "[unset-register]"),
    ("^mov eax, [edx] __asm mov n, eax", "[unset-register]"),
    ("^add n, ecx __asm int 1Ah", "[unset-register]"),
    ("mov eax, 20 __asm int 80h __asm ^add n, edx", "[unset-register]"),
    ("push 1 __asm mov eax, n __asm _emit 2Eh __asm ^call eax __asm pop eax", "join it"),
    ("push 1 __asm mov eax, 1 __asm addr16 __asm ^call eax __asm pop eax", "join it"),
    ("push 1 __asm ^mov n, $ __asm pop eax", "depends on how MSVC encodes"),
    ("mov eax, 1 __asm _emit 4 __asm ^mov edx, OFFSET n + 11", "join it"),
    ("^std", "[machine-state]"),
]

X87_STACK = '"st"' + "".join(f',"st({number})"' for number in range(1, 8))

# A block, and what follows its template, without blanks.
CONTRACTS = [
    ("mov al, 1", ':::"eax"'),
    ("mov eax, n __asm mov v.a, eax", ':"=m"(v):"m"(n):"eax"'),
    ("lock or dword ptr [esp], 0", ':::"memory"'),
    ("emms", ":::" + X87_STACK),
    ("fdecstp __asm fincstp", ":::" + X87_STACK),
    ("inc n", ':"+m"(n)'),
    ("mov ah, 0 __asm int 1Ah __asm adc ecx, [esi]",
     ':::"eax","ecx","edx","ebx","esi","edi","memory"'),
    ("push ebx __asm mov ebx, 1 __asm pop ebx", ""),
    ("mov ecx, n __asm mov byte ptr [ecx], 0", '::"m"(n):"ecx","memory"'),
]

ORACLE = Build("x86", "clang", "-O0", flags=("-fms-extensions", "-fasm-blocks", "-fno-pic"))
REGISTERS = "eax ebx ecx edx esi edi".split()
VARIABLES = "a b g array[4] local[8] s.y".split()


def random_block(chance: random.Random, uses_stack: bool) -> str:
    registers = chance.sample(REGISTERS, chance.randint(1, len(REGISTERS)))
    lines = [f"mov {register}, {chance.choice(VARIABLES)}" for register in registers]
    depth = 0
    for _ in range(chance.randint(1, 12)):
        register, variable = chance.choice(registers), chance.choice(VARIABLES)
        operation = chance.choice("add adc sbb xor mov xchg".split())
        either = chance.choice([register, variable])
        choices = [(0, f"cmp {register}, 5\n{operation} {register}, {variable}"),
                   (0, f"cmp {register}, 7\n{operation} {variable}, {register}")]
        if uses_stack:
            choices += [(1, f"push {either}"),
                        (0, f"push {variable}\npush {register}\ncall mix\nadd esp, 8\n"
                            "mov ecx, eax\nmov edx, 1\nadd g, eax")]
        if depth:
            choices += [(-1, f"pop {either}"), (0, f"add {register}, [esp]")]
        pushed, line = chance.choice(choices)
        depth += pushed
        lines.append(line)
    lines += ["pop eax\nadd g, eax"] * depth + [f"add b, {register}" for register in registers]
    return "\n".join(lines)


def random_program(count: int) -> str:
    chance = random.Random(1)
    functions = "".join(
        f"int f{number}(int a, int b) {{ int local[3] = {{1, 2, 3}}; __asm {{\n"
        f"{random_block(chance, number % 3 == 0)}\n}} return a ^ ~b ^ local[2]; }}\n"
        for number in range(count))
    calls = "".join(f"show(f{number}({number}, g | 1));\n" for number in range(count))
    return ("#include <stdio.h>\nint g, array[3]; struct { int x, y; } s;\n"
            "unsigned mix(unsigned p, unsigned q) { return 3 * p + q; }\n"
            'void show(int r) { printf("%d %d %d %d\\n", r, g, array[1], s.y); }\n'
            f"{functions}int main(void) {{\n{calls}}}\n")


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
        ORACLE.link(self.folder / "oracle", "-w", PROGRAMS / "common.c")
        ORACLE.run(self.folder / "oracle")

    def test_random_blocks_do_as_under_clang(self) -> None:
        def run(build: Build) -> None:
            build.link(self.folder / str(build), self.folder / "gnu_random.c")
            self.assertEqual(build.run(self.folder / str(build)), expected)

        source = self.folder / "random.c"
        source.write_text(random_program(300 if SWEEP else 90))
        ORACLE.link(self.folder / "oracle", source)
        expected = ORACLE.run(self.folder / "oracle")
        succeed(*self.translation(source))
        check_all(run, BUILDS)

    def test_mistakes(self) -> None:
        source = self.write_blocks([line.replace("^", "") for line, _ in MISTAKES])
        result = attempt(*self.translation(source))
        self.assertEqual(result.returncode, 1)
        for number, (line, message) in enumerate(MISTAKES):
            with self.subTest(line):
                place = f"blocks.c:{3 * number + 3}:{line.index('^') + 1}"
                self.assertRegex(result.stdout + result.stderr,
                                 f"{place}: error: .*{re.escape(message)}")

    def test_a_naked_function_is_assembled_whole(self) -> None:
        source = self.folder / "naked.c"
        source.write_text(f"__declspec(naked) void f(void) {{ __asm {{ {TOO_FAR}\nloop back }} }}")
        result = attempt(*self.translation(source))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "naked.c:2:1: error: .*out of reach")

    def test_a_result_is_not_computed_from_an_unset_register(self) -> None:
        source = self.folder / "results.c"
        source.write_text("int wrong(void) { __asm add eax, 1 }\n"
                          "int partial(void) { __asm mov al, 1 }\n"
                          "int path(int n) { __asm { cmp n, 1 __asm jz end __asm mov eax, 1\n"
                          "end: } }\n"
                          "long long half(void) { __asm mov eax, 1 }\n"
                          "int changed(void) { __asm mov eax, ecx __asm dec ecx }\n"
                          "int part(void) { __asm movzx eax, cl __asm push cx __asm dec ecx\n"
                          "__asm pop cx }\n")
        result = attempt(*self.translation(source))
        self.assertRegex(result.stderr, r"results.c:1:25: error: 'add' reads .*\[unset-register]")
        self.assertRegex(result.stderr, "results.c:3:.* returns eax, which this block may leave")
        self.assertRegex(result.stderr, "results.c:5:.* returns edx, which this block may leave")
        self.assertRegex(result.stderr, "results.c:6:.* uses ecx, which nothing has set")
        self.assertRegex(result.stderr, "results.c:7:.* uses cl, which nothing has set")
        self.assertNotIn("results.c:2:", result.stderr)

    def test_unknown_instruction_clobbers_everything(self) -> None:
        result = attempt(*self.translation(self.write_blocks(["frobnicate eax"])))
        self.assertEqual(result.returncode, 0)
        self.assertIn("blocks.c:3:1: warning: unknown instruction 'frobnicate'", result.stderr)
        text = (self.folder / "gnu_blocks.c").read_text()
        for clobber in (*REGISTERS, "xmm7", "mm7", "st(7)", "memory"):
            self.assertIn(f'"{clobber}"', text)
        self.assertIn("pop %%ebp", text)

    def test_contracts_are_tight(self) -> None:
        succeed(*self.translation(self.write_blocks([block for block, _ in CONTRACTS])))
        functions = (self.folder / "gnu_blocks.c").read_text().split("void f")[1:]
        self.assertEqual(len(functions), len(CONTRACTS))
        for (block, expected), function in zip(CONTRACTS, functions):
            with self.subTest(block):
                plain = re.sub(r'^#.*|\s', "", function, flags=re.MULTILINE)
                plain = re.sub('"cc",?', "", plain)
                contract = re.search(r'"(:.*)\);', plain)
                self.assertEqual(contract[1].rstrip(":") if contract else "", expected)


if __name__ == "__main__":
    unittest.main()
