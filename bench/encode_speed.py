"""Times `inlay encode` and <inlay/assemble.h> beside GNU as, llvm-mc and fasm."""
from functools import partial
from pathlib import Path
from typing import Iterator

import instructions
from assembler_inputs import (COMPILER_FLAGS, PROJECT, compiled, drop_refused, fasm_text,
                              taken_by_fasm)
from timing import Setup, best_costs, peak_megabytes, print_heading, print_row, run

INLAY_RUNS = 9
PEER_RUNS = 3
START_RUNS = 20
SMALL_LINES = 10
SMALL_CALLS = 20000
OUTCOMES = ["Ratio", "Library's", "Without input"]

# By target and input, the lines that every tool takes.
Texts = dict[tuple[str, str], list[str]]


class Tools:
    """The commands, which all read one file."""

    def __init__(self, setup: Setup):
        self.inlay = setup.inlay
        self.source, self.output = setup.folder / "in.s", setup.folder / "out"
        self.driver = str(setup.folder / "assemble")
        run(["gcc", "-O2", f"-I{PROJECT}/include", f"{PROJECT}/bench/drivers/assemble.c",
             str(Path(setup.inlay).with_name("libinlay.a")), "-o", self.driver])

    def ours(self, target: str) -> list[list[str]]:
        return [[self.inlay, "encode", "--target", target, str(self.source), "-o",
                 str(self.output)], [self.driver, target, str(self.source)]]

    def peers(self, target: str) -> list[list[str]]:
        return [instructions.assembler(target, self.source, self.output),
                ["llvm-mc-22", *instructions.TOOLS[target].llvm_flags.split(), "-filetype=obj",
                 str(self.source), "-o", str(self.output)]]


def best_times(commands: list[list[str]], runs: int) -> list[float]:
    return [cost.cpu for cost in best_costs([partial(run, each) for each in commands], runs)]


def race(tools: Tools, target: str, peers: list[list[str]]) -> list[str]:
    """A cell for each command, a ratio for each of ours, and the library's own memory. Short runs
    are repeated more."""
    ours = tools.ours(target)
    rounds = [best_times(ours, INLAY_RUNS // PEER_RUNS) + best_times(peers, 1)
              for _ in range(PEER_RUNS)]
    best = [min(times) for times in zip(*rounds)]
    peaks = [peak_megabytes(command) for command in ours + peers]
    return [*(f"{cpu * 1000:.1f}, {peak:.1f}" for cpu, peak in zip(best, peaks)),
            *(f"{min(best[len(ours):]) / cpu:.1f}" for cpu in best[:len(ours)]),
            f"{peaks[len(ours) - 1] - tools.source.stat().st_size / 2**20:.1f}"]


def inputs(target: str, folder: Path) -> Iterator[tuple[str, list[str]]]:
    for syntax in instructions.syntaxes(target):
        name = "libc, Intel" if syntax else "libc"
        lines = instructions.instructions(target, instructions.TOOLS[target].libc, syntax)
        yield name, lines
        yield f"{name}, distinct", list(dict.fromkeys(lines))
    if target in COMPILER_FLAGS:
        yield "`gcc -S`", compiled(target, folder)


def compare_large(tools: Tools) -> Texts:
    print_heading("Encoding: CPU milliseconds and peak megabytes", ["Target", "Input"],
                  ["Lines", "Command", "Library", "GNU as", "llvm-mc", *OUTCOMES])
    texts: Texts = {}
    for target in instructions.TOOLS:
        ours, peers = tools.ours(target), tools.peers(target)
        for name, lines in inputs(target, tools.source.parent):
            lines = drop_refused([ours[0], *peers], tools.source, lines)
            texts[target, name] = lines
            print_row(f"`{target}`", name, f"{len(lines):,}", *race(tools, target, peers))
    return texts


def compare_fasm(tools: Tools, text: list[str]) -> None:
    print_heading("Encoding x86-64 in Intel syntax: CPU milliseconds and peak megabytes",
                  ["Input"], ["Lines", "Command", "Library", "fasm", *OUTCOMES])
    source = tools.source.with_suffix(".asm")
    fasm = ["fasm", "-m", "262144", str(source), str(tools.output)]
    header, *lines = text
    lines = taken_by_fasm(fasm, source, lines)
    for name, chosen in ("libc", lines), ("libc, distinct", list(dict.fromkeys(lines))):
        tools.source.write_text("\n".join([header, *chosen]) + "\n")
        source.write_text(fasm_text(chosen))
        print_row(name, f"{len(chosen):,}", *race(tools, "x86_64", [fasm]))


def compare_small(tools: Tools, texts: Texts) -> None:
    print_heading(f"Encoding {SMALL_LINES} lines: CPU microseconds", ["Target"],
                  ["Command", "GNU as", "llvm-mc", "A call of the library"])
    for target in instructions.TOOLS:
        tools.source.write_text("\n".join(texts[target, "libc"][:SMALL_LINES]) + "\n")
        command, library = tools.ours(target)
        times = best_times([command, *tools.peers(target)], START_RUNS)
        call = best_times([[*library, str(SMALL_CALLS)]], PEER_RUNS)[0] / SMALL_CALLS
        print_row(f"`{target}`", *(f"{cpu * 1e6:,.0f}" for cpu in times), f"{call * 1e6:.1f}")


def compare(setup: Setup) -> None:
    tools = Tools(setup)
    texts = compare_large(tools)
    compare_fasm(tools, texts["x86_64", "libc, Intel"])
    compare_small(tools, texts)
