"""`inlay cc` ends as the compiler does, leaves nothing behind, and stays out of the way."""
import contextlib
import itertools
import os
import signal
import subprocess
import unittest

from launching import INLAY, Project, header
from toolchains import TIMEOUT

# It answers inlay's questions as GCC, and does as it is told in place of compiling.
COMPILER = '#!/bin/sh\ncase " $* " in *" -E "*) exec gcc "$@" ;; esac\neval "$INSTEAD"\n'


class Process(Project):
    def setUp(self):
        super().setUp()
        self.write({"block.c": header("f"), "cc": COMPILER,
                    "plain.c": "#include <stdio.h>\n#include <stdlib.h>\n#ifdef CONFIG\n"
                               '#include CONFIG\n#endif\nvoid f(void) { __asm__("nop"); }\n',
                    "config.h": "#include <string.h>\n"})
        (self.root / "cc").chmod(0o755)

    def start(self, instead, *arguments, **options):
        process = subprocess.Popen([INLAY, "cc", "./cc", "-c", *arguments], cwd=self.root,
                                   env={**self.environment, "INSTEAD": instead}, text=True,
                                   stdout=subprocess.PIPE, start_new_session=True, **options)
        self.addCleanup(process.stdout.close)
        return process

    def test_a_command_with_no_block_is_run_once_and_as_it_is(self):
        self.write({"cc": '#!/bin/sh\necho "$@" >>log\nexec gcc "$@"\n'})
        self.assertEqual(self.succeed("$CC -c plain.c '-DCONFIG=\"config.h\"'; cat log", "./cc"),
                         '-c plain.c -DCONFIG="config.h"\n')

    def test_its_warnings_and_errors_are_shown_once(self):
        self.write({"warn.c": "#warning careful\n", "fail.c": "#warning careful\nint x = y;\n"})
        self.assert_invisible("$CC -c warn.c 2>&1; $CC -c fail.c 2>&1 || echo $?")

    def test_a_terminal_gets_the_same_coloured_messages(self):
        self.write({"warn.c": "#warning careful\n"})
        shown = []
        for launcher in ([], [INLAY, "cc"]):
            reader, writer = os.openpty()
            subprocess.run([*launcher, "gcc", "-c", "warn.c"], cwd=self.root, stderr=writer,
                           env={**self.environment, "TERM": "xterm"}, timeout=TIMEOUT, check=True)
            os.close(writer)
            shown.append(b"")
            with contextlib.suppress(OSError):
                while more := os.read(reader, 4096):
                    shown[-1] += more
            os.close(reader)
        self.assertIn(b"\x1b[", shown[0])
        self.assertEqual(shown[1], shown[0])

    def test_calls_that_compile_nothing(self):
        self.assert_invisible("""
            $CC --version; $CC -dumpmachine; $CC --help | wc -l; $CC -print-search-dirs
            for wrong in "" missing.c @missing "-c --nonsense block.c" "-c block.c -o"
            do $CC $wrong 2>&1 || echo $?; done
            $CC -c -fPIC plain.c; $CC -shared plain.o; nm -D a.out""")

    def test_the_exit_status_and_a_fatal_signal_are_the_compilers(self):
        endings = [("exit 42", 42), ("kill -SEGV $$", -signal.SIGSEGV)]
        for (instead, status), source in itertools.product(endings, ("block.c", "plain.c")):
            self.assertEqual(self.start(instead, source).wait(TIMEOUT), status)
            self.assertEqual(list(self.scratch.iterdir()), [])

    def test_an_interruption_reaches_the_compiler_and_leaves_nothing(self):
        signals = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
        for number, source in itertools.product(signals, ("block.c", "plain.c")):
            process = self.start("echo ready; exec sleep 100", source,
                                 preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            process.stdout.readline()
            self.assertEqual(len(list(self.scratch.iterdir())), source == "block.c")
            process.send_signal(number)
            self.assertEqual(process.wait(TIMEOUT), -number)
            self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)
            self.assertEqual(list(self.scratch.iterdir()), [])

    def test_even_a_kill_leaves_nothing_and_a_sound_depfile(self):
        # Every process that inlay starts inherits this pipe, so it closes when the last one ends.
        reader, writer = os.pipe()
        process = self.start('gcc "$@"; echo ready; exec sleep 100', "block.c", "-MMD",
                             pass_fds=[writer])
        os.close(writer)
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGKILL)
        process.wait(TIMEOUT)
        with open(reader, "rb") as pipe:
            pipe.read()
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertEqual((self.root / "block.d").read_text().replace("\\\n", "").split(),
                         ["block.o:", "block.c"])

    def test_mistakes_in_several_files_are_all_reported(self):
        bad = "void NAME(void) { asm { [nonsense] } }\n"
        self.write({"a.h": bad, "b.c": '#include "a.h"\n' + bad})
        result = self.attempt("$CC -c b.c")
        self.assertEqual(result.returncode, 1)
        self.assertIn("a.h:1:", result.stderr)
        self.assertIn("b.c:2:", result.stderr)
        self.assertFalse((self.root / "b.o").exists())

    def test_bad_usage(self):
        for compiler, message in (("", "no compiler was given"),
                                  ("./absent -c block.c", "cannot run './absent'"),
                                  ("--targets x68 gcc", "x68")):
            result = self.attempt("$CC", compiler)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
