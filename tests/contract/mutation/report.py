"""Runs batches on all cores, sorts out what they show, and prints it as Markdown tables."""
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .machines import TARGETS
from .mutants import ELEMENTS
from .running import build_runner
from .statement import Statement, asm_in_c
from .survey import ACCEPTED, LEFT, NOT_RUN, Batch, Outcome, Result, states_assumption, survey

BATCH_SIZE = 100
# Statements by target and by source.
Supply = dict[tuple[str, str], list[Statement]]
# How a mutant is reported. A note that its original has too does not tell the two apart.
GRADES = BY_DEFAULT, NEW_NOTE, OLD_NOTE, SILENT = ("By default", "Only a new note",
                                                   "Only its original's note", "Silent")


def survey_all(supply: Supply, options: tuple[str, ...] = ()) -> list[tuple[Batch, Result]]:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(os.cpu_count()) as pool:
        for target in {target for target, _ in supply}:
            build_runner(TARGETS[target], Path(folder))
        batches = [Batch(*key, statements[start:start + BATCH_SIZE], Path(folder), options)
                   for key, statements in supply.items()
                   for start in range(0, len(statements), BATCH_SIZE)]
        return list(zip(batches, pool.map(survey, batches)))


def grade(outcome: Outcome) -> str:
    """One of GRADES."""
    if not all(map(states_assumption, outcome.findings)):
        return BY_DEFAULT
    if set(outcome.findings) - set(outcome.inherited):
        return NEW_NOTE
    return OLD_NOTE if outcome.findings else SILENT


def misses(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.need and grade(outcome) == SILENT]


def wrong_repairs(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.repair not in ("", ACCEPTED, LEFT, NOT_RUN)]


def as_repaired(outcome: Outcome) -> Outcome:
    """A repaired statement checks clean, so a fault in it is a miss."""
    assert outcome.repaired
    return outcome._replace(mutant=outcome.repaired, need=outcome.repair, findings=())


def describe(outcome: Outcome) -> str:
    return (f"{outcome.target}, {outcome.element}: {outcome.need}\n"
            f"    {asm_in_c(outcome.mutant)}")


def print_rates(title: str, names: Iterable[str], outcomes: list[Outcome],
                key: Callable[[Outcome], str]) -> None:
    titles = (title, "Mutants", "Shown needed", *GRADES, "By default, no need shown")
    print(f"\n| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}")
    groups = {name: [each for each in outcomes if key(each) == name] for name in names}
    for name, group in (groups | {"all": outcomes}).items():
        needed = Counter(grade(each) for each in group if each.need)
        extra = sum(grade(each) == BY_DEFAULT for each in group) - needed[BY_DEFAULT]
        counts = (len(group), needed.total(), *(needed[each] for each in GRADES), extra)
        print(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} |")


def print_counts(title: str, items: Iterable[str]) -> None:
    print(f"\n| {title} | Count |\n|---|--:|")
    for name, count in Counter(items).most_common():
        print(f"| {name} | {count:,} |")


def leading_rule(outcome: Outcome) -> str:
    return min(outcome.findings,
               key=lambda each: (states_assumption(each), each in outcome.inherited)).rule


def print_report(results: list[tuple[Batch, Result]]) -> None:
    outcomes = [outcome for _, result in results for outcome in result.outcomes]
    print_counts("Statements", (f"{batch.source}: {fate}" for batch, result in results
                                for fate in result.fates.elements()))
    print_rates("Target", TARGETS, outcomes, lambda outcome: outcome.target)
    print_rates("Element", ELEMENTS, outcomes, lambda outcome: outcome.element)
    print_rates("Source", dict.fromkeys(batch.source for batch, _ in results), outcomes,
                lambda outcome: outcome.source)
    for title, is_needed, grades in (("Shown needed, and only a note", True, (NEW_NOTE, OLD_NOTE)),
                                     ("By default, no need shown", False, (BY_DEFAULT,)),
                                     ("A new note, no need shown", False, (NEW_NOTE,))):
        print_counts(title, (f"{each.element}: {leading_rule(each)}" for each in outcomes
                             if bool(each.need) == is_needed and grade(each) in grades))
    print_counts("Faulty as written", (grade(outcome) for _, result in results
                                       for outcome in result.as_written))
    print_counts("Repairs", (each.repair for each in outcomes if each.repair))


def faults(outcomes: list[Outcome]) -> list[str]:
    """The silent misses and the faulty repairs."""
    return [describe(fault) for fault in
            misses(outcomes) + [as_repaired(each) for each in wrong_repairs(outcomes)]]
