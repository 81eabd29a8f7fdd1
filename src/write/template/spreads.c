/* A register's number is often cut into several fields. One load from a table of its few values,
 * its spread, then does the work of all their shifts and masks. */
#include "write/template/writer.h"

#include "base/bits.h"

enum {
    MOST_SPREAD_BITS = 5
};

unsigned spread_length(StencilFields fields, const char *value)
{
    unsigned count = 0;
    unsigned bits = 0;
    EACH (const StencilField, field, fields) {
        if (strcmp(field->value, value) != 0)
            continue;
        count++;
        bits = field->from + field->count > bits ? field->from + field->count : bits;
    }
    return count > 1 && bits <= MOST_SPREAD_BITS ? 1U << bits : 0;
}

void spread_add(uint64_t *entries, unsigned length, const StencilField *field, uint64_t place)
{
    for (uint64_t number = 0; number < length; number++)
        entries[number] ^= (number >> field->from & low_bits(field->count)) * place;
}

const char *spread_initialiser(Arena *arena, const uint64_t *entries, unsigned length)
{
    Buffer text = {.arena = arena};
    for (unsigned i = 0; i < length; i++)
        buffer_format(&text, "%s%s", i ? ", " : "{", unsigned_literal(arena, entries[i]));
    buffer_add_char(&text, '}');
    return buffer_text(&text).start;
}

unsigned spread_bits(const uint64_t *entries, size_t count)
{
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= entries[i];
    return all > UINT32_MAX ? 64 : 32;
}

bool is_first_of_its_value(StencilFields fields, size_t position)
{
    for (size_t i = 0; i < position; i++)
        if (strcmp(fields.items[i].value, fields.items[position].value) == 0)
            return false;
    return true;
}

const char *write_spread(TemplateWriter *writer, StencilFields fields, const char *value)
{
    unsigned length = spread_length(fields, value);
    uint64_t entries[1 << MOST_SPREAD_BITS] = {0};
    EACH (const StencilField, field, fields)
        if (strcmp(field->value, value) == 0)
            spread_add(entries, length, field, BIT(field->to));
    unsigned number = ++writer->sites;
    write_line(&writer->out, 0, "static const uint%u_t inlay_spread%u[] = %s;",
               spread_bits(entries, length), number,
               spread_initialiser(writer->arena, entries, length));
    return format_text(writer->arena, "inlay_spread%u[%s & %u]", number, value, length - 1);
}
