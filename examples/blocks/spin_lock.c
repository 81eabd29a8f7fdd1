/* A spin lock. Its blocks touch memory, so the compiler moves no access across them. */
#include "example.h"

static inline void spin_lock(uint32_t *lock)
{
    asm {
        [x86_64, x86]
        attempt:
            lock bts dword [{lock}], 0
            jnc acquired
        spin:
            pause
            test dword [{lock}], 1
            jnz spin
            jmp attempt
        acquired:
        [aarch64]
            tmp busy : reg
            in one = 1 : reg
            sevl
        spin:
            wfe
        attempt:
            ldaxr {busy:w}, [{lock}]
            cbnz {busy:w}, spin
            stxr {busy:w}, {one}, [{lock}]
            cbnz {busy:w}, attempt
        [thumb]
            tmp busy : reg
            in one = 1 : reg
        attempt:
            ldrex {busy}, [{lock}]
            cmp {busy}, #0
            itt eq
            strexeq {busy}, {one}, [{lock}]
            cmpeq {busy}, #0
            bne attempt
            dmb ish
        [riscv64, riscv32]
            tmp busy : reg
            in one = 1L : reg
        attempt:
            amoswap.w.aq {busy}, {one}, ({lock})
            bnez {busy}, attempt
        [else] c {
            while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
                continue;
        }
    }
}

static inline void spin_unlock(uint32_t *lock)
{
    asm {
        [x86_64, x86]      mov dword [{lock}], 0
        [aarch64]          stlr wzr, [{lock}]
        [thumb]            dmb ish; str {zero}, [{lock}]; in zero = 0 : reg
        [riscv64, riscv32] amoswap.w.rl zero, zero, ({lock})
        [else] c { __atomic_store_n(lock, 0, __ATOMIC_RELEASE); }
    }
}

enum { DEPOSITS = 20000 };

static uint32_t balance_lock;
static long balance;

static void *deposit(void *unused)
{
    for (int i = 0; i < DEPOSITS; i++) {
        spin_lock(&balance_lock);
        assert(balance_lock == 1);
        balance++;
        spin_unlock(&balance_lock);
    }
    return unused;
}

int main(void)
{
    run_two_at_once(deposit);
    assert(balance == 2 * DEPOSITS);
    assert(balance_lock == 0);
    return 0;
}
