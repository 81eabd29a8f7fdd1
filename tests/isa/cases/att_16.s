mov %ax, %bx                                   // 89 c3
mov %eax, %ebx                                 // 66 89 c3
mov 0x10, %ax                                  // a1 10 00
mov (%eax), %ax                                // 67 8b 00
mov 0xffff(%bx), %ax                           // 8b 47 ff
push $1                                        // 6a 01
pushl $1                                       // 66 6a 01
add $1, (%bx)                                  // DOUBTFUL "nothing gives the operand size of 'add'" 83 07 01
jmp .+300                                      // e9 29 01
calll .+6                                      // 66 e8 00 00 00 00
ret                                            // c3
retl                                           // 66 c3
iret                                           // cf
lgdtl (%bx)                                    // 66 0f 01 17
data32 nop                                     // 66 90
