"""Times `inlay check -p` beside `gcc -fsyntax-only`, on the corpus and on many small files."""
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import corpus
from timing import Setup, best_costs, cost_of, peak_megabytes, print_heading, print_row, run

ROOT = Path(__file__).resolve().parent.parent
FILE_COUNTS = (1000, 10_000)
KERNEL_FOLDERS = ("fs", "kernel", "lib", "mm")
KERNEL_SPACING = 4  # one file in so many is taken
STATEMENT_SPACING = 10  # one small file in so many has a statement of its own
SHARED_HEADER = """#include <stdint.h>
static inline uint32_t swapped(uint32_t x) { __asm__("bswap %0" : "+r"(x)); return x; }
"""


class Row(NamedTuple):
    """All but the first are seconds."""
    statements: float
    analysis: float
    ours: float
    theirs: float
    on_one_core: float
    on_two_cores: float


def build_stopwatch(setup: Setup) -> Path:
    program = setup.folder / "analysis"
    run(["gcc", "-O2", f"-I{ROOT}/src", f"-I{ROOT}/include", f"{ROOT}/bench/analysis/main.c",
         f"-L{Path(setup.inlay).parent}", "-linlay_tools", "-linlay_core", "-linlay_runtime",
         "-ljansson", "-o", str(program)])
    return program


def check_command(setup: Setup, database: Path, core_count: int) -> list[str]:
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:core_count]))
    return ["taskset", "-c", cores, setup.inlay, "check", "-p", str(database)]


def syntax_check(database: Path, core_count: int = 1) -> list[str]:
    """Returns the compiler's messages about each file."""
    with ThreadPoolExecutor(core_count) as pool:
        return list(pool.map(
            lambda entry: run([*entry["arguments"], "-fsyntax-only"], (0, 1), entry["directory"]),
            json.loads(database.read_text())))


def measure(setup: Setup, stopwatch: Path, database: Path) -> Row:
    count, seconds = map(float, subprocess.check_output([stopwatch, database]).split())
    one, two = (cost_of(partial(run, check_command(setup, database, cores), (0, 1)))
                for cores in (1, 2))
    return Row(count, seconds, two.cpu, cost_of(lambda: syntax_check(database)).cpu,
               one.wall, two.wall)


def print_total(name: str, rows: list[Row]) -> None:
    total = Row(*map(sum, zip(*rows)))
    print_row(name, f"{total.ours:.2f}", f"{total.theirs:.2f}", f"{total.ours / total.theirs:.2f}",
              f"{total.on_one_core:.2f}", f"{total.on_two_cores:.2f}",
              f"{total.statements:,.0f}", f"{total.analysis / total.statements * 1e6:.0f}")


def compare_corpus(setup: Setup) -> None:
    stopwatch = build_stopwatch(setup)
    print_heading("Checking: seconds", ["Package"],
                  ["inlay, CPU", "GCC, CPU", "Ratio", "Wall, one core", "Wall, two cores",
                   "Statements", "µs for each"])
    everything = []
    for package, recipe in corpus.RECIPES.items():
        rows = [measure(setup, stopwatch, corpus.database(setup.corpus, package, target))
                for target in recipe.targets]
        print_total(package, rows)
        everything += rows
    print_total("all", everything)


def write_kernel_database(setup: Setup) -> Path:
    """Of the sample, it has the files that compile without a message in the configuration."""
    model = json.loads(corpus.database(setup.corpus, "linux", corpus.X86_64).read_text())[0]
    source = Path(model["file"]).parents[1]
    files = sorted(str(path) for name in KERNEL_FOLDERS for path in (source / name).glob("*.c"))
    entries = [{**model, "file": file,
                "arguments": [file if word == model["file"] else word
                              for word in model["arguments"]]}
               for file in files[::KERNEL_SPACING]]
    database = setup.folder / "compile_commands.json"
    database.write_text(json.dumps(entries))
    messages = syntax_check(database, 2)
    database.write_text(json.dumps([entry for entry, said in zip(entries, messages) if not said]))
    return database


def compare_cores(setup: Setup) -> None:
    database = write_kernel_database(setup)
    count = len(json.loads(database.read_text()))
    print_heading(f"Checking {count} files of Linux: seconds", ["Tool"],
                  ["CPU", "Wall, one core", "Wall, two cores", "Speed-up"])
    costs = best_costs(
        [*(partial(run, check_command(setup, database, cores), (0, 1)) for cores in (1, 2)),
         *(partial(syntax_check, database, cores) for cores in (1, 2))], 2)
    for name, (one, two) in ("inlay", costs[:2]), ("GCC", costs[2:]):
        print_row(name, f"{two.cpu:.2f}", f"{one.wall:.2f}", f"{two.wall:.2f}",
                  f"{one.wall / two.wall:.2f}")


def write_small_files(folder: Path, count: int) -> Path:
    folder.mkdir()
    (folder / "shared.h").write_text(SHARED_HEADER)
    entries = []
    for number in range(count):
        name = f"{number}.c"
        statement = "" if number % STATEMENT_SPACING else \
            f'__asm__("addl ${number}, %0" : "+r"(x));'
        (folder / name).write_text(f'#include "shared.h"\nuint32_t f{number}(uint32_t x)\n'
                                   f"{{ {statement} return swapped(x); }}\n")
        entries.append({"directory": str(folder), "file": name,
                        "arguments": [f"{corpus.X86_64.tool_prefix}gcc", "-O2", "-c", name]})
    database = folder / "compile_commands.json"
    database.write_text(json.dumps(entries))
    return database


def compare_sizes(setup: Setup) -> None:
    print_heading("Checking many small files: seconds, and peak megabytes of the largest process",
                  [], ["Files", "CPU", "Wall, one core", "Wall, two cores", "Memory"])
    for count in FILE_COUNTS:
        database = write_small_files(setup.folder / str(count), count)
        commands = [check_command(setup, database, cores) for cores in (1, 2)]
        one, two = best_costs([partial(run, command) for command in commands], 1)
        print_row(f"{count:,}", f"{two.cpu:.2f}", f"{one.wall:.2f}", f"{two.wall:.2f}",
                  f"{peak_megabytes(commands[1]):.0f}")


def compare(setup: Setup) -> None:
    compare_corpus(setup)
    compare_cores(setup)
    compare_sizes(setup)
