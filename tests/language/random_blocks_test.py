"""Random blocks, compiled at -O2 under high register pressure, give the results that the same
instructions give in isolation. INLAY_SEED picks other blocks."""
import os
import random
import re
import tempfile
import unittest
from pathlib import Path

from programs import FolderTest, expand, needs_compilers
from random_machines import GENERATORS
from toolchains import COMPILERS, RUNNABLE, SANITIZED, SWEEP, Build, check_all

DATA = Path(__file__).resolve().parent / "data"
FIRST_SEED = int(os.environ.get("INLAY_SEED", 1))
SEEDS = range(FIRST_SEED, FIRST_SEED + (25 if SWEEP else 1))
BLOCK_COUNT = 40

# Ways to make the expansion's contracts too weak, as a pattern and what replaces it.
DAMAGE = {
    "early clobbers": (r'"([=+])&', r'"\1'),
    "register clobbers": (r'(?<!\()"(r[a-d]x|r[sd]i|r\d+)"', '"cc"'),
    "memory": (r'"memory"', '"cc"'),
}


class Batch:
    """The blocks of one seed for one target, expanded."""

    def __init__(self, target, seed, parent):
        self.target, self.folder = target, Path(tempfile.mkdtemp(dir=parent))
        self.blocks = [GENERATORS[target](random.Random(f"{seed} {number}"), number)
                       for number in range(BLOCK_COUNT)]
        source, self.expanded = self.folder / "blocks.c", self.folder / "expanded.c"
        source.write_text("\n".join([
            f"#pragma inlay targets({target})", '#include "random_driver.h"',
            *(f"void isolated{block.number}(void);\n{block.c_function(target)}"
              for block in self.blocks),
            "static const Block blocks[] = {", *(block.c_description() for block in self.blocks),
            "};", f"int main(void) {{ return compare_all(blocks, {BLOCK_COUNT}); }}\n"]))
        expand(source, self.expanded)

    def assemble(self):
        source = self.folder / "isolated.s"
        source.write_text("\n".join([self.blocks[0].header,
                                     *(block.isolated_function() for block in self.blocks),
                                     '.section .note.GNU-stack,"",%progbits\n']))
        Build(self.target).compile(self.folder / "isolated.o", source)

    def differing(self, compiler):
        build, program = Build(self.target, compiler), self.folder / "program"
        build.link(program, "-D_DEFAULT_SOURCE", f"-I{DATA}", self.expanded,
                   self.folder / "isolated.o")
        *numbers, total = build.run(program).splitlines()
        assert total == f"of {BLOCK_COUNT}", total
        return [self.blocks[int(number)] for number in numbers]


class RandomBlocks(FolderTest):
    def test_they_give_what_they_give_in_isolation(self):
        def check(choice):
            batch = Batch(*choice, self.folder)
            if SANITIZED:
                return
            batch.assemble()
            shown = [f"with {compiler}, block {block.number} differs; "
                     f"{', '.join(f'{v.type} {v.name}' for v in block.variables)}\n"
                     f"{block.text(batch.target)}"
                     for compiler in COMPILERS for block in batch.differing(compiler)]
            assert not shown, f"{len(shown)} differ\n" + "".join(shown[:4])

        check_all(check, [(target, seed) for target in RUNNABLE for seed in SEEDS])

    @needs_compilers
    def test_a_weakened_contract_is_noticed(self):
        def check(kind):
            batch = Batch("x86_64", FIRST_SEED, self.folder)
            batch.assemble()
            batch.expanded.write_text(re.sub(*DAMAGE[kind], batch.expanded.read_text()))
            count = len(batch.differing("gcc"))
            if os.environ.get("INLAY_SHOW"):
                print(f"without {kind}, {count} of {BLOCK_COUNT} blocks differ")
            self.assertGreater(count, 0)

        check_all(check, list(DAMAGE))


if __name__ == "__main__":
    unittest.main()
