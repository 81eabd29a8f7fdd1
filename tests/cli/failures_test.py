"""What a crash in libclang, a full disk, a closed pipe and an interrupt leave behind."""
import signal
import unittest

from toolchains import SANITIZED
from workspace import FAULTY, workspace

PADDING = "/* " + "x" * 2000 + " */\n"
FILES = {
    "a.c": FAULTY + PADDING,
    "small.c": FAULTY.replace("f(", "g("),
    "block.c": "void f(void) { asm { [else] c { } } }\n" + PADDING,
    "func.c": "asm func void f(void) { [x86_64] .fill 2000, 1, 0x90; ret\n[else] c { } }\n",
    "old.c": "void f(void) { __asm nop }\n" + PADDING,
    "code.s": ".fill 2000, 1, 0x90\n",
    "many.c": "".join(FAULTY.replace("f(", f"f{n}(").replace("xor", f"{n}: xor")
                      for n in range(20)),
    "out": "old\n",
    "second": "old\n",
    "baseline": '{"version": 1, "findings": []}\n',
}
# OUT takes more than 1 KiB. Any other output is smaller, and must be left as it was too.
WRITERS = [
    "encode --target x86_64 code.s -o OUT",
    "expand block.c -o OUT",
    "build --target x86_64 func.c -o OUT --header second",
    "translate --to gnu old.c -o OUT",
    "translate --target x86_64 --to llvm a.c -o second --callers OUT",
    "translate --target x86_64 --to rust many.c -o OUT --callers second",
]
PRINTERS = [
    "--help", "explain early-clobber", "encode --target x86_64 code.s", "cc gcc -E block.c",
    *(f"check --target x86_64 a.c {option}" for option in ("", "--format sarif", "--diff")),
    *(writer.replace("OUT", "-") for writer in WRITERS),
]
OTHER_WRITERS = [
    "check --target x86_64 --fix small.c a.c",
    "check --target x86_64 many.c --baseline baseline --write-baseline",
    "cc gcc -c block.c -o out",
    "cc clang-22 -c block.c -o out",
]
CRASHES = {
    "pragma.c": "#pragma clang __debug crash\n",
    "fatal.c": "#pragma clang __debug llvm_fatal_error\n",
    "deep.c": "int x = " + "!" * 200_000 + "1;\n",
}
# Raises a signal as soon as a new file has been made.
INTERRUPTER = """
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>
int fchmod(int file, unsigned mode) { raise(SIGINT); return syscall(SYS_fchmod, file, mode); }
"""


class Failures(unittest.TestCase):
    def assert_each_fails_cleanly(self, scripts, message):
        with workspace(FILES) as space:
            before = space.contents()
            for script in scripts:
                with self.subTest(script):
                    result = space.run(script)
                    self.assertEqual(result.returncode, 2, result.stderr)
                    self.assertEqual(result.stderr.count(b"cannot write"), 1, result.stderr)
                    self.assertRegex(result.stderr, message)
                    self.assertEqual(space.contents(), before)

    def test_a_limit_on_the_size_of_files(self):
        writers = [writer.replace("OUT", name) for writer in WRITERS for name in ("out", "new")]
        self.assert_each_fails_cleanly([f"ulimit -f 1; inlay {writer}"
                                        for writer in writers + OTHER_WRITERS], b"File too large")

    def test_a_full_device(self):
        self.assert_each_fails_cleanly([f"inlay {writer.replace('OUT', '/dev/full')}"
                                        for writer in WRITERS], b"No space left")

    def test_standard_output_that_is_full_or_has_no_reader(self):
        closed_pipe = "mkfifo pipe; exec 4<>pipe 3>pipe 4<&-; rm pipe"
        self.assert_each_fails_cleanly(
            [f"{closed_pipe}; inlay {printer} >{place}"
             for printer in PRINTERS for place in ("/dev/full", "&3")], b"standard output")

    def test_odd_places_for_an_output(self):
        with workspace({"nop.s": "nop\n"}) as space:
            for script, expected in [
                ("ln -s there link; encode link; cat there", b"\x90"),
                ("echo old >log; encode /dev/stdout >>log; cat log", b"old\n\x90"),
                (f"encode {'n' * 255}; cat nnn*", b"\x90"),
            ]:
                with self.subTest(script):
                    self.assertEqual(expected, space.succeed(
                        'encode() { inlay encode --target x86 nop.s -o "$1"; }\n' + script))

    @unittest.skipIf(SANITIZED, "no library may be loaded before the sanitizer's")
    def test_an_interrupt_while_writing_leaves_whole_files_and_no_others(self):
        with workspace({**FILES, "interrupter.c": INTERRUPTER}) as space:
            space.succeed("gcc -shared -fPIC interrupter.c -o interrupter.so")
            command = WRITERS[2].replace("OUT", "out")
            space.succeed("inlay " + command)
            whole = space.contents()
            space.write(FILES)
            result = space.run('exec env --default-signal LD_PRELOAD=./interrupter.so "$INLAY" '
                               + command)
            self.assertEqual(result.returncode, -signal.SIGINT)
            self.assertEqual(space.contents(), whole)

    def test_a_crash_is_reported_and_the_other_files_are_checked_and_repaired(self):
        crashes = {name: FAULTY + text for name, text in CRASHES.items()}
        for option, sign in [("", b"a.c:1:"), ("--format sarif", b"clobbered-register"),
                             ("--fix", b"repaired 1")]:
            with self.subTest(option), workspace({**FILES, **crashes}) as space:
                result = space.run(f"ulimit -Ss 8192; inlay check --target x86_64 {option} "
                                   f"{' '.join(crashes)} a.c")
                self.assertEqual(result.returncode, 2)
                self.assertIn(sign, result.stdout + result.stderr)
                for name in crashes:
                    self.assertIn(f"{name}: error: the parser crashed".encode(), result.stderr)

    def test_a_crash_gives_no_output_and_no_object(self):
        files = {**FILES, "a.c": FILES["a.c"] + CRASHES["pragma.c"],
                 "old.c": FILES["old.c"] + CRASHES["pragma.c"]}
        with workspace(files) as space:
            before = space.contents()
            for command in ("translate --to rust a.c -o out", "translate --to gnu old.c -o out",
                            "cc --check gcc -c a.c -o out", "cc i686-linux-gnu-gcc -c old.c -o out",
                            "check a.c --baseline baseline --write-baseline"):
                with self.subTest(command):
                    result = space.run("inlay " + command)
                    self.assertIn(b"the parser crashed", result.stderr)
                    self.assertNotEqual(result.returncode, 0)
                    self.assertEqual(space.contents(), before)


if __name__ == "__main__":
    unittest.main()
