"""Times the commands that take one file, each beside a compiler's reading of the same code."""
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Callable

import corpus
from large_inputs import block_function, branching, emitting_function, many, whole_function
from timing import Setup, best_costs, print_heading, print_row, run

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
INCLUDE = f"-I{EXAMPLES.parent / 'include'}"
TARGET = ["--target", corpus.X86_64.name]
GCC = [f"{corpus.X86_64.tool_prefix}gcc"]
CLANG = ["clang-22", "--target=x86_64-linux-gnu"]
ROUNDS = 9
COPIES = 100
GENERATED_FUNCTIONS = 1000
GENERATED_INSTRUCTIONS = 3000


def repeated(example: Path, names: str, folder: Path) -> Path:
    """The example many times over, with a number added to each of the names that it defines."""
    pattern = re.compile(rf"\b({'|'.join(names.split())})\b")
    text = example.read_text()
    path = folder / f"many_{example.name}"
    path.write_text("".join(pattern.sub(rf"\g<1>{number}", text) for number in range(COPIES)))
    return path


def compare_pair(name: str, source: Path, ours: Callable[[], object], peer: list[str]) -> None:
    cost, peer_cost = best_costs([ours, partial(run, peer)], ROUNDS)
    mode = "-c" if "-c" in peer else "-fsyntax-only"
    print_row(f"`{name}`", source.name, f"`{'clang' if 'clang' in peer[0] else 'gcc'} {mode}`",
              f"{len(source.read_bytes().splitlines()):,}", f"{cost.cpu * 1000:.1f}",
              f"{peer_cost.cpu * 1000:.1f}", f"{cost.cpu / peer_cost.cpu:.2f}",
              f"{cost.wall / peer_cost.wall:.2f}")


def compare_on_inlay(setup: Setup, command: str, source: Path, beside: Path) -> None:
    """GCC cannot read the file itself, so it reads the expansion for the one target."""
    plain = str(setup.folder / "plain.c")
    run([setup.inlay, "expand", *TARGET, f"-I{beside}", str(source), "-o", plain])
    ours = [setup.inlay, *command.split(), f"-I{beside}", str(source),
            "-o", str(setup.folder / "out")]
    compare_pair(command, source, partial(run, ours),
                 [*GCC, "-fsyntax-only", INCLUDE, f"-I{beside}", plain])


def compare_on_generated(setup: Setup) -> None:
    for name, command, wrap, head in (
            ("block", "expand", block_function, ""),
            ("template", "expand", emitting_function, "#include <inlay/jit.h>\n"),
            ("function", "build --target x86_64", whole_function, "")):
        for file, text in ((f"{name}s.c", many(wrap, GENERATED_FUNCTIONS)),
                           (f"long_{name}.c", wrap(branching(GENERATED_INSTRUCTIONS), "f"))):
            source = setup.folder / file
            source.write_text(head + text)
            compare_on_inlay(setup, command, source, setup.folder)


def compare_on_c(setup: Setup, source: Path, flags: list[str]) -> None:
    output = ["-o", str(setup.folder / "out")]
    syntax = ["-fsyntax-only", *flags, str(source)]
    for language in ("rust", "llvm"):
        ours = [setup.inlay, "translate", "--to", language, *TARGET, str(source), *output]
        compare_pair(f"translate --to {language}", source,
                     partial(run, [*ours, "--", *flags], (0, 1)), [*CLANG, *syntax])
    check = [setup.inlay, "check", *TARGET]
    compare_pair("check", source, partial(run, [*check, str(source), "--", *flags], (0, 1)),
                 [*GCC, *syntax])

    def fix() -> None:
        copy = shutil.copy(source, setup.folder)
        run([*check, "--fix", "--include", copy, copy, "--", f"-I{source.parent}", *flags], (0, 1))
    compare_pair("check --fix", source, fix, [*GCC, *syntax])

    # With its findings hidden, a file that has some is compiled too.
    compile_it = [*GCC, *flags, "-c", str(source), *output]
    checked = [setup.inlay, "cc", "--check", "--exclude", "*", *compile_it]
    compare_pair("cc --check", source, partial(run, checked), compile_it)


def compare(setup: Setup) -> None:
    print_heading(f"Commands: CPU milliseconds (best of {ROUNDS})", ["Command", "Input", "Peer"],
                  ["Lines", "inlay", "Peer", "Ratio", "Ratio, wall"])
    blocks, functions = EXAMPLES / "blocks/bignum.c", EXAMPLES / "functions/sum.c"
    many_blocks = repeated(blocks, "add_limbs multiply_wide scale_limbs main", setup.folder)
    many_functions = repeated(functions, "sum line height_at", setup.folder)
    for source, example in ((blocks, blocks), (many_blocks, blocks),
                            (EXAMPLES / "jit/compiler.c",) * 2):
        for command in ("expand", "expand --target x86_64"):
            compare_on_inlay(setup, command, source, example.parent)
    for source in (functions, many_functions):
        compare_on_inlay(setup, "build --target x86_64", source, functions.parent)
    compare_on_generated(setup)

    sources = corpus.Corpus(setup.corpus)
    mbedtls, zstd = sources.source("mbedtls"), sources.source("libzstd")
    compare_on_c(setup, mbedtls / "library/aesni.c", ["-O2", f"-I{mbedtls}/include"])
    compare_on_c(setup, zstd / "lib/decompress/zstd_decompress_block.c", ["-O1"])
    explain, = best_costs([partial(run, [setup.inlay, "explain", "early-clobber"])], ROUNDS)
    print(f"\n`inlay explain` takes {explain.cpu * 1000:.1f} ms.")
