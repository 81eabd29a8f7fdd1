"""`inlay cc --check`: a finding stops the compiler, and nothing else about a build changes."""
import os
import re
import unittest

from launching import COMPILERS, INLAY, Project

FAULT = '__asm__ volatile("rdtscp" ::: "rax", "rdx");'
SOUND = FAULT.replace('"rdx"', '"rdx", "rcx"')
DOUBTFUL = '__asm__ volatile(".byte 0x0f, 0x04");'
FINDING = r"error: 'rdtscp' writes ecx.*\[clobbered-register\]"
GCC = "x86_64-linux-gnu-gcc"


def function(body, name="f"):
    return f"void {name}(void) {{ {body} }}\n"


class Checking(Project):
    def setUp(self):
        super().setUp()
        self.write({"bad.c": function(FAULT), "good.c": f"int main(void) {{ {SOUND} }}\n"})

    def check(self, script, options="", compiler=GCC):
        return self.attempt(script, f"--check {options} {compiler}")

    def passes(self, script, options="", compiler=GCC):
        return self.succeed(script, f"--check {options} {compiler}")

    def fails(self, script, pattern, options="", compiler=GCC, status=1):
        before = set(self.root.iterdir())
        result = self.check(script, options, compiler)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertEqual(len(re.findall(pattern, result.stderr, re.M)), 1, result.stderr)
        self.assertEqual(set(self.root.iterdir()), before)

    def test_an_error_stops_the_compiler(self):
        for compiler in COMPILERS:
            self.fails("$CC -MD good.c bad.c", f"^bad.c:1:34: {FINDING}", compiler=compiler)
            self.passes("$CC -c good.c; rm good.o", compiler=compiler)

    def test_the_flags_and_the_inputs_are_the_compilers(self):
        self.write({"far/h.h": f"#if LEVEL > 1 && defined __OPTIMIZE__\n{function(FAULT)}#endif\n",
                    "a.c": "#include NAME\n", "flags": "-Ifar -DNAME='<h.h>' -O2 -c a.c",
                    "pasted.c": "#define P(a, b) a##b\n" + function(
                        FAULT.replace("__asm__", "P(__a, sm__)")),
                    "cxx.txt": "namespace n { " + function(FAULT) + "}"})
        self.passes("$CC @flags -DLEVEL=1; rm a.o")
        self.fails("$CC @flags -DLEVEL=2", f"^far/h.h:2:34: {FINDING}")
        self.fails("CPATH=far $CC -DNAME='<h.h>' -DLEVEL=2 -O -c a.c", f"^far/h.h:2:34: {FINDING}")
        self.fails("$CC -include bad.c -c good.c", f"^bad.c:1:34: {FINDING}")
        self.fails("$CC -c pasted.c", FINDING)
        self.fails("$CC -c -xc++ cxx.txt -xnone good.c", FINDING)

    def test_the_target_is_the_compilers_whatever_its_name(self):
        self.write({"a.c": "#include <stdio.h>\n" + function('__asm__ volatile("mov x9, 0");'),
                    "wrapper": '#!/bin/sh\nexec aarch64-linux-gnu-gcc "$@"\n'})
        (self.root / "wrapper").chmod(0o755)
        for compiler in ("ccache aarch64-linux-gnu-gcc", "./wrapper",
                         "clang-22 --target=aarch64-linux-gnu"):
            self.fails("$CC -c a.c", "error: 'mov' writes x9", compiler=compiler)
        self.write({"t.c": function('__asm__ volatile("cbz r0, 1f; nop; 1:");')})
        self.fails("$CC -c t.c", r"\[unset-register\]",
                   compiler="clang-22 --target=thumbv7m-none-eabi")

    def test_standard_input_is_checked_and_still_compiled(self):
        self.fails("cat bad.c | $CC -xc -c -", f"^/dev/stdin:1:34: {FINDING}\n.*rdtscp")
        self.fails("echo '#include \"bad.c\"' | $CC -xc -c -", f"^bad.c:1:34: {FINDING}")
        self.assertIn("rdtscp", self.passes("cat good.c | $CC -xc -S -o- -"))

    def test_a_warning_fails_only_with_werror(self):
        self.write({"a.c": function(DOUBTFUL)})
        self.fails("$CC -c a.c", "fatal with --werror", "--werror")
        result = self.check("$CC -c a.c; test -f a.o")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"^a.c:1:\d+: warning: ")

    def test_the_policy_applies(self):
        self.write({"lib/h.h": function(FAULT), "a.c": "#include <h.h>\n",
                    "allowed.c": "// inlay: allow(clobbered-register, red-zone)\n"
                                 + function(FAULT)})
        self.attempt(f"'{INLAY}' check --baseline b.json --write-baseline bad.c")
        for options in ("--disable clobbered-register", "--exclude bad.c", "--include lib",
                        "--baseline b.json"):
            self.passes("$CC -c bad.c; rm bad.o", options)
        self.passes("$CC -isystem lib -c a.c allowed.c", "--werror")
        self.fails("$CC -isystem lib -c a.c", FINDING, "--system-headers")
        self.fails("$CC -Ilib -c a.c", FINDING, "--baseline b.json")
        self.fails("$CC -c bad.c", "cannot read the baseline", "--baseline none", status=2)
        self.assertIn("need --check", self.attempt("$CC -c bad.c", "--werror gcc").stderr)

    def test_each_kind_of_block_is_reported_once(self):
        self.write({"own.c": "int f(int a) { asm { [x86_64] add {a}, 1, 2 \n [else] c {} } }\n",
                    "both.c": function("BLOCK(;)") + function(FAULT, "g"),
                    "msvc.c": "void f(void) { __asm { push eax } }\n",
                    "typo.c": "void f(void) { __asm { mov eax, absent } }\n",
                    "sound.c": "int f(void) { int r; __asm { mov r, 1 } return r; }\n"})
        self.fails("$CC -c both.c", FINDING)
        self.fails("$CC -c own.c", "error: ")
        self.fails("$CC -m32 -c msvc.c", r"\[unbalanced-stack\]")
        self.fails("$CC -m32 -c typo.c", "'absent' is not declared")
        self.write({"block.c": function("BLOCK(;) " + SOUND)})
        self.passes("$CC -m32 -S sound.c; $CC -c block.c", "--werror")

    def test_wrong_c_is_left_to_the_compiler_and_an_incomplete_check_is_told(self):
        self.write({"wrong.c": function(SOUND + " int x = ;"),
                    "decimal.c": function("_Decimal64 d; " + SOUND)})
        self.assertEqual(self.check("$CC -c wrong.c absent.c").stderr,
                         self.attempt("$CC -c wrong.c absent.c", GCC, plain=True).stderr)
        self.fails("$CC -c decimal.c", "^decimal.c:1:.*error: ", "--werror")
        self.fails("$CC -xc -c <(cat bad.c)", "Not a regular file", status=2)
        self.write({"other.c": function('__asm__ volatile("nop");')})
        for name, compiler in (("decimal", GCC), ("other", "clang-22 --target=powerpc64")):
            result = self.check(f"$CC -c {name}.c; test -f {name}.o", compiler=compiler)
            self.assertEqual(result.returncode, 0)
            self.assertIn("warning: inlay's check is incomplete", result.stderr)

    def test_libclang_is_loaded_only_for_assembly_that_is_built(self):
        self.environment["INLAY_LIBCLANG"] = "/absent"
        self.write({"plain.c": "#include <stdio.h>\n#if 0\n" + FAULT + "\n#endif\n",
                    "conftest.c": function(FAULT), "conf12-34-0.c": function(FAULT),
                    "s.S": "rdtscp\n",
                    "CMakeFiles/CMakeScratch/TryCompile-a/src.c": function(FAULT)})
        self.succeed("$CC -c good.c bad.c", GCC)
        self.passes("$CC -c plain.c s.S; $CC good.o bad.o; $CC -E bad.c; $CC -M bad.c;"
                    "$CC --version bad.c; $CC -c conf*.c; $CC -c CMakeFiles/*/*/src.c;"
                    "$CC -xc -c - -o /dev/null <bad.c; $CC -xc -c /dev/null")
        self.fails("$CC -c bad.c -o /dev/null", "error: .*libclang", status=2)

    def test_make_fails_until_the_fault_is_repaired(self):
        self.write({"Makefile": "good: good.o bad.o\n"})
        build = 'MAKEFLAGS= make -s CC="$CC"'
        for _ in range(2):
            self.assertRegex(self.check(build).stderr, FINDING)
            self.assertFalse((self.root / "bad.o").exists())
        self.write({"bad.c": function(SOUND)})
        self.passes(build + "; test -x good")

    def test_cmake_checks_the_targets_that_ask(self):
        self.succeed(f"cmake --install '{os.environ['INLAY_BUILD']}' --prefix prefix")
        self.write({"CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.21)
            project(p C)
            find_package(inlay REQUIRED)
            foreach(name plain strict lax launched)
              add_library(${name} OBJECT bad.c)
            endforeach()
            inlay_enable(plain)
            inlay_enable(strict)
            inlay_enable(strict CHECK)
            inlay_enable(strict)
            inlay_enable(lax CHECK --disable clobbered-register)
            set_property(TARGET launched PROPERTY C_COMPILER_LAUNCHER ROOT/prefix/bin/inlay cc)
            inlay_enable(launched CHECK)
            """})
        self.succeed("cmake -G Ninja -B build -DCMAKE_PREFIX_PATH=$PWD/prefix;"
                     "ninja -C build plain lax", GCC, plain=True)
        for target in ("strict", "launched"):
            result = self.attempt(f"ninja -C build {target}")
            self.assertEqual((result.returncode, result.stdout.count("bin/inlay")), (1, 1))
            self.assertRegex(result.stdout, FINDING)


class OwnHeaders(Project):
    def test_the_jit_header_is_found_unless_the_command_has_its_own(self):
        self.write({"emit.c": "#include <inlay/jit.h>\n"
                              "void f(inlay_jit *j) { asm emit(j) {\n.arch x86_64\nret\n} }\n",
                    "plain.c": '#include "inlay/jit.h"\ninlay_jit *j;\n',
                    "mine/inlay/jit.h": "#error mine\n"})
        # The usual search would find any inlay that this machine has installed.
        cross = "aarch64-linux-gnu-gcc"
        own = self.succeed("$CC -print-file-name=include", cross, plain=True).strip()
        flags = f"-nostdinc -isystem {own} -isystem /usr/aarch64-linux-gnu/include"
        self.assertIn("inlay/jit.h", self.attempt(f"$CC {flags} -c plain.c", cross, True).stderr)
        self.succeed(f"cmake --install '{os.environ['INLAY_BUILD']}' --prefix prefix;"
                     f"prefix/bin/inlay cc --check --werror {cross} {flags} -c emit.c; rm emit.o")
        for compiler in (cross, "clang-22 --target=aarch64-linux-gnu"):
            self.succeed(f"$CC {flags} -c emit.c; $CC {flags} -c plain.c; rm emit.o plain.o",
                         compiler)
        self.succeed(f"'{INLAY}' check --target aarch64 emit.c -- {flags} 2>&1")
        self.assertIn("#error mine",
                      self.attempt(f"$CC {flags} -idirafter mine -c emit.c", cross).stderr)


if __name__ == "__main__":
    unittest.main()
