/* The runner's part for Arm. The code runs as Thumb if the runner was compiled as Thumb. qemu 7.2
 * aborts on any program for an M-profile processor. */
#include "runner.h"

enum {
    GENERAL_COUNT = 15,
    VECTOR_COUNT = 16,
    VECTOR_SIZE = 16,
    VECTOR_RECORD = 0x56465001,
    MODE_BITS = 0x3f, /* user mode, and Thumb or not */
    ROUNDING_SHIFT = 22,
};

struct Context {
    ContextHead head;
    uint32_t cause[3];
    uint32_t general[GENERAL_COUNT];
    uint32_t pc;
    uint32_t status;
    uint32_t fault_address;
    uint8_t mask[SIGNAL_SET_SIZE];
    _Alignas(8) uint32_t record_kind;
    uint32_t record_size;
    uint8_t vectors[VECTOR_COUNT][VECTOR_SIZE];
    uint32_t float_status;
};

static uint32_t mode;
static uint8_t vector_count;

long system_call(long number, long a, long b, long c, long d, long e)
{
    register long r7 __asm__("r7") = number;
    register long r0 __asm__("r0") = a;
    register long r1 __asm__("r1") = b;
    register long r2 __asm__("r2") = c;
    register long r3 __asm__("r3") = d;
    register long r4 __asm__("r4") = e;
    register long r5 __asm__("r5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(r0)
                     : "r"(r7), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
                     : "memory");
    return r0;
}

void describe_machine(const Context *context, Extent *extents)
{
    mode = context->status & MODE_BITS;
    vector_count = context->record_kind == VECTOR_RECORD ? VECTOR_COUNT : 0;
    extents[AREA_GENERAL].count = GENERAL_COUNT;
    extents[AREA_GENERAL].size = sizeof(uint32_t);
    extents[AREA_VECTOR].count = vector_count;
    extents[AREA_VECTOR].size = VECTOR_SIZE;
}

void load_state(Context *context, const State *state, uintptr_t start)
{
    for (size_t i = 0; i < GENERAL_COUNT; i++)
        copy_bytes(&context->general[i], state->image.general[i], sizeof(uint32_t));
    for (size_t i = 0; i < vector_count; i++)
        copy_bytes(context->vectors[i], state->image.vectors[i], VECTOR_SIZE);
    __asm__ volatile("clrex"); /* an earlier run may have reserved an address */
    context->pc = start;
    context->status = (uint32_t)state->status | mode;
    context->float_status = (uint32_t)(state->status >> 32) | (uint32_t)state->rounding
                                                                  << ROUNDING_SHIFT;
}

void save_state(const Context *context, State *state)
{
    for (size_t i = 0; i < GENERAL_COUNT; i++)
        copy_bytes(state->image.general[i], &context->general[i], sizeof(uint32_t));
    for (size_t i = 0; i < vector_count; i++)
        copy_bytes(state->image.vectors[i], context->vectors[i], VECTOR_SIZE);
    state->next = context->pc;
    state->status = (uint64_t)context->float_status << 32 | context->status;
}
