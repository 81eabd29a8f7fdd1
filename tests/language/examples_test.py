"""The programs in examples/blocks work on every target, with inlay and without it."""
import itertools
import unittest

from programs import EXAMPLES, FolderTest, needs_compilers, run_together
from toolchains import FREESTANDING, MACHINES, RUNNABLE, SWEEP, Build, builds, check_all

SOURCES = sorted(EXAMPLES.glob("*.c"))
TARGETS = (*RUNNABLE, *FREESTANDING)


def chosen_builds(share):
    """One of two shares, which between them have each target with each compiler at each level.
    Either share has each target in both languages. A sweep takes every combination."""
    if SWEEP:
        return builds(TARGETS, ("-O0", "-O2"), ("c", "c++"))
    chosen = []
    for build in builds(TARGETS, ("-O0", "-O2")):
        is_gcc, is_optimised = build.compiler == "gcc", build.level == "-O2"
        turn = TARGETS.index(build.machine)
        if (is_gcc + is_optimised + turn) % 2 == share:
            chosen.append(build._replace(language="c++" if (is_gcc + turn // 2) % 2 else "c"))
    return chosen


def check_examples(build, sources, through_inlay):
    printed = run_together(build, sources, through_inlay)
    assert printed == ("Hello, kernel\n" if build.runs else ""), printed


class Examples(FolderTest):
    @needs_compilers
    def test_they_run_through_inlay_cc(self):
        check_all(lambda build: check_examples(build, SOURCES, True), chosen_builds(0))

    @needs_compilers
    def test_their_expansion_runs_with_no_inlay(self):
        expanded = self.expand_all(SOURCES)
        check_all(lambda build: check_examples(build, expanded, False), chosen_builds(1))

    @needs_compilers
    def test_an_expansion_for_one_target_runs_there(self):
        def check(build):
            expanded = self.expand_all(SOURCES, "--target", MACHINES[build.machine].target)
            check_examples(build, expanded, False)

        check_all(check, builds(TARGETS) if SWEEP else [Build("thumb", "clang")])

    @needs_compilers
    def test_they_run_with_the_flags_of_other_builds(self):
        flags = ["-fPIC", "-fno-omit-frame-pointer", "-flto", "-Os", "-Og", "-O3", "-Wshadow"]
        others = [build._replace(flags=(flag,))
                  for build, flag in itertools.product(builds(RUNNABLE), flags)
                  if SWEEP and (flag, build.compiler) != ("-flto", "clang")]
        others.append(Build("x86", "gcc", "-O0", flags=("-mno-sse", "-mfpmath=387", "-Wno-psabi")))
        check_all(lambda build: check_examples(build, SOURCES, True), others)

    def test_check_finds_nothing_in_their_expansion(self):
        expanded = self.expand_all(SOURCES)

        def check(build):
            self.assertGreaterEqual(self.assert_check_finds_nothing(expanded, build), 8)

        check_all(check, [Build(target) for target in TARGETS if target != "wasm32"])


if __name__ == "__main__":
    unittest.main()
