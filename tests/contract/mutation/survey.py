"""Mutates a batch of statements, and puts what execution shows beside what inlay says."""
import bisect
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, Optional

from toolchains import attempt

from .harvest import harvest
from .machines import TARGETS, Machine
from .mutants import mutants
from .oracle import POINTER_AS_NUMBER, TRIALS, Experiment, Trial
from .placing import Placement, Placer
from .running import Runner, assemble
from .statement import PRELUDE, Statement, Unsupported, function_in_c

FUNCTION = re.compile(r"\bvoid statement(\d+)\(")
REPAIRS_AT_ONCE = 300  # so that no one run of inlay comes near the time limit
ACCEPTED, LEFT, NOT_RUN = "accepted", "left with a reason", "not run"


class Batch(NamedTuple):
    target: str
    source: str  # where its statements come from
    statements: list[Statement]
    runners: Path  # the folder that build_runner filled
    options: tuple[str, ...] = ()  # for inlay


class Finding(NamedTuple):
    severity: str
    rule: str
    message: str


class Outcome(NamedTuple):
    """Of one mutant."""
    target: str
    source: str
    element: str
    mutant: Statement
    need: str  # what a run showed, if anything
    findings: tuple[Finding, ...]
    inherited: tuple[Finding, ...]  # those of the statement that it was made from
    repair: str = ""  # ACCEPTED, LEFT, NOT_RUN, or what is wrong with it
    repaired: Optional[Statement] = None


def states_assumption(finding: Finding) -> bool:
    """Only --refine lists those; any other finding is there by default."""
    return finding.severity == "note"


class Result(NamedTuple):
    fates: Counter[str]  # of the statements: "mutated", or why not
    outcomes: list[Outcome]
    as_written: list[Outcome]  # of the statements in which a run shows a fault, with no change


class Bench:
    """The tools for one batch."""

    def __init__(self, batch: Batch, folder: Path, runner: Runner) -> None:
        self.batch, self.folder, self.runner = batch, folder, runner
        self.machine: Machine = TARGETS[batch.target]
        self.file = folder / "statements.c"
        self.codes: dict[str, bytes] = {}
        self.placements: dict[Statement, list[Placement]] = {}
        self.obstacles: dict[Statement, str] = {}
        self.faulty: dict[Statement, str] = {}  # as written, with what a run showed
        self.doubts: dict[Statement, tuple[Finding, ...]] = {}  # of the correct statements

    def ask_inlay(self, *options: str) -> Any:
        run = attempt(os.environ["INLAY"], "check", "--target", self.machine.target, "--format",
                      "json", "--refine", "--disable", "needless-clobber", *self.batch.options,
                      *options, self.file, "--", "-O2", "-ffreestanding", *self.machine.flags)
        assert run.returncode in (0, 1), run.stderr
        return json.loads(run.stdout)

    def by_function(self, findings: Iterable[Any]) -> dict[int, list[Any]]:
        starts = [number for number, line in enumerate(self.file.read_text().splitlines(), 1)
                  if FUNCTION.search(line)]
        found = defaultdict(list)
        for finding in findings:
            found[bisect.bisect(starts, finding["line"]) - 1].append(finding)
        return found

    def write(self, statements: Iterable[Statement]) -> None:
        self.file.write_text(PRELUDE + "".join(function_in_c(statement, f"statement{number}")
                                               for number, statement in enumerate(statements)))

    def check(self, statements: list[Statement]) -> dict[Statement, tuple[Finding, ...]]:
        self.write(statements)
        report = self.ask_inlay()
        assert not report["failures"], report["failures"]
        found = self.by_function(report["findings"])
        return {statement: tuple(Finding(*map(each.get, Finding._fields)) for each in found[number])
                for number, statement in enumerate(statements)}

    def judgements(self, statements: list[Statement]) -> dict[Statement, tuple[Finding, ...]]:
        """To say that it was not analysed is not to find its fault."""
        return {statement: tuple(each for each in found if each.rule != "not-analysed")
                for statement, found in self.check(statements).items()}

    def prepare(self, statements: Iterable[Statement]) -> None:
        """Gives each statement its placements and their code, or an obstacle."""
        fresh = {}
        for statement in set(statements) - self.placements.keys():
            try:
                fresh[statement] = Placer(self.machine, statement).placements()
            except Unsupported as obstacle:
                self.obstacles[statement] = str(obstacle)
        texts = {placement.text for each in fresh.values() for placement in each}
        self.codes |= assemble(self.machine, texts - self.codes.keys(), self.folder)
        for statement, placements in fresh.items():
            if placements[0].text in self.codes:
                self.placements[statement] = placements
            else:
                self.obstacles[statement] = "GNU as refuses it, or it is too long"

    def experiment(self, statement: Statement) -> Experiment:
        return Experiment(self.machine, self.runner, statement, self.codes)

    def find_trials(self, statement: Statement) -> list[Trial]:
        """Those that it gets through."""
        if statement not in self.placements:
            raise Unsupported(self.obstacles[statement])
        experiment = self.experiment(statement)
        trials = [Trial(self.machine, statement, number) for number in range(TRIALS)]
        trials = [each for each in trials if experiment.runs(each, self.placements[statement][0])]
        if not trials:
            raise Unsupported("every run faults or hangs")
        return trials

    def verdict(self, statement: Statement, trials: list[Trial],
                original: Optional[Statement] = None) -> str:
        """A mutant's need cannot come from a choice of registers that its original had too."""
        plain, *others = self.placements[statement]
        if original:
            old = {(each.choice, bool(each.equal)) for each in self.placements[original]}
            others = [each for each in others if not (each.equal and (each.choice, True) in old)]
        return self.experiment(statement).verdict(trials, plain, others)

    def correct_ones(self, fates: Counter[str]) -> dict[Statement, list[Trial]]:
        self.prepare(self.batch.statements)
        correct = {}
        for statement in self.batch.statements:
            try:
                trials = self.find_trials(statement)
                verdict = self.verdict(statement, trials)
                if verdict not in ("", POINTER_AS_NUMBER):
                    self.faulty[statement] = verdict
                    raise Unsupported("a run shows a fault in it")
                correct[statement] = trials
            except Unsupported as obstacle:
                fates[str(obstacle)] += 1
        self.doubts = self.check(list(correct))
        for statement, findings in self.doubts.items():
            if not all(map(states_assumption, findings)):
                fates["it has a finding"] += 1
                del correct[statement]
            else:
                fates["mutated, with an assumption stated" if findings else "mutated"] += 1
        return correct

    def repair(self, faulty: list[Statement]) -> dict[Statement, tuple[str, Optional[Statement]]]:
        """Runs --fix, reads the statements back, and runs each as if it were new."""
        self.write(faulty)
        left = self.by_function(self.ask_inlay("--fix")["findings"])
        assert all(each.get("not_repaired") for found in left.values() for each in found)
        command = [self.machine.prefix + "gcc", *self.machine.flags]
        repaired = {}
        number = 0
        for lead, statement in harvest(self.machine, command, self.file.read_text(), self.folder):
            number = int([number, *FUNCTION.findall(lead)][-1])
            if statement and all(each["severity"] == "note" for each in left.get(number, ())):
                repaired[number] = statement._replace(is_wide=faulty[number].is_wide)
        self.prepare(repaired.values())
        verdicts = {statement: self.judge_repair(statement) for statement in set(repaired.values())}
        # A note that is left says why a run may still show a fault.
        repaired = {number: statement for number, statement in repaired.items()
                    if number not in left or verdicts[statement] == ACCEPTED}
        return {statement: (verdicts[repaired[number]], repaired[number]) if number in repaired
                else (LEFT if number in left else NOT_RUN, None)
                for number, statement in enumerate(faulty)}

    def judge_repair(self, statement: Statement) -> str:
        try:
            verdict = self.verdict(statement, self.find_trials(statement))
        except Unsupported:
            return NOT_RUN
        return verdict or ACCEPTED

    def survey(self) -> Result:
        fates: Counter[str] = Counter()
        correct = self.correct_ones(fates)
        made = [(original, element, mutant) for original in correct
                for element, mutant in mutants(self.machine, original)]
        self.prepare(mutant for _, _, mutant in made)
        made = [each for each in made if each[2] in self.placements]
        reported = self.judgements(list(dict.fromkeys(mutant for _, _, mutant in made)))
        faulty = [each for each in reported if reported[each]]
        repaired = {}
        for start in range(0, len(faulty), REPAIRS_AT_ONCE):
            repaired |= self.repair(faulty[start:start + REPAIRS_AT_ONCE])
        as_written = [Outcome(self.batch.target, self.batch.source, "as written", statement,
                              self.faulty[statement], findings, ())
                      for statement, findings in self.judgements(list(self.faulty)).items()]
        return Result(fates, [Outcome(self.batch.target, self.batch.source, element, mutant,
                                      self.verdict(mutant, correct[original], original),
                                      reported[mutant], self.doubts[original],
                                      *repaired.get(mutant, ("", None)))
                              for original, element, mutant in made], as_written)


def survey(batch: Batch) -> Result:
    with (tempfile.TemporaryDirectory() as folder,
          closing(Runner(TARGETS[batch.target], batch.runners)) as runner):
        return Bench(batch, Path(folder), runner).survey()
