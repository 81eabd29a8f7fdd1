"""Translates the MSVC blocks of libyuv, compiles them with GCC and runs them beside plain C."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent / "data/libyuv"
LIBYUV = Path(os.environ["INLAY_CORPUS"], "src/libyuv")
FLAGS = ["-msse2", "-D_MSC_VER=1900", "-D_M_IX86", f"-I{LIBYUV}/include", f"-I{HERE}",
         "-include", "intrin.h"]
COMPILE = ["i686-linux-gnu-g++", "-O2", "-fno-pic", *FLAGS]
PLAIN = [LIBYUV / "source" / name for name in ("row_common.cc", "scale_common.cc")]
LEAST_TWINS = 30


class Libyuv(unittest.TestCase):
    def run_command(self, *command: object) -> str:
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                                check=False, timeout=600)
        self.assertEqual(result.returncode, 0, result.stderr[:4000])
        return result.stdout

    def translate(self, source: Path, output: Path, flags: list[str]) -> set[int]:
        """Compiles the translation too. Gives the lines of the blocks that it has replaced."""
        self.run_command(os.environ["INLAY"], "translate", "--to", "gnu", source, "-o", output,
                         "--", *FLAGS, *flags)
        self.run_command(*COMPILE, *flags, "-c", output, "-o", output.with_suffix(".o"))
        done, number = set(), 0
        for line in output.read_text().splitlines():
            number = int(line.split()[1]) - 1 if line.startswith("#line ") else number + 1
            if "__asm__" in line:
                done.add(number)
        return done

    def test_every_block_translates_and_rows_agree(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            total = 0
            for source in sorted(LIBYUV.glob("source/*_win.cc")):
                text = source.read_text()
                # The second reading takes the functions that libyuv's headers leave out.
                guards = sorted(set(re.findall(r"^#ifdef ((?:HAS|USE)_\w+)", text, re.MULTILINE)))
                done = self.translate(source, folder / source.name, [])
                done |= self.translate(source, folder / "all.cc", [f"-D{each}=" for each in guards])
                blocks = {number for number, line in enumerate(text.splitlines(), 1)
                          if line.strip() == "__asm {"}
                self.assertTrue(blocks)
                self.assertEqual(done, blocks, source.name)
                total += len(done)
            self.run_command(*COMPILE, "-static", "-ffunction-sections", "-Wl,--gc-sections",
                             HERE / "twins.cc", *PLAIN, *folder.glob("*_win.o"),
                             "-o", folder / "twins")
            verdicts = self.run_command("qemu-i386", "-cpu", "max", folder / "twins").splitlines()
        print(f"{total} blocks translated; {len(verdicts)} functions run beside their twins")
        self.assertEqual([each for each in verdicts if not each.startswith("same ")], [])
        self.assertGreaterEqual(len(verdicts), LEAST_TWINS)


if __name__ == "__main__":
    unittest.main()
