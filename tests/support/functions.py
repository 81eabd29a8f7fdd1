"""Runs the checks for whole functions on assembler text, through describe_functions."""
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Row(NamedTuple):
    offset: int
    base: str
    distance: int
    kept: dict[str, str]


@dataclass
class Description:
    places: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)

    def row_at(self, offset: int) -> Row:
        start, address, *kept = [row.split() for row in self.rows
                                 if int(row.split()[0]) <= offset][-1]
        base = address.replace("-", "+").partition("+")[0]
        return Row(int(start), base, int(address[len(base):]),
                   {item.partition("=")[0]: item.partition("=")[2] for item in kept})


def describe(functions: Mapping[str, str]) -> dict[str, Description]:
    """Each text is a line `TARGET ABI RESULT PARAMETER...`, and then the body."""
    text = "\f".join(f"{name} {function}" for name, function in functions.items())
    output = subprocess.run([os.environ["INLAY_DESCRIBE_FUNCTIONS"]], input=text, text=True,
                            stdout=subprocess.PIPE, check=True, timeout=300).stdout
    descriptions: dict[str, Description] = {}
    current = Description()
    for line in output.splitlines():
        kind, _, rest = line.partition(" ")
        if kind == "@":
            current = descriptions[rest] = Description()
        else:
            lists = {"pass": current.places, "finding": current.findings, "row": current.rows}
            lists[kind].append(rest)
    assert descriptions.keys() == functions.keys()
    return descriptions
