/* Evaluates C's integer constant expressions, with the target's sizes and C's conversions. In an
 * #if every value is of 64 bits, and every name is zero. */
#include "read/scope/parser.h"

#include "base/c_string.h"

#include <errno.h>
#include <stdlib.h>

static CInteger parse_unary(CParser *parser);

static CInteger convert(uint64_t bits, unsigned size, bool is_unsigned)
{
    uint64_t mask = low_bits(8 * size);
    bool is_negative = !is_unsigned && bits >> (8 * size - 1) & 1;
    return (CInteger){is_negative ? bits | ~mask : bits & mask, (uint8_t)size, is_unsigned};
}

static CInteger integer(const CParser *parser, uint64_t bits)
{
    return convert(bits, parser->scope ? sizeof(int32_t) : sizeof(int64_t), false);
}

static CInteger size_value(const CParser *parser, uint64_t bits)
{
    return convert(bits, parser->scope->preprocessor.target->pointer_size, true);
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
    unsigned size = !parser->scope || strstr(suffix, "ll") ? sizeof(int64_t)
                    : strchr(suffix, 'l') ? data_model(parser->scope->preprocessor.target).long_size
                                          : sizeof(int32_t);
    if (bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX))
        size = sizeof(int64_t);
    return convert(bits, size, is_unsigned || bits >> (8 * size - 1));
}

static CInteger read_character(CParser *parser, const CToken *token)
{
    const char *at = token->text.start + 1;
    CCharacter character = *at == '\\' ? c_escape_at(at) : (CCharacter){{*at}, 1, 1};
    if (character.spelled_length + 2 != token->text.length || character.bytes[0] & 0x80)
        c_complain(parser, token, "inlay takes only one ASCII character between quotes");
    return integer(parser, (uint8_t)character.bytes[0]);
}

static const CShape *parse_type_name(CParser *parser)
{
    const CToken *first = c_peek(parser, 0);
    const CShape *shape = c_parse_declarator(parser, c_parse_specifiers(parser)).shape;
    if (shape->doubt)
        c_complain(parser, first, "%s", shape->doubt);
    return shape;
}

/* Looks within anonymous members too. */
static const CShape *find_member(const CShape *record, Text name, uint64_t *offset)
{
    EACH (const CDeclared, member, record->members) {
        const CShape *found = !member->name ? find_member(member->shape, name, offset)
                              : text_equal(member->name->text, name) ? member->shape
                                                                     : NULL;
        if (found) {
            *offset += member->offset;
            return found;
        }
    }
    return NULL;
}

static CInteger parse_offset(CParser *parser)
{
    c_require(parser, "(");
    const CShape *shape = parse_type_name(parser);
    c_require(parser, ",");
    uint64_t offset = 0;
    do {
        const CToken *name = c_take(parser);
        shape = shape->kind == C_RECORD ? find_member(shape, name->text, &offset) : NULL;
        if (!shape)
            c_complain(parser, name, "there is no member '%.*s'", TEXT_ARGUMENTS(name->text));
        while (shape && shape->kind == C_ARRAY && c_take_if(parser, "[")) {
            shape = shape->inner;
            offset += c_parse_constant(parser).bits * shape->type.size;
            c_require(parser, "]");
        }
    } while (shape && c_take_if(parser, "."));
    c_require(parser, ")");
    return size_value(parser, offset);
}

static CInteger parse_measure(CParser *parser, const CToken *keyword)
{
    c_require(parser, "(");
    if (!c_is_at_type(parser) && map_find(&parser->scope->objects, c_peek(parser, 0)->text))
        c_complain(parser, c_peek(parser, 0), "inlay can measure a type, but not an object");
    const CShape *shape = parse_type_name(parser);
    c_require(parser, ")");
    return size_value(parser,
                      text_is(keyword->text, "sizeof") ? shape->type.size : shape->alignment);
}

static CInteger parse_name(CParser *parser, const CToken *name)
{
    if (!parser->scope) {
        if (c_is_at(parser, "("))
            c_skip(parser);
        return integer(parser, text_is(name->text, "true"));
    }
    if (c_is_among(name, "offsetof __builtin_offsetof"))
        return parse_offset(parser);
    if (c_is_among(name, "sizeof _Alignof alignof __alignof__"))
        return parse_measure(parser, name);
    const CInteger *enumerator = map_find(&parser->scope->enumerators, name->text);
    if (!enumerator && !c_is_among(name, "true false"))
        c_complain(parser, name,
                   "'%.*s' is not a macro or an enumerator whose value inlay knows from this file "
                   "and its own headers",
                   TEXT_ARGUMENTS(name->text));
    return enumerator ? *enumerator : integer(parser, text_is(name->text, "true"));
}

static CInteger parse_parenthesised(CParser *parser)
{
    if (!parser->scope || !c_is_at_type(parser)) {
        CInteger value = c_parse_constant(parser);
        c_require(parser, ")");
        return value;
    }
    const CToken *first = c_peek(parser, 0);
    const CShape *shape = parse_type_name(parser);
    CType type = shape->type;
    c_require(parser, ")");
    if (shape->kind != C_SCALAR || type.class != TYPE_INTEGER || type.size > sizeof(uint64_t)) {
        c_complain(parser, first, "a constant can be cast only to an integer of at most 64 bits");
        return integer(parser, 0);
    }
    CInteger value = convert(parse_unary(parser).bits, (unsigned)type.size, !type.is_signed);
    return type.size < sizeof(int32_t) ? integer(parser, value.bits) : value;
}

static CInteger parse_unary(CParser *parser)
{
    CInteger value = integer(parser, 0);
    if (!c_enter(parser))
        return value;
    const CToken *token = c_take(parser);
    char first = *token->text.start;
    if (c_is_among(token, "+ - ~ !")) {
        value = parse_unary(parser);
        uint64_t bits = first == '-' ? 0 - value.bits : first == '~' ? ~value.bits : value.bits;
        value =
            first == '!' ? integer(parser, !bits) : convert(bits, value.size, value.is_unsigned);
    } else if (first == '(') {
        value = parse_parenthesised(parser);
    } else if (first == '\'') {
        value = read_character(parser, token);
    } else if (token->kind == C_NUMBER) {
        value = read_number(parser, token);
    } else if (token->kind == C_NAME) {
        value = parse_name(parser, token);
    } else {
        c_complain(parser, token, "expected an integer constant");
    }
    parser->depth--;
    return value;
}

static CInteger in_common_type(uint64_t bits, CInteger a, CInteger b)
{
    unsigned size = a.size > b.size ? a.size : b.size;
    return convert(bits, size,
                   (a.is_unsigned && a.size == size) || (b.is_unsigned && b.size == size));
}

static CInteger shift(CParser *parser, const CToken *sign, CInteger a, uint64_t count)
{
    if (count >= (uint64_t)8 * a.size && !parser->unevaluated)
        c_complain(parser, sign, "this shifts a value by its width or more");
    count %= 64;
    bool is_negative = !a.is_unsigned && (int64_t)a.bits < 0;
    uint64_t right = is_negative ? ~(~a.bits >> count) : a.bits >> count;
    return convert(text_is(sign->text, "<<") ? a.bits << count : right, a.size, a.is_unsigned);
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
        return integer(parser, *sign->text.start == '&' ? left.bits && right.bits
                                                        : left.bits || right.bits);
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
        return integer(parser, compare(sign, a, b));
    }
}

static CInteger parse_binary(CParser *parser, size_t level)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    if (level == COUNT_OF(levels))
        return parse_unary(parser);
    CInteger value = parse_binary(parser, level + 1);
    while (c_is_among(c_peek(parser, 0), levels[level])) {
        const CToken *sign = c_take(parser);
        bool is_settled = text_is(sign->text, value.bits ? "||" : "&&");
        parser->unevaluated += is_settled;
        CInteger right = parse_binary(parser, level + 1);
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
    CInteger test = parse_binary(parser, 0);
    if (!c_take_if(parser, "?") || !c_enter(parser))
        return test;
    CInteger a = parse_alternative(parser, test.bits);
    c_require(parser, ":");
    CInteger b = parse_alternative(parser, !test.bits);
    parser->depth--;
    return in_common_type(test.bits ? a.bits : b.bits, a, b);
}

const char *c_try_constant(CParser *parser, CInteger *value)
{
    CParser attempt = *parser;
    *value = c_parse_constant(&attempt);
    while (c_peek(parser, 0)->kind != C_END && !c_is_among(c_peek(parser, 0), ", ; ) ] }"))
        c_skip(parser);
    return attempt.complaint;
}
