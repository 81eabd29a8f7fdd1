"""Assembles many texts in one run of GNU as, and runs the code with tests/isa/runner."""
import os
import re
import struct
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Optional

from programs import ROOT
from toolchains import attempt, succeed

from .machines import MEMORY_ADDRESS, STATE_SIZE, STATUS, Machine

MOST_CODE = 4092
EXTENTS_SIZE = 14
ALIGNMENT = 16
SIGNAL_SEGMENT = 11
REFUSAL = re.compile(r"^text(\d+):\d+: (?:error|fatal|.*unpredictable)",
                     re.MULTILINE | re.IGNORECASE)
STACK_ROOM = STATUS + 20
EMPTY_X87_STACK = 8 << 8 * STACK_ROOM


def build_runner(machine: Machine, folder: Path) -> None:
    sources = ROOT / "tests/isa/runner"
    state = [flag for flag in machine.flags + machine.assembler
             if flag in ("-marm", "-mthumb", "-mno-relax")]
    succeed(machine.prefix + "gcc", *state, "-O1", "-DWHOLE_STATEMENTS", "-ffreestanding",
            "-fno-stack-protector", "-fno-pie", "-no-pie", "-static", "-nostdlib",
            "-Wl,--entry=start,-z,noexecstack,-Ttext-segment=0x51230000", sources / "runner.c",
            sources / f"{machine.runner}.c", "-o", folder / machine.target)


def listing(machine: Machine, texts: list[str]) -> str:
    """Each text follows its size, and is given a file name that is its number."""
    pieces = [machine.header]
    for number, text in enumerate(texts):
        pieces.append(f'# 1 "text{number}"\n.long .Lend{number} - .Lstart{number}, 0, 0, 0\n'
                      f".Lstart{number}:\n{text.replace('%=', str(number))}\n{machine.trailer}\n"
                      f".balign {ALIGNMENT}\n.Lend{number}:")
    return "\n".join(pieces) + "\n"


def assemble(machine: Machine, wanted: Iterable[str], folder: Path) -> dict[str, bytes]:
    """The code of each text that the assembler takes, and that fits."""
    texts = sorted(set(wanted))
    source, unlinked, linked, image = (folder / name for name in ("a.s", "a.o", "a.out", "a.bin"))
    while texts:
        source.write_text(listing(machine, texts))
        run = attempt(machine.prefix + "as", *machine.assembler, source, "-o", unlinked)
        refused = set(map(int, REFUSAL.findall(run.stderr)))
        if not run.returncode and not refused:
            break
        assert refused, run.stderr
        texts = [text for number, text in enumerate(texts) if number not in refused]
    else:
        return {}
    succeed(machine.prefix + "ld", "-e0", "--unresolved-symbols=ignore-all", unlinked, "-o", linked)
    succeed(machine.prefix + "objcopy", "-Obinary", "-j.text", linked, image)
    codes = {}
    with image.open("rb") as file:
        for text in texts:
            codes[text] = file.read(int.from_bytes(file.read(ALIGNMENT), "little"))
    return {text: code for text, code in codes.items() if len(code) <= MOST_CODE}


class Runner:
    """A state is one number, of the bytes of a State."""

    def __init__(self, machine: Machine, folder: Path) -> None:
        self.command = [*machine.emulator.split(), str(folder / machine.target)]
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout
        assert len(self.answers.read(EXTENTS_SIZE)) == EXTENTS_SIZE, self.command

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def run(self, code: bytes, state: int) -> Optional[int]:
        """The state at the end of the code; None if it faults, or does not get there in time."""
        request = struct.pack(f"<{MOST_CODE}sHH", code, len(code), 1)
        os.write(self.requests.fileno(),
                 request + (state | EMPTY_X87_STACK).to_bytes(STATE_SIZE, "little"))
        answer = self.answers.read(STATE_SIZE)
        if len(answer) < STATE_SIZE:
            self.close()
            self.start()
            return None
        if struct.unpack_from("<QB", answer, STATUS + 8) != (MEMORY_ADDRESS, SIGNAL_SEGMENT):
            return None
        return int.from_bytes(answer[:STATUS + 8], "little")
