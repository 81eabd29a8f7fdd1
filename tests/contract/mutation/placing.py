"""Gives operands registers in the ways that a compiler may, and fills in the template."""
import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, Optional

from .machines import X86, Machine, Place, Register
from .statement import REFERENCE, Operand, Statement, Unsupported

LOCAL_SLOT = 32  # bytes of the frame for each local variable
Places = dict[str, Place]  # by operand; a memory operand has that of its address


class Placement(NamedTuple):
    places: Places
    text: str
    choice: tuple[str, ...] = ()  # what sets it apart: two operands, or an operand and a register
    equal: Optional[tuple[Operand, Operand]] = None  # inputs that it needs to have one value


def frame_offset(operand: Operand) -> int:
    return LOCAL_SLOT * int(operand.name[1:])


def is_flag(operand: Operand) -> bool:
    return operand.letters.startswith("@cc")


@functools.lru_cache(maxsize=1 << 16)
def overlap(first: Place, second: Place) -> bool:
    return any(a.overlaps(b) for a in first for b in second)


class Placer:
    def __init__(self, machine: Machine, statement: Statement) -> None:
        self.machine = machine
        self.statement = statement
        self.clobbered = tuple(machine.named(name) for name in statement.clobbers
                               if name not in ("cc", "memory"))
        words = set(re.findall(r"\w+", REFERENCE.sub("", statement.template)))
        self.mentioned = tuple(sorted({machine.names[word] for word in words
                                       if word in machine.names}))
        self.allowed = {operand: self.find_allowed(operand) for operand in statement.operands
                        if self.needs_register(operand)}

    def needs_register(self, operand: Operand) -> bool:
        if operand.is_memory:
            return not operand.is_local and f"[{operand.name}]" in self.statement.template
        is_constant = operand.constant is not None and not operand.mode
        return not operand.tie and (not is_constant or bool(self.by_letters(operand)))

    def by_letters(self, operand: Operand) -> list[Place]:
        if operand.is_memory:
            return self.machine.places("r", self.machine.word)
        if is_flag(operand):
            return self.machine.places("q", 1)
        return [place for letter in re.findall("@?.", operand.letters)
                for place in self.machine.places(letter, operand.size)]

    def find_allowed(self, operand: Operand) -> list[Place]:
        """Those that the template names come last."""
        places = self.by_letters(operand)
        if operand.register:
            pinned = self.machine.named(operand.register)
            places = [place for place in places if place[0].start == pinned.start]
        if not places:
            raise Unsupported("a constraint that the harness does not place")
        return sorted((place for place in places if not overlap(place, self.clobbered)),
                      key=lambda place: overlap(place, self.mentioned))

    def is_written(self, operand: Operand) -> bool:
        return bool(operand.mode) and not operand.is_memory

    def may_share(self, first: Operand, second: Operand) -> bool:
        """Whatever their values are."""
        output, other = (first, second) if self.is_written(first) else (second, first)
        return (self.is_written(output) and not self.is_written(other) and not output.is_early and
                not is_flag(output) and not self.statement.source_of(output))

    def complete(self, chosen: dict[Operand, Place]) -> Optional[Places]:
        """Places the other operands, each apart from all if it can be."""
        for operand in sorted(self.allowed, key=lambda each: len(self.allowed[each])):
            if operand in chosen:
                continue
            taken = tuple(itertools.chain(*chosen.values()))
            barred = tuple(itertools.chain(*(place for other, place in chosen.items()
                                             if not self.may_share(operand, other))))
            place = next((place for avoided in (taken, barred) for place in self.allowed[operand]
                          if not overlap(place, avoided)), None)
            if not place:
                return None
            chosen[operand] = place
        places = {operand.name: place for operand, place in chosen.items()}
        return places | {operand.name: places[operand.tie] for operand in self.statement.operands
                         if operand.tie}

    def print_operand(self, places: Places, modifier: str, name: str) -> str:
        machine = self.machine
        operand = next(each for each in self.statement.operands if each.name == name)
        if operand.is_memory and modifier == "z":
            return X86.suffixes[operand.size]
        if operand.is_memory:
            offset = 8 * (modifier == "H") + (frame_offset(operand) if operand.is_local else 0)
            base = machine.stack_pointer if operand.is_local else places[name][0]
            return machine.print_memory(base.name, offset)
        if name in places:
            return machine.print_register(places[name], modifier, operand)
        assert operand.constant is not None
        return machine.print_constant(operand.constant, modifier)

    def fill(self, places: Places) -> str:
        """`%=` stays for the assembling to number. A flag output is put in a byte register."""
        template = self.statement.template
        if isinstance(self.machine, X86):
            template = re.sub(r"(?<!%)\{([^|}]*)[^}]*\}", r"\1", template)
        template += "".join(f"\nset{output.letters[3:]} %b[{output.name}]"
                            for output in self.statement.outputs if is_flag(output))
        try:
            return re.sub(r"%([%{|}])|" + REFERENCE.pattern, lambda found: found[1] or
                          self.print_operand(places, found[2], found[3]), template)
        except (KeyError, IndexError, ValueError) as error:
            raise Unsupported("a modifier that the harness does not print") from error

    def sharing(self, output: Operand, other: Operand) -> Iterator[Placement]:
        """One placement with both in a register, if there is any."""
        source = self.statement.source_of(output)
        if source and not may_be_equal(self.machine, source, other):
            return
        pairs = ((first, second) for first in self.allowed[output] for second in self.allowed[other]
                 if (first == second if source else overlap(first, second)))
        for first, second in pairs:
            if places := self.complete({output: first, other: second}):
                yield Placement(places, self.fill(places), (output.name, other.name),
                                (source, other) if source else None)
                return

    def borrowing(self, operand: Operand, register: Register) -> Iterator[Placement]:
        """One placement with the operand in a register that the template names."""
        for place in self.allowed[operand]:
            if overlap(place, (register,)) and (places := self.complete({operand: place})):
                yield Placement(places, self.fill(places), (operand.name, register.name))
                return

    def placements(self) -> list[Placement]:
        """The first keeps everything apart."""
        places = self.complete({})
        if places is None:
            raise Unsupported("too few registers")
        found = [Placement(places, self.fill(places))]
        for output, other in itertools.product(self.allowed, repeat=2):
            if self.is_written(output) and not (output.is_early or is_flag(output) or
                                                self.is_written(other)):
                found += self.sharing(output, other)
        for operand, register in itertools.product(self.allowed, self.mentioned):
            if len(self.allowed[operand]) > 1:
                found += self.borrowing(operand, register)
        return found


def is_address(operand: Operand) -> bool:
    return operand.is_memory or operand.kind == "pointer"


def may_be_equal(machine: Machine, first: Operand, second: Operand) -> bool:
    sizes = {machine.word if is_address(each) else each.size for each in (first, second)}
    if len(sizes) > 1:
        return False
    if is_address(first) and is_address(second):
        return first.base != second.base or first.offset == second.offset
    if is_address(first) or is_address(second):
        return first.constant is None and second.constant is None
    return first.constant is None or second.constant is None or first.constant == second.constant
