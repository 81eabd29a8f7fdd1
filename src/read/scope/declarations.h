/* What the parts of the C reader share: expressions.c gives constants their names, specifiers.c and
 * declarators.c read types, and scope.c and prototype.c use them. */
#ifndef INLAY_READ_SCOPE_DECLARATIONS_H
#define INLAY_READ_SCOPE_DECLARATIONS_H

#include "read/scope/scope.h"

typedef enum CKind {
    C_UNKNOWN,
    C_VOID,
    C_SCALAR, /* or a vector */
    C_ARRAY,
    C_FUNCTION,
    C_RECORD,
} CKind;

typedef struct CAttributes {
    bool is_typedef;
    bool is_static;
    bool is_extern;
    bool is_weak;
    bool is_hidden;
    bool is_packed;
    bool never_returns;
    uint64_t alignment;
    uint64_t vector_size;
    const char *section;
    const CToken *other; /* the first that may change a layout or a convention */
} CAttributes;

/* What one declarator declares: a member, a parameter, or something at file scope. */
typedef struct CDeclared {
    const struct CShape *shape;
    const CToken *name;             /* NULL if it has none */
    Span type_span;                 /* of the specifiers that name its type */
    const struct CShape *specified; /* by them */
    CAttributes attributes;
    uint64_t offset; /* of a member */
    Location end;    /* of the declarator, before any attributes */
} CDeclared;

/* A type. */
typedef struct CShape {
    CKind kind;
    CType type; /* of no size if that is not known */
    uint64_t alignment;
    const char *doubt;          /* why it is not known */
    const struct CShape *inner; /* an element, a result, or what a pointer points to */
    ARRAY(CDeclared) members;   /* or parameters */
    bool is_variadic;
    bool is_enumeration;
} CShape;

static inline CScope *c_scope(const CParser *parser)
{
    return (CScope *)parser->environment;
}

/* scope.c */
void c_define(CParser *parser, Map *names, const CToken *name, const void *meaning);

/* expressions.c */
bool c_parse_operand(CParser *parser, CInteger *value);

/* A constant whose failure is to cost only its value: this then takes all up to a comma or a
 * closing bracket, and returns the complaint. */
const char *c_try_constant(CParser *parser, CInteger *value);

/* specifiers.c */
bool c_is_at_type(const CParser *parser);
void c_parse_attributes(CParser *parser, CAttributes *attributes);
CDeclared c_parse_specifiers(CParser *parser);
CShape *c_scalar(const CParser *parser, CType type);
CShape *c_unknown(const CParser *parser, const char *doubt);

/* tagged.c: after `struct`, `union` or `enum`. */
const CShape *c_parse_tagged(CParser *parser, const CToken *keyword);

/* declarators.c */
CDeclared c_parse_declarator(CParser *parser, CDeclared specifiers);

#endif
