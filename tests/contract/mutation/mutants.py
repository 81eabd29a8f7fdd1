"""Every way to drop one element of a statement's contract."""
import re
from collections.abc import Iterator
from typing import Optional

from .machines import Machine
from .placing import is_flag
from .statement import REFERENCE, Operand, Statement

ELEMENTS = ("register clobber", '"cc"', '"memory"', "&", "+ to =", "output to input",
            "memory operand", "tied input", "volatile", "red-zone skip")
RED_ZONE_SKIP = re.compile(r"(?:(?:add|sub)q?\s+\$-?128|leaq?\s+-?128\(%%rsp\)),\s*%%rsp")


def replacing(statement: Statement, changes: dict[Operand, Optional[Operand]]) -> Statement:
    operands = (changes.get(operand, operand) for operand in statement.operands)
    return statement._replace(operands=tuple(operand for operand in operands if operand))


def renaming(statement: Statement, old: str, new: str) -> Statement:
    return statement._replace(template=statement.template.replace(f"[{old}]", f"[{new}]"))


def as_input(statement: Statement, output: Operand) -> Statement:
    """An input that was tied to it takes its place."""
    source = statement.source_of(output) or output
    moved = source._replace(mode="", is_early=False, tie="", letters=output.letters,
                            register=output.register)
    return renaming(replacing(statement, {output: None, source: moved}), output.name, source.name)


def without_memory_operand(machine: Machine, statement: Statement, operand: Operand) -> Statement:
    """If the template uses it, a pointer takes its place."""
    if f"[{operand.name}]" not in statement.template:
        return replacing(statement, {operand: None})
    pointer = Operand(operand.name, "", "r", "pointer", machine.word, base=operand.base,
                      offset=operand.offset)
    template = REFERENCE.sub(lambda found: found[0] if found[2] != operand.name else
                             machine.print_memory(f"%[{operand.name}]", 8 * (found[1] == "H")),
                             statement.template)
    return replacing(statement, {operand: pointer})._replace(template=template)


def mutants(machine: Machine, statement: Statement) -> Iterator[tuple[str, Statement]]:
    """Each with one of ELEMENTS."""
    for clobber in dict.fromkeys(statement.clobbers):
        rest = tuple(other for other in statement.clobbers if other != clobber)
        yield (f'"{clobber}"' if clobber in ("cc", "memory") else "register clobber",
               statement._replace(clobbers=rest))
    for operand in statement.operands:
        if operand.is_early:
            yield "&", replacing(statement, {operand: operand._replace(is_early=False)})
        if operand.mode == "+":
            yield "+ to =", replacing(statement, {operand: operand._replace(mode="=")})
        if operand.mode and not is_flag(operand):
            yield "output to input", as_input(statement, operand)
        if operand.is_memory and not operand.is_local:
            yield "memory operand", without_memory_operand(machine, statement, operand)
        if operand.tie:
            yield "tied input", renaming(replacing(statement, {operand: None}), operand.name,
                                         operand.tie)
    if statement.is_volatile and statement.outputs:
        yield "volatile", statement._replace(is_volatile=False)
    if RED_ZONE_SKIP.search(statement.template):
        template = RED_ZONE_SKIP.sub("", statement.template)
        yield "red-zone skip", statement._replace(template=template)
