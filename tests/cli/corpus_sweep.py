"""`inlay check` on real packages. It runs only in a sweep, which prepares them."""
import json
import os
import subprocess
import unittest
from pathlib import Path


def check(database, *files):
    command = [os.environ["INLAY"], "check", "--format", "json", "-p", database,
               "--system-headers", *files]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class Corpus(unittest.TestCase):
    def test_every_file_parses_and_skimming_loses_nothing(self):
        databases = sorted(Path(os.environ["INLAY_CORPUS"]).glob("db/*"))
        self.assertTrue(databases)
        for database in databases:
            with self.subTest(database.name):
                run = check(database)
                self.assertIn(run.returncode, (0, 1), run.stderr)
                report = json.loads(run.stdout)
                self.assertEqual(report["failures"], [])
                least = 0.97 if database.stem == "linux" else 0.99
                self.assertGreaterEqual(report["analysed"], least * report["statements"])
                # Files that are named are parsed whole.
                entries = json.loads((database / "compile_commands.json").read_text())
                whole = check(database, *(entry["file"] for entry in entries))
                self.assertEqual(report, json.loads(whole.stdout))


if __name__ == "__main__":
    unittest.main()
