/* Parses by precedence, and evaluates as it goes. */
#include "c/constants.h"

#include "base/bits.h"
#include "base/c_string.h"

#include <errno.h>
#include <stdlib.h>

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

static CInteger read_number(CParser *parser, const CToken *token)
{
    Buffer digits = {.arena = parser->arena};
    for (size_t i = 0; i < token->text.length; i++)
        if (token->text.start[i] != '\'')
            buffer_add_char(&digits, lower_case(token->text.start[i]));
    Text text = buffer_text(&digits);
    bool is_binary = text_strip_prefix(&text, "0b");
    char *suffix;
    errno = 0;
    uint64_t bits = strtoull(text.start, &suffix, is_binary ? 2 : 0);
    if (errno || suffix[strspn(suffix, "ul")])
        c_complain(parser, token, "'%.*s' is not an integer of at most 64 bits",
                   TEXT_ARGUMENTS(token->text));
    bool is_unsigned = strchr(suffix, 'u') != NULL;
    bool may_be_unsigned = is_unsigned || is_binary || *text.start == '0';
    unsigned size = strstr(suffix, "ll")  ? sizeof(int64_t)
                    : strchr(suffix, 'l') ? parser->environment->long_size
                                          : parser->environment->int_size;
    if (bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX))
        size = sizeof(int64_t);
    return c_integer(bits, size, is_unsigned || bits >> (8 * size - 1));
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
    bool is_less = a.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
    return c_is_among(sign, a.bits == b.bits ? "== <= >=" : is_less ? "!= < <=" : "!= > >=");
}

static CInteger apply(CParser *parser, const CToken *sign, CInteger left, CInteger right)
{
    if (c_is_among(sign, "<< >>"))
        return shift(parser, sign, left, right.bits);
    if (c_is_among(sign, "&& ||"))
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

/* From 1; zero if it is no binary operator. */
static size_t precedence_of(const CToken *token)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; token->kind == C_MARK && i < COUNT_OF(levels); i++)
        if (strchr(levels[i], *token->text.start) && c_is_among(token, levels[i]))
            return i + 1;
    return 0;
}

static CInteger parse_tighter_than(CParser *parser, size_t floor)
{
    CInteger value = c_parse_unary(parser);
    for (size_t precedence; (precedence = precedence_of(c_peek(parser, 0))) > floor;) {
        const CToken *sign = c_take(parser);
        bool is_settled = token_is(sign, value.bits ? "||" : "&&");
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
    CInteger test = parse_tighter_than(parser, 0);
    if (!c_take_if(parser, "?") || !c_enter(parser))
        return test;
    CInteger a = parse_alternative(parser, test.bits);
    c_require(parser, ":");
    CInteger b = parse_alternative(parser, !test.bits);
    parser->depth--;
    return in_common_type(test.bits ? a.bits : b.bits, a, b);
}
