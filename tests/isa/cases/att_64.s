// Sizes and shortest forms
ADDL $1, %EAX                                  // 83 c0 01
add $0xffffffff, %eax                          // 83 c0 ff
add $0xffff, %ax                               // 66 83 c0 ff
add $0xffffffff, %ax                           // 66 83 c0 ff
add $128, %eax                                 // 05 80 00 00 00
addb $-129, %al                                // 04 7f
addb $0x1ff, %al                               // DOUBTFUL "0x1ff does not fit in 8 bits, and would become 0xff" 04 ff
addw $0x12345, %bx                             // DOUBTFUL "0x12345 does not fit in 16 bits, and would become 0x2345" 66 81 c3 45 23
addl $0x1ffffffff, %ebx                        // DOUBTFUL "0x1ffffffff does not fit in 32 bits, and would become 0xffffffff" 81 c3 ff ff ff ff
addq $0xffffffff, %rax                         // ERROR "-0x80000000 to 0x7fffffff"
add $1, (%rax)                                 // DOUBTFUL "nothing gives the operand size of 'add'" 83 00 01
add $0xffff, (%rax)                            // DOUBTFUL "nothing gives the operand size of 'add'" 81 00 ff ff 00 00
inc (%rax)                                     // DOUBTFUL "nothing gives the operand size of 'inc'" ff 00
addl %ax, %bx                                  // ERROR "'add' has a suffix that disagrees with its operands"
mov $0xffffffff, %rax                          // 48 b8 ff ff ff ff 00 00 00 00
mov $-1, %rax                                  // 48 c7 c0 ff ff ff ff
movq $0x80000000, (%rax)                       // ERROR "out of range"
movl $0x80000000, (%rax)                       // c7 00 00 00 00 80
movabsq $1, %rax                               // 48 b8 01 00 00 00 00 00 00 00
mov 0x1122334455667788, %eax                   // a1 88 77 66 55 44 33 22 11
movabs 0x10, %al                               // a0 10 00 00 00 00 00 00 00
mov 0x80000000, %ecx                           // ERROR "this displacement does not fit in 32 signed bits"
addr32 mov 0x80000000, %eax                    // 67 a1 00 00 00 80
addr32 mov 0x10, %eax                          // 67 a1 10 00 00 00
addr32 mov 0x80000000, %ecx                    // 67 8b 0c 25 00 00 00 80
push $0x80                                     // 68 80 00 00 00
push $0xffffffff                               // ERROR "'push' does not take this operand at its usual size"
pushw $1                                       // 66 6a 01
push (%rax)                                    // ff 30
pushl %eax                                     // ERROR "this form of 'push' does not exist in 64-bit mode"
pushq %fs                                      // 0f a0
pushf                                          // 9c
popfq                                          // 9d
imul $3, %eax                                  // 6b c0 03
imul $300, (%rax), %ecx                        // 69 08 2c 01 00 00
test (%rax), %ecx                              // 85 08
test $1, %eax                                  // a9 01 00 00 00
xchg %eax, %eax                                // 87 c0
xchg %rax, %rax                                // 90
xchg %ax, %ax                                  // 66 90
xchg %ecx, %eax                                // 91
xchg %r8d, %eax                                // 41 90
xchg %ebx, %ecx                                // 87 d9
xchgb %al, %ah                                 // 86 c4
int $3                                         // cc
int $0x80                                      // cd 80
int $256                                       // ERROR "-128 to 255"
shl %eax                                       // d1 e0
sall $1, (%rax)                                // d1 20
shl $256, %eax                                 // ERROR "-128 to 255"
shl $-1, %eax                                  // c1 e0 ff
shl %cl, (%rax)                                // DOUBTFUL "nothing gives the operand size of 'shl'" d3 20
shl %dl, %eax                                  // ERROR "'shl' does not take these operands"
shld %ebx, %eax                                // 0f a5 d8
shldl %cl, %ebx, (%rax)                        // 0f a5 18
div %ecx, %eax                                 // f7 f1
divb %cl                                       // f6 f1
ret $8                                         // c2 08 00
retq                                           // c3
retl                                           // ERROR "this form of 'ret' does not exist in 64-bit mode"
rep ret                                        // f3 c3
lretq                                          // 48 cb
iretq                                          // 48 cf
sysretq                                        // 48 0f 07
sysretl                                        // 0f 07
sysret                                         // DOUBTFUL "nothing gives the operand size of 'sysret'" 0f 07
enter $16, $0                                  // c8 10 00 00
leaveq                                         // c9
bswapl %eax                                    // 0f c8
bswap %ax                                      // ERROR "'bswap' does not take these operands"
btl $33, (%rax)                                // 0f ba 20 21
bt $3, (%rax)                                  // DOUBTFUL "nothing gives the operand size of 'bt'" 0f ba 20 03
setnzb %al                                     // 0f 95 c0
cmovnael %eax, %ebx                            // 0f 42 d8
nopw 0(%rax,%rax)                              // 66 0f 1f 04 00
nop (%rax)                                     // DOUBTFUL "nothing gives the operand size of 'nop'" 0f 1f 00
ud2a                                           // 0f 0b

// AT&T's own names
movzbl %al, %eax                               // 0f b6 c0
movzbl %ax, %eax                               // ERROR "the instruction's name asks for a source of 8 bits"
movzb (%rax), %eax                             // 0f b6 00
movzx (%rax), %eax                             // 0f b6 00
movsx %al, %eax                                // 0f be c0
movsxw (%rax), %eax                            // 0f bf 00
movslq %eax, %rax                              // 48 63 c0
movsxd %eax, %rax                              // 48 63 c0
movsbq (%rax), %r8                             // 4c 0f be 00
cltq                                           // 48 98
cqto                                           // 48 99
cwtl                                           // 98
movq %rax, %rbx                                // 48 89 c3
movq %xmm0, %rax                               // 66 48 0f 7e c0
movd %xmm0, %rax                               // 66 48 0f 7e c0
movq (%rax), %mm0                              // 0f 6f 00
movq %xmm1, %xmm0                              // f3 0f 7e c1
cvtsi2sd (%rax), %xmm0                         // f2 0f 2a 00
cvtsi2sdq (%rax), %xmm0                        // f2 48 0f 2a 00
cvttsd2siq %xmm0, %rax                         // f2 48 0f 2c c0
crc32 (%rax), %eax                             // DOUBTFUL "nothing gives the operand size of 'crc32'" f2 0f 38 f1 00
crc32b (%rax), %rax                            // f2 48 0f 38 f0 00
crc32w %ax, %eax                               // 66 f2 0f 38 f1 c0
pmovmskb %xmm0, %rax                           // 66 0f d7 c0
pextrw $1, %xmm0, %rax                         // 66 0f c5 c0 01
pinsrw $1, %rax, %xmm0                         // 66 0f c4 c0 01
cmpltps %xmm1, %xmm0                           // 0f c2 c1 01
vcmpngt_uqpd %ymm2, %ymm1, %ymm0               // c5 f5 c2 c2 1a
vpcmpnequb %zmm2, %zmm1, %k1                   // 62 f3 75 48 3e ca 04
pclmullqhqdq %xmm1, %xmm0                      // 66 0f 3a 44 c1 10
pblendvb %xmm1, %xmm2                          // 66 0f 38 10 d1
pblendvb %xmm0, %xmm1, %xmm2                   // 66 0f 38 10 d1
pblendvb %xmm3, %xmm1, %xmm2                   // ERROR "'pblendvb' does not take these operands"
sha256rnds2 %xmm1, %xmm2                       // 0f 38 cb d1
pshufd $-1, %xmm0, %xmm1                       // 66 0f 70 c8 ff
pshufd $256, %xmm0, %xmm1                      // ERROR "-128 to 255"
fxsaveq (%rax)                                 // 48 0f ae 00
rex64 fxsave (%rax)                            // 48 0f ae 00
xstorerng                                      // 0f a7 c0
xstore-rng                                     // 0f a7 c0
rep xcrypt-ecb                                 // f3 0f a7 c8
rep xcryptecb                                  // f3 0f a7 c8

// Addresses
mov 4+0(%rax), %eax                            // 8b 40 04
mov (4+4)(%rax), %eax                          // 8b 40 08
mov (4), %eax                                  // 8b 04 25 04 00 00 00
mov (%rbp), %eax                               // 8b 45 00
mov (%r12), %eax                               // 41 8b 04 24
mov (%r13,%rax), %eax                          // 41 8b 44 05 00
mov (,%rax,1), %eax                            // 8b 04 05 00 00 00 00
mov ( %rax , %rcx , 1 << 2 ), %eax             // 8b 04 88
mov (%rax,%rcx,), %eax                         // 8b 04 08
mov 8(,1), %eax                                // 8b 04 25 08 00 00 00
mov % rax, % rbx                               // 48 89 c3
mov 0xffffffff(%eax), %eax                     // 67 8b 40 ff
mov 0xffffffff(%rax), %eax                     // ERROR "this displacement does not fit in 32 signed bits"
mov 8(%rip), %eax                              // 8b 05 08 00 00 00
mov %gs:8, %eax                                // 65 8b 04 25 08 00 00 00
mov %ds:(%rax), %eax                           // 8b 00
mov %ss:(%rax), %eax                           // 36 8b 00
mov %ds:(%rbp), %eax                           // 3e 8b 45 00
mov (%rax,%rsp), %eax                          // ERROR "the stack pointer cannot be an index"
mov (%rax,%ecx), %eax                          // ERROR "the base and the index differ in size"
mov (%rax,%rcx,3), %eax                        // ERROR "a scale must be 1, 2, 4 or 8"
mov (%bx), %eax                                // ERROR "there are no 16-bit addresses in 64-bit mode"
mov (%rip,%rax), %eax                          // ERROR "an address relative to the instruction cannot have an index"
mov (%xmm0), %eax                              // ERROR "this register cannot be part of an address"
mov %ah, %sil                                  // ERROR "'mov' cannot use ah, bh, ch or dh, as it needs a REX prefix"
mov %ah, (%r8)                                 // ERROR "'mov' cannot use ah, bh, ch or dh, as it needs a REX prefix"
movzbq %ah, %rax                               // ERROR "'movzx' cannot use ah, bh, ch or dh, as it needs a REX prefix"
mov %raz, %rax                                 // ERROR "there is no register 'raz'; did you mean 'rax'?"

// Segments and the system
mov %ds, %rax                                  // 8c d8
mov %ds, %ax                                   // 66 8c d8
movl %eax, %ds                                 // 8e d8
movq %rax, %ds                                 // 8e d8
mov %ds, (%rax)                                // 8c 18
mov %cr8, %rax                                 // 44 0f 20 c0
mov %db7, %rax                                 // 0f 21 f8
lgdt (%rax)                                    // 0f 01 10
sidtq (%rax)                                   // 0f 01 08
str %rax                                       // 0f 00 c8
lsl %eax, %eax                                 // 0f 03 c0
lsl %ax, %eax                                  // 0f 03 c0
monitor %rax, %ecx, %edx                       // 0f 01 c8
monitor %rax, %rcx, %rdx                       // 0f 01 c8
mwait %eax, %ecx                               // 0f 01 c9
mwait %rax, %rcx                               // 0f 01 c9
vmsave %rax                                    // 0f 01 db
invlpga %rax, %ecx                             // 0f 01 df
tpause %ecx, %edx, %eax                        // 66 0f ae f1
in (%dx), %al                                  // ec
inb %dx                                        // ec
inl $0x60, %eax                                // e5 60
outb %al, $0x80                                // e6 80
out %eax, (%dx)                                // ef
out %al, %cx                                   // ERROR "'out' does not take these operands"
aaa                                            // ERROR "'aaa' does not exist in 64-bit mode"

// Strings and prefixes
rep movsb                                      // f3 a4
rep stosq                                      // f3 48 ab
movsl                                          // a5
movsb (%rsi), (%rdi)                           // a4
movsb %fs:(%rsi), %es:(%rdi)                   // 64 a4
movsb (%esi), (%edi)                           // 67 a4
movsb (%rsi), %fs:(%rdi)                       // ERROR "this operand is always in es"
movsb (%rax), (%rdi)                           // DOUBTFUL "'movs' uses the address in rsi, whatever is written here" a4
stos %eax, %es:(%rdi)                          // ab
stos %al                                       // ERROR "'stos' does not take these operands"
stosb %al, (%rdi)                              // aa
lods (%rsi), %ax                               // 66 ad
repnz scas %es:(%rdi), %al                     // f2 ae
repz cmpsb %es:(%rdi), %ds:(%rsi)              // f3 a6
insb (%dx), %es:(%rdi)                         // 6c
outsl (%rsi), %dx                              // 6f
xlatb                                          // d7
stos                                           // DOUBTFUL "nothing gives the operand size of 'stos'" ab
lock                                           // f0
rep                                            // f3
rep nop                                        // f3 90
rep bsf %eax, %eax                             // f3 0f bc c0
rep add %eax, %eax                             // ERROR "'add' cannot be repeated"
lock addw $1, %fs:(%eax)                       // 64 67 66 f0 83 00 01
lock add %eax, %ebx                            // ERROR "'add' can only be locked when it changes memory"
lock mov %eax, (%rbx)                          // ERROR "'mov' cannot be locked"
lock lock incl (%rax)                          // ERROR "the instruction already has a prefix of this kind"
xacquire lock incl (%rax)                      // f2 f0 ff 00
xrelease movl $0, (%rax)                       // f3 c7 00 00 00 00 00
xrelease xchg %rax, %r8                        // f3 49 87 c0 // unlike GNU as: it refuses the hint; f3 49 90 would be pause
data16 cs nopw 0(%rax,%rax)                    // ERROR "'nop' already has an operand size prefix"
data16 lea 8(%rip), %rdi                       // 66 48 8d 3d 08 00 00 00
rex.W                                          // 48
rex.WB nop                                     // 49 90
{rex} add %eax, %ebx                           // 40 01 c3

// Branches
jmp .+2                                        // eb 00
jmp .+200                                      // e9 c3 00 00 00
jnz .-126                                      // 75 80
jnz .-127                                      // 0f 85 7b ff ff ff
{disp32} jmp .+2                               // e9 fd ff ff ff
call .+5                                       // e8 00 00 00 00
callq .+5                                      // e8 00 00 00 00
jmpq .+5                                       // ERROR "'jmp' has a suffix that disagrees with its operands"
jrcxz .+2                                      // e3 00
jecxz .+3                                      // 67 e3 00
loop .+300                                     // ERROR "out of reach"
jmp *%rax                                      // ff e0
jmpq *8(%rax)                                  // ff 60 08
jmp %rax                                       // DOUBTFUL "an indirect branch needs a '*' before its operand" ff e0
call *8                                        // ff 14 25 08 00 00 00
notrack jmp *%rax                              // 3e ff e0
bnd ret                                        // f2 c3
ljmp *(%rax)                                   // ff 28
lcall *(%rax)                                  // ff 18
ljmpq *(%rax)                                  // UNSUPPORTED "unknown instruction 'ljmpq'; did you mean 'ljmp'?"
rex64 ljmp *(%rax)                             // 48 ff 28
xbegin .+6                                     // c7 f8 00 00 00 00

// x87
fadd %st(1), %st                               // d8 c1
fadd %st, %st(1)                               // dc c1
fadd %st(2)                                    // d8 c2
fsub %st, %st(1)                               // dc e1
fsubr %st, %st(1)                              // dc e9
fsub %st(1), %st                               // d8 e1
fsubp                                          // de e1
fsubrp                                         // de e9
fsubp %st, %st(2)                              // de e2
fdivrp %st(2)                                  // de fa
fsubs (%rax)                                   // d8 20
fdivrl (%rax)                                  // dc 38
fld (%rax)                                     // DOUBTFUL "nothing gives the operand size of 'fld'" d9 00
fldt (%rax)                                    // db 28
fildll (%rax)                                  // df 28
fistpq (%rax)                                  // df 38
fild (%rax)                                    // DOUBTFUL "nothing gives the operand size of 'fild'" df 00
fstp %st(0)                                    // dd d8
fxch                                           // d9 c9
fucomip %st(1), %st                            // df e9
fcomi                                          // db f1
fstsw %ax                                      // 9b df e0
fnstsw                                         // df e0
fstcw %fs:(%rax)                               // 9b 64 d9 38
fld %st(8)                                     // ERROR "expected a position from 0 to 7, found '8'"

// VEX and EVEX
vmovaps %xmm8, %xmm0                           // c5 78 29 c0
vmovq %xmm8, %xmm0                             // c5 79 d6 c0
vmovss %xmm8, %xmm1, %xmm0                     // c5 72 11 c0
{load} vmovaps %xmm8, %xmm0                    // c4 c1 78 28 c0
{vex3} vmovaps %xmm8, %xmm0                    // c4 c1 78 28 c0
{store} movaps %xmm1, %xmm0                    // 0f 29 c8
{load} add %eax, %ebx                          // 03 d8
{evex} vaddps %xmm0, %xmm1, %xmm2              // 62 f1 74 08 58 d0
{vex} vpdpbusd %xmm0, %xmm1, %xmm2             // c4 e2 71 50 d0
vpdpbusd %xmm0, %xmm1, %xmm2                   // 62 f2 75 08 50 d0
{vex} vaddps %xmm16, %xmm1, %xmm2              // ERROR "'vaddps' has no encoding of the kind that its registers, mask or prefix need"
{disp8} mov (%rax), %eax                       // 8b 40 00
{disp32} mov 1(%rax), %eax                     // 8b 80 01 00 00 00
vaddps 64(%rax), %zmm1, %zmm2{%k1}{z}          // 62 f1 74 c9 58 50 01
vaddps 65(%rax), %zmm1, %zmm2 {z} {%k1}        // 62 f1 74 c9 58 90 41 00 00 00
vaddps 4(%rax){1to16}, %zmm1, %zmm2            // 62 f1 74 58 58 50 01
vaddps (%rax){1to8}, %zmm1, %zmm2              // ERROR "'vaddps' cannot broadcast to that many elements"
vaddps {rz-sae}, %zmm0, %zmm1, %zmm2           // 62 f1 74 78 58 d0
vaddps {rz-sae}, %ymm0, %ymm1, %ymm2           // ERROR "'vaddps' cannot take that rounding with these operands"
vcvtsi2ss %rax, {rn-sae}, %xmm1, %xmm2         // 62 f1 f6 18 2a d0
vcmpltps {sae}, %zmm0, %zmm1, %k2              // 62 f1 74 18 c2 d0 01
vaddps %zmm0, %zmm1, %zmm2{%k0}                // ERROR "'vaddps' can only be masked by k1 to k7"
vaddps %zmm0, %zmm1, %zmm2{z}                  // ERROR "'vaddps' cannot be masked in this way"
vaddps %zmm0{%k1}, %zmm1, %zmm2                // ERROR "only the destination takes a mask"
vmovaps %zmm0, (%rax){%k1}{z}                  // ERROR "'vmovaps' cannot be masked in this way"
vpxor %xmm16, %xmm1, %xmm2                     // ERROR "'vpxor' has no encoding of the kind that its registers, mask or prefix need"
vcvtpd2ps (%rax), %xmm0                        // ERROR "nothing gives the operand size of 'vcvtpd2ps'"
vcvtpd2psy (%rax), %xmm0                       // c5 fd 5a 00
vcvtpd2psx %xmm1, %xmm0                        // c5 f9 5a c1
vgatherdps %xmm0, (%rax,%xmm1,4), %xmm0        // DOUBTFUL "'vgatherdps' needs this register to differ from its others" c4 e2 79 92 04 88
vgatherdps (%rax,%zmm17,4), %zmm0{%k1}         // 62 f2 7d 41 92 04 88
vgatherdps (%rax,%zmm1,4), %zmm0               // ERROR "'vgatherdps' cannot be masked in this way"
vfmulcph %xmm0, %xmm1, %xmm0                   // ERROR "'vfmulcph' needs this register to differ from its others"
addps %xmm0, %ymm1                             // ERROR "'addps' does not take these operands"
addpz %xmm0, %xmm1                             // UNSUPPORTED "unknown instruction 'addpz'; did you mean 'addps'?"
mov %eax                                       // ERROR "'mov' does not take these operands"
mov %eax, %ebx %ecx                            // ERROR "expected ',' or the line's end, found '%'"
