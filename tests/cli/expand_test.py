"""`inlay expand` as a command, and `inlay check` on files that have blocks."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BLOCK = "void f(void) { asm { [x86_64] [aarch64] } }\n"
HEADER = """\
#pragma once
#define FENCE() asm { [x86_64] [else] unavailable "no" }; __asm__ volatile("cpuid" ::: "memory")
static inline int pause(void)
{
    int n = 1;
    asm {
        [x86_64]
        [else] c { n = 2; }
    } __asm__ volatile("incl %%ebx" :::);
    return n;
}
"""
MAIN = """\
#include "header.h"
int f(void)
{
    asm { [else] c { __asm__ volatile("incl %%esi" :::); } }
    FENCE();
    return pause();
}
"""


class Command(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def inlay(self, *arguments: str, text: str = "") -> "subprocess.CompletedProcess[str]":
        return subprocess.run([os.environ["INLAY"], *arguments], cwd=self.folder, input=text,
                              capture_output=True, text=True, timeout=120, check=False)


class Expand(Command):
    def test_the_required_targets_come_from_the_pragma_or_the_option(self) -> None:
        self.write("a.c", BLOCK)
        self.write("b.c", "#pragma inlay targets(aarch64)\n" + BLOCK)
        for arguments, missing in (("a.c", "thumb, riscv64, riscv32 and wasm32"),
                                   ("--targets x86_64,aarch64 a.c", None),
                                   ("--targets x86_64,craft a.c", "craft"),
                                   ("--targets x86_64 --target i686-linux-gnu a.c", "x86"),
                                   ("--targets thumb b.c", None),
                                   ("--target wasm32 b.c", "wasm32")):
            with self.subTest(arguments):
                run = self.inlay("expand", *arguments.split())
                self.assertEqual(run.returncode, int(bool(missing)))
                self.assertIn(f"no arm for {missing};" if missing else "", run.stderr)
                self.assertNotIn("pragma", run.stdout)

    def test_bad_usage_is_refused(self) -> None:
        self.write("a.c", BLOCK)
        for arguments, message in (("", "no file was given"),
                                   ("a.c b.c", "'b.c' is a second"),
                                   ("absent.c", "cannot read 'absent.c'"),
                                   ("--target riscv46 a.c", "did you mean 'riscv64'?"),
                                   ("--targets thumb,thumb a.c", "thumb is named twice"),
                                   ("--targets , a.c", "no target is named"),
                                   ("--targets x86_64 a.c -o no/a.c", "cannot write 'no/a.c'")):
            with self.subTest(arguments):
                run = self.inlay("expand", *arguments.split())
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(message, run.stderr)

    def test_a_mistake_leaves_the_output_as_it_was(self) -> None:
        self.write("a.c", "void g(void) { asm { [else] } }\n" + BLOCK)
        self.write("old.c", "old")
        for output in ("old.c", "new.c", "a.c"):
            self.assertEqual(self.inlay("expand", "a.c", "-o", output).returncode, 1)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.c", "old.c"])
        self.assertEqual((self.folder / "old.c").read_text(), "old")
        self.assertIn(BLOCK, (self.folder / "a.c").read_text())

    def test_nesting_past_the_limit_is_refused(self) -> None:
        for depth, message in ((64, ""), (65, "<stdin>:65:1: error: blocks are nested more than")):
            run = self.inlay("expand", "-", text="asm { [else] c {\n" * depth + "} }" * depth)
            self.assertEqual((run.returncode, run.stderr[:48]), (int(bool(message)), message))

    def test_expanding_again_changes_nothing(self) -> None:
        once = self.inlay("expand", "-", text=HEADER).stdout
        self.assertIn('#line 1 "<stdin>"', once)
        self.assertEqual(self.inlay("expand", "-", text=once).stdout, once)


class Check(Command):
    def check(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return self.inlay("check", "--target", "x86_64", *arguments)

    def test_gnu_asm_beside_blocks_is_reported_where_the_user_wrote_it(self) -> None:
        self.write("header.h", HEADER)
        files = [self.write(f"{name}.c", MAIN) for name in "abc"]
        report = json.loads(self.check("--format", "json", *files).stdout)
        self.assertEqual(report["failures"], [])
        places = {(found["file"], found["line"], found["column"]) for found in report["findings"]}
        self.assertEqual(places, {("header.h", 2, 77), ("header.h", 9, 25),
                                  *((name, 4, 40) for name in files)})
        # Five blocks, and three distinct GNU statements.
        self.assertEqual((report["statements"], report["analysed"]), (8, 8))

    def test_a_mistake_in_a_header_is_reported_once_and_hides_nothing(self) -> None:
        self.write("header.h", HEADER.replace("        [x86_64]\n", "        [x86_46]\n"))
        run = self.check(self.write("a.c", MAIN), self.write("b.c", MAIN))
        self.assertEqual(run.returncode, 1)
        self.assertEqual([line for line in run.stderr.splitlines() if ": error: " in line],
                         ["header.h:7:10: error: unknown target 'x86_46'; did you mean 'x86_64'?"])
        self.assertIn("header.h:9:25: error:", run.stdout)

    def test_errors_in_the_c_have_the_users_positions(self) -> None:
        run = self.check(self.write("a.c", "int f(void) {\n asm { [else] c { a++; } } b++;\n}\n"))
        self.assertRegex(run.stderr, r"(?s)a\.c:2:19: error: .*a\.c:2:28: error: ")

    def test_the_required_targets_can_be_given(self) -> None:
        self.assertIn("no arm for thumb", self.check(self.write("a.c", BLOCK)).stderr)
        run = self.check("--targets", "x86_64", "a.c")
        self.assertEqual((run.returncode, run.stderr),
                         (0, "analysed 1 of 1 statement in 1 file: 0 errors, 0 warnings\n"))


if __name__ == "__main__":
    unittest.main()
