/* The types of expressions. */
#ifndef INLAY_CLANG_TYPES_H
#define INLAY_CLANG_TYPES_H

#include "isa/compilers.h"
#include "clang/tree.h"

/* Canonical. For a parameter declared as an array, it is that array: see node_is_array. */
CXType node_type(const Node *node);

bool type_is_reference(CXType type);

/* Whether the expression is an array or a function that has not become a pointer. */
bool node_is_array(const Node *node);

/* Whether it is a pointer, or would become one. */
bool node_is_pointer(const Node *node);

/* The size of what such an expression points to; negative if that is not a constant. */
int64_t node_stride(const Node *node);

CType node_c_type(const Node *node, unsigned pointer_size);

/* For a canonical type that is no pointer. */
CType type_as_c_type(CXType type);

bool node_is_dereference(const Node *node);
bool node_is_lvalue(const Node *node);

/* Whether its type awaits a template's arguments. */
bool node_is_dependent(const Node *node);

/* What is left of an lvalue without each `.field` at its end. */
const Node *node_without_fields(const Node *node);

#endif
