"""Runs C with its own assembly, and with that assembly translated, and compares the results."""
import json
import os
import re
import shlex
import tempfile
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

from toolchains import MACHINES, RUNNABLE, SANITIZED, SWEEP, Build, attempt, check_all, succeed

TESTS = Path(__file__).resolve().parents[1]
CASES = (*sorted(TESTS.glob("contract/data/samples/*.good.c")),
         *sorted(TESTS.glob("write/data/translation/*.good.c")))
SUFFIXES = {"rust": ".rs", "llvm": ".ll", "json": ".json"}
LEVELS = ("-O0", "-O2")

# Makes an object of a translation, for one of MACHINES and at one of LEVELS.
Builder = Callable[[Path, str, str], Path]

# These are compiled and linked, but not called.
CANNOT_RUN = {
    "set_context_tag": "privileged", "bump": "privileged", "host_print": "needs a debugger",
    "time_call": "reads a clock", "ticks": "reads a clock", "hardware_random": "is random",
    "cpuid_ebx": "tells which core it is on",
}
SMALL = {"n", "count", "index", "leaf"}  # parameters that must stay within a buffer
DEFINITION = re.compile(r"^(static |INLINED )?(?:inline )?(\w[\w ]*?) (\*?)(\w+)\((.*)\)\n{",
                        re.MULTILINE)
DRIVER = """
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static _Alignas(64) unsigned char buffers[8][256];
static uint64_t seed;
static uint64_t digest;

static uint64_t next(void)
{
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (seed ^ seed >> 29) * 0xbf58476d1ce4e5b9u;
    return seed >> 61 ? mixed ^ mixed >> 32 : (seed >> 40) % 3 - 1;
}

static void absorb(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * 1099511628211u;
}

static void fill(void)
{
    for (size_t i = 0; i < sizeof buffers; i++)
        buffers[i / 256][i % 256] = i / 256 == 7 ? 0 : (unsigned char)next();
}

long callback(long value) { return value * 3 + 1; }
uint32_t remap_word(uint32_t word) { return ~word * 5; }

#define TRY(name, ...) \\
    seed = digest = 1; \\
    for (int round = 0; round < 40; round++) { \\
        fill(); \\
        __VA_ARGS__; \\
        absorb(buffers[0], 7 * sizeof buffers[0]); \\
    } \\
    printf("%s %llx\\n", name, (unsigned long long)digest);
"""


def argument(parameter: str, position: int) -> str:
    name = re.findall(r"[a-z_]\w*", parameter)[-1]
    if "(*" in parameter:
        return "(void *)callback"
    if "long double *" in parameter:  # its padding is not to be compared
        return "(void *)buffers[7]"
    if "*" in parameter or "[" in parameter:
        return f"(void *)buffers[{position}]"
    if name == "fd":
        return "-1"
    if "double" in parameter or "float" in parameter:
        return "(double)(next() % 4096 + 1) / 16"
    return "next() % 16 + 1" if name in SMALL else "next()"


def trial(name: str, result: str, parameters: str) -> str:
    listed = [] if parameters == "void" else parameters.split(", ")
    setup = "".join(f"__auto_type a{i} = {argument(each, i)}; " for i, each in enumerate(listed))
    call = f"{name}({', '.join(f'a{i}' for i in range(len(listed)))})"
    if result.endswith("*"):
        call = f"(char *){call} - (char *)buffers"
    if result == "long double":
        call = f"(double){call}"
    if result != "void":
        call = f"__auto_type result = {call}; absorb(&result, sizeof result)"
    return f'    TRY("{name}", {setup}{call})'


def join_cases(cases: Sequence[Path], output: Path) -> int:
    """Writes a program that prints a digest of each function's results. Returns how many."""
    lines = [DRIVER]
    trials = []
    for case in cases:
        found = DEFINITION.findall(case.read_text())
        names = {name: f"{case.name.partition('.')[0]}_{name}" for _, _, _, name, _ in found}
        lines += [f"#define {old} {new}" for old, new in names.items()]
        lines += [f'#include "{case}"', *(f"#undef {old}" for old in names)]
        trials += [trial(names[name], result + star, parameters)
                   for static, result, star, name, parameters in found
                   if not static and name not in CANNOT_RUN]
    output.write_text("\n".join([*lines, "int main(void)", "{", *trials, "}", ""]))
    return len(trials)


def translate(language: str, source: Path, folder: Path, *options: str | Path) -> tuple[Path, Path]:
    """Returns the translation and the callers. There may be findings, but no refusal."""
    translation = folder / f"{source.stem}_translated{SUFFIXES[language]}"
    callers = folder / f"{source.stem}_callers.c"
    run = attempt(os.environ["INLAY"], "translate", "--to", language, source, "-o", translation,
                  "--callers", callers, *options)
    assert run.returncode in (0, 1) and callers.exists(), run.stderr
    assert "[not-translated]" not in run.stderr, run.stderr
    return translation, callers


def assert_no_assembly(callers: Path, machine: str, *flags: str) -> None:
    checked = succeed(os.environ["INLAY"], "check", "--format", "json", "--target",
                      MACHINES[machine].target, callers, "--", *flags)
    assert json.loads(checked)["statements"] == 0, f"{callers} still has assembly"


def compare_cases(test: unittest.TestCase, language: str, build: Builder) -> None:
    """Each correct case gives the same results before and after it is translated."""
    def compare(choice: tuple[str, str]) -> None:
        machine, manner = choice
        flags = [*MACHINES[machine].flags.split(), "-w"]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            source, program = folder / "cases.c", folder / "program"
            count = join_cases([case for case in CASES
                                if f"// target: {machine}\n" in case.read_text()], source)
            translation, callers = translate(language, source, folder, "--as", manner, "--target",
                                             MACHINES[machine].target, "--", *flags)
            assert_no_assembly(callers, machine, *flags)
            if SANITIZED:
                return
            original = Build(machine, flags=("-w",))
            original.link(program, source)
            expected = original.run(program).splitlines()
            test.assertEqual(len(expected), count)
            for level in LEVELS:
                after = Build(machine, manner, level, flags=("-w",))
                after.link(program, callers, build(translation, machine, level))
                test.assertEqual(after.run(program).splitlines(), expected, level)

    check_all(compare, [(machine, manner) for machine in RUNNABLE for manner in ("gcc", "clang")
                        if SWEEP or manner == "gcc" or machine == "x86_64"])


SELF_TESTS = """
#include <mbedtls/aes.h>
#include <mbedtls/aesni.h>
#include <mbedtls/bignum.h>
#include <mbedtls/gcm.h>

int main(void)
{
#ifdef __x86_64__
    if (!mbedtls_aesni_has_support(MBEDTLS_AESNI_AES))
        return 2;
#endif
    return mbedtls_mpi_self_test(0) || mbedtls_aes_self_test(0) || mbedtls_gcm_self_test(0);
}
"""
PLAIN_MODULES = ("aes aria blowfish camellia ccm chacha20 chachapoly cipher cipher_wrap arc4 des "
                 "constant_time gcm nist_kw platform platform_util poly1305 padlock").split()


def mbedtls_self_tests(test: unittest.TestCase, language: str, build: Builder,
                       machines: Sequence[str] = ("x86_64", "aarch64", "thumb")) -> None:
    """The bignum, AES and GCM self-tests pass with no assembly left in bignum.c and aesni.c."""
    corpus = Path(os.environ["INLAY_CORPUS"])

    def check(machine: str) -> None:
        entries = json.loads(Path(corpus, "db", f"mbedtls.{machine}",
                                  "compile_commands.json").read_text())
        entry = next(entry for entry in entries if entry["file"].endswith("bignum.c"))
        library = Path(entry["directory"], entry["file"]).parent
        words = entry.get("arguments") or shlex.split(entry["command"])
        flags = [*MACHINES[machine].flags.split(), "-O2", f"-I{library}",
                 f"-I{library.parent / 'include'}", *(w for w in words if w.startswith("-D"))]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            parts = [folder / "main.c", *(library / f"{module}.c" for module in PLAIN_MODULES)]
            parts[0].write_text(SELF_TESTS)
            for module in ("bignum", "aesni") if machine == "x86_64" else ("bignum",):
                translation, callers = translate(language, library / f"{module}.c", folder,
                                                 "--target", MACHINES[machine].target, "--", *flags)
                test.assertIn(f"inlay_{module}_", translation.read_text())
                assert_no_assembly(callers, machine, *flags)
                parts += [callers, build(translation, machine, "-O2")]
            linker = Build(machine, flags=("-w", "-std=gnu11", "-ffunction-sections", *flags))
            linker.link(folder / "program", "-Wl,--gc-sections", *parts)
            linker.run(folder / "program")

    check_all(check, machines)
