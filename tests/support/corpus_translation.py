"""Translates every file of the corpus outside linux, and counts the statements that compile."""
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from toolchains import attempt

LEAST_SHARE = 0.98
# Its place, with that of the macro's use, and its reason.
REFUSAL = re.compile(r"^(.+?:\d+:\d+: \w+: this statement was not translated.*?): (.*) "
                     r"\[not-translated\]$", re.MULTILINE)


class Function(NamedTuple):
    name: str
    text: str  # with the comment on its origin


class Language(NamedTuple):
    name: str  # what --to takes
    suffix: str
    # A translation's functions, and all the rest of it.
    split: Callable[[str], tuple[list[Function], str]]
    # Compiles a file for one of MACHINES. Returns the compiler's complaint, or nothing.
    complaint: Callable[[Path, str], str]


class Tally(NamedTuple):
    compiled: int
    refused: dict[str, str]  # the reason, by place
    failed: dict[str, str]  # the complaint, by function

    @property
    def total(self) -> int:
        return self.compiled + len(self.refused) + len(self.failed)


def find_failures(functions: Sequence[Function],
                  complaint: Callable[[Sequence[Function]], str]) -> dict[str, str]:
    """Halves a batch until each function that fails stands alone."""
    message = complaint(functions) if functions else ""
    if not message:
        return {}
    if len(functions) == 1:
        return {f"{functions[0].name} {functions[0].text.splitlines()[0]}": message}
    middle = len(functions) // 2
    found = (find_failures(functions[:middle], complaint) |
             find_failures(functions[middle:], complaint))
    return found or {f"{function.name} in a batch": message for function in functions}


def identities(database: Path, source: Path) -> dict[str, str]:
    """For each function's name, a text that is the same in every language and every file."""
    run = attempt(os.environ["INLAY"], "translate", "--to", "json", "-p", database, source)
    return {each["name"]: json.dumps(each).replace(each["name"], "")
            for each in json.loads(run.stdout)["statements"]}


def sweep_database(language: Language, database: Path, folder: Path) -> Tally:
    """A statement that several files share is compiled and counted once."""
    output = folder / f"{database.name.replace('.', '_')}{language.suffix}"
    seen: set[str] = set()
    refused: dict[str, str] = {}
    failed: dict[str, str] = {}
    for entry in json.loads((database / "compile_commands.json").read_text()):
        output.unlink(missing_ok=True)
        source = Path(entry["directory"], entry["file"])
        run = attempt(os.environ["INLAY"], "translate", "--to", language.name, "-p", database,
                      source, "-o", output)
        assert run.returncode in (0, 1) and output.exists(), f"{entry['file']}: {run.stderr[-999:]}"
        refused |= REFUSAL.findall(run.stderr)
        functions, rest = language.split(output.read_text())
        identity = identities(database, source) if functions else {}
        fresh = {identity[function.name]: function for function in functions}

        def complaint(batch: Sequence[Function]) -> str:
            output.write_text("\n".join([rest, *(function.text for function in batch)]))
            return language.complaint(output, database.suffix[1:])

        failed |= find_failures([fresh[key] for key in fresh if key not in seen], complaint)
        seen |= fresh.keys()
    return Tally(len(seen) - len(failed), refused, failed)


def print_kinds(title: str, messages: dict[str, str]) -> None:
    """Groups messages by the first line that names an error, without its place and numbers."""
    kinds: Counter[str] = Counter()
    examples = {}
    for where, message in messages.items():
        error = re.search(r"error\b.*", message)
        kind = re.sub(r"\d+", "N", error[0] if error else message.splitlines()[0])
        kinds[kind] += 1
        examples[kind] = where
    for kind, count in kinds.most_common():
        print(f"{count:5} {title}: {kind}\n        {examples[kind]}")


def sweep(language: Language) -> float:
    """Prints a report, and returns the share of statements that translate and compile.

    INLAY_DATABASES may hold a pattern, such as `ck.*`, that picks some of the databases.
    """
    pattern = os.environ.get("INLAY_DATABASES", "*")
    databases = [path for path in sorted(Path(os.environ["INLAY_CORPUS"], "db").glob(pattern))
                 if path.stem != "linux"]
    assert databases
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        tallies = list(pool.map(lambda path: sweep_database(language, path, Path(folder)),
                                databases))
    whole = Tally(sum(tally.compiled for tally in tallies), {}, {})
    for database, tally in zip(databases, tallies):
        print(f"{database.name:20} {tally.compiled:5} of {tally.total:5}")
        whole.refused.update({f"{database.name} {key}": why for key, why in tally.refused.items()})
        whole.failed.update({f"{database.name} {key}": why for key, why in tally.failed.items()})
    print_kinds("refused", whole.refused)
    print_kinds("failed", whole.failed)
    share = whole.compiled / whole.total
    print(f"{language.name}: {whole.compiled} of {whole.total} compile ({share:.2%}), "
          f"{len(whole.refused)} are refused and {len(whole.failed)} fail")
    return share
