"""Compiles the LLVM IR that `inlay translate` writes."""
import re
from pathlib import Path

from corpus_translation import Function, Language
from toolchains import attempt, succeed

FUNCTION = re.compile(r"^; From .*\n(?:;.*\n)*define [^@]*@([^(]+)\((?:.*\n)*?}\n", re.MULTILINE)
LLC = ("llc-22", "-filetype=obj", "-relocation-model=pic", "-verify-machineinstrs")


def build(module: Path, machine: str, level: str) -> Path:
    """Makes an object. The module says what its machine is, so llc is not told."""
    del machine
    output = module.with_suffix(f".{level[1:]}.o")
    optimised = output.with_suffix(".bc")
    succeed("opt-22", level, module, "-o", optimised)
    succeed(*LLC, level, optimised, "-o", output)
    return output


def split(text: str) -> tuple[list[Function], str]:
    functions = [Function(found[1], found[0]) for found in FUNCTION.finditer(text)]
    return functions, FUNCTION.sub("", text)


def complaint(module: Path, machine: str) -> str:
    del machine
    for level in ("-O0", "-O2"):
        run = attempt(*LLC, level, module, "-o", module.with_suffix(".o"))
        if run.returncode:
            return run.stderr or f"llc ended with {run.returncode}"
    return ""


LLVM = Language("llvm", ".ll", split, complaint)
