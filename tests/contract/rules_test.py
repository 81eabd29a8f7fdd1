"""Each rule, on labelled C files. The labels are model-labelled.

A file in cases/TARGET ends each faulty line with a comment that lists its findings' rules, and
must get those and no others. An assumption, which only --refine lists, is written as
`memory-read:note`. A file in data/samples is one fault, or its repair.
"""
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ASSUMPTIONS = ("--refine", "--disable", "needless-clobber")


def check(target, path, options=(), flags=()):
    command = [os.environ["INLAY"], "check", "--target", target, "--format", "json", *options,
               str(path), "--", "-O2", "-ffreestanding", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert not run.stderr, run.stderr
    return json.loads(run.stdout)["findings"]


def label(finding):
    is_assumption = finding["severity"] == "note" and " assumed " in finding["message"]
    return finding["rule"] + ":note" * is_assumption


def setting(text, name):
    found = re.search(rf"^// {name}: (.*)", text, re.MULTILINE)
    return found[1].split() if found else []


class Rules(unittest.TestCase):
    maxDiff = None

    def test_each_line_gets_exactly_its_findings(self):
        paths = sorted(HERE.glob("cases/*/*.c*"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(case=f"{path.parent.name}/{path.name}"):
                text = path.read_text()
                expected = [f"{number}: {rule}"
                            for number, line in enumerate(text.splitlines(), 1)
                            for rule in line.partition("; // ")[2].split()]
                findings = check(path.parent.name, path, setting(text, "options") or ASSUMPTIONS,
                                 setting(text, "flags"))
                found = [f"{(f['used_at'] or f)['line']}: {label(f)}" for f in findings]
                self.assertCountEqual(found, expected)

    def test_samples_are_caught_and_their_repairs_are_clean(self):
        paths = sorted(HERE.glob("data/samples/*.c"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(sample=path.name):
                text = path.read_text()
                rules = {finding["rule"] for finding in check(setting(text, "target")[0], path)}
                self.assertEqual(rules, set(setting(text, "expect")))


if __name__ == "__main__":
    unittest.main()
