"""An asm func has the bytes and the relocations that llvm-mc gives the same text, both in inlay's
own object and in a compiler's."""
import os
import re
import tempfile
import unittest
from pathlib import Path

from elf_functions import TARGETS, asm_func, build_object, lines_of
from programs import needs_compilers
from toolchains import Build, attempt, builds, check_all, succeed

X86_64 = """
    call ext; call ext@plt; jmp ext; jne ext; call ext+4; call first; call *ext@GOTPCREL(%rip)
    jmp *ext@GOTPCREL(%rip); movq var@GOTPCREL(%rip), %rax; movl var@GOTPCREL(%rip), %eax
    addq var@GOTPCREL(%rip), %r9; pushq var@GOTPCREL(%rip); movq var@GOTPCREL+8(%rip), %rax
    leaq var+8(%rip), %rax; movl $7, var(%rip); cmpb $1, var-3(%rip); movl $var, %eax
    movq $var+1, %rax; movabsq $var, %rax; movl var(,%rax,4), %ecx; movl $other, var(%rip)
    leaq _GLOBAL_OFFSET_TABLE_(%rip), %rbx; movabsq $var@GOTOFF, %rax
    movq tls@gottpoff(%rip), %rax; movl %fs:tls@tpoff, %eax; leaq tls@tlsgd(%rip), %rdi
    leaq table(%rip), %rax; jmp *table(,%rax,8)
    again: ret
    table: .quad again, var+16; .long again-table, var-., var-table, var
"""
X86 = """
    call ext; call ext@plt; jmp ext; jne ext; call first; call here
    here: popl %ebx; addl $_GLOBAL_OFFSET_TABLE_+(.-here), %ebx; addl $_GLOBAL_OFFSET_TABLE_, %ecx
    movl var@GOT(%ebx), %eax; pushl var@GOT(%ebx); leal var@GOTOFF+4(%ebx), %eax
    movl $var+8, %eax; movl var, %eax; movl $other, var-4; leal var-here(%ebx), %eax
    movl %gs:tls@ntpoff, %eax; movl tls@gotntpoff(%ebx), %eax
    leal table@GOTOFF(%ebx), %eax; jmp *table(,%eax,4)
    again: ret
    table: .long again, again@GOTOFF, var+16, var-., again-table
"""
AARCH64 = """
    bl ext; b ext; b.ne ext; cbz x0, ext; tbz x0, 3, ext; bl first; adr x0, var+4; ldr x0, var
    adrp x0, var+16; add x0, x0, :lo12:var+16; ldrb w1, [x0, :lo12:var]; strh w1, [x0, :lo12:var]
    ldr s1, [x0, :lo12:var]; ldr x1, [x0, :lo12:var]; ldr q1, [x0, :lo12:var]
    adrp x0, :got:var; ldr x0, [x0, :got_lo12:var]; ldr x0, :got:var
    movz x0, :abs_g3:var; movk x0, :abs_g2_nc:var; movk x0, :abs_g1_nc:var; movk x0, :abs_g0_nc:var
    adrp x0, :gottprel:tls; ldr x0, [x0, :gottprel_lo12:tls]
    add x0, x0, :tprel_hi12:tls; add x0, x0, :tprel_lo12_nc:tls
    adrp x0, table; add x0, x0, :lo12:table; adr x0, table; ldr x0, =var+8
    again: ret
    table: .quad again, var+16; .word again-table, var-., var-table, var
"""
ARM_AND_THUMB = """
    bl ext; b ext; bne ext; blx ext; bl ext+8; bl ext(PLT); bl first
    movw r0, #:lower16:var+4; movt r0, #:upper16:var+4; movt r0, #:upper16:var-8
    movw r0, #:lower16:(var-(here+8)); movt r0, #:upper16:(var-(here+8))
    here: add r0, r0, r1; movw r0, #:lower16:table; ldr r0, =var+8; it eq; bleq ext
    again: bx lr; .balign 4
    table: .word again, var+16, var-., var(GOT), var(GOTOFF), var(GOT_PREL)+(.-(here+8))
    .word _GLOBAL_OFFSET_TABLE_-(here+8), tls(TPOFF), tls(GOTTPOFF), first
"""
RISCV = """
    call ext; tail ext; call ext@plt; jal ext; j ext; beq a0, a1, ext; call first; lla a0, var+4
    la a0, var; lw a0, var; sw a0, var+8, t0; lui a0, %hi(var+4); addi a0, a0, %lo(var+4)
    sw a1, %lo(var)(a0)
    upper: auipc a0, %pcrel_hi(var); lw a1, %pcrel_lo(upper)(a0); sw a1, %pcrel_lo(upper)(a0)
    entry: auipc a0, %got_pcrel_hi(var); lw a0, %pcrel_lo(entry)(a0)
    lui a0, %tprel_hi(tls); add a0, a0, tp, %tprel_add(tls); lw a0, %tprel_lo(tls)(a0)
    la.tls.ie a0, tls; la.tls.gd a0, tls; lla a0, table; lui a0, %hi(table)
    .option pic; la a0, var; .option nopic
    again: nop; ret
    table: .word again, var+16, again-table
"""

# The body, and what makes llvm-mc take the target as inlay does.
CASES = {
    "x86_64": (X86_64, "-triple=x86_64-linux-gnu"),
    "x86": (X86, "-triple=i686-linux-gnu"),
    "aarch64": (AARCH64, "-triple=aarch64-linux-gnu"),
    "thumb": (ARM_AND_THUMB, "-triple=thumbv7a-linux-gnueabihf"),
    "arm": (ARM_AND_THUMB, "-triple=armv7a-linux-gnueabihf"),
    "riscv64": (RISCV, "-triple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,-relax"),
    "riscv32": (RISCV, "-triple=riscv32-linux-gnu -mattr=+m,+a,+f,+d,-relax"),
}
FIRST = "nop;" * 16  # so that the function under test does not start its section

# What no relocation can express: the line, where in it the mistake is, and the message.
MISTAKES = {
    "x86_64": [("movl var@gotpcrelx(%rip), %eax", "var", "no relocation of that name"),
               ("movl $var@plt, %eax", "$var", "does not fill a field of this kind"),
               (".long var-other", "var", "only a label of this function can be subtracted"),
               (".long var*2", "var", "can only be added to or subtracted from"),
               ("call 0x1000", "0x1000", "distance to a fixed address"),
               (".skip count", ".skip", "'count' must be defined in this function"),
               ("jmp 1f", "1f", "there is no label '1:'")],
    "x86": [(".quad var", "var", "no relocation fills a field of this kind"),
            (".byte var+300", "var", "the offset does not fit")],
    "aarch64": [("add x0, x0, var", "var", "as with ':lo12:'")],
    "thumb": [("movw r0, #:lower16:var+0x8000", "#", "the offset does not fit")],
    "riscv64": [(".half var", "var", "no relocation fills a field of this kind")],
}


def describe(path: Path) -> list[str]:
    """The bytes and relocations of .text, and which bytes are marked as data. An assembler may name
    a place in it by a label or by the section, so each is restated as an offset in the section."""
    listing = succeed("llvm-objdump-22", "-tsdrz", "-j", ".text", path)
    places = {name: int(value, 16) for value, name in re.findall(
        r"^([0-9a-f]+) l.{6} \.text\t\S+ (\S+)$", listing, re.MULTILINE)} | {".text": 0}
    code = bytearray.fromhex("".join(re.findall(r"^ [0-9a-f]{4} (.{35})", listing, re.MULTILINE)))
    lines = [f"{offset}: data" for offset in re.findall(r"([0-9a-f]+): .*\t\.word", listing)]
    for place, kind, symbol, addend in re.findall(
            r"([0-9a-f]+): +(R_(?!ARM_NONE)\w+)\s+(\S+?)([+-]0x[0-9a-f]+)?$",
            listing, re.MULTILINE):
        offset, number = int(place, 16), int(addend or "0", 16) + places.get(symbol, 0)
        if kind in ("R_386_32", "R_386_GOTOFF", "R_ARM_ABS32"):
            number += int.from_bytes(code[offset:offset + 4], "little", signed=True)
            code[offset:offset + 4] = bytes(4)
        lines.append(f"{offset:x}: {kind} {'.text' if symbol in places else symbol}{number:+}")
    return sorted(lines) + [f"{at:x}: {code[at:at + 4].hex()}" for at in range(0, len(code), 4)]


class Relocations(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def source(self, machine: str, name: str) -> Path:
        path = self.folder / f"{name}.c"
        path.write_text("void ext(void);\n" +
                        asm_func(machine, "void first(void)", FIRST, "abi(none)") +
                        asm_func(machine, "void second(void)", CASES[machine][0], "abi(none)"))
        return path

    def reference(self, machine: str, name: str, *more: str) -> list[str]:
        body, options = CASES[machine]
        body = re.sub(r"\b(again|table|here|upper|entry)\b", r".L\1", body)
        path = self.folder / f"{name}.s"
        path.write_text("\n".join(lines_of(
            f".globl first, second; .type first, %function; .type second, %function; first: {FIRST}"
            f"; second: {body}")) + "\n")
        succeed("llvm-mc-22", "-filetype=obj", *options.split(), *more, path,
                "-o", path.with_suffix(".o"))
        return describe(path.with_suffix(".o"))

    def test_objects_are_as_llvm_mc_makes_them(self) -> None:
        def check(machine: str) -> None:
            expected = self.reference(machine, machine)
            self.assertGreater(sum(": R_" in line for line in expected), 15)
            built = build_object(machine, self.source(machine, machine))
            self.assertEqual(expected, describe(built))
        check_all(check, TARGETS)

    @needs_compilers
    def test_directives_are_as_llvm_mc_makes_them(self) -> None:
        def check(build: Build) -> None:
            name = f"{build.machine}-{build.compiler}"
            output = self.folder / f"{name}.cc.o"
            # Relaxation would leave room before each function, for the linker to align it.
            is_riscv = build.machine.startswith("riscv")
            flags, more = (["-mno-relax"], ["-mattr=+c"]) if is_riscv else ([], [])
            build.compile(output, *flags, self.source(build.machine, name), through_inlay=True)
            self.assertEqual(self.reference(build.machine, name, *more), describe(output))
        check_all(check, builds(TARGETS))

    def test_what_cannot_be_expressed_is_reported_at_its_place(self) -> None:
        for machine, mistakes in MISTAKES.items():
            for line, culprit, message in mistakes:
                with self.subTest(f"{machine}: {line}"):
                    path = self.folder / "wrong.c"
                    path.write_text(asm_func(machine, "void wrong(void)", line, "abi(none)"))
                    result = attempt(os.environ["INLAY"], "build", "--target", machine, path,
                                     "-o", self.folder / "wrong.o")
                    column = path.read_text().splitlines()[3].index(culprit) + 1
                    self.assertEqual(result.returncode, 1)
                    self.assertRegex(result.stderr,
                                     f"wrong.c:4:{column}: error: .*{re.escape(message)}")
                    self.assertFalse((self.folder / "wrong.o").exists())


if __name__ == "__main__":
    unittest.main()
