"""RISC-V text that no random word prints: what is refused, pseudo-instructions, relocations and
options. GNU as and ld are the oracle."""
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TABLE = Path(__file__).parents[2] / "src/isa/riscv/table"
EXTENSIONS = "vh_zfh_zba_zbb_zbc_zbs_zicbom_zicbop_zicboz_zihintpause_zawrs_svinval"
ARCHITECTURES = ["64g", "32imac", "64gc" + EXTENSIONS, "32gc" + EXTENSIONS]
ROOM = 48  # for one line
GENERAL = ["a0", "a0", "a0", "a5", "s0", "zero", "sp", "ra", "t6"]
NUMBERS = [0, 0, 1, -1, 2, 4, 8, 15, 16, 17, -15, -16, -17, 31, 32, -32, -33, 63, 64, 124, 128, 248,
           252, 256, 496, 504, 512, -512, 1020, 1024, 2016, 2047, 2048, -2048, -2049, 0xfffe0,
           0xfffff, 0x100000, 0x7ffff800, "%lo(0x1801)", "%hi(0x1801)"]
# By the start of a type's name; the first match wins.
EXAMPLES = {
    "vtype": ["e8", "e32, m2", "e64, mf2, ta, ma", "e16, m8, tu, mu", "m4, ma", "0x45"],
    "csr": ["mstatus", "fcsr", "0x7c0", "4096"],
    "set": ["r", "rw", "iorw", "ow"],
    "tprel": [],
    "label|symbol|callee": ["1b", "1b+8"],
    "sp[36]|c[36]|c$|m|block|at": [f"{number}({base})" for number in NUMBERS + [""] * 20
                                   for base in ("a0", "sp", "t0")],
    "v": ["v0", "v8", "v8", "v24"],
    "[fsh]$|f_": ["fa0", "fa0", "fs0", "ft0", "f31"],
    "u?imm": NUMBERS,
    "": GENERAL,
}


def rows():
    """The mnemonic and the operands' types of each."""
    for path in sorted(TABLE.glob("*.txt")):
        for line in path.read_text().splitlines():
            if "|" in line and not line.startswith("#"):
                name, *operands = line.split("|")[0].split()
                yield name, [re.split(r"[@:[]", each)[0] for each in operands]


def examples_of(kind):
    return next(values for start, values in EXAMPLES.items() if re.match(start, kind))


def lines_near_rows():
    """Lines with the right kinds of operand, and values on both sides of each limit."""
    chance = random.Random(1)
    lines = set()
    for name, types in rows():
        choices = [examples_of(kind) for kind in types]
        if name.startswith((".", "la.tls")) or not all(choices):
            continue
        for _ in range(8 if name.startswith("v") else 60):
            operands = [str(chance.choice(values)) for values in choices]
            if chance.random() < 0.3 and name[0] in "vf":
                operands.insert(3 if name.startswith("vmsge") else len(operands),
                                "v0.t" if name[0] == "v" else "rtz")
            lines.add(f"{name} {', '.join(operands)}")
    return sorted(lines)


class RiscvText(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_on(self, text, *commands):
        """The bytes, or None, and the messages."""
        (self.folder / "in.s").write_text(text + "\n")
        for command in commands:
            result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            if result.returncode:
                return None, result.stderr
        return (self.folder / "out").read_bytes(), ""

    def inlay(self, architecture, text):
        target = "riscv" + ("64" if architecture == "64g" else architecture)
        return self.run_on(text, [os.environ["INLAY"], "encode", "--target", target, "in.s",
                                  "-o", "out"])

    def gnu(self, architecture, text):
        tool = "riscv64-linux-gnu-"
        return self.run_on(
            text, [tool + "as", "-mno-relax", "-march=rv" + architecture, "in.s", "-o", "in.o"],
            [tool + "ld", "-m", f"elf{architecture[:2]}lriscv", "-Ttext=0", "-e0", "in.o"],
            [tool + "objcopy", "-O", "binary", "-j", ".text", "a.out", "out"])

    def verdicts(self, assembler, architecture, lines):
        """The bytes of each line, or None. A refused line leaves its room empty."""
        refused = set()
        while True:
            text = "\n".join(f".org {ROOM * i}; 1: {'' if i in refused else line}"
                             for i, line in enumerate(lines))
            output, messages = assembler(architecture, text + f"\n.org {ROOM * len(lines)}")
            if output is not None:
                return [None if i in refused else output[ROOM * i:][:ROOM].rstrip(b"\0").hex()
                        for i in range(len(lines))]
            found = {int(line) - 1 for line in re.findall(r"in\.s:(\d+):(?:\d+:)? .rror", messages)}
            self.assertTrue(found - refused, messages[:2000])
            refused |= found

    def assert_each_like_gnu(self, lines, architectures=ARCHITECTURES):
        for architecture in architectures:
            ours = self.verdicts(self.inlay, architecture, lines)
            theirs = self.verdicts(self.gnu, architecture, lines)
            self.assertTrue(any(theirs))
            # A bare name takes extensions that rv64g does not.
            wrong = [f"{line}: {a}, not {b}" for line, a, b in zip(lines, ours, theirs)
                     if a != b and (b is not None or architecture != "64g")]
            with self.subTest(architecture):
                self.assertEqual(len(wrong), 0, "\n".join(["", *wrong[::len(wrong) // 25 + 1]]))

    def assert_like_gnu(self, text):
        for architecture in ARCHITECTURES:
            with self.subTest(architecture):
                theirs, messages = self.gnu(architecture, text)
                self.assertIsNotNone(theirs, messages)
                ours, messages = self.inlay(architecture, text)
                self.assertIsNotNone(ours, messages)
                at = len(os.path.commonprefix([ours, theirs]))
                self.assertEqual(ours[at:at + 16].hex(), theirs[at:at + 16].hex(), f"at {at:#x}")

    def test_lines_near_each_row_are_taken_and_refused_alike(self):
        self.assert_each_like_gnu(lines_near_rows())

    def test_constants(self):
        chance = random.Random(2)

        def constant(bits):
            value = chance.getrandbits(bits) >> chance.randrange(bits)
            return (value << chance.randrange(bits) | chance.getrandbits(13)
                    if chance.random() < 0.5 else value * chance.choice((1, -1, 4096))) % 2 ** bits

        for bits in (32, 64):
            edges = [(sign * 2 ** power + step) % 2 ** bits for power in range(bits)
                     for sign in (1, -1) for step in (-2049, -2048, -1, 0, 1, 2047, 2048)]
            lines = [f"li {chance.choice(GENERAL)}, {value:#x}"
                     for value in edges + [constant(bits) for _ in range(2000)]]
            self.assert_each_like_gnu(lines, [a for a in ARCHITECTURES if a[:2] == str(bits)])

    def test_names_of_control_registers(self):
        names = []
        for line in re.findall(r"^keywords \w+ +\w+ (.*)", (TABLE / "csrs.txt").read_text(), re.M):
            for name in line.split():
                run = re.fullmatch(r"(\D+)(\d+)\.\.(\d+)(h?)", name)
                names += [f"{run[1]}{n}{run[4]}" for n in range(int(run[2]), int(run[3]) + 1)] \
                    if run else [name]
        self.assert_each_like_gnu([f"csrr a0, {name}" for name in names], ["32imac"])

    def test_aliases(self):
        operands = ["a0", "a0, a1", "a0, fa1", "fa0, a1", "v8, (a0)", "a0, v8", "v8, v16",
                    "v8, v16, v24"]
        names = [name for path in TABLE.glob("*.txt")
                 for name in re.findall(r"^alias (\w\S*)", path.read_text(), re.M)]
        self.assert_each_like_gnu([f"{name} {each}" for name in names for each in operands])

    def test_every_format_of_insn(self):
        self.assert_each_like_gnu([".insn " + line for line in (
            "r 0x33, 4, 0, a0, a1, a2", "r OP_FP, 7, 1, fa0, fa1, fa2", "r OP_V, 0, 1, x1, x2, x3",
            "r MADD, 7, 1, f1, f2, f3, f4", "r4 NMSUB, 0, 3, a0, a1, a2, a3",
            "r 0x33, 8, 0, a0, a1, a2", "r 0x33, 0, 128, a0, a1, a2", "r 0x32, 0, 0, a0, a1, a2",
            "i OP_IMM, 0, a0, a1, -13", "i LOAD, 2, a0, -4(a1)", "i JALR, 0, a0, 2048(a1)",
            "i CUSTOM_0, 0, a0, a1, %lo(0x1801)", "s STORE, 2, a0, -36(a1)",
            "s STORE_FP, 3, f1, (sp)", "b BRANCH, 1, a0, a1, 1b",
            "sb BRANCH, 4, a0, a1, 1b+8", "u LUI, a0, 0xfffff", "u AUIPC, a0, 1",
            "j JAL, a0, 1b+16", "uj JAL, zero, 1b", "cr C2, 8, a0, a1", "ci C1, 0, a0, -32",
            "ci C1, 0, a0, 32", "ciw C0, 0, a1, 201", "ciw C0, 0, t0, 1", "css C2, 6, a0, 37",
            "cl C0, 2, a0, 21(a1)", "cs C0, 6, a0, 10(a1)", "ca C1, 0x23, 3, a0, a1",
            "cb C1, 6, a1, 1b+4", "cj C1, 5, 1b+6", "cr 3, 8, a0, a1", "0x00a58533", "0x4501",
            "4, 0x13", "2, 0x13", "0x14501", "6, 0x12345678901f", "8, 0x123456789012343f",
            "r CUSTOM_1, 0, 0, x0, x0, x0", "r CUSTOM_2, 0, 0, x0, x0, x0",
            "r CUSTOM_3, 0, 0, x0, x0, x0", "i MISC_MEM, 0, x0, x0, 0", "i OP_IMM_32, 0, x0, x0, 0",
            "i LOAD_FP, 0, x0, x0, 0", "i SYSTEM, 0, x0, x0, 0", "r AMO, 0, 0, x0, x0, x0",
            "r OP, 0, 0, x0, x0, x0", "r OP_32, 0, 0, x0, x0, x0", "r MSUB, 0, 0, x0, x0, x0",
            "r NMADD, 0, 0, x0, x0, x0",
        )], ["64g", "32gc"])

    def test_branches_grow_at_the_edge_of_each_reach(self):
        branches = ["beqz a0,", "bne a5, zero,", "bltu a0, t0,", "bgtz a0,", "j", "jal"]
        distances = [edge + step for edge in (256, 2048, 4096) for step in range(-8, 6, 2)]
        self.assert_like_gnu("\n".join(
            f"{branch} 1f; .skip {distance}; 1: .skip {distance}; {branch} 1b"
            for branch in branches for distance in distances) + "\n.balign 4")
        self.assert_like_gnu(".option rvc; c.beqz a0, 1f; c.j 1f; .skip 3000; 1: c.bnez a1, 1f\n"
                             ".skip 5000; 1: nop; .balign 8")

    def test_crowded_branches_settle_as_in_gnu_as(self):
        chance = random.Random(3)
        count = 4000
        statements = ["beqz a0,", "bnez s0,", "blt a0, a1,", "j"]
        lines = []
        for i in range(count):
            distance = chance.choice((1, -1)) * chance.choice((45, 350, 650)) + i % 21
            target = min(max(i + distance, 0), count)
            lines.append(f"l{i}: mv a0, a1; {chance.choice(statements)} l{target}")
        self.assert_like_gnu("\n".join(lines) + f"\nl{count}: .balign 4")

    def test_parts_of_addresses(self):
        self.assert_like_gnu("""
            before: .skip 0x1800
            lui a0, %hi(after); addi a0, a0, %lo(after); sw a1, %lo(after + 4)(a0)
            lw a1, %pcrel_lo(2f)(a0)
            1: auipc a0, %pcrel_hi(before); addi a1, a0, %pcrel_lo(1b); sb a1, %pcrel_lo(1b)(a0)
            2: auipc a0, %pcrel_hi(after + 12); jalr ra, %pcrel_lo(2b)(a0)
            la a0, after; lla t0, before; lw a0, after; sh a0, before, t1
            call after; call t0, before; call s1; tail before; jump after, t2
            .skip 0x2800; after: .half 1, 2; .word after; .dword 3; s1: .balign 8""")

    def test_options_and_padding(self):
        self.assert_like_gnu("""
            .option push; .option rvc; mv a0, a1
            .option push; .option norvc; .option norelax; mv a0, a1; .option pop
            mv a0, a1; .option pop; mv a0, a1
            .option push; .option arch, +zbb, +zba1p0; sext.b a0, a1; zext.h a0, a1; .option pop
            sext.b a0, a1; .option csr-check; .option no-csr-check; .option nopic
            .option arch, +c; nop; .p2align 4; .byte 1; .balign 16
            .option arch, -c; nop; .align 4""")

    def test_an_attribute_chooses_the_extensions(self):
        text = '.attribute arch, "rv64i2p1_m2p0_c2p0"; .attribute stack_align, 16; mv a0, a1; nop\n'
        self.assertEqual(self.inlay("64g", text), self.gnu("64g", text))
        self.assertIn("needs the d extension", self.inlay("64g", text + "fld f0, (a0)")[1])


if __name__ == "__main__":
    unittest.main()
