// Flags that are kept in a register or on the stack.
void use(int);

void restored(int a, int b)
{
    _Bool r;
    asm("cmpl %2, %1; lahf; testl %1, %1; sahf" : "=@ccb"(r) : "r"(a), "r"(b) : "eax"); use(r);
    asm("cmpl %2, %1; pushf; testl %1, %1; popf" : "=@ccb"(r) : "r"(a), "r"(b)); use(r);
    asm volatile("pushf; popl %0" : "=r"(a)); use(a);
    asm volatile("pushf; popl %%eax; sahf" : : : "eax");
}
