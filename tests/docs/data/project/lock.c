unsigned exchange(unsigned *lock, unsigned value)
{
    asm {
        [x86_64, x86] xchg {value}, dword [{lock}]
        [else] c { value = __atomic_exchange_n(lock, value, __ATOMIC_SEQ_CST); }
    }
    return value;
}
