addi a0, a0, 1                          // 05 05
addi a0, a1, 1                          // 13 85 15 00
mv a0, zero                             // 13 05 00 00
ld ra, 8(sp)                            // a2 60
ld a0, (4 + 4)(a1)                      // 88 65
li a0, 0x80000000                       // 1b 05 10 00 7e 05
sext.b a0, a1                           // 13 95 45 60
fadd.s fa0, fa1, fa2, rtz               // 53 95 c5 00
vsetvli t0, a0, e32, m2, ta, ma         // d7 72 15 0d
vadd.vi v1, v2, -1, v0.t                // d7 b0 2f 00
csrr a0, vl                             // 73 25 00 c2
a0: j a0                                // 01 a0
add a0, a0, tp, %tprel_add(x)           // 33 05 45 00
lui a0, %tprel_hi(x)                    // 37 05 00 00
.option push; .option pic; la a0, x; .option pop // 17 05 00 00 03 35 05 00
la.tls.ie a0, x                         // 17 05 00 00 03 35 05 00
la.tls.gd a0, x                         // 17 05 00 00 13 05 05 00
ADDI A0, A0, 1                          // 05 05 // unlike GNU as: any letter case
.insn r OP_V, 0, 1, v1, v2, v3          // d7 00 31 02 // unlike GNU as: 2.40 takes no vectors

adi a0, a0, 1                           // UNSUPPORTED "did you mean"
addi a0, a0, 2048                       // ERROR "must be from -2048 to 2047"
addi a0, a0, x                          // ERROR "the %lo or %pcrel_lo of a symbol"
addi a0, a0, %low(x)                    // UNSUPPORTED "unknown relocation operator '%low'"
lui a0, %lo(x)                          // ERROR "the %hi or %pcrel_hi of a symbol"
slli a0, a0, 64                         // ERROR "must be from 0 to 63"
ld a0, 8(f0)                            // ERROR "a general register in brackets"
lr.w a0, 4(a1)                          // ERROR "may have no offset but 0"
c.lw t0, 0(a0)                          // ERROR "must be from x8 to x15"
c.lw a0, 2(a0)                          // ERROR "from 0 to 124, in steps of 4"
c.jal .                                 // ERROR "does not exist on this target"
add a0, a1                              // ERROR "does not take these operands"
lw 1                                    // ERROR "xN, imm(xN); xN, symbol"
fmv.s fa0, fa1, rtz                     // ERROR "takes no rounding mode"
vmv.v.v v1, v2, v0.t                    // ERROR "takes no mask"
vadd.vv v1, v2, v0.t, v3                // ERROR "does not take these operands"
vmsge.vx v0, v1, a0, v0.t               // ERROR "needs a temporary"
.insn r 0x32, 0, 0, a0, a1, a2          // ERROR "needs an opcode of seven bits"
.insn 2, 0x13                           // ERROR "give it 4 bytes"
.option pop                             // UNSUPPORTED "has nothing to close"
.option rcv                             // UNSUPPORTED "unknown option" // unlike GNU as: it warns
1: nop; addi a0, a0, %pcrel_lo(1b)      // ERROR "the upper part" // unlike GNU as: ld reports it
j v0.t, v0.t                            // ERROR "does not take these operands"
vmsge.vx v1, v2, a0, rtz                // ERROR "does not take these operands"
mov a0, a1                                       // UNSUPPORTED "x86, AArch64 and 32-bit Arm, not to RISC-V; did you mean 'mv'?"
csrr a0, mstatsu                                 // ERROR "did you mean 'mstatus'?"
czero.eqz a0, a1, a2                             // UNSUPPORTED "is part of Zicond"
