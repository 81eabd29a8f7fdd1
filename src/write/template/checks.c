/* Writes the tests of a stencil's values twice: with no branch, for every run, and one by one with
 * their complaints, for the run in which one fails. */
#include "write/template/writer.h"

#include "base/bits.h"

#include <inttypes.h>

bool limit_mask(const Limit *limit, uint64_t *mask)
{
    uint64_t low = low_bits(limit->zero_bits);
    uint64_t width = ((uint64_t)limit->most - (uint64_t)limit->least) | low;
    *mask = ~width | low;
    return !(width & (width + 1)) && !((uint64_t)limit->least & low);
}

/* NULL if every value passes. */
static const char *limit_test(Arena *arena, const Limit *limit)
{
    const char *value = limit->hole->value;
    const char *distance =
        limit->least
            ? format_text(arena, "((uint64_t)%s %c %s)", value, limit->least < 0 ? '+' : '-',
                          unsigned_literal(arena, limit->least < 0 ? -(uint64_t)limit->least
                                                                   : (uint64_t)limit->least))
            : format_text(arena, "(uint64_t)%s", value);
    Buffer test = {.arena = arena};
    uint64_t mask;
    if (!limit_mask(limit, &mask)) {
        buffer_format(&test, " | (uint64_t)(%s > %s)", distance,
                      unsigned_literal(arena, (uint64_t)limit->most - (uint64_t)limit->least));
        if (limit->zero_bits)
            buffer_format(&test, " | ((uint64_t)%s & %s)", value,
                          unsigned_literal(arena, low_bits(limit->zero_bits)));
    } else if (mask) {
        buffer_format(&test, " | (%s & ~(uint64_t)%s)", distance, unsigned_literal(arena, ~mask));
    }
    if (count_bits(limit->refused) == 1)
        buffer_format(&test, " | (uint64_t)(%s == %u)", value, first_bit(limit->refused));
    else if (limit->refused)
        buffer_format(&test, " | inlay_jit_among(%s, %s)", value,
                      unsigned_literal(arena, limit->refused));
    return test.bytes.count ? buffer_text(&test).start + strlen(" | ") : NULL;
}

void write_tests(TemplateWriter *writer, const Stencil *stencil)
{
    EACH (const Limit, limit, stencil->limits) {
        /* Apart from the refused numbers, several values' masks merge into one. */
        Limit range = *limit;
        range.refused = 0;
        Limit refusal = {limit->hole, INT64_MIN, INT64_MAX, .refused = limit->refused};
        const char *tests[] = {limit_test(writer->arena, &range),
                               limit_test(writer->arena, &refusal)};
        for (size_t i = 0; i < COUNT_OF(tests); i++)
            if (tests[i])
                write_line(&writer->out, 0, "inlay_wrong |= %s;", tests[i]);
    }
    EACH (const Demand, demand, stencil->demands)
        write_line(&writer->out, 0, "inlay_wrong |= (uint64_t)!(%s);", demand->condition);
}

static const char *limit_complaint(Arena *arena, const Limit *limit)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "%s must be ", limit->hole->spelling);
    if (limit->zero_bits)
        buffer_format(&text, "a multiple of %" PRIu64 " ", low_bits(limit->zero_bits) + 1);
    buffer_format(&text, "from %" PRId64 " to %" PRId64, limit->least, limit->most);
    EACH_BIT (number, limit->refused)
        buffer_format(&text, "%s%" PRIu64,
                      number == first_bit(limit->refused) ? " other than " : " or ", number);
    return buffer_text(&text).start;
}

static void write_complaint(TemplateWriter *writer, const Hole *hole, const char *test,
                            const char *complaint)
{
    const char *site = write_site(writer, hole->origin, complaint);
    write_line(&writer->out, 0, "if (%s) { inlay_jit_fail(inlay_j, %s, %s); }", test, site,
               hole->value ? hole->value : "0");
}

void write_complaints(TemplateWriter *writer, const Stencil *stencil)
{
    Arena *arena = writer->arena;
    EACH (const Limit, limit, stencil->limits) {
        const char *test = limit_test(arena, limit);
        if (test)
            write_complaint(writer, limit->hole, test, limit_complaint(arena, limit));
    }
    EACH (const Demand, demand, stencil->demands)
        write_complaint(writer, demand->hole, format_text(arena, "!(%s)", demand->condition),
                        format_text(arena, "%s: %s", demand->hole->spelling, demand->complaint));
}
