/* What goes into the code besides instructions: padding, runs of bytes, and the constant pool. */
#include "assembler.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_X86_NOP = 9,
    WORD = 4
};

typedef struct JitConstant {
    struct JitConstant *next;
    inlay_label label;
    uint64_t key;
    size_t size;
    size_t alignment;
    char bytes[];
} JitConstant;

static const inlay_jit_site pool_site = {"constant pool", 0, "constant"};

static void fill_x86(unsigned char *at, size_t size)
{
    static const char *const nops[LONGEST_X86_NOP] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\x00",
        "\x0f\x1f\x40\x00",
        "\x0f\x1f\x44\x00\x00",
        "\x66\x0f\x1f\x44\x00\x00",
        "\x0f\x1f\x80\x00\x00\x00\x00",
        "\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
    };
    while (size) {
        size_t length = size < LONGEST_X86_NOP ? size : LONGEST_X86_NOP;
        memcpy(at, nops[length - 1], length);
        at += length;
        size -= length;
    }
}

void jit_fill(unsigned char *at, size_t size, inlay_jit_machine machine)
{
    if (machine == INLAY_JIT_X86) {
        fill_x86(at, size);
        return;
    }
    /* The odd bytes come first, so that the instructions are aligned as the end is. */
    size_t odd = size % WORD;
    memset(at, 0, odd);
    if (machine == INLAY_JIT_RISCV && odd >= 2)
        jit_put(at + odd - 2, 0x0001, 2); /* c.nop */
    for (size_t i = odd; i < size; i += WORD)
        jit_put(at + i, machine == INLAY_JIT_RISCV ? 0x00000013 : 0xd503201f, WORD);
}

static bool is_alignment(Jit *jit, int64_t alignment, const inlay_jit_site *site)
{
    if (alignment >= 1 && alignment <= JIT_MOST_ALIGNMENT && !(alignment & (alignment - 1)))
        return true;
    return jit_fail(jit, site, "an alignment must be a power of two up to %d, not %" PRId64,
                    JIT_MOST_ALIGNMENT, alignment);
}

/* The cursor, or NULL after an error. Unlike a template, the caller may ask for any size. */
static unsigned char *room_for(Jit *jit, uint64_t size, const inlay_jit_site *site)
{
    return jit_make_room(jit, size, site) ? inlay_jit_reserve(&jit->head, 0, 0, site) : NULL;
}

void inlay_jit_align(inlay_jit *j, int64_t alignment, inlay_jit_machine machine,
                     const inlay_jit_site *site)
{
    Jit *jit = jit_of(j);
    if (!is_alignment(jit, alignment, site) || alignment == 1)
        return;
    size_t unit = (size_t)alignment;
    unsigned char *at = room_for(jit, unit + sizeof(inlay_jit_link), site);
    if (!at)
        return;
    if (jit->alignment < unit)
        jit->alignment = unit;
    if (jit->options & INLAY_JIT_SHORT_JUMPS) {
        /* The code will move. Until then the padding has its greatest size. */
        inlay_jit_refer(j, at, INLAY_JIT_PADDING, unit, machine, site);
        j->cursor += unit - 1;
        return;
    }
    size_t size = -jit_pending(jit) & (unit - 1);
    jit_fill(at, size, machine);
    j->cursor += size;
}

void inlay_jit_bytes(inlay_jit *j, const void *bytes, int64_t size, const inlay_jit_site *site)
{
    Jit *jit = jit_of(j);
    if (size < 0) {
        jit_fail(jit, site, "a length must be zero or more, not %" PRId64, size);
    } else if (size && room_for(jit, (uint64_t)size, site)) {
        memcpy(j->cursor, bytes, (size_t)size);
        j->cursor += size;
    }
}

inlay_label inlay_jit_constant(inlay_jit *j, const void *bytes, size_t size, size_t alignment)
{
    Jit *jit = jit_of(j);
    if (jit_has_failed(jit) || !is_alignment(jit, (int64_t)alignment, NULL))
        return 0;
    if (size == 0 || size >= JIT_MOST_CODE) {
        jit_fail(jit, NULL, "a constant must have from 1 byte to 1 GiB, not %zu bytes", size);
        return 0;
    }
    JitConstant *constant;
    uint64_t key = inlay_jit_key(bytes, size, false);
    for (; (constant = jit_table_find(&jit->constants_by_hash, key)); key++) {
        if (constant->size == size && memcmp(constant->bytes, bytes, size) == 0) {
            if (constant->alignment < alignment)
                constant->alignment = alignment;
            return constant->label;
        }
    }
    if (!jit_table_reserve(&jit->constants_by_hash, 1) ||
        !(constant = malloc(sizeof *constant + size))) {
        jit_out_of_memory(jit, NULL);
        return 0;
    }
    *constant = (JitConstant){NULL, inlay_jit_label(j), key, size, alignment};
    memcpy(constant->bytes, bytes, size);
    jit_table_add(&jit->constants_by_hash, key, constant);
    *jit->last_constant = constant;
    jit->last_constant = &constant->next;
    return constant->label;
}

void inlay_jit_pool(inlay_jit *j)
{
    Jit *jit = jit_of(j);
    if (!jit->constants)
        return;
    for (const JitConstant *constant = jit->constants; constant; constant = constant->next) {
        inlay_jit_align(j, (int64_t)constant->alignment, INLAY_JIT_X86, &pool_site);
        inlay_jit_define(j, j->cursor, constant->label, &pool_site);
        inlay_jit_bytes(j, constant->bytes, (int64_t)constant->size, &pool_site);
    }
    inlay_jit_align(j, WORD, INLAY_JIT_X86, &pool_site); /* instructions may follow */
    jit_drop_constants(jit);
}

void jit_drop_constants(Jit *jit)
{
    while (jit->constants) {
        JitConstant *constant = jit->constants;
        jit->constants = constant->next;
        jit_table_remove(&jit->constants_by_hash, constant->key);
        free(constant);
    }
    jit->last_constant = &jit->constants;
}
