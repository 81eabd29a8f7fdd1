"""Runs the libFuzzer targets of tests/fuzz, with seeds and words from the project's own files.

A folder beside the program keeps each target's corpus from one run to the next, and the inputs that
failed.
"""
import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
USUAL_SECONDS = 600
# An input that is slow or hungry is a finding too.
LIMITS = ("-timeout=25", "-rss_limit_mb=2048")
STRING = r'"(?:[^"\\\n]|\\.)*"'
STATEMENT = re.compile(rf"asm_*([\s\w]*)\(((?:{STRING}|[^\";])*)\);")

# The first line of an input, and its files in tests/isa/cases.
CASES = {
    "x86_64 att": "att_64", "x86 att": "att_[13]?", "x86_64 intel": "intel_64",
    "x86 intel": "intel_32", "aarch64": "aarch64", "arm": "arm", "thumb": "thumb",
    "thumbv6m-none-eabi": "thumbv6m", "thumbv8m.main-none-eabi": "thumb", "riscv64": "riscv64c",
    "riscv64gc": "riscv64c", "riscv32": "riscv32", "riscv32gc": "riscv32",
}


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        paths = sorted(path for path in ROOT.glob(pattern) if path.is_file())
        assert paths, f"no file matches {pattern}"
        yield from (path.read_text("latin-1") for path in paths)


def name_of(node: ast.AST) -> str:
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0])
    return getattr(node, "name", "")


def python_strings(*patterns: str) -> Iterator[str]:
    """Those of tests of limits are left out, as they are slow by design."""
    nodes: list[ast.AST] = [ast.parse(text) for text in texts(*patterns)]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif "limit" not in name_of(node).lower():
            nodes.extend(ast.iter_child_nodes(node))


def paragraphs(word: str, *patterns: str) -> Iterator[str]:
    """The parts of C files, between empty lines, that hold the word."""
    for text in texts(*patterns):
        yield from (part + "\n" for part in re.split(r"\n\n(?=\S)", text) if word in part)


def assembler_seeds(machine: str) -> Iterator[str]:
    for text in texts(f"tests/isa/cases/{CASES[machine]}.s"):
        yield from (line.split("//")[0].strip() + "\n" for line in text.splitlines())
    shared = python_strings("tests/assemble/*.py", "tests/syntax/*.py", "tests/isa/directives*.py")
    yield from (text + "\n" for text in shared if re.search(r"(^|\s)\.[a-z]", text))


def decoder_seeds(machine: str) -> Iterator[str]:
    for text in texts(f"tests/isa/cases/{CASES[machine]}.s"):
        for digits in re.findall(r"// ((?:[0-9a-f]{2} ?)+)$", text, re.M):
            yield bytes.fromhex(digits).decode("latin-1")


def gnu_seed(qualifiers: str, body: str) -> str:
    """A statement in the form that tests/fuzz/gnu.c reads."""
    sections = [""]
    for token in re.findall(rf"{STRING}|[^\"]", body):
        if token == ":":
            sections.append("")
        else:
            sections[-1] += token
    template = "".join(piece[1:-1] for piece in re.findall(STRING, sections[0]))
    parts = [template.replace(r"\n", "\n").replace(r"\t", " ").replace(r'\"', '"')]
    for section in sections[1:3]:
        operands = re.findall(r'(\[\w+\])?\s*"([^"]*)"\s*\((-?\d+|\*|p?)', section)
        parts.append(" ".join(
            f"{name}{constraint}({dict(p='p', **{'*': 'l*', '': 'l'}).get(start, 'ik' + start)})"
            for name, constraint, start in operands))
    parts += (" ".join(re.findall(r"\w+", section)) for section in sections[3:])
    return "volatile " * ("volatile" in qualifiers) + "`".join(parts)


def gnu_seeds(machine: str) -> Iterator[str]:
    name, _, syntax = machine.partition(" ")
    for text in texts(f"tests/contract/cases/{name}/{'intel*' if syntax else '*'}"):
        yield from (gnu_seed(*match) for match in STATEMENT.findall(text))


def inlay_seeds(machine: str) -> Iterator[str]:
    parts = paragraphs("asm", "tests/read/cases/*.c", "tests/language/cases/*/*.c",
                       "tests/language/data/*.c", "examples/[bfj]*/*.c")
    strings = python_strings("tests/language/*_test.py", "tests/write/expansion_test.py")
    for text in (*parts, *strings):
        if re.search(r"asm\s+(\{|func|emit|volatile)", text) and machine in (
                "any", *re.findall(r"\w+", text)):
            yield text


def msvc_seeds(_: str) -> Iterator[str]:
    yield from paragraphs("_asm", "tests/read/data/msvc/*", "tests/write/data/msvc/*")
    for text in python_strings("tests/read/msvc_test.py", "tests/write/msvc_test.py"):
        yield text if "_asm" in text else f"__asm {{\n{text}\n}}\n"


def skim_seeds(_: str) -> Iterator[str]:
    """Each piece of C is a unit, and then a header beside another, as tests/fuzz/skim.c has it."""
    strings = python_strings("tests/clang/skimming_test.py")
    literals = (ast.literal_eval(literal) for text in texts("tests/c/*.c")
                for literal in re.findall(STRING, text) if "#" in literal)
    pieces = [text.replace("HIT", 'asm("");').replace("VALUE", "v") + "\n"
              for text in (*strings, *literals) if re.search("[;#]", text)]
    pieces += paragraphs("", "tests/fuzz/data/*")
    for piece, other in zip(pieces, pieces[1:]):
        yield piece
        yield (f'#include "a.h"\n#include <b.h>\n\f{piece}\f#include_next <b.h>\n'
               f'void use(T v) {{ asm("" : "+r"(v), "+r"(g->m)); }}\n\f{other}')


class Target(NamedTuple):
    parser: str  # as tests/fuzz/main.c names it
    machines: tuple[str, ...]
    seeds: Callable[[str], Iterator[str]]
    longest: int
    words: tuple[str, ...] = ()  # files under src whose names and short strings are worth trying


def assembler(folder: str, *machines: str) -> Target:
    return Target("assembler", machines, assembler_seeds, 256,
                  ("assemble/*.c", "syntax/*.c", f"isa/{folder}/*.c", f"isa/{folder}/table/*"))


PLATFORMS = ("x86_64", "x86", "aarch64", "arm", "thumb", "riscv64", "riscv32")
TARGETS = {
    "att": assembler("x86", "x86_64 att", "x86 att"),
    "intel": assembler("x86", "x86_64 intel", "x86 intel"),
    "aarch64": assembler("aarch64", "aarch64"),
    "arm": assembler("arm", "arm", "thumb", "thumbv6m-none-eabi", "thumbv8m.main-none-eabi"),
    "riscv": assembler("riscv", "riscv64", "riscv64gc", "riscv32", "riscv32gc"),
    "decoder": Target("decoder", tuple(CASES), decoder_seeds, 36),
    "gnu": Target("gnu", (*PLATFORMS, "x86_64 intel"), gnu_seeds, 384,
                  ("read/gnu/*.c", "assemble/*.c", "isa/*/gnu*.c", "isa/x86/table/base.txt")),
    "inlay": Target("inlay", ("any", *PLATFORMS), inlay_seeds, 1024,
                    ("read/inlay/*.c", "read/scope/*.c", "read/template/*.c", "read/function/*.c",
                     "assemble/directives.c", "isa/platform.c", "isa/*/dialect.c")),
    "msvc": Target("msvc", ("x86",), msvc_seeds, 384,
                   ("read/msvc/*.c", "clang/msvc_[st]*.c", "isa/x86/table/base.txt",
                    "isa/x86/table/x87.txt")),
    "skim": Target("skim", ("x86_64",), skim_seeds, 768, ("c/*.c", "clang/skim/*.c")),
}


def dictionary(target: Target) -> str:
    """A table's rows start with mnemonics, and a parser's strings hold its keywords."""
    words: set[str] = set()
    for pattern in target.words:
        for text in texts(f"src/{pattern}"):
            if "/table/" in pattern:
                words.update(re.findall(r"^[a-z][\w.]*", text, re.M))
            else:
                words.update(re.findall(r'(?<!#include )"([!#-\[\]-~]{2,24})"', text))
    return "".join(f'"{word}"\n' for word in sorted(words))


def prepare(target: Target, folder: Path) -> None:
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    for name in ("seeds", "corpus"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    seeds = {f"{machine}\n{text}" for machine in target.machines for text in target.seeds(machine)}
    for number, seed in enumerate(sorted(seed for seed in seeds if len(seed) <= target.longest)):
        (folder / "seeds" / str(number)).write_text(seed, "latin-1", "replace")
    (folder / "words").write_text(dictionary(target))


def environment(target: Target, folder: Path) -> dict[str, str]:
    return {"INLAY_FUZZ_PARSER": target.parser, "INLAY_FUZZ_MACHINES": ",".join(target.machines),
            "INLAY_FUZZ_WORDS": f"{folder}/words"}


def command(program: Path, target: Target, folder: Path, *options: str) -> list[str]:
    words = [f"-dict={folder}/words"] if target.words else []
    return [str(program), *LIMITS, f"-max_len={target.longest}", *words,
            f"-artifact_prefix={folder}/", *options, f"{folder}/corpus", f"{folder}/seeds"]


def fuzz(program: Path, folder: Path, names: list[str], seconds: int) -> list[str]:
    """Returns the targets that failed."""
    failed = []
    for name in names:
        target = TARGETS[name]
        prepare(target, folder / name)
        options = (f"-max_total_time={seconds}", "-entropic_scale_per_exec_time=1")
        settings = environment(target, folder / name) | {"INLAY_FUZZ_DROPS_SLOW": "1"}
        if subprocess.call(command(program, target, folder / name, *options),
                           env=os.environ | settings):
            failed.append(name)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev fuzz")
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("target", nargs="?", choices=("all", *TARGETS), default="all")
    parser.add_argument("seconds", nargs="?", default=str(USUAL_SECONDS),
                        help="for each target; or the file of an input, to run only that")
    arguments = parser.parse_args()
    folder = arguments.program.parent / "fuzzing"
    names = list(TARGETS) if arguments.target == "all" else [arguments.target]
    if not arguments.seconds.isdigit():
        settings = environment(TARGETS[names[0]], Path())
        del settings["INLAY_FUZZ_WORDS"]
        sys.exit(subprocess.call([arguments.program, *LIMITS, arguments.seconds],
                                 env=os.environ | settings))
    failed = fuzz(arguments.program, folder, names, int(arguments.seconds))
    if failed:
        sys.exit(f"failed: {' '.join(failed)}; the inputs are in {folder}")


if __name__ == "__main__":
    main()
