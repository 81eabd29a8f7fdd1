"""Each machine's registers, constraint letters and operand modifiers, as GCC's manual has them.

A register is a span of bytes in the runner's State, so that those which overlap do so here too.
"""
import re
from typing import NamedTuple

from toolchains import MACHINES

from .statement import Operand, Unsupported

# Where the areas of a State start (tests/isa/runner/protocol.h).
GENERAL, VECTORS, SCALARS, MMX, MEMORY = 0, 256, 2304, 2688, 2768
MEMORY_SIZE = 8192
STATUS = MEMORY + MEMORY_SIZE
STATE_SIZE = STATUS + 24
MEMORY_ADDRESS = 0x23450000


def span(start: int, size: int) -> int:
    """The mask of some bytes, in a State that is held as one number."""
    return ((1 << 8 * size) - 1) << 8 * start


class Register(NamedTuple):
    name: str
    start: int
    size: int

    def overlaps(self, other: "Register") -> bool:
        return self.start < other.start + other.size and other.start < self.start + self.size


Place = tuple[Register, ...]  # the low part first


def bank(names: list[str], start: int, stride: int, size: int) -> list[Register]:
    return [Register(name, start + stride * number, size) for number, name in enumerate(names)]


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


class Machine:
    runner: str  # its part of tests/isa/runner
    word: int
    emulator = ""
    flags: tuple[str, ...] = ()  # for the compiler, besides those in MACHINES
    assembler: tuple[str, ...] = ()
    header = ""
    trailer = ""  # follows each statement
    red_zone = 0
    condition_bits = 0  # of the status, which "cc" gives away
    loose_bits = 0  # of the status, which hold anything on entry
    fixed_bits = 0  # of the status, which nothing gives away
    stack_pointer: Register
    general: list[Register]  # those that a compiler allocates
    vectors: list[Register]
    names: dict[str, Register]  # all that a clobber may call them

    def __init__(self, target: str) -> None:
        self.target = target
        self.prefix = MACHINES[target].gnu_prefix
        self.flags = (*MACHINES[target].flags.split(), *self.flags)

    def named(self, name: str) -> Register:
        if name not in self.names:
            raise Unsupported("a register that the harness does not watch")
        return self.names[name]

    def watched(self, template: str, is_wide: bool) -> list[Register]:
        """Where a compiler may keep a value."""
        return [*self.general, *self.vectors, self.stack_pointer]

    def places(self, letter: str, size: int) -> list[Place]:
        """Where a constraint letter may put a value; nowhere if it is not for registers."""
        raise NotImplementedError

    def print_register(self, place: Place, modifier: str, operand: Operand) -> str:
        raise NotImplementedError

    def print_memory(self, base: str, offset: int = 0) -> str:
        return f"[{base}]"

    def print_constant(self, value: int, modifier: str) -> str:
        return str(value)


def singly(registers: list[Register], size: int) -> list[Place]:
    return [(register,) for register in registers if size <= register.size]


class X86(Machine):
    runner = "x86"
    loose_bits = 0x8d5
    fixed_bits = 0x400  # the direction flag
    stems = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *numbered("r", 16)[8:]]
    suffixes = {1: "b", 2: "w", 4: "l", 8: "q"}

    def __init__(self, target: str) -> None:
        super().__init__(target)
        self.word, count, self.red_zone = (8, 16, 128) if target == "x86_64" else (4, 8, 0)
        registers = bank([self.view(number, self.word) for number in range(count)], GENERAL, 8,
                         self.word)
        self.names = {self.view(number, size): registers[number]
                      for number in range(count) for size in self.suffixes}
        self.stack_pointer = registers.pop(4)
        self.general = registers
        self.vectors = bank(numbered("xmm", count), VECTORS, 64, 32)
        self.mmx = bank(numbered("mm", 8), MMX, 8, 8)
        self.names |= {register.name: register for register in self.vectors + self.mmx}
        self.names |= {"y" + register.name[1:]: register for register in self.vectors}

    def view(self, number: int, size: int) -> str:
        stem = self.stems[number]
        if number >= 8:
            return stem + {1: "b", 2: "w", 4: "d", 8: ""}[size]
        return {1: stem.rstrip("x") + "l", 2: stem, 4: "e" + stem, 8: "r" + stem}[size]

    def watched(self, template: str, is_wide: bool) -> list[Register]:
        vectors = [vector._replace(size=32 if is_wide else 16) for vector in self.vectors]
        return [*self.general, self.stack_pointer, *vectors, *self.mmx * ("%mm" in template)]

    def places(self, letter: str, size: int) -> list[Place]:
        if letter == "A" and size == 2 * self.word:
            return [(self.names["ax"], self.names["dx"])]
        fixed = {"a": "ax", "b": "bx", "c": "cx", "d": "dx", "S": "si", "D": "di"}
        if letter in fixed:
            return singly([self.names[fixed[letter]]], size)
        with_bytes = self.general if self.word == 8 else self.general[:4]
        general = with_bytes if size == 1 else self.general
        return singly({"r": general, "g": general, "R": self.general[:7], "q": with_bytes,
                       "@Q": self.general[:4], "x": self.vectors, "v": self.vectors}
                      .get(letter, []), size)

    def print_register(self, place: Place, modifier: str, operand: Operand) -> str:
        register = place[0]
        if modifier == "z":
            return self.suffixes[operand.size]
        if modifier == "a":
            return f"(%{register.name})"
        if register in self.vectors:
            is_wide = modifier == "t" or (operand.size == 32 and modifier != "x")
            return f"%{'y' if is_wide else 'x'}{register.name[1:]}"
        number = register.start // 8
        if modifier == "h":
            return f"%{self.stems[number][0]}h"
        size = {"b": 1, "w": 2, "k": 4, "q": 8, "": operand.size}[modifier]
        return "%" + self.view(number, min(size, self.word))

    def print_memory(self, base: str, offset: int = 0) -> str:
        return f"{offset or ''}({base if base.startswith('%') else '%' + base})"

    def print_constant(self, value: int, modifier: str) -> str:
        return str(value) if modifier in ("c", "P", "p") else f"${value}"


class AArch64(Machine):
    runner, word = "aarch64", 8
    emulator = "qemu-aarch64 -cpu max,sve=off,sme=off,pauth-impdef=on"
    assembler = ("-march=armv8.5-a+crypto+sha3+fp16",)
    flags = assembler
    trailer = "b 9999f; .ltorg; 9999:"
    condition_bits = loose_bits = 0xf0000000
    *general, stack_pointer = bank([*numbered("x", 31), "sp"], GENERAL, 8, 8)
    vectors = bank(numbered("v", 32), VECTORS, 64, 16)
    names = {prefix + register.name[1:]: register
             for prefixes, registers in (("xwr", general), ("vqdsh", vectors))
             for prefix in prefixes for register in registers} | {"lr": general[30]}

    def places(self, letter: str, size: int) -> list[Place]:
        return singly({"r": self.general, "w": self.vectors, "x": self.vectors[:16]}
                      .get(letter, []), size)

    def print_register(self, place: Place, modifier: str, operand: Operand) -> str:
        name = place[0].name
        return f"[{name}]" if modifier == "a" else (modifier or name[0]) + name[1:]


class Arm(Machine):
    runner, word = "arm", 4
    emulator = "qemu-arm -cpu max"
    assembler = ("-march=armv7ve", "-mfpu=neon-vfpv4", "-mimplicit-it=always")
    trailer = "b 9999f; .ltorg; 9999:"
    condition_bits, loose_bits = 0xf0000000, 0xf80f0000
    general = bank([*numbered("r", 13), "sp", "lr"], GENERAL, 8, 4)
    stack_pointer = general.pop(13)
    vectors = bank(numbered("q", 16), VECTORS, 64, 16)
    doubles = [Register(f"d{n}", VECTORS + n // 2 * 64 + n % 2 * 8, 8) for n in range(32)]
    singles = [Register(f"s{n}", VECTORS + n // 4 * 64 + n % 4 * 4, 4) for n in range(32)]
    names = ({register.name: register for register in general + vectors + doubles + singles} |
             {"sl": general[10], "fp": general[11], "ip": general[12], "r14": general[13]})

    def __init__(self, target: str) -> None:
        super().__init__(target)
        self.header = f".syntax unified; .{target}"

    def places(self, letter: str, size: int) -> list[Place]:
        if letter in ("w", "t"):
            return singly({4: self.singles, 8: self.doubles, 16: self.vectors}.get(size, []), size)
        low = self.general[:8] if self.target == "thumb" else self.general
        registers = {"r": self.general, "g": self.general, "l": low}.get(letter, [])
        if size == 8:
            return list(zip(registers[0:12:2], registers[1:12:2]))
        return singly(registers, size)

    def print_register(self, place: Place, modifier: str, operand: Operand) -> str:
        name = place[modifier in ("R", "H")].name
        if modifier in ("e", "f"):
            return f"d{2 * int(name[1:]) + (modifier == 'f')}"
        return f"[{name}]" if modifier == "a" else name

    def print_constant(self, value: int, modifier: str) -> str:
        return str(value) if modifier == "c" else f"#{value}"


class RiscV(Machine):
    runner, word = "riscv", 8
    emulator = "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0,vlen=128"
    assembler = ("-march=rv64g_zba_zbb_zbc_zbs", "-mno-relax")
    flags = assembler[:1]
    general = bank(["zero", "ra", "sp", "gp", "tp", *numbered("t", 3), "s0", "s1",
                    *numbered("a", 8), *numbered("s", 12)[2:], *numbered("t", 7)[3:]],
                   GENERAL, 8, 8)
    vectors = bank([*numbered("ft", 8), "fs0", "fs1", *numbered("fa", 8), *numbered("fs", 12)[2:],
                    *numbered("ft", 12)[8:]], SCALARS, 8, 8)
    names = {name: register for prefix, registers in (("x", general), ("f", vectors))
             for number, register in enumerate(registers)
             for name in (register.name, f"{prefix}{number}")}
    stack_pointer = general[2]
    general = [*general[5:], general[1]]

    def places(self, letter: str, size: int) -> list[Place]:
        return singly({"r": self.general, "f": self.vectors}.get(letter, []), size)

    def print_register(self, place: Place, modifier: str, operand: Operand) -> str:
        return "" if modifier == "i" else place[0].name

    def print_memory(self, base: str, offset: int = 0) -> str:
        return f"0({base})"


TARGETS = {"x86_64": X86("x86_64"), "x86": X86("x86"), "aarch64": AArch64("aarch64"),
           "thumb": Arm("thumb"), "arm": Arm("arm"), "riscv64": RiscV("riscv64")}


def plain_letters(machine: Machine, constraint: str) -> str:
    """The first alternative. `Q` and `A` are marked where they differ from the other machines'."""
    letters = re.sub(r"[=+&%?!*]", "", constraint.split(",")[0])
    if isinstance(machine, X86):
        return letters.replace("Q", "@Q")
    return letters.replace("A", "@A") if isinstance(machine, RiscV) else letters
