"""`inlay check -p` parses only what may hold a new statement, and must miss none.

The oracle is the same run with every file named, which has libclang parse them all. In the cases,
HIT is a faulty statement, and BROKEN is an error in C, which shows whether its place was parsed.
"""
import json
import os
import random
import subprocess
import unittest

from programs import FolderTest

HIT = '__asm__("cpuid" : : );'
FUNCTION = "void f(void) { HIT }\n"
BROKEN = "int broken = undeclared;"


def body(text):
    return f"void f(int x) {{ {text} }}\n"


def using(definitions, use):
    return "".join(f"#define {line}\n" for line in definitions) + body(use)


CAT = ["CAT(a, b) a##b", "JOIN(a, b) CAT(a, b)", "ARGS (\"cpuid\" : : );"]
HEADERS = {
    "hit.h": FUNCTION, "empty.h": "", "first/next.h": "#include_next <next.h>\n",
    "second/next.h": FUNCTION, "first/both.h": "", "second/both.h": FUNCTION,
    "second/beside.h": '#include "both.h"\n', "macro.h": "#define DO HIT\n",
    "twice.h": "#ifdef AGAIN\n" + FUNCTION + "#endif\n#define AGAIN\n", "fragment.h": "HIT\n",
    "once.h": "#pragma once\n#ifdef SEEN\n#undef DO\n#endif\n#define SEEN\n",
}
# Each is a unit, and its flags, with a statement that is hard to see.
HIDDEN = [
    (using(CAT, "CAT(__as, m__) ARGS"),),
    (using([*CAT, "A as", "M m"], "JOIN(A, M) ARGS"),),
    (using([*CAT, "op_1 HIT"], "(void)__COUNTER__; JOIN(op_, __COUNTER__)"),),
    (using([*CAT, "op_5 HIT"], "JOIN(op_, __LINE__)"),),
    ("#line 70\n" + using([*CAT, "op_74 HIT"], "JOIN(op_, __LINE__)"),),
    (using(["CALL(m) m()", "DO() HIT"], "CALL(DO)"),),
    (using(["A B", "B() HIT"], "A\n()"),),
    (using(["OPT(...) __VA_OPT__(HIT)"], "OPT(1)"),),
    (using(["THIRD(a, b, c, ...) c", "DO HIT", "P(x...) THIRD(0, ##x, ;, DO)"], "P()"),),
    (using(["THIRD(a, b, c, ...) c", "P(x, y...) THIRD(x, ##y, HIT, ;)"], "P(1,)"),),
    (using(["ID(x) x"], "ID(\n#if 1\nHIT\n#else\n;\n#endif\n)"),),
    (body('__a\\\nsm_\\ \n_("cpuid" : : );'),),
    (body('__a??/\nsm__("cpuid" : : );'), "-std=c11"),
    (body("// a comment\rHIT\r"),),
    ('%:define DO HIT\nvoid f(void) <% DO %>\n',),
    ("#if 0\n%:else\n" + FUNCTION + "#endif\n",),
    ("#if 0\ndon't /* go on\n#else\n" + FUNCTION + "#endif\n/* */\n",),
    ("#warning see dir/*.h\n" + FUNCTION + "/* */\n",),
    (body("x = 4 //* */ 2; HIT\n"), "-std=c89"),
    (body('(void)R"(" /*)"; HIT /* */'), "-xc++"),
    (body('(void)"\\"/*"; (void)\'"\'; HIT /* */'),),
    (body('if (x) asm("cpuid"); HIT'),),
    (body('if (x) x++; else asm("nop");'),),
    (body('while (x--) asm("nop");'),),
    (body('switch (x) { case 1: asm("nop"); }'),),
    (body('here: asm("nop");'),),
    (body('x = ({ asm("nop"); 1; });'),),
    (body('[[likely]] asm("nop");'), "-xc++", "-std=c++20"),
    (body("__asm { cpuid }"), "-m32"),
    (body("asm { [else] c { x++; } }"),),
    ('int g(void);\n__extension__ asm(".globl here");\n',),
    ('extern "C" { namespace n { asm(".globl here"); } }\n', "-xc++"),
    ("auto f = [] { HIT };\n", "-xc++"),
    ("int f(x) int x; { HIT return x; }\n",),
    (body("DO"), "-DDO=HIT"),
    (body("DO(1)"), "-DDO(x)=", "-UDO", "-Wp,-DDO(x)=HIT"),
    (body("DO"), "-include", "macro.h"),
    (body("DO"), "-imacros", "macro.h"),
    ('#define STR(x) #x\n#include STR(hit.h)\n',),
    ("#define NAME <hit.h>\n#include NAME\n", "-I."),
    ("#include <next.h>\n", "-Ifirst", "-Isecond"),
    ("#include <both.h>\n", "-Ifirst", "-isystem", "first", "-Isecond"),
    ("#include <both.h>\n", "-iquote", "first", "-idirafter", "second"),
    ("#include <beside.h>\n", "-Ifirst", "-Isecond"),
    ("#include <both.h>\n", "-iprefix", "./", "-iwithprefixbefore", "second", "-isystem", "first"),
    ('#include "twice.h"\n#include "twice.h"\n',),
    (body('\n#include "fragment.h"\n'),),
    ('#define DO HIT\n#include "once.h"\n#include "./first/../once.h"\n' + body("DO"),),
    ('#define DO HIT\n#pragma push_macro("DO")\n#undef DO\n_Pragma("pop_macro(\\"DO\\")")\n' +
     body("DO"),),
    ("#ifdef NO\n#elifndef NO\n" + FUNCTION + "#endif\n",),
]
# Each holds, and is known to the skim.
CONDITIONS = [
    "__has_builtin(__builtin_expect) && !__has_builtin(no_such)", "__has_attribute(noreturn)",
    "__has_include(<stdio.h>) && !__has_include(\"absent.h\")", "defined __has_feature",
    "__GNUC__ >= 4 && !defined(__clang__)", "__STDC_VERSION__ >= 201112L", "-1 > 0u",
    "'\\xff' < 0 && 'A' == 65 && L'\\0' - 1 < 0", "1 || 1 / 0", "(0 ? 1u : -1) > 0",
    "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4", "010 + 0x10 == 24", "!unknown",
]


def expression(chance, depth):
    if not depth:
        return chance.choice(["0", "1", "2", "7", "3u", "63", "0xffffffffffffffff"])
    left, right, third = (expression(chance, chance.randrange(depth)) for _ in range(3))
    sign = chance.choice("|| && | ^ & == != < > <= >= + - *".split())
    return chance.choice([f"{left} {sign} {right}", f"({left} {sign} {right})",
                          f"{chance.choice('-~!')} {left}", f"({left} ? {right} : {third})",
                          f"(({left}) {chance.choice(['/', '%', '<<', '>>'])} 3)"])


# A header whose statement is faulty in the second of two units alone, which differ as shown.
ADD = '__asm__("incl %0" : "+r"(VALUE));'
SHIFT = '__asm__ volatile("outb %%al, %0" : : "i"(VALUE), "a"(0));'
VARIANTS = [
    ("void f(T v)", ADD, "v", "typedef int T;", "typedef long T;"),
    ("void f(T v)", ADD, "v", "typedef int U; typedef U T;", "typedef long U; typedef U T;"),
    ("void f(T v)", ADD, "v", "typedef int (T);", "typedef long (T);"),
    ("void f(P p)", ADD, "p->m", *(f"typedef struct s *P; struct s {{ {type} m; }};"
                                   for type in ("int", "long"))),
    ("void f(struct o *p)", ADD, "p->next->m",
     *(f"struct o {{ struct s *next; }}; struct __attribute__((packed)) s {{ {type} m; }};"
       for type in ("int", "long"))),
    ("void f(struct o *p)", ADD, "*p->next",
     *(f"typedef {type} T; struct o {{ T *next; }};" for type in ("int", "long"))),
    ("void f(void)", ADD, "g", "extern int h, g;", "extern long h, g;"),
    ("void f(void)", ADD, "*g()", "int *(*g)(void);", "long *(*g)(void);"),
    ("void f(void)", ADD, "*g()", "int *g(void) { return 0; }", "long *g(void) { return 0; }"),
    ("void f(void)", SHIFT, "E", "enum { D, E };", "enum { D = 300, E };"),
    ("void f(void)", SHIFT, "E", "union { enum { E } e; } u;", "union { enum { E = 300 } e; } u;"),
    ("void f(void)", SHIFT, "n", "static const int n = 1;", "static const int n = 300;"),
    ("void f(void)", SHIFT, "N", "#define N 1", "#define N 300"),
    ("void f(void)", SHIFT, "__COUNTER__ * 300", "", "enum { E = __COUNTER__ };"),
    ("void f(void)", SHIFT, "sizeof(struct s) * 20",
     *(f"#pragma pack({n})\nstruct s {{ char c; long l; }};" for n in (1, 8))),
    ("void f(void)", '__asm__ volatile("own" : :);', "",
     *(f'__asm__(".macro own\\n{name}\\n.endm");' for name in ("nop", "cpuid"))),
    *(("void f(void)", ADD, name, f"extern int h, {name};", f"extern long h, {name};")
      for name in ("export", "defined", "alignas")),
    ("void f(void)", ADD, "*alignas(0)", "int *alignas(int);", "long *alignas(int);"),
    ("#line N\nvoid f(void)", SHIFT, "__LINE__", "#define N 1", "#define N 300"),
]
AVX512 = '#pragma GCC target("avx512f")\n'
WIDE = body('__asm__("vpxord %%zmm16, %%zmm16, %%zmm16" : :);')
WIDE_HEAD = 'void f(int) __attribute__((target("avx512f")));'
# Headers, and units that each have only the statements of those headers.
SHARED = [
    ({"s.h": body('__asm__(U"" : :);')},
     [(f'#define U "{name}"\n#include "s.h"\n', "-std=gnu99") for name in ("nop", "cpuid")]),
    ({"s.h": WIDE, "lib/p.h": AVX512},
     [('#include <p.h>\n#include "s.h"\n', flag, "lib") for flag in ("-isystem", "-I")]),
    ({"s.h": AVX512 + WIDE},
     [(f'#pragma GCC diagnostic {level} "-Wunknown-pragmas"\n#include "s.h"\n',)
      for level in ("ignored", "warning")]),
    ({"s.h": WIDE}, [(f'{heads}\n#include "s.h"\n',)
                     for heads in (f"void f(int); {WIDE_HEAD}", f"{WIDE_HEAD} void f(int);")]),
    ({"s.h": "void w(void);\n" + body("if (!w) HIT")},
     [(f'#include "s.h"\n{pragma}\n',) for pragma in ("", "#pragma weak w")]),
]


class Skimming(FolderTest):
    maxDiff = None

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.replace("HIT", HIT).replace("BROKEN", BROKEN).encode())

    def database(self, units):
        """Each unit is a folder, its text and its flags."""
        entries = []
        for number, (folder, text, *flags) in enumerate(units):
            name = f"u{number}.c"
            self.write({f"{folder}/{name}": text})
            flags = [flag.replace("HIT", HIT) for flag in flags]
            entries.append({"directory": str(self.folder / str(folder)), "file": name,
                            "arguments": ["x86_64-linux-gnu-gcc", *flags, "-c", name]})
        (self.folder / "compile_commands.json").write_text(json.dumps(entries))
        return [f"{entry['directory']}/{entry['file']}" for entry in entries]

    def check(self, *files):
        command = [os.environ["INLAY"], "check", "-p", ".", "--format", "json", *files]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        return json.loads(result.stdout)

    def assert_as_if_whole(self, units):
        files = self.database(units)
        report = self.check()
        self.assertEqual(report, self.check(*files))
        return report

    def failures(self, units):
        self.database(units)
        report = self.check()
        return [(failure["file"], failure["line"]) for failure in report["failures"]]

    def test_no_statement_can_hide(self):
        # Statements that are alike count once, so each is made to differ.
        def marked(text, number):
            text = text.replace("HIT", HIT)
            for word in ("cpuid", "nop", "here"):
                text = text.replace(f'{word}"', f'{word};{" " * number}"')
            return text
        for number, case in enumerate(HIDDEN):
            self.write({f"{number}/{name}": marked(text, number) for name, text in HEADERS.items()})
        report = self.assert_as_if_whole(
            [(number, *(marked(part, number) for part in case))
             for number, case in enumerate(HIDDEN)])
        self.assertEqual(report["failures"], [])
        self.assertEqual(report["statements"] + report["without_contract"], len(HIDDEN) + 1)

    def test_conditions_are_evaluated_as_clang_does(self):
        chance = random.Random(1)
        count = 1000 if os.environ.get("INLAY_SWEEP") else 40
        conditions = [*CONDITIONS, *(expression(chance, 4) for _ in range(count))]
        files = self.database([(".", f"#if {condition}\n{FUNCTION}#endif\nBROKEN")
                               for condition in conditions])
        report = self.check()
        self.assertEqual(report["findings"], self.check(*files)["findings"])
        parsed = {failure["file"] for failure in report["failures"]}
        self.assertEqual(parsed, {finding["file"] for finding in report["findings"]})
        self.assertLess(len(parsed), len(conditions))
        self.assertLess({f"u{number}.c" for number in range(len(CONDITIONS))}, parsed)

    def test_a_statement_is_read_again_where_it_means_something_else(self):
        units = []
        for number, (head, statement, value, *settings) in enumerate(VARIANTS):
            self.write({f"{number}/s.h": f"{head} {{ {statement.replace('VALUE', value)} }}\n",
                        **{f"{number}/{i}.h": text + "\n" for i, text in enumerate(settings)}})
            units += [(number, f'#include "{i}.h"\n#include "s.h"\n') for i in range(2)]
        report = self.assert_as_if_whole(units)
        self.assertEqual({finding["file"] for finding in report["findings"]},
                         {f"{number}/s.h" for number in range(len(VARIANTS))})
        self.database(units[::2])
        self.assertEqual(self.check()["findings"], [])

    def test_a_statement_is_read_again_after_other_directives(self):
        units = []
        for number, (headers, each) in enumerate(SHARED):
            self.write({f"{number}/{name}": text for name, text in headers.items()})
            units += [(number, *unit) for unit in each]
        report = self.assert_as_if_whole(units)
        self.assertEqual({finding["file"] for finding in report["findings"]},
                         {f"{number}/s.h" for number in range(len(SHARED))})

    def test_a_hard_link_is_a_file_of_its_own(self):
        self.write({"a.h": FUNCTION})
        os.link(self.folder / "a.h", self.folder / "b.h")
        report = self.assert_as_if_whole([(".", f'#include "{name}.h"\n') for name in "aabb"])
        self.assertEqual({finding["file"] for finding in report["findings"]}, {"a.h", "b.h"})

    def test_a_blanked_statement_is_not_taken_for_one_that_clang_dropped(self):
        self.write({"s.h": body(ADD.replace("VALUE", "x"))})
        nested = "void g(void) { int h(void) { return 1; } f(1); HIT }\n"
        self.assert_as_if_whole([(".", '#include "s.h"\n' + rest) for rest in ("", nested)])

    def test_a_macro_keeps_its_definition_however_it_is_used(self):
        self.write({"m.h": "#define ASKED\n#define TESTED\n#define PASTED HIT\n#define SAVED HIT\n"
                           '#pragma push_macro("SAVED")\n#undef SAVED\n#define v "nop"\n#undef v\n'
                           "#define CAT(a, b) a##b\n#define UNUSED \\\n 1 /*\n*/\n"})
        uses = ["\n#ifdef ASKED\nHIT\n#endif\n", "\n#if defined TESTED\nHIT\n#endif\n",
                "CAT(PAS, TED)", '\n#pragma pop_macro("SAVED")\nSAVED',
                'int v = 0; __asm__("cpuid" : : "r"(v));']
        report = self.assert_as_if_whole([(".", '#include "m.h"\n' + body(use)) for use in uses])
        self.assertEqual(len(report["findings"]), len(uses))

    def test_a_header_that_was_the_systems_is_read_again_as_the_users(self):
        self.write({"lib/hit.h": FUNCTION})
        report = self.assert_as_if_whole([(".", "#include <hit.h>\n", flag, "lib")
                                          for flag in ("-isystem", "-I")])
        self.assertTrue(report["findings"])

    def test_each_instantiation_is_read(self):
        self.write({"t.h": f"template <class T> void f(T v) {{ {ADD.replace('VALUE', 'v')} }}\n"})
        report = self.assert_as_if_whole([(".", f'#include "t.h"\nvoid g() {{ f({value}); }}\n',
                                           "-xc++") for value in ("1", "1L")])
        self.assertTrue(report["findings"])

    def test_blanked_code_still_counts_and_defines(self):
        self.write({"other.h": "static int unused(void) { BROKEN return __COUNTER__\n"
                               "#define STEP 200\n + __COUNTER__; }\n"})
        self.database([(".", '#include "other.h"\n' +
                        body(SHIFT.replace("VALUE", "__COUNTER__ * STEP")))])
        report = self.check()
        self.assertEqual(report["failures"], [])
        self.assertIn("400", report["findings"][0]["message"])

    def test_counting_takes_no_name_of_the_users(self):
        self.write({"other.h": "static int unused(void) { BROKEN return __COUNTER__; }\n"})
        self.database([(".", '#include "other.h"\nenum { _$1 = 1 };\n'
                        "int _$drop(int), _$expand(int);\n" +
                        body(SHIFT.replace("VALUE", "_$1 + __COUNTER__ * 300")))])
        report = self.check()
        self.assertEqual(report["failures"], [])
        self.assertIn("301", report["findings"][0]["message"])

    def test_errors_are_reported_in_the_source_and_in_what_statements_need(self):
        self.write({"with.h": FUNCTION + "BROKEN\n", "without.h": "BROKEN\n", "hit.h": FUNCTION,
                    "within.h": body("BROKEN HIT")})
        self.assertEqual(self.failures([(".", FUNCTION + "BROKEN")]), [("u0.c", 2)])
        self.assertEqual(self.failures([(".", '#include "with.h"\n')]), [])
        self.assertEqual(self.failures([(".", '#include "within.h"\n')]), [("within.h", 1)])
        self.assertEqual(self.failures([(".", '#include "without.h"\n' + FUNCTION)]), [])
        self.assertEqual(self.failures([(".", '#include "without.h"\n' + body("broken++; HIT"))]),
                         [("without.h", 1)])
        self.assertEqual(self.failures([(".", '#include "hit.h"\nBROKEN')]), [("u0.c", 2)])
        self.assertEqual(self.failures([(".", '#include "hit.h"\n'),
                                        (".", '#include "hit.h"\nBROKEN')]), [])

    def test_a_named_file_with_intrinsics_has_only_its_system_headers_thinned(self):
        self.write({"system/unused.h": "BROKEN\n", "own.h": "BROKEN\n"})
        use = body('__m128i v = _mm_set1_epi8(x); __asm__("psrlw $1, %0" : : "x"(v));')

        def report_on(*headers):
            text = "".join(f"#include <{header}>\n" for header in headers) + use
            return self.check(*self.database([(".", text, "-isystem", "system", "-I.")]))
        whole, thinned = (report_on("unused.h", name) for name in ("emmintrin.h", "immintrin.h"))
        self.assertEqual((len(whole["failures"]), thinned["failures"]), (1, []))
        self.assertEqual(thinned["findings"], whole["findings"])
        self.assertEqual([finding["rule"] for finding in whole["findings"]], ["clobbered-input"])
        failure, = report_on("immintrin.h", "own.h")["failures"]
        self.assertEqual(failure["file"], "own.h")

    def test_a_unit_without_statements_is_counted_and_not_parsed(self):
        files = self.database([
            (".", '#include <stdio.h>\nint x asm("y");\n#define UNUSED HIT\nBROKEN', *flags)
            for flags in ([], ["-xc++"], ["-O2", "-D_FORTIFY_SOURCE=2"])])
        report = self.check()
        self.assertEqual((report["files"], report["failures"]), (3, []))
        self.assertEqual(len(self.check(*files)["failures"]), 3)

    def test_what_could_hide_a_statement_is_still_an_error(self):
        texts = ['#include "absent.h"\n', "#error no\n", "#if 1\n", "#define F(x)\nF(1, 2)\n",
                 "#if 1 / 0\n#endif\n", '#include __FILE__\n', body('EACH(x) asm("nop");')]
        self.assertEqual({name for name, _ in self.failures([(".", text) for text in texts])},
                         {f"u{number}.c" for number in range(len(texts))})

    def test_a_unit_that_fails_does_not_take_the_statements_of_others_with_it(self):
        self.write({"hit.h": FUNCTION})
        failing = (".", 'int g(void) { return (1]; }\n#include "hit.h"\n')
        crashing = (".", '#include "hit.h"\nint x = ' + "!" * 200_000 + "1;\n")
        for first in (failing, crashing):
            report = self.assert_as_if_whole([first, first, first, (".", '#include "hit.h"\n')])
            self.assertTrue(report["findings"] and report["failures"])


if __name__ == "__main__":
    unittest.main()
