/* Reads a declarator, which builds pointers, arrays and functions on the specifiers' type. */
#include "read/scope/declarations.h"

static CShape *parse_suffixes(CParser *parser, const CShape *inner);

static const CShape *pointer_to(const CParser *parser, const CShape *inner)
{
    CShape *pointer = c_scalar(
        parser, (CType){TYPE_POINTER, .size = c_scope(parser)->preprocessor.target->pointer_size});
    pointer->inner = inner;
    return pointer;
}

static void parse_parameters(CParser *parser, CShape *function)
{
    while (!parser->complaint && !c_is_at(parser, ")")) {
        if ((function->is_variadic = c_take_if(parser, "...")))
            break;
        CDeclared parameter = c_parse_declarator(parser, c_parse_specifiers(parser));
        if (parameter.shape->kind == C_ARRAY || parameter.shape->kind == C_FUNCTION)
            parameter.shape = pointer_to(parser, parameter.shape);
        if (parameter.shape->kind != C_VOID)
            PUSH(parser->arena, &function->members, parameter);
        if (c_take_if(parser, "="))
            c_try_constant(parser, &(CInteger){0});
        if (!c_take_if(parser, ","))
            break;
    }
    c_require(parser, ")");
    if (c_take_if(parser, "noexcept") && c_is_at(parser, "("))
        c_skip(parser);
}

static void parse_array(CParser *parser, const CShape *element, CShape *array)
{
    CInteger length = {0};
    array->doubt = c_is_at(parser, "]") ? NULL : c_try_constant(parser, &length);
    c_require(parser, "]");
    const CShape *row = parse_suffixes(parser, element);
    array->inner = row ? row : element;
    array->type = (CType){TYPE_AGGREGATE, .size = length.bits * array->inner->type.size};
    array->alignment = array->inner->alignment;
    array->doubt = array->doubt ? array->doubt : array->inner->doubt;
}

/* NULL if there is none. */
static CShape *parse_suffixes(CParser *parser, const CShape *inner)
{
    bool is_array = c_is_at(parser, "[") && !text_is(c_peek(parser, 1)->text, "[");
    if ((!is_array && !c_is_at(parser, "(")) || !c_enter(parser))
        return NULL;
    c_take(parser);
    CShape *shape = NEW(parser->arena, CShape);
    *shape = (CShape){is_array ? C_ARRAY : C_FUNCTION, .alignment = 1, .inner = inner};
    if (is_array)
        parse_array(parser, inner, shape);
    else
        parse_parameters(parser, shape);
    parser->depth--;
    return shape;
}

static void parse_pointers(CParser *parser, CDeclared *declared)
{
    while (c_is_among(c_peek(parser, 0), "* & &&")) {
        c_take(parser);
        declared->shape = pointer_to(parser, declared->shape);
        while (c_is_among(c_peek(parser, 0), "const volatile restrict __restrict __restrict__"))
            c_take(parser);
        c_parse_attributes(parser, &declared->attributes);
    }
}

static bool is_at_inner_declarator(const CParser *parser)
{
    CParser ahead = *parser;
    return c_take_if(&ahead, "(") &&
           (c_is_among(c_peek(&ahead, 0), "* & (") ||
            (c_peek(&ahead, 0)->kind == C_NAME && !c_is_at_type(&ahead) &&
             text_is(c_peek(&ahead, 1)->text, ")") && text_is(c_peek(&ahead, 2)->text, "(")));
}

/* What follows an inner declarator applies before it does, so that is read first. */
static void parse_derivations(CParser *parser, CDeclared *declared)
{
    if (!c_enter(parser))
        return;
    parse_pointers(parser, declared);
    CParser inner = *parser;
    bool has_inner = is_at_inner_declarator(parser);
    if (has_inner)
        c_skip(parser);
    else if (c_peek(parser, 0)->kind == C_NAME && !c_is_at(parser, "__attribute__"))
        declared->name = c_take(parser);
    const CShape *derived = parse_suffixes(parser, declared->shape);
    declared->shape = derived ? derived : declared->shape;
    if (has_inner) {
        c_take(&inner);
        parse_derivations(&inner, declared);
        c_require(&inner, ")");
        if (inner.complaint)
            c_complain(parser, &(CToken){.kind = C_NAME, .span = inner.complaint_span}, "%s",
                       inner.complaint);
    }
    parser->depth--;
}

CDeclared c_parse_declarator(CParser *parser, CDeclared specifiers)
{
    CDeclared declared = specifiers;
    parse_derivations(parser, &declared);
    declared.end = parser->at ? parser->tokens.items[parser->at - 1].span.end : 0;
    c_parse_attributes(parser, &declared.attributes);
    if (declared.attributes.vector_size && declared.shape->kind == C_SCALAR)
        declared.shape =
            c_scalar(parser, (CType){TYPE_VECTOR, .size = declared.attributes.vector_size});
    return declared;
}
