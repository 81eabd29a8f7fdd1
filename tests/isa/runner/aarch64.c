/* The runner's part for AArch64, on a processor without SVE. */
#include "runner.h"

enum {
    REGISTER_COUNT = 32, /* the last general one is the stack pointer */
    VECTOR_SIZE = 16,
    ROUNDING_SHIFT = 22,
};

struct Context {
    ContextHead head;
    uint8_t mask[SIGNAL_SET_SIZE];
    _Alignas(16) uint64_t fault_address;
    uint64_t general[REGISTER_COUNT];
    uint64_t pc;
    uint64_t status;
    _Alignas(16) uint32_t record_head[2];
    uint32_t float_status;
    uint32_t float_control;
    uint8_t vectors[REGISTER_COUNT][VECTOR_SIZE];
};

long system_call(long number, long a, long b, long c, long d, long e)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

void describe_machine(const Context *context, Extent *extents)
{
    (void)context;
    extents[AREA_GENERAL] = (Extent){REGISTER_COUNT, sizeof(uint64_t)};
    extents[AREA_VECTOR] = (Extent){REGISTER_COUNT, VECTOR_SIZE};
}

void load_state(Context *context, const State *state, uintptr_t start)
{
    copy_bytes(context->general, state->image.general, sizeof context->general);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        copy_bytes(context->vectors[i], state->image.vectors[i], VECTOR_SIZE);
    context->pc = start;
    context->status = (uint32_t)state->status;
    context->float_status = (uint32_t)(state->status >> 32);
    context->float_control = (uint32_t)state->rounding << ROUNDING_SHIFT;
}

void save_state(const Context *context, State *state)
{
    copy_bytes(state->image.general, context->general, sizeof context->general);
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        copy_bytes(state->image.vectors[i], context->vectors[i], VECTOR_SIZE);
    state->next = context->pc;
    state->status = (uint64_t)context->float_status << 32 | (uint32_t)context->status;
}
