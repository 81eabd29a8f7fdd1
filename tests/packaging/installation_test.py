"""inlay as a new user meets it: installed, packaged or fetched, and used outside the checkout."""
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from manual import ROOT, example
from toolchains import SANITIZED, SWEEP, attempt, succeed

DATA = Path(__file__).resolve().parent / "data"
BUILD = Path(os.environ["INLAY_BUILD"])
LINK_FLAGS = "-fsanitize=address,undefined" if SANITIZED else ""
OUTPUT = "42 7 ok\n"
FINDING = "[clobbered-register]"


def commit_all(folder):
    succeed("git", "-C", folder, "init", "-q", "-b", "main")
    succeed("git", "-C", folder, "add", ".")
    succeed("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm.")


class UserProject(unittest.TestCase):
    """Gives each test a project that has a faulty statement and all three constructs."""

    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)

    def setUp(self):
        self.project = Path(tempfile.mkdtemp(dir=self.root))
        shutil.copytree(DATA, self.project, dirs_exist_ok=True)
        self.build = self.project / "build"

    def configure(self, body, *options):
        (self.project / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.21)\nproject(user C)\n{body}")
        return attempt("cmake", "-S", self.project, "-B", self.build, "-G", "Ninja",
                       f"-DCMAKE_EXE_LINKER_FLAGS={LINK_FLAGS}", *options)

    def build_and_run(self, body, *options):
        result = self.configure(body, *options)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        log = succeed("cmake", "--build", self.build, "--verbose")
        self.assertEqual(succeed(self.build / "app"), OUTPUT)
        return log

    def make_and_run(self, environment, *arguments):
        (self.project / "Makefile").write_text(example("docs/installing.md", "pkg-config"))
        succeed("env", *environment, "INLAY_LIBCLANG=/absent", "make", "-B", "-C", self.project,
                f"LDFLAGS={LINK_FLAGS}", *arguments)
        self.assertEqual(succeed(self.project / "main"), OUTPUT)

    def assert_finds_the_fault(self, inlay):
        result = attempt(inlay, "check", "--target", "x86_64", DATA / "clock.c")
        self.assertEqual(result.returncode, 1)
        self.assertIn(FINDING, result.stdout)


class Installation(UserProject):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        succeed("cmake", "--install", BUILD, "--prefix", cls.root / "first")
        cls.prefix = (cls.root / "first").rename(cls.root / "moved here")
        cls.inlay = cls.prefix / "bin/inlay"
        commands = re.findall(r"^  ([a-z]+) ", succeed(cls.inlay, "--help"), re.M)
        cls.helps = {command: succeed(cls.inlay, command, "--help") for command in commands}

    def complete(self, line):
        script = ('source "$1"; shift; COMP_WORDS=(inlay "$@"); COMP_CWORD=$#; _inlay; '
                  'echo "${COMPREPLY[*]}"')
        return succeed("bash", "-c", script, "bash",
                       self.prefix / "share/bash-completion/completions/inlay",
                       *line.split(" ")).split()

    def test_find_package_keeps_the_launcher_and_enables_once(self):
        log = self.build_and_run(
            example("docs/installing.md", "find_package") + "inlay_enable(app)\n",
            f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            "-DCMAKE_C_COMPILER_LAUNCHER=env")
        self.assertEqual(log.count('bin/inlay"'), 1, log)
        self.assertIn('bin/inlay" cc env ', log)
        result = attempt(self.inlay, "check", "-p", self.project)
        self.assertIn("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", result.stderr)
        result = attempt(self.inlay, "check", "-p", self.build)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_enabling_what_is_no_target_is_an_error(self):
        result = self.configure("find_package(inlay REQUIRED)\ninlay_enable(absent)\n",
                                f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertIn("one target, not 'absent'", result.stderr)

    def test_a_subdirectory_needs_nothing_for_the_command_until_it_is_used(self):
        body = f'add_subdirectory("{ROOT}" inlay)\nadd_library(clock clock.c)\n'
        self.assertEqual(self.configure(body, "-DJANSSON_LIBRARY=").returncode, 0)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
        body += "inlay_enable(clock)\n"
        self.assertIn("needs the inlay command", self.configure(body).stderr)
        self.assertEqual(self.configure(body, "-UJANSSON_LIBRARY").returncode, 0)
        steps = succeed("ninja", "-C", self.build, "-tcommands", "CMakeFiles/clock.dir/clock.c.o")
        self.assertRegex(steps, r"(?s)-o inlay/inlay .*/inlay/inlay cc ")

    def test_the_debian_package_checks_and_adds_no_system_directory(self):
        result = attempt("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.build)
        self.assertEqual(result.returncode, 0, result.stderr)
        [package] = self.build.glob("inlay_*.deb")
        depends = succeed("dpkg-deb", "-f", package, "Depends")
        self.assertIn("libjansson4", depends)
        self.assertNotIn("clang", depends)
        self.assertIn("libclang1-22", succeed("dpkg-deb", "-f", package, "Recommends"))
        succeed("dpkg-deb", "-x", package, self.project / "root")
        prefix = self.project / "root/usr"
        self.assert_finds_the_fault(prefix / "bin/inlay")
        self.assertTrue((prefix / "share/man/man1/inlay.1.gz").exists())
        [description] = prefix.rglob("inlay.pc")
        self.assertEqual(succeed("pkg-config", "--cflags", "--libs", description), "-linlay \n")

    def test_make_finds_a_moved_prefix_and_keeps_inlay_under_other_flags(self):
        [description] = self.prefix.rglob("inlay.pc")
        environment = [f"PKG_CONFIG_PATH={description.parent}"]
        self.make_and_run(environment)
        self.make_and_run(environment, "CC=gcc", "CPPFLAGS=-DNDEBUG", "LDLIBS=-lm")

    def test_each_command_and_option_is_in_the_man_page_and_completed(self):
        page = succeed("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n",
                       self.prefix / "share/man/man1/inlay.1")
        self.assertLessEqual({"check", "cc", "encode"}, set(self.helps))
        self.assertEqual(self.complete(""), [*self.helps, "--help", "--version"])
        for command, text in self.helps.items():
            self.assertEqual(succeed(self.inlay, "help", command), text)
            self.assertRegex(text, rf"\nExamples?:\n  \$ .*inlay {command}\b")
            own = text[:text.index("\nTargets:")].replace("usage: ", "")
            self.assertIn(" ".join(own.split()), " ".join(page.split()))
            options = re.findall(r"^  (--?\w[\w-]*)", text, re.M)
            self.assertLessEqual(set(options), set(self.complete(f"{command} -")))

    def test_values_are_completed_and_a_compilers_arguments_are_not(self):
        for line, words in {"translate --to r": ["rust"], "check --target aa": ["aarch64"],
                            "cc --targets x86,th": ["x86,thumb"], "expand -I": ["-I"],
                            "explain early": ["early-clobber"], "help ch": ["check"],
                            "check --format = j": ["json"], "translate --as =": ["gcc", "clang"],
                            "cc gcc --t": [], "check a.c -- --t": [], "check a": []}.items():
            self.assertEqual(self.complete(line), words, line)

    def test_the_pre_commit_hooks_fail_until_the_fault_is_repaired(self):
        hooks = self.root / "hooks"
        hooks.mkdir()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        commit_all(hooks)
        commit = succeed("git", "-C", hooks, "rev-parse", "HEAD").strip()
        text = example("docs/installing.md", "repos:")
        (self.project / ".pre-commit-config.yaml").write_text(
            text.replace("INLAY_URL", hooks.as_uri()).replace("COMMIT", commit)
            + "      - {id: inlay-check-files, args: [--target, x86_64]}\n")
        self.build.mkdir()
        (self.build / "compile_commands.json").write_text(json.dumps([{
            "directory": str(self.project), "file": "clock.c",
            "command": "x86_64-linux-gnu-gcc -c clock.c"}]))
        commit_all(self.project)
        run = ("env", "-C", self.project, f"PATH={self.inlay.parent}:{os.environ['PATH']}",
               f"PRE_COMMIT_HOME={self.root}/cache", "pre-commit", "run", "--files", "clock.c")
        result = attempt(*run)
        self.assertEqual((result.returncode, result.stdout.count(FINDING)), (1, 2), result.stdout)
        clock = self.project / "clock.c"
        clock.write_text(clock.read_text().replace("(high));", '(high) : : "rcx");'))
        self.assertEqual(succeed(*run).count("Passed"), 2)


@unittest.skipUnless(SWEEP, "builds inlay four times")
class NewUser(UserProject):
    """Starts from the URL of a repository, and types what the manual says."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        origin = cls.root / "origin"
        shutil.copytree(ROOT, origin, ignore=lambda folder, names: [
            name for name in names
            if name == ".git" or (Path(folder) / name / "CMakeCache.txt").exists()])
        commit_all(origin)
        cls.url = origin.as_uri()

    def type_in_a_clone(self, commands):
        """With a home of its own. apt only works out what it would install."""
        self.clone = self.project / "inlay"
        succeed("git", "clone", "-q", self.url, self.clone)
        result = attempt("env", "-C", self.clone, f"HOME={self.project}", "bash", "-ec",
                         f'sudo() {{ "$@" --simulate; }}\n{commands}')
        self.assertEqual(result.returncode, 0, result.stdout[-2000:] + result.stderr)
        return result.stdout

    def use_under_the_home(self, commands):
        """Nothing says where inlay is but the variables that the commands set."""
        printed = self.type_in_a_clone(commands + 'printf "%s\\n" "$PATH" "$PKG_CONFIG_PATH"')
        shutil.rmtree(self.clone)
        variables = dict(zip(("PATH", "PKG_CONFIG_PATH"), printed.splitlines()[-2:]))
        with mock.patch.dict(os.environ, variables):
            self.assertEqual(shutil.which("inlay"), f"{self.project}/.local/bin/inlay")
            self.assert_finds_the_fault("inlay")
            self.build_and_run(example("docs/installing.md", "find_package"))
            self.make_and_run([])

    def test_the_readme_is_enough(self):
        self.use_under_the_home(example("README.md", "./dev demo"))

    def test_cmake_alone_is_enough(self):
        self.use_under_the_home(example("docs/installing.md", "-DINLAY_TESTS=OFF"))

    def test_the_package_suits_apt_and_lintian(self):
        printed = self.type_in_a_clone(example("docs/installing.md", "./dev package"))
        self.assertRegex(printed, r"Inst inlay |inlay is already the newest")
        [package] = self.clone.glob("build/package/inlay_*.deb")
        # The project has no address, and its changelog is not in Debian's form.
        result = attempt("lintian", "--fail-on", "error,warning", "--suppress-tags",
                         "malformed-contact,syntax-error-in-debian-changelog", package)
        self.assertEqual(result.returncode, 0, result.stdout)
        succeed("dpkg-deb", "-x", package, self.project / "root")
        self.assert_finds_the_fault(self.project / "root/usr/bin/inlay")
        self.build_and_run(example("docs/installing.md", "find_package"),
                           f"-DCMAKE_PREFIX_PATH={self.project}/root/usr")

    def test_fetch_content_builds_the_command_first(self):
        self.build_and_run(example("docs/installing.md", "FetchContent"), f"-DINLAY_URL={self.url}")
        self.assert_finds_the_fault(self.build / "_deps/inlay-build/inlay")


if __name__ == "__main__":
    unittest.main()
