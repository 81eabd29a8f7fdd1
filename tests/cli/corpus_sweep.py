"""`inlay check` on real packages. It runs only in a sweep, which prepares them."""
import json
import os
import subprocess
import unittest
from pathlib import Path


class Corpus(unittest.TestCase):
    def test_every_file_parses_and_nearly_every_statement_is_analysed(self):
        databases = sorted(Path(os.environ["INLAY_CORPUS"]).glob("db/*"))
        self.assertTrue(databases)
        for database in databases:
            with self.subTest(database.name):
                command = [os.environ["INLAY"], "check", "--format", "json", "-p", database,
                           "--system-headers"]
                run = subprocess.run(command, capture_output=True, text=True, check=False)
                self.assertIn(run.returncode, (0, 1), run.stderr)
                report = json.loads(run.stdout)
                self.assertEqual(report["failures"], [])
                least = 0.97 if database.stem == "linux" else 0.99
                self.assertGreaterEqual(report["analysed"], least * report["statements"])


if __name__ == "__main__":
    unittest.main()
