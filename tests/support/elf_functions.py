"""Spells asm funcs in the system assembler's syntax, so that llvm-mc can read the same lines."""
import os
from pathlib import Path

from toolchains import MACHINES, succeed

TARGETS = ("x86_64", "x86", "aarch64", "thumb", "arm", "riscv64", "riscv32")


def lines_of(body: str) -> list[str]:
    return [line.strip() for line in body.replace(";", "\n").splitlines() if line.strip()]


def asm_func(machine: str, prototype: str, body: str, heading: str = "") -> str:
    """`body` has a newline or `;` between its lines."""
    quoted = "".join('        "' + line.replace("{", "{{").replace("}", "}}") + '"\n'
                     for line in lines_of(body))
    return (f"asm func {prototype}\n{{\n    [{machine}] {heading}\n{quoted}"
            '    [else] unavailable "not needed"\n}\n')


def build_object(machine: str, source: Path) -> Path:
    output = source.with_suffix(".inlay.o")
    succeed(os.environ["INLAY"], "build", "--target", MACHINES[machine].target, source,
            "-o", output)
    return output
