/* Nestable critical sections for Cortex-M firmware. Everywhere else the mask is a variable, so the
 * same code can be tested on the desk. */
#include "example.h"

uint32_t simulated_primask;

static inline uint32_t interrupts_disable(void)
{
    uint32_t saved;
    asm {
        [thumb+mprofile]
            mrs {saved}, primask
            cpsid i
        [else] c {
            saved = simulated_primask;
            simulated_primask = 1;
        }
    }
    return saved;
}

static inline void interrupts_restore(uint32_t saved)
{
    asm {
        [thumb+mprofile] msr primask, {saved}
        [else] c { simulated_primask = saved; }
    }
}

static inline bool interrupts_are_masked(void)
{
    uint32_t mask;
    asm {
        [thumb+mprofile] mrs {mask}, primask
        [else] c { mask = simulated_primask; }
    }
    return mask & 1;
}

/* An interrupt handler adds to it. The blocks are barriers, so it need not be volatile. */
static uint32_t pending_events;

static inline uint32_t take_events(void)
{
    uint32_t saved = interrupts_disable();
    uint32_t events = pending_events;
    pending_events = 0;
    interrupts_restore(saved);
    return events;
}

int main(void)
{
    uint32_t saved = interrupts_disable();
    pending_events = 5;
    assert(take_events() == 5);
    assert(interrupts_are_masked());
    interrupts_restore(saved);
    assert(!interrupts_are_masked());
    assert(take_events() == 0);
    return 0;
}
