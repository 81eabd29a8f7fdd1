/* Understands a function's head and its constants, and lists what that took for granted. */
#include "read/scope/declarations.h"

enum {
    PARAMETER_COUNT_LIMIT = 127, /* what C promises */
    ALIGNMENT_LIMIT = 1 << 13,   /* the most that every object format can ask for */
};

void assume(Arena *arena, Assumptions *assumptions, Assumption assumption)
{
    enum {
        RECENT = 64 /* so that time stays linear; a repeat does no harm */
    };
    for (size_t i = 1; i <= assumptions->count && i <= RECENT; i++)
        if (strcmp(assumptions->items[assumptions->count - i].condition, assumption.condition) == 0)
            return;
    PUSH(arena, assumptions, assumption);
}

/* The numbers are those of __builtin_classify_type. A vector has none in older compilers. */
static const char *class_condition(Arena *arena, const char *name, TypeClass class)
{
    const char *of = format_text(arena, "__builtin_classify_type(*(%s *)0)", name);
    return class == TYPE_INTEGER   ? format_text(arena, "%s - 1u < 4", of)
           : class == TYPE_POINTER ? format_text(arena, "%s == 5", of)
           : class == TYPE_FLOAT   ? format_text(arena, "%s == 8", of)
                                   : format_text(arena, "%s + 0u > 18", of);
}

static Parameter make_parameter(CParser *parser, const CDeclared *declared, const CShape *shape,
                                bool relies_on_signs, Assumptions *assumptions)
{
    const Sources *sources = c_scope(parser)->preprocessor.file->sources;
    Arena *arena = parser->arena;
    CToken place = {.kind = C_NAME, .span = declared->type_span};
    Parameter parameter = {.type = shape->type, .span = place.span};
    if (shape->kind == C_RECORD || shape->kind == C_ARRAY || shape->kind == C_FUNCTION)
        c_complain(parser, &place,
                   "a function of assembly cannot take or return a structure or a "
                   "union by value; pass a pointer to it");
    else if (shape->doubt)
        c_complain(parser, &place, "%s", shape->doubt);
    if (shape->kind != C_SCALAR)
        return parameter;
    Location origin = sources_spelling(sources, place.span).begin;
    bool is_named = shape == declared->specified;
    const char *name = is_named ? text_copy(arena, sources_text(sources, place.span)) : "void *";
    assume(arena, assumptions,
           (Assumption){format_text(arena, "sizeof(%s) == %u", name, (unsigned)shape->type.size),
                        is_named ? class_condition(arena, name, shape->type.class) : NULL,
                        format_text(arena, "the type '%s'", name), origin});
    /* In C++, -1 need not be a value of an enumeration. */
    if (relies_on_signs && !shape->is_enumeration && shape->type.class == TYPE_INTEGER &&
        shape->type.size < sizeof(int32_t))
        assume(
            arena, assumptions,
            (Assumption){format_text(arena, "((%s)-1 + 0 < 0) == %d", name, shape->type.is_signed),
                         NULL, format_text(arena, "the sign of '%s'", name), origin});
    return parameter;
}

static void read_signature(CParser *parser, const CDeclared *declared, bool relies_on_signs,
                           Signature *signature, Assumptions *assumptions)
{
    const CShape *function = declared->shape;
    signature->result =
        make_parameter(parser, declared, function->inner, relies_on_signs, assumptions);
    signature->is_variadic = function->is_variadic;
    signature->never_returns = declared->attributes.never_returns;
    if (function->members.count > PARAMETER_COUNT_LIMIT)
        c_complain(parser, declared->name, "a function can have at most %d parameters",
                   PARAMETER_COUNT_LIMIT);
    EACH (const CDeclared, member, function->members) {
        Parameter parameter =
            make_parameter(parser, member, member->shape, relies_on_signs, assumptions);
        if (member->name)
            parameter.name = text_copy(parser->arena, member->name->text);
        PUSH(parser->arena, &signature->parameters, parameter);
    }
}

static void check_head(CParser *parser, const Construct *construct, const CDeclared *declared)
{
    const CAttributes *attributes = &declared->attributes;
    const CToken *first = parser->tokens.items;
    if (c_peek(parser, 0)->kind != C_END)
        c_complain(parser, c_peek(parser, 0), "expected '{', but found '%.*s'",
                   TEXT_ARGUMENTS(c_peek(parser, 0)->text));
    if (!declared->name || declared->shape->kind != C_FUNCTION)
        c_complain(parser, first, "expected a function's result type, name and parameters");
    if (attributes->other)
        c_complain(parser, attributes->other,
                   "a function of assembly cannot have the attribute '%.*s'; to choose a "
                   "convention, write abi(...) after an arm's heading",
                   TEXT_ARGUMENTS(attributes->other->text));
    if (attributes->is_static || attributes->is_typedef)
        c_complain(parser, first, "'static' must be written out, and not come from a macro");
    if (attributes->is_weak && construct->head->is_static)
        c_complain(parser, first, "a static function cannot be weak");
    if (attributes->alignment > ALIGNMENT_LIMIT)
        c_complain(parser, first, "a function can be aligned to at most %d bytes", ALIGNMENT_LIMIT);
}

static bool report(const CParser *parser, Span otherwise, Diagnostics *diagnostics)
{
    Span span = parser->complaint_span.begin ? parser->complaint_span : otherwise;
    const char *unread = c_scope(parser)->preprocessor.unread;
    return !parser->complaint ||
           diagnose(diagnostics, span, "%s%s", parser->complaint, unread ? unread : "");
}

bool read_prototype(CScope *scope, const Construct *construct, Prototype *prototype,
                    Assumptions *assumptions, Diagnostics *diagnostics)
{
    Preprocessor *preprocessor = &scope->preprocessor;
    const FunctionHead *head = construct->head;
    Arena *arena = preprocessor->arena;
    CParser parser = {arena, &scope->environment,
                      .tokens =
                          preprocess_text(preprocessor, head->attributes, construct->span.begin)};
    CTokens signature = preprocess_text(preprocessor, head->signature, construct->span.begin);
    APPEND(arena, &parser.tokens, signature);
    CDeclared declared = c_parse_declarator(&parser, c_parse_specifiers(&parser));
    if (!parser.complaint)
        check_head(&parser, construct, &declared);
    if (parser.complaint || !declared.name)
        return report(&parser, construct->span, diagnostics);
    const CAttributes *attributes = &declared.attributes;
    *prototype = (Prototype){text_copy(arena, declared.name->text), .section = attributes->section,
                             .alignment = (unsigned)attributes->alignment,
                             .is_weak = attributes->is_weak, .is_hidden = attributes->is_hidden};
    bool relies_on_signs = false; /* of narrow parameters, which an adapter extends */
    EACH (const Arm, arm, construct->arms)
        relies_on_signs |= arm->abi == ABI_SYSV || arm->abi == ABI_WIN64;
    read_signature(&parser, &declared, relies_on_signs, &prototype->signature, assumptions);
    return report(&parser, construct->span, diagnostics);
}

bool read_constant(CScope *scope, const Spelled *expression, int64_t *value,
                   Assumptions *assumptions, Diagnostics *diagnostics)
{
    Preprocessor *preprocessor = &scope->preprocessor;
    Sources *sources = preprocessor->file->sources;
    Arena *arena = preprocessor->arena;
    Derivation text = derivation_start(sources);
    derivation_add_spelled(&text, expression->text, expression->span);
    const Passage *passage = sources_add_derived(sources, &text, (Span){0});
    if (!passage)
        return diagnose(diagnostics, expression->span, "this file has too much assembly");
    CParser parser = {arena, &scope->environment,
                      .tokens = preprocess_text(preprocessor, passage, expression->span.begin)};
    *value = (int64_t)c_parse_constant(&parser).bits;
    if (c_peek(&parser, 0)->kind != C_END)
        c_complain(&parser, c_peek(&parser, 0), "expected an operator or '}'");
    const char *spelling = passage->text.start;
    assume(arena, assumptions,
           (Assumption){
               format_text(arena, "(%s) + 0ull == %lluull", spelling, (unsigned long long)*value),
               NULL, format_text(arena, "the constant '%s'", spelling), expression->span.begin});
    return report(&parser, expression->span, diagnostics);
}
