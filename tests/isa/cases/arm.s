// Both orders of a suffix and a condition
addseq r0, r1, r2                                   // 02 00 91 00
.syntax divided; addeqs r0, r1, r2; .syntax unified // 02 00 91 00
ldmfdeq sp!, {r4, pc}                               // 10 80 bd 08
.syntax divided; ldmeqfd sp!, {r4, pc}; .syntax unified // 10 80 bd 08
.syntax divided; ldrneb r0, [r1], -r2, lsl #2; umulleqs r0, r1, r2, r3; .syntax unified // 02 01 51 16 92 03 91 00
ite eq; moveq r0, #1; movne r0, #0                  // 01 00 a0 03 00 00 a0 13
vaddeq.i8 d0, d1, d2                                // ERROR "cannot be conditional"

mov r0, #-1                                         // 00 00 e0 e3
mov r0, #0x1234                                     // 34 02 01 e3
mov r0, #4, 2                                       // 04 01 a0 e3
adc r0, r1, #-1                                     // 00 00 c1 e2
cmn r0, #-1                                         // 01 00 50 e3
mov r0, r1, asl #3                                  // 81 01 a0 e1
mov r0, #0x12345                                    // ERROR "out of range"
push {r0}                                           // 04 00 2d e5
ldm r0, {r1-r3}^                                    // 0e 00 d0 e8
ldr r0, [r1, #-0]                                   // 00 00 11 e5
ldrt r0, [r1]                                       // 00 00 b1 e4
pli [r0, #-4]                                       // 04 f0 50 f4
1: pld 1b; pli 1b                                   // 08 f0 5f f5 0c f0 5f f4
ldr r0, [r0], #4                                    // DOUBTFUL "unpredictable" 04 00 90 e4
umull r0, r0, r1, r2                                // DOUBTFUL "twice" 91 02 80 e0
ldrd r0, r1, [r2, r0]                               // DOUBTFUL "loads its own index" d0 00 82 e1
ldrd r1, r2, [r0]                                   // ERROR "even register"
ldrh r0, [r1, #256]                                 // ERROR "out of range"

1: bl 1b                                            // fe ff ff eb
1: adr r0, 1b; adr r1, 2f; nop; 2:                  // 08 00 4f e2 00 10 8f e2 00 f0 20 e3
1: ldr r0, 1b; ldrh r0, 1b; ldrd r0, r1, 1b; vldr d0, 1b // 08 00 1f e5 bc 00 5f e1 d0 01 4f e1 05 0b 1f ed
ldr r0, =0x12345678; ldr r1, =0xff000000; .ltorg    // 00 00 1f e5 ff 14 a0 e3 78 56 34 12
1: add r0, pc, #(1b - 2f); 2:                       // 04 00 4f e2

msr cpsr_fc, r0                                     // 00 f0 29 e1
msr APSR_nzcvq, #0xf0000000                         // 0f f2 28 e3
mrs r0, spsr                                        // 00 00 4f e1
mrc p15, 0, r0, cr13, cr0, 3                        // 70 0f 1d ee
vmrs APSR_nzcv, fpscr                               // 10 fa f1 ee
fmrx r0, fpscr; faddd d0, d1, d2; fstmiad r0!, {d0-d3} // 10 0a f1 ee 02 0b 31 ee 08 0b a0 ec
dmb; dsb ishst                                      // 5f f0 7f f5 4a f0 7f f5
.inst 0xe7f001f2, 0xe1a00000                        // f2 01 f0 e7 00 00 a0 e1
total .req r3; add total, total, #1                 // 01 30 83 e2
.fnstart; .save {r4, lr}; .pad #8; nop; .fnend      // 00 f0 20 e3
.fpu vfpv3-d16; vadd.f64 d16, d0, d0                // ERROR "must be below d16"
.arch armv7-a; sdiv r0, r1, r2                      // ERROR "needs the idiv extension"
.arch armv7-a; .arch_extension idiv; sdiv r0, r1, r2 // 11 f2 10 e7
.arch xscale; ldrd r2, r3, [r1], #8; .arch armv8-a // d8 20 c1 e0
.arch armv5te; swp r0, r1, [r2]; swpb r0, r0, [r2]; .arch armv8-a // 91 00 02 e1 90 00 42 e1
