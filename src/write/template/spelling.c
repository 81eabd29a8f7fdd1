/* C for the sites, numbers, fields and links that runs of stencils and switches both have. */
#include "write/template/writer.h"

#include "base/bits.h"
#include "base/c_string.h"

#include <inttypes.h>

enum {
    LONGEST_SITE = 4000 /* ISO C promises no longer strings */
};

const char *site_initialiser(Arena *arena, const char *what)
{
    return format_text(arena, "{__FILE__, __LINE__, %s}",
                       c_string_literal(arena, (Text){what, strnlen(what, LONGEST_SITE)}));
}

const char *write_site(TemplateWriter *writer, Location origin, const char *what)
{
    const char *address = format_text(writer->arena, "&inlay_site%u", ++writer->sites);
    write_line(&writer->out, origin, "static const inlay_jit_site %s = %s;", address + 1,
               site_initialiser(writer->arena, what));
    return address;
}

const char *unsigned_literal(Arena *arena, uint64_t value)
{
    return format_text(arena, value < 10 ? "%" PRIu64 "u" : "0x%" PRIx64 "u", value);
}

const char *signed_literal(Arena *arena, int64_t value)
{
    return value == INT64_MIN ? "INT64_MIN" : format_text(arena, "%" PRId64, value);
}

const char *field_bits(Arena *arena, const StencilField *field)
{
    const char *bits = format_text(arena, "(uint64_t)%s", field->value);
    if (field->from)
        bits = format_text(arena, "(%s >> %u)", bits, field->from);
    if (field->is_clean || field->from + field->count >= WORD_BITS)
        return bits;
    return format_text(arena, "(%s & %s)", bits, unsigned_literal(arena, low_bits(field->count)));
}

StencilField field_between(StencilField field, unsigned first, unsigned end)
{
    unsigned field_end = field.to + field.count;
    first = first > field.to ? first : field.to;
    end = end < field_end ? end : field_end;
    if (first >= end)
        return (StencilField){0};
    return (StencilField){field.value, (uint8_t)(field.from + first - field.to),
                          (uint8_t)(end - first), (uint8_t)first,
                          field.is_clean && end == field_end};
}

const char *link_kind(Arena *arena, const Chunk *chunk)
{
    return format_text(arena, "%s%s", chunk->link_kind,
                       chunk->link->is_extern ? " | INLAY_JIT_EXTERN" : "");
}
