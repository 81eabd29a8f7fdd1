/* The blocks of the Cortex-M example as tight GNU asm. */
static inline uint32_t interrupts_disable(void)
{
    uint32_t saved;
    __asm__ volatile("mrs %0, primask; cpsid i" : "=r"(saved) : : "memory");
    return saved;
}

static inline void interrupts_restore(uint32_t saved)
{
    __asm__ volatile("msr primask, %0" : : "r"(saved) : "memory");
}

static inline bool interrupts_are_masked(void)
{
    uint32_t mask;
    __asm__ volatile("mrs %0, primask" : "=r"(mask));
    return mask & 1;
}
