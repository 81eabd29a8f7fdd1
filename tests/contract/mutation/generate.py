"""Random statements with generous contracts, joined from the lines of data/fragments.

A line may start with the one target that it is for, and a colon. `<a|b>` is a choice, and `~` the
`e` or `r` of an x86 register. After ` ! ` come the registers that it uses by name, with `+` if they
need a value. A slot is `@`, a modifier, a letter, and a digit if the line uses it again:

              read  written  updated
    general    R      W        U
    vector     V      X        Y
    memory     M      O        N
    pointer    P               Q

A slot is often filled with something that the statement already has. Not every result is correct:
execution decides which are.
"""
import random
import re
from pathlib import Path

from .machines import X86, Machine, Register, RiscV
from .statement import Operand, Statement

FRAGMENTS = Path(__file__).resolve().parent.parent / "data/fragments"
SLOT = re.compile(r"@([a-z]?)([RWUVXYMONPQ])(\d?)")
# The slots whose fillings may serve again for each kind.
REUSES = {"R": "RWU", "W": "WU", "U": "WU", "V": "VXY", "X": "XY", "Y": "XY", "M": "MN", "O": "ON",
          "N": "N", "P": "PQ", "Q": "Q"}
# Ways to cover what the lines reach through a pointer, as offsets and sizes.
COVERS = ([(0, 64)], [(0, 0)], [(-16, 80)], [(0, 8), (8, 56)], [(-16, 16), (0, 16), (16, 48)])


class Builder:
    def __init__(self, machine: Machine, chooser: random.Random) -> None:
        self.machine, self.random = machine, chooser
        self.is_x86 = isinstance(machine, X86)
        self.is_wide = self.is_x86 and self.chance(0.3)
        self.operands: dict[str, Operand] = {}
        self.clobbers = [] if self.is_x86 or isinstance(machine, RiscV) else ["cc"]
        self.fillings: list[tuple[str, str | Register]] = []
        self.named: set[str] = set()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def add(self, operand: Operand) -> str:
        name = f"o{len(self.operands)}"
        base = operand.base or f"object_{name}" * (operand.is_memory or operand.kind == "pointer")
        self.operands[name] = operand._replace(name=name, base=base)
        return name

    def add_value(self, is_vector: bool, mode: str, pin: str = "") -> str:
        machine = self.machine
        operand = Operand("", mode, "r", "integer", machine.word, bool(mode), register=pin)
        if is_vector and isinstance(machine, RiscV):
            operand = operand._replace(letters="f", kind="float")
        elif is_vector:
            operand = operand._replace(letters="x" if self.is_x86 else "w", kind="vector",
                                       size=32 if self.is_wide else 16)
        elif mode == "=" and self.chance(0.3):
            operand = operand._replace(size=self.random.choice((2, 4)))
        if mode != "+" or self.chance(0.7):
            return self.add(operand)
        output = self.add(operand._replace(mode="="))
        constant = self.random.choice((0, 1, None, None, None)) if not is_vector else None
        self.add(operand._replace(mode="", letters="", is_early=False, tie=output, register="",
                                  constant=constant))
        return output

    def new_filling(self, kind: str) -> str | Register:
        word = self.machine.word
        if kind in "MON":
            letters = "m" if self.is_x86 else "@A" if isinstance(self.machine, RiscV) else "Q"
            return self.add(Operand("", "+" * (kind != "M"), letters, "integer", word))
        if kind in "PQ":
            return self.add(Operand("", "+" * (kind == "Q"), "r", "pointer", word, kind == "Q"))
        if kind in "WX" and self.chance(0.3):
            general = self.machine.general[:4 if self.is_x86 else None]
            register = self.random.choice(general if kind == "W" else self.machine.vectors)
            self.clobbers.append(register.name)
            return register
        mode = "" if kind in "RV" else "=" if kind in "WX" and self.chance(0.5) else "+"
        return self.add_value(kind in "VXY", mode)

    def choose_filling(self, kind: str, taken: list[str | Register]) -> str | Register:
        old = [filling for its_kind, filling in self.fillings
               if its_kind in REUSES[kind] and filling not in taken]
        if old and self.chance(0.75 if len(self.machine.general) < 8 else 0.5):
            return self.random.choice(old)
        return self.new_filling(kind)

    def spell(self, filling: str | Register, modifier: str, kind: str) -> str:
        if self.is_x86 and kind in "RWU":
            modifier = modifier or ("q" if self.machine.word == 8 else "k")
        if isinstance(filling, Register):
            shape = Operand("", "", "", "vector", 32 if self.is_wide else 16)
            return self.machine.print_register((filling,), modifier, shape).replace("%", "%%")
        operand = self.operands[filling]
        if self.is_x86 and (modifier == "h" or (modifier == "b" and self.machine.word == 4)):
            self.operands[filling] = operand._replace(letters="@Q")
        return f"%{modifier}[{filling}]"

    def declare(self, word: str) -> None:
        name = word.lstrip("+")
        register = self.machine.names[name]
        if name in self.named:
            return
        self.named.add(name)
        is_vector = register in self.machine.vectors
        can_be_operand = is_vector or register in self.machine.general
        if word == name and (not can_be_operand or self.chance(0.7)):
            self.clobbers.append(register.name)
        else:
            self.add_value(is_vector, "+" if word != name else self.random.choice("+="),
                           register.name)

    def line(self, fragment: str) -> str:
        text, _, named = fragment.partition(" ! ")
        text = re.sub(r"<([^<>]*)>", lambda found: self.random.choice(found[1].split("|")), text)
        for word in named.split():
            self.declare(word)
        slots: dict[tuple[str, str], str | Register] = {}
        used = []

        def fill(found: re.Match[str]) -> str:
            modifier, kind, digit = found.groups()
            filling = slots.get((kind, digit)) or self.choose_filling(kind, list(slots.values()))
            if digit:
                slots[kind, digit] = filling
            used.append((kind, filling))
            return self.spell(filling, modifier, kind)

        filled: str = SLOT.sub(fill, text.replace("~", "r" if self.machine.word == 8 else "e"))
        self.fillings += used
        return filled

    def cover_memory(self) -> None:
        pointers = [operand for operand in self.operands.values() if operand.kind == "pointer"]
        if self.chance(0.4 if pointers else 0.15):
            self.clobbers.append("memory")
            return
        for pointer in pointers:
            for offset, size in self.random.choice(COVERS):
                self.add(Operand("", "+", "m", "bytes", size, base=pointer.base, offset=offset))

    def statement(self, fragments: list[str]) -> Statement:
        template = "; ".join(map(self.line, fragments))
        self.cover_memory()
        if self.chance(0.3):
            self.clobbers.append(self.random.choice(self.machine.general).name)
        return Statement(template, tuple(self.operands.values()),
                         tuple(dict.fromkeys(self.clobbers)), self.chance(0.8), self.is_wide)


def random_statements(machine: Machine, count: int, seed: int) -> list[Statement]:
    """The lines take turns, so that a small count still spreads over them."""
    chooser = random.Random(f"{machine.target} {seed}")
    lines = (line.removeprefix(f"{machine.target}: ")
             for line in (FRAGMENTS / f"{machine.runner}.txt").read_text().splitlines())
    fragments = [line for line in lines if not re.match(r"[a-z]\w+: ", line)]
    chooser.shuffle(fragments)
    statements = []
    for number in range(count):
        chosen = [fragments[number % len(fragments)],
                  *chooser.sample(fragments, chooser.choice((0, 0, 1, 1, 2)))]
        chooser.shuffle(chosen)
        statements.append(Builder(machine, chooser).statement(chosen))
    return statements
