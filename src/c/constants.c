/* Parses by precedence, and evaluates as it goes. */
#include "c/constants.h"

#include "base/bits.h"
#include "base/c_string.h"
#include "c/lexemes.h"

/* The loosest first. */
typedef enum Precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_EITHER,
    PRECEDENCE_BOTH,
    PRECEDENCE_OR,
    PRECEDENCE_XOR,
    PRECEDENCE_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_ORDER,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
} Precedence;

CInteger c_integer(uint64_t bits, unsigned size, bool is_unsigned)
{
    uint64_t mask = low_bits(8 * size);
    bool is_negative = !is_unsigned && bits >> (8 * size - 1) & 1;
    return (CInteger){is_negative ? bits | ~mask : bits & mask, (uint8_t)size, is_unsigned};
}

CInteger c_int(const CParser *parser, uint64_t bits)
{
    return c_integer(bits, parser->environment->int_size, false);
}

/* Takes the digits off the front. False if they need more than 64 bits. */
static bool read_digits(Text *text, unsigned base, uint64_t *bits)
{
    bool fits = true;
    for (*bits = 0; text->length; *text = text_after(*text, 1)) {
        char c = lower_case(*text->start);
        unsigned digit = is_c_digit(c) ? (unsigned)(c - '0')
                         : c >= 'a'    ? (unsigned)(c - 'a') + 10
                                       : base;
        if (c == '\'')
            continue;
        if (digit >= base)
            break;
        fits &= !__builtin_mul_overflow(*bits, base, bits) &&
                !__builtin_add_overflow(*bits, digit, bits);
    }
    return fits;
}

static CInteger read_number(CParser *parser, const CToken *token)
{
    Text text = token->text;
    int letter = text.length > 2 && *text.start == '0' ? lower_case(text.start[1]) : 0;
    unsigned base = letter == 'x' ? 16 : letter == 'b' ? 2 : *text.start == '0' ? 8 : 10;
    text = text_after(text, base == 16 || base == 2 ? 2 : 0);
    size_t length = text.length;
    uint64_t bits;
    bool fits = read_digits(&text, base, &bits);
    size_t longs = 0;
    size_t unsigneds = 0;
    for (size_t i = 0; i < text.length; i++) {
        longs += lower_case(text.start[i]) == 'l';
        unsigneds += lower_case(text.start[i]) == 'u';
    }
    if (!fits || text.length == length || longs + unsigneds < text.length)
        c_complain(parser, token, "'%.*s' is not an integer of at most 64 bits",
                   TEXT_ARGUMENTS(token->text));
    unsigned size = longs ? parser->environment->long_size : parser->environment->int_size;
    if (longs > 1 || bits > (unsigneds || base != 10 ? UINT32_MAX : INT32_MAX))
        size = sizeof(int64_t);
    return c_integer(bits, size, unsigneds || bits >> (8 * size - 1));
}

uint8_t c_read_character(CParser *parser, const CToken *token)
{
    const char *at = token->text.start + 1;
    CCharacter character = *at == '\\' ? c_escape_at(at) : (CCharacter){{*at}, 1, 1};
    if (*token->text.start != '\'' || character.count != 1 ||
        character.spelled_length + 2 != token->text.length)
        c_complain(parser, token, "inlay takes only one ASCII character between quotes");
    return (uint8_t)character.bytes[0];
}

static CInteger parse_operand(CParser *parser)
{
    const CToken *token = c_take(parser);
    if (token->kind == C_NUMBER)
        return read_number(parser, token);
    if (token_is(token, "(")) {
        CInteger value = c_parse_constant(parser);
        c_require(parser, ")");
        return value;
    }
    char sign = *token->text.start;
    if (token->text.length != 1 || !sign || !strchr("+-~!", sign)) {
        c_complain(parser, token, "expected an integer constant");
        return c_int(parser, 0);
    }
    CInteger value = c_parse_unary(parser);
    uint64_t bits = sign == '-' ? 0 - value.bits : sign == '~' ? ~value.bits : value.bits;
    return sign == '!' ? c_int(parser, !bits) : c_integer(bits, value.size, value.is_unsigned);
}

CInteger c_parse_unary(CParser *parser)
{
    CInteger value = c_int(parser, 0);
    if (!c_enter(parser))
        return value;
    if (!parser->environment->parse_operand(parser, &value))
        value = parse_operand(parser);
    parser->depth--;
    return value;
}

static CInteger in_common_type(uint64_t bits, CInteger a, CInteger b)
{
    unsigned size = a.size > b.size ? a.size : b.size;
    return c_integer(bits, size,
                     (a.is_unsigned && a.size == size) || (b.is_unsigned && b.size == size));
}

static CInteger shift(CParser *parser, const CToken *sign, CInteger a, uint64_t count)
{
    if (count >= (uint64_t)8 * a.size && !parser->unevaluated)
        c_complain(parser, sign, "this shifts a value by its width or more");
    count %= 64;
    bool is_negative = !a.is_unsigned && (int64_t)a.bits < 0;
    uint64_t right = is_negative ? ~(~a.bits >> count) : a.bits >> count;
    return c_integer(text_is(sign->text, "<<") ? a.bits << count : right, a.size, a.is_unsigned);
}

static uint64_t quotient(CParser *parser, const CToken *sign, CInteger a, CInteger b)
{
    if (!b.bits && !parser->unevaluated)
        c_complain(parser, sign, "this divides by zero");
    if (!b.bits || a.is_unsigned)
        return b.bits ? a.bits / b.bits : 0;
    return b.bits == UINT64_MAX ? 0 - a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
}

static bool compare(const CToken *sign, CInteger a, CInteger b)
{
    char first = *sign->text.start;
    if (a.bits == b.bits)
        return first != '!' && sign->text.length == 2;
    bool is_less = a.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
    return first == '!' || first == (is_less ? '<' : '>');
}

static Precedence precedence_of(const CToken *token)
{
    static const struct {
        uint8_t alone;
        uint8_t doubled;
        uint8_t before_equals;
    } signs[UINT8_MAX + 1] = {
        ['|'] = {PRECEDENCE_OR, .doubled = PRECEDENCE_EITHER},
        ['&'] = {PRECEDENCE_AND, .doubled = PRECEDENCE_BOTH},
        ['^'] = {.alone = PRECEDENCE_XOR},
        ['='] = {.before_equals = PRECEDENCE_EQUALITY},
        ['!'] = {.before_equals = PRECEDENCE_EQUALITY},
        ['<'] = {PRECEDENCE_ORDER, PRECEDENCE_SHIFT, PRECEDENCE_ORDER},
        ['>'] = {PRECEDENCE_ORDER, PRECEDENCE_SHIFT, PRECEDENCE_ORDER},
        ['+'] = {.alone = PRECEDENCE_SUM},
        ['-'] = {.alone = PRECEDENCE_SUM},
        ['*'] = {.alone = PRECEDENCE_PRODUCT},
        ['/'] = {.alone = PRECEDENCE_PRODUCT},
        ['%'] = {.alone = PRECEDENCE_PRODUCT},
    };
    Text text = token->text;
    if (token->kind != C_MARK || text.length > 2)
        return PRECEDENCE_NONE;
    uint8_t first = (uint8_t)*text.start;
    return text.length == 1               ? signs[first].alone
           : text.start[1] == '='         ? signs[first].before_equals
           : text.start[1] == *text.start ? signs[first].doubled
                                          : PRECEDENCE_NONE;
}

static CInteger apply(CParser *parser, const CToken *sign, CInteger left, CInteger right)
{
    Precedence precedence = precedence_of(sign);
    if (precedence == PRECEDENCE_SHIFT)
        return shift(parser, sign, left, right.bits);
    if (precedence <= PRECEDENCE_BOTH)
        return c_int(parser,
                     *sign->text.start == '&' ? left.bits && right.bits : left.bits || right.bits);
    CInteger a = in_common_type(left.bits, left, right);
    CInteger b = in_common_type(right.bits, left, right);
    switch (*sign->text.start) {
    case '+':
        return in_common_type(a.bits + b.bits, a, b);
    case '-':
        return in_common_type(a.bits - b.bits, a, b);
    case '*':
        return in_common_type(a.bits * b.bits, a, b);
    case '/':
        return in_common_type(quotient(parser, sign, a, b), a, b);
    case '%':
        return in_common_type(a.bits - quotient(parser, sign, a, b) * b.bits, a, b);
    case '&':
        return in_common_type(a.bits & b.bits, a, b);
    case '|':
        return in_common_type(a.bits | b.bits, a, b);
    case '^':
        return in_common_type(a.bits ^ b.bits, a, b);
    default:
        return c_int(parser, compare(sign, a, b));
    }
}

static CInteger parse_tighter_than(CParser *parser, Precedence floor)
{
    CInteger value = c_parse_unary(parser);
    for (Precedence precedence; (precedence = precedence_of(c_peek(parser, 0))) > floor;) {
        const CToken *sign = c_take(parser);
        bool is_settled = precedence == (value.bits ? PRECEDENCE_EITHER : PRECEDENCE_BOTH);
        parser->unevaluated += is_settled;
        CInteger right = parse_tighter_than(parser, precedence);
        parser->unevaluated -= is_settled;
        value = apply(parser, sign, value, right);
    }
    return value;
}

static CInteger parse_alternative(CParser *parser, bool is_chosen)
{
    parser->unevaluated += !is_chosen;
    CInteger value = c_parse_constant(parser);
    parser->unevaluated -= !is_chosen;
    return value;
}

CInteger c_parse_constant(CParser *parser)
{
    CInteger test = parse_tighter_than(parser, PRECEDENCE_NONE);
    if (!c_take_if(parser, "?") || !c_enter(parser))
        return test;
    CInteger a = parse_alternative(parser, test.bits);
    c_require(parser, ":");
    CInteger b = parse_alternative(parser, !test.bits);
    parser->depth--;
    return in_common_type(test.bits ? a.bits : b.bits, a, b);
}
