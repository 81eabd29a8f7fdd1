MOV EAX, DWORD PTR [RAX+RCX*4+8]               // 8b 44 88 08
mov eax, [4*rcx+rax]                           // 8b 04 88
mov eax, [rax][rcx*2][8]                       // 8b 44 48 08
mov eax, 8[rax]                                // 8b 40 08
mov eax, -8[rbp]                               // 8b 45 f8
mov eax, [rax+2*4-1]                           // 8b 40 07
mov eax, [rax+(1<<4)]                          // 8b 40 10
mov eax, [rax+1<<4]                            // 8b 40 10
mov eax, [rcx*2*2]                             // 8b 04 8d 00 00 00 00
mov eax, [rax+rsp]                             // 8b 04 04
mov eax, [rcx*1]                               // 8b 04 0d 00 00 00 00
mov eax, [8]                                   // 8b 04 25 08 00 00 00
mov eax, ds:8                                  // 8b 04 25 08 00 00 00
mov rax, QWORD PTR fs:0x28                     // 64 48 8b 04 25 28 00 00 00
mov rax, fs:[0x28]                             // 64 48 8b 04 25 28 00 00 00
mov rax, [fs:0x28]                             // 64 48 8b 04 25 28 00 00 00
mov rax, gs:qword ptr [rax]                    // 65 48 8b 00
mov eax, [rip+8]                               // 8b 05 08 00 00 00
mov eax, 0FFh                                  // ERROR "'0FFh' is not a number"
mov eax, 1+2*3                                 // b8 07 00 00 00
mov eax, 'a'                                   // b8 61 00 00 00
mov eax, offset 8                              // b8 08 00 00 00
mov [rax], dword ptr 5                         // c7 00 05 00 00 00
mov [rax], 5                                   // ERROR "nothing gives the operand size of 'mov'"
mov eax, byte ptr [rax]                        // ERROR "'mov' does not take these operands"
mov eax, [rax-rcx]                             // ERROR "a register cannot be subtracted"
mov eax, [rax+rbx+rcx]                         // ERROR "an address has at most a base and an index"
mov eax, [rax*3]                               // ERROR "a scale must be 1, 2, 4 or 8"
mov eax, rax+4                                 // ERROR "expected ',' or the line's end, found '+'"
mov eax, [rax                                  // ERROR "expected ']' before the end of the line"
lea rax, byte ptr [rax+1]                      // 48 8d 40 01
movzx eax, [rax]                               // ERROR "nothing gives the operand size of 'movzx'"
movzx eax, word ptr [rax]                      // 0f b7 00
movsxd rax, dword ptr [rax]                    // 48 63 00
movsx rax, eax                                 // 48 63 c0
movq rax, xmm0                                 // 66 48 0f 7e c0
movq xmm0, qword ptr [rax]                     // f3 0f 7e 00
movsd                                          // a5
movsd xmm0, [rax]                              // f2 0f 10 00
cmpsd                                          // a7
cmpsd xmm0, xmm1, 1                            // f2 0f c2 c1 01
rep stosd                                      // f3 ab
rep stos QWORD PTR es:[rdi], rax               // f3 48 ab
movs BYTE PTR es:[rdi], BYTE PTR ds:[rsi]      // a4
xlat BYTE PTR ds:[rbx]                         // d7
push 1                                         // 6a 01
push word ptr 1                                // 66 6a 01
push [rax]                                     // ff 30
pushfq                                         // 9c
iretq                                          // 48 cf
retfq                                          // 48 cb
jmp rax                                        // ff e0
jmp [rax]                                      // ff 20
jmp qword ptr [rax]                            // ff 20
jmp fword ptr [rax]                            // ff 28
call fword ptr [rax]                           // ff 18
jmp $+2                                        // eb 00
jmp short .+2                                  // eb 00
call .+5                                       // e8 00 00 00 00
in al, dx                                      // ec
out 0x80, al                                   // e6 80
shl eax, 1                                     // d1 e0
shl dword ptr [rax], cl                        // d3 20
imul eax, 3                                    // 6b c0 03
enter 16, 0                                    // c8 10 00 00
fsub st(1), st                                 // dc e9
fsubp st(1), st                                // de e9
fsubp                                          // de e9
fld tbyte ptr [rax]                            // db 28
fild qword ptr [rax]                           // df 28
fld [rax]                                      // ERROR "nothing gives the operand size of 'fld'"
cmpxchg16b oword ptr [rax]                     // 48 0f c7 08
punpcklbw mm0, dword ptr [rax]                 // 0f 60 00
punpcklbw mm0, qword ptr [rax]                 // ERROR "'punpcklbw' does not take these operands"
prefetcht0 byte ptr [rax]                      // 0f 18 08
vaddps zmm0{k1}{z}, zmm1, dword bcst [rax]     // 62 f1 74 d9 58 00
vaddps zmm0, zmm1, [rax]{1to16}                // 62 f1 74 58 58 00
vaddps zmm0, zmm1, zmm2, {rn-sae}              // 62 f1 74 18 58 c2
vaddps zmm0, zmm1, zmm2{rn-sae}                // 62 f1 74 18 58 c2
vcvtpd2ps xmm0, ymmword ptr [rax]              // c5 fd 5a 00
vgatherdps ymm0, dword ptr [rax+ymm1*4], ymm2  // c4 e2 6d 92 04 88
vgatherdps ymm0, [ymm1+rax], ymm2              // c4 e2 6d 92 04 08
umulh rax, rbx, rcx                            // UNSUPPORTED "it belongs to AArch64, not to x86"
addeq rax, rbx                                 // UNSUPPORTED "it belongs to 32-bit Arm, not to x86"
ret 70000                                      // ERROR "from -32768 to 65535"
