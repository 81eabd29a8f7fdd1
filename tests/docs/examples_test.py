"""Runs every example of the manual and of --help.

A page is one session, in a folder of its own. docs/extending.md lists the kinds of example; a
block of no known kind fails.
"""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import PAGES, ROOT, Step, example, read_page, steps
from programs import needs_compilers
from toolchains import SWEEP, TIMEOUT, check_all, succeed

DATA = Path(__file__).resolve().parent / "data"
BUILD = Path(os.environ["INLAY_BUILD"])
TESTED_ELSEWHERE = {"docs/rules.md"}  # by cli/explain, as the command prints that page
PLACEHOLDER = "// EXAMPLE\n"
REWRAPPED = {"llvm"}  # languages whose long lines a page may break


def squeeze(text):
    return " ".join(text.split())


def compare(shown, printed):
    """A line of three dots stands for any lines."""
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line)
                      for line in shown.splitlines(keepends=True))
    assert re.fullmatch(pattern, printed), f"the page shows\n{shown}\nbut the output is\n{printed}"


class Session:
    """A copy of the sample project and of the page's own files, with an installed inlay."""

    def __init__(self, root, page):
        self.folder = Path(tempfile.mkdtemp(dir=root))
        path = ROOT / page
        if page.startswith("examples/"):
            shutil.copytree(path.parent, self.folder, dirs_exist_ok=True)
        else:
            self.copy_project(DATA / path.stem)
        self.page = page
        self.unused = []
        prefix = root / "prefix"
        [library] = prefix.rglob("libinlay.a")
        self.environment = {
            **os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{library.parent}/pkgconfig", "LIBRARY_PATH": str(library.parent),
            "CMAKE_GENERATOR": "Ninja", "CCACHE_DIR": f"{self.folder}/.ccache",
            "INLAY_SOURCE": str(ROOT)}

    def copy_project(self, own_files):
        for source in DATA / "project", own_files:
            if source.is_dir():
                shutil.copytree(source, self.folder, dirs_exist_ok=True)
        (self.folder / "build").mkdir(exist_ok=True)
        (self.folder / "build/compile_commands.json").write_text(json.dumps([
            {"directory": str(self.folder), "file": name, "command": f"gcc -O2 -c {name}"}
            for name in ("clock.c", "lock.c")]))

    def shell(self, script, statuses=(0,), errors=subprocess.STDOUT):
        self.unused.clear()
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script], cwd=self.folder, env=self.environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, text=True,
            timeout=TIMEOUT, check=False)
        assert result.returncode in statuses, (
            f"{script}\nexited with {result.returncode}\n{result.stdout}{result.stderr or ''}")
        return result.stdout

    def run_script(self, text):
        """`bash -e` overlooks a failure before `&&`, so each line's status is tested."""
        lines = re.split(r"(?<!\\)\n", text)
        self.shell("".join(f"{line}\n[ $? = 0 ]\n" for line in lines if line))

    def run_console(self, text):
        before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", text, flags=re.M)
        assert parts and not before, "a console starts with '$ COMMAND'"
        for command, shown in zip(parts[::2], parts[1::2]):
            compare(shown, self.shell(command, statuses=(0, 1) if shown else (0,)))

    def check_output(self, step):
        printed = self.shell(step.argument, statuses=(0, 1), errors=subprocess.PIPE)
        if step.language == "json":
            assert json.loads(step.text) == json.loads(printed), f"the output is\n{printed}"
        elif step.language in REWRAPPED:
            assert squeeze(step.text) == squeeze(printed), f"the output is\n{printed}"
        else:
            compare(step.text, printed)

    def check_usage(self, text):
        assert text.startswith("inlay "), "a synopsis starts with 'inlay COMMAND'"
        usage = self.shell(f"inlay {text.split()[1]} --help").split("\n\n")[1]
        assert squeeze(f"usage: {text}") == squeeze(usage), f"--help has\n{usage}"

    def save(self, step):
        """A fragment takes the place of the first placeholder in a file that has one."""
        path = self.folder / step.argument
        frame = path.read_text() if path.exists() else ""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(frame.replace(PLACEHOLDER, step.text, 1) if PLACEHOLDER in frame
                        else step.text)
        self.unused.append(step.argument)

    def check_taken_by(self, step):
        words = re.findall(rf'example\("{self.page}", "(.+?)"\)',
                           (ROOT / step.argument).read_text())
        assert step.text in [example(self.page, word) for word in words], "it does not take this"

    def take(self, step):
        match step.marker, step.language:
            case "run", "" if not step.text:
                self.run_script(step.argument)
            case "file", _ if step.text:
                self.save(step)
            case "output", _ if step.text:
                self.check_output(step)
            case "run by", _:
                self.check_taken_by(step)
            case "", "sh":
                self.run_script(step.text)
            case "", "console":
                self.run_console(step.text)
            case "", "usage":
                self.check_usage(step.text)
            case "", "text":
                assert re.match(r".*─", step.text), "only a diagram goes untested"
            case _:
                raise AssertionError("nothing says how to test this block")

    def take_all(self, page_steps):
        for step in page_steps:
            try:
                self.take(step)
            except (AssertionError, json.JSONDecodeError) as error:
                raise AssertionError(f"{self.page}:{step.line}: {error}") from None
        assert not self.unused, f"{self.page}: no command follows {self.unused}"


@needs_compilers
class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)
        succeed("cmake", "--install", BUILD, "--prefix", cls.root / "prefix")
        only = os.environ.get("INLAY_ONLY", "")
        cls.pages = {page: steps(read_page(page)) for page in PAGES
                     if page not in TESTED_ELSEWHERE and (only not in PAGES or page == only)}

    def test_each_page_is_true(self):
        check_all(lambda page: Session(self.root, page).take_all(self.pages[page]),
                  [page for page in self.pages if self.pages[page]])

    def test_the_examples_of_help_succeed(self):
        session = Session(self.root, "help")
        commands = re.findall(r"^  ([a-z]+) ", session.shell("inlay --help"), re.M)
        self.assertIn("check", commands)
        for command in commands:
            lines = re.findall(r"^  \$ (.+)", session.shell(f"inlay {command} --help"), re.M)
            self.assertTrue(lines, command)
            for line in lines:
                session.shell(line)

    def test_a_wrong_or_unknown_example_fails(self):
        for text in ("```c\nint x;\n```", "```\ntrue\n```", "```text\nsome output\n```",
                     "```sh\nfalse && true\ntrue\n```", "```console\n$ echo a\nb\n```",
                     "```console\n$ false\n```", "```usage\ninlay explain RULES\n```",
                     "<!-- output: echo [1] -->\n```json\n[2]\n```", "<!-- run: false -->",
                     "<!-- file: a.c -->\n```c\nint x;\n```", "<!-- skip: this -->",
                     "<!-- run by: dev -->\n```sh\ntrue\n```", "  ```sh\n  true\n  ```",
                     "```sh\ntrue", "~~~sh\ntrue\n~~~", "Indented:\n\n    true"):
            with self.subTest(text), self.assertRaises(AssertionError):
                Session(self.root, "wrong").take_all(steps(text + "\n"))

    @unittest.skipUnless(SWEEP, "runs a page once for each of its files")
    def test_each_saved_block_is_really_used(self):
        def damage(item):
            page, chosen = item
            damaged = [Step(*step[:-1], f"@ damaged (\n{step.text}") if step is chosen else step
                       for step in self.pages[page]]
            with self.assertRaises(AssertionError):
                Session(self.root, page).take_all(damaged)

        check_all(damage, [(page, step) for page in self.pages for step in self.pages[page]
                           if step.marker == "file"])


if __name__ == "__main__":
    unittest.main()
