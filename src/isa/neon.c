/* Decimal numbers are read and printed in fixed point, which is exact for all that fit in an
 * instruction and does not depend on the locale. */
#include "isa/neon.h"

enum {
    FRACTION_BITS = 7,
    DECIMAL_PLACES = 7,
    DECIMAL_UNIT = 10000000,
    INTEGER_BITS = 24,
    EXPONENT_LIMIT = 1000,
    PACKED_FRACTION_BITS = 4,
};

#define NOT_A_NUMBER (UINT64_MAX >> 1)

unsigned neon_origin(NeonShuffle shuffle, unsigned lane)
{
    unsigned element = shuffle.element;
    unsigned index = lane / element;
    unsigned within = lane % element;
    unsigned by_parity = index % 2 ? PERMUTE_B : 0;
    unsigned joined = lane + shuffle.control;
    switch (shuffle.kind) {
    case SHUFFLE_ZIP:
        return by_parity + shuffle.control * shuffle.size / 2 + index / 2 * element + within;
    case SHUFFLE_TRANSPOSE:
        return by_parity + (index - index % 2 + shuffle.control) * element + within;
    case SHUFFLE_REVERSE:
        return lane ^ (shuffle.control - element);
    case SHUFFLE_DUPLICATE:
        return within;
    case SHUFFLE_WIDEN:
        return index % 2 ? PERMUTE_ZERO : index / 2 * element + within;
    case SHUFFLE_NARROW:
        return 2 * index * element + shuffle.control + within;
    case SHUFFLE_UNZIP:
        joined = (2 * index + shuffle.control) * element + within;
        break;
    case SHUFFLE_EXTRACT:
        break;
    }
    return joined < shuffle.size ? joined : PERMUTE_B + joined - shuffle.size;
}

static unsigned fraction_bits(unsigned size)
{
    return size == 2 ? 10 : size == 4 ? 23 : 52;
}

uint64_t expand_float_constant(uint8_t byte, unsigned size)
{
    unsigned low = fraction_bits(size) - PACKED_FRACTION_BITS;
    unsigned sign = 8 * size - 1;
    uint64_t exponent = byte & BIT(6) ? bit_run(low + 6, sign - 1 - (low + 6)) : BIT(sign - 1);
    return (uint64_t)(byte >> 7) << sign | exponent | (byte & low_bits(6)) << low;
}

bool pack_float_constant(uint64_t bits, unsigned size, uint8_t *byte)
{
    unsigned low = fraction_bits(size) - PACKED_FRACTION_BITS;
    *byte = (uint8_t)((bits >> (8 * size - 1) & 1) << 7 | (bits >> low & low_bits(7)));
    return expand_float_constant(*byte, size) == bits;
}

uint64_t expand_vector_constant(VectorConstant constant)
{
    const uint64_t each_word = UINT64_MAX / UINT32_MAX;
    const uint64_t each_half = UINT64_MAX / UINT16_MAX;
    uint64_t byte = constant.byte;
    if (constant.cmode < CMODE_HALVES)
        return each_word * (byte << constant.cmode / 2 * 8);
    if (constant.cmode < CMODE_ONES_IN)
        return each_half * (byte << (constant.cmode - CMODE_HALVES) / 2 * 8);
    if (constant.cmode < CMODE_BYTES)
        return each_word * (((byte + 1) << (constant.cmode - CMODE_ONES_IN + 1) * 8) - 1);
    if (constant.cmode == CMODE_FLOAT)
        return constant.op ? expand_float_constant(constant.byte, 8)
                           : each_word * expand_float_constant(constant.byte, 4);
    if (!constant.op)
        return EACH_BYTE(byte);
    uint64_t bits = 0;
    EACH_BIT (bit, byte)
        bits |= bit_run(8 * bit, 8);
    return bits;
}

bool pack_vector_constant(uint64_t bits, VectorConstant *constant)
{
    static const uint8_t shifts[CMODE_FLOAT] = {0, 0, 8, 8, 16, 16, 24, 24, 0, 0, 8, 8, 8, 16, 0};
    if (constant->cmode == CMODE_FLOAT) {
        pack_float_constant(constant->op ? bits : (uint32_t)bits, constant->op ? 8 : 4,
                            &constant->byte);
    } else if (constant->cmode == CMODE_BYTES && constant->op) {
        constant->byte = 0;
        for (unsigned i = 0; i < 8; i++)
            constant->byte |= (bits >> 8 * i & 1) << i;
    } else {
        constant->byte = (uint8_t)(bits >> shifts[constant->cmode]);
    }
    return expand_vector_constant(*constant) == bits;
}

static const char *skip_sign(const char *at)
{
    return at + (*at == '-' || *at == '+');
}

static bool is_at_exponent(const char *at)
{
    return lower_case(*at) == 'e' && character_is(*skip_sign(at + 1), CHARACTER_DIGIT);
}

bool is_at_float(const Scanner *scanner)
{
    const char *start = skip_sign(scanner->at);
    const char *at = start;
    while (character_is(*at, CHARACTER_DIGIT))
        at++;
    return at > start && (*at == '.' || is_at_exponent(at));
}

static uint64_t bits_of_double(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

uint64_t float_of_integer(int64_t integer)
{
    return fits_signed(integer, INTEGER_BITS + 1) ? bits_of_double((double)integer) : NOT_A_NUMBER;
}

/* digits * 10^exponent. Digits that are too large stay at UINT64_MAX. */
typedef struct Decimal {
    uint64_t digits;
    int64_t exponent;
} Decimal;

static uint64_t times_ten(uint64_t digits)
{
    return digits > UINT64_MAX / 100 ? UINT64_MAX : digits * 10;
}

/* Trailing zeros are kept in the exponent, so any number of them is harmless. */
static const char *read_digits(const char *at, Decimal *decimal)
{
    bool has_point = false;
    int64_t places = 0;
    for (; character_is(*at, CHARACTER_DIGIT) || (*at == '.' && !has_point); at++) {
        has_point |= *at == '.';
        places += has_point && *at != '.';
        decimal->exponent += *at != '.';
        if (*at == '.' || *at == '0')
            continue;
        for (; decimal->exponent; decimal->exponent--)
            decimal->digits = times_ten(decimal->digits);
        decimal->digits += decimal->digits == UINT64_MAX ? 0 : (uint64_t)(*at - '0');
    }
    decimal->exponent -= places;
    return at;
}

uint64_t take_float(Scanner *scanner)
{
    bool is_negative = *scanner->at == '-';
    Decimal decimal = {0};
    const char *at = read_digits(skip_sign(scanner->at), &decimal);
    if (is_at_exponent(at)) {
        int64_t sign = at[1] == '-' ? -1 : 1;
        int64_t exponent = 0;
        for (at = skip_sign(at + 1); character_is(*at, CHARACTER_DIGIT); at++)
            exponent = exponent < EXPONENT_LIMIT ? exponent * 10 + (*at - '0') : exponent;
        decimal.exponent += sign * exponent;
    }
    scanner_advance_to(scanner, at);
    for (; decimal.exponent > -DECIMAL_PLACES; decimal.exponent--)
        decimal.digits = times_ten(decimal.digits);
    const uint64_t step = DECIMAL_UNIT >> FRACTION_BITS;
    if (decimal.digits && (decimal.exponent < -DECIMAL_PLACES || decimal.digits % step ||
                           decimal.digits / DECIMAL_UNIT >= BIT(INTEGER_BITS)))
        return NOT_A_NUMBER;
    double number = (double)decimal.digits / DECIMAL_UNIT;
    return bits_of_double(is_negative ? -number : number);
}

void print_float(uint64_t bits, Buffer *text)
{
    double magnitude;
    uint64_t unsigned_bits = bits & low_bits(63);
    memcpy(&magnitude, &unsigned_bits, sizeof magnitude);
    unsigned digits =
        magnitude < UINT32_MAX / DECIMAL_UNIT ? (unsigned)(magnitude * DECIMAL_UNIT) : 0;
    unsigned fraction = digits % DECIMAL_UNIT;
    int places = DECIMAL_PLACES;
    for (; places > 1 && fraction % 10 == 0; places--)
        fraction /= 10;
    buffer_format(text, "%s%u.%0*u", bits >> 63 ? "-" : "", digits / DECIMAL_UNIT, places,
                  fraction);
}
