"""Builds many small self-checking programs in one run of a compiler, and runs each on its own."""
import json
import os
import tempfile
import unittest
from collections.abc import Iterable, Sequence
from pathlib import Path

from toolchains import MACHINES, SANITIZED, STRICT, Build, attempt, check_all, failures, succeed

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "blocks"

# A sanitizer watches only inlay, so in such a build it is enough to expand each input.
needs_compilers = unittest.skipIf(SANITIZED, "the plain build runs the compilers")

DRIVER = """
#if __STDC_HOSTED__
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
    int failed = 0;
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(programs[i].run());
        }
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            fprintf(stderr, "%s ended with status 0x%x\\n", programs[i].name, (unsigned)status);
            failed = 1;
        }
    }
    return failed;
}
#endif
"""


def expand(source: Path, output: Path, *options: str) -> None:
    succeed(os.environ["INLAY"], "expand", *options, source, "-o", output)


def join(sources: Sequence[Path], output: Path) -> Path:
    """Writes a file that includes every source, and runs each one's `main` in a new process."""
    lines = ["#define _GNU_SOURCE 1"]
    for source in sources:
        lines += [f"#define main {source.stem}_main", f'#include "{source}"', "#undef main"]
    lines += ["struct Program { const char *name; int (*run)(void); } programs[] = {",
              *(f'    {{"{source.name}", {source.stem}_main}},' for source in sources), "};"]
    output.write_text("\n".join(lines) + DRIVER)
    return output


def run_together(build: Build, sources: Sequence[Path], through_inlay: bool = True) -> str:
    """Returns what the programs print. For a machine that runs nothing they are only compiled."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        arguments = [*STRICT, f"-I{EXAMPLES}", str(join(sources, Path(folder, "all.c")))]
        if not build.runs:
            build.compile(program, *arguments, through_inlay=through_inlay)
            return ""
        build.link(program, *arguments, "-lm", through_inlay=through_inlay)
        return build.run(program)


def check_programs(sources: Sequence[Path], builds: Sequence[Build]) -> None:
    """After a failure each source is tried alone, so that one fault does not hide the rest."""
    def check(build: Build) -> None:
        try:
            run_together(build, sources)
        except AssertionError as error:
            alone = failures(lambda source: run_together(build, [source]), sources)
            raise AssertionError("\n".join(alone) or error) from None

    assert sources
    check_all(check, builds)


class FolderTest(unittest.TestCase):
    """Gives each test an empty folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def expand_all(self, sources: Iterable[Path], *options: str) -> list[Path]:
        """Expands each source into a new folder, under its own name."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        outputs = []
        for source in sources:
            outputs.append(folder / source.name)
            expand(source, outputs[-1], *options)
        return outputs

    def assert_check_finds_nothing(self, sources: Sequence[Path], build: Build) -> int:
        """Returns the number of statements, all analysed, and with nothing assumed."""
        machine = MACHINES[build.machine]
        result = attempt(os.environ["INLAY"], "check", "--target", machine.target, "--format",
                         "json", "--refine", "--disable", "needless-clobber", *sources, "--",
                         *machine.flags.split(), build.level, *build.flags, f"-I{EXAMPLES}")
        self.assertEqual(result.stderr, "")
        report = json.loads(result.stdout)
        self.assertFalse([f"{found['file']}:{found['line']}: {found['message']} [{found['rule']}]"
                          for found in report["findings"]])
        self.assertEqual(report["analysed"], report["statements"])
        return int(report["statements"])
