"""Compiles the Rust that `inlay translate` writes, with a stable rustc and no warning allowed.

Few machines have a standard library for every target, so each gets the small `core` in core.rs.
"""
import functools
import re
import tempfile
import threading
from pathlib import Path

from corpus_translation import Function, Language
from toolchains import Word, attempt, succeed

FUNCTION = re.compile(r"^/// From .*\n(?:[#/].*\n)*pub .* fn (\w+)\((?:.*\n)*?}\n",
                      re.MULTILINE)
TARGET = re.compile(r"^// Target: (\S+)$", re.MULTILINE)
BUILTINS = "#![feature(compiler_builtins, no_core)] #![compiler_builtins] #![no_core]"
SYSROOT = tempfile.TemporaryDirectory()
LOCK = threading.Lock()


@functools.cache
def install_core(triple: str) -> None:
    folder = Path(SYSROOT.name, "lib", "rustlib", triple, "lib")
    folder.mkdir(parents=True)
    builtins = folder / "compiler_builtins.rs"
    builtins.write_text(BUILTINS)
    for source in (Path(__file__).with_name("core.rs"), builtins):
        succeed("env", "RUSTC_BOOTSTRAP=1", "rustc", "--edition=2024", "--crate-type=rlib", "-O",
                "-Awarnings", f"--target={triple}", "--out-dir", folder, source)


def rustc(module: Path, level: str, output: Path) -> list[Word]:
    """The command that compiles a `no_std` library which holds the module."""
    found = TARGET.search(module.read_text())
    assert found
    with LOCK:
        install_core(found[1])
    root = output.with_name(output.name + ".rs")
    root.write_text(f'#![no_std]\n#[path = "{module.name}"]\npub mod translated;\n')
    return ["rustc", "--edition=2024", "--crate-type=lib", "--crate-name=translation", "-Dwarnings",
            f"--target={found[1]}", "--sysroot", SYSROOT.name, f"-Copt-level={level[2:]}",
            "-Cpanic=abort", "-Cdebug-assertions=off", "--emit=obj", "-o", output, root]


def build(module: Path, machine: str, level: str) -> Path:
    """Makes an object. The module says what its target is."""
    del machine
    output = module.with_suffix(f".{level[1:]}.o")
    succeed(*rustc(module, level, output))
    return output


def split(text: str) -> tuple[list[Function], str]:
    functions = [Function(found[1], found[0]) for found in FUNCTION.finditer(text)]
    return functions, FUNCTION.sub("", text)


def complaint(module: Path, machine: str) -> str:
    del machine
    for level in ("-O0", "-O2"):
        run = attempt(*rustc(module, level, module.with_suffix(".o")))
        if run.returncode:
            return run.stderr or f"rustc ended with {run.returncode}"
    return ""


RUST = Language("rust", ".rs", split, complaint)
