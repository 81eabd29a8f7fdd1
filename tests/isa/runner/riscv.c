/* The runner's part for RISC-V. qemu leaves the vector registers out of a signal's context, so the
 * handler has them as the code does. */
#include "runner.h"

#define EACH_VECTOR(instruction)                                                          \
    ".option push; .option arch, +v; csrw vstart, zero\n"                                 \
    ".irp n, "                                                                            \
    "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30," \
    "31\n" instruction " v\\n, (%0); addi %0, %0, %1\n"                                   \
    ".endr; .option pop"

enum {
    REGISTER_COUNT = 32,
    ROUNDING_SHIFT = 5,
};

struct Context {
    ContextHead head;
    uint8_t mask[SIGNAL_SET_SIZE];
    _Alignas(16) unsigned long general[REGISTER_COUNT]; /* with pc in the place of zero */
    uint64_t floats[REGISTER_COUNT];
    uint32_t float_status;
};

long system_call(long number, long a, long b, long c, long d, long e)
{
    register long a7 __asm__("a7") = number;
    register long a0 __asm__("a0") = a;
    register long a1 __asm__("a1") = b;
    register long a2 __asm__("a2") = c;
    register long a3 __asm__("a3") = d;
    register long a4 __asm__("a4") = e;
    register long a5 __asm__("a5") = 0;
    __asm__ volatile("ecall"
                     : "+r"(a0)
                     : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                     : "memory");
    return a0;
}

void describe_machine(const Context *context, Extent *extents)
{
    (void)context;
    unsigned long vector_size;
    __asm__(".option push; .option arch, +v; csrr %0, vlenb; .option pop" : "=r"(vector_size));
    extents[AREA_GENERAL] = (Extent){REGISTER_COUNT, sizeof(long)};
    extents[AREA_SCALAR] = (Extent){REGISTER_COUNT, sizeof(uint64_t)};
    extents[AREA_VECTOR] = (Extent){REGISTER_COUNT, (uint8_t)vector_size};
}

void load_state(Context *context, const State *state, uintptr_t start)
{
    for (size_t i = 1; i < REGISTER_COUNT; i++)
        copy_bytes(&context->general[i], state->image.general[i], sizeof(long));
    copy_bytes(context->floats, state->image.scalars, sizeof context->floats);
    const void *vectors = state->image.vectors;
    __asm__ volatile(EACH_VECTOR("vl1re8.v")
                     : "+r"(vectors)
                     : "i"(sizeof *state->image.vectors)
                     : "memory");
    context->general[0] = start;
    context->float_status = (uint32_t)state->rounding << ROUNDING_SHIFT;
}

void save_state(const Context *context, State *state)
{
    for (size_t i = 1; i < REGISTER_COUNT; i++)
        copy_bytes(state->image.general[i], &context->general[i], sizeof(long));
    copy_bytes(state->image.scalars, context->floats, sizeof context->floats);
    void *vectors = state->image.vectors;
    __asm__ volatile(EACH_VECTOR("vs1r.v")
                     : "+r"(vectors)
                     : "i"(sizeof *state->image.vectors)
                     : "memory");
    state->next = context->general[0];
}
