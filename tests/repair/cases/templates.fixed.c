// target: x86_64
static inline void pause_a_while(void)
{
    asm("mov $100, %%ecx\n"
        "loop%=: pause\n"
        "loop loop%=\n"
        :
        :
        : "rcx", "memory");
}

static inline int search(const char *text)
{
    int length = -1;
    asm("l1_%=: incl %[l1]; cmpb $0, (%[text],%q[l1]); jne l1_%=; jmp end%=; .ascii \"l1\"; end%=:"
        : [l1] "+&r"(length)
        : [text] "r"(text)
        : "memory");
    return length;
}

unsigned long flags(void)
{
    unsigned long value;
    asm volatile("lea -128(%%rsp), %%rsp\n\t" "pushfq; popq %0\n\t" "lea 128(%%rsp), %%rsp" : "=r"(value));
    return value;
}

int conditional(int a, int b)
{
    asm("mov %1, %%ecx; shl %%cl, %0"
        : "+r"(a)
#ifdef __x86_64__
        : "r"(b)
        : "rcx"
#else
        : "m"(b)
#endif
    );
    asm("mov %1, %%ecx; mov %%ecx, %%edx; shl %%cl, %0"
        : "+r"(a)
        : "r"(b)
        : "cc"
#ifndef SMALL
          , "edx"
#endif
    , "rcx");
    return a;
}

int shift(int value, unsigned char count, char *done)
{
    asm("shl %2, %0; setc %1" : "+&r"(value), "=rm"(*done) : "c"(count));
    return value;
}

int twice(const char *a, const char *b)
{
    pause_a_while();
    pause_a_while();
    return search(a) + search(b);
}
