"""Times what `inlay cc` adds to the compilation of files that have no inlay syntax."""
import itertools
import json
from functools import partial

import corpus
from timing import Setup, best_costs, print_heading, print_row, run

ROUNDS = 3


def compare(setup: Setup) -> None:
    print_heading("Launching: CPU seconds to compile every file at -O2", ["Package", "Compiler"],
                  ["Files", "Alone", "`inlay cc`", "Added"])
    for package, compiler in itertools.product(("mbedtls", "zstd"), ("gcc", "clang-22")):
        entries = json.loads(corpus.database(setup.corpus, package, corpus.X86_64).read_text())
        seconds = [0.0, 0.0]
        for entry in entries:
            command = [compiler, *entry["arguments"][1:], "-o", str(setup.folder / "out.o")]
            ways = [partial(run, way) for way in (command, [setup.inlay, "cc", *command])]
            seconds = [total + cost.cpu for total, cost in zip(seconds, best_costs(ways, ROUNDS))]
        print_row(package, compiler, len(entries), *(f"{each:.2f}" for each in seconds),
                  f"{seconds[1] / seconds[0] - 1:.1%}")
