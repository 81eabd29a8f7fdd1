"""A GNU asm statement apart from the program that it came from, and its spelling as C."""
import functools
import json
import re
from typing import NamedTuple, Optional

# A modifier and a name. Templates refer to operands only by name, so that one can be taken out.
REFERENCE = re.compile(r"%([a-zA-Z]?)\[(\w+)\]")
PRELUDE = """\
typedef unsigned char integer1; typedef unsigned short integer2; typedef unsigned integer4;
typedef unsigned long long integer8; typedef float float4; typedef double float8;
typedef char *pointer4, *pointer8; typedef int vector8 __attribute__((vector_size(8)));
typedef int vector16 __attribute__((vector_size(16)));
typedef int vector32 __attribute__((vector_size(32))); extern void *volatile sink;
"""
TYPES = frozenset(re.findall(r"\b[a-z]+\d+\b", PRELUDE))


class Unsupported(Exception):
    """The harness cannot run a statement. The argument says why."""


@functools.cache
def means_memory(letters: str) -> bool:
    return bool(re.fullmatch(r"(?:[moQV<>]|U[a-z]+)+", letters) or letters == "@A")


class Operand(NamedTuple):
    name: str
    mode: str  # "=", "+", or empty for an input
    letters: str  # the constraint without its modifiers; empty if it is tied
    kind: str  # "integer", "pointer", "float", "vector" or "bytes"
    size: int  # zero for an array of unknown length
    is_early: bool = False
    tie: str = ""  # the name of an output
    register: str = ""  # that of a register variable
    constant: Optional[int] = None
    base: str = ""  # the object that a pointer or a memory operand leads into
    offset: int = 0
    is_local: bool = False  # a memory operand that is a variable in the function's frame
    is_scratch: bool = False  # an output that C never reads

    @property
    def is_memory(self) -> bool:
        return means_memory(self.letters)

    @property
    def is_read(self) -> bool:
        return self.mode != "="

    @property
    def type(self) -> str:
        return f"{self.kind}{self.size}"


class Statement(NamedTuple):
    template: str
    operands: tuple[Operand, ...]
    clobbers: tuple[str, ...]
    is_volatile: bool
    is_wide: bool = False  # its function may use AVX

    @property
    def outputs(self) -> list[Operand]:
        return [operand for operand in self.operands if operand.mode]

    @property
    def inputs(self) -> list[Operand]:
        return [operand for operand in self.operands if not operand.mode]

    def source_of(self, operand: Operand) -> Optional[Operand]:
        """The operand that gives this one's register its value on entry."""
        if operand.is_read:
            return operand
        return next((other for other in self.operands if other.tie == operand.name), None)


def value_in_c(operand: Operand) -> str:
    address = f"{operand.base} + {operand.offset}" if operand.offset else operand.base
    if operand.is_memory and not operand.is_local:
        if operand.type in TYPES:
            return f"*({operand.type} *)({address})"
        return f"*(char (*)[{operand.size or ''}])({address})"
    if operand.constant is not None:
        return f"({operand.type}){operand.constant}"
    return address if operand.kind == "pointer" else f"given_{operand.name}"


def is_variable(operand: Operand) -> bool:
    return operand.is_local if operand.is_memory else bool(operand.mode or operand.register)


def operand_in_c(statement: Statement, operand: Operand) -> str:
    letters = operand.letters.replace("@A", "A").replace("@Q", "Q")
    if operand.tie:
        letters = str([output.name for output in statement.outputs].index(operand.tie))
    value = operand.name if is_variable(operand) else value_in_c(operand)
    return f'[{operand.name}] "{operand.mode}{"&" * operand.is_early}{letters}"({value})'


def asm_in_c(statement: Statement) -> str:
    outputs, inputs = (", ".join(operand_in_c(statement, operand) for operand in group)
                       for group in (statement.outputs, statement.inputs))
    clobbers = ", ".join(map(json.dumps, statement.clobbers))
    return (f"asm{' volatile' * statement.is_volatile}({json.dumps(statement.template)} : "
            f"{outputs} : {inputs} : {clobbers});")


def function_in_c(statement: Statement, name: str) -> str:
    """One line. Its parameters give the values, and it uses the outputs."""
    parameters = {}
    before, after = [], []
    for operand in statement.operands:
        value = value_in_c(operand)
        if value.startswith("given_"):
            parameters[value] = operand.type
        elif operand.base:
            parameters[operand.base] = "char *"
        if is_variable(operand):
            pin = f' asm("{operand.register}")' if operand.register else ""
            before.append(f"{'register ' * bool(pin)}{operand.type} {operand.name}{pin} = {value};")
            if operand.mode and not operand.is_scratch:
                after.append(f"*({operand.type} *)sink = {operand.name};")
    attribute = '__attribute__((target("avx2"))) ' * statement.is_wide
    declared = ", ".join(f"{kind} {each}" for each, kind in parameters.items()) or "void"
    body = " ".join([*before, asm_in_c(statement), *after])
    return f"{attribute}void {name}({declared}) {{ {body} }}\n"
