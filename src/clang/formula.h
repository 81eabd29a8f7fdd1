/* Evaluates expressions symbolically, as of the start of a statement. A value is a root, plus terms
 * that vary, plus a constant. Roots and terms are strings that spell out how they were computed, so
 * equal strings mean equal values. */
#ifndef INLAY_CLANG_FORMULA_H
#define INLAY_CLANG_FORMULA_H

#include "block/operand.h"
#include "clang/flow.h"
#include "clang/unit.h"

typedef struct Formula {
    const char *root;  /* NULL for a constant */
    const char *terms; /* NULL if the offset is all */
    uint64_t offset;
    bool is_pointer;
    Provider provider;
    Storage storage;    /* of the object whose address the root is */
    const char *symbol; /* of that object */
} Formula;

typedef struct Evaluator {
    Arena *arena;
    Unit *unit;
    const DataFlow *flow;
    const Node *statement;
    size_t steps;
    /* While following a copy: the time since it was made, and whether the source has changed. */
    Window window;
    bool is_stale;
} Evaluator;

static inline bool formula_is_constant(Formula value)
{
    return !value.root && !value.terms;
}

/* The value of an expression, and the address of an lvalue. */
Formula formula_value(Evaluator *evaluator, const Node *node);
Formula formula_address(Evaluator *evaluator, const Node *node);

/* The register of a `register ... asm("name")` variable; NULL for any other declaration. */
const char *declared_register(Arena *arena, CXCursor declaration);

#endif
