/* The small pieces of the table language: words, numbers, vocabularies and bit fields. */
#include "tablegen.h"

#include <stdlib.h>

bool mistake(Compiler *compiler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_list(compiler->arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%u: error: %s\n", compiler->path, compiler->line, message);
    compiler->mistakes++;
    return false;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

Text take_word(Text *rest)
{
    while (rest->length && is_blank(rest->start[0]))
        *rest = text_after(*rest, 1);
    Text word = {rest->start, 0};
    while (word.length < rest->length && !is_blank(word.start[word.length]))
        word.length++;
    *rest = text_after(*rest, word.length);
    return word;
}

bool has_character(Text text, char c)
{
    return text.length && memchr(text.start, c, text.length);
}

bool read_number(Compiler *compiler, Text text, uint64_t limit, uint64_t *value)
{
    char *end;
    *value = strtoull(text_copy(compiler->arena, text), &end, 0);
    if (!text.length || *end || *value > limit)
        return mistake(compiler, "expected a number up to %llu, found '%.*s'",
                       (unsigned long long)limit, TEXT_ARGUMENTS(text));
    return true;
}

bool read_byte(Compiler *compiler, Text text, uint8_t *value)
{
    uint64_t number;
    bool is_read = read_number(compiler, text, UINT8_MAX, &number);
    *value = (uint8_t)number;
    return is_read;
}

int vocabulary_find(const Vocabulary *vocabulary, Text name)
{
    const unsigned *number = map_find(&vocabulary->numbers, name);
    return number ? (int)*number : NO_NAME;
}

unsigned vocabulary_add(Arena *arena, Vocabulary *vocabulary, Text name)
{
    void **slot = map_slot(arena, &vocabulary->numbers, name);
    if (!*slot) {
        unsigned number = (unsigned)vocabulary->names.count;
        *slot = arena_copy(arena, &number, 1, sizeof number);
        PUSH(arena, &vocabulary->names, name);
    }
    return *(unsigned *)*slot;
}

bool look_up(Compiler *compiler, const Vocabulary *vocabulary, const char *what, Text name,
             unsigned *number)
{
    int found = vocabulary_find(vocabulary, name);
    *number = found == NO_NAME ? 0 : (unsigned)found;
    return found != NO_NAME || mistake(compiler, "unknown %s '%.*s'", what, TEXT_ARGUMENTS(name));
}

const Field *find_field(const Layout *layout, Text name)
{
    for (size_t i = 0; i < layout->fields.count; i++)
        if (text_equal(layout->fields.items[i]->name, name))
            return layout->fields.items[i];
    return NULL;
}

uint64_t field_value(const Field *field, uint64_t word)
{
    return word >> field->shift & low_bits(field->bits);
}

bool set_field(Compiler *compiler, const Field *field, Text value, uint64_t *word)
{
    uint64_t number;
    if (field->values.names.count) {
        unsigned named;
        if (!look_up(compiler, &field->values, "value", value, &named))
            return false;
        number = named;
    } else if (!read_number(compiler, value, low_bits(field->bits), &number)) {
        return false;
    }
    uint64_t old = field_value(field, *word);
    if (old && old != number)
        return mistake(compiler, "'%.*s' is given two values", TEXT_ARGUMENTS(field->name));
    *word |= number << field->shift;
    return true;
}

uint16_t intern(Compiler *compiler, Text text)
{
    void **slot = map_slot(compiler->arena, &compiler->text_offsets, text);
    if (!*slot) {
        uint16_t offset = (uint16_t)compiler->text.bytes.count;
        *slot = arena_copy(compiler->arena, &offset, 1, sizeof offset);
        buffer_add(&compiler->text, text);
        buffer_add_char(&compiler->text, 0);
    }
    return *(uint16_t *)*slot;
}
