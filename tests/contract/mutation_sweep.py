"""mutation_test.py at full size, with the labelled cases and real packages. It prints the tables of
docs/benchmarks.md, and runs only in a sweep, which prepares the packages."""
import os
import re
import unittest
from pathlib import Path

from mutation.machines import TARGETS
from mutation.report import describe, faults, misses, print_report, survey_all
from mutation.supply import from_cases, from_corpus, from_random

STATEMENTS_FOR_EACH_TARGET = 200
# Statements in which a run shows a fault as they are written, and which rightly get no finding.
TRUSTED = "|".join((
    r"fxsave|pushf|%%[er](bx|sp), |%%xmm6, |stp x0, x19|, tp",  # save the machine's state
    r"movl? (?P<saved>%%\w+), (?P<slot>%\w?\[\w+\]);.* (?P=slot), (?P=saved)",  # and restore it
    r"_GLOBAL_OFFSET_TABLE_",  # memory that C cannot see
    r"bsfq %\[o1\], %%rax",  # into a scratch register
    r"char \(\*\)\[\]",  # the harness gives an array of unknown length a negative index
    r"bt[cs]w",  # or a bit number that reaches its own image of the registers
    r"cpsr_c|cps #",  # a change of mode, which user mode ignores
))


class Mutants(unittest.TestCase):
    maxDiff = None

    def test_what_runs_show_to_be_needed_is_reported_and_repaired(self):
        results = survey_all(from_cases(TARGETS) | from_corpus(Path(os.environ["INLAY_CORPUS"])) |
                             from_random(STATEMENTS_FOR_EACH_TARGET, seed=2))
        print_report(results)
        outcomes = [outcome for _, result in results for outcome in result.outcomes]
        self.assertEqual({outcome.source for outcome in outcomes if outcome.need},
                         {"cases", "corpus", "random"})
        self.assertEqual(faults(outcomes), [])
        silent = misses(outcome for _, result in results for outcome in result.as_written)
        self.assertEqual([each for each in map(describe, silent) if not re.search(TRUSTED, each)],
                         [])


if __name__ == "__main__":
    unittest.main()
