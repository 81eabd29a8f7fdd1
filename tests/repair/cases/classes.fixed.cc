// target: aarch64
template <typename T> T drain(const T &limit, T step)
{
    T steps = 0;
    auto limit_copy = limit;
    asm("1: add %w0, %w0, #1\n"
        "subs %w1, %w1, %w2\n"
        "b.gt 1b"
        : "+&r"(steps), "+&r"(limit_copy)
        : "r"(step)
        : "cc");
    return steps;
}

int both(int a, unsigned b)
{
    return drain(a, 2) + drain(b, 3u);
}
