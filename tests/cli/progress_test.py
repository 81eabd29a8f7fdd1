"""A run over many files: its count on a terminal, and the order of its report."""
import contextlib
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECK = [os.environ["INLAY"], "check", "--target", "x86_64"]
FAULT = 'asm volatile("rdtscp" ::: "rax", "rdx");'
ERASE = "\r\x1b[K"


class ManyFiles(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "h.h").write_text(
            f"#define TICK {FAULT}\n"
            "static void h(int a) { asm { [x86_64] add {a}, ebx\n[else] c { } } }\n")
        self.names = [f"{letter}.c" for letter in "fbdcea"]
        for name in self.names:
            (self.folder / name).write_text(
                '#include "h.h"\n// inlay: allow(red-zone)\n'
                f"void f(void) {{ TICK {FAULT} }}\n")

    def on_terminal(self, **variables):
        """What standard output and the terminal at standard error got."""
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "INLAY_PROGRESS_DELAY": "0",
                       **variables}
        with open(screen, "rb", 0) as reader, tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen([*CHECK, *self.names], cwd=self.folder, env=environment,
                                       stdout=output, stderr=terminal)
            os.close(terminal)
            shown = b""
            with contextlib.suppress(OSError):  # how a terminal ends
                while part := reader.read(4096):
                    shown += part
            process.wait(120)
            output.seek(0)
            return output.read(), shown.decode().replace("\r\n", "\n")

    def test_only_a_terminal_gets_the_count_and_it_is_erased(self):
        piped = subprocess.run([*CHECK, *self.names], cwd=self.folder, capture_output=True,
                               env={**os.environ, "TERM": "xterm", "INLAY_PROGRESS_DELAY": "0"},
                               text=True, timeout=120)
        self.assertNotIn("checked", piped.stderr + piped.stdout)
        counts = "".join(f"{ERASE}checked {done} of 6 files" for done in range(1, 7))
        self.assertEqual(self.on_terminal(), (piped.stdout, counts + ERASE + piped.stderr))
        for variables in ({"TERM": "dumb"}, {"INLAY_PROGRESS_DELAY": "inf"}):
            self.assertEqual(self.on_terminal(**variables), (piped.stdout, piped.stderr))

    def test_the_report_does_not_depend_on_the_workers(self):
        """With one core the files end in order. With more, the others overtake a long one."""
        cores = os.sched_getaffinity(0)
        (self.folder / "long.h").write_text(
            "".join(f"int g{i}(int a) {{ return a * {i}; }}\n" for i in range(3000)))
        for ending in ("", "not C\n"):
            reports = set()
            for allowed, long_one in (({min(cores)}, None), (cores, 0), (cores, 1)):
                for index, name in enumerate(self.names):
                    (self.folder / f"{name}.h").write_text(
                        '#include "long.h"\n' if index == long_one else "")
                    (self.folder / name).write_text(
                        f'#include "{name}.h"\n#include "h.h"\n// inlay: allow(red-zone)\n'
                        f"void f(void) {{ TICK {FAULT} }}\n{ending}")
                run = subprocess.run([*CHECK, *self.names], cwd=self.folder, capture_output=True,
                                     preexec_fn=lambda: os.sched_setaffinity(0, allowed),
                                     text=True, timeout=120)
                reports.add((run.returncode, run.stdout, run.stderr))
            (status, findings, others), = reports
            self.assertEqual((status, findings.count(": error: ")), (1, 8))
            self.assertIn("note: used at f.c:4:", findings)
            self.assertEqual(others.count("unknown type" if ending else "unused allowance"), 6)


if __name__ == "__main__":
    unittest.main()
