/* Directives that list integers and strings. */
#include "assemble/directives.h"

enum {
    WIDE_SIZE = 16
};

bool read_values(Assembler *assembler, DirectiveReader *read_value, int variant)
{
    Scanner *scanner = &assembler->scanner;
    if (scanner_at_statement_end(scanner))
        return true;
    do {
        scanner->symbols->here = current_position(assembler);
        if (!read_value(assembler, variant))
            return false;
    } while (scanner_take(scanner, ','));
    return true;
}

static bool read_integer(Assembler *assembler, int size)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    Expression value = {0};
    if (*start == ',' || scanner_at_statement_end(scanner))
        diagnose_as(assembler->diagnostics, DIAGNOSTIC_DOUBTFUL,
                    scanner_span_of(scanner, (Text){start, 1}), "a value is missing");
    else if (!expression_parse(scanner, &value))
        return false;
    emit_integer(assembler, value, (uint8_t)size, scanner_span_from(scanner, start));
    return true;
}

bool read_integers(Assembler *assembler, int variant)
{
    int size = variant == SIZE_OF_WORD      ? assembler->isa->word_size
               : variant == SIZE_OF_ADDRESS ? assembler->mode.address_size
                                            : variant;
    return read_values(assembler, read_integer, size);
}

/* Whether the next value is one number and nothing more. Only then is it clear what lies above its
 * 64th bit. */
static bool is_at_lone_number(Scanner scanner)
{
    const char *end = scanner.at;
    if (!character_is(*end, CHARACTER_DIGIT))
        return false;
    while (character_is(*end, CHARACTER_NAME))
        end++;
    scanner_advance_to(&scanner, end);
    return *scanner.at == ',' || scanner_at_statement_end(&scanner);
}

static void negate(uint8_t *bytes, size_t size)
{
    unsigned carry = 1;
    for (size_t i = 0; i < size; i++, carry >>= 8) {
        carry += (uint8_t)~bytes[i];
        bytes[i] = (uint8_t)carry;
    }
}

static bool read_wide_integer(Assembler *assembler, int size)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    uint8_t bytes[WIDE_SIZE] = {0};
    Scanner after_sign = *scanner;
    bool is_negative = scanner_take(&after_sign, '-');
    if (is_at_lone_number(after_sign)) {
        *scanner = after_sign;
        if (!scanner_take_wide_number(scanner, bytes, (size_t)size))
            return false;
        if (is_negative)
            negate(bytes, (size_t)size);
    } else {
        int64_t value;
        if (!expression_parse_constant(scanner, &value))
            return false;
        if (value < 0)
            return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                               scanner_span_from(scanner, start),
                               "arithmetic has 64 bits; write this value as one number");
        store_integer(bytes, (uint64_t)value, sizeof value);
    }
    emit_bytes(assembler, bytes, (size_t)size, scanner_span_from(scanner, start));
    return true;
}

bool read_wide_integers(Assembler *assembler, int variant)
{
    (void)variant;
    return read_values(assembler, read_wide_integer, WIDE_SIZE);
}

static bool read_one_leb(Assembler *assembler, int kind)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    bool is_lone_number = is_at_lone_number(*scanner);
    Gap gap = {.kind = (GapKind)kind};
    if (!expression_parse(scanner, &gap.amount))
        return false;
    /* A number of 2^63 or more is positive, and then both encodings are the same. */
    if (is_lone_number && gap.amount.constant < 0)
        gap.kind = GAP_ULEB;
    gap.span = scanner_span_from(scanner, start);
    emit_gap(assembler, gap);
    return true;
}

bool read_leb(Assembler *assembler, int variant)
{
    return read_values(assembler, read_one_leb, variant);
}

static void widen_characters(Buffer *text, size_t size)
{
    size_t count = text->bytes.count;
    RESERVE(text->arena, &text->bytes, count * (size - 1));
    text->bytes.count = count * size;
    for (size_t i = count; i-- > 0;)
        store_integer((uint8_t *)text->bytes.items + i * size, (uint8_t)text->bytes.items[i], size);
}

/* Words with no comma between them are one string. */
static bool read_string(Assembler *assembler, int character_size)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    Buffer *text = &assembler->scratch;
    text->bytes.count = 0;
    do {
        if (!scanner_take_string(scanner, text))
            return false;
    } while (*scanner->at == '"');
    if (character_size)
        buffer_add_char(text, 0);
    if (character_size > 1)
        widen_characters(text, (size_t)character_size);
    emit_bytes(assembler, text->bytes.items, text->bytes.count, scanner_span_from(scanner, start));
    return true;
}

bool read_strings(Assembler *assembler, int variant)
{
    return read_values(assembler, read_string, variant);
}
