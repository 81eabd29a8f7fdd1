// In divided syntax, the 16-bit instructions set the flags without saying so.
.syntax divided; add r0, r1, r2; mov r0, r1; mov r0, #1; mov r0, r8; lsl r0, r1, #2; mul r0, r1; .syntax unified // 88 18 08 1c 01 20 40 46 88 00 48 43
.syntax divided; add r0, r8; neg r0, r1; .syntax unified // 40 44 48 42
adds r0, #-1; nop                                   // 01 38 c0 46
movs r0, #later; ldr r0, [r1, #later]; later = 8    // 08 20 88 68
ldr r0, =1; .ltorg                                  // 00 48 00 00 01 00 00 00
mrs r0, PRIMASK; msr msp, r0; cpsid i; nop          // ef f3 10 80 80 f3 08 88 72 b6 c0 46
add r0, r1, r2                                      // ERROR "needs the thumb2 extension"
cbz r0, 1f; nop; 1:                                 // ERROR "needs the baseline extension"
mrs r0, spsr                                        // ERROR "microcontroller"
.arm                                                // ERROR "no Arm state"
