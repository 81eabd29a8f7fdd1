"""A temporary folder in which inlay runs as it does from a shell, with bytes in and bytes out."""
import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from toolchains import SANITIZED, SWEEP, TIMEOUT

starts_inlay_often = unittest.skipIf(SANITIZED and not SWEEP, "a sanitized inlay starts slowly")

FAULTY = 'void f(void) { __asm__ volatile("xor %%ecx, %%ecx" ::: "cc"); }\n'


class Workspace:
    """`root` is the working directory. It and TMPDIR lie in `top`."""

    def __init__(self, top: Path, name: str) -> None:
        self.top = top
        self.root = top / name
        self.root.mkdir()
        (top / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(top / "tmp"), "LC_ALL": "C"}

    def write(self, files: Mapping[str, str]) -> None:
        """A surrogate stands for a byte that is not UTF-8. A script is made executable."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode(errors="surrogateescape"))
            if text.startswith("#!"):
                path.chmod(0o755)

    def run(self, script: str, **variables: str) -> "subprocess.CompletedProcess[bytes]":
        """In the script, `inlay` is the program under test."""
        return subprocess.run(["bash", "-ec", 'inlay() { "$INLAY" "$@"; }\n' + script],
                              cwd=self.root, env={**self.environment, **variables},
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT,
                              check=False)

    def succeed(self, script: str, **variables: str) -> bytes:
        result = self.run(script, **variables)
        assert result.returncode == 0, f"{script}\n{result.stderr.decode(errors='replace')}"
        return result.stdout

    def contents(self) -> dict[str, bytes]:
        """Everything in `top`. A folder counts as empty."""
        return {str(path.relative_to(self.top)): path.read_bytes() if path.is_file() else b""
                for path in self.top.rglob("*")}


@contextmanager
def workspace(files: Mapping[str, str], name: str = "project") -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        space = Workspace(Path(folder).resolve(), name)
        space.write(files)
        yield space
