"""`inlay cc` under make, CMake and ccache, with precompiled headers and cross compilers."""
import re
import unittest

import toolchains
from launching import COMPILERS, INLAY, Project, header

MAIN = '#include "f.h"\nint printf(const char *, ...);\nint main(void) { printf("%d", f()); }\n'


class Builds(Project):
    def setUp(self):
        super().setUp()
        self.write({"f.h": "#pragma once\n" + header("f", 1), "main.c": MAIN})

    def change_header(self, value):
        self.write({"f.h": "#pragma once\n" + header("f", value)})
        (self.root / "f.h").touch()

    def test_parallel_make_rebuilds_what_a_header_touches(self):
        parts = [f"part{i}" for i in range(4)]
        self.write({f"{part}.c": f'#include "f.h"\nint {part}(void) {{ return f(); }}\n'
                    for part in parts})
        self.write({"Makefile": f"CFLAGS = -MMD\nmain: main.o {'.o '.join(parts)}.o\n"
                                "-include *.d\n"})
        build = 'MAKEFLAGS= make -s -j4 CC="$CC"; ./main; make -q'
        self.assertEqual(self.succeed(build), "1")
        self.change_header(2)
        self.assertEqual(self.succeed(build), "2")

    def test_cmake_with_a_precompiled_header(self):
        self.write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(p C)\n"
                                      "add_executable(main main.c)\n"
                                      "target_precompile_headers(main PRIVATE f.h)\n"})
        for value, compiler in enumerate(COMPILERS, 2):
            build = f"cmake --build {compiler} >log || cat log; {compiler}/main"
            self.change_header(1)
            self.succeed(f"CC={compiler} cmake -G Ninja -B {compiler} "
                         f"'-DCMAKE_C_COMPILER_LAUNCHER={INLAY};cc'")
            self.assertEqual(self.succeed(build), "1")
            self.change_header(value)
            self.assertEqual(self.succeed(build), str(value))

    def test_precompiled_headers_by_hand(self):
        self.write({"all.h": '#include "f.h"\n', "bare.c": "int main(void) { return f() - 1; }\n"})
        self.assertEqual(self.succeed("$CC all.h; test -f all.h.gch;"
                                      "$CC -Winvalid-pch -include all.h main.c; ./a.out"), "1")
        self.succeed("$CC all.h -o all.pch; $CC -include-pch all.pch bare.c; ./a.out", "clang-22")

    def test_ccache_hits_and_notices_a_change(self):
        build = "$CC -g -MMD -c main.c; gcc main.o; ./a.out; cat main.d; rm main.[od]"
        self.environment["CCACHE_BASEDIR"] = str(self.root.parent)
        for script, compiler in ((build, "ccache gcc"), (build, "ccache clang-22"),
                                 (f"CC=\"ccache $CC\"; {build}", "gcc")):
            self.succeed("ccache -z")
            for value in (1, 1, 2):
                self.write({"f.h": header("f", value)})
                self.assertEqual(self.succeed(script, compiler).replace("\\\n", "").split(),
                                 [f"{value}main.o:", "main.c", "f.h"])
            counts = dict(re.findall(r"(\w+)\t(\d+)", self.succeed("ccache --print-stats")))
            hits = int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])
            self.assertEqual((hits, int(counts["cache_miss"])), (1, 2), compiler)

    def test_the_target_being_built_is_required(self):
        self.write({"one.c": "#pragma inlay targets(x86_64)\n"
                             "void f(void) { asm { [x86_64] } }\n"})
        self.succeed("$CC -c one.c", "x86_64-linux-gnu-gcc")
        for compiler, missing in (("aarch64-linux-gnu-gcc", "aarch64"),
                                  ("arm-linux-gnueabihf-gcc -marm", "arm"),
                                  ("clang-22 --target=riscv32", "riscv32")):
            result = self.attempt("$CC -c one.c", compiler)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, rf"^one.c:2:\d+: error: .*\b{missing}\b")

    def test_targets_replaces_the_required_set(self):
        self.write({"one.c": "void f(void) { asm { [x86_64] } }\n"})
        self.succeed("$CC -c one.c", "--targets x86_64 x86_64-linux-gnu-gcc")
        self.assertIn("wasm32", self.attempt("$CC -c one.c", "x86_64-linux-gnu-gcc").stderr)

    def test_a_cross_compiled_cxx_program_runs(self):
        self.write({"main.c": "#include <cstdio>\n" + header("f", 5) +
                              'int main() { std::printf("%d", f()); }\n'})
        for build in toolchains.builds(["aarch64"], languages=["c++"]):
            build.link(self.root / "main", self.root / "main.c", through_inlay=True)
            self.assertEqual(build.run(self.root / "main"), "5")


if __name__ == "__main__":
    unittest.main()
