/* A row's bit pattern, such as `[0z01 0001 00ii iiii iiii iinn nnnd dddd]`: its highest bit first,
 * each a constant or a letter. A letter is an operand's field, or is given a value by a word. */
#include "tablegen.h"

#include <ctype.h>

enum {
    SHORT_PATTERN_BITS = 16,
    LONG_PATTERN_BITS = 32,
};

static bool add_bit(Compiler *compiler, char c, Pattern *pattern)
{
    if (c != '0' && c != '1' && !isalpha((unsigned char)c))
        return mistake(compiler, "a pattern has only bits and letters, not '%c'", c);
    for (size_t i = 0; i < COUNT_OF(pattern->letters); i++)
        pattern->letters[i] = pattern->letters[i] << 1 | (i == (size_t)c);
    pattern->length++;
    return true;
}

bool take_pattern(Compiler *compiler, Text *column, Pattern *pattern)
{
    Text rest = *column;
    Text before = text_split(&rest, '[');
    if (before.length == column->length)
        return true;
    Text bits = text_split(&rest, ']');
    for (size_t i = 0; i < bits.length; i++)
        if (bits.start[i] != ' ' && !add_bit(compiler, bits.start[i], pattern))
            return false;
    *column = text_of(
        format_text(compiler->arena, "%.*s %.*s", TEXT_ARGUMENTS(before), TEXT_ARGUMENTS(rest)));
    return pattern->length == SHORT_PATTERN_BITS || pattern->length == LONG_PATTERN_BITS ||
           mistake(compiler, "this pattern has %u bits", pattern->length);
}

/* A word may serve rows that lack some of its letters. */
bool fix_letter(Compiler *compiler, Pattern *pattern, char letter, Text value)
{
    uint32_t field = pattern->letters[(unsigned char)letter];
    uint64_t number;
    if (!field)
        return true;
    if (!read_number(compiler, value, low_bits(count_bits(field)), &number))
        return false;
    uint32_t ones = deposit_bits(field, number);
    pattern->letters['1'] |= ones;
    pattern->letters['0'] |= field & ~ones;
    pattern->letters[(unsigned char)letter] = 0;
    return true;
}

bool take_fields(Compiler *compiler, Pattern *pattern, Text letters, Slot *slot)
{
    if (letters.length > MAX_SLOT_FIELDS)
        return mistake(compiler, "an operand has at most %d fields", MAX_SLOT_FIELDS);
    for (size_t i = 0; i < letters.length; i++) {
        char letter = letters.start[i];
        slot->fields[i] = isalpha((unsigned char)letter) ? pattern->letters[(size_t)letter] : 0;
        pattern->taken |= slot->fields[i];
        if (!slot->fields[i])
            return mistake(compiler, "the pattern has no field '%c'", letter);
    }
    return true;
}

bool finish_pattern(Compiler *compiler, const Pattern *pattern, Form *form)
{
    form->pattern = pattern->letters['1'];
    form->pattern_mask = pattern->letters['0'] | pattern->letters['1'];
    form->pattern_size = (uint8_t)(pattern->length / 8);
    uint32_t known = form->pattern_mask | pattern->taken;
    for (size_t i = 0; i < compiler->modifiers.length; i++) {
        form->modifier_fields[i] = pattern->letters[(size_t)compiler->modifiers.start[i]];
        known |= form->modifier_fields[i];
    }
    for (size_t letter = 0; letter < COUNT_OF(pattern->letters); letter++)
        if (pattern->letters[letter] & ~known)
            return mistake(compiler, "nothing gives field '%c' a value", (char)letter);
    return true;
}
