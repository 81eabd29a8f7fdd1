"""At -O2 an example has no more instructions than it has with the best GNU asm in its blocks.

data/twins has each function that holds a block, written again in GNU asm. A twin of an example is
its text with those functions swapped in. It is built without inlay, and must pass the example's
own checks and `inlay check`. Every function but `main` is compared, the blocks' callers included.
Set INLAY_SHOW to see the counts.
"""
import os
import re
import tempfile
import unittest
from pathlib import Path

from programs import EXAMPLES, FolderTest, join, needs_compilers, run_together
from toolchains import SWEEP, builds, check_all, disassemble

TWINS = Path(__file__).resolve().parent / "data" / "twins"
FUNCTION = re.compile(r"^(?:__attribute__\S+ )?static [^\n=;]*?(\w+)\([^\n]*\)\n\{\n.*?^\}\n",
                      re.MULTILINE | re.DOTALL)
# Padding, and a prefix that has a line of its own.
NO_INSTRUCTION = re.compile(r"\bnop|^leal (%cs:)?\(%esi(,%eiz)?\), %esi$|^lock$")
COMMON = ("spin_lock", "compare_and_swap", "bignum", "system_calls")

# For each machine: its twins, and the examples that have instructions for it.
PLANS = {
    "x86_64": ("x86", (*COMMON, "pixels", "cpuid")),
    "x86": ("x86", (*COMMON, "pixels", "cpuid")),
    "aarch64": ("aarch64", (*COMMON, "pixels")),
    "thumb": ("thumb", (*COMMON, "pixels")),
    "riscv64": ("riscv", (*COMMON, "csr")),
    "riscv32": ("riscv", (*COMMON, "csr")),
    "cortex-m": ("cortex-m", ("interrupts",)),
}


def write_twin(example, twins, folder):
    replacements = {found[1]: found[0] for found in FUNCTION.finditer(twins.read_text())}
    text = FUNCTION.sub(lambda found: replacements.get(found[1], found[0]), example.read_text())
    twin = folder / example.name
    twin.write_text(re.sub(r"^#define CSR_(.*\\\n)*.*", "", text, flags=re.MULTILINE))
    return twin


def instructions(build, sources, names, folder, through_inlay):
    """Those of each named function, which is made to exist."""
    source = join(sources, folder / "all.c")
    kept = ", ".join(f"(void (*)(void)){name}" for name in names)
    source.write_text(source.read_text() + f"void (*kept[])(void) = {{{kept}}};\n")
    build.compile(folder / "all.o", source, "-ffunction-sections", f"-I{EXAMPLES}",
                  through_inlay=through_inlay)
    functions = disassemble(folder / "all.o")
    return {name: [line for line in functions[name] if not NO_INSTRUCTION.search(line)]
            for name in names}


class ZeroCost(FolderTest):
    def compare(self, build):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        twin_name, example_names = PLANS[build.machine]
        examples = [EXAMPLES / f"{name}.c" for name in example_names]
        twins = [write_twin(example, TWINS / f"{twin_name}.c", folder) for example in examples]
        names = [found[1] for example in examples
                 for found in FUNCTION.finditer(example.read_text())]
        if SWEEP or build.compiler == "gcc":
            run_together(build, twins, through_inlay=False)
            self.assert_check_finds_nothing(twins, build)
        theirs = instructions(build, twins, names, folder, False)
        ours = instructions(build, examples, names, folder, True)
        if os.environ.get("INLAY_SHOW"):
            print(f"{build}: {len(names)} functions, {sum(map(len, ours.values()))} instructions "
                  f"against {sum(map(len, theirs.values()))}")
        self.assertTrue(all(ours.values()))
        longer = [f"{name}: {len(ours[name])} against {len(theirs[name])}\n"
                  f"  inlay: {'; '.join(ours[name])}\n  twin:  {'; '.join(theirs[name])}"
                  for name in names if len(ours[name]) > len(theirs[name])]
        assert not longer, "\n" + "\n".join(longer)

    @needs_compilers
    def test_no_function_is_longer_than_its_twin(self):
        check_all(self.compare, builds(PLANS))

    def test_every_example_is_compared(self):
        compared = {name for _, names in PLANS.values() for name in names}
        self.assertEqual(compared, {path.stem for path in EXAMPLES.glob("*.c")})


if __name__ == "__main__":
    unittest.main()
