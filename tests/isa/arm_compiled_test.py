"""What GCC makes of inlay's own sources, with its IT blocks, relaxed branches, literal pools and
jump tables, gets the bytes of GNU as."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOLS = "arm-linux-gnueabihf-"
ROOT = Path(__file__).parents[2]
SOURCES = ["src/syntax/expression.c", "src/assemble/floats.c", "src/isa/neon.c"]
# The C library's headers are those for hard float, which the last build only pretends to have.
BUILDS = [("thumb", "-mthumb -O3 -mfpu=neon"), ("arm", "-marm -O3 -mfpu=neon"),
          ("thumbv6m-none-eabi", "-mthumb -Os -march=armv6s-m -mfloat-abi=soft -D__ARM_PCS_VFP")]
# Without these, everything is local and in one section, as flat bytes are.
LINKAGE = re.compile(r"(?m)^\s*\.(global|type|thumb_func|section|bss|data|text|size)\b.*")


def run(tool, *arguments):
    return subprocess.run([TOOLS + tool, *map(str, arguments)], check=True, capture_output=True,
                          text=True).stdout


class Compiled(unittest.TestCase):
    def compare(self, folder, target, text):
        source, unlinked, linked, ours = (Path(folder, name) for name in ("s", "o", "elf", "ours"))
        source.write_text(text)
        state = ["-mthumb"] if target.startswith("thumb") else []
        run("as", *state, source, "-o", unlinked)
        undefined = run("nm", "-u", unlinked).split()[1::2]
        source.write_text("\n".join([text, ".balign 4", *(f"{name}:" for name in undefined),
                                     ".word 0", ""]))
        run("as", *state, source, "-o", unlinked)
        run("ld", "-e0", "-Ttext=0", unlinked, "-o", linked)
        run("objcopy", "-O", "binary", "-j", ".text", linked)
        subprocess.run([os.environ["INLAY"], "encode", "--target", target, source, "-o", ours],
                       check=True)
        self.assertGreater(linked.stat().st_size, 500)
        self.assertEqual(ours.read_bytes(), linked.read_bytes())

    def test_bytes_are_those_of_gnu_as(self):
        for name in SOURCES:
            for target, flags in BUILDS:
                with self.subTest(name=name, target=target), \
                        tempfile.TemporaryDirectory() as folder:
                    text = run("gcc", *flags.split(), "-fno-pic", "-I", ROOT / "src", "-S", "-o-",
                               ROOT / name)
                    self.compare(folder, target, LINKAGE.sub("", text))

    def test_both_kinds_of_comment_end_a_line(self):
        text = "mov r0, #4 // 2; nop\nmov r1, #4 / 2 @ one; nop\n"
        with tempfile.TemporaryDirectory() as folder:
            self.compare(folder, "arm", text * 100)


if __name__ == "__main__":
    unittest.main()
