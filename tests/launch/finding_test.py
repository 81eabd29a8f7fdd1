"""`inlay cc` finds a block however the compiler reaches it, and the program cannot tell."""
import os
import unittest

from launching import COMPILERS, Project, header

NAMED = header("f", 7) + "static const char *name = __FILE__;\nstatic int line = __LINE__;\n"
SHOW = ('int printf(const char *, ...);\n'
        'int main(void) { printf("%d %s %d %s\\n", f(), name, line, __BASE_FILE__); }\n')

# Each is alone in its compilation, since any one block would make inlay look closely at all files.
WAYS = {
    "beside": ('#include "../lib/f.h"', "$CC"),
    "-I": ("#include <f.h>", "$CC -I ./lib"),
    "-iquote": ('#include "f.h"', "$CC -iquote lib"),
    "-isystem": ("#include <f.h>", "$CC -isystem $PWD/lib"),
    "-idirafter": ("#include <f.h>", "$CC -idirafterlib"),
    "-include": ("", "$CC -include lib/f.h"),
    "-include by search": ("", "$CC -Ilib -include f.h"),
    "-Wp": ("", "$CC -Wp,-DX,-I,lib,-include,f.h"),
    "CPATH": ("#include <f.h>", "CPATH=none:lib $CC"),
    "C_INCLUDE_PATH": ("#include <f.h>", "C_INCLUDE_PATH=lib $CC"),
    "absolute": ('#include "ROOT/lib/f.h"', "$CC"),
    "absolute by macro": ("#include /* */ \\\n NAME // it", "$CC -DNAME=\\\"$PWD/lib/f.h\\\""),
    "built by macro": ("#define Q(x) #x\n#include Q(f.h)", "$CC -Ilib"),
    "oddly spelled": ("/**/ %: /* a\nb */ inc\\\nlude <f.h>", "$CC -Ilib"),
    "include_next": ("#include <f.h>", "$CC -Ifront -Ilib"),
    "linked directory": ('#include "../deep/link/../lib/f.h"', "$CC"),
    "linked file": ('#include "../deep/f.h"', "$CC"),
    "response file": ("#include <f.h>", "$CC @outer"),
}


class Finding(Project):
    def test_every_way_to_a_header(self):
        self.write({"lib/f.h": NAMED, "front/f.h": "#include_next <f.h>\n", "deep/empty": "",
                    "outer": "@inner\n", "inner": "'-I' \"l\\ib\"\n"})
        os.symlink("../lib", self.root / "deep/link")
        os.symlink(self.root / "lib/f.h", self.root / "deep/f.h")
        for way, (include, command) in WAYS.items():
            with self.subTest(way):
                self.write({"src/main.c": f"{include}\n{SHOW}"})
                self.assert_invisible(f"{command} src/main.c -O1 -S;"
                                      "grep -E 'asciz|string|[$]7,' main.s")

    def test_a_block_among_the_compilers_own_headers(self):
        self.write({"main.c": "#include <f.h>\n" + SHOW, "system/usr/include/f.h": NAMED,
                    "system/usr/local/include/f.h": "#include_next <f.h>\n"})
        self.assert_invisible("$CC --sysroot=$PWD/system -I$PWD/system/usr/include -c main.c;"
                              "gcc main.o; ./a.out")

    def test_a_system_directory_keeps_its_place_despite_minus_I(self):
        self.write({"main.c": "#include <iconv.h>\n" + SHOW, "lib/iconv.h": NAMED})
        self.assert_invisible("$CC -I/usr/include -Ilib main.c; ./a.out")

    def test_pragma_once_knows_a_file_by_any_path(self):
        self.write({"lib/f.h": "#pragma once\n" + NAMED, "a/empty": "", "b/empty": "",
                    "main.c": '#include "lib/f.h"\n#include "a/soft.h"\n#include "b/hard.h"\n'
                              '#include "ROOT/lib/f.h"\n#include "a/../lib/f.h"\n' + SHOW})
        os.symlink("../lib/f.h", self.root / "a/soft.h")
        os.link(self.root / "lib/f.h", self.root / "b/hard.h")
        self.assert_invisible("$CC main.c; ./a.out")

    def test_has_include_sees_files_that_are_never_read(self):
        self.write({"lib/f.h": NAMED, "lib/sub/other.h": "", "top.h": "", "src/main.c":
                    "#define HAS(x) __has_include(x)\n"
                    '#if HAS(<sub/other.h>) && HAS("../top.h") && !HAS("top.h")\n'
                    "#include <f.h>\n#endif\n" + SHOW})
        self.assert_invisible("$CC -Ilib src/main.c; ./a.out")

    def test_standard_input(self):
        show = SHOW.replace("__BASE_FILE__", "__FILE__")
        self.write({"f.h": NAMED, "direct": NAMED + show, "through": '#include "f.h"\n' + show})
        self.assert_invisible("""
            cat direct | $CC -x c -; ./a.out
            $CC -c -MMD -MT t -MF deps -xc - <through; gcc ./-.o; ./a.out; grep -o '[^ \\]*' deps
            echo 'int x;' | $CC -E -P -""", essence=str.split)

    def test_odd_files_and_folders(self):
        odd = 'a b"\\é\udcff$#'
        self.write({f"{odd}/f.h": "\ufeff" + NAMED.replace("\n", "\r\n").rstrip(),
                    f"{odd}/main.c": '#include "f.h"\n' + SHOW})
        self.environment["ODD"] = odd
        self.assert_invisible('$CC -w -MD -MF deps "$ODD/main.c"; ./a.out;'
                              'tr -d "\\n \\\\\\\\" <deps')

    def test_a_working_directory_behind_a_link(self):
        self.write({"real/src/main.c": '#include "../f.h"\n' + SHOW, "real/f.h": NAMED})
        os.symlink("real/src", self.root / "link")
        self.assert_invisible("cd link; $CC main.c; ./a.out")

    def test_several_languages_and_linking_in_one_call(self):
        self.write({"f.h": "#define GET(r) BLOCK(r = 2;)\n",
                    "a.c": '#include "f.h"\nint a(void) { int r; GET(r); return r; }\n',
                    "b.cc": header("f", 30) + 'extern "C" int b() { return f(); }\n',
                    "c.S": '#include "f.h"\n.data\n.globl c\nc: .long 400\n'
                           '.section .note.GNU-stack, ""\n',
                    "main.c": "#include <stdio.h>\nint a(void), b(void); extern int c;\n"
                              'int main(void) { printf("%d", a() + b() + c); }\n'})
        for compiler in COMPILERS:
            self.assertEqual(self.succeed("$CC a.c b.cc c.S main.c -lm -o all; ./all", compiler),
                             "432")

    def test_a_block_that_the_scan_misses_is_not_passed_through(self):
        self.write({"f.h": "#define GET(r) BLOCK(r = 2;)\n", "all.h": "#include NAME\n",
                    "main.c": '#include "all.h"\n'
                              'int main(void) { int r; GET(r); return r - 2; }\n'})
        for compiler in COMPILERS:
            self.succeed("""
                CC="$CC -DNAME=<f.h> -I."
                $CC -E main.c >main.i; gcc main.i; ./a.out
                $CC -S -o - main.c >main.s; grep -q main: main.s
                $CC -xc - <main.c; ./a.out
                $CC all.h -o all.h.gch; $CC -include all.h -xc - <<<"$(tail -1 main.c)"; ./a.out
                rm all.h.gch""", compiler)

    def test_a_file_that_is_not_read_is_not_judged(self):
        self.write({"bad.h": "void f(void) { asm { [nonsense] } }\n",
                    "main.c": '#if 0\n#include "bad.h"\n#endif\nint x;\n'})
        self.succeed("$CC -c main.c")


if __name__ == "__main__":
    unittest.main()
