"""`inlay check` as a user sees it: reports, counts and exit statuses."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLOCK = """\
unsigned long ticks(void)
{
    unsigned lo, hi;
    __asm__ volatile("rdtscp" : "=a"(lo), "=d"(hi));
    return (unsigned long)hi << 32 | lo;
}
"""
CLOCK_REPORT = """\
clock.c:4:23: error: 'rdtscp' writes ecx, which is neither an output nor a clobber \
[clobbered-register]
    4 |     __asm__ volatile("rdtscp" : "=a"(lo), "=d"(hi));
      |                       ^~~~~~
      = the compiler may keep a value in ecx across this statement
      = fix: add "rcx" to the clobbers
"""


class Check(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def check(self, *arguments, target="x86_64"):
        return subprocess.run([os.environ["INLAY"], "check", "--target", target, *arguments],
                              cwd=self.folder, capture_output=True, text=True, errors="replace",
                              timeout=120, check=False)

    def report(self, *arguments):
        return json.loads(self.check("--format", "json", *arguments).stdout)

    def test_a_finding_points_at_the_instruction_and_offers_the_fix(self):
        run = self.check(self.write("clock.c", CLOCK))
        self.assertEqual((run.returncode, run.stdout), (1, CLOCK_REPORT))
        self.assertEqual(run.stderr, "analysed 1 of 1 statement in 1 file: 1 error, 0 warnings\n")

    def test_a_file_as_windows_saves_it_gives_the_same_report(self):
        saved = b"\xef\xbb\xbf" + CLOCK.replace("\n", "\r\n").encode() + b"// caf\xe9"
        self.assertEqual(self.check(self.write("clock.c", saved)).stdout, CLOCK_REPORT)

    def test_json_has_the_documented_fields(self):
        self.assertEqual(self.report(self.write("clock.c", CLOCK)), {
            "statements": 1, "analysed": 1, "without_contract": 0, "trusted_calls": 0,
            "assumptions": 0, "files": 1,
            "failures": [], "warnings": [], "hidden": {},
            "findings": [{
                "rule": "clobbered-register", "severity": "error", "file": "clock.c", "line": 4,
                "column": 23, "used_at": None,
                "message": "'rdtscp' writes ecx, which is neither an output nor a clobber",
                "consequence": "the compiler may keep a value in ecx across this statement",
                "fixes": [{"message": 'add "rcx" to the clobbers', "edits": [
                    {"file": "clock.c", "offset": CLOCK.index("));") + 1, "length": 0,
                     "text": ' : : "rcx"'}]}]}]})

    def test_json_keeps_odd_file_names(self):
        for name, shown in ((' é"\\.c', ' é"\\.c'), (os.fsdecode(b"\xe9.c"), "é.c")):
            self.assertEqual(self.report(self.write(name, CLOCK))["findings"][0]["file"], shown)

    def test_a_macro_is_reported_once_where_it_is_spelled(self):
        self.write("m.h", '#define BUMP(x) asm volatile("inc %0" : : "r"(x))\n')
        source = '#include "m.h"\nvoid f(int a, long b)\n{\n    BUMP(a);\n    BUMP(b);\n}\n'
        report = self.report(self.write("a.c", source), self.write("b.c", source))
        self.assertEqual((report["statements"], report["files"]), (1, 2))
        [finding] = report["findings"]
        self.assertEqual((finding["file"], finding["line"], finding["column"]), ("m.h", 1, 31))
        self.assertEqual(finding["used_at"], {"file": "a.c", "line": 4, "column": 5})

    def test_statements_are_counted_by_kind(self):
        run = self.check("--format", "json", self.write("kinds.c", """
            asm(".globl start; start: xor %ebx, %ebx");
            __attribute__((naked)) void bare(void) { asm("xor %ebx, %ebx; ret"); }
            void f(long a) {
                asm("pause"); asm("pause");
                asm("frobnicate");
                asm volatile("sub $128, %%rsp; call thunk; add $128, %%rsp" : "+a"(a));
                if (sizeof a == 4) asm("xor %ebx, %ebx");
            }"""))
        report = json.loads(run.stdout)
        counts = [report[key] for key in
                  ("statements", "analysed", "without_contract", "trusted_calls")]
        self.assertEqual((run.returncode, counts), (0, [3, 2, 2, 1]))
        [finding] = report["findings"]
        self.assertEqual((finding["rule"], finding["severity"]), ("not-analysed", "warning"))
        self.assertIn("frobnicate", finding["message"])

    def test_assumptions_are_counted_and_only_refine_lists_them(self):
        path = self.write("scan.c", """
            int f(int bits) { int r; asm("bsf %1, %0" : "=r"(r) : "r"(bits)); return r; }""")
        run = self.check("--werror", path)
        self.assertEqual((run.returncode, run.stdout), (0, ""))
        self.assertIn("0 errors, 0 warnings; 1 assumption that --refine lists", run.stderr)
        for options, listed in (((), []), (("--refine",), [("unset-output", "note")])):
            report = json.loads(self.check("--format", "json", *options, path).stdout)
            self.assertEqual(report["assumptions"], 1)
            self.assertEqual([(f["rule"], f["severity"]) for f in report["findings"]], listed)

    def test_macros_of_file_scope_asm_are_known(self):
        report = self.report(self.write("m.c", """
            asm(".macro wipe; xorl %ebx, %ebx; .endm");
            void f(void) { asm volatile("wipe" : :); }"""))
        self.assertEqual([(f["rule"], f["line"]) for f in report["findings"]],
                         [("clobbered-register", 3)])

    def test_bad_input_is_named_and_the_other_files_are_still_checked(self):
        self.write("clock.c", CLOCK)
        self.write("broken.c", "int f(void) { return 1 }\n")
        self.write("junk.c", bytes(range(256)) * 50)
        for name, status in (("absent.c", 2), ("broken.c", 1), ("junk.c", 1)):
            with self.subTest(name):
                alone = self.check(name)
                self.assertEqual(alone.returncode, status)
                self.assertIn(name, alone.stderr)
                self.assertIn("the check is incomplete", alone.stderr)
                self.assertEqual(self.check(name, "clock.c").stdout, CLOCK_REPORT)
                self.assertTrue(self.report(name)["failures"])

    def test_bad_usage_has_status_2(self):
        self.write("compile_commands.json", '[{"file": ')
        for run, message in ((self.check("a.c", target="vax"), "vax"),
                             (self.check(), "nothing to check"),
                             (self.check("--format", "xml", "a.c"), "unknown format 'xml'"),
                             (self.check("-p", "."), "compile_commands.json"),
                             (self.check("-p", "nowhere"), "nowhere")):
            with self.subTest(message):
                self.assertEqual(run.returncode, 2)
                self.assertIn(message, run.stderr)

    def test_a_long_block_is_followed_to_its_end(self):
        report = self.report(self.write("long.c", r"""
            void f(long a) {
                asm volatile(".rept 5000; 1: addq $3, %0; jmp 2f; 2: .endr; subq $15000, %0"
                             : : "r"(a));
                asm volatile(".rept 5000; 1: addq $3, %0; jmp 2f; 2: .endr; subq $15001, %0"
                             : : "r"(a));
            }"""))
        self.assertEqual([(f["rule"], f["line"]) for f in report["findings"]],
                         [("clobbered-input", 5)])

    def test_the_example_project_has_its_three_faults(self):
        report = self.report(str(ROOT / "examples/demo/main.c"))
        self.assertEqual([finding["rule"] for finding in report["findings"]],
                         ["clobbered-register", "early-clobber", "memory-write"])


if __name__ == "__main__":
    unittest.main()
