"""`inlay explain`, and the truth of the examples in docs/rules.md."""
import json
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECTION = re.compile(r"^## (\S+)\n\n(.+)\n\n((?:.+\n)+)\n"
                     r"Faulty:\n\n```c\n([^`]+)```\n\nCorrect:\n\n```c\n([^`]+)```$", re.M)
SECTIONS = SECTION.findall((ROOT / "docs/rules.md").read_text())


def inlay(*arguments, folder=None):
    return subprocess.run([os.environ["INLAY"], *arguments], cwd=folder, text=True,
                          capture_output=True, timeout=120)


class Explain(unittest.TestCase):
    maxDiff = None

    def test_every_rule_has_a_section_and_is_listed(self):
        names = re.findall(r"RULE_(\w+),", (ROOT / "src/contract/finding.h").read_text())
        rules = [name.lower().replace("_", "-") for name in names if name != "COUNT"]
        self.assertEqual([section[0] for section in SECTIONS], rules)
        listed = [line.split(None, 2) for line in inlay("explain").stdout.splitlines()]
        self.assertEqual([(row[0], row[2]) for row in listed], [row[:2] for row in SECTIONS])

    def test_a_rule_is_explained_by_its_section_alone(self):
        for rule, summary, detail, *examples in SECTIONS:
            faulty, correct = (textwrap.indent(code, "    ") for code in examples)
            heading, text = inlay("explain", rule).stdout.split("\n\n", 1)
            self.assertRegex(heading, rf"^{rule} \((error|warning|note)\)$")
            self.assertEqual(
                text, f"{summary}\n\n{detail}\nFaulty:\n\n{faulty}\nCorrect:\n\n{correct}")

    def test_a_faulty_example_breaks_just_its_rule_and_a_correct_one_none(self):
        batches = {}
        for rule, _, _, faulty, correct in SECTIONS:
            for name, code, broken in (f"{rule}.c", faulty, {rule}), (f"{rule}-ok.c", correct, ()):
                options = code.splitlines()[0][2:] if code.startswith("// --") else ""
                batches.setdefault(options, []).append((name, code, set(broken)))
        for options, batch in batches.items():
            with self.subTest(options), tempfile.TemporaryDirectory() as folder:
                for name, code, _ in batch:
                    Path(folder, name).write_text(code)
                found = {name: set() for name, _, _ in batch}
                report = json.loads(inlay("check", "--format=json", "--target=x86_64",
                                          *options.split(), *found, folder=folder).stdout)
                for finding in report["findings"]:
                    found[finding["file"]].add(finding["rule"])
                self.assertEqual(report["failures"], [])
                self.assertEqual(found, {name: broken for name, _, broken in batch})

    def test_bad_usage_is_refused(self):
        for arguments, message in ((["red-zon"], "did you mean 'red-zone'?"),
                                   (["red-zone", "memory-read"], "one rule at a time"),
                                   (["--all"], "--all")):
            result = inlay("explain", *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
