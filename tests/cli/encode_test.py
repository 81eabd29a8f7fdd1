"""What `inlay encode` prints and writes, and how the command answers bad usage."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from encoding import inlay


def listing(text, *options):
    result = inlay("encode", "--target", "x86_64", *options, text=text)
    return [" ".join(line.split()) for line in result.stdout.decode().splitlines()]


def effects(text):
    lines = [line.split(": ") for line in listing(text, "--effects")[1:]]
    return {heading: set(value.split(", ")) for heading, value in lines}


class Encode(unittest.TestCase):
    def test_listing(self):
        self.assertEqual(listing("a: nop # c\n.byte 1, 2\njmp a"), [
            "00000000 a:", "00000000 90 nop", "00000001 01 02 .byte 1, 2", "00000003 eb fb jmp a"])
        self.assertEqual(listing("mov eax, ebx", "--syntax", "intel"),
                         ["00000000 89 d8 mov eax, ebx"])

    def test_effects(self):
        self.assertEqual(effects("mov %bl, %ah"), {"reads": {"bl"}, "writes": {"ah"}})
        self.assertEqual(effects("mov 8(%rdi,%rcx,4), %eax"), {
            "reads": {"rdi", "rcx"}, "writes": {"rax"},
            "memory": {"reads 4 bytes at [rdi+rcx*4+8]"}})
        self.assertEqual(effects("cmove %rbx, %rax")["writes"], {"rax?"})
        self.assertEqual(effects("ret")["flow"], {"return"})
        self.assertIn("fence", effects("mfence")["traits"])

    def test_a_decoded_prefix_that_is_overridden_keeps_what_overrides_it(self):
        self.assertIn("data16 rex.w pop %rbx", listing(".byte 0x66, 0x48, 0x5b", "--effects")[0])

    def test_data_in_code_has_effects(self):
        self.assertEqual(effects(".byte 0x0f; .byte 0x31"), effects("rdtsc"))
        self.assertEqual(effects("rep; movsb"), effects("rep movsb"))
        self.assertEqual(effects(".data; .byte 0x0f, 0x31"), {})

    def test_excerpt(self):
        result = inlay("encode", text='\t.ascii "é\x1b"; .byte 300')
        self.assertEqual(result.stderr.decode().splitlines(), [
            "<stdin>:1:22: error: 300 does not fit in 1 byte",
            '    1 | \t.ascii "é<1B>"; .byte 300',
            "      | \t                      ^~~"])
        lines = inlay("encode", text=".byte " + "1," * 5000 + "300,1" * 99).stderr.splitlines()
        self.assertLess(len(lines[1]), 250)
        self.assertEqual(lines[1].index(b"300"), lines[2].index(b"^"))

    def test_a_warning_does_not_fail(self):
        result = inlay("encode", "-o", "-", text='.warning "mind"; .byte 1')
        self.assertEqual((result.returncode, result.stdout), (0, b"\1"))
        self.assertIn(b"1:1: warning: mind", result.stderr)

    def test_output_changes_only_on_success(self):
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "out.bin")
            self.assertEqual(inlay("encode", "-o", output, text=".byte 1").returncode, 0)
            self.assertEqual(inlay("encode", "-o", output, text=".byte 2; frob").returncode, 1)
            self.assertEqual(inlay("encode", output, "-o", output).returncode, 2)
            self.assertEqual(output.read_bytes(), b"\1")
            self.assertEqual(os.listdir(folder), ["out.bin"])
            self.assertEqual(inlay("encode", "-o", output).returncode, 0)
            self.assertEqual(output.read_bytes(), b"")

    def test_large_file_that_fills_its_last_page(self):
        text = ".macro m; .byte first - .; .endm; first: .byte 1\n" + "# filler\n" * 100_000
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "large.s")
            source.write_text(text.ljust((1 << 20) - 1) + "m")
            self.assertEqual(inlay("encode", source, "-o", "-").stdout, b"\x01\xff")

    def test_failures(self):
        for arguments, message in (
            ("", "no command"), ("encdoe", "did you mean 'encode'?"),
            ("encode --efects", "did you mean '--effects'?"), ("encode -x", "unknown option '-x'"),
            ("encode -o", "needs a value"), ("encode --effects=1", "takes no value"),
            ("encode --target vax", "unknown target 'vax'"), ("encode --syntax masm", "att, intel"),
            ("encode a b", "only one file"), ("encode no/such.s", "No such file"),
            ("encode .", "Is a directory"), ("encode -o no/such/out", "cannot write"),
        ):
            with self.subTest(arguments):
                result = inlay(*arguments.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(message, result.stderr.decode())

    def test_help_and_version(self):
        for arguments, text in (("--help", b"$ inlay check"), ("encode -h", b"--effects"),
                                ("check --help", b"-p BUILD_DIR"), ("--version", b"inlay 0.")):
            result = inlay(*arguments.split())
            self.assertEqual(result.returncode, 0)
            self.assertIn(text, result.stdout)

    def test_full_output(self):
        with open("/dev/full", "wb") as full:
            result = subprocess.run([os.environ["INLAY"], "encode"], input=b".byte 1", stdout=full,
                                    stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"cannot write to standard output", result.stderr)


if __name__ == "__main__":
    unittest.main()
