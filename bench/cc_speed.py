"""Times what `inlay cc` adds to the compilation of files that have no inlay syntax."""
import itertools
import json

import corpus
from timing import Setup, cost_of, print_heading, print_row, run


def compare(setup: Setup) -> None:
    """Each file is compiled both ways in turn, so that a change in the machine's load hits both."""
    print_heading("Launching: CPU seconds to compile every file at -O2", ["Package", "Compiler"],
                  ["Files", "Alone", "`inlay cc`", "Added"])
    for package, compiler in itertools.product(("mbedtls", "zstd"), ("gcc", "clang-22")):
        entries = json.loads(corpus.database(setup.corpus, package, corpus.X86_64).read_text())
        seconds = [0.0, 0.0]
        for index, entry in enumerate(entries):
            command = [compiler, *entry["arguments"][1:], "-o", str(setup.folder / "out.o")]
            ways = [command, [setup.inlay, "cc", *command]]
            for way in (index % 2, 1 - index % 2):
                seconds[way] += cost_of(lambda: run(ways[way])).cpu
        print_row(package, compiler, len(entries), *(f"{each:.2f}" for each in seconds),
                  f"{seconds[1] / seconds[0] - 1:.1%}")
