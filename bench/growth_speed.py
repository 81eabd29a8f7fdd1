"""Runs each command on an input and on one ten times its size, and prints how the cost grows."""
from functools import partial
from pathlib import Path
from typing import Callable, NamedTuple

from large_inputs import (block_function, branching, emitting_function, gnu_function, interpreter,
                          long_text, many, many_operands, named_labels, numeric_labels, plain_text,
                          straight, whole_function)
from timing import Setup, cost_of, print_heading, print_row, run

PROJECT = Path(__file__).resolve().parent.parent
FACTOR = 10
RUNS = 2


class Way(NamedTuple):
    """How lines of assembly reach a command."""
    name: str
    arguments: str
    wrap: Callable[[list[str], str], str]
    prefix: str = ""


ENCODE = Way("`encode`", "encode -o out", lambda lines, _: plain_text(lines))
CHECK = Way("`check`", "check", gnu_function)
FIX = Way("`check --fix`", "check --fix", partial(gnu_function, is_right=False))
TRANSLATE = Way("`translate`", "translate --to rust -o out", gnu_function)
BLOCK = Way("`asm { }`", "expand -o out", block_function)
FUNCTION = Way("`asm func`", "build --target x86_64 -o out", whole_function)
EMIT = Way("`asm emit`", "expand -o out", emitting_function, "#include <inlay/jit.h>\n")
C_WAYS = [CHECK, FIX, TRANSLATE, BLOCK, FUNCTION, EMIT]


def measure(command: list[str], folder: Path, text: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes. The input is written anew, as --fix changes it."""
    runs = []
    for _ in range(RUNS):
        (folder / "in.c").write_text(text)
        timed = ["/usr/bin/time", "-f", "%M", "-o", "peak", *command]
        cpu = cost_of(partial(run, timed, folder=str(folder))).cpu
        runs.append((cpu, int((folder / "peak").read_text()) / 1024))
    return min(runs)


def print_growth(what: str, way: str, size: int,
                 cost: Callable[[int], tuple[float, float]]) -> None:
    small, large = cost(size // FACTOR), cost(size)
    print_row(f"{size:,} {what}", way, f"{large[0] * 1000:,.0f}", f"{large[0] / small[0]:.1f}",
              f"{large[1]:,.0f}", f"{large[1] / small[1]:.1f}")


def compare(setup: Setup) -> None:
    def grow(what: str, way: Way, size: int, make: Callable[[int], str]) -> None:
        command = [setup.inlay, *way.arguments.split(), "in.c"]
        print_growth(what, way.name, size,
                     lambda count: measure(command, setup.folder, way.prefix + make(count)))

    def grow_jit(what: str, argument: str, size: int) -> None:
        print_growth(what, "run time", size,
                     lambda count: measure(["./jit", argument, str(count)], setup.folder, ""))

    run([setup.inlay, "cc", "gcc", "-O2", f"-I{PROJECT}/include",
         f"{PROJECT}/bench/drivers/jit_growth.c", str(Path(setup.inlay).with_name("libinlay.a")),
         "-o", str(setup.folder / "jit")])
    print_heading("Growth: CPU milliseconds and peak megabytes, and their ratios to those at a "
                  "tenth of the size", ["Input", "Through"], ["Time", "Ratio", "Memory", "Ratio"])
    for what, body, size, ways in (
            ("instructions", straight, 10_000, C_WAYS),
            ("instructions with loops", branching, 10_000, C_WAYS),
            ("handlers", interpreter, 2_560, [BLOCK, FUNCTION]),
            ("named labels", named_labels, 100_000, [ENCODE, CHECK, FUNCTION]),
            ("numeric labels", numeric_labels, 100_000, [ENCODE, CHECK, FUNCTION])):
        for way in ways:
            grow(what, way, size, lambda count: way.wrap(body(count), "f"))
    grow_jit("dynamic labels", "labels", 100_000)
    for way in C_WAYS:
        grow("functions", way, 10_000, partial(many, way.wrap))
    for way in CHECK, TRANSLATE:
        grow("operands", way, 30, many_operands)
    grow("bytes of code", ENCODE, 100_000_000, long_text)
    grow_jit("bytes of code", "bytes", 100_000_000)
