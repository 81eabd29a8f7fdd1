"""Parameters arrive where Clang looks for them, in random signatures under every convention."""
import random
import re
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

from functions import describe
from toolchains import SWEEP, check_all, succeed

TYPES = {"i1": "signed char", "i2": "unsigned short", "i4": "int", "i8": "long long",
         "i16": "__int128", "f4": "float", "f8": "double", "f12": "long double",
         "f16": "long double", "v8": "int __attribute__((vector_size(8)))",
         "v16": "int __attribute__((vector_size(16)))"}
COMMON = "i1 i2 i4 i8 f4 f8"


class Convention(NamedTuple):
    target: str
    clang: str  # a triple, and flags
    more_types: str = ""
    abi: str = "c"
    return_address: int = 0  # its size, if it is on the stack


CONVENTIONS = [
    Convention("x86_64", "x86_64-linux-gnu", "i16 v8 v16", return_address=8),
    Convention("x86_64-windows", "x86_64-linux-gnu", "i16 v16", "sysv", 8),
    Convention("x86_64-windows", "x86_64-windows-msvc", "v16", return_address=8),
    Convention("x86_64", "x86_64-windows-gnu", "v16", "win64", 8),
    Convention("x86", "i686-linux-gnu -msse2", "f12 v16", return_address=4),
    Convention("x86-windows", "i686-windows-msvc", return_address=4),
    Convention("aarch64", "aarch64-linux-gnu", "i16 f16 v8 v16"),
    Convention("aarch64-apple-darwin", "arm64-apple-darwin", "i16 v8 v16"),
    Convention("aarch64-windows", "aarch64-windows-msvc", "i16 v8 v16"),
    Convention("thumb", "thumbv7a-linux-gnueabihf -mfpu=neon", "v8 v16"),
    Convention("thumbv7m-none-eabi", "thumbv7m-none-eabi", "v8"),
    Convention("riscv64", "riscv64-linux-gnu -march=rv64gc -mabi=lp64d", "i16 f16"),
    Convention("riscv64imac", "riscv64-linux-gnu -march=rv64imac -mabi=lp64"),
    Convention("riscv32", "riscv32-linux-gnu -march=rv32gc -mabi=ilp32d"),
    Convention("riscv32imafc", "riscv32-linux-gnu -march=rv32imafc -mabi=ilp32f"),
    Convention("riscv32ec", "riscv32-none-elf -march=rv32ec -mabi=ilp32e"),
]


def whole_register(target: str, name: str) -> str:
    """One name for all the ways in which Clang and inlay spell a register."""
    if target.startswith("x86"):
        return re.sub(r"^[re]?(di|si)l?$|^[re]?([cd])[xl]$|^(r\d)[bwd]$", r"\1\2\3", name)
    if target.startswith("riscv"):
        return re.sub(r"^x?(f?)1(\d)(_.)?$", r"\1a\2", name)
    if target.startswith("aarch64"):
        return name.replace("w", "x").replace("q", "v")
    return name


def clang_place(convention: Convention, function: str) -> list[str]:
    """From the machine IR of a function that uses only one of its parameters."""
    body = function.partition("\nbody:")[2]
    arrivals = "".join(re.findall(r"liveins: (.*)", body)[:1])
    slots = dict(re.findall(r"id: (\d+), type: [\w-]+, offset: (\d+)", function))
    offsets = [int(slots[slot]) + convention.return_address
               for slot in re.findall(r"%fixed-stack\.(\d+)", body)]
    return re.findall(r"\$(\w+)", arrivals) + ([str(min(offsets))] if offsets else [])


def random_signatures(convention: Convention) -> list[list[str]]:
    chance = random.Random(convention.clang)
    types = f"{COMMON} {convention.more_types}".split()
    signatures = []
    for _ in range(200 if SWEEP else 10):
        weights = [chance.random() ** 3 for _ in types]
        signatures.append(chance.choices(types, weights, k=chance.randint(6, 20)))
    return signatures


def check(convention: Convention) -> None:
    signatures = random_signatures(convention)
    used = sorted({name for signature in signatures for name in signature})
    source = [f"typedef {TYPES[name]} {name}; extern {name} sink_{name};" for name in used]
    for number, signature in enumerate(signatures):
        parameters = ", ".join(f"{name} p{i}" for i, name in enumerate(signature))
        source += [f"void f{number}_{i}({parameters}) {{ sink_{name} = p{i}; }}"
                   for i, name in enumerate(signature)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "signatures.c"
        path.write_text("\n".join(source))
        listing = succeed("clang-22", *f"--target={convention.clang}".split(), "-O1", "-S", path,
                          "-mllvm", "-stop-after=finalize-isel", "-o", "-")
    compiled = {text.split()[0]: text for text in listing.split("\nname:")[1:]}
    described = describe({f"f{number}": f"{convention.target} {convention.abi} void "
                          + " ".join(signature) for number, signature in enumerate(signatures)})
    for number, signature in enumerate(signatures):
        ours = [place.lstrip("*").split(",") for place in described[f"f{number}"].places]
        theirs = [clang_place(convention, compiled[f"f{number}_{i}"])
                  for i in range(len(signature))]
        ours, theirs = ([[whole_register(convention.target, part) if part[0].isalpha() else part
                          for part in place] for place in side] for side in (ours, theirs))
        assert ours == theirs, f"\n{signature}\ninlay {ours}\nClang {theirs}"


class Passing(unittest.TestCase):
    def test_parameters_are_where_clang_reads_them(self) -> None:
        check_all(check, CONVENTIONS)


if __name__ == "__main__":
    unittest.main()
