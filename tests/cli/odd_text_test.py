"""Names, strings and reasons stay text in all that inlay writes. What reads it is the judge."""
import json
import os
import re
import unittest
from urllib.parse import unquote_to_bytes

from toolchains import SWEEP, check_all
from workspace import starts_inlay_often, workspace

PIECES = ['"', "'", "\\", "\\n", "*/", "/*", "??/", "\n", "\r", "\t", " ", "%s%n%0", "$x${0}", "{",
          "}", "|", "=", ",", "#", ";", ":", "\033[31m", "é", "\u202e", "\udce9"]
TEXTS = ["a".join(["", *PIECES, ""]), *(f"a{piece}b" for piece in PIECES if SWEEP)]
# GCC itself fails on a carriage return in __FILE__.
NAMES = [f"{text}/{text.replace('/', '')}".replace("\r", "") for text in TEXTS]
NAMES += ["-x", "@x"] if SWEEP else ["-x/@x"]

GNU = r'''#include "near.h"
int f(int x) { __asm__("xor %%ecx, %%ecx; add %1, %0" : "+r"(x) : "r"(NEAR)); return x; }
const char *name(void) { return __FILE__; }
'''
BLOCK = r'''#include "near.h"
#include <stdio.h>
asm func int one(void) { [x86_64] mov eax, {const NEAR}; ret
                         [else] unavailable "no" }
int main(void) { int x; asm { [else] c { x = one(); } } fputs(__FILE__, stdout); return x - 1; }
'''
STRICT = "-std=c11 -Werror -Wno-trigraphs"
GCC = f"x86_64-linux-gnu-gcc {STRICT} -Wno-bidi-chars"
CLANG = f"clang-22 --target=x86_64-linux-gnu {STRICT} -Wno-invalid-source-encoding"
RUSTC = "rustc --crate-type=lib --edition=2021 -Dwarnings --emit=obj"
LLC = "llc-22 -filetype=obj"


def literal(text):
    """As C and GNU as both read it."""
    return '"' + "".join(chr(byte) if chr(byte) not in '"\\\n\r\t?' and byte < 128
                         else f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


def in_template(text):
    return literal("".join("%" + each if each in "%{|}" else each for each in text))


def as_shown(text):
    """JSON has only Unicode, so what is not UTF-8 is taken for Latin-1."""
    return os.fsencode(text).decode("latin-1" if "\udce9" in text else "utf-8")


def beside(name, text):
    return {name + ".c": text, os.path.join(os.path.dirname(name), "near.h"): "#define NEAR 1\n"}


@starts_inlay_often
class OddText(unittest.TestCase):
    def assert_fit_for_a_terminal(self, output):
        self.assertNotRegex(output.decode(), "[\033\r\u202e]")
        self.assertTrue(output)

    def check_reports(self, name):
        with workspace(beside(name, GNU)) as space:
            space.environment["F"] = f"./{name}.c"
            check = 'inlay check --target x86_64 "$F" '
            report = json.loads(space.run(check + "--format json").stdout)
            self.assertEqual(report["findings"][0]["file"], as_shown(name + ".c"))
            sarif = json.loads(space.run(check + "--format sarif").stdout)
            place = sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
            self.assertEqual(unquote_to_bytes(place["artifactLocation"]["uri"]),
                             os.fsencode(name + ".c"))
            self.assert_fit_for_a_terminal(space.run(check).stdout)
            self.assert_fit_for_a_terminal(space.run('inlay encode "$F.s"').stderr)
            space.succeed(f"{check} --baseline b --write-baseline; {check} --baseline b")
            space.succeed(f"{check} --diff >diff || git apply diff; {check}")

    def check_translations(self, name):
        with workspace(beside(name, GNU.replace("xor %%ecx, %%ecx; ", ""))) as space:
            space.environment["F"] = f"./{name}.c"
            translate = 'inlay translate --target x86_64 "$F" --to'
            self.assertEqual(len(json.loads(space.succeed(f"{translate} json"))["statements"]), 1)
            space.succeed(f"{translate} rust -o t.rs; {RUSTC} t.rs\n"
                          f"{translate} llvm -o t.ll --callers calls.c; {LLC} t.ll\n"
                          f'{GCC} -I"$(dirname "$F")" -c calls.c')
            self.assertIn(os.fsencode(name + ".c\0"), (space.root / "calls.o").read_bytes())

    def check_compilations(self, name):
        with workspace(beside(name, BLOCK)) as space:
            space.environment["F"] = f"./{name}.c"
            for script in (f'inlay expand "$F" -o e.c; {GCC} -I"$(dirname "$F")" -c e.c -o o',
                           f'inlay cc --check {GCC} -g -c "$F" -o o',
                           f'inlay cc {CLANG} -g -c "$F" -o o'):
                space.succeed(script)
                self.assertIn(os.fsencode(f"./{name}.c\0"), (space.root / "o").read_bytes(), script)
            space.succeed('inlay build --target x86_64 "$F" -o "$F.o" --header "$F.h"\n'
                          f'{GCC} -fsyntax-only "$F.h"; llvm-readobj-22 -a "$F.o"')

    def test_names_of_files(self):
        for check in (self.check_reports, self.check_translations, self.check_compilations):
            with self.subTest(check.__name__):
                check_all(check, NAMES)

    def check_strings(self, text):
        data = ".ascii " + literal(text)
        quoted = literal(data.replace("{", "{{").replace("}", "}}"))
        comment = text.replace("\n", "").replace("\r", "")
        files = {
            "gnu.c": f"void f(void) {{ __asm__ volatile({in_template(f'jmp 1f # {comment}')} "
                     f'"\\n" {in_template(data)} "\\n1:" :); }}\n',
            "basic.c": f'void f(void) {{ __asm__("jmp 1f\\n" {literal(data)} "\\n1:"); }}\n',
            "block.c": f"void f(void) {{ asm {{ [x86_64] jmp end\n{data}\nend:\n[else] }} }}\n",
            "quoted.c": f'void f(void) {{ asm {{ [x86_64] "jmp 1f"\n{quoted}\n"1:"\n[else] }} }}\n',
            "func.c": f"asm func void f(void) {{ [x86_64] ret\n{data}\n[else] c {{ }} }}\n",
        }
        with workspace(files) as space:
            translate = "inlay translate --target x86_64"
            for script in [
                *(f"{translate} --to rust {name} -o t.rs; {RUSTC} t.rs -o o" for name in files),
                *(f"{translate} --to llvm {name} -o t.ll; {LLC} t.ll -o o" for name in files),
                *(f"inlay cc {compiler} -c {name} -o o" for compiler in (GCC, CLANG)
                  for name in ("block.c", "quoted.c", "func.c")),
                "inlay build --target x86_64 func.c -o o",
            ]:
                with self.subTest(script, text=text):
                    space.succeed(script)
                    self.assertTrue(os.fsencode(text) in (space.root / "o").read_bytes())

    def test_string_directives(self):
        for text in TEXTS:
            self.check_strings(text)

    def test_a_reason_reaches_the_message_and_does_nothing_else(self):
        for text in TEXTS:
            body = f"{{ [aarch64] ret\n[else] unavailable {literal('start' + text + 'end')} }}"
            files = {"block.c": f"void f(void) {{ asm {body.replace('ret', 'nop')} }}\n",
                     "func.c": f"asm func void f(void) {body}\nvoid g(void) {{ f(); }}\n"}
            with workspace(files) as space:
                for name in files:
                    space.succeed(f"inlay expand {name} -o e.c\n"
                                  f"aarch64-linux-gnu-gcc {STRICT} -c e.c")
                    for compiler in (GCC, CLANG):
                        with self.subTest(compiler, name=name, text=text):
                            errors = space.run(f"{compiler} -c e.c").stderr
                            self.assertRegex(errors, b"(?s)[Ee]rror: [^\n]*start.*end")
                self.assert_fit_for_a_terminal(
                    space.run("inlay build --target x86_64 func.c -o o").stderr)

    def test_names_of_sections(self):
        for text in TEXTS:
            text = re.sub(r'["\\\n\r?\udce9]', "", text)  # an escape there is refused
            source = (f'__attribute__((section("{text}")))\n'
                      "asm func void f(void) { [x86_64] ret\n[else] c { } }\n")
            with workspace({"a.c": source}) as space:
                for script in (f"inlay cc {GCC} -c a.c -o o", f"inlay cc {CLANG} -c a.c -o o",
                               "inlay build --target x86_64 a.c -o o",
                               f"inlay translate --to rust a.c -o t.rs; {RUSTC} t.rs -o o",
                               f"inlay translate --to llvm a.c -o t.ll; {LLC} t.ll -o o"):
                    with self.subTest(script, text=text):
                        space.succeed(script)
                        self.assertTrue(os.fsencode(text + "\0") in (space.root / "o").read_bytes())

    def test_names_of_functions_operands_and_labels(self):
        names = ["a$b", "é", "fn", "self", "_", "out", "rax"]
        gnu = "".join(
            f'int {name}(int x) {{ __asm__ goto("add %[{name}], %0; jz %l[{name}0]" : "+r"(x) '
            f': [{name}] "r"(x) : "cc" : {name}0); {name}0: return x; }}\n' for name in names)
        block = "".join(
            f"int {name}(int {name}) {{ asm {{ [x86_64] {name}0: dec {{{name}}}; jnz {name}0\n"
            f"jo {{goto {name}}}\n[else] }} {name}: return {name}; }}\n" for name in names)
        old = "".join(f"int {name}(int {name}1) {{ __asm {{ {name}0: dec {name}1\n"
                      f"jnz {name}0 }}\n return {name}1; }}\n" for name in names)
        with workspace({"gnu.c": gnu, "block.c": block, "old.c": old}) as space:
            for script in [
                *(f"inlay translate --target x86_64 --to {to} {name} -o t.{to} --callers calls.c\n"
                  f"{judge} t.{to} -o o; {GCC} -c calls.c"
                  for name in ("gnu.c", "block.c")
                  for to, judge in (("rust", RUSTC), ("llvm", LLC))),
                f"inlay cc {GCC} -c block.c", f"inlay cc {CLANG} -c block.c",
                "inlay cc i686-linux-gnu-gcc -c old.c",
            ]:
                with self.subTest(script):
                    space.succeed(script)


if __name__ == "__main__":
    unittest.main()
