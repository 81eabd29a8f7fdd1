"""A project in a temporary folder, for the tests of `inlay cc`.

In its files, BLOCK(statement) stands for an asm block whose only arm is that C statement. The same
files can be written with plain C in its place, and what the bare compiler does then is the oracle.
"""
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path

from toolchains import TIMEOUT

INLAY = os.environ["INLAY"]
COMPILERS = ("gcc", "clang-22")
OLD = 1_000_000_000  # a time for files, since ccache distrusts new ones


def header(name: str, value: int = 1) -> str:
    """Defines a function `name`, which returns `value` through a block."""
    return f"static inline int {name}(void) {{ int r; BLOCK(r = {value};) return r; }}\n"


class Project(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        holder = tempfile.TemporaryDirectory()
        self.addCleanup(holder.cleanup)
        top = Path(holder.name).resolve()
        self.root, self.scratch = top / "project", top / "scratch"
        self.root.mkdir()
        self.scratch.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.scratch), "LC_ALL": "C",
                            "CCACHE_DIR": str(top / "cache")}
        self.files: dict[str, str] = {}

    def write(self, files: Mapping[str, str], plain: bool = False) -> None:
        self.files.update(files)
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = re.sub(r"BLOCK\((.*?;)\)", r"{ \1 }" if plain else r"asm { [else] c { \1 } }",
                          text)
            path.write_bytes(os.fsencode(text.replace("ROOT", str(self.root))))
            os.utime(path, (OLD, OLD))

    def attempt(self, script: str, compiler: str = "gcc",
                plain: bool = False) -> "subprocess.CompletedProcess[str]":
        """Runs a shell script in which $CC is the compiler, behind `inlay cc` unless `plain`."""
        command = compiler if plain else f"{shlex.quote(INLAY)} cc {compiler}"
        result = subprocess.run(["bash", "-ec", script], cwd=self.root, capture_output=True,
                                env={**self.environment, "CC": command}, stdin=subprocess.DEVNULL,
                                text=True, errors="replace", timeout=TIMEOUT, check=False)
        self.assertEqual(list(self.scratch.iterdir()), [])
        return result

    def succeed(self, script: str, compiler: str = "gcc", plain: bool = False) -> str:
        result = self.attempt(script, compiler, plain)
        self.assertEqual((result.returncode, result.stderr), (0, ""), f"{compiler}: {script}")
        return result.stdout

    def assert_invisible(self, script: str, compilers: tuple[str, ...] = COMPILERS,
                         essence: Callable[[str], object] = str) -> None:
        """The script prints the same with blocks and inlay as with neither."""
        for compiler in compilers:
            with self.subTest(compiler):
                self.write(self.files, plain=True)
                expected = self.succeed(script, compiler, plain=True)
                self.assertTrue(essence(expected))
                self.write(self.files)
                self.assertEqual(essence(self.succeed(script, compiler)), essence(expected))
