"""Times `inlay encode` beside GNU as and llvm-mc, on the instructions of real libraries."""
from functools import partial
from pathlib import Path

import instructions
from timing import Setup, best_costs, peak_megabytes, print_heading, print_row, run

LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
# A target, a binary, and how many of its instructions to take.
INPUTS = [("x86_64", LIBRARIES / "libc.so.6", 1000),
          ("x86_64", LIBRARIES / "libcrypto.so.3", None),
          ("x86_64", LIBRARIES / "libaom.so.3", None),
          *((target, Path(tools.libc), None)
            for target, tools in instructions.TOOLS.items())]
RUNS = 5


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


def time_encoders(inlay: str, folder: Path, target: str, lines: list[str]) -> list[str]:
    source, output = folder / "in.s", folder / "out"
    commands = [
        [inlay, "encode", "--target", target, str(source), "-o", str(output)],
        instructions.assembler(target, source, output),
        ["llvm-mc-22", *instructions.TOOLS[target].llvm_flags.split(), "-filetype=obj",
         str(source), "-o", str(output)],
    ]
    count = drop_refused(commands, source, lines)
    best = [cost.cpu for cost in best_costs([partial(run, each) for each in commands], RUNS)]
    cells = [f"{cpu * 1000:.1f}, {peak_megabytes(command):.1f}"
             for cpu, command in zip(best, commands)]
    return [f"{count:,}", *cells, f"{min(best[1:]) / best[0]:.1f}"]


def compare(setup: Setup) -> None:
    print_heading(f"Encoding: CPU milliseconds (best of {RUNS}) and peak megabytes",
                  ["Target", "Input"], ["Lines", "inlay", "GNU as", "llvm-mc", "Ratio"])
    for target, binary, count in INPUTS:
        for syntax in instructions.syntaxes(target):
            lines = instructions.instructions(target, binary, syntax)[:count]
            print_row(f"`{target}`", f"{binary.name.partition('.')[0]} {syntax}".strip(),
                      *time_encoders(setup.inlay, setup.folder, target, lines))
