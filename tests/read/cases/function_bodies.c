#pragma inlay targets(x86_64)
#define SIZE 8
asm func void misspelt(void) { [x86_64] pusj rax; ret }
asm func void foreign(void) { [x86_64] ldr x0, [x1]; ret }
asm func void feature(int *p) { [x86_64+sse3] vzeroupper; ret [x86_64] ret }
asm func void unsupported(void) { [x86_64] ret [aarch64] ptrue p0.b; ret }
asm func void operands(int n) { [x86_64] lea {n}, 1, 2; ret }
asm func void range(long n) { [x86_64] ret [aarch64] lsl {n}, {n}, 64; ret }
asm func void conditional(int n) { [x86_64] test {n}, {n}; jz away; ret }
asm func void near_miss(void) { [x86_64] again: jmp agian }
asm func void numeric(void) { [x86_64] jmp 1f }
asm func int bare(int count) { [x86_64] mov eax, count; ret [aarch64] add w0, count, 1; ret }
asm func int braces(int count) { [x86_64] mov eax, {cuont}; ret }
asm func int constant(void) { [x86_64] mov eax, SIZE; ret }
asm func int unknown(void) { [x86_64] mov eax, {const SIZE + PAGE}; ret }
asm func int halves(long long n) { [x86_64] mov eax, {n}; ret [arm] mov r0, {n}; bx lr }
asm func int declared(int n) { [x86_64] in n : reg; ret }
asm func long first(long n) { [x86_64] mov rax, rcx; ret }
