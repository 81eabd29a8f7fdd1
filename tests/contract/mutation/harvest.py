"""Takes the statements out of a C or C++ file, with GCC's word on their operands.

Each statement of the preprocessed text is replaced by a probe, whose constant operands make GCC
print each operand's size, class and value, and the distance between any two addresses.
"""
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Optional

from toolchains import attempt

from .machines import X86, Machine, plain_letters
from .placing import LOCAL_SLOT, is_address
from .statement import TYPES, Operand, Statement

STRING = r'"(?:[^"\\\n]|\\.)*"'
START = re.compile(STRING + r"|'(?:[^'\\\n]|\\.)+'|\b(?:__)?asm(?:__)?\b([\w\s]*)\(")
TOKEN = re.compile(STRING + r"|'(?:[^'\\]|\\.)+'|(?<=\w)::(?=\w)|[(),:?]")
OPERAND = re.compile(rf"\s*(?:\[\s*(\w+)\s*\])?((?:\s*{STRING})+)\s*(\(.*\))\s*", re.DOTALL)
# What needs the rest of a program or a kernel, or would change how other statements assemble.
BEYOND_REACH = re.compile(
    r"\b(?:syscall|sysenter|svc|swi|ecall|ebreak|hlt|int|wrpkru|wr[fg]sbase|tail|setend|wf[ie])\b|"
    r"\b(?:call[lq]?|blx?|jal|jmp|b)\s+[A-Za-z_*]|%%[c-gs]s\b|@[A-Za-z]{3}|"
    r"(?:^|[\s;:])\.(?!L|byte|word|long|quad|ins[nt]|rept|irp|endr|(?:p2|b)?align)[a-z]",
    re.IGNORECASE)
COPY = re.compile(r"_copy\d*\W*$")  # what --fix makes of an input that is changed
UNKNOWN = 0x7abcdef
KINDS = {1: "integer", 2: "integer", 3: "integer", 4: "integer", 5: "pointer", 8: "float",
         -1: "vector"}


class Spelled(NamedTuple):
    name: str
    constraint: str
    expression: str


class Found(NamedTuple):
    start: int
    end: int
    qualifiers: str
    template: str
    operands: list[Spelled]
    clobbers: tuple[str, ...]


def string_value(text: str) -> str:
    return "".join(piece[1:-1].encode().decode("unicode_escape")
                   for piece in re.findall(STRING, text))


def split_sections(text: str, start: int) -> tuple[list[list[str]], int]:
    """What stands between the colons and commas, and where the closing parenthesis ends."""
    sections: list[list[str]] = [[]]
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0 or (not depth and token[0] in (",", ":")):
            if item := text[start:token.start()].strip():
                sections[-1].append(item)
            start = token.end()
            if depth < 0:
                break
            sections += [[]] if token[0] == ":" else []
    return sections, start


def find_statements(text: str) -> Iterator[Found]:
    """Only extended asm."""
    for start in START.finditer(text):
        sections, end = ([], 0) if start[1] is None else split_sections(text, start.end())
        if len(sections) < 2:
            continue
        template, outputs, inputs, clobbers, *_ = sections + [[], []]
        matches = filter(None, map(OPERAND.fullmatch, outputs + inputs))
        yield Found(start.start(), end, start[1], string_value(template[0]),
                    [Spelled(each[1], string_value(each[2]), each[3]) for each in matches],
                    tuple(string_value(each).lstrip("%") for each in clobbers))


def is_memory(machine: Machine, spelled: Spelled) -> bool:
    return Operand("", "", plain_letters(machine, spelled.constraint), "", 0).is_memory


def probe(machine: Machine, number: int, found: Found) -> str:
    """A line of output for each operand."""
    def if_known(value: str) -> str:
        return f"__builtin_constant_p({value}) && (int)({value}) == ({value}) ? " \
               f"(int)({value}) : {UNKNOWN}"

    def as_number(spelled: Spelled) -> str:
        if is_memory(machine, spelled):
            return f"(long)&{spelled.expression}"
        value = spelled.expression
        return (f"({{ __typeof__({value} + 0) v_ = {value}; long n_ = 0; __builtin_memcpy(&n_, "
                f"(void *)&v_, sizeof v_ < sizeof n_ ? sizeof v_ : sizeof n_); n_; }})")

    numbers = [f"long n{index}_ = {as_number(each)};" for index, each in enumerate(found.operands)]
    lines = [f'__asm__ volatile("probe {number}" :);']
    for index, spelled in enumerate(found.operands):
        value = spelled.expression
        is_unsized = re.search(r"\[\s*\]", value)
        facts = ["0" if is_unsized else f"sizeof {value}",
                 "0" if is_unsized else f"sizeof {value} == sizeof(0, {value}) ? "
                                        f"__builtin_classify_type({value}) : 0",
                 if_known(f"n{index}_"),
                 *(if_known(f"n{index}_ - n{other}_") for other in range(index))]
        template = " ".join(f"%{place}" for place in range(len(facts)))
        constants = ", ".join(f'"n"({fact})' for fact in facts)
        lines.append(f'__asm__ volatile("facts {template}" : : {constants});')
    return f"({{ {' '.join(numbers + lines)} }})"


def pinned_register(text: str, found: Found, spelled: Spelled) -> str:
    name = re.escape(spelled.expression.strip("() "))
    function = text[max(text.rfind("\n}", 0, found.start), text.rfind("void ", 0, found.start) - 1,
                        0):found.start]
    pins = re.findall(rf'\b{name}\s+(?:__)?asm(?:__)?\s*\(\s*"%?(\w+)"', function)
    return str(pins[-1]) if pins else ""


def make_operand(machine: Machine, spelled: Spelled, facts: list[int],
                 earlier: list[Operand]) -> Operand:
    size, kind, value, *distances = facts
    letters = plain_letters(machine, spelled.constraint)
    name = f"o{len(earlier)}"
    operand = Operand(name, "".join(re.findall("[=+]", spelled.constraint)[:1]), letters,
                      KINDS.get(kind, "bytes"), size, "&" in spelled.constraint,
                      is_scratch=bool(COPY.search(spelled.expression)))
    if letters.isdigit():
        operand = operand._replace(letters="", tie=f"o{letters}")
    if value != UNKNOWN and operand.is_read and not operand.is_memory and kind in range(1, 6):
        return operand._replace(constant=value, kind="integer")
    if not is_address(operand):
        return operand
    for other, distance in zip(earlier, distances):
        if distance != UNKNOWN and other.base and not other.is_local:
            return operand._replace(base=other.base, offset=other.offset + distance)
    is_local = (isinstance(machine, X86) and operand.is_memory and operand.type in TYPES and
                size <= LOCAL_SLOT and bool(re.fullmatch(r"[(\s]*\w+[)\s]*", spelled.expression)))
    return operand._replace(base="object_" + name, is_local=is_local)


def make_statement(machine: Machine, text: str, found: Found,
                   facts: list[list[int]]) -> Optional[Statement]:
    if "goto" in found.qualifiers or len(facts) != len(found.operands):
        return None
    names = {spelled.name: number for number, spelled in enumerate(found.operands)}
    operands: list[Operand] = []
    for spelled, known in zip(found.operands, facts):
        constraint = re.sub(r"\[(\w+)\]", lambda name: str(names[name[1]]), spelled.constraint)
        operand = make_operand(machine, spelled._replace(constraint=constraint), known, operands)
        operands.append(operand._replace(register=pinned_register(text, found, spelled)))
    template = re.sub(r"%%|%([a-zA-Z]?)(?:(\d+)|\[(\w+)\])", lambda use: use[0] if use[0] == "%%"
                      else f"%{use[1]}[o{use[2] or names.get(use[3])}]", found.template)
    known_names = {operand.name for operand in operands}
    if (any(each.type not in TYPES and not each.is_memory for each in operands) or
            not known_names.issuperset(re.findall(r"\[(o\d+|oNone)\]", template))):
        return None
    return Statement(template, tuple(operands), found.clobbers, "volatile" in found.qualifiers,
                     any(each.size == 32 and not each.is_memory for each in operands))


def compile_probes(command: Sequence[str], pieces: list[str], probes: list[str], path: Path) -> str:
    """A probe that does not compile, as for a structure in a register, is left out."""
    while True:
        path.write_text("".join(f'{piece}\n# 1 "probe{number}"\n{each}\n# 1 "rest"\n'
                                for number, (piece, each) in enumerate(zip(pieces, probes + [""]))))
        run = attempt(*command, "-w", "-O1", "-S", "-fkeep-inline-functions",
                      "-fkeep-static-functions", path, "-o", "-")
        refused = set(map(int, re.findall(r"^probe(\d+):[\d:]+ error", run.stderr, re.MULTILINE)))
        if not refused:
            return run.stdout
        probes = ["" if number in refused else each for number, each in enumerate(probes)]


def harvest(machine: Machine, command: Sequence[str], text: str,
            folder: Path) -> list[tuple[str, Optional[Statement]]]:
    """Each statement of preprocessed text, after the text that leads up to it. It is None if it has
    labels, an operand of a type that the harness lacks, or is never compiled."""
    text = re.sub(r"\b(?:__)?always_inline(?:__)?\b", "", text)
    founds = list(find_statements(text))
    if not founds:
        return []
    edges = [0, *itertools.chain(*((found.start, found.end) for found in founds)), len(text)]
    pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2])]
    assembly = compile_probes(command, pieces, [probe(machine, number, found)
                                                for number, found in enumerate(founds)],
                              folder / ("probes.ii" if "++" in command[0] else "probes.i"))
    facts: dict[int, list[list[int]]] = {}
    for printed in re.split(r"^\s*probe ", assembly, flags=re.MULTILINE)[1:]:
        facts.setdefault(int(printed.split()[0]),
                         [list(map(int, re.findall(r"-?\d+", line)))
                          for line in re.findall(r"^\s*facts (.*)", printed, re.MULTILINE)])
    return [(pieces[number],
             make_statement(machine, text, found, facts[number]) if number in facts else None)
            for number, found in enumerate(founds)]
