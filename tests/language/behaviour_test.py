"""Blocks do what the language promises, as judged by compiling and running them.

Each file in cases/features is a program that checks one part of the language. Each in cases/traps
leads a compiler into something that it is known to do to GNU asm.
"""
import re
import unittest
from pathlib import Path

from programs import EXAMPLES, FolderTest, check_programs, needs_compilers, run_together
from toolchains import (FREESTANDING, RUNNABLE, STRICT, SWEEP, Build, attempt, builds, check_all,
                        disassemble)

CASES = Path(__file__).resolve().parent / "cases"
FEATURES = sorted(CASES.glob("features/*.c"))
TRAPS = sorted(CASES.glob("traps/*.c"))
HEADERS = (f"-I{CASES}", f"-I{EXAMPLES}")


def with_headers(chosen):
    return [build._replace(flags=HEADERS) for build in chosen]


def alternating(level, language, first):
    """Each target once, with the compilers taking turns."""
    return [build for build in builds(RUNNABLE, [level], [language])
            if (RUNNABLE.index(build.machine) % 2 == 0) == (build.compiler == first)]


class Programs(FolderTest):
    @needs_compilers
    def test_each_feature_works(self):
        chosen = builds(RUNNABLE, ("-O0", "-O1", "-O2", "-Os"), ("c", "c++")) if SWEEP else [
            *alternating("-O2", "c", "gcc"), *alternating("-O2", "c++", "clang"),
            *alternating("-O0", "c", "clang")]
        check_programs(FEATURES, with_headers(chosen))

    @needs_compilers
    def test_no_compiler_trap_is_sprung(self):
        chosen = builds(RUNNABLE, ("-O0", "-O1", "-O2", "-O3", "-Os")) if SWEEP else [
            *builds(RUNNABLE), *alternating("-O0", "c", "gcc"), Build("x86_64", "clang", "-O1"),
            Build("x86_64", "gcc", "-Os")]
        check_programs(TRAPS, with_headers(chosen))

    @needs_compilers
    def test_the_traps_are_sprung_without_volatile(self):
        def check(source):
            source.write_text(re.sub(r"(asm_*) _*volatile_*", r"\1", source.read_text()))
            with self.assertRaisesRegex(AssertionError, f"{source.name} ended with status"):
                run_together(Build("x86_64", flags=HEADERS), [source], through_inlay=False)

        names = ("hoisting", "rounding", "delay_loop")
        check_all(check, self.expand_all(CASES / "traps" / f"{name}.c" for name in names))

    def test_check_finds_nothing_in_their_expansion(self):
        expanded = self.expand_all([*FEATURES, *TRAPS])
        check_all(lambda build: self.assertGreater(
            self.assert_check_finds_nothing(expanded, build), len(expanded)),
            with_headers(map(Build, RUNNABLE)))


@needs_compilers
class Compiled(FolderTest):
    def test_only_pure_blocks_are_dropped_or_merged_and_barriers_hold(self):
        def check(build):
            output = self.folder / f"{build.machine}-{build.compiler}.o"
            build.compile(output, CASES / "compiled" / "freedom.c", "-ffunction-sections",
                          through_inlay=True)
            found = {name: len(re.findall("bswap|rbit|mulhsu", " ".join(lines)))
                     for name, lines in disassemble(output).items()}
            self.assertGreater(len(found), 10)
            self.assertEqual(found, {name: int(name[-1]) for name in found})

        check_all(check, with_headers(builds(RUNNABLE)))

    def compile_unused_names(self, build, *flags):
        return attempt(*build.command(through_inlay=True), *STRICT, *flags, "-c", "-o",
                       self.folder / f"{build.machine}-{build.compiler}.o",
                       CASES / "compiled" / "unused_names.c")

    def test_names_that_only_other_arms_use_cause_no_warning(self):
        def check(build):
            # Clang warns of a static function that the main file does not call.
            result = self.compile_unused_names(build, "-Wno-unused-function")
            self.assertEqual((result.returncode, result.stderr), (0, ""), result.stderr)

        check_all(check, builds([*RUNNABLE, *FREESTANDING]))

    def test_emitting_an_unavailable_block_fails_with_its_reason(self):
        def check(build):
            result = self.compile_unused_names(build, "-w", "-DUSE_THE_FLAG")
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("this processor has no overflow flag", result.stderr)

        check_all(check, builds(["thumb", "riscv32", "wasm32"], ("-O2",)))


if __name__ == "__main__":
    unittest.main()
