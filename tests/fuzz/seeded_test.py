"""A short run of each libFuzzer target, with a fixed seed. The build has no coverage to guide it,
so every seed is kept and mutated."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import fuzzing
from toolchains import SWEEP, TIMEOUT, check_all

MUTANTS = {"inlay": 300, "gnu": 1500, "msvc": 1500}
USUAL_MUTANTS = 3000
FEWEST_SEEDS = 100


def run_briefly(name):
    target = fuzzing.TARGETS[name]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        fuzzing.prepare(target, folder)
        seeds = len(list((folder / "seeds").iterdir()))
        assert seeds >= FEWEST_SEEDS, f"{name} has only {seeds} seeds"
        runs = seeds + MUTANTS.get(name, USUAL_MUTANTS) * (20 if SWEEP else 1)
        command = fuzzing.command(os.environ["INLAY_FUZZER"], target, folder, "-seed=1",
                                  f"-runs={runs}", "-keep_seed=1", "-reload=0")
        result = subprocess.run(command, env=os.environ | fuzzing.environment(target, folder),
                                capture_output=True, text=True, errors="replace", timeout=TIMEOUT)
    assert result.returncode == 0, f"{name}: {result.stderr[-6000:]}"
    corpus = re.search(rf"#{runs}\s+DONE.* corp: (\d+)", result.stderr)
    assert corpus and int(corpus[1]) >= FEWEST_SEEDS, f"{name}: {result.stderr}"


class SeededRuns(unittest.TestCase):
    def test_no_mutant_of_the_seeds_breaks_a_parser(self):
        check_all(run_briefly, list(fuzzing.TARGETS))


if __name__ == "__main__":
    unittest.main()
