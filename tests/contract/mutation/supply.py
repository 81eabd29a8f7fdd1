"""The three sources of statements to mutate."""
import json
import re
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from toolchains import attempt

from .generate import random_statements
from .harvest import BEYOND_REACH, harvest
from .machines import TARGETS
from .report import Supply
from .statement import Statement

CONTRACT = Path(__file__).resolve().parent.parent


def statements_in(target: str, command: Sequence[str], text: str) -> list[Statement]:
    """Those of preprocessed text that can run by themselves in user mode."""
    flags = [word for word in command if re.match("-m|-std|-ffree", word)]
    with tempfile.TemporaryDirectory() as folder:
        found = harvest(TARGETS[target], [command[0], *flags], text, Path(folder))
    return [statement for _, statement in found
            if statement and not BEYOND_REACH.search(statement.template)]


def from_commands(target: str, commands: Iterable[Sequence[str]]) -> list[Statement]:
    return list(dict.fromkeys(
        statement for command in commands
        for statement in statements_in(target, command, attempt(*command, "-E", "-P").stdout)))


def from_random(count: int, seed: int) -> Supply:
    return {(target, "random"): random_statements(machine, count, seed)
            for target, machine in TARGETS.items()}


def from_cases(targets: Iterable[str]) -> Supply:
    """Faulty ones too, which the survey then sets aside."""
    supply = {}
    samples = sorted(CONTRACT.glob("data/samples/*.good.c"))
    for target in targets:
        machine = TARGETS[target]
        paths = sorted(CONTRACT.glob(f"cases/{target}/*.c"))
        paths += [path for path in samples if f"// target: {target}\n" in path.read_text()]
        supply[target, "cases"] = from_commands(
            target, ([machine.prefix + "gcc", *machine.flags, "-ffreestanding", str(path)]
                     for path in paths))
    return supply


def from_corpus(corpus: Path) -> Supply:
    """All but the kernel, whose statements need it."""
    supply: Supply = {}
    for database in sorted(corpus.glob("db/*")):
        if database.stem == "linux":
            continue
        target = database.suffix[1:]
        entries = json.loads((database / "compile_commands.json").read_text())
        commands = [entry.get("arguments") or shlex.split(entry["command"]) for entry in entries]
        supply.setdefault((target, "corpus"), []).extend(from_commands(target, commands))
    return {key: list(dict.fromkeys(statements)) for key, statements in supply.items()}
