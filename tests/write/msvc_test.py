"""MSVC blocks through `translate --to gnu`, `cc` and `check`. The results are run."""
import json
import shutil
import unittest
from pathlib import Path

from launching import INLAY, Project, header

SAMPLES = Path(__file__).parent / "data/msvc"
GCC = "i686-linux-gnu-gcc"
GXX = "i686-linux-gnu-g++"
MISTAKES = """\
int pushes(int a)
{
    __asm push a
    return a;
}
int unset(int a)
{
    __asm {
        add a, ebx
    }
    return a;
}
#define LOAD __asm mov eax, absent
int unknown(void) { LOAD }
int right(int a) { __asm { mov eax, a } }
"""


class Msvc(Project):
    def copy_samples(self, newline: bytes = b"\n", start: bytes = b"") -> None:
        for sample in SAMPLES.iterdir():
            (self.root / sample.name).write_bytes(
                start + sample.read_bytes().replace(b"\n", newline))

    def run_script(self, script: str, compiler: str = GCC) -> str:
        result = self.attempt(f"inlay() {{ '{INLAY}' \"$@\"; }}\n{script}", compiler)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stderr

    def test_cc_compiles_blocks_as_c_and_cxx(self) -> None:
        self.copy_samples()
        for compiler, flags in ((GCC, "-O0"), (GCC, "-O2 -msse2"), (GXX, "-O2"),
                                ("clang-22 --target=i686-linux-gnu", "-O2")):
            with self.subTest(f"{compiler} {flags}"):
                self.run_script(f"$CC {flags} -static program.c -o program; qemu-i386 program",
                                compiler)

    def test_translation_of_a_file_saved_on_windows_runs(self) -> None:
        self.copy_samples(b"\r\n", b"\xef\xbb\xbf")
        messages = self.run_script(f"""mkdir out
            inlay translate --to gnu program.c -o out/program.c
            inlay translate --to gnu blocks.h -o out/blocks.h
            {GCC} -O2 -fno-pic -static out/program.c -o program; qemu-i386 program""")
        self.assertIn("blocks.h:3:5: warning: this header's blocks are left as they are", messages)
        written = (self.root / "out/program.c").read_bytes()
        self.assertIn(b"// it's STEP, with a } in a comment\r\n", written)
        self.assertIn(b"// C's comment\r\n", written)
        self.assertIn(b'    __asm("nop");\r\n', written)

    def test_blocks_reach_llvm_and_their_callers(self) -> None:
        self.write({"a.c": """static const int table[] = {1, 2};
            __declspec(naked) int second(void) { __asm mov eax, table[4] __asm ret
            }
            int sum(int a, int b) { __asm { mov eax, a __asm add eax, b } return; }
            int main(void) { return sum(second(), 40) != 42; }"""})
        self.run_script(f"""inlay translate --to llvm --target x86 a.c -o a.ll --callers b.c
            grep -q 'asm.*add' a.ll
            llc-22 -filetype=obj a.ll
            {GCC} -O2 -static b.c a.o -o program; qemu-i386 program""")

    def test_a_refused_block_stays_and_the_rest_is_translated(self) -> None:
        self.write({"a.c": MISTAKES + "#if 0\nvoid f(void) { __asm nop }\n#endif\n"})
        result = self.attempt(f"'{INLAY}' translate --to gnu a.c -o b.c")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"a\.c:13:29: error: .*'absent'")
        self.assertIn("a.c:17:16: warning: this block is not compiled", result.stderr)
        written = (self.root / "b.c").read_text()
        self.assertIn("int unknown(void) { LOAD }", written)
        self.assertNotIn("mov eax, a }", written)

    def test_what_gcc_cannot_express_is_refused(self) -> None:
        self.write({"a.cc": "int f(int &a) { __asm mov eax, a\n}\n"
                            "template <class T> void g(T a) { __asm inc a\n}\n"
                            "int h(int), h(char);\nvoid i() { __asm call h\n}\n"
                            "__declspec(naked) void j(int a) { a++; __asm ret\n}\n"
                            "int k(int a) { __asm { mov eax, a } a++; }\n"})
        result = self.attempt("$CC -c a.cc", GXX)
        self.assertEqual(result.returncode, 1)
        self.assertIn("a.cc:1:17: error: 'a' is a reference", result.stderr)
        self.assertIn("a.cc:3:34: error: 'a' has a type that depends on", result.stderr)
        self.assertIn("a.cc:6:12: error: 'h' has several declarations", result.stderr)
        self.assertIn("a.cc:8:40: error: this naked function also holds C", result.stderr)
        self.assertIn("a.cc:10:16: error: the function's result would have to last", result.stderr)

    def findings(self, arguments: str) -> list[tuple[str, int, int, str]]:
        result = self.attempt(f"'{INLAY}' check --format json {arguments}")
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        return [(each["rule"], each["line"], each["column"], each["message"])
                for each in json.loads(result.stdout)["findings"]]

    def test_check_reports_mistakes(self) -> None:
        self.write({"a.c": MISTAKES})
        result = self.attempt(f"'{INLAY}' check --format json --target x86 a.c")
        report = json.loads(result.stdout)
        self.assertEqual([(each["rule"], each["line"], each["column"])
                          for each in report["findings"]],
                         [("unbalanced-stack", 3, 11), ("unset-register", 9, 9)])
        for finding, word in zip(report["findings"], ("stack", "ebx")):
            self.assertIn(word, finding["message"])
        self.assertEqual((result.returncode, report["failures"]), (1, [
            {"file": "a.c", "line": 13, "column": 29, "message": "'absent' is not declared"}]))

    def test_a_file_may_have_inlays_blocks_too(self) -> None:
        self.write({"h.h": header("ten", 10), "a.c": """#include "h.h"
            int printf(const char *, ...);
            int main(void) {
                int r = ten();
                __asm { add r, 100 ; it's a comment
                }
                BLOCK(r *= 2;)
                __asm inc r
                printf("%d %d", r, __LINE__);
            }"""})
        for compiler in (GCC, f"--check --werror {GCC}", "clang-22 --target=i686-linux-gnu"):
            self.assertEqual(self.succeed("$CC -static a.c; qemu-i386 a.out", compiler), "221 9")

    def test_commands_of_cl_are_read_and_never_run(self) -> None:
        self.write({
            "my include/found.h": "struct Found { Found(); };\n",
            "forced.h": "#define FORCED\n",
            "more.rsp": "/DFROM_FILE#2",
            "src/a.c": '#include <found.h>\nstatic_assert(sizeof NAME == 4 && FROM_FILE == 2);\n'
                       "#if defined _M_IX86 && _MSC_VER && defined FORCED && defined __AVX2__ && "
                       "!defined GONE && __cplusplus == 202002\n"
                       "void f(unsigned __int64 a) { __asm push eax\n}\n#endif\n",
            "bin/cl.exe": "#!/bin/sh\ntouch ROOT/ran\n"})
        (self.root / "bin/cl.exe").chmod(0o755)
        shutil.copy(self.root / "bin/cl.exe", self.root / "bin/clang-cl")
        self.environment["PATH"] += f":{self.root}/bin"
        flags = (r'/nologo /TP -std:c++20 /arch:AVX2 /I"src\..\my include" /FI forced.h /I. '
                 r'/DNAME=\"abc\" /D GONE /UGONE @more.rsp /Foobj\a.obj /c src\a.c')
        for program in (r'"C:\Program Files\VC\bin\Hostx64\x86\CL.exe"', "cl.exe", "clang-cl -m32"):
            with self.subTest(program):
                (self.root / "compile_commands.json").write_text(json.dumps([
                    {"directory": ".", "file": r"src\a.c",
                     "command": f"{program} {flags}"}]))
                self.assertIn(("unbalanced-stack", 4), [each[:2] for each in self.findings("-p .")])
        self.assertFalse((self.root / "ran").exists())


if __name__ == "__main__":
    unittest.main()
