"""Times `inlay check -p` beside `gcc -fsyntax-only`, on the databases of the corpus."""
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from timing import Setup, cost_of, print_heading, print_row, run


def syntax_check(database: Path) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda entry: run([*entry["arguments"], "-fsyntax-only"], (0, 1),
                                        entry["directory"]), json.loads(database.read_text())))


def compare(setup: Setup) -> None:
    print_heading("Checking: CPU seconds", ["Package"], ["inlay", "GCC", "Ratio"])
    for package, recipe in corpus.RECIPES.items():
        ours = theirs = 0.0
        for target in recipe.targets:
            database = corpus.database(setup.corpus, package, target)
            ours += cost_of(lambda: run([setup.inlay, "check", "-p", str(database)], (0, 1))).cpu
            theirs += cost_of(lambda: syntax_check(database)).cpu
        print_row(package, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}")
