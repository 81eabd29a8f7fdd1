// Common statements in the Arm state, each beside a mistake that is easily made in it.
typedef unsigned u32;
void use(u32);

void pairs(unsigned long long *p, unsigned long long v)
{
    unsigned long long old;
    u32 lost;
    asm volatile("1: ldrexd %0, %H0, [%2]; strexd %0, %3, %H3, [%2]; teq %0, #0; bne 1b" : "=&r"(old), "=Qo"(*p) : "r"(p), "r"(v) : "cc");
    asm volatile("strexd %0, %3, %H3, [%2]" : "=&r"(lost), "=Qo"(*p) : "r"(p), "r"(v)); // unset-output
}

void modes(void *stack)
{
    asm volatile("msr cpsr_c, #0xd2; mov sp, %0; msr cpsr_c, #0xd3" : : "r"(stack));
    asm volatile("cps #0x12; mov sp, %0; cps #0x13" : : "r"(stack));
    asm volatile("cps #0x12; mov sp, %0" : : "r"(stack)); // unbalanced-stack
}

void helpers(u32 a)
{
    register u32 first asm("r0") = a;
    register u32 fifth asm("r4") = a;
    asm volatile("bl __fetch" : "+r"(first) : : "ip", "lr", "cc");
    asm volatile("bl divide" : "+r"(first) : "r"(fifth) : "ip", "lr", "cc");
    asm volatile("bl fetch" : "+r"(first) : : "ip", "lr", "cc", "memory"); // clobbered-register
    asm volatile("bl __fetch" : "+r"(first) : : "ip", "cc"); // clobbered-register
}

void conditions(u32 a, u32 b, u32 *p)
{
    u32 r, lost;
    asm("cmp %1, %2; movhi %0, %1; movls %0, %2" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r);
    asm("cmp %1, %2; movhi %0, %1; smlabb %1, %2, %2, %1; movls %0, %2" : "=&r"(r), "+&r"(a) : "r"(b) : "cc"); use(r);
    asm("cmp %1, %2; movhi %0, %1; tst %1, %2; movls %0, %2" : "=&r"(r) : "r"(a), "r"(b) : "cc"); use(r); // unset-output
    asm("cmp %1, %2; movhi %0, %1" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r); // unset-output
    asm volatile("1: ldrex %0, [%3]; teq %0, #0; strexeq %1, %4, [%3]; teqeq %1, #0; bne 1b" : "=&r"(r), "=&r"(lost), "+Qo"(*p) : "r"(p), "r"(a) : "cc");
    asm("add %0, %1, %2" : "=r"(r) : "r"(a), "rI"(b)); use(r);
    asm("add %0, %1, %2" : "=r"(r) : "r"(a), "i"(0x12345)); use(r); // bad-constraint
    asm volatile("ldr %0, [%1], #4" : "=&r"(r) : "r"(p) : "memory"); use(r); // clobbered-input
    asm volatile("cmp %0, #0; bxeq lr" : : "r"(a) : "cc"); // undeclared-jump unset-register
    asm volatile("mov r7, #20; svc #0; mov %0, r0" : "=r"(r) : : "r0"); use(r); // clobbered-register
}

// Neither may write a register of its address.
void apart(int *p, int a, int offset)
{
    int old;
    long long pair;
    asm volatile("swp %0, %1, [%2]" : "=r"(old) : "r"(a), "r"(p) : "memory"); // early-clobber
    asm volatile("swp %0, %1, [%2]" : "=&r"(old) : "r"(a), "r"(p) : "memory");
    asm volatile("swp %0, %0, [%1]" : "=r"(old) : "r"(p), "0"(a) : "memory"); // early-clobber:note
    asm volatile("ldrd %0, %H0, [%1, %2]" : "=r"(pair) : "r"(p), "r"(offset) : "memory"); // early-clobber
    asm volatile("ldrd %0, %H0, [%1, %2]" : "=&r"(pair) : "r"(p), "r"(offset) : "memory");
    asm volatile("ldrd %0, %H0, [%1, #8]" : "=r"(pair) : "r"(p) : "memory");
}
