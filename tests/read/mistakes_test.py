"""The text and position of each message about inlay's language.

Each cases/NAME.c has in cases/NAME.expected all that `inlay expand NAME.c` prints. To add a case,
write the C file, run that command in the folder, and read the result before keeping it.
"""
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

CASES = sorted((Path(__file__).resolve().parent / "cases").glob("*.c"))


def expand(folder: Path, name: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([os.environ["INLAY"], "expand", name], cwd=folder, capture_output=True,
                          text=True, errors="replace", timeout=60, check=False)


def headings(messages: str) -> list[str]:
    return re.findall(r"^\S.*", messages, re.MULTILINE)


class Mistakes(unittest.TestCase):
    maxDiff = None

    def test_each_case_gives_its_messages_and_no_output_after_an_error(self) -> None:
        self.assertTrue(CASES)
        for case in CASES:
            with self.subTest(case.name):
                expected = case.with_suffix(".expected").read_text()
                run = expand(case.parent, case.name)
                self.assertEqual(run.stderr, expected)
                has_error = ": error: " in expected
                self.assertEqual((run.returncode, not run.stdout), (int(has_error), has_error))

    def test_the_way_a_file_is_saved_changes_no_message(self) -> None:
        variants: dict[str, Callable[[bytes], bytes]] = {
            "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
            "no final newline": lambda text: text.rstrip(b"\n"),
            "Latin-1": lambda text: text + b"/* caf\xe9 */\n",
        }
        with tempfile.TemporaryDirectory() as folder:
            for case in CASES:
                for name, change in variants.items():
                    with self.subTest(case=case.name, variant=name):
                        (Path(folder) / case.name).write_bytes(change(case.read_bytes()))
                        self.assertEqual(headings(expand(Path(folder), case.name).stderr),
                                         headings(case.with_suffix(".expected").read_text()))


if __name__ == "__main__":
    unittest.main()
