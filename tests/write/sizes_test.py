"""The compiler refuses, at its line, each operand whose type the instructions would misread."""
import re
import unittest
from pathlib import Path

from toolchains import Build, attempt, builds, check_all

CASE = Path(__file__).resolve().parent / "cases" / "sizes.c"


def check(build: Build) -> None:
    lines = enumerate(CASE.read_text().splitlines(), 1)
    wanted = {number: line.partition(f"// {build.machine}: ")[2] for number, line in lines
              if f"// {build.machine}: " in line}
    unlimited = ["-ferror-limit=0"] if build.compiler == "clang" else []
    messages = attempt(*build.command(through_inlay=True), *unlimited, "-fsyntax-only", CASE).stderr
    given: dict[int, str] = {}
    for number, message in re.findall(r"sizes\.c:(\d+):\d+: error: static assert(.*)", messages):
        given[int(number)] = given.get(int(number), "") + message
    assert wanted and given.keys() == wanted.keys(), f"{given.keys() ^ wanted.keys()}\n{messages}"
    for number, message in wanted.items():
        assert message in given[number], f"line {number}: {given[number]}"


class Sizes(unittest.TestCase):
    def test_a_type_that_would_be_misread_is_refused(self) -> None:
        machines = ["x86_64", "aarch64", "thumb", "riscv64"]
        check_all(check, builds(machines, languages=["c", "c++"]))


if __name__ == "__main__":
    unittest.main()
