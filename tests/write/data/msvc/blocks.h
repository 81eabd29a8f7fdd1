static inline unsigned swapped(unsigned value)
{
    __asm mov eax, value
    __asm bswap eax
}
