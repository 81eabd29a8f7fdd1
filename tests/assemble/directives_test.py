"""Directives give the bytes that GNU as gives."""
import unittest

from encoding import EncodingTest


class Directives(EncodingTest):
    def test_statements(self):
        self.assert_each_like_gnu(r"""
            nop; nop;; ret # a; comment // # another // / and another // nop
            /* one // two */ nop /* three */; .byte /* four */ 1
            a: b : c:nop; "d e": .byte "d e" - a
            1: nop; 1: .byte 1b - 0b0 - ., 1f - .; 1: 010: .byte 10b - .
            .BYTE 1; .Long 2; .ASCII "#;/*"; .byte '#', ';', '\n', 'a
            é = 3; .byte é
            nop; .end // junk""")

    def test_a_repeated_line_follows_what_changed_around_it(self):
        lines = "inc %eax\nadd $n, %ecx\nnop\n1: jmp 1b\npush $1; ret\nhlt /*\n*/\n" * 500
        changes = ["n = 1", "n = 2", ".code32", ".macro nop; .byte 7; .endm", ".purgem nop"]
        self.assert_like_gnu("".join(f"{change}\n{lines}" for change in changes))
        self.assertEqual(len(self.errors(("inc (%rax)\n" + "nop\n" * 9000) * 3)), 3)

    def test_data(self):
        self.assert_each_like_gnu(r"""
            .byte; .byte 1, -1, 255, -128, ~0x80; .short 1; .word 2; .hword 3; .value 4; .2byte 5
            .long -1, 0xffffffff; .int 7; .4byte 8; .quad -2, 0xfedcba9876543210; .8byte 9
            .dc.a 1; .dc 1; .dc.b 2; .dc.w 3; .dc.l 4; .ds.w 2; .ds.l 1; .dcb.b 2, 3; .dcb.l 2, 7
            .octa 1, -1, 0xffffffffffffffff, 0x0102030405060708090a0b0c0d0e0f10, 2 + 3
            .octa -0x10000000000000000, 340282366920938463463374607431768211455
            .ascii "a\tb\x41\101\0\\\"", "c" "d"; .asciz "a" "b", ""; .string "x"; .string16 "ab"
            .float 1.5, 0f2, -inf, nan, 0d1e3, .25, -0, 1e-40, 3.4028234e38; .single 0.1
            .double 0.1, 1e308, -2.5E-3, 5e-324, 1., inf, nan; .dc.s 1; .dc.d 2
            .uleb128 0, 127, 128, -1; .sleb128 0, 63, 64, -64, -65, -200, 0xffffffffffffffff
            a: .uleb128 b - a; .sleb128 a - b; .skip 125; b:
            a: .long . - a, . - a, b - .; b:""")

    def test_fills(self):
        self.assert_each_like_gnu(r"""
            .zero 3; .skip 2, 7; .space 1, -1; .fill 2; .fill 2, 8, -1; .fill 3, 3, 0x12345678
            .fill 0, 4, 1; .fill 5, 0, 1; .fill b - a, 2, 7; a: nop; b:
            .org 3, 1; nop; .org . + 2; . = . + 1; a: .org a + 4, 9
            nop; .align 4; nop; .balign 8; nop; .p2align 4; nop; .balign 0; .balign; .p2align 0
            nop; .balign 4, 0; nop; .balign 8, 0x90; nop; .p2align 3, 0xcc
            nop; .p2align 3,,3; nop; .p2align 3,,6; nop; .p2align 3,,0
            .word 1; .balignw 8, 0x1234; .long 1; .p2alignl 4, 0x12345678
            .nops 1; .nops 9; .nops 20; .nops 9, 3; .nops 10, 4; .nops b - a; a: .long 1; b:""")

    def test_equates(self):
        self.assert_each_like_gnu(r"""
            x = 1; .byte x; .set x, x + 1; .byte x; .equ x, 7; .byte x; .equiv y, 9; .byte y
            .byte x; x = 1; x = 2
            x = y + 1; y = 1; .byte x; y = 2; .byte x
            .eqv y, x + 1; x = 1; .byte y; x = 2; .byte y; z == x * 2; x = 4; .byte z
            n = b - a; a: nop; b: add $n, %ecx; .if n == 1; ret; .endif
            there = b + 1; jmp there; b: nop; nop""")

    def test_sections(self):
        self.assert_each_like_gnu(r"""
            .subsection 2; nop; .subsection 1; a: ret; .text; jmp a; .text 1; int3
            .subsection 1; a: nop; .balign 8; b: .previous; .byte b - a, b - .
            nop; .pushsection .text, 1; ret; .pushsection .text, 2; hlt; .popsection; .popsection
            .globl f; .type f, @function; f: .cfi_startproc; ret; .cfi_endproc; .size f, . - f
            .file "a;b"; .ident "#"; nop; .section .note.GNU-stack,"",@progbits
            nop; .section .debug_info,"",@progbits; .long 1, elsewhere""")

    def test_sections_follow_one_another(self):
        text = """lea d(%rip), %rax; jmp far
                  .section .a, "a"; .balign 16; d: .long d, far - d
                  .section .b, "ax"; far: ret
                  .section .a; .byte 1; .balign 2
                  .section .b; .balign 2
                  .bss; .zero 1"""
        self.assertEqual(self.encode(text).hex(), "488d0509000000" "e90e000000" "00000000"
                         "10000000" "0a000000" "0100" "c390" "00")

    def test_conditionals(self):
        for test in ("if", "ifne", "ifeq", "iflt", "ifle", "ifgt", "ifge"):
            self.assert_like_gnu("".join(f".{test} {n}; .byte 1; .else; .byte 2; .endif\n"
                                         for n in (-1, 0, 1)))
        self.assert_each_like_gnu(r"""
            .if 0; junk; .elseif 0; junk; .elseif 1; nop; .elseif 1; junk; .else; junk; .endif
            .if 0; .if junk; .else; .endif; .ascii ".endif"; .else; nop; .endif
            .ifdef a; hlt; .endif; a: .ifdef a; nop; .endif; .ifndef b; ret; .endif
            .ifb; nop; .endif; .ifb x; hlt; .endif; .ifnb x; ret; .endif
            .ifc a + b , a+b; nop; .endif; .ifc a,A; hlt; .endif; .ifnc "a",a; ret; .endif
            .ifeqs "a", "\141"; nop; .endif; .ifnes "a", "b"; ret; .endif
            a: nop; b: .if b - a == 1; ret; .endif""")

    def test_repeats(self):
        self.assert_each_like_gnu(r"""
            n = 0; .rept 3; .rept 2; .byte n; n = n + 1; .endr; .endr; .rept 0; junk; .endr
            .rept 3 // 1: jmp 1b // jmp 1f // .endr // 1:
            .irp a, 1 2,,3 // .ascii "<\a>" // .endr
            .irp a // .ascii "<\a>" // .endr // .irp a,1, // .ascii "<\a>" // .endr
            .irpc a,"a b" // .ascii "<\a>" // .endr // .irpc a,a b,c // .ascii "<\a>" // .endr
            .irp r,ax,bx // .irpc n,12 // add $\n, %e\r // .endr // .endr
            .irp a,x // .ascii "\a\().b \@ \(a)" // .endr""")

    def test_macros(self):
        self.assert_each_like_gnu(r"""
            .macro m a=1, b:req; .byte \a, \b; .endm; m , 2; M b=3; m 4 5; .purgem m
            .macro m a b:vararg; .ascii "\a|\b"; .endm; m 1 2 , 3  4; m 1
            .macro m // l\@: .byte \@ // .endm // m // m // .byte l1 - l0
            .macro m n; .if \n; .byte \n; m "(\n-1)"; .endif; .endm; m 5
            .macro m n; .byte 1; .if \n; .exitm; .endif; .byte 2; .endm; m 0; m 1
            .macro m; .rept 3; .byte 1; .exitm; .endr; .byte 2; .endm; m
            .macro a n; .macro \n; nop; .endm; .endm; a b; b
            .macro nop; .byte 1; .endm; nop; .purgem nop; nop; .macro .m; ret; .endm; .m
            .macro m a; .ascii "&a& &a"; .endm; m 1""")

    def test_macro_arguments(self):
        self.assert_each_like_gnu(r"""
            1 + 2 3
            1 -2
            (1 2) 3
            a (b) c
            %rax %rbx $1
            "a b" "c,d" e
            "" b
            a,,c
            b = 1, a=2
            [a b] c
            8(%rax,%rbx), c
            a * b
            ~1 ~2
            1 , 2,3,""", before=r'.macro m a,b,c // .ascii "<\a|\b|\c>" // .endm // m ')


if __name__ == "__main__":
    unittest.main()
