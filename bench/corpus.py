#!/usr/bin/env python3
"""Unpack real Debian packages that use inline assembly, with a compilation database for each.

usage: corpus.py DIR [PACKAGE...]

Writes DIR/db/PACKAGE.TARGET/compile_commands.json, with GCC's commands, for each database that is
not there yet. The packages are only input for tests: keep DIR outside the checkout.
"""
import glob
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Callable, NamedTuple

DRIVERS = Path(__file__).resolve().parent / "drivers"


class Target(NamedTuple):
    name: str
    tool_prefix: str
    flags: str
    debian: str  # empty if Debian 12 has no port
    musl: str


X86_64 = Target("x86_64", "x86_64-linux-gnu-", "", "amd64", "x86_64")
X86 = Target("x86", "i686-linux-gnu-", "-msse2", "i386", "i386")
AARCH64 = Target("aarch64", "aarch64-linux-gnu-", "", "arm64", "aarch64")
THUMB = Target("thumb", "arm-linux-gnueabihf-", "-mthumb -mfpu=neon", "armhf", "arm")
ARM = THUMB._replace(name="arm", flags="-marm")
RISCV64 = Target("riscv64", "riscv64-linux-gnu-", "", "", "riscv64")
PORTS = [X86_64, X86, AARCH64, THUMB]


class Kernel(NamedTuple):
    arch: str  # as the makefile names it
    folder: str
    flags: str
    files: str
    configuration: str = "defconfig"


KERNELS = {
    X86_64: Kernel("x86_64", "x86", "-mcmodel=kernel -mno-red-zone",
                   "kernel/cpu/common.c kernel/fpu/core.c"),
    X86: Kernel("i386", "x86", "", "kernel/cpu/common.c lib/string_32.c lib/usercopy_32.c"),
    AARCH64: Kernel("arm64", "arm64", "-DKASAN_SHADOW_SCALE_SHIFT=",
                    "kernel/cpufeature.c mm/fault.c"),
    ARM: Kernel("arm", "arm", "-D__LINUX_ARM_ARCH__=7 -Uarm", "kernel/setup.c mm/alignment.c",
                "multi_v7_defconfig"),
    RISCV64: Kernel("riscv", "riscv", "-mcmodel=medany", "kernel/sbi.c mm/context.c"),
}


def apt_sources() -> tuple[str, str]:
    """The system's package sources, in both of apt's formats, with source packages added."""
    def read(*patterns: str) -> str:
        return "\n\n".join(path.read_text() for pattern in patterns
                           for path in sorted(Path("/etc/apt").glob(pattern)))
    return (re.sub(r"(?m)^deb (.*)", r"deb \1\ndeb-src \1", read("sources.list")),
            re.sub(r"(?m)^Types:.*", "Types: deb deb-src", read("sources.list.d/debian.sources")))


class Corpus:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def once(self, folder: str, command: str) -> Path:
        """Run `command` inside a new `folder`, unless an earlier run finished it."""
        path = self.root / folder
        if not (path / ".ready").exists():
            subprocess.run(["rm", "-rf", path], check=True)
            path.mkdir(parents=True)
            subprocess.run(["bash", "-ec", command], cwd=path, check=True,
                           stdout=subprocess.DEVNULL)
            (path / ".ready").touch()
        return path

    def apt(self) -> str:
        """An apt-get command with lists of its own, which leaves the system's alone."""
        apt = self.root / "apt"
        command = ["apt-get", "-qq", "-c", str(apt / "apt.conf")]
        architectures = " ".join(f'"{target.debian}";' for target in PORTS)
        ready = apt / "ready"
        if not ready.exists() or ready.read_text() != architectures:
            for folder in ("lists/partial", "cache/archives/partial", "sources"):
                (apt / folder).mkdir(parents=True, exist_ok=True)
            for name, text in zip(("debian.list", "debian.sources"), apt_sources()):
                (apt / "sources" / name).write_text(text)
            (apt / "apt.conf").write_text(
                f'Dir::Etc::SourceList "/dev/null"; Dir::Etc::SourceParts "{apt}/sources";\n'
                f'Dir::State::Lists "{apt}/lists"; Dir::Cache "{apt}/cache";\n'
                f'Acquire::Languages "none"; APT::Architectures {{ {architectures} }};\n'
                'APT::Sandbox::User "root";\n')
            subprocess.run([*command, "update"], check=True)
            ready.write_text(architectures)
        return shlex.join(command)

    def binary(self, name: str, debian: str = "amd64") -> Path:
        return self.once(f"pkg/{name}-{debian}",
                         f"{self.apt()} download {name}:{debian}; dpkg -x *.deb .; rm *.deb")

    def source(self, name: str) -> Path:
        return self.once(f"src/{name}",
                         f"mkdir .dl; cd .dl; {self.apt()} source --download-only {name}; "
                         "tar xf *.orig.tar.*[z2] -C .. --strip-components=1; cd ..; rm -r .dl")

    def write_database(self, path: Path, target: Target, files: list[Path], flags: str) -> None:
        entries = []
        for name in (name for pattern in files for name in sorted(glob.glob(str(pattern)))):
            compiler = target.tool_prefix + ("gcc" if name.endswith(".c") else "g++")
            words = [compiler, "-O2", *shlex.split(f"{target.flags} {flags}"), "-c", name]
            entries.append({"directory": str(self.root), "file": name, "arguments": words})
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(entries, indent=1))
        print(f"{path.parent.name}: {len(entries)} files")


# Patterns for the files to compile, and the flags for them.
Inputs = tuple[list[Path], str]


def quote(path: Path) -> str:
    return shlex.quote(str(path))


def include(*folders: Path) -> str:
    return "".join(f" -I{quote(folder)}" for folder in folders)


def ck(corpus: Corpus, target: Target) -> Inputs:
    headers = include(corpus.binary("libck-dev", target.debian) / "usr/include")
    platform = " -D__x86__" if target.name == "x86" else ""
    return [DRIVERS / "ck.c"], f"-DCK_USE_CC_BUILTINS=0{headers}{platform}"


def atomic_ops(corpus: Corpus, _: Target) -> Inputs:
    headers = include(corpus.binary("libatomic-ops-dev") / "usr/include")
    return [DRIVERS / "atomic_ops.c"], f"-DAO_DISABLE_GCC_ATOMICS{headers}"


def valgrind(corpus: Corpus, _: Target) -> Inputs:
    return [DRIVERS / "valgrind.c"], include(corpus.binary("valgrind") / "usr/include")


def boost(corpus: Corpus, _: Target) -> Inputs:
    return [DRIVERS / "boost.cpp"], include(corpus.binary("libboost1.74-dev") / "usr/include")


def tomcrypt(corpus: Corpus, _: Target) -> Inputs:
    source = corpus.source("libtomcrypt") / "src"
    files = [source / "ciphers/rc6.c", source / "hashes/*.c", source / "hashes/sha2/*.c"]
    return files, "-DLTC_SOURCE" + include(source / "headers")


def mbedtls(corpus: Corpus, _: Target) -> Inputs:
    source = corpus.source("mbedtls")
    return [source / "library/*.c"], "-DMBEDTLS_ARIA_C" + include(source / "include")


def zstd(corpus: Corpus, _: Target) -> Inputs:
    source = corpus.source("libzstd") / "lib"
    return [source / part / "*.c" for part in ("common", "compress", "decompress")], ""


def libyuv(corpus: Corpus, target: Target) -> Inputs:
    source = corpus.source("libyuv")
    pattern = {AARCH64: "*_neon64.cc", THUMB: "*_neon.cc"}.get(target, "*_gcc.cc")
    return [source / "source" / pattern], include(source / "include")


def musl(corpus: Corpus, target: Target) -> Inputs:
    source = corpus.source("musl")
    made = corpus.once(
        f"cfg/musl-{target.musl}",
        f'mkdir bits; s={quote(source)}; b="$s/arch/{target.musl}/bits"; '
        'sed -f "$s/tools/mkalltypes.sed" "$b/alltypes.h.in" "$s/include/alltypes.h.in" '
        '>bits/alltypes.h; '
        '(cat "$b/syscall.h.in"; sed -n s/__NR_/SYS_/p "$b/syscall.h.in") >bits/syscall.h')
    headers = include(source / "arch" / target.musl, source / "arch/generic",
                      source / "src/include", source / "src/internal", made, source / "include")
    files = ["src/thread/pthread_create.c", "crt/crt1.c", f"src/math/{target.musl}/*.c"]
    return ([source / name for name in files],
            f"-std=c99 -nostdinc -ffreestanding -D_XOPEN_SOURCE=700{headers}")


def linux(corpus: Corpus, target: Target) -> Inputs:
    tarball = corpus.binary("linux-source-6.1") / "usr/src/linux-source-6.1.tar.xz"
    source = corpus.once("src/linux", f"tar xf {quote(tarball)} --strip-components=1 "
                         "--exclude='*/drivers/*.[ch]' --exclude='*/sound/*.c'")
    kernel = KERNELS[target]
    make = (f'make -s -C {quote(source)} O="$PWD" ARCH={kernel.arch} '
            f"CROSS_COMPILE={target.tool_prefix} HOSTCFLAGS=-O0")
    made = corpus.once(f"cfg/linux-{target.name}",
                       f"{make} {kernel.configuration}; {make} prepare0")
    arch = f"arch/{kernel.folder}/include"
    flags = f"{kernel.flags} -std=gnu11 -nostdinc -fno-pic -fshort-wchar -D__KERNEL__"
    flags += include(source / arch, made / arch / "generated", source / "include", made / "include",
                     source / arch / "uapi", made / arch / "generated/uapi",
                     source / "include/uapi", made / "include/generated/uapi")
    flags += "".join(f" -DKBUILD_{name}='\"m\"'" for name in ("MODNAME", "BASENAME", "MODFILE"))
    for header in ("compiler-version.h", "kconfig.h", "compiler_types.h"):
        flags += f" -include {quote(source / 'include/linux' / header)}"
    files = ["kernel/fork.c", "kernel/futex/core.c",
             *(f"arch/{kernel.folder}/{name}" for name in kernel.files.split())]
    return [source / name for name in files], flags


class Recipe(NamedTuple):
    inputs: Callable[[Corpus, Target], Inputs]
    targets: list[Target]  # those for which the package has assembly


RECIPES = {recipe.inputs.__name__: recipe for recipe in (
    Recipe(ck, PORTS),
    Recipe(atomic_ops, [X86_64, X86, THUMB]),
    Recipe(valgrind, PORTS),
    Recipe(boost, PORTS),
    Recipe(tomcrypt, [X86_64, X86]),
    Recipe(mbedtls, PORTS),
    Recipe(zstd, [X86_64, X86, AARCH64]),
    Recipe(libyuv, PORTS),
    Recipe(musl, [*PORTS, RISCV64]),
    Recipe(linux, list(KERNELS)),
)}


def database(root: Path, package: str, target: Target) -> Path:
    return root / "db" / f"{package}.{target.name}" / "compile_commands.json"


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(RECIPES):
        sys.exit(f"{__doc__}\npackages: {' '.join(RECIPES)}")
    corpus = Corpus(Path(sys.argv[1]))
    for package in sys.argv[2:] or RECIPES:
        for target in RECIPES[package].targets:
            path = database(corpus.root, package, target)
            if not path.exists():
                corpus.write_database(path, target, *RECIPES[package].inputs(corpus, target))


if __name__ == "__main__":
    main()
