"""Hiding findings by rule, path, comment and baseline, and counting what was hidden."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

VERSION_1 = (Path(__file__).resolve().parent / "data" / "baseline-1.json").read_text()
FAULT = 'asm volatile("rdtscp" ::: "rax", "rdx");'
ALLOW = "inlay: allow(clobbered-register)"


def function(*lines):
    return "\n".join(["static void f(void) {", *lines, "}\n"])


class Adopting(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode("latin-1"))
        return name

    def check(self, *arguments, within="."):
        return subprocess.run([os.environ["INLAY"], "check", "--target", "x86_64", *arguments],
                              cwd=self.folder / within, capture_output=True, text=True,
                              errors="replace", timeout=120, check=False)

    def shown(self, *arguments, within="."):
        report = json.loads(self.check("--format", "json", *arguments, within=within).stdout)
        return [each["line"] for each in report["findings"]], report["hidden"]

    def test_a_disabled_rule_is_counted_and_a_misspelt_one_refused(self):
        run = self.check("--disable", "red-zone,clobbered-register",
                         self.write("a.c", function(FAULT)))
        self.assertEqual((run.returncode, run.stdout), (0, ""))
        self.assertIn("0 errors, 0 warnings; hidden: 1 disabled\n", run.stderr)
        run = self.check("--disable", "redzone", "a.c")
        self.assertEqual(run.returncode, 2)
        self.assertIn("did you mean 'red-zone'?", run.stderr)

    def test_werror_fails_on_a_warning(self):
        self.write("a.c", function('asm volatile("frobnicate");'))
        self.assertEqual([self.check(*more, "a.c").returncode for more in ([], ["--werror"])],
                         [0, 1])

    def test_paths_and_system_headers(self):
        self.write("lib/h.h", function(FAULT))
        self.write("a.c", '#include <h.h>\n\nvoid g(void) { f(); %s }\n' % FAULT)
        for options, expected in (
                ("-- -isystem lib", ([3], {"system_headers": 1})),
                ("--system-headers -- -isystem lib", ([3, 2], {})),
                ("--exclude ./lib/ -- -Ilib", ([3], {"path": 1})),
                ("--include *.h -- -Ilib", ([2], {"path": 1})),
                ("--include . --exclude /*/lib -- -Ilib", ([3], {"path": 1}))):
            with self.subTest(options):
                self.assertEqual(self.shown("a.c", *options.split()), expected)

    def test_an_allowance_covers_its_own_statement_alone(self):
        self.write("a.c", function(
            f"{FAULT} // {ALLOW}", FAULT, f"// {ALLOW} caf\xe9", FAULT, FAULT,
            f'(void)"// {ALLOW}"; {FAULT}', f"#define M /* {ALLOW} */ \\", FAULT, "M",
            "// inlay: allow(clobbered-register )", "asm volatile(", '"nop;"',
            '"rdtscp" ::: "rax", "rdx");').replace("\n", "\r\n"))
        self.assertEqual(self.shown("a.c"), ([3, 6, 7], {"allowed": 4}))

    def test_faulty_allowances_are_reported_unless_they_serve_another_build(self):
        self.write("a.c", function(
            f'asm("nop"); // {ALLOW}', "// inlay: allow(redzone)", "// inlay: allow red-zone",
            "#ifdef OTHER", f"{FAULT} // {ALLOW}", "#endif", f"// {ALLOW}", f"#define M {FAULT}",
            f"if (0) {FAULT} // {ALLOW}"))
        run = self.check("--format", "json", "--werror", "a.c")
        self.assertEqual(run.returncode, 1)
        self.assertEqual({w["line"]: w["message"] for w in json.loads(run.stdout)["warnings"]}, {
            2: "unused allowance: there is no clobbered-register finding here",
            3: "unknown rule 'redzone'; did you mean 'red-zone'?",
            4: "an allowance is written 'inlay: allow(RULE)'"})

    def test_an_allowance_covers_a_block_or_one_of_its_lines(self):
        allow = "// inlay: allow(unset-register)"
        for target, start, line, end in (
                ("x86", "__asm {", "add a, ebx", "}"),
                ("x86_64", "asm { [x86_64]", "add {a}, ebx", "[else] c { } }")):
            blocks = [(f"{allow}\n{start}", line), (f"{start} {allow}", line),
                      (start, f"{line} {allow}"), (start, f"{allow}\n{line}"), (start, line),
                      (f"{allow}\n{start}", "nop")]
            self.write("a.c", "".join(f"int f{i}(int a) {{\n{head}\n{body}\n{end}\nreturn a; }}\n"
                                      for i, (head, body) in enumerate(blocks)))
            with self.subTest(start):
                report = json.loads(self.check("--format=json", "--target", target, "a.c").stdout)
                self.assertEqual([[each["line"] for each in report[kind]]
                                  for kind in ("findings", "warnings", "failures")],
                                 [[25], [29], []])
                self.assertEqual(report["hidden"], {"allowed": 4})

    def test_an_msvc_comment_holds_an_allowance(self):
        self.write("a.c", "int f(int a) {\n__asm {\n; inlay: allow(unset-register)\nadd a, ebx\n"
                          "add a, esi ; inlay: allow(unset-register)\nadd a, edi\n}\nreturn a; }")
        self.assertEqual(self.shown("--target", "x86", "a.c"), ([6], {"allowed": 2}))

    def test_a_mistake_in_an_msvc_block_is_no_finding_and_cannot_be_hidden(self):
        for text, target in (("mov eax, [", "x86"), ("mov eax, bx", "x86"), ("nop", "x86_64")):
            self.write("a.c", function(f"__asm {{ {text}", "}"))
            run = self.check("--target", target, "--disable", "bad-constraint", "a.c")
            self.assertEqual((run.returncode, run.stdout), (1, ""))
            self.assertRegex(run.stderr, r"^a.c:2:\d+: error: .*[^]]\n")

    def test_what_a_baseline_no_longer_matches_is_counted_for_the_files_checked(self):
        self.write("h.h", function(FAULT, FAULT))
        self.write("a.c", '#include "h.h"\nvoid g(void) { f(); %s }' % FAULT)
        self.write("b.c", function(FAULT))
        self.check("--baseline", "b.json", "--write-baseline", "a.c", "b.c")
        self.write("h.h", function(FAULT))
        self.write("a.c", '#include "h.h"\nvoid g(void) { f(); }')
        self.write("b.c", "int b;")
        self.write("broken.c", "not C")
        self.assertIn("hidden: 1 in the baseline; 2 in the baseline no longer found\n",
                      self.check("--baseline", "b.json", "a.c").stderr)
        for arguments, count in (("a.c b.c", 3), ("b.c", 1), ("--exclude h.h a.c", 1),
                                 ("--disable clobbered-register a.c", None), ("a.c broken.c", None),
                                 ("--write-baseline a.c", None)):
            run = self.check("--format=json", "--baseline=b.json", *arguments.split())
            self.assertEqual(json.loads(run.stdout).get("stale_in_baseline"), count, arguments)

    def test_a_baseline_is_written_as_version_1(self):
        run = self.check("--baseline", "b.json", "--write-baseline",
                         self.write("src/clock.c", function(FAULT, FAULT)))
        self.assertEqual((run.returncode, (self.folder / "b.json").read_text()), (0, VERSION_1))

    def test_a_baseline_of_version_1_outlasts_edits_and_shows_what_is_new(self):
        self.write("b.json", VERSION_1)
        moved = "\t" + FAULT.replace(" ", "  ")
        self.write("src/clock.c", function("", moved, moved, FAULT).replace("\n", "\r\n"))
        self.assertEqual(self.shown("--baseline", "../b.json", "clock.c", within="src"),
                         ([5], {"baseline": 2}))

    def test_a_baseline_holds_latin_1_and_files_outside_its_folder(self):
        self.write("ci/b.json", VERSION_1)
        options = "--baseline", "ci/b.json", self.write("a.c", function(FAULT + " // caf\xe9"))
        self.check("--write-baseline", *options)
        self.assertIn(b'"../a.c"', (self.folder / "ci/b.json").read_bytes())
        self.assertEqual(self.shown(*options), ([], {"baseline": 1}))

    def test_a_bad_baseline_or_check_is_an_error_that_leaves_the_file(self):
        self.write("a.c", "not C")
        for text, message in ((VERSION_1[:30], "line 3"), ("[]", "lacks"),
                              (VERSION_1.replace(": 1", ": 2"), "has version 2"),
                              (VERSION_1.replace("count", "c"), "finding 1"),
                              (VERSION_1, "the check is incomplete")):
            run = self.check("--baseline", self.write("b.json", text), "--write-baseline", "a.c")
            self.assertEqual((run.returncode, (self.folder / "b.json").read_text()), (2, text))
            self.assertIn(message, run.stderr)


if __name__ == "__main__":
    unittest.main()
