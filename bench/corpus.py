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
    debian: str
    arch: str  # as musl and Linux's makefile name it
    linux_flags: str
    linux_files: str


TARGETS = [
    Target("x86_64", "x86_64-linux-gnu-", "", "amd64", "x86_64", "-mcmodel=kernel -mno-red-zone",
           "arch/x86/kernel/cpu/common.c arch/x86/kernel/fpu/core.c"),
    Target("x86", "i686-linux-gnu-", "-msse2", "i386", "i386", "",
           "arch/x86/kernel/cpu/common.c arch/x86/lib/string_32.c arch/x86/lib/usercopy_32.c"),
]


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
        if not (apt / "ready").exists():
            for folder in ("lists/partial", "cache/archives/partial", "sources"):
                (apt / folder).mkdir(parents=True, exist_ok=True)
            for name, text in zip(("debian.list", "debian.sources"), apt_sources()):
                (apt / "sources" / name).write_text(text)
            architectures = " ".join(f'"{target.debian}";' for target in TARGETS)
            (apt / "apt.conf").write_text(
                f'Dir::Etc::SourceList "/dev/null"; Dir::Etc::SourceParts "{apt}/sources";\n'
                f'Dir::State::Lists "{apt}/lists"; Dir::Cache "{apt}/cache";\n'
                f'Acquire::Languages "none"; APT::Architectures {{ {architectures} }};\n'
                'APT::Sandbox::User "root";\n')
            subprocess.run([*command, "update"], check=True)
            (apt / "ready").touch()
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


def libyuv(corpus: Corpus, _: Target) -> Inputs:
    source = corpus.source("libyuv")
    return [source / "source/*_gcc.cc"], include(source / "include")


def musl(corpus: Corpus, target: Target) -> Inputs:
    source = corpus.source("musl")
    made = corpus.once(
        f"cfg/musl-{target.arch}",
        f'mkdir bits; s={quote(source)}; b="$s/arch/{target.arch}/bits"; '
        'sed -f "$s/tools/mkalltypes.sed" "$b/alltypes.h.in" "$s/include/alltypes.h.in" '
        '>bits/alltypes.h; '
        '(cat "$b/syscall.h.in"; sed -n s/__NR_/SYS_/p "$b/syscall.h.in") >bits/syscall.h')
    headers = include(source / "arch" / target.arch, source / "arch/generic",
                      source / "src/include", source / "src/internal", made, source / "include")
    files = ["src/thread/pthread_create.c", "crt/crt1.c", f"src/math/{target.arch}/*.c"]
    return ([source / name for name in files],
            f"-std=c99 -nostdinc -ffreestanding -D_XOPEN_SOURCE=700{headers}")


def linux(corpus: Corpus, target: Target) -> Inputs:
    tarball = corpus.binary("linux-source-6.1") / "usr/src/linux-source-6.1.tar.xz"
    source = corpus.once("src/linux", f"tar xf {quote(tarball)} --strip-components=1 "
                         "--exclude='*/drivers/*.[ch]' --exclude='*/sound/*.c'")
    make = (f'make -s -C {quote(source)} O="$PWD" ARCH={target.arch} '
            f"CROSS_COMPILE={target.tool_prefix} HOSTCFLAGS=-O0")
    made = corpus.once(f"cfg/linux-{target.name}", f"{make} defconfig; {make} prepare0")
    arch = "arch/x86/include"
    flags = f"{target.linux_flags} -std=gnu11 -nostdinc -fno-pic -fshort-wchar -D__KERNEL__"
    flags += include(source / arch, made / arch / "generated", source / "include", made / "include",
                     source / arch / "uapi", made / arch / "generated/uapi",
                     source / "include/uapi", made / "include/generated/uapi")
    flags += "".join(f" -DKBUILD_{name}='\"m\"'" for name in ("MODNAME", "BASENAME", "MODFILE"))
    for header in ("compiler-version.h", "kconfig.h", "compiler_types.h"):
        flags += f" -include {quote(source / 'include/linux' / header)}"
    files = ["kernel/fork.c", "kernel/futex/core.c", *target.linux_files.split()]
    return [source / name for name in files], flags


RECIPES: dict[str, Callable[[Corpus, Target], Inputs]] = {
    recipe.__name__: recipe
    for recipe in (ck, atomic_ops, valgrind, boost, tomcrypt, mbedtls, zstd, libyuv, musl, linux)}


def database(root: Path, package: str, target: Target) -> Path:
    return root / "db" / f"{package}.{target.name}" / "compile_commands.json"


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(RECIPES):
        sys.exit(f"{__doc__}\npackages: {' '.join(RECIPES)}")
    corpus = Corpus(Path(sys.argv[1]))
    for package in sys.argv[2:] or RECIPES:
        for target in TARGETS:
            path = database(corpus.root, package, target)
            if not path.exists():
                corpus.write_database(path, target, *RECIPES[package](corpus, target))


if __name__ == "__main__":
    main()
