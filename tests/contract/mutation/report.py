"""Runs batches on all cores, sorts out what they show, and prints it as Markdown tables."""
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .machines import TARGETS
from .mutants import ELEMENTS
from .oracle import POINTER_AS_NUMBER
from .running import build_runner
from .statement import Statement, asm_in_c
from .survey import ACCEPTED, LEFT, NOT_RUN, Batch, Outcome, Result, survey

BATCH_SIZE = 100
# Statements by target and by source.
Supply = dict[tuple[str, str], list[Statement]]
COMPUTED_ADDRESS = re.compile(r"\b\db\b|\brep|gather|\bbt[src]?[wlq]? |xlat|maskmov|"
                              r"\([^()]*,[^()]*\)|, lsl #\d\]|andi \S+ \S+ 24")
UNEXPLAINED = "unexplained"


def survey_all(supply: Supply, options: tuple[str, ...] = ()) -> list[tuple[Batch, Result]]:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(os.cpu_count()) as pool:
        for target in {target for target, _ in supply}:
            build_runner(TARGETS[target], Path(folder))
        batches = [Batch(*key, statements[start:start + BATCH_SIZE], Path(folder), options)
                   for key, statements in supply.items()
                   for start in range(0, len(statements), BATCH_SIZE)]
        return list(zip(batches, pool.map(survey, batches)))


def assumption(outcome: Outcome) -> str:
    """Which of the assumptions in docs/checking.md a miss rests on."""
    mutant = outcome.mutant
    if outcome.need == POINTER_AS_NUMBER:
        return "a pointer and a number are not equal"
    is_about_memory = outcome.need.startswith(("memory changes", "a result depends on memory"))
    if (is_about_memory and COMPUTED_ADDRESS.search(mutant.template) and
            any(operand.is_memory for operand in mutant.operands)):
        return "a computed or masked access stays in its operand, and fills it"
    if "register" in outcome.need and re.search(r"\bbs[fr]", mutant.template):
        return "the source of bsf or bsr is not zero"
    if outcome.element == "volatile" and "cpuid" in mutant.template:
        return "cpuid gives the same on every processor"
    return UNEXPLAINED


def misses(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.need and not outcome.findings]


def wrong_repairs(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.repair not in ("", ACCEPTED, LEFT, NOT_RUN)]


def as_repaired(outcome: Outcome) -> Outcome:
    """A repaired statement checks clean, so a fault in it is a miss."""
    assert outcome.repaired
    return outcome._replace(mutant=outcome.repaired, need=outcome.repair, findings=())


def describe(outcome: Outcome) -> str:
    return (f"{outcome.target}, {outcome.element}: {outcome.need or outcome.findings[0]}\n"
            f"    {asm_in_c(outcome.mutant)}")


def print_rates(title: str, names: Iterable[str], outcomes: list[Outcome],
                key: Callable[[Outcome], str]) -> None:
    print(f"\n| {title} | Mutants | Shown needed | Of those, reported | Reported, no need shown |"
          "\n|---|--:|--:|--:|--:|")
    groups = {name: [each for each in outcomes if key(each) == name] for name in names}
    for name, group in (groups | {"all": outcomes}).items():
        needed = sum(bool(each.need) for each in group)
        caught = needed - len(misses(group))
        extra = sum(bool(each.findings) for each in group) - caught
        print(f"| {name} | {len(group):,} | {needed:,} | {caught:,} ({caught / (needed or 1):.1%}) "
              f"| {extra:,} ({extra / (len(group) - needed or 1):.1%}) |")


def print_counts(title: str, items: Iterable[str]) -> None:
    print(f"\n| {title} | Count |\n|---|--:|")
    for name, count in Counter(items).most_common():
        print(f"| {name} | {count:,} |")


def print_report(results: list[tuple[Batch, Result]]) -> None:
    outcomes = [outcome for _, result in results for outcome in result.outcomes]
    print_counts("Statements", (f"{batch.source}: {fate}" for batch, result in results
                                for fate in result.fates.elements()))
    print_rates("Target", TARGETS, outcomes, lambda outcome: outcome.target)
    print_rates("Element", ELEMENTS, outcomes, lambda outcome: outcome.element)
    print_rates("Source", dict.fromkeys(batch.source for batch, _ in results), outcomes,
                lambda outcome: outcome.source)
    print_counts("Misses, by assumption", map(assumption, misses(outcomes)))
    print_counts("Reported, no need shown",
                 (f"{each.element}: {each.findings[0].split(':')[0]}"
                  for each in outcomes if each.findings and not each.need))
    print_counts("Repairs", (each.repair for each in outcomes if each.repair))
    print_counts("Faulty repairs, by assumption",
                 (assumption(as_repaired(each)) for each in wrong_repairs(outcomes)))


def unexplained(outcomes: list[Outcome]) -> list[str]:
    """The misses and the faulty repairs that no stated assumption accounts for."""
    faults = misses(outcomes) + [as_repaired(each) for each in wrong_repairs(outcomes)]
    return [describe(fault) for fault in faults if assumption(fault) == UNEXPLAINED]
