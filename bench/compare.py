#!/usr/bin/env python3
"""Time inlay beside the tools that it is measured against, in one run.

usage: compare.py INLAY CORPUS [encode|check|cc|jit]
"""
import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

import corpus
import instructions
import jit_speed

LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
# A target, a binary, and how many of its instructions to take.
ENCODE_INPUTS = [("x86_64", LIBRARIES / "libc.so.6", 1000),
                 ("x86_64", LIBRARIES / "libcrypto.so.3", None),
                 ("x86_64", LIBRARIES / "libaom.so.3", None),
                 *((target, Path(tools.libc), None)
                   for target, tools in instructions.TOOLS.items())]
ENCODE_RUNS = 5
PARTS = ["encode", "check", "cc", "jit"]


class Cost(NamedTuple):
    cpu: float
    wall: float


def cost_of(work: Callable[[], object]) -> Cost:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    cpu_before, wall_before = cpu(), time.perf_counter()
    work()
    return Cost(cpu() - cpu_before, time.perf_counter() - wall_before)


def run(command: list[str], statuses: tuple[int, ...] = (0,), folder: str | None = None) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode not in statuses:
        sys.exit(f"{' '.join(command)} ended with {result.returncode}:\n{result.stderr[:2000]}")
    return result.stderr


def peak_megabytes(command: list[str]) -> float:
    """A child of this process would count this process's own memory."""
    return int(run(["/usr/bin/time", "-f", "%M", *command]).split()[-1]) / 1024


def drop_refused(commands: list[list[str]], source: Path, lines: list[str]) -> int:
    """Leaves in `source` the lines that every tool takes, and returns how many they are."""
    while True:
        source.write_text("\n".join(lines) + "\n")
        reports = [line.split(":") for command in commands
                   for line in run(command, (0, 1)).splitlines()]
        refused = {int(parts[1]) - 1 for parts in reports
                   if parts[0] == str(source) and parts[1].isdigit()}
        if not refused:
            return len(lines)
        lines = [line for index, line in enumerate(lines) if index not in refused]


def time_encoders(inlay: str, folder: Path, target: str, lines: list[str]) -> str:
    source, output = folder / "in.s", folder / "out"
    commands = [
        [inlay, "encode", "--target", target, str(source), "-o", str(output)],
        instructions.assembler(target, source, output),
        ["llvm-mc-22", *instructions.TOOLS[target].llvm_flags.split(), "-filetype=obj",
         str(source), "-o", str(output)],
    ]
    count = drop_refused(commands, source, lines)
    rounds = [[cost_of(lambda: run(command)).cpu for command in commands]
              for _ in range(ENCODE_RUNS)]
    best = [min(times) for times in zip(*rounds)]
    cells = "".join(f"{cpu * 1000:9.1f}{peak_megabytes(command):7.1f}"
                    for cpu, command in zip(best, commands))
    return f"{count:9}{cells}{min(best[1:]) / best[0]:10.1f}x"


def compare_encode(inlay: str, folder: Path) -> None:
    print(f"encode: CPU milliseconds (best of {ENCODE_RUNS}) and peak megabytes\n"
          f"{'input':24}{'lines':>9}{'inlay':>16}{'GNU as':>16}{'llvm-mc':>16}  peer / inlay")
    for target, binary, count in ENCODE_INPUTS:
        for syntax in instructions.syntaxes(target):
            lines = instructions.instructions(target, binary, syntax)[:count]
            name = f"{target} {binary.name.partition('.')[0]} {syntax}"
            print(f"{name:24}{time_encoders(inlay, folder, target, lines)}", flush=True)


def syntax_check(database: Path) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda entry: run([*entry["arguments"], "-fsyntax-only"], (0, 1),
                                        entry["directory"]), json.loads(database.read_text())))


def print_check_row(name: str, ours: Cost, theirs: Cost) -> None:
    print(f"{name:20}{ours.cpu:8.2f}{ours.wall:8.2f}{theirs.cpu:8.2f}{theirs.wall:8.2f}"
          f"{ours.cpu / theirs.cpu:8.2f}{ours.wall / theirs.wall:8.2f}", flush=True)


def compare_check(inlay: str, root: Path) -> None:
    print("check: CPU and wall seconds, both tools on all cores\n"
          f"{'database':20}{'inlay check':>16}{'gcc syntax-only':>16}{'inlay / gcc':>16}")
    rows = []
    for package, recipe in corpus.RECIPES.items():
        for target in recipe.targets:
            database = corpus.database(root, package, target)
            ours = cost_of(lambda: run([inlay, "check", "-p", str(database.parent)], (0, 1)))
            rows.append((ours, cost_of(lambda: syntax_check(database))))
            print_check_row(database.parent.name, *rows[-1])
    print_check_row("all", *(Cost(sum(cost.cpu for cost in costs), sum(cost.wall for cost in costs))
                             for costs in zip(*rows)))


def compare_cc(inlay: str, root: Path, folder: Path) -> None:
    """Each file is compiled both ways in turn, so that a change in the machine's load hits both."""
    print("cc: CPU seconds to compile every file at -O2\n"
          f"{'package':20}{'files':>8}{'alone':>10}{'inlay cc':>10}{'added':>10}")
    for package, compiler in itertools.product(("mbedtls", "zstd"), ("gcc", "clang-22")):
        entries = json.loads(corpus.database(root, package, corpus.X86_64).read_text())
        seconds = [0.0, 0.0]
        for index, entry in enumerate(entries):
            command = [compiler, *entry["arguments"][1:], "-o", str(folder / "out.o")]
            ways = [command, [inlay, "cc", *command]]
            for way in (index % 2, 1 - index % 2):
                seconds[way] += cost_of(lambda: run(ways[way])).cpu
        print(f"{f'{package} {compiler}':20}{len(entries):8}{seconds[0]:10.2f}{seconds[1]:10.2f}"
              f"{seconds[1] / seconds[0] - 1:10.1%}", flush=True)


def main() -> None:
    parts = set(sys.argv[3:] or PARTS)
    if len(sys.argv) < 3 or not parts <= set(PARTS):
        sys.exit(__doc__)
    if "encode" in parts:
        with tempfile.TemporaryDirectory() as folder:
            compare_encode(sys.argv[1], Path(folder))
    if "check" in parts:
        compare_check(sys.argv[1], Path(sys.argv[2]))
    if "cc" in parts:
        with tempfile.TemporaryDirectory() as folder:
            compare_cc(os.path.abspath(sys.argv[1]), Path(sys.argv[2]), Path(folder))
    if "jit" in parts:
        with tempfile.TemporaryDirectory() as folder:
            jit_speed.report(jit_speed.build(Path(sys.argv[1]), Path(folder)))


if __name__ == "__main__":
    main()
