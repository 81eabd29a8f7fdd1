/* A compare-and-swap that jumps straight to its caller's retry, and a counter built on it. */
#include "example.h"

/* It may fail although the word held what was expected, so it belongs in a loop. */
static inline bool try_swap(int32_t *word, int32_t expected, int32_t desired)
{
    asm {
        [x86_64, x86]
            inout expected : "eax"
            lock cmpxchg [{word}], {desired}
            jne {goto lost}
        [aarch64]
            tmp seen : reg
            ldaxr {seen:w}, [{word}]
            cmp {seen:w}, {expected}
            b.ne {goto lost}
            stlxr {seen:w}, {desired}, [{word}]
            cbnz {seen:w}, {goto lost}
        [thumb]
            tmp seen : reg
            dmb ish
            ldrex {seen}, [{word}]
            cmp {seen}, {expected}
            bne {goto lost}
            strex {seen}, {desired}, [{word}]
            cmp {seen}, #0
            bne {goto lost}
            dmb ish
        [riscv64, riscv32]
            tmp seen : reg
            lr.w.aqrl {seen}, ({word})
            bne {seen}, {expected}, {goto lost}
            sc.w.rl {seen}, {desired}, ({word})
            bnez {seen}, {goto lost}
        [else] c {
            if (!__sync_bool_compare_and_swap(word, expected, desired))
                goto lost;
        }
    }
    return true;
lost:
    return false;
}

static inline bool take_ticket(int32_t *left)
{
    int32_t seen;
    do {
        seen = __atomic_load_n(left, __ATOMIC_RELAXED);
        if (seen == 0)
            return false;
    } while (!try_swap(left, seen, seen - 1));
    return true;
}

enum { TICKETS = 40000 };

static int32_t tickets_left = TICKETS;
static int32_t tickets_sold;

static void *sell_tickets(void *unused)
{
    int32_t sold = 0;
    while (take_ticket(&tickets_left))
        sold++;
    __atomic_fetch_add(&tickets_sold, sold, __ATOMIC_RELAXED);
    return unused;
}

int main(void)
{
    int32_t word = -7;
    assert(!try_swap(&word, 7, 1) && word == -7);
    while (!try_swap(&word, -7, -8))
        continue;
    assert(word == -8);

    run_two_at_once(sell_tickets);
    assert(tickets_left == 0 && tickets_sold == TICKETS);
    return 0;
}
