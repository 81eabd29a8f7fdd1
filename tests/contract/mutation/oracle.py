"""Whether runs of a statement show that it breaks its contract.

A contract makes two promises. Nothing changes but what it gives away. And the results depend only
on the inputs: not on other registers, on undeclared memory, on the choice of registers, nor,
without `volatile`, on when the statement runs.
"""
import copy
import random
from collections.abc import Iterable, Iterator
from typing import Optional

from .machines import MEMORY, MEMORY_ADDRESS, MEMORY_SIZE, STATUS, Machine, Place, span
from .placing import Placement, Places, frame_offset, is_address, is_flag
from .running import Runner
from .statement import Operand, Statement, Unsupported

# Memory holds the statement's own stack, the function's frame, and then a slot for each object.
STACK_TOP, FIRST_SLOT, SLOT_SIZE, SLOT_MARGIN = 1024, 2048, 512, 64
ALL_MEMORY = span(MEMORY + STACK_TOP, MEMORY_SIZE - STACK_TOP)
REGISTERS = span(0, MEMORY)
OWN_STACK = span(MEMORY, STACK_TOP)
# In the first trials all integers are equal, which suits counts, and lets comparisons succeed.
UNIFORM = (32, 0, 1)
TRIALS = 10
NOISE = [random.Random(seed).getrandbits(8 * (STATUS + 8)) for seed in range(TRIALS + 1)]
POINTER_AS_NUMBER = "a result depends on sharing, when a number equals a pointer"


class Trial:
    """The values that C hands to a statement and to its mutants."""

    def __init__(self, machine: Machine, statement: Statement, number: int) -> None:
        self.random = random.Random(f"{number} {statement.template}")
        self.number = number
        self.values = {operand.name: self.draw(operand) for operand in statement.operands}
        objects = dict.fromkeys(operand.base for operand in statement.operands
                                if operand.base and not operand.is_local)
        objects |= {"*" + operand.name: None for operand in statement.operands
                    if operand.is_memory and operand.kind == "pointer"}
        slots = range(FIRST_SLOT + SLOT_MARGIN, MEMORY_SIZE, SLOT_SIZE)
        if len(objects) > len(slots):
            raise Unsupported("too many objects")
        self.objects = dict(zip(objects, slots))
        self.noise = NOISE[number]
        self.memory = NOISE[number + 1] & ALL_MEMORY
        if number < len(UNIFORM) and UNIFORM[number] <= 1:
            words = UNIFORM[number].to_bytes(machine.word, "little") * (STATUS // machine.word)
            self.memory = int.from_bytes(words, "little") & ALL_MEMORY
        for operand in statement.operands:
            if operand.is_memory and (operand.is_local or operand.kind == "pointer"):
                value = (MEMORY_ADDRESS + self.objects["*" + operand.name]
                         if operand.kind == "pointer" else self.values[operand.name])
                mask = self.extent(operand)
                self.memory &= ~mask
                self.memory |= value << 8 * (MEMORY + self.position(operand)) & mask

    def draw(self, operand: Operand) -> int:
        bits = self.random.getrandbits(8 * min(operand.size, 64) or 1)
        if operand.kind != "integer":
            return bits
        if self.number < len(UNIFORM):
            return UNIFORM[self.number]
        if self.number == len(UNIFORM):
            return bits
        return self.random.choice((0, 1, -1, 16, 64, bits % 8, bits % 64, bits, bits, bits))

    def position(self, operand: Operand) -> int:
        if operand.is_local:
            return STACK_TOP + frame_offset(operand)
        return self.objects[operand.base] + operand.offset

    def extent(self, operand: Operand) -> int:
        size = min(operand.size or SLOT_SIZE - SLOT_MARGIN, MEMORY_SIZE)
        return span(max(MEMORY + self.position(operand), 0), size) & ALL_MEMORY

    def value(self, operand: Operand) -> int:
        if operand.constant is not None:
            return operand.constant
        if is_address(operand):
            return MEMORY_ADDRESS + self.position(operand)
        return self.values[operand.name]

    def with_equal(self, first: Operand, second: Operand) -> "Trial":
        trial = copy.copy(self)
        if is_address(first) and is_address(second):
            trial.objects = self.objects | {second.base: self.position(first) - second.offset}
            return trial
        if is_address(second) or second.constant is not None:
            first, second = second, first
        trial.values = self.values | {second.name: self.value(first)}
        return trial


def union(masks: Iterable[int]) -> int:
    whole = 0
    for mask in masks:
        whole |= mask
    return whole


def parts(place: Place, size: int) -> Iterator[tuple[int, int, int]]:
    """For each register of a value: its mask, and the bit that it starts at in each of the two."""
    for index, register in enumerate(place):
        done = index * register.size
        yield span(register.start, min(register.size, size - done)), 8 * register.start, 8 * done


class Broken(Exception):
    """The argument says what a run showed."""


class Experiment:
    def __init__(self, machine: Machine, runner: Runner, statement: Statement,
                 codes: dict[str, bytes]) -> None:
        self.machine, self.runner, self.statement, self.codes = machine, runner, statement, codes
        self.has_memory = "memory" in statement.clobbers
        self.is_volatile = statement.is_volatile or not statement.outputs
        self.in_registers = [output for output in statement.outputs if not output.is_memory]
        self.loose = OWN_STACK | machine.loose_bits << 8 * STATUS
        clobbered = [machine.named(name) for name in statement.clobbers
                     if name not in ("cc", "memory")]
        watched = machine.watched(statement.template, statement.is_wide)
        self.kept = (union(span(each.start, each.size) for each in watched) &
                     ~union(span(each.start, each.size) for each in clobbered))
        has_flags = "cc" in statement.clobbers
        self.kept_status = (machine.fixed_bits | (0 if has_flags else machine.condition_bits))

    def memory_of(self, trial: Trial, operands: Iterable[Operand]) -> int:
        return union(trial.extent(operand) for operand in operands if operand.is_memory)

    def entry(self, trial: Trial, places: Places, noise: int, memory: int) -> int:
        machine = self.machine
        registers = noise & REGISTERS
        stack: Place = (machine.stack_pointer,)
        given = [(stack, machine.word, MEMORY_ADDRESS + STACK_TOP)]
        for operand in self.statement.operands:
            if operand.name in places and (operand.is_read or operand.is_memory):
                # Compilers load a constant that is not negative with zeros above it.
                is_whole = operand.is_memory or (operand.constant is not None and
                                                 operand.constant >= 0)
                size = max(machine.word, 0 if operand.is_memory else operand.size)
                given.append((places[operand.name], size if is_whole else operand.size,
                              trial.value(operand)))
        for place, size, value in given:
            for mask, to, start in parts(place, size):
                registers ^= (registers ^ value >> start << to) & mask
        return noise & self.loose | memory | registers

    def check_changes(self, trial: Trial, places: Places, changed: int) -> None:
        written = union(span(register.start, register.size) for output in self.in_registers
                        for register in places[output.name])
        if changed & self.kept & ~written:
            raise Broken("a register changes")
        if changed >> 8 * STATUS & self.kept_status:
            raise Broken("a flag changes")
        if changed & span(MEMORY + STACK_TOP - self.machine.red_zone, self.machine.red_zone):
            raise Broken("the red zone changes")
        if changed & ALL_MEMORY & ~self.memory_of(trial, self.statement.outputs):
            if not self.has_memory:
                raise Broken("memory changes")
            if not self.is_volatile:
                raise Broken("memory changes in a statement that may be dropped")

    def results(self, trial: Trial, placement: Placement, noise: int, memory: int,
                is_checked: bool = True) -> Optional[list[int]]:
        """What C can see afterwards; None if the run does not end well."""
        before = self.entry(trial, placement.places, noise, memory)
        after = self.runner.run(self.codes[placement.text], before)
        if after is None:
            return None
        if is_checked:
            self.check_changes(trial, placement.places, before ^ after)
        seen = ALL_MEMORY if self.has_memory else self.memory_of(trial, self.statement.outputs)
        return [after & seen,
                *((after & mask) >> to for output in self.in_registers
                  if not output.is_scratch for mask, to, _ in
                  parts(placement.places[output.name], 1 if is_flag(output) else output.size))]

    def runs(self, trial: Trial, plain: Placement) -> bool:
        return self.results(trial, plain, trial.noise, trial.memory, False) is not None

    def left_in_arrays(self, trial: Trial, memory: int) -> int:
        """The bits of outputs of unknown length that are as they were: those need not be filled."""
        arrays = self.memory_of(trial, (each for each in self.statement.outputs if not each.size))
        return arrays & ~(memory ^ trial.memory)

    def try_states(self, trial: Trial, plain: Placement) -> Optional[list[int]]:
        """Returns the results, unless they vary by themselves."""
        expected = self.results(trial, plain, trial.noise, trial.memory)
        if expected is None:
            raise Broken("it faults or hangs")
        others = {"a result depends on a register or flag": (~trial.noise, trial.memory)}
        if trial.number % 2:
            others["a result depends on whether a register is zero"] = (0, trial.memory)
        if not self.has_memory:
            read = self.memory_of(trial, (each for each in self.statement.operands if each.is_read))
            others["a result depends on memory"] = (trial.noise, trial.memory ^ ALL_MEMORY ^ read)
        for complaint, (noise, memory) in others.items():
            found = self.results(trial, plain, noise, memory)
            if found and memory != trial.memory:
                found[0] ^= (found[0] ^ expected[0]) & self.left_in_arrays(trial, expected[0])
            if found == expected:
                continue
            if self.results(trial, plain, trial.noise, trial.memory) == expected:
                raise Broken(complaint)
            if not self.is_volatile:
                raise Broken("two runs from one state differ")
            return None
        return expected

    def try_placement(self, placement: Placement, plain: Placement,
                      outcomes: dict[Trial, Optional[list[int]]]) -> None:
        complaint = "a result depends on the choice of registers"
        if placement.equal and is_address(placement.equal[0]) != is_address(placement.equal[1]):
            complaint = POINTER_AS_NUMBER
        if placement.text not in self.codes:
            raise Broken(complaint)
        if placement.equal:
            trials = [trial.with_equal(*placement.equal) for trial in outcomes if outcomes[trial]]
            outcomes = {}
            for trial in trials:
                outcomes[trial] = self.results(trial, plain, trial.noise, trial.memory, False)
                if complaint == POINTER_AS_NUMBER and not outcomes[trial]:
                    break  # it is a count, and each further trial would hang too
        for trial, expected in outcomes.items():
            if expected and expected != self.results(trial, placement, trial.noise, trial.memory,
                                                     not placement.equal):
                raise Broken(complaint)

    def verdict(self, trials: list[Trial], plain: Placement, others: list[Placement]) -> str:
        """What a run shows to be wrong, or nothing. POINTER_AS_NUMBER gives way to all else."""
        verdict = ""
        try:
            outcomes = {trial: self.try_states(trial, plain) for trial in trials}
        except Broken as broken:
            return str(broken)
        if not all(outcomes.values()):
            return ""
        for placement in others:
            try:
                self.try_placement(placement, plain, outcomes)
            except Broken as broken:
                verdict = str(broken)
                if verdict != POINTER_AS_NUMBER:
                    break
        return verdict
