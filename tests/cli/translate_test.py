"""What `inlay translate` chooses, repairs and refuses, and the callers that it writes."""
import json
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

from programs import FolderTest
from toolchains import MACHINES, Build, attempt, succeed

MAIN = '\n#include <stdio.h>\nint main(void) { printf("%lld", (long long)run()); }\n'


class TranslateTest(FolderTest):
    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def translate(self, text: str, *options: str | Path) -> "subprocess.CompletedProcess[str]":
        return attempt(os.environ["INLAY"], "translate", self.write("source/input.c", text),
                       *options)

    def lower(self, text: str, *options: str) -> tuple[Any, str]:
        """The statements, and the messages."""
        result = self.translate(text, "--to", "json", "--target", "x86_64", *options)
        self.assertEqual(result.returncode, 1 if "error:" in result.stderr else 0)
        return json.loads(result.stdout)["statements"], result.stderr

    def run_translated(self, text: str, *options: str, machine: str = "x86_64") -> tuple[int, str]:
        """What `run` returns when it is built through the callers, and the messages."""
        module, callers = self.folder / "out.ll", self.folder / "callers.c"
        result = self.translate(text + MAIN, "--to", "llvm", "--target", MACHINES[machine].target,
                                "-o", module, "--callers", callers, *options)
        succeed("llc-22", "-O2", "-filetype=obj", module, "-o", self.folder / "out.o")
        build = Build(machine, flags=("-std=gnu11", "-fno-pie", "-Wall", "-Wextra"))
        build.link(self.folder / "program", callers, self.folder / "out.o")
        return int(build.run(self.folder / "program")), result.stderr


class Choices(TranslateTest):
    def kinds(self, operands: str, manner: str) -> list[str]:
        (statement,), messages = self.lower(
            f'int f(int a, int b) {{ asm("addl %1, %0" : {operands}); return a; }}', "--as", manner)
        self.assertEqual(messages, "")
        return [parameter["kind"] for parameter in statement["parameters"]]

    def test_each_compiler_has_its_preference(self) -> None:
        for operands in ('"+r"(a) : "rm"(b)', '"+r"(a) : "g"(b)', '"+r,r"(a) : "r,m"(b)'):
            self.assertEqual(self.kinds(operands, "gcc"), ["result", "value"])
            self.assertEqual(self.kinds(operands, "clang"), ["result", "address"])

    def test_both_take_a_constant_and_obey_memory(self) -> None:
        for manner in ("gcc", "clang"):
            self.assertEqual(self.kinds('"+r"(a) : "g"(5)', manner), ["result"])
            self.assertEqual(self.kinds('"+r"(a) : "m"(b)', manner), ["result", "address"])

    def test_alternatives_are_chosen_together(self) -> None:
        self.assertEqual(self.kinds('"+r,m"(a) : "m,r"(b)', "clang").count("address"), 1)

    def test_the_compile_command_gives_the_default(self) -> None:
        source = self.write("source/input.c", "")
        self.write("compile_commands.json", json.dumps([{
            "directory": str(self.folder), "file": str(source),
            "arguments": ["clang-22", "-c", str(source)]}]))
        (statement,), _ = self.lower('void f(int a) { asm("" : : "rm"(a)); }', "-p",
                                     str(self.folder))
        self.assertEqual(statement["parameters"][0]["kind"], "address")

    def test_uses_share_a_function_unless_their_types_differ(self) -> None:
        statements, _ = self.lower('#define NOT(x) asm("not %0" : "+r"(x))\n'
                                   'long f(int a, long b) { NOT(a); NOT(b); NOT(a); return a+b; }')
        self.assertEqual([each["name"] for each in statements],
                         ["inlay_input_f_1", "inlay_input_f_2"])
        self.assertEqual([each["template"][1]["size"] for each in statements], [4, 8])


class Promises(TranslateTest):
    def test_a_global_read_with_no_clobber_still_sees_the_store(self) -> None:
        text = ('int global;\nstatic int run(void) { int r; global = 7;\n'
                'asm volatile("movl global(%%rip), %0" : "=r"(r)); global = 9; return r; }')
        for manner, memory in (("gcc", "read"), ("clang", "any")):
            (statement,), messages = self.lower(text, "--as", manner)
            self.assertEqual(statement["effects"]["memory"], memory)
            self.assertIn("[memory-read]", messages)
            self.assertEqual(self.run_translated(text, "--as", manner)[0], 7)

    def test_a_promise_needs_the_contract_and_the_instructions(self) -> None:
        statements, _ = self.lower('''long f(long a) {
            asm("add %0, %0, 1" : "+r"(a));
            asm("add %0, %0, 1" : "+r"(a) : : "cc", "memory");
            asm("adds %0, %0, 1; str %0, [%0]" : "+r"(a));
            return a; }''', "--target", "aarch64")
        self.assertEqual([[each["effects"][key] for key in ("memory", "pure", "changes_flags")]
                          for each in statements],
                         [["none", True, False], ["any", False, True], ["any", False, True]])

    def test_what_check_only_assumes_is_neither_refused_nor_relied_on(self) -> None:
        (mmx, leaf), messages = self.lower('''int f(int a) {
            asm volatile("pxor %%mm0, %%mm0; emms" : : : "mm0");
            asm("xor %%ecx, %%ecx; cpuid" : "+a"(a) : : "rbx", "rcx", "rdx");
            return a; }''')
        self.assertEqual((messages, mmx["effects"]["pure"], leaf["effects"]["pure"]),
                         ("", False, False))
        text = ('static int run(void) { int r = 7; volatile int zero = 0;\n'
                'asm("bsf %1, %0" : "=r"(r) : "r"(zero)); return r; }')
        self.assertEqual(self.run_translated(text)[0], 7)

    def test_a_push_does_not_land_in_the_red_zone(self) -> None:
        text = ('static long run(void) { volatile long kept[4] = {1, 2, 3, 4}; long r;\n'
                'asm("pushq $40; pushq $50; popq %0; popq %0" : "=r"(r));\n'
                'return r + kept[0] + kept[1] + kept[2] + kept[3]; }')
        (statement,), messages = self.lower(text)
        self.assertTrue(statement["effects"]["uses_stack"])
        self.assertIn("[red-zone]", messages)
        self.assertEqual(self.run_translated(text)[0], 50)


class Repairs(TranslateTest):
    def test_cpuid_clobbers_rbx(self) -> None:
        (statement,), messages = self.lower(
            'int f(int a) { asm volatile("cpuid" : "+a"(a) : "c"(0) : "rdx"); return a; }')
        self.assertEqual(statement["effects"]["clobbers"], ["rdx", "rbx"])
        self.assertTrue(statement["operands"][1]["changed"])
        self.assertIn("[clobbered-register]", messages)

    def test_an_early_clobber_and_an_old_value_are_added(self) -> None:
        self.assertEqual(self.run_translated('''static int run(void) { int r, kept = 100;
            asm("movl $1, %0; addl %1, %0; addl %2, %0" : "=r"(r) : "r"(20), "r"(300));
            asm("addl %1, %0" : "=r"(kept) : "r"(r));
            return kept; }''')[0], 421)

    def test_a_word_is_sign_extended_on_riscv(self) -> None:
        self.assertEqual(self.run_translated(
            'static long run(void) { long r; asm("mv %0, %1" : "=r"(r) : "r"(0xfffffffeu));'
            'return r; }', machine="riscv64")[0], -2)


class Refusals(TranslateTest):
    def test_the_other_statements_are_translated_and_the_refused_one_stays(self) -> None:
        value, messages = self.run_translated('''static int one(void) { int r;
            asm volatile("movl $3, %%ecx" : : : "ecx");
            asm volatile("movl %%ecx, %0" : "=a"(r)); return r; }
            static int run(void) { int r = one(); asm("shll $4, %0" : "+r"(r)); return r; }''')
        self.assertEqual(value, 48)
        self.assertRegex(messages, r"input.c:3:13: error: .* not translated: .*\[not-translated\]")
        self.assertRegex(messages, r"input.c:2:13: error: this statement stays in the callers")
        self.assertNotIn("shll", (self.folder / "callers.c").read_text())

    def test_each_refusal_has_its_reason(self) -> None:
        for statement, reason in (
                ('asm("roll %1, %0" : "+r"(a) : "I"(a))', "must be a constant"),
                ('asm("frobnicate")', "frobnicate"),
                ('asm("movl 8(%%rsp), %0" : "=r"(a) : : "memory")', "frame"),
                ('asm("pushq $1")', "stack")):
            statements, messages = self.lower(f"int f(int a) {{ {statement}; return a; }}")
            self.assertEqual(statements, [])
            self.assertRegex(messages, f"input.c:1:16: error: .*{reason}.*not-translated")

    def test_nothing_is_written_from_c_with_a_mistake(self) -> None:
        result = self.translate("int f( {", "--to", "json", "-o", self.folder / "out")
        self.assertEqual(result.returncode, 1)
        self.assertFalse((self.folder / "out").exists())


class Bundles(TranslateTest):
    def crowded(self, template: str, operand: str = "a", before: str = "") -> tuple[Any, str]:
        """One register is left for two addresses."""
        return self.lower(
            f'int g; void f(int a, int b, int *p) {{ {before} asm("movl %1, %%eax; {template}" : '
            f'"+m"({operand}) : "m"(b) : "eax", "ebx", "ecx", "edx", "esi", "edi", "memory"); }}',
            "--target", "x86")

    def test_the_layout_is_told(self) -> None:
        (statement,), _ = self.crowded("addl %%eax, %0")
        (bundle,) = statement["parameters"]
        self.assertEqual((bundle["kind"], bundle["alignment"]), ("bundle", 4))
        self.assertEqual(bundle["members"],
                         [{"c_operand": 0, "offset": 0, "size": 4, "written": True},
                          {"c_operand": 1, "offset": 4, "size": 4, "written": False}])

    def test_nothing_is_copied_that_could_be_told_from_its_copy(self) -> None:
        for case in [("leal %0, %%ecx",), ("lock addl %%eax, %0",), ("xchgl %%eax, %0",),
                     ("addl %%eax, 4+%0",), ("btsl %%eax, %0",), ("incl %0", "g"),
                     ("incl %0", "*p"), ("incl %0", "a", "*(int **)p = &a;")]:
            with self.subTest(case):
                self.assertIn("no register is left", self.crowded(*case)[1])

    def test_a_variable_that_another_statement_lends_is_not_copied(self) -> None:
        def program(lent: str, more_clobbers: str) -> str:
            return f"""static int run(void) {{
                struct {{ int x; }} a = {{1}};
                int b = 20, c = 300, d = 4000, *p;
                asm("leal %1, %0" : "=r"(p) : "m"({lent}));
                asm volatile("movl %3, %%eax; incl (%%eax); movl %1, %%eax; addl %2, %%eax\\n"
                    "addl %%eax, %0"
                    : "+m"(a) : "m"(b), "m"(c), "m"(p)
                    : "eax", "ebx", "ecx", "edx", {more_clobbers} "memory");
                return a.x + b + d; }}"""

        for lent, expected in ("a.x", 4342), ("b", 4343), ("d", 4342):
            with self.subTest(lent):
                self.assertEqual(self.run_translated(program(lent, '"esi",'), machine="x86"),
                                 (expected, ""))
        result, messages = self.run_translated(program("b", '"esi", "edi",'), machine="x86")
        self.assertEqual(result, 4343)
        self.assertIn("no register is left", messages)

    def test_a_vector_is_aligned(self) -> None:
        result, messages = self.run_translated("""
            static const int table[4] __attribute__((aligned(16))) = {40, 1, 2, 3};
            __attribute__((target("sse2"))) int run(void) {
                char two = 2;
                int sum;
                asm("movsbl %1, %%eax; movdqa %2, %%xmm0; movd %%xmm0, %0; addl %%eax, %0"
                    : "=m"(sum) : "m"(two), "m"(table) : "eax", "ebx", "ecx", "edx", "esi", "xmm0");
                return sum;
            }""", machine="x86")
        self.assertEqual((result, messages), (42, ""))


class Templates(TranslateTest):
    def test_one_with_no_instance_is_translated_and_stays_in_the_callers(self) -> None:
        statement = 'asm("negw %0" : "+r"(x));'
        source = self.write("input.cc", f"template <class T> void f(T &x) {{ {statement} }}\n")
        callers = self.folder / "callers.cc"
        module = succeed(os.environ["INLAY"], "translate", source, "--to", "llvm", "--target",
                         "x86_64", "--callers", callers)
        self.assertIn("taken to be 16-bit integers", module)
        self.assertIn("load i16", module)
        self.assertIn(statement, callers.read_text())
        self.assertNotIn("inlay_input", callers.read_text())


class Callers(TranslateTest):
    def test_headers_that_change_are_written_out(self) -> None:
        self.write("source/plain.h", "#define START 5\n")
        self.write("source/once.h", '\ufeff#pragma once\r\n#include "plain.h"\r\nstatic int twice('
                   'int a) { asm("addl %0, %0" : "+r"(a)); return a; }')
        self.write("source/outer.h", '#include "once.h"\n')
        self.write("source/step.h", 'asm("addl %1, %0" : "+r"(a) : "i"(STEP));\n#undef STEP\n')
        self.assertEqual(self.run_translated(
            '#include "outer.h"\n#include "once.h"\nstatic int run(void) { int a = twice(START);\n'
            '#define STEP 100\n#include "step.h"\n#define STEP 2000\n#include "step.h"\n'
            'return a + 10000 * __LINE__; }'), (82110, ""))
        self.assertNotIn("addl", (self.folder / "callers.c").read_text())

    def test_symbols_are_reached_with_or_without_linkage(self) -> None:
        self.assertEqual(self.run_translated('''int shared[] = {1, 20};
            static int run(void) { static int own[] = {300, 4000}; int r;
            asm("movl %c1(%%rip), %0; addl %c2(%%rip), %0"
                : "=r"(r) : "i"(&shared[1]), "i"(&own[1]) : "memory");
            return r; }''', "--", "-fno-pie"), (4020, ""))

    def test_whole_functions_and_blocks_move_too(self) -> None:
        self.assertEqual(self.run_translated(r'''#pragma inlay targets(x86_64)
            int outer(void);
            asm(".text\n.globl outer\nouter: movl $1, %eax\nret");
            __attribute__((naked)) int bare(void) { asm("movl $20, %eax"); asm("ret"); }
            __attribute__((naked)) static int own(void) { asm("movl $300, %eax; ret"); }
            asm func int whole(void) { [x86_64] mov eax, 4000; ret }
            static asm func int private(void) { [x86_64] mov eax, 600000; ret }
            static int run(void) {
                int a = outer() + bare() + own() + whole() + private();
                asm { [x86_64] add {a}, 50000 }
                return a; }'''), (654321, ""))
        symbols = succeed("nm", "--defined-only", "--just-symbols", self.folder / "out.o").split()
        self.assertLessEqual({"outer", "bare", "inlay_input_own_1", "whole", "private",
                              "inlay_input_run_1"}, set(symbols))

    def test_an_output_may_be_cast(self) -> None:
        self.assertEqual(self.run_translated(
            'static int run(void) { int r[1]; asm("movl $6, %0" : "=r"((unsigned)(r[0])));'
            'return r[0]; }'), (6, ""))


class Outputs(TranslateTest):
    TEXT = 'void f(void) { asm("nop"); }\n'

    def test_the_input_is_kept_unless_it_is_named(self) -> None:
        source = self.folder / "source" / "input.c"
        self.translate(self.TEXT, "--to", "json", "-o", self.folder / "a", "--callers",
                       self.folder / "b")
        self.assertEqual(source.read_text(), self.TEXT)
        os.link(source, self.folder / "old")
        self.translate(self.TEXT, "--to", "json", "--callers", source)
        self.assertIn("inlay_input_f_1();", source.read_text())
        self.assertEqual((self.folder / "old").read_text(), self.TEXT)

    def test_bad_usage_writes_nothing(self) -> None:
        out = str(self.folder / "out")
        for options in (("--to", "go", "-o", out), ("--to", "json", "--as", "msvc", "-o", out),
                        ("--to", "json", "-o", out, "--callers", f"{self.folder}/./out"),
                        ("--to", "json", "-o", f"{out}/none", "--callers", out)):
            self.assertEqual(self.translate(self.TEXT, *options).returncode, 2)
            self.assertFalse(Path(out).exists())


if __name__ == "__main__":
    unittest.main()
