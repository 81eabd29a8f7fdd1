// Spellings
ADD X0, X1, #1                               // 20 04 00 91
add x0,x1,1                                  // 20 04 00 91
add ip0, fp, lr                              // b0 03 1e 8b
LD1 {V0.16B-V3.16B}, [X0], #64               // 00 20 df 4c
ld1 {v31.2d, v0.2d}, [sp], x2                // ff af c2 4c
mov v0.4s[1], w2                             // 40 1c 0c 4e
mov v0.s[1+1], v1.s[0]                       // 20 04 14 6e
add x0, x1, x2, LSL#3                        // 20 0c 02 8b
total .req x5; add total, total, #1; .unreq total // a5 04 00 91
lanes .req v3; add lanes.4s, lanes.4s, v0.4s; .unreq lanes // 63 84 a0 4e
bne .; b.hs .; b.al .                        // 01 00 00 54 02 00 00 54 0e 00 00 54
lslv x0, x1, x2                              // 20 20 c2 9a
ldraa x1, [x2]!                              // 41 0c 20 f8

// Immediates that choose their own form
add x0, x1, #-8                              // 20 20 00 d1
cmp w0, #-4096                               // 1f 04 40 31
add x0, x1, #0x123000                        // 20 8c 44 91
add x0, x1, #0x1001                          // ERROR "must be from 0 to 4095"
add sp, sp, x1                               // ff 63 21 8b
add x0, sp, x1, lsl #3                       // e0 6f 21 8b
add x0, x1, sp                               // ERROR "cannot be the stack pointer"
add x0, xzr, #1                              // ERROR "cannot be the zero register"
mov x0, #0xffff0000                          // e0 ff bf d2
mov w0, #0xffff0000                          // e0 ff bf 52
mov w0, #-2                                  // 20 00 80 12
mov x0, #0x5555555555555555                  // e0 f3 00 b2
mov sp, #16                                  // ff 03 7c b2
mov x0, #0x12345                             // ERROR "no single instruction can make"
and w0, w1, #-16                             // 20 6c 1c 12
bic x0, x1, #7                               // 20 f0 7d 92
and x0, x1, #0                               // ERROR "must be a run of ones"
ubfx w0, w1, #20, #13                        // ERROR "keeps the field within the register"
fmov d0, #1                                  // 00 10 6e 1e
fmov s0, #-1.25e1                            // 00 30 35 1e
fmov s0, #0x3f800000                         // 00 10 2e 1e
fmov v0.2d, #0.1328125                       // 20 f4 02 6f
fmov s0, #0.3                                // ERROR "16 to 31 sixteenths"
fcmp d0, #0                                  // 08 20 60 1e
movi v0.4s, #-1                              // e0 07 07 4f
movi v0.2d, #0xff00ff00ff00ff00              // 40 e5 05 6f
movi v0.2d, #0x12                            // ERROR "only bytes that are 0 or 0xff"
mul v0.8h, v1.8h, v16.h[0]                   // ERROR "from v0 to v15"
mov v0.s[4], w0                              // ERROR "no element with that index"
add v0.4s, v1.4s, v2.8h                      // ERROR "does not take these operands"
add v0, v1, v2                               // ERROR "needs an arrangement"
ld2 {v0.8b, v2.8b}, [x0]                     // ERROR "consecutive registers"

// Addresses
ldr x0, [x1, #-8]                            // 20 80 5f f8
ldr x0, [x1, #3]                             // 20 30 40 f8
ldr x0, [x1, #32768]                         // ERROR "must have an offset"
ldrb w0, [x1, x2, lsl #0]                    // 20 78 62 38
ldr x0, [x1, w2, sxtw #3]                    // 20 d8 62 f8
ldr x0, [x1, x2, lsl #2]                     // ERROR "to match the size"
ldr x0, [w1]                                 // ERROR "based on an x register"
ldxr x0, [x1, #0]                            // 20 7c 5f c8
ldxr x0, [x1, #8]                            // ERROR "cannot have an offset"
ld1 {v0.8b}, [x0], #16                       // ERROR "number of bytes accessed"
casp x1, x2, x4, x5, [x0]                    // ERROR "even number"
ldp x0, x0, [x1]                             // DOUBTFUL "loads one register twice" 20 00 40 a9
ldr x0, [x0], #8                             // DOUBTFUL "writes back" 00 84 40 f8
stxr w0, x0, [x1]                            // DOUBTFUL "status register" 20 7c 00 c8

// Labels, literals and relocation operators
1: b 1b; cbz x0, 1b; tbnz x0, #40, 1b; adr x0, 1b; ldr q0, 1b // 00 00 00 14 e0 ff ff b4 c0 ff 47 b7 a0 ff ff 10 80 ff ff 9c
b #8                                         // 02 00 00 14
b1: b b1                                     // 00 00 00 14
b .+2                                        // ERROR "out of reach"
add x0, x0, #2f-1f; 1: nop; 2:               // 00 10 00 91 1f 20 03 d5
mov x0, #1f-2f; 1: nop; 2:                   // 60 00 80 92 1f 20 03 d5
ldr x0, [x0, #2f-1f]; 1: nop; nop; 2:        // 00 04 40 f9 1f 20 03 d5 1f 20 03 d5
ldr w0, =0x12345678; ldr w1, =0x12345678; .ltorg // 40 00 00 18 21 00 00 18 78 56 34 12
movz x0, #:abs_g1:0x12345678; movk x0, #:abs_g0_nc:0x12345678 // 80 46 a2 d2 00 cf 8a f2
movz x0, #:abs_g0_s:-5                       // 80 00 80 92
adrp x0, :got:symbol; ldr x0, [x0, :got_lo12:symbol] // 00 00 00 90 00 00 40 f9
add x0, x0, #:tprel_hi12:symbol, lsl #12; add x0, x0, #:tprel_lo12_nc:symbol // 00 00 40 91 00 00 00 91
add x0, x0, #:abs_g0:symbol                  // ERROR "cannot have this relocation operator"
add x0, x0, #:low:symbol                     // UNSUPPORTED "unknown relocation operator"

// System instructions
mrs x0, TPIDR_EL0                            // 40 d0 3b d5
mrs x0, pmevcntr30_el0                       // c0 eb 3b d5
mrs x0, S3_1_C15_C2_0                        // 00 f2 39 d5
msr s0_3_c1_c0_0, x0                         // 00 10 03 d5
mrs x0, tpidr_el9                            // UNSUPPORTED "did you mean 'tpidr_el"
msr midr_el1, x0                             // DOUBTFUL "cannot be written" 00 00 18 d5
mrs x0, icc_eoir1_el1                        // DOUBTFUL "cannot be read" 20 cc 38 d5
msr pan, #1                                  // 9f 41 00 d5
msr pan, x0                                  // 60 42 18 d5
msr fpcr, #1                                 // ERROR "only be set from a register"
tlbi vmalle1is                               // 1f 83 08 d5
tlbi vae1is                                  // ERROR "needs a register"
isb ish                                      // ERROR "can only be sy"

// Directives
.inst 0xd503201f, 0xd65f03c0                 // 1f 20 03 d5 c0 03 5f d6
.xword 1; .word 2; .hword 3, 4               // 01 00 00 00 00 00 00 00 02 00 00 00 03 00 04 00
.byte 1; nop                                 // 01 00 00 00 1f 20 03 d5
.byte 1; .balign 2; .inst 5                  // 01 00 05 00 00 00
.arch armv8-a; ldadd x0, x1, [x2]            // ERROR "needs the lse extension"
.arch armv8-a+crc; crc32b w0, w1, w2         // 20 40 c2 1a
.arch armv8.1-a; .arch_extension nofp; add v0.4s, v0.4s, v0.4s // ERROR "needs the simd extension"
.arch armv8-a; .arch_extension sha3; sha256h q0, q1, v2.4s // 20 40 02 5e
.arch armv8-a; paciasp                       // 3f 23 03 d5
.cpu cortex-a76+crypto; aese v0.16b, v1.16b  // 20 48 28 4e
.arch armv7-a                                // ERROR "unknown architecture"
.arch_extension turbo                        // UNSUPPORTED "unknown extension"

// What has no rows
addd x0, x1, x2                              // UNSUPPORTED "did you mean 'add"
add z0.s, z1.s, z2.s                         // UNSUPPORTED "recognised but not supported" // unlike GNU as: it has SVE
ld1w {z0.s}, p0/z, [x0]                      // UNSUPPORTED "recognised but not supported" // unlike GNU as: it has SVE
cntd x0                                      // UNSUPPORTED "recognised but not supported" // unlike GNU as: it has SVE
pushq x0                                                   // UNSUPPORTED "it belongs to x86, not to AArch64"
lsl x0, x1, #64                                            // ERROR "it can be from 0 to 63"
ldp x0, x1, [sp, #1024]                                    // ERROR "a multiple of 8 from -512 to 504"
shl v0.4s, v0.4s, #40                                      // ERROR "from 0 to 31"
add x0, x1, w2                                             // ERROR "does not take these operands" // unlike GNU as: it supplies uxtw
cpyfp [x0]!, [x1]!, x2!                                    // UNSUPPORTED "is part of MOPS"
tbz 1                                        // ERROR "it takes wN, imm, label; xN, imm, label"
