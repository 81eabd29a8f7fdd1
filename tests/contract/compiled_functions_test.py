"""What GCC and Clang compile keeps its convention, and has the frames that their own CFI gives."""
import re
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

from functions import Description, describe
from toolchains import SWEEP, Build, builds, check_all, succeed

SOURCE = Path(__file__).parent / "data" / "functions.c"
FLAGS = ("-ffunction-sections", "-fasynchronous-unwind-tables", "-fno-stack-protector", "-w")
TARGETS = {"riscv64": "riscv64gc", "riscv32": "riscv32gc", "cortex-m": "thumbv7em-none-eabihf"}
SIGNATURES = {name: (result, *re.findall(r"(\w+) \w+", parameters)) for result, name, parameters
              in re.findall(r"^(\w+) (\w+)\(([^)]*)\)\s\{", SOURCE.read_text(), re.MULTILINE)}
IGNORED = re.compile(r"\s*\.(cfi_|size|type|globl|global|fnstart|fnend|save|vsave|pad|setfp|movsp|"
                     r"cantunwind|local|comm|hidden|weak)")
ARM = ("arm", "thumb", "cortex-m")
# It realigns the stack before it saves anything, which only a DWARF expression can describe.
REALIGNS_FIRST = ("x86", "gcc", "realigned")
THUNKS = 7  # that GCC may add on i386, one for each register
CALL = re.compile(r"call[lq]?|blx?|blr|jalr?")


class Case(NamedTuple):
    build: Build
    abi: str = "c"


def function_texts(case: Case, listing: str) -> dict[str, str]:
    machine = case.build.machine
    pointer = "p8" if "64" in machine else "p4"
    start = ".syntax unified\n" if machine in ARM else ""
    texts = {}
    for name, types in SIGNATURES.items():
        found = re.search(rf"^{name}:.*?\n(.*?)^\s*\.size\s+{name},.*?\n"
                          rf"(?:\s*\.cfi_endproc\n)?(\s*\.section\s+\.rodata\.{name},.*?-- End)?",
                          listing, re.MULTILINE | re.DOTALL)
        assert found, name
        body = re.sub(rf"\.section\s+\.text\.{name}\b.*", ".text", found[1] + (found[2] or ""))
        lines = [line for line in body.splitlines() if not IGNORED.match(line)]
        heading = " ".join((TARGETS.get(machine, machine), case.abi, *types))
        texts[name] = heading.replace("ptr", pointer) + "\n" + start + "\n".join(lines)
    return texts


def register_name(machine: str, name: str) -> str:
    """From llvm-dwarfdump's name to inlay's."""
    name = name.lower()
    if machine == "aarch64":
        return name.replace("wsp", "sp").replace("w", "x").replace("b", "d")
    if machine.startswith("riscv") and name[0] in "xf":
        number = int(re.findall(r"\d+", name)[0])
        saved = f"s{number - (8 if number < 10 else 16)}"
        return "f" + saved if name[0] == "f" else {1: "ra", 2: "sp"}.get(number, saved)
    return name


def frame_faults(machine: str, ours: Description, rows: list[tuple[int, str]],
                 code: list[tuple[int, str]]) -> list[str]:
    """All CFI is exact at a call. On x86 the frame address is exact at each instruction too."""
    faults = []
    for offset, mnemonic in code:
        is_call = CALL.fullmatch(mnemonic)
        rule = [text for start, text in rows if start <= offset][-1]
        address = re.match(r"CFA=(\w+)([+-]\d+)?(:|$)", rule)
        if not address or not (is_call or machine.startswith("x86") and "nop" not in mnemonic):
            continue
        row = ours.row_at(offset)
        saved = {register_name(machine, name): place for name, place
                 in re.findall(r"(\w+)=\[CFA([+-]\d+)\]", rule) if name not in ("RIP", "EIP")}
        agrees = (row.base != register_name(machine, address[1])
                  or row.distance == int(address[2] or 0))
        if is_call:
            agrees &= all(saved.get(name, place) == place for name, place in row.kept.items())
            agrees &= all(name in row.kept for name in saved if name not in SCRATCH)
        if row.base == "none" or not agrees:
            faults.append(f"at {offset}: {row}, and the compiler says {rule}")
    return faults[:1]


# Compilers push these only to align the stack, and Clang names halves of d registers.
SCRATCH = {"r0", "r1", "r2", "r3", "r12", *(f"reg{number}" for number in range(64, 96))}


def offsets(pattern: str, text: str) -> list[tuple[int, str]]:
    return [(int(at, 16), rest) for at, rest in re.findall(pattern, text, re.MULTILINE)]


def check(case: Case) -> None:
    build = case.build
    with tempfile.TemporaryDirectory() as folder:
        listing, compiled = Path(folder) / "f.s", Path(folder) / "f.o"
        is_arm = build.machine in ARM
        # Clang gives `add $_GLOBAL_OFFSET_TABLE_, %eax` a longer form than GNU as and inlay do.
        is_fixed = is_arm or (build.machine, build.compiler) == ("x86", "clang")
        flags = [*FLAGS, *["-mno-relax"] * ("riscv" in build.machine), *["-fno-pic"] * is_fixed,
                 *["-fno-reorder-blocks-and-partition"] * (build.compiler == "gcc")]
        succeed(*build.command(), *flags, "-S", SOURCE, "-o", listing)
        described = describe(function_texts(case, listing.read_text()))
        # Arm has tables of its own, and CFI only for debuggers.
        build.compile(compiled, *flags, *(["-g", str(SOURCE)] if is_arm else [str(listing)]))
        tables = succeed("llvm-dwarfdump-22", "--eh-frame", compiled).split(" FDE ")[1:]
        sections = succeed("llvm-objdump-22", "-d", "--no-show-raw-insn",
                           compiled).split("Disassembly of section .text.")[1:]
    faults = [f"{name}: {finding}" for name in described for finding in described[name].findings
              if (build.machine, build.compiler, name) != REALIGNS_FIRST
              or "frame cannot be described" not in finding]
    assert len(tables) == len(sections) >= len(described) >= len(sections) - THUNKS
    for table, section in zip(tables, sections):
        name = section.partition(":")[0]
        if name in described and not described[name].findings:
            rows = offsets(r"^  0x(\w+): (CFA=.*)", table.partition(" CIE")[0])
            code = offsets(r"^ *(\w+): +\t([a-z][\w.]*)", section)
            faults += [f"{name}: {fault}"
                       for fault in frame_faults(build.machine, described[name], rows, code)]
    assert not faults, "\n".join(["", *faults])


class CompiledFunctions(unittest.TestCase):
    def test_they_pass_and_their_frames_agree(self) -> None:
        machines = ["x86_64", "x86", "aarch64", "thumb", "riscv64"]
        machines += ["arm", "riscv32", "cortex-m"] if SWEEP else []
        levels = ("-O0", "-O2", "-Os") if SWEEP else ("-O2",)
        cases = [Case(build) for build in builds(machines, levels)]
        cases.append(Case(Build("x86_64", flags=("-mabi=ms",)), "win64"))
        cases.append(Case(Build("aarch64", flags=("-mbranch-protection=standard",))))
        check_all(check, cases)


if __name__ == "__main__":
    unittest.main()
