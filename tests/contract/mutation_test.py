"""A contract that lacks an element is reported whenever running the instructions shows the need.

mutation/ has the method, and mutation_sweep.py runs it at full size.
"""
import unittest

from mutation.machines import TARGETS
from mutation.mutants import ELEMENTS
from mutation.report import faults, misses, survey_all
from mutation.statement import Operand, Statement
from mutation.supply import from_random
from mutation.survey import ACCEPTED
from programs import needs_compilers

STATEMENTS_FOR_EACH_TARGET = 5
RULES = ("clobbered-register,clobbered-input,clobbered-flags,early-clobber,unset-output,"
         "memory-read,memory-write,red-zone,missing-volatile")


def integer(number, mode, letters="r", **more):
    return Operand(f"o{number}", mode, letters, "integer", 8, **more)


POINTER = Operand("o1", "", "r", "pointer", 8, base="object")
# Each element of these contracts is needed.
TIGHT = {
    ("x86_64", "tight"): [
        Statement("add %[o1], %[o0]; add %[o1], %[o0]",
                  (integer(0, "+", is_early=True), integer(1, "")), (), False),
        Statement("rdtsc", (integer(0, "=", "a"),), ("rdx",), True),
        Statement("add (%[o1]), %[o0]", (integer(0, "="), POINTER, integer(2, "", "", tie="o0"),
                                         integer(3, "", "m", base="object")), (), False),
        Statement("sub $128, %%rsp; push %[o1]; pop (%[o1]); add $128, %%rsp", (POINTER,),
                  ("memory",), True)],
    ("aarch64", "tight"): [
        Statement("cmp %[o0], #1", (integer(0, ""),), ("cc",), True)],
}


def outcomes_of(supply, options=()):
    return [outcome for _, result in survey_all(supply, options) for outcome in result.outcomes]


class Mutants(unittest.TestCase):
    maxDiff = None

    @needs_compilers
    def test_runs_show_each_element_needed_and_disabled_rules_miss_them_all(self):
        outcomes = outcomes_of(TIGHT, ("--disable", RULES))
        self.assertEqual([each.element for each in outcomes if each not in misses(outcomes)], [])
        self.assertEqual({outcome.element for outcome in outcomes}, set(ELEMENTS))
        self.assertEqual(len(faults(outcomes)), len(outcomes))

    @needs_compilers
    def test_what_runs_show_to_be_needed_is_reported_and_repaired(self):
        outcomes = outcomes_of(from_random(STATEMENTS_FOR_EACH_TARGET, seed=1))
        self.assertEqual(faults(outcomes), [])
        self.assertEqual({outcome.target for outcome in outcomes
                          if outcome.need and outcome.repair == ACCEPTED}, set(TARGETS))


if __name__ == "__main__":
    unittest.main()
