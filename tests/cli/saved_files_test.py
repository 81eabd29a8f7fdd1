"""Files as people save them give every command the result that clean ones do."""
import json
import re
import unittest

from toolchains import SWEEP
from workspace import starts_inlay_often, workspace

# «» marks what may be in upper case, and ¶ the end of a comment that may hold an accent.
FILES = {
    "gnu.c": r'''#include "gnu.h" /* ¶ */
unsigned swap(unsigned x) // ¶
{
    __asm__("«bswap» %0\n\t" /* ¶ */
            "«xor» %%edx, %%edx # gone"
            : "+r"(x));
    /* inlay: allow(clobbered-register) */
    __asm__ volatile("«xor» %%esi, %%esi" ::: "cc");
    // inlay: allow(clobbered-register)
    __asm__ volatile("«xor» %%edi, %%edi" ::: "cc");
    CLEAR();
    return x + STEP;
}
void last(void) { __asm__ volatile("«xor» %%eax, %%eax" ::: "cc"); } // ¶
''',
    "gnu.h": r'''#define CLEAR() \
    __asm__ volatile("«xor» %%ecx, \
%%ecx" \
                     ::: "cc") /* ¶ */
''',
    "block.c": r'''#pragma inlay targets(x86_64, aarch64)
#include "block.h"
#include <inlay/jit.h>
long twice(long x) /* ¶ */
{
    asm {
        [x86_64] // ¶
            «add» {x}, {x} /* ¶ */
            "«notq» {x}"
            «jz» done
            «lea» {x}, [{x} + \
                        1]
        done:
            inout x : reg
        [aarch64]
            «add» {x}, {x}, {x}, «lsl» #1
    }
    BUMP(x);
    return x + __LINE__;
}
void emit(inlay_jit *j, int step)
{
    asm emit(j) {
        .arch x86_64
    again:
        «add» rax, {step} // ¶
        ;; step++;
        «jmp» <again
    }
}
''',
    "block.h": r'''#define BUMP(v) asm { \
    [x86_64] «inc» {v}; \
    [else] c { v++; } \
}
''',
    "func.c": r'''#include "func.h"
#define TWO \
    2
asm func long get(const struct pair *pair, /* ¶ */
                  long unused)
{
    [x86_64]
        «mov» rax, [{pair} + {const TWO * sizeof(word)}] // ¶
        «ret»
    [else] unavailable "no"
}
''',
    "func.h": "#ifndef FUNC_H\n#define FUNC_H\ntypedef long word; // ¶\n"
              "struct pair { word a[3]; };\n#endif\n",
    "old.c": r'''#define HALVE(r) __asm «shr» r, 1 \
    __asm «nop»
unsigned swap(unsigned value) /* ¶ */
{
    __asm «mov» eax, value
    __asm {
        «bswap» eax ; ¶
        HALVE(eax)
        «jz» done // ¶
        «add» eax, «dword ptr» value
    done:
    }
}
''',
    "code.s": ".macro twice r # ¶\n «add» \\r, \\r\n.endm\nstart: twice %eax /* ¶ */\n"
              ".rept 2\n «nop»\n.endr\n.ascii \"a\"\n«jmp» start\n",
    "flags": "-DSTEP=1\n-DNAME=¶ -O2\n",
    "compile_commands.json": json.dumps(
        [{"directory": ".", "file": "gnu.c", "command": "x86_64-linux-gnu-gcc @flags -DUSER=¶"},
         {"directory": ".", "file": "old.c", "command": "cl.exe @flags"}],
        indent=1, ensure_ascii=False) + "\n",
}
CODE = "llvm-objdump-22 -drs -j .text"
COMMANDS = {
    "inlay check -p .": 1,
    "inlay check -p . --format json": 1,
    "inlay check -p . --format sarif": 1,
    "inlay check -p . --diff >../patch || cp gnu.? ..; patch -s --binary -d .. -p1 <../patch; "
    "cat ../gnu.?": 0,
    "inlay check -p . --baseline baseline": 0,
    "inlay check --target x86_64 block.c func.c": 0,
    "inlay encode --target x86_64 code.s -o -": 0,
    "inlay encode --target x86_64 --effects <code.s": 0,
    'inlay expand "$PWD/func.c" -o ../plain.c; $CC -c -I. ../plain.c -o o; ' + CODE + " o": 0,
    'inlay cc $CC -MMD -c "$PWD/block.c" func.c; make -qf block.d block.o; ' + CODE + " *.o": 0,
    'inlay cc --check clang-22 -w --target=x86_64-linux-gnu -MMD -c "$PWD/block.c"; '
    "make -qf block.d block.o; " + CODE + " block.o": 0,
    "inlay cc --check $CC -DSTEP=1 -c gnu.c": 1,
    "inlay cc i686-linux-gnu-gcc -c old.c; " + CODE + " old.o": 0,
    "inlay build --target x86_64 func.c -o o --header h.h; $CC -fsyntax-only h.h; "
    + CODE + " o": 0,
    "inlay translate --to rust -p . gnu.c": 1,
    "inlay translate --to llvm -p . gnu.c --callers ../calls.c || $CC -DSTEP=1 -c ../calls.c": 0,
    "inlay translate --to llvm --target x86 old.c": 0,
    "inlay translate --to gnu old.c": 0,
    "inlay check -p . --fix; cat gnu.?": 0,
}
MARK = "\ufeff"
FORMS = {
    "upper case": lambda text: re.sub("«.*?»", lambda found: found[0].upper(), text),
    "Latin-1": lambda text: text.replace("¶", "caf\udce9"),
    "tabs": lambda text: re.sub("(?m)^ |(?<=») ", "\t", text),
    "no final newline": lambda text: text.removesuffix("\n"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: MARK + text,
}
FOLDER = "mes données \udce9"


def saved(text, forms):
    for form in forms:
        text = FORMS[form](text)
    return re.sub("[«»]", "", text).replace("¶", "café")


def essence(output):
    """Without what rightly differs: quoted text in its own form, and offsets into it."""
    text = output.decode(errors="surrogateescape").lower()
    text = re.sub("caf(\udce9|<e9>)", "café", text)
    text = re.sub(r'^ *\| .*|"(byte)?offset": \d+|"uri": "file:.*|v1": .*|\\(r|t|09)', "", text,
                  flags=re.MULTILINE)
    return re.sub(rf"\s|{MARK}", "", text)


def results(forms, folder, baseline=None):
    with workspace({name: saved(text, forms) for name, text in FILES.items()}, folder) as space:
        path = space.root / "baseline"
        if baseline is None:
            space.succeed("inlay check -p . --baseline baseline --write-baseline")
            baseline = path.read_text()
        space.write({"baseline": saved(baseline.replace("xor %", "«xor %»"), forms)})
        return baseline, {command: space.run(command, CC="x86_64-linux-gnu-gcc -w")
                          for command in COMMANDS}


@starts_inlay_often
class SavedFiles(unittest.TestCase):
    maxDiff = None

    def test_every_command_gives_the_same_result(self):
        baseline, clean = results([], "project")
        for command, status in COMMANDS.items():
            self.assertEqual(clean[command].returncode, status, clean[command])
        for forms in [list(FORMS), *([form] for form in FORMS if SWEEP)]:
            for command, result in results(forms, FOLDER, baseline)[1].items():
                with self.subTest(command, forms=forms):
                    self.assertEqual(essence(result.stderr), essence(clean[command].stderr))
                    self.assertEqual(essence(result.stdout), essence(clean[command].stdout))
                    self.assertEqual(result.returncode, COMMANDS[command])

    def test_utf_16_is_named_as_the_cause(self):
        for name, encoding, command in [
            ("gnu.c", "utf-16", "check gnu.c"),
            ("gnu.h", "utf-16", "check -p ."),
            ("flags", "utf-16", "check -p . gnu.c"),
            ("flags", "utf-16-be", "check -p . old.c"),
            ("compile_commands.json", "utf-16", "check -p ."),
            ("flags", "utf-16", "check gnu.c --baseline flags"),
            ("code.s", "utf-16-le", "encode code.s"),
            ("block.c", "utf-16", "expand block.c"),
            ("func.c", "utf-16", "build func.c -o o"),
            ("func.h", "utf-16", "build --target x86_64 func.c -o o"),
            ("old.c", "utf-16", "translate --to gnu old.c"),
            ("block.c", "utf-16", "cc gcc -c block.c"),
            ("block.h", "utf-16", "cc gcc -c block.c"),
        ]:
            files = {name: saved(text, []) for name, text in FILES.items()}
            with self.subTest(command, file=name), workspace(files) as space:
                (space.root / name).write_text(files[name], encoding)
                result = space.run("inlay " + command)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(b"UTF-16", result.stderr)

    def test_lone_carriage_returns_are_named_as_the_cause(self):
        for name, command in [
            ("gnu.c", "check -p . gnu.c"),
            ("gnu.h", "check -p . gnu.c"),
            ("old.c", "check -p . old.c"),
            ("block.h", "check block.c"),
            ("code.s", "encode code.s"),
            ("block.c", "expand block.c"),
            ("func.c", "build func.c -o o"),
            ("func.h", "build --target x86_64 func.c -o o"),
            ("gnu.c", "translate --to rust -p . gnu.c"),
            ("old.c", "translate --to gnu old.c"),
            ("block.h", "cc gcc -c block.c"),
            ("old.c", "cc i686-linux-gnu-gcc -c old.c"),
        ]:
            files = {name: saved(text, []) for name, text in FILES.items()}
            files[name] = files[name].replace("\n", "\r")
            with self.subTest(command, file=name), workspace(files) as space:
                result = space.run("inlay " + command)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(b"carriage return alone", result.stderr + result.stdout)


if __name__ == "__main__":
    unittest.main()
