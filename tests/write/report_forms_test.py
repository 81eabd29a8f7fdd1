"""The report as SARIF, and in colour on a terminal."""
import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote_to_bytes, urljoin

STATEMENT = '__asm__ volatile("rdtscp" : : : "rax", "rdx");'
FAULTY = f"void f(void) {{ {STATEMENT} }}\n"
CHECK = [os.environ["INLAY"], "check", "--target", "x86_64"]
SCHEMA = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "inlay/sarif-2.1.0.json")
VALIDATE = """
import json, jsonschema, sys
formats = jsonschema.FormatChecker(["uri", "uri-reference"])
jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])), format_checker=formats)
"""


def schema_complaint(log):
    """./dev installs the schema, and the validator for Debian's own Python."""
    return subprocess.run(["/usr/bin/python3", "-c", VALIDATE, SCHEMA], input=json.dumps(log),
                          capture_output=True, text=True, timeout=120).stderr


def physical(entry, key="locations"):
    return entry[key][0]["physicalLocation"]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a b")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        (self.folder / "f.c").write_text(FAULTY)


class Sarif(InFolder):
    def run_of(self, status, *arguments, folder="."):
        result = subprocess.run([*CHECK, "--format", "sarif", *arguments], timeout=120,
                                cwd=self.folder / folder, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        log = json.loads(result.stdout)
        self.assertEqual((log["version"], len(log["runs"])), ("2.1.0", 1))
        self.assertEqual(schema_complaint(log), "")
        return log["runs"][0]

    def test_the_schema_refuses_a_wrong_log(self):
        run = self.run_of(1, "f.c")
        physical(run["results"][0])["artifactLocation"]["uri"] = "a b"
        self.assertIn("is not a 'uri-reference'",
                      schema_complaint({"version": "2.1.0", "runs": [run]}))

    def test_fingerprints_outlast_moves_and_tell_like_findings_apart(self):
        identity = ('"file": "f.c", "rule": "clobbered-register", "subject": "\\"rcx\\"", '
                    f'"text": {json.dumps(STATEMENT)}')
        value = 0xcbf29ce484222325
        for byte in identity.encode():
            value = (value ^ byte) * 0x100000001b3 % 2**64
        for gap in ("\n", "\r\n\r\n\t"):
            (self.folder / "f.c").write_text(gap.join(["void f(void) {", *[STATEMENT] * 2, "}"]))
            self.assertEqual(
                [result["partialFingerprints"] for result in self.run_of(1, "f.c")["results"]],
                [{"inlayIdentity/v1": f"{value:016x}:{number}"} for number in (1, 2)])

    def test_a_result_has_its_rule_and_advice(self):
        run = self.run_of(1, "f.c")
        result, = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual([result["ruleId"], rule["id"]], ["clobbered-register"] * 2)
        self.assertEqual([result["level"], rule["defaultConfiguration"]["level"]], ["error"] * 2)
        self.assertIn("neither an output nor a clobber", rule["shortDescription"]["text"])
        self.assertRegex(result["message"]["text"], 'writes ecx.*keep a value.*Fix: add "rcx"')
        self.assertTrue(run["invocations"][0]["executionSuccessful"])

    def test_a_clean_run_has_an_empty_list_of_results(self):
        (self.folder / "f.c").write_text("int x;\n")
        self.assertEqual(self.run_of(0, "f.c")["results"], [])

    def test_columns_count_utf16_units(self):
        files = {"utf-8": "/* é漢😀 */\t", "utf-8-sig": "/* é */", "latin-1": "/* °é± */"}
        for encoding, comment in files.items():
            (self.folder / f"{encoding}.c").write_text(comment + FAULTY, encoding, newline="\r\n")
        run = self.run_of(1, *(f"{encoding}.c" for encoding in files))
        self.assertEqual((run["columnKind"], len(run["results"])), ("utf16CodeUnits", len(files)))
        for place in map(physical, run["results"]):
            line = files[place["artifactLocation"]["uri"][:-2]] + FAULTY
            start = len(line[:line.index("rdtscp")].encode("utf-16-le")) // 2 + 1
            self.assertEqual(place["region"],
                             {"startLine": 1, "startColumn": start, "endColumn": start + 6})

    def test_uris_are_encoded_and_lead_to_the_files(self):
        (self.folder / "in").mkdir()
        odd = os.fsdecode(b"a:b #%?\xe9.c")
        (self.folder / "in" / odd).write_text(FAULTY)
        run = self.run_of(1, odd, self.folder / "f.c", folder="in")
        outside, inside = (physical(result)["artifactLocation"] for result in run["results"])
        self.assertEqual(outside, {"uri": (self.folder / "f.c").as_uri()})
        self.assertEqual(inside["uri"], "a%3Ab%20%23%25%3F%E9.c")
        uri = urljoin(run["originalUriBaseIds"][inside["uriBaseId"]]["uri"], inside["uri"])
        self.assertEqual(unquote_to_bytes(uri), b"file://" + bytes(self.folder / "in" / odd))

    def test_the_use_of_a_macro_is_a_related_location(self):
        (self.folder / "f.c").write_text(f"#define TICK {STATEMENT}\nvoid f(void) {{ TICK }}\n")
        result, = self.run_of(1, "f.c")["results"]
        self.assertEqual(physical(result)["region"]["startLine"], 1)
        self.assertEqual(physical(result, "relatedLocations")["region"]["startLine"], 2)

    def test_an_unused_allowance_is_a_warning_of_a_successful_run(self):
        (self.folder / "f.c").write_text("// inlay: allow(clobbered-register, red-zone)\n" + FAULTY)
        run = self.run_of(0, "f.c")
        invocation, = run["invocations"]
        warning, = invocation["toolExecutionNotifications"]
        self.assertEqual((run["results"], warning["level"]), ([], "warning"))
        self.assertTrue(invocation["executionSuccessful"])

    def test_failures_are_notifications_with_braces_doubled(self):
        (self.folder / "f.c").write_text("#error {0}\n")
        invocation, = self.run_of(2, "f.c", "absent.c")["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        by_file = {physical(entry)["artifactLocation"]["uri"]: entry
                   for entry in invocation["toolExecutionNotifications"]}
        self.assertIn("{{0}}", by_file["f.c"]["message"]["text"])
        self.assertNotIn("region", physical(by_file["absent.c"]))


class Fixes(InFolder):
    """The edits of each form, applied here, against what --fix writes."""
    FILES = {
        "a.c": '\ufeff#include "in/h.h"\r\n/* é😀 */ ' + FAULTY.replace("\n", "\r\n") + (
            'void g(long *p, long n) {\r\n'
            '\t__asm__("1: movq $0, (%0); add $8, %0; dec %1; jnz 1b; cpuid"\r\n'
            '\t\t: : "r"(p /* ü */), "r"(n), "a"(0), "c"(0));\r\n'
            '\tTICK(); TICK();\r\n}'),
        "in/h.h": '#define TICK() \\\n    __asm__ volatile("again: rdtsc; jc again")\n',
    }

    def report(self, *options):
        (self.folder / "in").mkdir(exist_ok=True)
        for name, text in self.FILES.items():
            (self.folder / name).write_bytes(text.encode())
        return json.loads(subprocess.run([*CHECK, "a.c", *options], cwd=self.folder, timeout=120,
                                         capture_output=True).stdout)

    def assert_repairs(self, changes, encoding="utf-8"):
        """A change is a file with its (start, end, text) in bytes of that encoding."""
        self.report("--fix", "--format=json")
        for name, text in self.FILES.items():
            data = text.encode(encoding)
            edits = [edit for file, edits in dict.fromkeys(changes) if file == name
                     for edit in edits]
            for start, end, new in reversed(sorted(edits, key=lambda edit: edit[0])):
                data = data[:start] + new.encode(encoding) + data[end:]
            self.assertNotEqual(data.decode(encoding), text)
            self.assertEqual(data.decode(encoding), (self.folder / name).read_bytes().decode())

    def test_json(self):
        self.assert_repairs([
            (fix["edits"][0]["file"], tuple(
                (edit["offset"], edit["offset"] + edit["length"], edit["text"])
                for edit in fix["edits"]))
            for finding in self.report("--format=json")["findings"]
            for fix in finding["fixes"] if fix["edits"]])

    def test_sarif_by_bytes_and_by_columns(self):
        def by_bytes(_, region):
            return region["byteOffset"], region["byteOffset"] + region["byteLength"]

        def by_columns(text, region):
            starts = [text.startswith("\ufeff"), *(end.end() for end in re.finditer("\n", text))]
            return tuple(len(text[:starts[region[f"{side}Line"] - 1]].encode("utf-16-le"))
                         + 2 * (region[f"{side}Column"] - 1) for side in ("start", "end"))

        log = self.report("--format=sarif")
        self.assertEqual(schema_complaint(log), "")
        changes = [(change["artifactLocation"]["uri"], change["replacements"])
                   for result in log["runs"][0]["results"] for fix in result.get("fixes", [])
                   for change in fix["artifactChanges"]]
        for extent, encoding in ((by_bytes, "utf-8"), (by_columns, "utf-16-le")):
            self.assert_repairs([
                (name, tuple((*extent(self.FILES[name], each["deletedRegion"]),
                              each["insertedContent"]["text"]) for each in replacements))
                for name, replacements in changes], encoding)

    def test_what_cannot_be_repaired_has_no_edits(self):
        self.FILES = {"a.c": 'int f(void) { int r; __asm__("mov %%ebx, %0" : "=a"(r)); return r; }'}
        finding, = self.report("--fix", "--format=json")["findings"]
        self.assertEqual([fix["edits"] for fix in finding["fixes"]], [[]])
        self.assertTrue(finding["not_repaired"])
        self.assertNotIn("fixes", self.report("--format=sarif")["runs"][0]["results"][0])


class Colour(InFolder):
    def on_terminal(self, **variables):
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        subprocess.run([*CHECK, "f.c"], cwd=self.folder, env=environment, stdout=terminal,
                       stderr=subprocess.DEVNULL, timeout=120)
        with open(terminal, "wb", 0) as writer, open(screen) as reader:
            writer.write(b"end\n")
            return "".join(iter(reader.readline, "end\n"))

    def test_only_a_willing_terminal_gets_colour(self):
        plain = subprocess.run([*CHECK, "f.c"], cwd=self.folder, capture_output=True, text=True,
                               env={**os.environ, "TERM": "xterm", "NO_COLOR": ""}).stdout
        coloured = self.on_terminal()
        self.assertIn("\x1b[1;31merror:\x1b[0m", coloured)
        self.assertIn("^~~~~~\x1b[0m\n", coloured)
        self.assertEqual(re.sub("\x1b\\[[0-9;]*m", "", coloured), plain)
        self.assertEqual(self.on_terminal(NO_COLOR="1"), plain)
        self.assertEqual(self.on_terminal(TERM="dumb"), plain)


if __name__ == "__main__":
    unittest.main()
