"""COFF and Mach-O, as objects and as directives, against llvm-mc, the linkers and Wine.

A file in twins/ holds functions for both inlay and llvm-mc. Only llvm-mc is given the `.seh` and
`.cfi` lines, and what follows `=>` in place of what comes before it.
"""
import os
import re
import unittest
from pathlib import Path
from typing import NamedTuple

from programs import FolderTest
from toolchains import SANITIZED, STRICT, SWEEP, attempt, succeed

INLAY = os.environ["INLAY"]
HERE = Path(__file__).resolve().parent
MINGW = "x86_64-w64-mingw32-gcc"
MINGW_ASSEMBLER = ("clang-22", "--target=x86_64-w64-mingw32", "-fno-integrated-as")
ALIGNED = "__attribute__((aligned(16)))"
DEFINITIONS = "long long variable[1024]; long long callee(void) { return 1; }\n"


class System(NamedTuple):
    name: str
    machine: str
    triple: str

    @property
    def is_windows(self) -> bool:
        return self.name == "windows"


WINDOWS_X86 = System("windows", "x86_64", "x86_64-windows-msvc")
WINDOWS_ARM = System("windows", "aarch64", "aarch64-windows-msvc")
MACOS_X86 = System("macos", "x86_64", "x86_64-apple-macos11")
MACOS_ARM = System("macos", "aarch64", "arm64-apple-macos11")
SYSTEMS = (WINDOWS_X86, WINDOWS_ARM, MACOS_X86, MACOS_ARM)


def function(machine: str, name: str, body: str, heading: str = "", before: str = "") -> str:
    signature = f"long long {name}(long long a, long long b)"
    if "interrupt" in heading:
        signature = f"void {name}({'long long code' if 'fault' in name else 'void'})"
    return (f"{before} asm func {signature} {{ [{machine}] {heading}\n{body}\n"
            '[else] unavailable "untested" }\n')


def read_twins(system: System) -> tuple[str, str]:
    """The same functions in inlay's language, and for llvm-mc."""
    source = "long long callee(void);\n"
    text = [".intel_syntax noprefix"] if system.machine == "x86_64" else []
    twins = (HERE / "twins" / f"{system.name}_{system.machine}.txt").read_text()
    for twin in twins.split("func ")[1:]:
        first, *lines = twin.splitlines()
        name, _, heading = first.partition(" ")
        own = [line.partition("=>")[0] for line in lines if not re.match(r" *\.(seh|cfi)_", line)]
        source += function(system.machine, name, "\n".join(own), heading, ALIGNED)
        body = [line.rpartition("=>")[2] for line in lines]
        if not system.is_windows:
            name = "_" + name
            body = [".cfi_startproc", ".cfi_escape 0", *body, ".cfi_endproc"]
        elif ".seh_" in twin:
            body = [f".seh_proc {name}", *body, ".seh_endproc"]
        text += [".text", ".p2align 4", f".globl {name}", f"{name}:", *body]
    text += [] if system.is_windows else [".subsections_via_symbols"]
    return source, "\n".join(text) + "\n"


def code_of(path: Path) -> list[str]:
    """Each instruction's bytes, without padding, and the relocations."""
    listing = succeed("llvm-objdump-22", "-drz", path)
    lines = re.findall(r"^ *([0-9a-f]+: [0-9a-f ]+?) *\t(?!nop)", listing, re.MULTILINE)
    relocations = re.findall(r"^\t+([0-9a-f]+: .*)", listing, re.MULTILINE)
    assert lines and relocations, listing
    return lines + sorted(relocations)


def unwinding_of(system: System, path: Path) -> list[str]:
    if system.is_windows:
        listing = succeed("llvm-readobj-22", "--unwind", path).partition("UnwindInformation")[2]
        return [re.sub(r"(Address|Function|Record): .*?(\+0x\w+)? ?\(0x\w+\)$", r"\1", line)
                for line in listing.splitlines()]
    listing = succeed("llvm-dwarfdump-22", "--eh-frame", path)
    rows = re.findall(r"^  0x(\w+): (CFA=.*)", listing, re.MULTILINE)
    assert rows, listing
    index = succeed("llvm-objdump-22", "--unwind-info", path)
    return [rule for _, rule in rows] + re.findall(r"(?:start|length|encoding): +\w+", index)


def linkage_source(system: System) -> str:
    """A weak function is called through a stub on macOS, which has no name to look for."""
    is_x86 = system.machine == "x86_64"
    section = ".text$a_long_name" if system.is_windows else "__TEXT,__hot"
    attributes = {"hidden": '__attribute__((visibility("hidden")))', "own": "static",
                  "placed": f'__attribute__((section("{section}"), aligned(256)))',
                  "spare": "__attribute__((weak))", "callee": "__attribute__((weak))"}
    callees = ["own", "hidden", "placed", "plain", *["spare", "callee"] * system.is_windows]
    caller = [f"call {name}" if is_x86 else f"bl {name}" for name in callees]
    caller.append("mov rax, [rip + variable@GOTPCREL]" if is_x86 else
                  "adrp x0, :got:variable; ldr x0, [x0, :got_lo12:variable]")
    body = "mov eax, 7; ret" if is_x86 else "mov x0, #7; ret"
    return ("".join(function(system.machine, name, body, before=before)
                    for name, before in attributes.items()) +
            function(system.machine, "plain", "; ".join([*caller, "ret"]), "abi(none)"))


class SystemFormatTest(FolderTest):
    maxDiff = None

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def build(self, system: System, source: str, name: str = "built") -> Path:
        output = self.folder / f"{name}.o"
        succeed(INLAY, "build", "--target", system.triple, self.write(f"{name}.c", source), "-o",
                output)
        return output

    def compile(self, source: str, *compiler: str) -> Path:
        output = self.folder / "compiled.o"
        succeed(INLAY, "cc", *compiler, "-c", self.write("compiled.c", source), "-o", output)
        return output

    def link(self, system: System, *objects: Path) -> Path:
        other = self.folder / "definitions.o"
        output = self.folder / "linked"
        succeed("clang-22", f"--target={system.triple}", "-c",
                self.write("definitions.c", DEFINITIONS), "-o", other)
        if system.is_windows:
            succeed("lld-link-22", "/dll", "/noentry", "/nodefaultlib", "/opt:noref",
                    "/debug:symtab", f"/out:{output}.dll", *objects, other)
            return output.with_suffix(".dll")
        succeed("ld64.lld-22", "-dylib", "-arch", system.triple.partition("-")[0],
                "-platform_version", "macos", "11.0", "11.0", "-o", output, *objects, other)
        return output

    def test_objects_and_directives_agree_with_llvm_mc_and_link(self) -> None:
        for system in SYSTEMS:
            source, text = read_twins(system)
            twin = self.folder / "twin.o"
            succeed("llvm-mc-22", f"--triple={system.triple}", "--filetype=obj",
                    "--emit-dwarf-unwind=always", self.write("twin.s", text), "-o", twin)
            for way in ("build", "cc"):
                with self.subTest(system=system.triple, way=way):
                    ours = (self.build(system, source) if way == "build" else
                            self.compile(source, "clang-22", f"--target={system.triple}"))
                    self.assertEqual(code_of(ours), code_of(twin))
                    self.assertEqual(unwinding_of(system, ours), unwinding_of(system, twin))
                    linked = self.link(system, ours)
                    if not system.is_windows:
                        self.assert_frames_cover_functions(linked)

    def assert_frames_cover_functions(self, linked: Path) -> None:
        starts = re.findall(r"FDE .*pc=(\w+)", succeed("llvm-dwarfdump-22", "--eh-frame", linked))
        symbols = re.findall(r"(\w+) T _(?!callee)", succeed("llvm-nm-22", linked))
        self.assertEqual(len(symbols), 2)
        self.assertLessEqual({int(address, 16) for address in symbols},
                             {int(address, 16) for address in starts})

    def test_mingw_assembles_the_directives(self) -> None:
        source, _ = read_twins(WINDOWS_X86)
        compiled = self.compile(source, *MINGW_ASSEMBLER)
        built = self.build(WINDOWS_X86, source)
        self.assertEqual(code_of(compiled), code_of(built))
        self.assertEqual(unwinding_of(WINDOWS_X86, compiled), unwinding_of(WINDOWS_X86, built))

    def test_linkage_sections_and_references_reach_the_linker(self) -> None:
        ways = [(system, compiler) for system in SYSTEMS
                for compiler in ((), ("clang-22", f"--target={system.triple}"))]
        for system, compiler in [*ways, (WINDOWS_X86, MINGW_ASSEMBLER)]:
            with self.subTest(system=system.triple, compiler=compiler):
                source = linkage_source(system)
                ours = self.compile(source, *compiler) if compiler else self.build(system, source)
                symbols = succeed("llvm-nm-22", "-m", ours)
                self.assertRegex(symbols, r" t own\n|non-external _own\n")
                self.assertRegex(symbols, r" [Ww] spare\n|weak external _spare\n")
                self.assertRegex(symbols, r" T hidden\n|private external _hidden\n")
                self.assertRegex(succeed("llvm-readobj-22", "--sections", ours),
                                 r"(?s)Name: (.text.a_long_name|__hot) .*(ALIGN_256B|Alignment: 8)")
                listing = succeed("llvm-objdump-22", "-d", self.link(system, ours))
                caller = listing.partition("plain>:")[2].partition("ret")[0]
                self.assertEqual(re.findall(r"\t(?:callq|bl)\t.*<_?(?:.weak.)?([^.>]*)", caller),
                                 ["own", "hidden", "placed", "plain"] +
                                 (["spare", "callee"] if system.is_windows else []))

    def test_a_final_call_returns_into_its_own_function(self) -> None:
        body = "sub rsp, 40; .rept 7; nop; .endr; call callee"
        source = (function("x86_64", "stops", body, before="void callee(void); _Noreturn") +
                  function("x86_64", "next", "mov eax, 1; ret"))
        for ours in (self.build(WINDOWS_X86, source), self.compile(source, *MINGW_ASSEMBLER)):
            self.assertRegex(succeed("llvm-readobj-22", "--unwind", ours), r"EndAddress: .*\+0x11 ")
            self.assertIn("00000020 T next", succeed("llvm-nm-22", ours))

    def test_coff_holds_more_relocations_than_its_header_can_count(self) -> None:
        body = "ret; .rept 70000; .quad variable; .endr"
        built = self.build(WINDOWS_X86, function("x86_64", "table", body, "abi(none)"))
        listing = succeed("llvm-readobj-22", "--coff-basereloc", self.link(WINDOWS_X86, built))
        self.assertEqual(listing.count("DIR64"), 70000)

    def test_the_build_version_follows_the_triple(self) -> None:
        for triple, platform, version in (
            ("aarch64-apple-darwin", "macos", "11.0"),
            ("arm64-apple-macosx13.2", "macos", "13.2"),
            ("arm64-apple-ios15.1-simulator", "iossimulator", "15.1"),
        ):
            built = self.build(MACOS_ARM._replace(triple=triple), function("aarch64", "f", "ret"))
            self.assertRegex(succeed("llvm-objdump-22", "--macho", "--private-headers", built),
                             rf"platform {platform}\n.*\n *minos {version}\n")

    def test_what_a_system_cannot_express_is_an_error_at_its_line(self) -> None:
        """A `!` marks the line."""
        for system, body, message in (
            (WINDOWS_X86, "sub rsp, 40; call f;!push rax; pop rax; add rsp, 40; ret",
             "moves rsp after the prologue, and there is no frame pointer"),
            (WINDOWS_X86, "push rbx; sub rsp, 32; call f; add rsp, 32;!inc rax; pop rbx; ret",
             "an epilogue may hold only"),
            (WINDOWS_X86, "push rbx; push rsi; pop rsi; pop rbx;!jmp rcx", "'rex.w jmp'"),
            (WINDOWS_X86, "mov r10, rbx;!mov rbx, rcx; mov rax, rbx; mov rbx, r10; ret",
             "changes rbx, which the prologue does not store"),
            (WINDOWS_X86, "mov [rsp + 8], rbx;!mov rbx, rcx; push rcx; pop rax; "
             "mov rbx, [rsp + 8]; ret", "before the frame that holds it is complete"),
            (WINDOWS_X86, "!mov rax, [rip + x@GOTTPOFF]; ret", "no such relocation"),
            (WINDOWS_ARM, "!stp x20, x19, [sp, #-16]!; ldp x20, x19, [sp], #16; ret",
             "a prologue has no code for this"),
            (WINDOWS_ARM, "str x30, [sp, #-16]!; bl f;!sub sp, sp, #16; bl f; add sp, sp, #16; "
             "ldr x30, [sp], #16; ret", "moves sp after the prologue"),
            (WINDOWS_ARM, "!paciasp; autiasp; ret", "only key B"),
            (WINDOWS_ARM, "!b f + 8", "takes no offset"),
            (MACOS_X86, "!mov eax, offset x; ret", "an address takes 64 bits"),
            (MACOS_ARM, "!cbz x0, f; ret", "only 'b', 'bl', and 'adrp'"),
            (MACOS_ARM, "!movz x0, :abs_g0:x; ret", "no such relocation"),
        ):
            with self.subTest(body=body):
                lines = [line.strip() for line in body.split(";")]
                number = next(i for i, line in enumerate(lines, 2) if line.startswith("!"))
                text = "\n".join(line.removeprefix("!") for line in lines)
                text = "void f(void);" + function(system.machine, "bad", text)
                source = self.write("bad.c", text)
                result = attempt(INLAY, "build", "--target", system.triple, source, "-o",
                                 self.folder / "bad.o")
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertRegex(result.stderr, rf"bad.c:{number}:\d+: error: .*{message}")

    def test_32_bit_windows_has_directives_and_no_objects(self) -> None:
        source = "int g(void);" + function("x86", "f", "mov eax, [x + 4]; jmp g")
        compiled = self.compile(source, "clang-22", "--target=i686-windows-msvc")
        self.assertRegex(succeed("llvm-objdump-22", "-dr", compiled),
                         r"(?s)<_f>:.*a1 04 00.*DIR32\t_x.*e9 00 00.*REL32\t_g")
        result = attempt(INLAY, "build", "--target", "i686-windows", self.write("f.c", source),
                         "-o", self.folder / "f.o")
        self.assertIn("no object files for 32-bit Windows", result.stderr)

    @unittest.skipIf(not SWEEP, "MinGW's GCC is large")
    def test_mingw_keeps_a_later_variable_in_its_section(self) -> None:
        source = "int a = 1;" + function("x86_64", "f", "mov eax, 1; ret") + "int b = 2;"
        compiled = self.compile(source, MINGW, "-O0", *STRICT)
        self.assertIn(" D b\n", succeed("llvm-nm-22", compiled))

    @unittest.skipIf(SANITIZED or not SWEEP, "Wine is large, and slow to start")
    def test_wine_unwinds_from_every_instruction(self) -> None:
        source, _ = read_twins(WINDOWS_X86)
        source = source[:source.index(f"{ALIGNED} asm func void handler")]
        source += (HERE / "data" / "windows_functions.c").read_text()
        compiler = [MINGW, "-O1"]
        wine = ["env", f"WINEPREFIX={self.folder}/wine", "WINEDEBUG=-all",
                "WINEDLLOVERRIDES=mscoree,mshtml="]
        self.addCleanup(attempt, *wine, "wineserver", "-w")
        self.addCleanup(attempt, *wine, "wineserver", "-k")
        for functions in (self.build(WINDOWS_X86, source), self.compile(source, *compiler)):
            program = self.folder / "program.exe"
            succeed(*compiler, HERE / "data" / "windows_stepper.c", functions,
                    "-Wl,--stack,8000000", "-o", program)
            result = attempt(*wine, "wine", program)
            self.assertEqual((result.returncode, result.stdout), (0, "ok\n"), result.stderr)


if __name__ == "__main__":
    unittest.main()
