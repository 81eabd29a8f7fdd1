/* Reads the specifiers and attributes of a declaration. A name that is not known is still taken
 * for a type, as a pointer to it is as good as any other. */
#include "read/scope/declarations.h"

static const char basic_words[] =
    "void char short int long signed unsigned float double __signed__";
static const char tag_words[] = "struct union enum class";
static const char idle_words[] = "const volatile restrict __restrict __restrict__ __const inline "
                                 "__inline __inline__ register constexpr _Thread_local __thread "
                                 "thread_local __extension__";

/* Attributes that change nothing which inlay must know. */
static const char idle_attributes[] =
    "access alloc_align alloc_size assume_aligned cdecl cold const deprecated format format_arg "
    "hot "
    "leaf malloc may_alias maybe_unused naked nodiscard noinline nonnull nothrow pure "
    "returns_nonnull returns_twice sentinel unused used warn_unused_result";

CShape *c_scalar(const CParser *parser, CType type)
{
    uint64_t widest = data_model(c_scope(parser)->preprocessor.target).widest_alignment;
    CShape *shape = NEW(parser->arena, CShape);
    bool is_capped = type.class != TYPE_VECTOR && type.size > widest;
    *shape = (CShape){C_SCALAR, type, .alignment = is_capped ? widest : type.size};
    return shape;
}

CShape *c_unknown(const CParser *parser, const char *doubt)
{
    CShape *shape = NEW(parser->arena, CShape);
    *shape = (CShape){.alignment = 1, .doubt = doubt};
    return shape;
}

static const CShape *named_type(const CParser *parser, Text name)
{
    const CShape *shape = map_find(&c_scope(parser)->types, name);
    CType type;
    if (shape || !find_usual_type(c_scope(parser)->preprocessor.target, name, &type))
        return shape;
    return c_scalar(parser, type);
}

bool c_is_at_type(const CParser *parser)
{
    const CToken *token = c_peek(parser, 0);
    return c_is_among(token, basic_words) || c_is_among(token, tag_words) ||
           c_is_among(token, idle_words) || named_type(parser, token->text);
}

static const char *parse_string_argument(CParser *parser)
{
    Buffer value = {.arena = parser->arena};
    c_require(parser, "(");
    do {
        const CToken *token = c_take(parser);
        if (token->kind != C_STRING || *token->text.start != '"' ||
            memchr(token->text.start, '\\', token->text.length))
            c_complain(parser, token, "expected a string with no escapes");
        else
            buffer_add(&value, (Text){token->text.start + 1, token->text.length - 2});
    } while (c_peek(parser, 0)->kind == C_STRING);
    c_require(parser, ")");
    return buffer_text(&value).start;
}

static uint64_t parse_size_argument(CParser *parser)
{
    c_require(parser, "(");
    const CToken *first = c_peek(parser, 0);
    uint64_t size = c_is_at_type(parser) ? c_parse_specifiers(parser).shape->alignment
                                         : c_parse_constant(parser).bits;
    if (count_bits(size) != 1 || size > INT32_MAX)
        c_complain(parser, first, "expected a power of two");
    c_require(parser, ")");
    return size;
}

static void parse_attribute(CParser *parser, CAttributes *attributes)
{
    const CToken *token = c_take(parser);
    if (c_take_if(parser, "::"))
        token = c_take(parser);
    Text name = token->text;
    if (name.length > 2 * strlen("__") && text_strip_prefix(&name, "__"))
        name.length -= strlen("__");
    if (text_is(name, "section"))
        attributes->section = parse_string_argument(parser);
    else if (text_is(name, "visibility"))
        attributes->is_hidden =
            text_is_among(text_of(parse_string_argument(parser)), "hidden internal");
    else if (text_is(name, "aligned") && c_is_at(parser, "("))
        attributes->alignment = parse_size_argument(parser);
    else if (text_is(name, "vector_size"))
        attributes->vector_size = parse_size_argument(parser);
    else if (text_is(name, "weak"))
        attributes->is_weak = true;
    else if (text_is(name, "packed"))
        attributes->is_packed = true;
    else if (text_is(name, "noreturn"))
        attributes->never_returns = true;
    else if (!text_is_among(name, idle_attributes) && !attributes->other)
        attributes->other = token;
    if (c_is_at(parser, "("))
        c_skip(parser);
}

void c_parse_attributes(CParser *parser, CAttributes *attributes)
{
    while (c_take_if(parser, "__attribute__") ||
           (c_is_at(parser, "[") && text_is(c_peek(parser, 1)->text, "["))) {
        const char *closer = c_is_at(parser, "[") ? "]" : ")";
        c_take(parser);
        c_take(parser);
        while (c_peek(parser, 0)->kind == C_NAME) {
            parse_attribute(parser, attributes);
            c_take_if(parser, ",");
        }
        c_require(parser, closer);
        c_require(parser, closer);
    }
}

/* Takes a specifier that names no type, if one is next. */
static bool take_modifier(CParser *parser, CAttributes *attributes)
{
    size_t start = parser->at;
    c_parse_attributes(parser, attributes);
    if (c_is_among(c_peek(parser, 0), idle_words))
        c_take(parser);
    if (c_take_if(parser, "_Alignas") || c_take_if(parser, "alignas"))
        attributes->alignment = parse_size_argument(parser);
    attributes->is_typedef |= c_take_if(parser, "typedef");
    attributes->is_static |= c_take_if(parser, "static");
    attributes->is_extern |= c_take_if(parser, "extern");
    attributes->never_returns |= c_take_if(parser, "_Noreturn") || c_take_if(parser, "noreturn");
    return parser->at > start;
}

/* `words` are of `basic_words`, with blanks between. */
static const CShape *basic_type(const CParser *parser, const char *words)
{
    DataModel model = data_model(c_scope(parser)->preprocessor.target);
    model.has_signed_char &=
        !is_macro(&c_scope(parser)->preprocessor, text_of("__CHAR_UNSIGNED__"));
    const char *first_long = strstr(words, "long");
    if (strstr(words, "void"))
        return arena_copy(parser->arena, &(CShape){C_VOID, .alignment = 1}, 1, sizeof(CShape));
    if (strstr(words, "double") && first_long)
        return c_unknown(parser, "inlay does not support 'long double'");
    if (strstr(words, "double") || strstr(words, "float"))
        return c_scalar(parser, (CType){TYPE_FLOAT, true,
                                        strstr(words, "float") ? sizeof(float) : sizeof(double)});
    CType type = {TYPE_INTEGER, !strstr(words, "unsigned"), sizeof(int32_t)};
    if (strstr(words, "char"))
        type = (CType){TYPE_INTEGER,
                       strstr(words, "signed") ? type.is_signed : model.has_signed_char, 1};
    else if (strstr(words, "short"))
        type.size = sizeof(int16_t);
    else if (strstr(words, "__int128"))
        type.size = 2 * sizeof(int64_t);
    else if (first_long)
        type.size = strstr(first_long + 1, "long") ? sizeof(int64_t) : model.long_size;
    return c_scalar(parser, type);
}

/* With any qualifiers and template arguments of C++. */
static const CShape *parse_type_name(CParser *parser)
{
    const CToken *name = c_take(parser);
    bool is_plain = true;
    while (c_take_if(parser, "::")) {
        is_plain &= text_is(name->text, "std");
        name = c_take(parser);
    }
    for (int depth = 0; c_is_at(parser, "<") ||
                        (depth > 0 && c_peek(parser, 0)->kind != C_END && !c_is_at(parser, ";"));) {
        depth += c_is_at(parser, "<") - c_is_at(parser, ">") - 2 * c_is_at(parser, ">>");
        c_take(parser);
        is_plain = false;
    }
    if (c_is_among(name, "_Atomic typeof __typeof__ decltype") && c_is_at(parser, "("))
        c_skip(parser);
    const CShape *shape = is_plain ? named_type(parser, name->text) : NULL;
    return shape ? shape
                 : c_unknown(parser, format_text(parser->arena,
                                                 "inlay does not know the type '%.*s' from this "
                                                 "file and its own headers",
                                                 TEXT_ARGUMENTS(name->text)));
}

CDeclared c_parse_specifiers(CParser *parser)
{
    CDeclared declared = {0};
    Buffer words = {.arena = parser->arena};
    const CToken *first = NULL;
    for (;;) {
        while (take_modifier(parser, &declared.attributes))
            continue;
        const CToken *token = c_peek(parser, 0);
        if (c_is_among(token, basic_words) || text_is(token->text, "__int128"))
            buffer_format(&words, "%.*s ", (int)token->text.length, c_take(parser)->text.start);
        else if (c_is_among(token, "_Complex _Imaginary") && c_take(parser))
            declared.shape = c_unknown(parser, "inlay does not support complex numbers");
        else if (token->kind != C_NAME || first)
            break;
        else if (c_is_among(token, tag_words))
            declared.shape = c_parse_tagged(parser, c_take(parser));
        else
            declared.shape = parse_type_name(parser);
        first = first ? first : token;
        declared.type_span =
            (Span){first->span.begin, parser->tokens.items[parser->at - 1].span.end};
    }
    if (!first)
        c_complain(parser, c_peek(parser, 0), "expected a type");
    if (!declared.shape)
        declared.shape = basic_type(parser, buffer_text(&words).start);
    declared.specified = declared.shape;
    return declared;
}
