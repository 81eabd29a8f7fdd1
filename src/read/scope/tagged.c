/* Reads structures, unions and enumerations, and lays them out. One that holds anything whose
 * layout inlay is not sure of is given no size, and the reason. */
#include "read/scope/declarations.h"

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* The smallest that the build allows which holds every value. */
static CType enumeration_type(const CParser *parser, int64_t least, int64_t most, bool is_packed)
{
    const Preprocessor *preprocessor = &c_scope(parser)->preprocessor;
    bool is_short =
        is_packed || macro_is(preprocessor, data_model(preprocessor->target).least_enum_size, "1");
    unsigned bits = is_short ? 8 : 32;
    while (bits < 64 && !(least < 0 ? fits_signed(least, bits) && fits_signed(most, bits)
                                    : (uint64_t)most <= low_bits(bits)))
        bits *= 2;
    return (CType){TYPE_INTEGER, least < 0, bits / 8};
}

static CType parse_enumerators(CParser *parser, bool is_packed)
{
    int64_t least = 0;
    int64_t most = 0;
    CInteger next = {.size = sizeof(int32_t)};
    const char *doubt = NULL;
    while (c_peek(parser, 0)->kind == C_NAME) {
        const CToken *name = c_take(parser);
        c_parse_attributes(parser, &(CAttributes){0});
        if (c_take_if(parser, "="))
            doubt = c_try_constant(parser, &next);
        if (fits_signed((int64_t)next.bits, 32))
            next = (CInteger){next.bits, sizeof(int32_t), false};
        least = (int64_t)next.bits < least ? (int64_t)next.bits : least;
        most = (int64_t)next.bits > most ? (int64_t)next.bits : most;
        c_define(parser, &c_scope(parser)->enumerators, name,
                 doubt ? NULL : arena_copy(parser->arena, &next, 1, sizeof next));
        next.bits++;
        c_take_if(parser, ",");
    }
    return enumeration_type(parser, least, most, is_packed);
}

static void parse_members(CParser *parser, CShape *record)
{
    while (c_peek(parser, 0)->kind != C_END && !c_is_at(parser, "}")) {
        if (c_is_among(c_peek(parser, 0), "_Static_assert static_assert") && c_take(parser))
            c_skip(parser);
        if (c_take_if(parser, ";"))
            continue;
        CDeclared specifiers = c_parse_specifiers(parser);
        bool has_body = parser->at && text_is(parser->tokens.items[parser->at - 1].text, "}");
        do {
            CDeclared member = c_parse_declarator(parser, specifiers);
            if (c_is_at(parser, ":") || member.shape->kind == C_FUNCTION ||
                member.attributes.is_static)
                c_complain(parser, c_peek(parser, 0), "it is not made of plain members");
            if (member.name || (has_body && member.shape->kind == C_RECORD))
                PUSH(parser->arena, &record->members, member);
        } while (c_take_if(parser, ","));
        c_require(parser, ";");
    }
}

static void lay_out(CShape *record, bool is_union, const CAttributes *attributes)
{
    uint64_t size = 0;
    record->alignment = larger(attributes->alignment, 1);
    EACH (CDeclared, member, record->members) {
        bool is_packed = attributes->is_packed || member->attributes.is_packed;
        uint64_t alignment =
            larger(member->attributes.alignment, is_packed ? 1 : member->shape->alignment);
        member->offset = is_union ? 0 : round_up(size, alignment);
        size = larger(size, member->offset + member->shape->type.size);
        record->alignment = larger(record->alignment, alignment);
        record->doubt = record->doubt ? record->doubt : member->shape->doubt;
    }
    record->type.size = round_up(size, record->alignment);
}

/* A tag that has been mentioned is completed in place, for the typedefs that name it. */
static CShape *find_tagged(CParser *parser, const CToken *keyword, const CToken *tag)
{
    CShape *shape = tag ? map_find(&c_scope(parser)->tags, tag->text) : NULL;
    if (!shape) {
        shape =
            c_unknown(parser, format_text(parser->arena, "inlay finds no definition of '%.*s %.*s'",
                                          TEXT_ARGUMENTS(keyword->text),
                                          TEXT_ARGUMENTS(tag ? tag->text : text_of(""))));
        if (text_is(keyword->text, "enum"))
            *shape = *c_scalar(parser, (CType){TYPE_INTEGER, true, sizeof(int32_t)});
    }
    if (tag && c_is_among(c_peek(parser, 0), "{ ; :"))
        c_define(parser, &c_scope(parser)->tags, tag, shape);
    else if (tag)
        *map_slot(parser->arena, &c_scope(parser)->tags, tag->text) = shape;
    /* As in C++. */
    if (tag && !map_find(&c_scope(parser)->types, tag->text))
        *map_slot(parser->arena, &c_scope(parser)->types, tag->text) = shape;
    return shape;
}

static void parse_definition(CParser *parser, const CToken *keyword, CAttributes *attributes,
                             bool has_base, CShape *shape)
{
    CParser body = *parser;
    CShape record = {C_RECORD, .type = {.class = TYPE_AGGREGATE}};
    c_take(&body);
    c_skip(parser);
    c_parse_attributes(parser, attributes);
    if (text_is(keyword->text, "enum")) {
        CType type = parse_enumerators(&body, attributes->is_packed);
        *shape = has_base ? *shape : *c_scalar(parser, type);
        shape->is_enumeration = true;
        return;
    }
    parse_members(&body, &record);
    if (body.complaint || attributes->other || c_scope(parser)->is_packing)
        record.doubt = "inlay cannot lay out a type that has bit-fields, member functions or "
                       "unusual attributes, or that follows '#pragma pack'";
    lay_out(&record, text_is(keyword->text, "union"), attributes);
    if (record.doubt)
        record.members.count = 0;
    if (shape->kind == C_UNKNOWN)
        *shape = record;
}

const CShape *c_parse_tagged(CParser *parser, const CToken *keyword)
{
    CAttributes attributes = {0};
    if (!c_enter(parser))
        return c_unknown(parser, parser->complaint);
    c_take_if(parser, "class");
    c_parse_attributes(parser, &attributes);
    const CToken *tag = c_peek(parser, 0)->kind == C_NAME ? c_take(parser) : NULL;
    CShape *shape = find_tagged(parser, keyword, tag);
    bool has_base = text_is(keyword->text, "enum") && c_take_if(parser, ":");
    if (has_base) {
        const CShape *base = c_parse_specifiers(parser).shape;
        *shape = base->kind == C_SCALAR ? *base : *c_unknown(parser, "its base type is not known");
    }
    if (c_is_at(parser, "{"))
        parse_definition(parser, keyword, &attributes, has_base, shape);
    parser->depth--;
    return shape;
}
