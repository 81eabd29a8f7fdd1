"""Each mistake is reported at its place, and input past a limit is refused."""
import random
import unittest

from encoding import EncodingTest

MISTAKES = [
    (".byte 256", 7, "256 does not fit in 1 byte"),
    (".byte 1,,2", 9, "a value is missing"),
    (".byte 1 2", 9, "expected the end of the statement"),
    (".byte b - a; a: .skip 300; b:", 7, "300 does not fit"),
    (".long 1 / 0", 7, "division by zero"),
    (".long 1 << 64", 7, "shift count"),
    (".long 09", 7, "not a number"),
    (".quad 0x10000000000000000", 7, "64 bits"),
    (".float 1e39", 8, "too large"),
    ('.ascii "a', 8, "no closing quote"),
    (".bytes 1", 1, "did you mean '.byte'?"),
    ('.incbin "f"', 1, "reads no other files"),
    ("a: nop; a:", 9, "already defined, on line 1"),
    (".equiv a, 1; a = 2", 14, "already defined"),
    ("Again: jmp Agian", 12, "did you mean 'Again'?"),
    ("jmp 1b; 1:", 5, "no label '1:'"),
    ("a = b; b = a; .long a", 21, "in terms of itself"),
    ("a: .long a * 2", 10, "an address can only be"),
    ("a: .long a@gotpcrel", 10, "needs a linker"),
    ("loop a; .skip 200; a:", 6, "out of reach"),
    (".long 1; .org 2", 10, "backwards, by 2 bytes"),
    (".skip -1", 1, "negative"),
    (".balign 3", 9, "not a power of two"),
    ("nop; .balignw 4, 1", 6, "cannot be filled"),
    (".bss; .byte 1", 1, "only zeros"),
    (".popsection", 1, "no '.pushsection'"),
    (".if 1", 1, "no '.endif'"),
    (".if 0", 1, "no '.endif'"),
    (".else", 1, "no '.if'"),
    (".if 0; .else; .else; .endif", 15, "already had"),
    (".if x; junk; .else; junk; .endif", 5, "'x' is not defined"),
    ("a: jmp b; b: .if b - a; .endif", 18, "not known here"),
    (".rept 2", 1, "no '.endr'"),
    (".endm", 1, "nothing to close"),
    (".rept 9; .byte 300; .endr", 16, "does not fit"),
    (".macro m a:req; .endm; m", 24, "needs a value for 'a'"),
    (".macro m a; .endm; m 1, 2", 25, "too many arguments"),
    (".macro m a; .endm; m b=1", 22, "no parameter named 'b'"),
    (".macro m; .endm; .macro M; .endm", 25, "already a macro"),
    (r".macro m a, b; .byte \b; .endm; m 1, 999", 38, "999 does not fit"),
    ('.error "stop here"', 1, "stop here"),
    ('.error ""', 1, "'.error' was reached"),
    ("nop /* open", 5, "expected"),
    ("; /* open", 3, "never closed"),
    ("nop\0nop", 4, "NUL byte"),
    ("# a\rnop\r", 4, "carriage return"),
]
PAST_LIMITS = [
    (".macro m; m; .endm; m", "nested too deeply"),
    (".rept 1 << 40; .endr", "too many repeats"),
    (".rept 99999; .rept 99999; .endr; .endr", "too many bytes of text"),
    (r".macro m a; m \a\a; .endm; m x", "too many bytes of text"),
    (".skip 1 << 40", "too many bytes"),
    (".fill 1 << 62, 8", "too many bytes"),
    (".org 1 << 40", "too many bytes"),
    (".p2align 40", "too large"),
    ("a: .skip b - a + 1; b:", "keeps changing"),
    (".long " + "(" * 100_000, "nested more than"),
    ("a: .long a" + "+a-a" * 100_000, "too large"),
]


class Mistakes(EncodingTest):
    def test_an_expression_past_the_limit_ends_the_work(self):
        self.assertEqual(len(self.errors("n = n + 1\n" + ".byte n\n" * 9)), 1)

    def test_places(self):
        for text, column, message in MISTAKES:
            with self.subTest(text):
                first = self.errors(text)[0]
                self.assertIn(message, first[2])
                self.assertEqual(first[:2], (1, column))

    def test_every_bad_line_in_order(self):
        text = "jmp nowhere\nnop\nfrob\n.byte 256\nmov %eax\n.long elsewhere\ninc (%rax)\n"
        self.assertEqual([error[0] for error in self.errors(text)], [1, 3, 4, 5, 6, 7])

    def test_one_mistake_is_reported_once(self):
        for body in ("frob", ".byte 256", "jmp nowhere"):
            self.assertEqual(len(self.errors(f".rept 50; {body}; .endr")), 1)

    def test_limits(self):
        for text, message in PAST_LIMITS:
            with self.subTest(text[:40]):
                (error,) = self.errors(text)
                self.assertIn(message, error[2])

    def test_errors_shown_are_capped(self):
        self.assertEqual(len(self.errors(".byte 1 2\n" * 50_000)), 1000)

    def test_binary_junk(self):
        for seed in range(20):
            self.assertLess(len(self.errors(random.Random(seed).randbytes(50_000))), 100)
        self.assertIn("UTF-16", self.errors("nop\n".encode("utf-16"))[0][2])

    def test_text_as_windows_saves_it(self):
        text = "\ufeff.macro m a\r\n .byte \\a # c\r\n.endm\r\nm 1\r\n.section a\r\nret\r\n"
        self.assertEqual(self.encode(text), b"\x01\xc3")


if __name__ == "__main__":
    unittest.main()
