"""`inlay check --fix` on the faulty samples, judged by GCC, Clang and running the result.

A sample that can run has a caller in data/callers, which knows the right values. It must pass with
the repaired sample as with the correct twin, and most callers must fail with the faulty sample.
"""
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from programs import ROOT, join, needs_compilers
from toolchains import RUNNABLE, STRICT, SWEEP, attempt, builds, check_all

SAMPLES = ROOT / "tests/contract/data/samples"
CALLERS = ROOT / "tests/cli/data/callers"
LEVELS = ("-O0", "-O2")
LEAST_WRONG_VALUES = 14

# The samples whose fault no change to the contract can repair.
LEFT_ALONE = {
    "a64_early_return": "the ret must become a jump to a C label that does not exist",
    "rv64_register_between_blocks": "t1 has no value that the statement could be given",
    "t2_carry_between_blocks": "the carry has no value that the statement could be given",
    "x64_cpuid_subleaf": "only the author knows which sub-leaf is meant",
    "x64_jump_between_blocks": "the branch must go to a C label that does not exist",
    "x86_direction_flag": "an instruction is missing",
    "x86_flags_left_on_stack": "the flags need a variable that both macros' users pass",
}
# The repaired samples that are only compiled.
CANNOT_RUN = {
    "a64_msr_narrow_value": "only a kernel may write tpidr_el1",
    "rv32_counter_reread": "there is no C library for riscv32",
    "t2_mrc_cycle_counter": "only a kernel may read the cycle counter",
}


def setting(path, name):
    found = re.search(rf"^// {name}: (.*)", path.read_text(), re.MULTILINE)
    return found[1] if found else ""


TARGETS = {path.name.removesuffix(".bad.c"): setting(path, "target")
           for path in sorted(SAMPLES.glob("*.bad.c"))}
REPAIRABLE = [name for name in TARGETS if name not in LEFT_ALONE]
# What the fault does to its caller: "wrong value", "crash", "no build", or nothing.
SYMPTOMS = {name: setting(CALLERS / f"{name}.c", "unrepaired")
            for name in REPAIRABLE if name not in CANNOT_RUN}


def check(folder, name, *options):
    run = attempt(os.environ["INLAY"], "check", "--target", TARGETS[name], "--format", "json",
                  *options, folder / f"{name}.c", "--", "-O2", "-ffreestanding")
    report = json.loads(run.stdout)
    assert run.returncode in (0, 1) and not report["failures"], run.stderr
    assert report["analysed"] == report["statements"] > 0
    return report


def symptoms(build, folder, names):
    """Runs the callers of some samples in `folder`, and tells what went wrong with each."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "program")
        source = join([CALLERS / f"{name}.c" for name in names], Path(scratch, "all.c"))
        build.link(program, *STRICT, f"-I{folder}", source)
        run = attempt(*build.runner(), program)
    ended = re.findall(r"^(\w+)\.c ended with status 0x(\w+)$", run.stderr, re.MULTILINE)
    assert run.returncode == bool(ended), run.stderr
    return {name: "wrong value" if status == "100" else "crash" for name, status in ended}


def having(machine, *wanted):
    return [name for name, symptom in SYMPTOMS.items()
            if TARGETS[name] == machine and (not wanted or symptom in wanted)]


class RepairedSamples(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.faulty, cls.twins, cls.repaired = (Path(folder.name, name)
                                               for name in ("faulty", "twins", "repaired"))
        for copies, kind in ((cls.faulty, "bad"), (cls.twins, "good"), (cls.repaired, "bad")):
            copies.mkdir()
            for name in TARGETS:
                shutil.copyfile(SAMPLES / f"{name}.{kind}.c", copies / f"{name}.c")
        cls.reports = {name: check(cls.repaired, name, "--fix") for name in TARGETS}

    def assert_callers_pass(self, folder):
        def passes(build):
            self.assertEqual(symptoms(build, folder, having(build.machine)), {})

        check_all(passes, builds(RUNNABLE, LEVELS))

    def test_a_repaired_sample_is_clean_and_a_second_run_changes_nothing(self):
        for name in REPAIRABLE:
            with self.subTest(name):
                self.assertEqual(self.reports[name]["findings"], [])
                self.assertGreater(self.reports[name]["repaired"], 0)
                path = self.repaired / f"{name}.c"
                once = path.read_bytes()
                again = check(self.repaired, name, "--fix")
                self.assertEqual((again["findings"], again["repaired"]), ([], 0))
                self.assertEqual(path.read_bytes(), once)

    def test_a_fault_outside_the_contract_is_left_alone_and_still_reported(self):
        for name in LEFT_ALONE:
            with self.subTest(name):
                sample = SAMPLES / f"{name}.bad.c"
                self.assertEqual((self.repaired / f"{name}.c").read_bytes(), sample.read_bytes())
                self.assertEqual({found["rule"] for found in self.reports[name]["findings"]},
                                 set(setting(sample, "expect").split()))
                self.assertEqual(self.reports[name]["repaired"], 0)

    @needs_compilers
    def test_repaired_samples_give_the_right_values(self):
        self.assert_callers_pass(self.repaired)

    @needs_compilers
    def test_correct_twins_give_the_same_values(self):
        self.assert_callers_pass(self.twins)

    @needs_compilers
    def test_repaired_samples_that_cannot_run_compile(self):
        check_all(lambda job: job[1].compile(os.devnull, *STRICT, self.repaired / f"{job[0]}.c"),
                  [(name, build) for name in CANNOT_RUN
                   for build in builds([TARGETS[name]], LEVELS)])

    @needs_compilers
    def test_faulty_samples_give_wrong_values_or_crash(self):
        seen = {name: {} for name in SYMPTOMS}

        def observe(build):
            names = having(build.machine, "wrong value", "crash")
            for name, symptom in symptoms(build, self.faulty, names).items():
                seen[name][build.compiler] = symptom

        check_all(observe, builds(RUNNABLE))
        for name, symptom in SYMPTOMS.items():
            if symptom in ("wrong value", "crash"):
                with self.subTest(name):
                    self.assertIn(symptom, seen[name].values())
            if SWEEP and seen[name]:
                print(name, seen[name])
        self.assertGreaterEqual(list(SYMPTOMS.values()).count("wrong value"), LEAST_WRONG_VALUES)

    @needs_compilers
    def test_faulty_samples_give_instructions_that_the_assembler_refuses(self):
        def refused(name):
            runs = (attempt(*build.command(), f"-I{self.faulty}", "-c", CALLERS / f"{name}.c",
                            "-o", os.devnull) for build in builds([TARGETS[name]]))
            self.assertTrue(any(run.returncode and re.search("Assembler messages|<inline asm>",
                                                             run.stderr) for run in runs))

        check_all(refused, [name for name in SYMPTOMS if SYMPTOMS[name] == "no build"])


if __name__ == "__main__":
    unittest.main()
