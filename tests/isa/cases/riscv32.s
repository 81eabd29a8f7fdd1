li a0, 0xffffffff                       // 13 05 f0 ff
sext.h a0, a1                           // 13 95 05 01 13 55 05 41
.option push; .option rvc; nop; nop; .option pop // 01 00 01 00
c.nop                                   // ERROR "needs the c extension"
clz a0, a1                              // ERROR "needs the zbb extension"
.option push; .option arch, rv32i; fsd fa0, 8(a0); .option pop // ERROR "needs the d extension"
ld a0, 0(a1)                            // ERROR "does not exist on this target"
slli a0, a0, 32                         // ERROR "must be from 0 to 31"
li a0, 0x100000000                      // ERROR "must fit in 32 bits" // unlike GNU as: it loads 0
