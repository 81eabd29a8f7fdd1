mov eax, ds:0x10                               // a1 10 00 00 00
mov eax, [bx+si]                               // 67 8b 00
mov eax, [si+bx]                               // 67 8b 00
jmp 8:0x1000                                   // ea 00 10 00 00 08 00
call 8:0x1000                                  // 9a 00 10 00 00 08 00
jmp dword ptr [eax]                            // ff 20
pushad                                         // 60
pushfd                                         // 9c
iretd                                          // cf
lds eax, fword ptr [ebx]                       // c5 03
bound eax, [ebx]                               // 62 03
