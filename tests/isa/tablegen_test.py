"""The table compiler serves a table that is not x86's, and gives each mistake its place."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TABLEGEN = Path(os.environ["INLAY"]).parent / "src/isa/tablegen"
DECLARATIONS = """\
name toy
header toy.h
field bits 32
field wide 1
literal bits
key wide
registers general 8 0 0 x0..30
flags n z
places fixed rd rn
classes x
type x accepts=x like=x0 at=rd
operations any add
word narrow reg=x
word wide64 reg=x wide
include rows
"""


class Tablegen(unittest.TestCase):
    def compile(self, rows):
        """Returns the exit status, the messages and the header."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "toy.txt").write_text(DECLARATIONS)
            Path(folder, "rows.txt").write_text(rows)
            result = subprocess.run([TABLEGEN, "toy.txt", "toy.c", "toy.h"], cwd=folder,
                                    capture_output=True, text=True)
            written = [Path(folder, name) for name in ("toy.h", "toy.c")]
            output = "".join(path.read_text() for path in written if path.exists())
            return result.returncode, result.stderr, output

    def test_a_row_gives_a_form_for_each_size(self):
        status, messages, output = self.compile(
            "adds reg:w reg@rn:r | narrow,wide64 0x2b000000 | x30:r? | nz:w | add\n")
        self.assertEqual((status, messages), (0, ""))
        for text in ("TOY_MNEMONIC_ADDS", "toy_wide(", "{0x2b000000,", "{0x12b000000,"):
            self.assertIn(text, output)

    def test_a_pattern_gives_constant_bits_and_fields(self):
        status, messages, output = self.compile(
            "modifiers c\n"
            "word long s=1\n"
            "add x@d:w x@ji:r | [s101 cc00 iijj dddd] long | | |\n")
        self.assertEqual((status, messages), (0, ""))
        for text in (f"{{{0x000f},0,0,0}}", f"{{{0x0030},{0x00c0},0,0}}",
                     f",2,{0xd000},{0xf300},{{{0x0c00},0}}"):
            self.assertIn(text, output)

    def test_keywords_are_numbered_from_the_first(self):
        status, messages, output = self.compile(
            "keywords mode 0 up\nkeywords system 0x80 time count3..4h\nnop | 0x1 | | |\n")
        self.assertEqual((status, messages), (0, ""))
        self.assertIn("{0,0},\n{128,1},\n{129,1},\n{130,1},\n};", output)
        self.assertIn(",".join(str(byte) for byte in b"count4h\0"), output)

    def test_every_mistake_is_reported_with_its_line(self):
        mistakes = {
            "add y:w | 0x1 | | |": "unknown operand type 'y'",
            "add x:q | 0x1 | | |": "unknown access 'q'",
            "add x@rm | 0x1 | | |": "unknown place 'rm'",
            "add x[9] | 0x1 | | |": "these lanes are not in the register",
            "add x | 0x1 0x2 | | |": "'bits' is given two values",
            "add x | 0x100000000 | | |": "expected a number up to 4294967295",
            "add x | 0x1 | | c:w |": "unknown flag 'c'",
            "add x | 0x1 | | | fense": "unknown word 'fense'",
            "add x | 0x1 | |": "a row is:",
            "add x 0x1": "'add' is no declaration",
            "show x y": "expected 'show TYPES... as TEXT'",
            "alias plus ad": "unknown mnemonic 'ad'",
            "add x@d | [0000 dddd] | | |": "this pattern has 8 bits",
            "add x@d | [0000 0000 0002 dddd] | | |": "a pattern has only bits and letters, not '2'",
            "add x@e | [0000 0000 0000 dddd] | | |": "the pattern has no field 'e'",
            "add x@d | [0000 0000 00ee dddd] | | |": "nothing gives field 'e' a value",
            "add x@d | [0000 0000 00ee dddd] e=4 | | |": "expected a number up to 3",
            "add x@abcde | [0000 0000 000a bcde] | | |": "an operand has at most 4 fields",
            "modifiers abc": "there is room for only 2 of these",
            "keywords mode 0 up up": "'up' is declared twice",
            "keywords mode 0 down..3": "a run of names is written NAME0..LAST",
        }
        status, messages, output = self.compile("\n".join(mistakes))
        self.assertEqual((status, output), (1, ""))
        for line, message in enumerate(mistakes.values(), 1):
            self.assertIn(f"rows.txt:{line}: error: {message}", messages)


if __name__ == "__main__":
    unittest.main()
