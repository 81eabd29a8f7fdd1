"""Compiles for each target with GCC and Clang, and runs or disassembles the result."""
import itertools
import os
import re
import resource
import shlex
import subprocess
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

SWEEP = bool(os.environ.get("INLAY_SWEEP"))
SANITIZED = os.environ.get("INLAY_SANITIZED") == "1"
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
COMPILERS = ("gcc", "clang")
TIMEOUT = 300

Word = str | Path
Item = TypeVar("Item")


class Machine(NamedTuple):
    target: str  # what inlay's --target takes
    triple: str  # Clang's
    gnu_prefix: str  # empty if there is no GCC
    flags: str = ""
    emulator: str = ""  # empty if it has no C library, and so programs are only compiled


MACHINES = {
    "x86_64": Machine("x86_64", "x86_64-linux-gnu", "x86_64-linux-gnu-", "", "qemu-x86_64"),
    "x86": Machine("x86", "i686-linux-gnu", "i686-linux-gnu-", "-msse2 -mfpmath=sse", "qemu-i386"),
    "aarch64": Machine("aarch64", "aarch64-linux-gnu", "aarch64-linux-gnu-", "", "qemu-aarch64"),
    "thumb": Machine("thumb", "arm-linux-gnueabihf", "arm-linux-gnueabihf-",
                     "-march=armv7-a -mthumb -mfpu=neon", "qemu-arm"),
    "arm": Machine("arm", "arm-linux-gnueabihf", "arm-linux-gnueabihf-",
                   "-march=armv7-a -marm -mfpu=neon", "qemu-arm"),
    "riscv64": Machine("riscv64", "riscv64-linux-gnu", "riscv64-linux-gnu-",
                       "-march=rv64gc", "qemu-riscv64"),
    "riscv32": Machine("riscv32", "riscv32-unknown-elf", "riscv64-linux-gnu-",
                       "-march=rv32gc -mabi=ilp32d -ffreestanding"),
    "cortex-m": Machine("thumbv7em-none-eabihf", "thumbv7em-none-eabihf", "arm-linux-gnueabihf-",
                        "-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -ffreestanding"),
    "wasm32": Machine("wasm32", "wasm32", "", "-ffreestanding"),
}
RUNNABLE = ("x86_64", "x86", "aarch64", "thumb", "riscv64")
FREESTANDING = ("riscv32", "cortex-m", "wasm32")


def attempt(*command: Word) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, capture_output=True, text=True, errors="replace",
                          stdin=subprocess.DEVNULL, timeout=TIMEOUT, check=False)


def succeed(*command: Word) -> str:
    """The standard output of a command, which must exit with 0 and print no message."""
    result = attempt(*command)
    if result.returncode or result.stderr:
        raise AssertionError(f"{shlex.join(map(str, command))}\nexited with {result.returncode}\n"
                             f"{result.stdout[-2000:]}{result.stderr[:4000]}")
    return result.stdout


class Build(NamedTuple):
    """One way to compile for one of MACHINES."""
    machine: str
    compiler: str = "gcc"
    level: str = "-O2"
    language: str = "c"  # or "c++"
    flags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.machine, self.compiler, self.level, self.language, *self.flags))

    @property
    def runs(self) -> bool:
        return bool(MACHINES[self.machine].emulator)

    def command(self, through_inlay: bool = False) -> list[str]:
        """The compiler and its options. It takes every .c file to be in the build's language."""
        machine = MACHINES[self.machine]
        is_c = self.language == "c"
        if self.compiler == "gcc":
            driver = [machine.gnu_prefix + ("gcc" if is_c else "g++")]
        else:
            driver = ["clang-22"] if is_c else ["clang++-22", "-Wno-deprecated"]
            driver.append(f"--target={machine.triple}")
        launcher = [os.environ["INLAY"], "cc"] if through_inlay else []
        return [*launcher, *driver, *machine.flags.split(), "-std=c11" if is_c else "-std=c++17",
                self.level, *self.flags]

    def compile(self, output: Path, *arguments: Word, through_inlay: bool = False) -> None:
        """Makes an object file."""
        succeed(*self.command(through_inlay), "-c", *arguments, "-o", output)

    def link(self, output: Path, *arguments: Word, through_inlay: bool = False) -> None:
        """Makes a program from sources and objects."""
        succeed(*self.command(through_inlay), "-static", *arguments, "-o", output)

    def runner(self) -> list[str]:
        """What goes before a program's name in a command."""
        if self.machine == os.uname().machine:
            return []
        return [MACHINES[self.machine].emulator]

    def run(self, program: Path, *arguments: Word) -> str:
        """What a program prints. It must succeed."""
        return succeed(*self.runner(), program, *arguments)


def builds(machines: Iterable[str], levels: Sequence[str] = ("-O2",),
           languages: Sequence[str] = ("c",)) -> list[Build]:
    """Every combination, with each compiler that the machine has."""
    return [Build(*choice) for choice in itertools.product(machines, COMPILERS, levels, languages)
            if choice[1] != "gcc" or MACHINES[choice[0]].gnu_prefix]


def disassemble(path: Path) -> dict[str, list[str]]:
    """The instructions of each function in an object that was built with -ffunction-sections."""
    functions: dict[str, list[str]] = {}
    listing = succeed("llvm-objdump-22", "-d", "--no-show-raw-insn", path)
    for section in listing.split("Disassembly of section .text.")[1:]:
        lines = re.findall(r"^ *[0-9a-f]+: +\t([a-z].*)", section, re.MULTILINE)
        name = section.partition(":")[0].removeprefix("startup.")
        functions[name] = [" ".join(line.split()) for line in lines]
    return functions


def failures(check: Callable[[Item], object], items: Iterable[Item]) -> list[str]:
    """Calls `check` on each item, on all cores, and describes the assertions that failed."""
    def outcome(item: Item) -> str:
        try:
            check(item)
        except (AssertionError, subprocess.TimeoutExpired) as error:
            return f"[{item}] {error}"
        return ""

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [message for message in pool.map(outcome, items) if message]


def check_all(check: Callable[[Item], object], items: Sequence[Item]) -> None:
    messages = failures(check, items)
    assert items, "there is nothing to check"
    assert not messages, f"{len(messages)} of {len(items)} failed\n" + "\n\n".join(messages)


# Some programs are meant to crash, and qemu would leave their cores in the working directory.
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
