// A template is checked for each instantiation, or else for the integer type that suits it.
template <typename T> T used(T x)
{
    asm("bswap %0" : "+r"(x)); // bad-constraint
    return x;
}

template <typename T> T unused(T x, T y)
{
    asm("addb %1, %0" : "+q"(x) : "q"(y));
    asm("xaddw %1, %0" : "+r"(x) : "r"(y)); // clobbered-input
    return x;
}

int instantiate(int x, char c)
{
    return used(x) + used(c);
}

template <typename T> T masked(volatile T &object, T mask)
{
    T seen = object;
    unsigned next;
    asm volatile("1: movl %3, %1; andl %k0, %1; lock cmpxchgb %b1, %2; jne 1b" : "+a"(seen), "=&q"(next), "+m"(object) : "r"((unsigned)mask) : "memory"); // early-clobber:note
    return seen;
}
