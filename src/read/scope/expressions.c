/* The operands of a constant that depend on declarations: enumerators, sizes, offsets and casts. */
#include "read/scope/declarations.h"

static CInteger size_value(const CParser *parser, uint64_t bits)
{
    return c_integer(bits, c_scope(parser)->preprocessor.target->pointer_size, true);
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
    if (!c_is_at_type(parser) && map_find(&c_scope(parser)->objects, c_peek(parser, 0)->text))
        c_complain(parser, c_peek(parser, 0), "inlay can measure a type, but not an object");
    const CShape *shape = parse_type_name(parser);
    c_require(parser, ")");
    return size_value(parser,
                      text_is(keyword->text, "sizeof") ? shape->type.size : shape->alignment);
}

static CInteger parse_name(CParser *parser, const CToken *name)
{
    if (c_is_among(name, "offsetof __builtin_offsetof"))
        return parse_offset(parser);
    if (c_is_among(name, "sizeof _Alignof alignof __alignof__"))
        return parse_measure(parser, name);
    const CInteger *enumerator = map_find(&c_scope(parser)->enumerators, name->text);
    if (!enumerator && !c_is_among(name, "true false"))
        c_complain(parser, name,
                   "'%.*s' is not a macro or an enumerator whose value inlay knows from this file "
                   "and its own headers",
                   TEXT_ARGUMENTS(name->text));
    return enumerator ? *enumerator : c_int(parser, text_is(name->text, "true"));
}

static CInteger parse_cast(CParser *parser)
{
    c_require(parser, "(");
    const CToken *first = c_peek(parser, 0);
    const CShape *shape = parse_type_name(parser);
    CType type = shape->type;
    c_require(parser, ")");
    if (shape->kind != C_SCALAR || type.class != TYPE_INTEGER || type.size > sizeof(uint64_t)) {
        c_complain(parser, first, "a constant can be cast only to an integer of at most 64 bits");
        return c_int(parser, 0);
    }
    CInteger value = c_integer(c_parse_unary(parser).bits, (unsigned)type.size, !type.is_signed);
    return type.size < sizeof(int32_t) ? c_int(parser, value.bits) : value;
}

/* Beyond ASCII, the value would depend on the sign of `char` and on the source's encoding. */
static CInteger read_character(CParser *parser, const CToken *token)
{
    uint8_t byte = c_read_character(parser, token);
    if (byte > INT8_MAX)
        c_complain(parser, token, "inlay takes only one ASCII character between quotes");
    return c_int(parser, byte);
}

bool c_parse_operand(CParser *parser, CInteger *value)
{
    CParser ahead = *parser;
    const CToken *first = c_take(&ahead);
    if (first->kind == C_NAME)
        *value = parse_name(parser, c_take(parser));
    else if (first->kind == C_CHARACTER)
        *value = read_character(parser, c_take(parser));
    else if (token_is(first, "(") && c_is_at_type(&ahead))
        *value = parse_cast(parser);
    else
        return false;
    return true;
}

const char *c_try_constant(CParser *parser, CInteger *value)
{
    CParser attempt = *parser;
    *value = c_parse_constant(&attempt);
    while (c_peek(parser, 0)->kind != C_END && !c_is_among(c_peek(parser, 0), ", ; ) ] }"))
        c_skip(parser);
    return attempt.complaint;
}
