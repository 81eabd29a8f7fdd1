#!/usr/bin/env python3
"""GNU as as an oracle, and the instructions of real binaries as text for it and for inlay.

usage: instructions.py TARGET BINARY [intel]

Instructions that name an address are left out, and so are those that GNU as will not take back.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Tools(NamedTuple):
    prefix: str
    libc: str  # a target with none of its own has that of its relative
    flags: str  # with which GNU as takes what the binaries hold
    llvm_flags: str
    comment: str = "#"
    header: tuple[str, ...] = ()


ARM = Tools("arm-linux-gnueabihf-", "/usr/arm-linux-gnueabihf/lib/libc.so.6",
            "-march=armv7-a+idiv -mfpu=neon-vfpv4", "-mattr=+neon,+vfp4,+hwdiv,+hwdiv-arm",
            "[@;]", (".syntax unified",))
RISCV = Tools("riscv64-linux-gnu-", "/usr/riscv64-linux-gnu/lib/libc.so.6", "", "")
TOOLS = {
    "x86_64": Tools("x86_64-linux-gnu-", "/usr/lib/x86_64-linux-gnu/libc.so.6", "",
                    "-triple=x86_64"),
    "x86": Tools("i686-linux-gnu-", "/usr/i686-linux-gnu/lib/libc.so.6", "", "-triple=i686"),
    "aarch64": Tools("aarch64-linux-gnu-", "/usr/aarch64-linux-gnu/lib/libc.so.6",
                     "-march=armv8.5-a+crypto+sha3+fp16", "-triple=aarch64 -mattr=+v8.5a", "//"),
    "thumb": ARM._replace(flags=f"-mthumb {ARM.flags}",
                          llvm_flags=f"-triple=thumbv7a {ARM.llvm_flags}"),
    "arm": ARM._replace(llvm_flags=f"-triple=armv7a {ARM.llvm_flags}"),
    "riscv64": RISCV._replace(flags="-march=rv64g", llvm_flags="-triple=riscv64 -mattr=+m,+a,+d"),
    "riscv64gc": RISCV._replace(flags="-march=rv64gc",
                                llvm_flags="-triple=riscv64 -mattr=+m,+a,+d,+c"),
    "riscv32": RISCV._replace(flags="-march=rv32g", llvm_flags="-triple=riscv32 -mattr=+m,+a,+d"),
}
# Undecodable bytes, lone prefixes, padding, the disassembler's name for no index, and Thumb's IT,
# whose block does not survive the removal of lines.
UNWANTED = re.compile(r"\(bad\)|^\.|^(rex|data16|addr32|[c-gs]s |nop|it[te]*\s|udf)|[er]iz|"
                      r"\bpc\b|undefined")


def syntaxes(target: str) -> list[str]:
    """The empty name is the default syntax."""
    return ["", "intel"] if target.startswith("x86") else [""]


def assembler(target: str, source: Path, output: Path) -> list[str]:
    """The command that runs GNU as."""
    return [TOOLS[target].prefix + "as", *TOOLS[target].flags.split(), str(source),
            "-o", str(output)]


def assemble(target: str, source: Path, output: Path) -> None:
    """Run GNU as, and leave the bytes of .text in `output`."""
    subprocess.run(assembler(target, source, output), check=True, capture_output=True)
    copy = [TOOLS[target].prefix + "objcopy", "-O", "binary", "-j", ".text", str(output)]
    subprocess.run(copy, check=True)


def refused_lines(target: str, lines: list[str]) -> set[int]:
    """The indices of the lines about which GNU as gives an error or a warning."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "all.s")
        source.write_text("\n".join(lines) + "\n")
        command = assembler(target, source, Path(folder, "all.o"))
        errors = subprocess.run(command, capture_output=True, text=True).stderr
    return {int(number) - 1 for number in re.findall(r"all\.s:(\d+):", errors)}


def instructions(target: str, binary: str | Path, syntax: str = "",
                 distinct: bool = False) -> list[str]:
    """The directives that the text needs, then each instruction, or each different one."""
    tools = TOOLS[target]
    option = "force-thumb" if tools.libc == ARM.libc else syntax
    command = [tools.prefix + "objdump", "-d", "-j", ".text", "--no-show-raw-insn",
               "--no-addresses", *(["-M", option] if option else []), str(binary)]
    dump = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    if target == "arm":
        dump = re.sub(r"\.[wn]\t", "\t", dump)
    comment = re.compile(tools.comment + ".*")
    lines = [comment.sub("", line).strip() for line in dump.splitlines()
             if line.startswith("\t") and "<" not in line]
    if distinct:
        lines = list(dict.fromkeys(lines))
    header = [".intel_syntax noprefix"] if syntax else list(tools.header)
    lines = header + [line for line in lines if line and not UNWANTED.search(line)]
    while refused := refused_lines(target, lines):
        lines = [line for index, line in enumerate(lines) if index not in refused]
    return lines


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in TOOLS or sys.argv[3:] not in ([], ["intel"]):
        sys.exit(__doc__)
    print("\n".join(instructions(sys.argv[1], sys.argv[2], "".join(sys.argv[3:]))))
