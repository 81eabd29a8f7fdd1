// target: x86
int crowded(int a, int b, int c, int d, int e, int f)
{
    int sum;
    // left: more registers than the compiler has
    asm("mov %1, %0; add %2, %0; add %3, %0; add %4, %0; add %5, %0; add %6, %0"
        : "=r"(sum)
        : "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f));
    return sum;
}
