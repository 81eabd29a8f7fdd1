"""The instructions of real libraries get GNU as's bytes, on every target and in every syntax.

Each C library is always tried; set INLAY_SWEEP for larger ones too, or INLAY_ONLY to the start of
a target's name.
"""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import instructions

LIBRARIES = [(target, tools.libc) for target, tools in instructions.TOOLS.items()]
if os.environ.get("INLAY_SWEEP"):
    LIBRARIES += [("x86_64", "/usr/lib/x86_64-linux-gnu/libcrypto.so.3"),
                  ("x86_64", "/usr/lib/x86_64-linux-gnu/libaom.so.3")]
ONLY = os.environ.get("INLAY_ONLY", "")
MOST_REFUSED = 0.005


class RealBinaries(unittest.TestCase):
    def compare(self, folder, target, lines):
        """Returns the lines that inlay refuses, having checked the bytes of the others."""
        source, ours, theirs = (Path(folder, name) for name in ("all.s", "ours", "theirs"))
        command = [os.environ["INLAY"], "encode", "--target", target, source, "-o", ours]
        source.write_text("\n".join(lines) + "\n")
        messages = subprocess.run(command, capture_output=True, text=True).stderr
        refused = {lines[int(n) - 1] for n in re.findall(r"all\.s:(\d+):\d+: error", messages)}
        source.write_text("".join(line + "\n" for line in lines if line not in refused))
        subprocess.run(command, check=True)
        instructions.assemble(target, source, theirs)
        first, second = ours.read_bytes(), theirs.read_bytes()
        if first != second:
            at = len(os.path.commonprefix([first, second]))
            self.fail(f"at {at:#x}: {first[at:at + 16].hex()} is not {second[at:at + 16].hex()}")
        return refused

    def test_bytes_are_those_of_gnu_as(self):
        for target, library in LIBRARIES:
            for syntax in instructions.syntaxes(target) if target.startswith(ONLY) else []:
                with self.subTest(target=target, library=library, syntax=syntax), \
                        tempfile.TemporaryDirectory() as folder:
                    lines = instructions.instructions(target, library, syntax, distinct=True)
                    self.assertGreater(len(lines), 10000)
                    refused = self.compare(folder, target, lines)
                    print(f"{target} {Path(library).name} {syntax}: {len(lines)} lines, "
                          f"{len(refused)} refused",
                          *sorted(refused)[:10], sep="\n  ")
                    self.assertLessEqual(len(refused), MOST_REFUSED * len(lines))


if __name__ == "__main__":
    unittest.main()
