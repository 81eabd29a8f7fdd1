mov 0x10, %eax                                 // a1 10 00 00 00
mov %al, %gs:0x10                              // 65 a2 10 00 00 00
mov 0x10, %ecx                                 // 8b 0d 10 00 00 00
mov (%bx,%si), %eax                            // 67 8b 00
mov (%bp), %eax                                // 67 8b 46 00
mov (%si,%bx), %eax                            // ERROR "a 16-bit address is bx or bp, plus si or di"
inc %eax                                       // 40
xchg %eax, %eax                                // 90
push $0xffff                                   // 68 ff ff 00 00
push $0xffffffff                               // 6a ff
add $0x100000001, %ebx                         // 83 c3 01
mov $-0x80000001, %eax                         // b8 ff ff ff 7f
pushal                                         // 60
popa                                           // 61
pushl %ds                                      // 1e
pushfl                                         // 9c
aam                                            // d4 0a
aad $16                                        // d5 10
bound %eax, (%ebx)                             // 62 03
ljmp $8, $0x1000                               // ea 00 10 00 00 08 00
jmp $8, $0x1000                                // ea 00 10 00 00 08 00
lcallw $8, $0x10                               // 66 9a 10 00 08 00
jcxz .+3                                       // 67 e3 00
jmpl .+5                                       // ERROR "'jmp' has a suffix that disagrees with its operands"
calll .+5                                      // e8 00 00 00 00
lgdtl (%eax)                                   // 0f 01 10
lgdtw (%eax)                                   // 66 0f 01 10
sysexit                                        // 0f 35
mov %sil, %al                                  // ERROR "there is no register 'sil' in 32-bit mode"
mov %rax, %rbx                                 // ERROR "there is no register 'rbx' in 32-bit mode"
mov %r8d, %eax                                 // ERROR "there is no register 'r8d' in 32-bit mode"
movaps %xmm8, %xmm0                            // ERROR "there is no register 'xmm8' in 32-bit mode"
movq %xmm0, %eax                               // ERROR "'movq' does not take these operands"
mov 8(%rip), %eax                              // ERROR "there is no register 'rip' in 32-bit mode"
swapgs                                         // ERROR "'swapgs' does not exist in 32-bit mode"
addr32 nop                                     // ERROR "there is no 'addr32' prefix in 32-bit mode"
