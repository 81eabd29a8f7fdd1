unsigned long high_product(unsigned long a, unsigned long b)
{
    unsigned long high;
    __asm__("mulq %2" : "+a"(a), "=d"(high) : "rm"(b));
    return high;
}
