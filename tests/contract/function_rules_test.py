"""Each function in functions/*.txt gets the findings that are listed under it, and no others.

A case is `TARGET ABI RESULT PARAMETER...: BODY`, with a » before each place that a finding points
at. An indented `RULE: TEXT` gives some of each finding's text, and `frame: ROWS` the whole frame.
"""
import re
import unittest
from pathlib import Path

from functions import describe

CASE = re.compile(r"^(\w.*?): (.*)\n((?:    .*\n)*)", re.MULTILINE)
MARK = "»"


def first_line(heading: str) -> str:
    if heading.startswith("x86"):
        return ".intel_syntax noprefix"
    return ".syntax unified" if heading.startswith(("arm", "thumb")) else ""


class FunctionRules(unittest.TestCase):
    def test_findings_and_frames(self) -> None:
        paths = sorted((Path(__file__).parent / "functions").glob("*.txt"))
        cases = [case for path in paths for case in CASE.findall(path.read_text("utf-8"))]
        described = describe({str(i): f"{heading}\n{first_line(heading)}\n{body.replace(MARK, '')}"
                              for i, (heading, body, _) in enumerate(cases)})
        self.assertGreater(len(cases), 100)
        for (heading, body, listed), description in zip(cases, described.values()):
            with self.subTest(f"{heading}: {body}"):
                expected = re.findall(r"    ([\w-]+): (.*)", listed)
                if expected and expected[-1][0] == "frame":
                    self.assertEqual(", ".join(description.rows), expected.pop()[1])
                places = [f"2:{mark.start() - i + 1}"
                          for i, mark in enumerate(re.finditer(MARK, body))] or ["0:0"]
                self.assertEqual(len(description.findings), len(expected), description.findings)
                for finding, place, (rule, text) in zip(description.findings, places, expected):
                    self.assertRegex(finding, f"^{place} {rule}: .*{re.escape(text)}")


if __name__ == "__main__":
    unittest.main()
