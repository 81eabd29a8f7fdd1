#!/usr/bin/env python3
"""GNU as as an oracle, and the instructions of real binaries as text for it and for inlay.

usage: instructions.py TARGET BINARY [att|intel]

Instructions that name an address are left out, and so are those that GNU as will not take back.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOOL_PREFIX = {"x86_64": "x86_64-linux-gnu-", "x86": "i686-linux-gnu-"}
HEADER: dict[str, list[str]] = {"att": [], "intel": [".intel_syntax noprefix"]}
# Undecodable bytes, lone prefixes, padding, and the disassembler's name for no index.
UNWANTED = re.compile(r"\(bad\)|^\.|^(rex|data16|addr32|[c-gs]s |nop)|[er]iz|undefined")


def assembler(target: str, source: Path, output: Path) -> list[str]:
    """The command that runs GNU as."""
    return [TOOL_PREFIX[target] + "as", str(source), "-o", str(output)]


def assemble(target: str, source: Path, output: Path) -> None:
    """Run GNU as, and leave the bytes of .text in `output`."""
    subprocess.run(assembler(target, source, output), check=True, capture_output=True)
    copy = [TOOL_PREFIX[target] + "objcopy", "-O", "binary", "-j", ".text", str(output)]
    subprocess.run(copy, check=True)


def refused_lines(target: str, lines: list[str]) -> set[int]:
    """The indices of the lines about which GNU as gives an error or a warning."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "all.s")
        source.write_text("\n".join(lines) + "\n")
        command = assembler(target, source, Path(folder, "all.o"))
        errors = subprocess.run(command, capture_output=True, text=True).stderr
    return {int(number) - 1 for number in re.findall(r"all\.s:(\d+):", errors)}


def instructions(target: str, binary: str | Path, syntax: str = "att",
                 distinct: bool = False) -> list[str]:
    """HEADER[syntax], then a line for each instruction, or for each different one."""
    command = [TOOL_PREFIX[target] + "objdump", "-d", "-j", ".text", "--no-show-raw-insn",
               "--no-addresses", "-M", syntax, str(binary)]
    dump = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    lines = [line.partition("#")[0].strip() for line in dump.splitlines()
             if line.startswith("\t") and "<" not in line]
    if distinct:
        lines = list(dict.fromkeys(lines))
    lines = HEADER[syntax] + [line for line in lines if line and not UNWANTED.search(line)]
    while refused := refused_lines(target, lines):
        lines = [line for index, line in enumerate(lines) if index not in refused]
    return lines


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in TOOL_PREFIX:
        sys.exit(__doc__)
    print("\n".join(instructions(sys.argv[1], sys.argv[2], (sys.argv[3:] or ["att"])[0])))
