"""inlay check --fix and --diff: the edits that they make, and the care that they take of files.

cases/NAME.c becomes NAME.fixed.c. A case with no such twin must be left as it is, for the reasons
that its `// left:` comments give.
"""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import toolchains

CASES = Path(__file__).resolve().parent / "cases"
REPAIRED = {path.with_name(path.name.replace(".fixed", "")): path
            for path in sorted(CASES.glob("*.fixed.*"))}
LEFT = sorted(set(CASES.iterdir()) - set(REPAIRED) - set(REPAIRED.values()))
FAULTY = 'void f(void) { asm volatile("rdtscp" : : : "rax", "rdx"); }\n'
CORRECT = FAULTY.replace('"rdx"', '"rdx", "rcx"')


def target_of(case):
    return re.match(r"// target: (\w+)", case.read_text())[1]


class Fixing(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def check(self, *arguments, target="x86_64"):
        options = ["--target", target] if target else []
        return subprocess.run([os.environ["INLAY"], "check", *options, *arguments], cwd=self.folder,
                              capture_output=True, timeout=120, check=False)

    def fix(self, *arguments, target="x86_64"):
        return json.loads(self.check("--fix", "--format", "json", *arguments, target=target).stdout)

    def database(self, name, command):
        entry = {"directory": str(self.folder), "file": "a.c", "command": f"{command} -c a.c"}
        self.write(f"{name}/compile_commands.json", json.dumps([entry]))
        return "-p", name

    def test_each_case_becomes_its_twin_and_stays_so(self):
        self.assertTrue(REPAIRED)
        for case, twin in REPAIRED.items():
            with self.subTest(case.name):
                path = self.write(case.name, case.read_bytes())
                report = self.fix(case.name, target=target_of(case))
                self.assertEqual(path.read_text(), twin.read_text())
                self.assertEqual((report["findings"], report["failures"]), ([], []))
                inode = path.stat().st_ino
                self.assertEqual(self.fix(case.name, target=target_of(case))["repaired"], 0)
                self.assertEqual(path.stat().st_ino, inode)

    def test_both_compilers_take_the_twins(self):
        def compile_twin(choice):
            twin, build = choice
            build.compile(self.folder / f"{twin.name}{build.compiler}{build.level}.o", twin)

        toolchains.check_all(compile_twin, [
            (twin, build._replace(flags=("-std=gnu89", "-Wdeclaration-after-statement", "-Werror")
                                  if twin.suffix == ".c" else ()))
            for twin in REPAIRED.values()
            for build in toolchains.builds([target_of(twin)], ("-O0", "-O2"),
                                           ["c" if twin.suffix == ".c" else "c++"])])

    def test_what_cannot_be_repaired_is_explained_and_left(self):
        self.assertTrue(LEFT)
        for case in LEFT:
            with self.subTest(case.name):
                path = self.write(case.name, case.read_bytes())
                findings = self.fix(case.name, target=target_of(case))["findings"]
                self.assertEqual(path.read_bytes(), case.read_bytes())
                lines = case.read_text().splitlines()
                for finding in findings:
                    line = (finding["used_at"] or finding)["line"]
                    above = re.findall(r"// left: (.*)", "\n".join(lines[:line]))
                    self.assertIn(above[-1], finding["not_repaired"])
                self.assertEqual(len(findings), case.read_text().count("// left:"))

    def test_files_as_people_save_them_keep_their_form(self):
        forms = {"crlf": lambda text: text.replace(b"\n", b"\r\n"),
                 "mark": lambda text: b"\xef\xbb\xbf" + text,
                 "latin": lambda text: text.replace(b"// target", b"// caf\xe9"),
                 "unended": lambda text: text.rstrip(b"\n")}
        for case in (CASES / "kernel_style.c", CASES / "copies.c"):
            paths = {form: self.write(f"d\u00e9j\u00e0 vu/{name}.c", form(case.read_bytes()))
                     for name, form in forms.items()}
            self.fix(*paths.values(), target=target_of(case))
            for form, path in paths.items():
                self.assertEqual(path.read_bytes(), form(REPAIRED[case].read_bytes()), path.name)

    def test_the_diff_is_the_fix_for_patch_and_for_git(self):
        texts = {"copies.c": (CASES / "copies.c").read_bytes(),
                 "two words/macros.c": (CASES / "macros.c").read_bytes().replace(b"\n", b"\r\n"),
                 'say "a".c': FAULTY.strip().encode()}
        paths = [self.write(name, text) for name, text in texts.items()]
        run = self.check("--diff", *texts)
        self.assertEqual(run.returncode, 1)
        self.assertEqual([path.read_bytes() for path in paths], list(texts.values()))
        self.assertEqual(self.check("--fix", *texts).returncode, 0)
        fixed = [path.read_bytes() for path in paths]
        for command in (["patch", "--binary", "-p1"], ["git", "apply"]):
            for name, text in texts.items():
                self.write(name, text)
            subprocess.run(command, input=run.stdout, cwd=self.folder, capture_output=True,
                           check=True)
            self.assertEqual([path.read_bytes() for path in paths], fixed)

    def test_a_header_keeps_its_permissions_and_its_link(self):
        header = self.write("real/fault.h", FAULTY)
        header.chmod(0o640)
        (self.folder / "link.h").symlink_to(header)
        self.write("a.c", '#include "link.h"\n')
        self.write("b.c", '#include "real/fault.h"\n')
        self.assertEqual(self.fix("a.c", "b.c")["repaired"], 1)
        self.assertEqual((header.read_text(), header.stat().st_mode & 0o777), (CORRECT, 0o640))
        self.assertTrue((self.folder / "link.h").is_symlink())
        self.assertEqual(os.listdir(header.parent), ["fault.h"])

    def test_a_system_header_is_never_edited(self):
        text = FAULTY + '#define TICK() asm volatile("rdtsc" : : : "rax")\n'
        header = self.write("system/tick.h", text)
        self.write("a.c", "#include <tick.h>\nvoid g(void) { TICK(); }\n")
        report = self.fix("a.c", "--", "-isystem", "system")
        self.assertEqual((report["findings"], report["hidden"]), ([], {"system_headers": 2}))
        report = self.fix("--system-headers", "a.c", "--", "-isystem", "system")
        self.assertEqual([each["not_repaired"] for each in report["findings"]],
                         ["system/tick.h is a system header"] * 2)
        self.assertEqual(header.read_text(), text)

    def test_hidden_findings_and_excluded_files_are_left(self):
        allowed = self.write("allowed.c", "// inlay: allow(clobbered-register)\n" + FAULTY)
        wrapper = '#define RUN(text) asm volatile(text : : : "rax", "rdx")\n'
        header = self.write("vendor/run.h", wrapper)
        self.write("a.c", '#include "vendor/run.h"\nvoid g(void) { RUN("rdtscp"); }\n')
        report = self.fix("--exclude", "vendor", "allowed.c", "a.c")
        self.assertEqual([each["not_repaired"] for each in report["findings"]],
                         ["vendor/run.h is left out of this check"])
        self.assertEqual((allowed.read_text()[-len(FAULTY):], header.read_text()),
                         (FAULTY, wrapper))
        path = self.write("b.c", FAULTY)
        self.check("--baseline", "known.json", "--write-baseline", "b.c")
        self.assertEqual(self.fix("--baseline", "known.json", "b.c")["repaired"], 0)
        self.assertEqual(self.fix("--disable", "clobbered-register", "b.c")["repaired"], 0)
        self.assertEqual(path.read_text(), FAULTY)

    def test_one_repair_serves_every_target(self):
        text = ('char is_zero(long x) { char z; asm("test %1, %1; sete %0" : "=r"(z) : "r"(x));'
                ' return z; }\nvoid wipe(void) { asm volatile("pxor %%xmm1, %%xmm1" : :); }\n')
        path = self.write("a.c", text)
        wide = self.database("wide", "x86_64-linux-gnu-gcc")
        narrow = self.database("narrow", "i686-linux-gnu-gcc -march=i686")
        report = self.fix(*wide, *narrow, target=None)
        self.assertEqual(path.read_text(), text.replace('"=r"', '"=q"'))
        self.assertIn('GCC refuses "xmm1"', report["findings"][0]["not_repaired"])

    def database_of(self, texts):
        for name, text in texts.items():
            self.write(name, text)
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.folder), "file": name, "command": f"gcc -c {name}"}
             for name in texts]))
        return "-p", "."

    def test_only_the_files_that_include_an_edited_one_are_parsed_whole(self):
        """An error in C that the skim passes over shows which files were."""
        header = self.write("a.h", FAULTY)
        self.write("via.h", '#include "a.h"\n')
        broken = "int broken = undeclared;\n"
        report = self.fix(*self.database_of({
            "first.c": '#include "a.h"\n', "apart.c": broken,
            **{f"{n}.c": broken + '#include "via.h"\n' for n in range(3)}}))
        self.assertEqual(header.read_text(), CORRECT)
        self.assertEqual((report["repaired"], report["findings"], report["files"]), (1, [], 5))
        self.assertEqual([failure["file"] for failure in report["failures"]], ["0.c", "1.c", "2.c"])

    def test_a_repair_that_breaks_a_file_with_no_statement_is_withdrawn(self):
        text = '#define REST : : "rax"\n'
        header = self.write("a.h", text)
        report = self.fix(*self.database_of({
            "a.c": '#include "a.h"\nvoid f(void) { asm volatile("rdtsc" : REST); }\n',
            "b.c": '#include "a.h"\n#define ONE(x) 1\n#define OF(x) ONE(x)\nint n = OF(REST);\n'}))
        self.assertEqual(header.read_text(), text)
        self.assertIn("Clang says", report["findings"][0]["not_repaired"])

    def test_thousands_of_statements_on_one_line_are_repaired(self):
        def source(clobber):
            return "void f(void) {%s }\n" % "".join(
                f'\tasm volatile("mov ${n}, %%ecx" : : : {clobber});' for n in range(3000))
        path = self.write("a.c", source('"cc"'))
        self.assertEqual(self.fix("a.c")["repaired"], 3000)
        self.assertEqual(path.read_text(), source('"cc", "rcx"'))

    def test_statements_that_share_a_clobber_list_are_repaired_in_turn(self):
        path = self.write("a.c", '#define REST : : "rax"\n'
                          'void f(void) { asm volatile("rdtsc" : REST);\n'
                          'asm volatile("xor %%esi, %%esi" : REST); }\n')
        report = self.fix("a.c")
        self.assertEqual((report["repaired"], report["findings"]), (2, []))
        self.assertIn('REST : : "rax", "rdx", "rsi"\n', path.read_text())

    def test_thousands_of_labels_are_renamed_unless_other_code_needs_one(self):
        def source(suffix):
            lines = "".join(f'"l{n}{suffix}: jz l{n}{suffix}\\n"\n' for n in range(2000))
            return (f'void f(void) {{ asm volatile("kept: test %%esp, %%esp\\n"\n{lines} :); }}\n'
                    '__asm__("jmp kept");\n')
        path = self.write("a.c", source(""))
        self.assertEqual(self.check("--fix", "a.c").returncode, 1)
        self.assertEqual(path.read_text(), source("_%="))

    def test_refining_drops_registers_but_no_barrier(self):
        text = ('int f(int x) { asm("inc %0" : "+r"(x) : : "rcx", "memory", "%edx");\n'
                'asm volatile("" : : : "memory", "rbx");\n'
                'asm volatile("neg %0" : "+r"(x) : : "rsi"); return x; }\n'
                '#define ANY(text) asm volatile(text : : : "rdi")\n'
                'void g(void) { ANY("nop"); }\n')
        path = self.write("a.c", text)
        self.assertEqual(self.fix("a.c")["repaired"], 0)
        self.assertEqual(self.fix("--refine", "a.c")["repaired"], 3)
        self.assertEqual(path.read_text(), text.replace('"rcx", "memory", "%edx"', '"memory"')
                         .replace(' : "rsi"', ""))

    def test_a_file_with_inlay_syntax_is_repaired_in_its_own_text(self):
        block = "int g(int x) { asm { [x86_64] inc {x}\n [else] c { x++; } } return x; }\n"
        path = self.write("a.c", block + FAULTY)
        self.assertEqual(self.fix("a.c")["findings"], [])
        self.assertEqual(path.read_text(), block + CORRECT)

    def test_old_cxx_gets_no_auto(self):
        text = 'void f(%sint n, int &to) { asm volatile("dec %%0" : : "r"(n)); to = n; }\n'
        plain, constant = self.write("a.cc", text % ""), self.write("b.cc", text % "const ")
        self.assertEqual(self.fix("a.cc", "b.cc", "--", "-std=c++98")["repaired"], 1)
        self.assertIn("__typeof__(n) n_copy = n;", plain.read_text())
        self.assertEqual(constant.read_text(), text % "const ")

    def test_a_failed_write_puts_the_other_files_back(self):
        small = self.write("a.c", FAULTY)
        large = self.write("b.c", FAULTY + "/* filler */\n" * 1000)
        run = subprocess.run(
            [shutil.which("sh"), "-c", 'trap "" XFSZ; ulimit -f 4; exec "$@"', "sh",
             os.environ["INLAY"], "check", "--target", "x86_64", "--fix", "a.c", "b.c"],
            cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 2)
        self.assertIn("cannot write 'b.c'", run.stderr)
        self.assertEqual((small.read_text(), large.read_text()[:len(FAULTY)]), (FAULTY, FAULTY))
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.c", "b.c"])

    def test_options_that_contradict_each_other_are_refused(self):
        path = self.write("a.c", FAULTY)
        for options in (["--fix", "--diff"], ["--diff", "--format", "json"],
                        ["--fix", "--baseline", "b", "--write-baseline"]):
            self.assertEqual(self.check(*options, "a.c").returncode, 2)
        self.assertEqual(path.read_text(), FAULTY)


if __name__ == "__main__":
    unittest.main()
