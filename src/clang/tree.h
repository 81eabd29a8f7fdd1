/* The cursors of one function as a tree that can be walked in any direction. */
#ifndef INLAY_CLANG_TREE_H
#define INLAY_CLANG_TREE_H

#include "clang/libclang.h"

typedef struct Node {
    CXCursor cursor;
    enum CXCursorKind kind;
    struct Node *parent;
    struct Node *first; /* of its children */
    struct Node *last;
    struct Node *next;
    size_t child_count;
    size_t position; /* in source order, a parent before its children */
    size_t end;      /* the position after its last descendant */
    char direction;  /* '=' or '+' for an output of an asm statement */
    bool is_dead;
    bool are_children_judged; /* as dead or not */
} Node;

/* The nodes by position. */
typedef ARRAY(Node *) Tree;

Tree tree_build(Arena *arena, CXCursor root);

static inline bool node_holds(const Node *node, size_t position)
{
    return node->position <= position && position < node->end;
}

bool node_is_implicit_cast(const Node *node);
bool node_is_cast(const Node *node);

/* What is inside any parentheses and implicit casts. */
const Node *node_as_written(const Node *node);

/* The value of an integer expression, if it is the same however the function is optimised. */
bool node_constant(const Node *node, int64_t *value);

/* Whether it calls the function of that name. */
bool node_calls(const Node *node, const char *name);

#endif
