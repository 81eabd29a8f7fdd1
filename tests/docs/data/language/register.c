// EXAMPLE

unsigned long read_clock(void)
{
    unsigned long now;
#ifdef __aarch64__
    READ_REGISTER(cntvct_el0, now);
#else
    READ_REGISTER(time, now);
#endif
    return now;
}
