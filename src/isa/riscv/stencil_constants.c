/* `li` of a run-time number: lui, addiw, and up to three times slli and addi, as in encode.c. In
 * the shortest form, each of those words that is not needed has no size. */
#include "isa/riscv/stencils.h"

enum {
    LUI = 0x37,
    ADDI = 0x13,
    ADDIW = 0x1b,
    WORD_OPERATION_BIT = 3, /* in which those two differ */
    SLLI = 0x1013,
    IMMEDIATE_SHIFT = 20,
    MOST_LEVELS = 3,
};

static void add_register(Stenciller *stenciller, Chunk *chunk, uint8_t shift)
{
    const Unknown *unknown = find_unknown(stenciller, 0, PART_REGISTER);
    if (unknown)
        PUSH(stenciller->arena, &chunk->fields,
             (StencilField){unknown->value, 0, REGISTER_BITS, shift, true});
    else
        chunk->bytes |= (uint64_t)stenciller->instruction.operands[0].reg.number << shift;
}

/* Adds a word that writes the register, if `is_needed` holds or is NULL. */
static Chunk *add_word(Stenciller *stenciller, uint32_t word, StencilField immediate,
                       const char *is_needed)
{
    Stencil *stencil = stenciller->stencil;
    Chunk chunk = {word, .size = WORD_SIZE};
    add_register(stenciller, &chunk, DESTINATION_SHIFT);
    if (immediate.value)
        PUSH(stenciller->arena, &chunk.fields, immediate);
    if (is_needed)
        chunk.varying_size =
            derive(stenciller, stencil, "(uint64_t)(%s) * %d", is_needed, WORD_SIZE);
    PUSH(stenciller->arena, &stencil->chunks, chunk);
    return &stencil->chunks.items[stencil->chunks.count - 1];
}

static StencilField low_field(const char *value)
{
    return (StencilField){value, 0, LOW_BITS, IMMEDIATE_SHIFT, false};
}

static StencilField high_field(Stenciller *stenciller, const char *value)
{
    return (StencilField){derive(stenciller, stenciller->stencil, "(uint64_t)%s + 0x800", value),
                          LOW_BITS, HIGH_BITS, LOW_BITS, false};
}

static void add_fixed(Stenciller *stenciller, const char *value, unsigned levels)
{
    if (levels) {
        add_fixed(stenciller,
                  derive(stenciller, stenciller->stencil, "inlay_riscv_rest((uint64_t)%s, %d)",
                         value, LOW_BITS),
                  levels - 1);
        add_register(
            stenciller,
            add_word(stenciller, SLLI | LOW_BITS << IMMEDIATE_SHIFT, (StencilField){0}, NULL),
            SOURCE_SHIFT);
    } else {
        add_word(stenciller, LUI, high_field(stenciller, value), NULL);
    }
    uint32_t sum = levels || is_rv32(&stenciller->mode) ? ADDI : ADDIW;
    add_register(stenciller, add_word(stenciller, sum, low_field(value), NULL), SOURCE_SHIFT);
}

/* The two words for 32 bits. A number of twelve bits that is the whole takes addi. */
static void add_shortest_start(Stenciller *stenciller, const char *value, const char *whole)
{
    Arena *arena = stenciller->arena;
    Stencil *stencil = stenciller->stencil;
    StencilField high = high_field(stenciller, value);
    const char *has_high = derive(stenciller, stencil, "(uint64_t)(%s > 0xfff)", high.value);
    const char *source = derive(stenciller, stencil, "%s & (0 - %s)",
                                value_in_c(stenciller, 0, PART_REGISTER), has_high);
    add_word(stenciller, LUI, high, has_high);
    Chunk *sum = add_word(stenciller, ADDI, low_field(value),
                          format_text(arena, "((%s & 0xfff) != 0) | (%s == 0)", value, source));
    PUSH(arena, &sum->fields, (StencilField){source, 0, REGISTER_BITS, SOURCE_SHIFT, true});
    if (is_rv32(&stenciller->mode))
        return;
    const char *is_word =
        derive(stenciller, stencil, "(uint64_t)((uint64_t)%s + 0x800 > 0xfff)", whole);
    PUSH(arena, &sum->fields, (StencilField){is_word, 0, 1, WORD_OPERATION_BIT, true});
}

static void add_shortest(Stenciller *stenciller, const char *value, const char *whole,
                         unsigned levels)
{
    Arena *arena = stenciller->arena;
    Stencil *stencil = stenciller->stencil;
    if (!levels) {
        add_shortest_start(stenciller, value, whole);
        return;
    }
    const char *count = derive(stenciller, stencil, "inlay_riscv_shift((uint64_t)%s)", value);
    add_shortest(stenciller,
                 derive(stenciller, stencil, "inlay_riscv_rest((uint64_t)%s, %s)", value, count),
                 whole, levels - 1);
    add_register(stenciller,
                 add_word(stenciller, SLLI, low_field(count), format_text(arena, "%s != 0", count)),
                 SOURCE_SHIFT);
    add_register(stenciller,
                 add_word(stenciller, ADDI, low_field(value),
                          format_text(arena, "(%s != 0) & ((%s & 0xfff) != 0)", count, value)),
                 SOURCE_SHIFT);
}

void riscv_add_constant(Stenciller *stenciller, const Unknown *number)
{
    const Hole *hole = number->hole;
    unsigned bits = number->value == hole->value && hole->fixed_bits ? hole->fixed_bits : 64;
    unsigned levels = bits > 32 ? MOST_LEVELS : bits == 32 && hole->is_unsigned;
    if (is_rv32(&stenciller->mode)) {
        levels = 0;
        require_domain(stenciller, stenciller->stencil, number,
                       &(Domain){.least = INT32_MIN, .most = INT32_MAX});
    } else if (bits < 64) {
        int64_t least = hole->is_unsigned ? 0 : -(int64_t)BIT(bits - 1);
        require_domain(stenciller, stenciller->stencil, number,
                       &(Domain){.least = least, .most = least + (int64_t)low_bits(bits)});
    }
    if (hole->fixed_bits || stenciller->request->wants_fixed_size)
        add_fixed(stenciller, number->value, levels);
    else
        add_shortest(stenciller, number->value, number->value, levels);
}
