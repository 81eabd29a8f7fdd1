"""Repairs copies of real packages with `inlay check --fix`, then builds them and runs their tests.

It runs only in a sweep, which prepares the packages. Each is tested on x86-64, and under qemu on
every other target for which it had an error.
"""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from toolchains import MACHINES, Build, attempt, builds, check_all

CORPUS = Path(os.environ["INLAY_CORPUS"])
SCRIPTS = Path(__file__).resolve().parent / "data/packages"
FOLDERS = {"tomcrypt": "libtomcrypt", "mbedtls": "mbedtls", "libyuv": "libyuv", "zstd": "libzstd"}
LEAST_SHARE = 0.9
SUITE_TIMEOUT = 3600


class Database(NamedTuple):
    package: str
    machine: str
    path: Path

    def __str__(self):
        return self.path.name

    def entries(self):
        return json.loads((self.path / "compile_commands.json").read_text())


def check(databases, *options):
    """The report of one run over some databases."""
    paths = [word for database in databases for word in ("-p", database.path)]
    run = attempt(os.environ["INLAY"], "check", "--format", "json", *paths, *options)
    assert run.returncode in (0, 1), run.stderr
    report = json.loads(run.stdout)
    assert not report["failures"], report["failures"]
    return report


def errors(report):
    """How many there are for each rule."""
    return Counter(found["rule"] for found in report["findings"] if found["severity"] == "error")


def print_share(title, before, left):
    share = f"{1 - left.total() / before.total():.1%} repaired" if before else ""
    print(f"{title!s:16} {before.total():4} errors, {left.total():3} left  {share}", flush=True)


def copy_packages(root):
    """Returns databases that name the copies."""
    (root / ".git").mkdir()  # so that --fix takes them for one project
    databases = []
    for package, folder in FOLDERS.items():
        shutil.copytree(CORPUS / "src" / folder, root / "src" / folder, symlinks=True)
        for original in sorted(CORPUS.glob(f"db/{package}.*")):
            copy = root / "db" / original.name
            copy.mkdir(parents=True)
            text = (original / "compile_commands.json").read_text()
            assert str(CORPUS) in text
            (copy / "compile_commands.json").write_text(text.replace(str(CORPUS), str(root)))
            databases.append(Database(package, original.suffix[1:], copy))
    return databases


def contents(root):
    return {path.relative_to(root): path.read_bytes()
            for path in (root / "src").rglob("*") if path.is_file()}


def changed_files(before, after):
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def run_suite(root, package, machine):
    """Builds a package in a copy of its folder and runs its tests, with a script of SCRIPTS."""
    emulator = Build(machine).runner()
    settings = {"PREFIX": MACHINES[machine].gnu_prefix, "FLAGS": MACHINES[machine].flags,
                "RUN": f"{emulator[0]} -cpu max" if emulator else "",
                "MAKEFLAGS": f"-s -j{os.cpu_count()}"}
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root / "src" / FOLDERS[package], Path(folder, "copy"), symlinks=True)
        return subprocess.run(["bash", "-e", SCRIPTS / f"{package}.sh"], cwd=copy, text=True,
                              env=os.environ | settings, stdin=subprocess.DEVNULL, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=SUITE_TIMEOUT, check=False)


def complaint(build, entry, root, tree):
    """Why an entry of a database under `root` does not compile from `tree`, or nothing."""
    words = [word.replace(str(root), str(tree)) for word in entry["arguments"]
             if word.startswith(("-I", "-D")) or word == entry["file"]]
    language = "c" if entry["file"].endswith(".c") else "c++"
    frame = ("-fno-omit-frame-pointer",) if build.machine == "x86" else ()
    build = build._replace(language=language, flags=("-fPIC", "-Dasm=__asm__", *frame))
    run = attempt(*build.command(), "-w", "-c", *words, "-o", os.devnull)
    return run.stderr[:2000] if run.returncode else ""


class RepairedPackages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        cls.databases = copy_packages(cls.root)
        cls.before = {each: errors(check([each])) for each in cls.databases}
        cls.left = {each: errors(check([each], "--fix")) for each in cls.databases}
        cls.repaired = contents(cls.root)

    def test_only_unset_registers_are_left(self):
        for database in self.databases:
            print_share(database, self.before[database], self.left[database])
        before, left = (sum(counts.values(), Counter()) for counts in (self.before, self.left))
        print_share("sum", before, left)
        self.assertLessEqual(set(left), {"unset-register"})

    def test_one_run_for_all_targets_repairs_nine_errors_in_ten_in_the_same_way(self):
        with tempfile.TemporaryDirectory() as folder:
            databases = copy_packages(Path(folder))
            for package in FOLDERS:
                own = [database for database in databases if database.package == package]
                before, left = errors(check(own)), errors(check(own, "--fix"))
                print_share(package, before, left)
                self.assertLessEqual(left.total(), (1 - LEAST_SHARE) * before.total())
            self.assertFalse(changed_files(self.repaired, contents(Path(folder))))

    def test_later_repairs_undo_none_and_a_second_run_changes_nothing(self):
        for database in self.databases:
            with self.subTest(str(database)):
                report = check([database], "--fix")
                self.assertEqual((report["repaired"], errors(report)), (0, self.left[database]))
        self.assertFalse(changed_files(self.repaired, contents(self.root)))

    def test_what_compiled_before_still_compiles(self):
        """A repair may ask for more registers, of which -O0 and -fPIC leave the fewest."""
        changed = {self.root / path for path in self.repaired
                   if self.repaired[path] != (CORPUS / path).read_bytes()}
        jobs = []
        for database in self.databases:
            headers = [path.name.encode() for path in changed if path.suffix == ".h"]
            for entry in database.entries():
                source = Path(entry["file"])
                if source in changed or any(name in source.read_bytes() for name in headers):
                    jobs += [(build, entry) for build in builds([database.machine], ("-O0", "-O2"))]
        never = []

        def compiles(job):
            message = complaint(*job, self.root, self.root)
            if message:
                assert complaint(*job, self.root, CORPUS), message
                never.append((*job[0][:3], Path(job[1]["file"]).name))

        check_all(compiles, jobs)
        print(f"{len(jobs) - len(never)} of {len(jobs)} compile; these did not before:", never)

    def test_packages_pass_their_own_tests(self):
        for database in self.databases:
            if database.machine != "x86_64" and not self.before[database]:
                continue
            with self.subTest(str(database)):
                run = run_suite(self.root, database.package, database.machine)
                if run.returncode:
                    original = run_suite(CORPUS, database.package, database.machine)
                    self.fail(f"{run.stdout[-4000:]}\n"
                              f"without the repairs it exits with {original.returncode}")
                print(f"{database!s:16} {run.stdout.splitlines()[-1]}", flush=True)


if __name__ == "__main__":
    unittest.main()
