"""Runs `inlay encode` and GNU as on the same text."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import instructions

ERROR = re.compile(r"^<stdin>:(\d+):(\d+): error: (.*)$", re.MULTILINE)


def inlay(*arguments: str | Path, text: str | bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    data = text.encode() if isinstance(text, str) else text
    return subprocess.run([os.environ["INLAY"], *arguments], input=data, capture_output=True,
                          timeout=120)


def gnu_bytes(text: str, target: str = "x86_64") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.s"), Path(folder, "out")
        source.write_text(text + "\n")
        instructions.assemble(target, source, output)
        return output.read_bytes()


class EncodingTest(unittest.TestCase):
    def encode(self, text: str | bytes, target: str = "x86_64") -> bytes:
        result = inlay("encode", "--target", target, "-o", "-", text=text)
        self.assertEqual(result.returncode, 0, result.stderr.decode(errors="replace")[:2000])
        return result.stdout

    def errors(self, text: str | bytes) -> list[tuple[int, int, str]]:
        """The line, column and message of each."""
        result = inlay("encode", "--target", "x86_64", "-o", "-", text=text)
        self.assertEqual((result.returncode, result.stdout[:20]), (1, b""), result.stderr[:2000])
        return [(int(line), int(column), message)
                for line, column, message in ERROR.findall(result.stderr.decode())]

    def assert_like_gnu(self, text: str, target: str = "x86_64") -> None:
        ours, theirs = self.encode(text, target), gnu_bytes(text, target)
        if ours != theirs:
            differing = (i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b)
            at = next(differing, min(len(ours), len(theirs)))
            self.fail(f"from byte {at}, inlay gives {ours[at:at + 24]!r} "
                      f"and GNU as {theirs[at:at + 24]!r}")

    def assert_each_like_gnu(self, cases: str, before: str = "") -> None:
        """Each line is one whole input, in which ` // ` stands for a new line."""
        for case in cases.strip().splitlines():
            with self.subTest(case.strip()):
                self.assert_like_gnu((before + case.strip()).replace(" // ", "\n"))
