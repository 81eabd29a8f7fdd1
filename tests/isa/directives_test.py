"""x86's own directives, its padding and its symbolic operands give what GNU as gives."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import instructions


class Directives(unittest.TestCase):
    def encode(self, text, target="x86_64"):
        """Returns inlay's bytes, or None, and its messages."""
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.s"), Path(folder, "out")
            source.write_text(text)
            command = [os.environ["INLAY"], "encode", "--target", target, source, "-o", output]
            result = subprocess.run(command, capture_output=True, text=True)
            return None if result.returncode else output.read_bytes(), result.stderr

    def assert_as_gnu(self, text, target="x86_64"):
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.s"), Path(folder, "out")
            source.write_text(text)
            instructions.assemble(target, source, output)
            self.assertEqual(self.encode(text, target), (output.read_bytes(), ""))

    def test_padding(self):
        gaps = "".join(f".fill {256 - size}, 1, 0xcc\nint3\n.p2align 8\n" for size in range(2, 256))
        self.assert_as_gnu(gaps)
        self.assert_as_gnu(gaps, "x86")
        self.assert_as_gnu(".code16\n" + gaps, "x86")

    def test_modes_and_syntaxes(self):
        self.assert_as_gnu("""
            .code32; inc %eax; .code16; inc %eax; .code64; inc %eax
            .intel_syntax noprefix; mov eax, ebx; mov %eax, %ebx
            .intel_syntax prefix; ax = 5; mov %eax, ax
            .att_syntax noprefix; mov (rax,rbx), ecx
            .att_syntax; bx = 6; mov $bx, %ecx
        """)

    def test_the_stack_of_gccs_16_bit_code_is_32_bit(self):
        lines = """
            push $1; push $1000; push (%si); pop (%si); push %ax; pushw $1; push %ds; pusha; popa
            pushf; popf; enter $1, $0; leave; call .; call *%ax; call *(%si); ret; ret $4; retw
            lret; iret; lcall $1, $2; lcall *(%si); ljmp *(%si); jmp *(%si); lgdt (%si); movsb
            .intel_syntax noprefix; push 1; pop [si]; call [si]; retf; .att_syntax
        """
        self.assert_as_gnu("".join(f".code{mode}\n{lines}" for mode in ("16gcc", 16, "16gcc", 32)),
                           "x86")

    def test_symbols_in_operands(self):
        self.assert_as_gnu("""
            start: lea data(%rip), %rax; cmpl $1000, data+4(%rip); add $end-start, %ecx
            mov end-data(%rax), %ecx; pshufd $end-data, data(%rip), %xmm0; loop start
            .intel_syntax noprefix
            mov eax, dword ptr data[rip]; mov eax, [rip+data+4]; mov eax, end2-data; jmp start
            data: .long 0
            end2:
            .att_syntax
            end:
        """)

    def test_extensions_can_be_switched_off(self):
        output, messages = self.encode(".arch .noadx\nadcx %eax, %eax\n")
        self.assertIsNone(output)
        self.assertIn("'adcx' needs the adx extension", messages)

    def test_a_size_without_ptr_is_not_taken_in_silence(self):
        output, messages = self.encode(".intel_syntax noprefix\nadd rax, qword [rcx-8]\n")
        self.assertIsNone(output)
        self.assertIn("without 'ptr'", messages)

    def test_messages_help(self):
        _, messages = self.encode("rdtcs\nbswap (%rax)\n")
        self.assertIn("did you mean 'rdtsc'?", messages)
        self.assertIn("it takes r32; r64", messages)


if __name__ == "__main__":
    unittest.main()
