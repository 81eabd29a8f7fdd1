"""Builds and runs the benchmark of run-time assemblers in bench/jit, and prints its ratios."""
import os
import re
import subprocess
import sys
from pathlib import Path

from timing import Setup, print_heading, print_row

SOURCES = Path(__file__).resolve().parent / "jit"
INCLUDE = SOURCES.parent.parent / "include"
CONTENDERS = ["inlay", "indexed", "ideal", "AsmJit", "Xbyak"]
# What a disassembler shows of an encoding that is longer than it need be.
PADDING = re.compile(r"^rex |\+riz\*1|\+0x0(?=])")


def build(inlay: Path, folder: Path) -> Path:
    objects = []
    for source in sorted(SOURCES.glob("[a-z]*.c*")):
        compiler = [str(inlay), "cc", os.environ.get("CC", "gcc")] if source.suffix == ".c" \
            else [os.environ.get("CXX", "g++")]
        objects.append(str(folder / f"{source.stem}.o"))
        subprocess.run([*compiler, "-O2", "-DNDEBUG", f"-I{INCLUDE}", "-c", str(source),
                        "-o", objects[-1]], check=True)
    subprocess.run(["g++", *objects, str(inlay.parent / "libinlay.a"), "-lasmjit",
                    "-o", str(folder / "jit")], check=True)
    return folder / "jit"


def instructions(code: Path) -> list[str]:
    """The disassembly, with each branch's target as a count of instructions."""
    listing = subprocess.check_output(["objdump", "-D", "-b", "binary", "-m", "i386:x86-64",
                                       "-M", "intel", "--no-show-raw-insn", str(code)], text=True)
    lines = re.findall(r"^ *([0-9a-f]+):\t(.*)$", listing, re.MULTILINE)
    numbers = {f"0x{address}": number for number, (address, _) in enumerate(lines)}
    words = [PADDING.sub("", text).split() for _, text in lines]
    return [f"{name} {numbers.get(rest[0])}" if name[0] == "j" else " ".join([name, *rest])
            for name, *rest in words]


def count_instructions(folder: Path, workload: str) -> int:
    expected = instructions(folder / f"{workload}.AsmJit")
    for name in CONTENDERS:
        if not expected or instructions(folder / f"{workload}.{name}") != expected:
            sys.exit(f"{name} and AsmJit emitted different instructions for {workload}")
    return len(expected)


def report(program: Path) -> None:
    times: dict[str, dict[str, float]] = {}
    sizes: dict[str, dict[str, int]] = {}
    for line in subprocess.check_output([program], cwd=program.parent, text=True).splitlines():
        workload, name, time, size = line.split()
        times.setdefault(workload, {})[name] = float(time)
        sizes.setdefault(workload, {})[name] = int(size)
    tiny = times.pop("tiny")
    print_heading("Generating code: nanoseconds per instruction", ["Workload"],
                  ["inlay", "inlay, `.switch`", "By hand", "AsmJit", "Xbyak", "AsmJit / inlay",
                   "AsmJit / `.switch`", "Size / AsmJit's"])
    for workload, row in times.items():
        count = count_instructions(program.parent, workload)
        print_row(workload, *(f"{row[name] / count:.2f}" for name in CONTENDERS),
                  f"{row['AsmJit'] / row['inlay']:.1f}", f"{row['AsmJit'] / row['indexed']:.1f}",
                  f"{sizes[workload]['inlay'] / sizes[workload]['AsmJit']:.3f}")
    print("\nNanoseconds to emit, commit, call and free 20 instructions:",
          ", ".join(f"{name} {time:.0f}" for name, time in tiny.items()))


def compare(setup: Setup) -> None:
    report(build(Path(setup.inlay), setup.folder))
