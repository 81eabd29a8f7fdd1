// What needs volatile, and what needs "memory".
typedef unsigned long u64;
typedef unsigned char u8;
void use(u64);

void volatility(u64 a, char *p, long double x)
{
    u64 r;
    u8 c;
    unsigned short status;
    unsigned control;
    asm("rdrand %0" : "=r"(r)); use(r); // missing-volatile
    asm("inb $0x60, %0" : "=a"(c)); use(c); // missing-volatile
    asm("movq %%cr2, %0" : "=r"(r)); use(r); // missing-volatile
    asm("stmxcsr %0" : "=m"(control)); use(control); // missing-volatile
    asm("fnstsw %0" : "=a"(status)); use(status); // missing-volatile
    asm("fxam; fnstsw %0" : "=a"(status) : "t"(x)); use(status);
    asm("syscall" : "=a"(r) : "0"(39L) : "rcx", "r11", "memory"); // missing-volatile
    asm("rep stosb" : "+D"(p), "+c"(a) : "a"(0) : "memory"); // missing-volatile
    asm("lock incb %0" : "+m"(*p) : : "memory");
    asm("outb %0, $0x80" : : "a"(c));
    asm("popcntq %1, %0" : "=r"(r) : "r"(a)); use(r);
    asm("cpuid" : "=a"(r) : "0"(0L) : "rbx", "rcx", "rdx"); use(r);
    asm("cpuid" : "=a"(r) : "0"(1L) : "rbx", "rcx", "rdx"); use(r);
    asm("cpuid" : "=a"(a), "=b"(r) : "0"(1L) : "rcx", "rdx"); use(r); // missing-volatile:note
    asm("xorl %%ecx, %%ecx; cpuid" : "+a"(r) : : "rbx", "rcx", "rdx"); use(r); // missing-volatile:note
    asm("xorl %%ecx, %%ecx; cpuid" : "=a"(a), "=d"(r) : "0"(11L) : "rbx", "rcx"); use(r); // missing-volatile
    asm("btsq %1, %0" : "+m"(*(u64 *)p) : "r"(r) : "memory"); // missing-volatile:note
}

void barriers(void)
{
    asm volatile("sfence" : :); // missing-barrier
    asm volatile("cli" : :); // missing-barrier
    asm volatile("sti" : : : "memory");
    asm volatile("mfence");
    asm volatile("rep; nop" : :);
}
