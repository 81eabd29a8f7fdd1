unsigned ticks(void)
{
    unsigned low, high;
    __asm__ volatile("rdtscp" : "=a"(low), "=d"(high) : : "rcx");
    return low ^ high;
}
