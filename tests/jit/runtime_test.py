"""The run-time library through its C interface: run on each machine, and beside GNU as and ld."""
import functools
import os
import random
import re
import struct
import tempfile
import unittest
from pathlib import Path

from toolchains import MACHINES, SANITIZED, STRICT, Build, attempt, check_all, succeed

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/jit/data/runtime"
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
SHORT_JUMPS, LISTING, PERF_MAP, GDB, PAGE_PROTECTION = (1 << bit for bit in range(5))
SOURCES = sorted(ROOT.glob("src/jit/*.c"))
FLAGS = ("-O1", *STRICT, "-D_DEFAULT_SOURCE", f"-I{ROOT}/include")
WRAPPED = "malloc calloc realloc free mmap mremap mprotect munmap".split()
KINDS = re.findall(r"^    INLAY_JIT_(\w+),", (ROOT / "include/inlay/jit_emit.h").read_text()
                   .partition("enum inlay_jit_link_kind")[2], re.MULTILINE)
EXTERN = 0x100
BASE = 0x401000


@functools.cache
def program(name):
    """One of PROGRAMS, linked with libinlay."""
    flags = ["-fsanitize=address,undefined"] if SANITIZED else []
    if name == "failures":
        flags += [f"-Wl,--wrap={function}" for function in WRAPPED]
    launcher = [os.environ["INLAY"], "cc"] if name == "templates" else []
    succeed(*launcher, "gcc", *FLAGS, *flags, PROGRAMS / f"{name}.c", os.environ["INLAY_LIBRARY"],
            "-o", FOLDER / name)
    return FOLDER / name


class Running(unittest.TestCase):
    def test_natively(self):
        for options in (0, SHORT_JUMPS | LISTING | GDB, PAGE_PROTECTION):
            succeed(program("code"), str(options), "labels", "far", "churn", "forks", "refused")

    def test_through_templates(self):
        for options in (0, SHORT_JUMPS | LISTING, PAGE_PROTECTION):
            succeed(program("templates"), str(options), "templates")

    def test_on_other_machines(self):
        def check(build):
            build.link(FOLDER / build.machine, *FLAGS, "-O0", *SOURCES, PROGRAMS / "code.c")
            for options in (0, SHORT_JUMPS | PAGE_PROTECTION):
                build.run(FOLDER / build.machine, str(options), "labels", "far", "churn", "forks")
        check_all(check, [Build(machine) for machine in ("x86", "aarch64", "riscv64")])

    def test_a_million_cycles_hold_memory_flat(self):
        options = "ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        succeed("env", options, program("code"), "0", "cycles")

    def test_threads(self):
        succeed("gcc", *FLAGS, "-O0", "-fsanitize=thread", *SOURCES, PROGRAMS / "threads.c",
                "-o", FOLDER / "threads")
        for options in (GDB, PAGE_PROTECTION):
            succeed("setarch", "-R", FOLDER / "threads", str(options), "race")

    def test_errors(self):
        for options in (0, SHORT_JUMPS | GDB | PAGE_PROTECTION):
            succeed(program("failures"), str(options), "labels", "others", "starve")


class Names(unittest.TestCase):
    def test_perf_map_and_listing(self):
        first, *listing = succeed(program("code"), str(PERF_MAP | LISTING), "named").splitlines()
        process, start = (int(word, 0) for word in first.split())
        path = Path(f"/tmp/perf-{process}.map")
        self.addCleanup(path.unlink)
        self.assertEqual(path.read_text().splitlines()[-3:], [
            f"{start:x} 6 released", f"{start:x} 5 hot loop", f"{start + 5:x} 6 inner"])
        self.assertEqual(listing[:3], ["; vm.c:7", ";   x", f"{start:08x}  e9 00 00 00 00"])
        self.assertEqual(listing[-1], f"{start + 10:08x}  c3")

    def test_gdb(self):
        commands = ("set breakpoint pending on", "hbreak inner", "run", "backtrace",
                    "info symbol $pc - 5", "info address released", "kill")
        result = attempt("gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands),
                         "--args", program("code"), str(GDB), "named")
        self.assertRegex(result.stdout, r"#0 .* in inner \(\)")
        self.assertIn("hot loop in section .text", result.stdout)
        self.assertIn('No symbol "released"', result.stderr)


def scripted(scripts, options=0):
    path = FOLDER / "script.txt"
    path.write_text("".join(f"{script}\nc {BASE}\n" for script in scripts))
    return succeed(program("script"), str(options), path).splitlines()


def linked(machine, texts):
    """The bytes of each text at BASE, from GNU as and ld."""
    prefix = MACHINES[machine].gnu_prefix
    source, layout = FOLDER / "oracle.s", FOLDER / "oracle.ld"
    source.write_text("".join(f'.section .t{i},"ax"\n{text}\n' for i, text in enumerate(texts)))
    layout.write_text("SECTIONS {" + "".join(f" .t{i} {BASE} : AT({i << 21}) {{ *(.t{i}) }}"
                                             for i in range(len(texts))) + " /DISCARD/ : {*(*)} }")
    succeed(prefix + "as", source, "-o", FOLDER / "oracle.o")
    succeed(prefix + "ld", "-T", layout, "--no-relax", "--no-check-sections", FOLDER / "oracle.o",
            "-o", FOLDER / "oracle")
    image = (FOLDER / "oracle").read_bytes()
    table, = struct.unpack_from("<Q", image, 0x28)
    places = (struct.unpack_from("<QQ", image, table + 64 * (i + 1) + 24)
              for i in range(len(texts)))
    return [image[offset:offset + size].hex() for offset, size in places]


# The text, its bytes with an empty field, their size, the kind, and its bits and unit.
FIELDS = {
    "aarch64": [
        ("bl {}", 0x94000000, 4, "A64_JUMP26", 28, 4),
        ("b.ne {}", 0x54000001, 4, "A64_BRANCH19", 21, 4),
        ("tbz x3, 33, {}", 0xb6080003, 4, "A64_BRANCH14", 16, 4),
        ("ldr x1, {}", 0x58000001, 4, "A64_LOAD19", 21, 4),
        ("adr x1, {}", 0x10000001, 4, "A64_ADR", 21, 1),
        ("adrp x1, {}", 0x90000001, 4, "A64_ADRP", 32, 1),
        ("add x1, x1, :lo12:{}", 0x91000021, 4, "A64_LOW12", 20, 1),
        ("ldr w1, [x1, :lo12:{}]", 0xb9400021, 4, "A64_LOW12", 20, 4),
        ("str q1, [x1, :lo12:{}]", 0x3d800021, 4, "A64_LOW12", 20, 16)],
    "riscv64": [
        (".reloc ., R_RISCV_BRANCH, {}; .word 0xb51063", 0xb51063, 4, "RV_BRANCH", 13, 2),
        ("jal {}", 0xef, 4, "RV_JAL", 21, 2),
        ("lla a0, {}", 0x0005051300000517, 8, "RV_PAIR", 31, 1),
        ("sw a0, {}, a1", 0x00a5a02300000597, 8, "RV_STORE_PAIR", 31, 1),
        (".reloc ., R_RISCV_RVC_BRANCH, {}; .half 0xc101", 0xc101, 2, "RV_C_BRANCH", 9, 2),
        (".reloc ., R_RISCV_RVC_JUMP, {}; .half 0xa001", 0xa001, 2, "RV_C_JUMP", 12, 2)],
}


class Links(unittest.TestCase):
    def test_fields_are_the_linkers(self):
        generator = random.Random(1)
        for machine, fields in FIELDS.items():
            texts, scripts = [], []
            for text, word, size, kind, bits, unit in fields:
                reach = 1 << bits - 1
                for distance in (-reach, reach - unit,
                                 *(generator.randrange(-reach, reach, unit) for _ in range(10))):
                    texts.append(f"a{len(texts)}: " + text.format(f"a{len(texts)}{distance:+}"))
                    scripts.append(f"l {word} {size} 0 {KINDS.index(kind) | EXTERN} "
                                   f"{(BASE + distance) % 2**64}")
            for text, ours, theirs in zip(texts, scripted(scripts), linked(machine, texts)):
                self.assertEqual(ours, theirs, text)

    def test_a_label_just_out_of_reach_is_refused(self):
        cases = [(f"l {word} {size} 0 {KINDS.index(kind)} 0\nz {(1 << bits - 1) - size}\nd 0", bits)
                 for fields in FIELDS.values() for _, word, size, kind, bits, _ in fields
                 if bits <= 21 and kind != "A64_LOW12"]
        self.assertEqual(scripted(script for script, _ in cases), [
            f"vm.c:7: 'x' is out of range for this instruction, {1 << bits - 1} bytes away"
            for _, bits in cases])

    def test_labels_as_data(self):
        minus, byte, quad = (KINDS.index(kind) for kind in ("MINUS", "I8", "U64"))
        script = f"d 0\nl 0 0 0 {minus} 1\nl 0 1 0 {byte} 0\nl 0 8 0 {quad} 1\nd 1"
        self.assertEqual(scripted([script]), [struct.pack("<bQ", -9, BASE + 9).hex()])

    def test_short_jumps_are_the_assemblers(self):
        generator = random.Random(2)
        jump, branch = KINDS.index("X86_JUMP"), KINDS.index("X86_BRANCH")
        cases = []
        for _ in range(200):
            steps = [(f"{i}:", f"d {i}") for i in range(3)]
            for label in generator.choices(range(3), k=3):
                size = generator.randrange(1, 130)
                steps.append((f".zero {size}", f"z {size}"))
                steps.append(generator.choice([(f"jmp {label}?", f"l 233 5 1 {jump} {label}"),
                                               (f"jg {label}?", f"l 36623 6 2 {branch} {label}")]))
            generator.shuffle(steps)
            texts = [text for text, _ in steps]
            texts = [text.replace("?", "b" if f"{text[-2]}:" in texts[:i] else "f")
                     for i, text in enumerate(texts)]
            cases.append(("\n".join(texts), "\n".join(script for _, script in steps)))
        self.assertEqual(scripted((script for _, script in cases), SHORT_JUMPS),
                         linked("x86_64", [text for text, _ in cases]))


if __name__ == "__main__":
    unittest.main()
