/* The runner's part for x86, in 32- or 64-bit mode, on a processor with AVX. The context holds the
 * floating-point and vector registers as xsave lays them out. */
#include "runner.h"

#include <cpuid.h>

enum {
    STACK_COUNT = 8,
    STACK_SIZE = 10,
    MMX_SIZE = 8,
    STACK_CONTROL = 0x37f, /* every exception is masked */
    STACK_ROUNDING_SHIFT = 10,
    STACK_TOP_SHIFT = 11,
    VECTOR_CONTROL = 0x1f80,
    VECTOR_ROUNDING_SHIFT = 13,
    XSAVE_LEAF = 13,
};

typedef struct Saved {
    uint16_t stack_control;
    uint16_t stack_status;
    uint8_t stack_tags; /* a bit for each register that is full */
    uint8_t last_operation[19];
    uint32_t vector_control;
    uint32_t vector_control_mask;
    uint8_t stack[STACK_COUNT][16];
    uint8_t vectors[16][16];
    uint8_t reserved[96];
    uint32_t components; /* those that are absent hold zeros */
} Saved;

/* Some lanes of some registers, which xsave keeps together. */
typedef struct Component {
    uint8_t number;
    uint8_t first_register;
    uint8_t count;
    uint8_t first_lane;
    uint8_t size;
    uint32_t offset;
} Component;

#ifdef __x86_64__

enum {
    GENERAL_COUNT = 16
};

struct Context {
    ContextHead head;
    unsigned long general[GENERAL_COUNT];
    unsigned long pc;
    unsigned long flags;
    unsigned long rest[5];
    Saved *saved;
};

static const uint8_t general_numbers[] = {8, 9, 10, 11, 12, 13, 14, 15, 7, 6, 5, 3, 2, 0, 1, 4};

__asm__(".globl restore_context; restore_context: mov $15, %eax; syscall");

long system_call(long number, long a, long b, long c, long d, long e)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static Saved *saved_in(const Context *context)
{
    return context->saved;
}

#else

enum {
    GENERAL_COUNT = 8
};

/* The stack again, as fsave lays it out. This is the copy that the kernel restores. */
typedef struct OldSaved {
    uint32_t control;
    uint32_t status;
    uint32_t tags; /* two bits for each register that is empty */
    uint32_t last_operation[4];
    uint8_t stack[STACK_COUNT][STACK_SIZE];
    uint32_t format;
    Saved saved;
} OldSaved;

struct Context {
    ContextHead head;
    unsigned long data_segments[4];
    unsigned long general[GENERAL_COUNT];
    unsigned long cause[2];
    unsigned long pc;
    unsigned long code_segment;
    unsigned long flags;
    unsigned long stack_pointer;
    unsigned long stack_segment;
    OldSaved *old;
};

static const uint8_t general_numbers[] = {7, 6, 5, 4, 3, 2, 1, 0};

long system_call(long number, long a, long b, long c, long d, long e)
{
    __asm__ volatile("push %%ebp; xor %%ebp, %%ebp; int $0x80; pop %%ebp"
                     : "+a"(number)
                     : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                     : "memory");
    return number;
}

static Saved *saved_in(const Context *context)
{
    return &context->old->saved;
}

/* Every segment, fs and gs too, is made the flat one. */
static void load_32_bit_parts(Context *context, const State *state)
{
    OldSaved *old = context->old;
    for (size_t i = 0; i < 4; i++)
        context->data_segments[i] = context->stack_segment;
    old->control = old->saved.stack_control;
    old->status = 0;
    old->tags = UINT32_MAX << 2 * (STACK_COUNT - state->stack_room);
    for (size_t i = 0; i < STACK_COUNT; i++)
        copy_bytes(old->stack[i], old->saved.stack[i], STACK_SIZE);
}

#endif

enum {
    AVX_COMPONENTS = 2, /* the first ones */
    MASK_COMPONENT = 5,
};

static Component components[] = {
    {1, 0, GENERAL_COUNT, 0, 16, offsetof(Saved, vectors)},
    {2, 0, GENERAL_COUNT, 16, 16, 0},
    {MASK_COMPONENT, 0, 8, 0, 8, 0},
    {6, 0, GENERAL_COUNT, 32, 32, 0},
    {7, 16, GENERAL_COUNT == 16 ? 16 : 0, 0, 64, 0},
};
static size_t component_count;

void describe_machine(const Context *context, Extent *extents)
{
    (void)context;
    uint32_t enabled;
    __asm__("xgetbv" : "=a"(enabled) : "c"(0) : "edx");
    int is_wide = (int)(enabled >> MASK_COMPONENT & 1);
    component_count = is_wide ? sizeof components / sizeof *components : AVX_COMPONENTS;
    for (size_t i = 1; i < component_count; i++) {
        unsigned unused[3];
        __cpuid_count(XSAVE_LEAF, components[i].number, unused[0], components[i].offset, unused[1],
                      unused[2]);
    }
    extents[AREA_GENERAL] = (Extent){GENERAL_COUNT, sizeof(long)};
    extents[AREA_VECTOR] =
        (Extent){is_wide && GENERAL_COUNT == 16 ? 32 : GENERAL_COUNT, is_wide ? 64 : 32};
    extents[AREA_SCALAR] = (Extent){is_wide ? 8 : 0, 8};
    extents[AREA_STACK] = (Extent){STACK_COUNT, STACK_SIZE};
    extents[AREA_MMX] = (Extent){STACK_COUNT, MMX_SIZE};
}

static size_t offset_in_image(const Component *component, size_t i)
{
    size_t number = component->first_register + i;
    return component->number == MASK_COMPONENT
               ? offsetof(Image, scalars[number])
               : offsetof(Image, vectors[number][component->first_lane]);
}

void load_state(Context *context, const State *state, uintptr_t start)
{
    const Image *image = &state->image;
    Saved *saved = saved_in(context);
    for (size_t i = 0; i < GENERAL_COUNT; i++)
        copy_bytes(&context->general[i], image->general[general_numbers[i]], sizeof(long));
    context->pc = start;
    context->flags = (uint32_t)state->status;
    saved->stack_control = STACK_CONTROL | state->rounding << STACK_ROUNDING_SHIFT;
    saved->stack_status = 0;
    saved->stack_tags = UINT8_MAX >> state->stack_room;
    saved->vector_control = VECTOR_CONTROL | state->rounding << VECTOR_ROUNDING_SHIFT;
    saved->components |= 1;
    for (size_t i = 0; i < STACK_COUNT; i++) {
        copy_bytes(saved->stack[i], image->stack[i], STACK_SIZE);
        if (!state->has_stack)
            copy_bytes(saved->stack[i], image->mmx[i], MMX_SIZE);
    }
    for (const Component *part = components; part < components + component_count; part++) {
        saved->components |= (uint32_t)(part->count != 0) << part->number;
        for (size_t i = 0; i < part->count; i++)
            copy_bytes((uint8_t *)saved + part->offset + i * part->size,
                       (const uint8_t *)image + offset_in_image(part, i), part->size);
    }
#ifndef __x86_64__
    load_32_bit_parts(context, state);
#endif
}

void save_state(const Context *context, State *state)
{
    static const uint8_t zeros[sizeof *state->image.vectors];
    /* The code may have turned on the checking of alignment. */
    __asm__ volatile("push $0; popf" : : : "memory", "cc");
    Image *image = &state->image;
    const Saved *saved = saved_in(context);
    for (size_t i = 0; i < GENERAL_COUNT; i++)
        copy_bytes(image->general[general_numbers[i]], &context->general[i], sizeof(long));
    state->next = context->pc;
    state->status = context->flags;
    state->stack_top = saved->stack_status >> STACK_TOP_SHIFT & (STACK_COUNT - 1);
    for (size_t i = 0; i < STACK_COUNT; i++) {
        size_t number = (state->stack_top + i) % STACK_COUNT;
        copy_bytes(state->has_stack ? image->stack[number] : image->mmx[number], saved->stack[i],
                   state->has_stack ? STACK_SIZE : MMX_SIZE);
    }
    for (const Component *part = components; part < components + component_count; part++)
        for (size_t i = 0; i < part->count; i++)
            copy_bytes((uint8_t *)image + offset_in_image(part, i),
                       saved->components >> part->number & 1
                           ? (const uint8_t *)saved + part->offset + i * part->size
                           : zeros,
                       part->size);
}
