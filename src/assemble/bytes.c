/* The bytes of integers and of gaps. Reading uses these for what is known at once, and resolving
 * for the rest, so both give the same bytes and the same complaints. */
#include "assemble/assembler.h"

#include <inttypes.h>

enum {
    LEB_BITS = 7,
    LEB_MORE = 0x80,
    LONGEST_LEB = 10,
};

/* As in GNU as, it is enough that the magnitude fits: `.byte ~0x80` is 0x7f. */
void check_integer(Assembler *assembler, int64_t value, size_t size, Span span)
{
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (magnitude > low_bits(8 * (unsigned)size))
        diagnose_as(assembler->diagnostics, DIAGNOSTIC_DOUBTFUL, span,
                    "%" PRId64 " does not fit in %zu byte%s", value, size, size == 1 ? "" : "s");
}

static size_t store_leb(uint8_t *bytes, int64_t value, bool is_signed)
{
    uint64_t sign = is_signed && value < 0 ? UINT64_MAX : 0;
    unsigned bits = bit_length((uint64_t)value ^ sign) + is_signed;
    size_t size = bits ? (bits + LEB_BITS - 1) / LEB_BITS : 1;
    for (size_t i = 0; i < size; i++) {
        uint64_t group = (((uint64_t)value ^ sign) >> (i * LEB_BITS) ^ sign) & low_bits(LEB_BITS);
        bytes[i] = (uint8_t)(group | (i + 1 < size ? LEB_MORE : 0));
    }
    return size;
}

int64_t gap_size(const Gap *gap, uint64_t offset, int64_t amount)
{
    uint8_t scratch[LONGEST_LEB];
    switch (gap->kind) {
    case GAP_ALIGN: {
        uint64_t size = (0 - offset) & ((uint64_t)amount - 1);
        return gap->most && size > gap->most ? 0 : (int64_t)size;
    }
    case GAP_FILL:
        return amount < 0 || amount > OUTPUT_LIMIT ? amount : amount * gap->filler.size;
    case GAP_ORG:
        return amount < 0 ? amount : amount - (int64_t)offset;
    case GAP_ULEB:
    case GAP_SLEB:
        return (int64_t)store_leb(scratch, amount, gap->kind == GAP_SLEB);
    default:
        return 0;
    }
}

bool accept_gap_size(Assembler *assembler, const Gap *gap, int64_t size)
{
    if (size < 0 && gap->kind == GAP_ORG)
        return diagnose(assembler->diagnostics, gap->span,
                        "this would move backwards, by %" PRIu64 " byte%s", 0 - (uint64_t)size,
                        size == -1 ? "" : "s");
    if (size < 0)
        return diagnose_as(assembler->diagnostics, DIAGNOSTIC_DOUBTFUL, gap->span,
                           "the count is negative (%" PRId64 ")", size);
    if ((uint64_t)size > (uint64_t)output_limit(assembler) - assembler->filled)
        return refuse(assembler, gap->span, "the output has too many bytes",
                      output_limit(assembler));
    assembler->filled += (uint64_t)size;
    return true;
}

static void write_nops(const Assembler *assembler, const Gap *gap, uint8_t *bytes)
{
    size_t longest = gap->kind == GAP_FILL && gap->most ? gap->most : gap->size;
    for (size_t at = 0; at < gap->size; at += longest)
        assembler->isa->pad(gap->mode, bytes + at,
                            gap->size - at < longest ? gap->size - at : longest);
}

void write_gap(Assembler *assembler, const Gap *gap, int64_t amount, uint8_t *bytes)
{
    Filler filler = gap->filler;
    if (!gap->size)
        return;
    if (gap->kind == GAP_ULEB || gap->kind == GAP_SLEB) {
        store_leb(bytes, amount, gap->kind == GAP_SLEB);
    } else if (filler.is_nops) {
        write_nops(assembler, gap, bytes);
    } else if (gap->size % filler.size) {
        memset(bytes, 0, gap->size);
        diagnose(assembler->diagnostics, gap->span,
                 "a gap of %u bytes cannot be filled with values of %u bytes", gap->size,
                 filler.size);
    } else {
        store_integer(bytes, filler.pattern, filler.size);
        for (size_t done = filler.size; done < gap->size; done *= 2)
            memcpy(bytes + done, bytes, gap->size - done < done ? gap->size - done : done);
    }
}
