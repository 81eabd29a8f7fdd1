// Labels, jumps, and code in other sections.
typedef unsigned long u64;
void use(u64);

#define PATCH(old, new)                                                                       \
    "661: " old "\n662: .skip -(((665f-664f)-(662b-661b)) > 0) * ((665f-664f)-(662b-661b)), 0x90\n" \
    "663: .pushsection patches, \"a\"; .long 661b - ., 664f - .; .word 7\n"                   \
    ".byte 663b-661b, 665f-664f; .popsection\n"                                               \
    ".pushsection replacements, \"ax\"\n664: " new "\n665: .popsection"
#define RECOVER(from, to) ".pushsection recoveries, \"a\"; .long " from " - ., " to " - .; .popsection\n"

void labels(u64 a)
{
    asm volatile("again: decq %0; jnz again" : "+r"(a)); // duplicate-label
    asm volatile("again%=: decq %0; jnz again%=" : "+r"(a));
    asm volatile("%=: decq %0; jnz %=b" : "+r"(a));
    asm volatile(".pushsection .rodata; table: .long 1; .popsection" : :); // duplicate-label
    asm volatile(".ifndef once; .pushsection .rodata; once: .long 1; .popsection; .endif" : :);
    asm volatile(".macro spin; .Lspin\\@: decq %0; jnz .Lspin\\@; .endm; spin; .purgem spin" : "+r"(a));
}

void jumps(u64 a, void *p)
{
    asm volatile("testq %0, %0; jz abort" : : "r"(a)); // undeclared-jump
    asm volatile("testq %0, %0; jz 1f; ret; 1:" : : "r"(a) : "memory"); // undeclared-jump
    asm volatile("testq %0, %0; jz 1f; jmp *%0; 1:" : : "r"(p)); // undeclared-jump
    asm volatile("testq %0, %0; jz 1f; ud2; 1:" : : "r"(a));
    asm volatile("testq %0, %0; jz 1b" : : "r"(a)); // undeclared-jump
    asm volatile(".byte 0xeb, 0x02, 0x31, 0xdb" : :);
    asm volatile(".byte 0xeb, 0x00, 0x31, 0xdb" : :); // clobbered-register
    asm volatile("leaq 1f(%%rip), %%rax; jmp *%%rax; 1: xorl %%ebx, %%ebx" : : : "rax"); // clobbered-register
    asm volatile goto("testq %0, %0; jnz 1f; xorl %%ebx, %%ebx; jmp %l[out]; 1:" : : "r"(a) : : out); // clobbered-register
    asm volatile goto("decq %0; jz %l2" : "+r"(a) : : : out);
out:
    asm volatile("jmp abort" : :);
}

int jump_tables(long i)
{
    int r;
    asm("leaq 2f(%%rip), %%rax; movslq (%%rax,%1,4), %%rcx; addq %%rcx, %%rax; jmp *%%rax; .pushsection .rodata; 2: .long 3f-2b, 4f-2b; .popsection; 3: movl $1, %0; jmp 5f; 4: movl $2, %0; 5:" : "=r"(r) : "r"(i) : "rax", "rcx"); use(r);
    asm("leaq 2f(%%rip), %%rax; movslq (%%rax,%1,4), %%rcx; addq %%rcx, %%rax; jmp *%%rax; .pushsection .rodata; 2: .long 3f-2b, 4f-2b; .popsection; 3: movl $1, %0; 4:" : "=r"(r) : "r"(i) : "rax", "rcx"); // unset-output
    asm volatile("leaq 2f(%%rip), %%rax; movslq (%%rax,%0,4), %%rcx; addq %%rax, %%rcx; jmp *%%rcx; .pushsection .rodata; 2: .long 3f-2b, 4f-2b; .popsection; 3: xorl %%ebx, %%ebx; movslq 4(%%rax), %%rcx; addq %%rax, %%rcx; jmp *%%rcx; 4:" : : "r"(i) : "rax", "rcx", "memory"); // clobbered-register
    return r;
}

void other_sections(u64 a, u64 *p)
{
    u64 r;
    asm volatile("testq %0, %0; jz 1f; 2: .subsection 1; 1: xorl %%ebx, %%ebx; jmp 2b; .previous" : : "r"(a)); // clobbered-register
    asm volatile("1: movq %1, %0; 2:\n" RECOVER("1b", "2b") : "=r"(r) : "m"(*p)); use(r);
    asm volatile("1: movq %1, %0; 2: .pushsection .text.fix, \"ax\"; 3: xorl %%ebx, %%ebx; jmp 2b; .popsection\n" RECOVER("1b", "3b") : "=r"(r) : "m"(*p)); use(r); // clobbered-register
    asm volatile(PATCH("rdtsc", "rdtscp") : "=a"(r) : : "rdx"); use(r); // clobbered-register
    asm volatile(PATCH("rdtsc", "rdtscp") : "=a"(r) : : "rdx", "rcx"); use(r);
    asm volatile(PATCH("", "rdtsc") : "=a"(r) : : "rdx"); use(r); // unset-output
    asm volatile(PATCH("rdtsc", "") : "=a"(r) : : "rdx"); use(r); // unset-output
}
