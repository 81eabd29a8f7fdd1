/* Reads the declarations at file scope. One that inlay cannot follow is passed over, and what it
 * declares stays unknown. */
#include "read/scope/declarations.h"

void c_define(CParser *parser, Map *names, const CToken *name, const void *meaning)
{
    CExcerpt *excerpt = c_scope(parser)->excerpt;
    *map_slot(parser->arena, names, name->text) = (void *)meaning;
    if (excerpt)
        PUSH(parser->arena, &excerpt->names, name->text);
}

/* Nowhere if the span is in a header. */
static Span own_span(const CParser *parser, Span span)
{
    const CFile *file = c_scope(parser)->preprocessor.file;
    Span spelled = sources_spelling(file->sources, span);
    return sources_passage(file->sources, spelled.begin) == file->passage ? spelled : (Span){0};
}

static void define_type(CParser *parser, const CDeclared *declared)
{
    const CShape *shape = declared->shape;
    if (declared->attributes.other && shape->type.class != TYPE_POINTER) {
        shape =
            c_unknown(parser, format_text(parser->arena, "inlay does not know the attribute '%.*s'",
                                          TEXT_ARGUMENTS(declared->attributes.other->text)));
    } else if (declared->attributes.alignment) {
        CShape *aligned = arena_copy(parser->arena, shape, 1, sizeof *shape);
        aligned->alignment = declared->attributes.alignment;
        shape = aligned;
    }
    c_define(parser, &c_scope(parser)->types, declared->name, shape);
}

static void declare_object(CParser *parser, const CDeclared *declared, const CToken *first)
{
    CScope *scope = c_scope(parser);
    bool is_function = declared->shape->kind == C_FUNCTION;
    CObject object = {declared->name->text, declared->attributes.is_static,
                      c_is_among(c_peek(parser, 0), "asm __asm __asm__"),
                      is_function && c_is_at(parser, "{"), .head = {0}};
    if (declared->end <= c_peek(parser, 0)->span.begin)
        object.head = own_span(parser, (Span){first->span.begin, declared->end});
    void **slot = map_slot(parser->arena, &scope->objects, object.name);
    if (!*slot)
        *slot = arena_copy(parser->arena, &object, 1, sizeof object);
    bool defines = is_function ? object.is_function_definition : !declared->attributes.is_extern;
    if (defines && !scope->first_definition.begin)
        scope->first_definition = own_span(parser, declared->name->span);
}

static void parse_declaration(CParser *parser)
{
    const CToken *first = c_peek(parser, 0);
    CDeclared specifiers = c_parse_specifiers(parser);
    do {
        CDeclared declared = c_parse_declarator(parser, specifiers);
        if (parser->complaint || !declared.name)
            return;
        if (declared.attributes.is_typedef)
            define_type(parser, &declared);
        else
            declare_object(parser, &declared, first);
        while (c_peek(parser, 0)->kind != C_END && !c_is_at(parser, ","))
            c_skip(parser);
    } while (c_take_if(parser, ","));
}

/* A declaration ends at a semicolon, or with the body of a function. */
static void skip_declaration(CParser *parser)
{
    bool has_parameters = false;
    bool has_initialiser = false;
    const CToken *previous = c_peek(parser, 0);
    while (c_peek(parser, 0)->kind != C_END && !c_take_if(parser, ";") && !c_is_at(parser, "}")) {
        const CToken *token = c_peek(parser, 0);
        c_skip(parser);
        if (text_is(token->text, "{") && has_parameters && !has_initialiser)
            return;
        has_parameters |= text_is(token->text, "(") &&
                          !c_is_among(previous, "__attribute__ __declspec alignas _Alignas");
        has_initialiser |= text_is(token->text, "=");
        previous = token;
    }
}

/* Linkage blocks and namespaces are taken as part of the file's scope. */
static bool skip_bracketing(CParser *parser)
{
    size_t start = parser->at;
    c_scope(parser)->is_packing |= c_take_if(parser, c_packing_token);
    c_take_if(parser, "}");
    if (c_is_at(parser, "extern") && c_peek(parser, 1)->kind == C_STRING)
        parser->at += 2;
    if (c_take_if(parser, "namespace"))
        while (c_peek(parser, 0)->kind == C_NAME || c_is_at(parser, "::"))
            c_take(parser);
    c_take_if(parser, "{");
    return parser->at > start;
}

/* `using NAME = TYPE;` of C++. */
static void parse_alias(CParser *parser)
{
    const CToken *name = c_take(parser);
    c_require(parser, "=");
    CDeclared declared = c_parse_declarator(parser, c_parse_specifiers(parser));
    declared.name = name;
    if (!parser->complaint)
        define_type(parser, &declared);
}

CScope *read_c_scope(CFile *file, const Target *target)
{
    Arena *arena = file->sources->arena;
    CScope *scope = NEW(arena, CScope);
    scope->environment =
        (CEnvironment){sizeof(int32_t), data_model(target).long_size, c_parse_operand};
    preprocess(file, target, &scope->preprocessor);
    CParser parser = {arena, &scope->environment, .tokens = scope->preprocessor.tokens};
    while (parser.at < parser.tokens.count) {
        if (skip_bracketing(&parser))
            continue;
        CParser one = parser;
        CExcerpt excerpt = {.span = c_peek(&parser, 0)->span};
        skip_declaration(&parser);
        one.tokens.count = parser.at;
        scope->excerpt = &excerpt;
        if (c_take_if(&one, "using"))
            parse_alias(&one);
        else if (!c_is_among(c_peek(&one, 0), "_Static_assert static_assert template"))
            parse_declaration(&one);
        scope->excerpt = NULL;
        excerpt.span.end = parser.tokens.items[parser.at - 1].span.end;
        excerpt.span = own_span(&parser, excerpt.span);
        if (excerpt.names.count && excerpt.span.begin)
            PUSH(arena, &scope->preprocessor.excerpts, excerpt);
    }
    return scope;
}
