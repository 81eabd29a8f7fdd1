"""mutation_test.py at full size, with the labelled cases and real packages. It prints the tables of
docs/benchmarks.md, and runs only in a sweep, which prepares the packages."""
import os
import unittest
from pathlib import Path

from mutation.machines import TARGETS
from mutation.report import faults, print_report, survey_all
from mutation.supply import from_cases, from_corpus, from_random

STATEMENTS_FOR_EACH_TARGET = 200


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


if __name__ == "__main__":
    unittest.main()
