/* Directives that list IEEE 754 numbers. */
#include "assemble/directives.h"

#include <stdlib.h>

enum {
    EXPONENT_CEILING = 1 << 30, /* far past any finite number, and safe to add to */
    SINGLE_FRACTION_BITS = 23,
    DOUBLE_FRACTION_BITS = 52,
};

static const char *take_sign(const char *at, bool *is_negative)
{
    *is_negative = *at == '-';
    return at + (*at == '-' || *at == '+');
}

static const char *take_digits(const char *at, Buffer *digits)
{
    while (character_is(*at, CHARACTER_DIGIT))
        buffer_add_char(digits, *at++);
    return at;
}

static const char *take_exponent(const char *at, long long *exponent)
{
    bool is_negative;
    const char *digit = lower_case(*at) == 'e' ? take_sign(at + 1, &is_negative) : NULL;
    *exponent = 0;
    if (!digit || !character_is(*digit, CHARACTER_DIGIT))
        return at;
    for (; character_is(*digit, CHARACTER_DIGIT); digit++)
        if (*exponent < EXPONENT_CEILING)
            *exponent = *exponent * 10 + (*digit - '0');
    *exponent = is_negative ? -*exponent : *exponent;
    return digit;
}

/* Rewrites `1.25e3` as `125e1`: without a decimal point, strtod does not depend on the locale.
 * Returns the end of the number, or NULL if there is none. */
static const char *take_decimal(const char *at, Buffer *plain)
{
    at = take_digits(at, plain);
    size_t whole_digits = plain->bytes.count;
    if (*at == '.')
        at = take_digits(at + 1, plain);
    if (!plain->bytes.count)
        return NULL;
    long long exponent;
    at = take_exponent(at, &exponent);
    buffer_format(plain, "e%lld", exponent - (long long)(plain->bytes.count - whole_digits));
    return character_is(*at, CHARACTER_NAME) ? NULL : at;
}

static uint64_t bits_of(const char *plain, int size)
{
    union {
        float single;
        uint32_t single_bits;
        double wide;
        uint64_t wide_bits;
    } number;
    if (size == sizeof(float)) {
        number.single = strtof(plain, NULL);
        return number.single_bits;
    }
    number.wide = strtod(plain, NULL);
    return number.wide_bits;
}

static bool read_float(Assembler *assembler, int size)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    const uint64_t sign = BIT(8 * size - 1);
    const uint64_t infinity =
        sign - BIT(size == sizeof(float) ? SINGLE_FRACTION_BITS : DOUBLE_FRACTION_BITS);

    /* GNU as allows a marker such as `0f` in front. */
    bool has_marker = start[0] == '0' && start[1] && strchr("defr", lower_case(start[1]));
    bool is_negative;
    scanner_advance_to(scanner, take_sign(has_marker ? start + 2 : start, &is_negative));
    Text word = name_at(scanner->at);
    const char *end = word.start + word.length;
    bool is_nan = text_is_any_case(word, "nan");
    uint64_t bits = is_nan ? sign - 1 : infinity;
    bool is_finite =
        !is_nan && !text_is_any_case(word, "inf") && !text_is_any_case(word, "infinity");
    if (is_finite) {
        assembler->scratch.bytes.count = 0;
        end = take_decimal(scanner->at, &assembler->scratch);
        if (!end)
            return scanner_expected(scanner, "a decimal number");
        bits = bits_of(buffer_text(&assembler->scratch).start, size);
    }
    scanner_advance_to(scanner, end);
    Span span = scanner_span_from(scanner, start);
    if (is_finite && bits == infinity)
        return diagnose(assembler->diagnostics, span, "this number is too large for %d bytes",
                        size);

    uint8_t bytes[sizeof bits];
    store_integer(bytes, is_negative ? bits | sign : bits, (size_t)size);
    emit_bytes(assembler, bytes, (size_t)size, span);
    return true;
}

bool read_floats(Assembler *assembler, int variant)
{
    return read_values(assembler, read_float, variant);
}
