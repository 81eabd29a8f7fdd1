"""Text for assemblers that nobody wrote for the purpose: disassembly, and a compiler's output."""
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import instructions
from timing import run

PROJECT = Path(__file__).resolve().parent.parent
COMPILED_FOLDERS = ["base", "syntax", "assemble", "jit"]
COMPILER_FLAGS = {"x86_64": "", "x86": "", "aarch64": "", "thumb": "-mthumb", "arm": "-marm",
                  "riscv64gc": ""}
FASM_SIZES = {"XMMWORD": "DQWORD", "YMMWORD": "QQWORD", "ZMMWORD": "DQQWORD", "TBYTE": "TWORD"}


def drop_refused(commands: list[list[str]], source: Path, lines: list[str]) -> list[str]:
    """The lines that every command takes. They are left in `source`."""
    while True:
        source.write_text("\n".join(lines) + "\n")
        reports = [line.split(":") for command in commands
                   for line in run(command, (0, 1)).splitlines()]
        refused = {int(parts[1]) - 1 for parts in reports
                   if parts[0] == str(source) and parts[1].isdigit()}
        if not refused:
            return lines
        lines = [line for index, line in enumerate(lines) if index not in refused]


def with_private_names(text: str, suffix: str) -> str:
    """So that the output for several files can be joined. Strings and mnemonics stay."""
    private = set(re.findall(r"^(?:\t\.set\t)?([\w.]+)(?::|,| =)", text, re.MULTILINE)) - \
        set(re.findall(r"\.glob\w+\s+(\S+)", text))
    return re.sub(r'".*"|\n\t[\w.]+|(?<![%@\w])[\w.]+',
                  lambda word: word[0] + suffix * (word[0] in private), text)


def compiled(target: str, folder: Path) -> list[str]:
    """What GCC makes of part of this project, with a label for each function that it lacks."""
    prefix = instructions.TOOLS[target].prefix

    def compile_one(source: Path) -> str:
        text = subprocess.check_output(
            [prefix + "gcc", *COMPILER_FLAGS[target].split(), "-O1", "-fno-pic", "-S", "-o", "-",
             "-Isrc", "-Iinclude", str(source)], cwd=PROJECT, text=True)
        return with_private_names(text, f"_{source.parent.name}_{source.stem}")

    sources = sorted(path for name in COMPILED_FOLDERS
                     for path in (PROJECT / "src" / name).glob("*.c"))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        lines = "".join(pool.map(compile_one, sources)).splitlines()
    lines = [line for line in lines if not re.match(r"\s\.(comm|local|attribute)\s", line)]
    source, output = folder / "compiled.s", folder / "compiled.o"
    source.write_text("\n".join(lines) + "\n")
    run(instructions.assembler(target, source, output))
    missing = subprocess.check_output([prefix + "nm", "-uj", str(output)], text=True).split()
    return [*lines, ".text", ".p2align 4", *(f"{name}:" for name in missing)]


def fasm_text(lines: list[str]) -> str:
    """Lines of Intel syntax, with sizes as fasm spells them."""
    text = "use64\n" + "\n".join(lines) + "\n"
    return re.sub(r"(\w+) PTR", lambda size: FASM_SIZES.get(size[1], size[1]), text)


def taken_by_fasm(command: list[str], source: Path, lines: list[str]) -> list[str]:
    """It stops at its first error, so lines that differ only in their numbers go together."""
    shapes = {line: re.sub(r"0x\w+|\d+", "0", line) for line in set(lines)
              if not re.search(r":|\bst\b", line)}
    samples = list({shape: line for line, shape in sorted(shapes.items())}.values())
    refused = set()
    for batch in samples, sorted(shapes):
        while batch := [line for line in batch if shapes[line] not in refused]:
            source.write_text(fasm_text(batch))
            error = re.search(r"\[(\d+)\]:", run(command, (0, 2)))
            if not error:
                break
            first = int(error[1]) - 2
            refused.add(shapes[batch[first]])
            batch = batch[first:]
    return [line for line in lines if line in shapes and shapes[line] not in refused]
