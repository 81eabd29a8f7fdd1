// The 16-bit forms set the flags outside an IT block, and not inside one.
adds r0, r1, r2                                     // 88 18
add r0, r1, r2                                      // 01 eb 02 00
add r0, r1                                          // 08 44
adds r0, #1                                         // 01 30
adds r0, r1, #7                                     // c8 1d
adds r0, r1, #8                                     // 11 f1 08 00
ands r0, r1, r0                                     // 08 40
muls r0, r1                                         // 48 43
mul r0, r1                                          // 01 fb 00 f0
negs r0, r1                                         // 48 42
movs r0, r1                                         // 08 00
mov r0, r1, lsl #2                                  // 4f ea 81 00
movs r0, r0, ror r1                                 // c8 41
lsrs r0, r1, #0                                     // 08 00
ADD.W R0, R0, 1                                     // 00 f1 01 00
ite eq; addeq r0, r1, r2; addsne r0, r1, r2         // 0c bf 88 18 11 eb 02 00
itete gt; movgt r0, #1; movle r0, #2; vaddgt.i8 d0, d1; vmovle.f32 s0, #1.5 // cb bf 01 20 02 20 00 ef 01 08 b7 ee 08 0a
it ne; .inst.n 0x2001; movs r0, #1                  // 18 bf 01 20 01 20
moveq r0, #1                                        // ERROR "must be in an IT block"
it eq; movne r0, #1                                 // ERROR "gives this the condition 'eq'"
itt eq; bxeq lr; moveq r0, r1                       // ERROR "last instruction of its IT block"
muls r8, r9, r8                                     // ERROR "cannot set the flags"
add.n r0, r1, #100                                  // ERROR "16-bit form"

// A constant that does not fit is tried with the opposite instruction.
mov r0, #-2                                         // 6f f0 01 00
mov r0, #0x1234                                     // 41 f2 34 20
add r0, r1, #-4                                     // a1 f1 04 00
add r0, r1, #4095                                   // 01 f6 ff 70
sub r0, r1, #-4095                                  // 01 f6 ff 70
adds r0, #-2                                        // b0 f1 02 00
and r0, r1, #0xffffff00                             // 21 f0 ff 00
orr r0, r1, #0xffffff0f                             // 61 f0 f0 00
cmp r0, #-2                                         // 10 f1 02 0f
add sp, #-8                                         // ad f1 08 0d
mov r0, #0x12345                                    // ERROR "out of range"

// Lists
push {r4-r7, lr}                                    // f0 b5
push {r8}                                           // 4d f8 04 8d
pop {r4, r8, pc}                                    // bd e8 10 81
ldmia r0!, {r1, r2}                                 // 06 c8
ldmia r0, {r0, r1}                                  // 03 c8
ldm r0, {r1}                                        // 01 68
stmfd sp!, {r4, r8}                                 // 2d e9 10 01
ldmfd sp!, {r4, r5}                                 // 30 bc
vpush {q4-q7}                                       // 2d ed 10 8b
push {r2, r1}                                       // DOUBTFUL "ascending order" 06 b4
pop {lr, pc}                                        // ERROR "both lr and pc"
ldrd r0, [r2, #8]                                   // d2 e9 02 01
strexd r0, r2, [r4]                                 // c4 e8 70 23
strexb r0, r1, [r0]                                 // ERROR "status register"

// Labels, relaxation and literals
1: b 1b                                             // fe e7
1: beq.w 1b                                         // 3f f4 fe af
cbz r0, 1f; nop; nop; 1:                            // 08 b1 00 bf 00 bf
cbz r0, 1f; 1:                                      // 00 bf
1: nop; cbz r0, 1b                                  // ERROR "out of reach"
ldr r0, 1f; nop; 1: .word 1                         // 00 48 00 bf 01 00 00 00
1: .word 1; ldr r0, 1b                              // 01 00 00 00 5f f8 08 00
nop; ldrb r0, 1f; ldrh r1, 1f; ldrsb r2, 1f; ldrsh r3, 1f; 1: nop // 00 bf 9f f8 0e 00 bf f8 0a 10 9f f9 06 20 bf f9 02 30 00 bf
nop; ldrd r0, r1, 1f; vldr s0, 1f; nop; 1: .word 1, 2 // 00 bf df e9 02 01 9f ed 01 0a 00 bf 01 00 00 00 02 00 00 00
adr r0, 1f; nop; 1: .word 1                         // 00 a0 00 bf 01 00 00 00
1: nop; adr r0, 1b; nop                             // 00 bf af f2 04 00 00 bf
ldr r0, =0x12345678; ldr r8, =0x12345678; .ltorg    // 01 48 df f8 04 80 00 00 78 56 34 12
ldr r0, =1; ldr r1, =-2; ldr r2, =0x1234            // 4f f0 01 00 6f f0 01 01 41 f2 34 22
movw r0, #:lower16:0x12345678; movt r0, #:upper16:0x12345678 // 45 f2 78 60 c1 f2 34 20
movs r0, #later; ldr r0, [r1, #later]; later = 8    // 5f f0 08 00 d1 f8 08 00
nop; .balign 16; nop; nop                           // 00 bf 00 bf af f3 00 80 af f3 00 80 af f3 00 80 00 bf 00 bf
nop; .align; nop; .align 0; nop; nop                // 00 bf 00 bf 00 bf 00 bf 00 bf 00 bf
nop; .arm; nop; .thumb                              // 00 bf 00 00 00 f0 20 e3
pld 1f; pli 1f; 1:                                  // 9f f8 04 f0 9f f9 00 f0

// NEON
vld1.8 {d0-d3}, [r0:256]!                           // 20 f9 3d 02
vld1.32 d0[1], [r0], r1                             // a0 f9 81 08
vld4.16 {d0[], d2[], d4[], d6[]}, [r0, :64]         // a0 f9 7f 0f
vmovq q0, q1                                        // 22 ef 52 01
vmov.i32 q0, #-1                                    // 87 ff 5f 0e
vmov.i64 d0, #0xff00ff0000ffff00                    // 82 ff 36 0e
vand.i16 d0, #0xff00                                // 87 ff 3f 09
vmul.i16 d0, d1, d8[0]                              // ERROR "must be below d8"
vadd d0, d1, d2                                     // ERROR "needs a data type"
vadd.i8 q0, d1, d2                                  // ERROR "as wide as the first"
vld1.8 {d0}, [r0:128]                               // ERROR "alignment"
vshr.u8 d0, d1, #9                                  // ERROR "out of range"
add sp, sp, r1, lsr #2                              // ERROR "only left"
ldr pc, [pc, #2]                                    // ERROR "whole word"
mulhu r0, r1, r2                                      // UNSUPPORTED "it belongs to RISC-V"
vldrw.u32 q0, [r0]                                    // UNSUPPORTED "is part of MVE"
ldr r0, [r1, #5000]                                   // ERROR "from -255 to 4095"
vldr d0, [r0, #3]                                     // ERROR "a multiple of 4 from -1020 to 1020"
add r0, r1, #0x12345                                  // ERROR "from -4096 to 4096, or a byte that is shifted or repeated"
vshll.u8 q0, d0, #9                                   // ERROR "from 1 to 8" // unlike GNU as: it makes another instruction of it
mrs r0, cpsrr                                         // ERROR "did you mean 'cpsr'?"
