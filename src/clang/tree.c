#include "clang/tree.h"

typedef struct Builder {
    Arena *arena;
    Tree tree;
} Builder;

static bool is_node_of(const Node *node, const CXCursor *cursor)
{
    return node->kind == cursor->kind && text_equal(cursor_key(&node->cursor), cursor_key(cursor));
}

static Node *add_node(Builder *builder, CXCursor cursor, Node *parent)
{
    Node *node = NEW(builder->arena, Node);
    *node = (Node){.cursor = cursor, .kind = cursor.kind, .parent = parent};
    node->position = builder->tree.count;
    PUSH(builder->arena, &builder->tree, node);
    return node;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor owner, CXClientData data)
{
    Builder *builder = data;
    Node *parent = builder->tree.items[builder->tree.count - 1];
    while (parent->parent && !is_node_of(parent, &owner))
        parent = parent->parent;
    Node *node = add_node(builder, cursor, parent);
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    parent->child_count++;
    return CXChildVisit_Recurse;
}

Tree tree_build(Arena *arena, CXCursor root)
{
    Builder builder = {.arena = arena};
    add_node(&builder, root, NULL);
    libclang.visitChildren(root, add_child, &builder);
    for (size_t i = builder.tree.count; i--;) {
        Node *node = builder.tree.items[i];
        node->end = node->last ? node->last->end : i + 1;
    }
    return builder.tree;
}

/* libclang has no kind for these. Unlike va_arg, say, they are placed where their operand is. */
bool node_is_implicit_cast(const Node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->child_count == 1 &&
           libclang.isExpression(node->first->kind) &&
           libclang.equalLocations(libclang.getCursorLocation(node->cursor),
                                   libclang.getCursorLocation(node->first->cursor));
}

bool node_is_cast(const Node *node)
{
    switch (node->kind) {
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return node->last != NULL;
    default:
        return node_is_implicit_cast(node);
    }
}

const Node *node_as_written(const Node *node)
{
    while ((node->kind == CXCursor_ParenExpr && node->last) || node_is_implicit_cast(node))
        node = node->last;
    return node;
}

bool node_calls(const Node *node, const char *name)
{
    if (node->kind != CXCursor_CallExpr)
        return false;
    CXString spelling = libclang.getCursorSpelling(node->cursor);
    const char *callee = libclang.getCString(spelling);
    bool is_that = callee && strcmp(callee, name) == 0;
    libclang.disposeString(spelling);
    return is_that;
}

static bool asks_if_constant(const Node *root)
{
    for (const Node *node = root; !node_calls(node, "__builtin_constant_p");) {
        if (node->first) {
            node = node->first;
            continue;
        }
        while (node != root && !node->next)
            node = node->parent;
        if (node == root)
            return false;
        node = node->next;
    }
    return true;
}

bool node_constant(const Node *node, int64_t *value)
{
    if (!libclang.isExpression(node->kind))
        return false;
    CXType type = libclang.getCanonicalType(libclang.getCursorType(node->cursor));
    bool is_integer =
        (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
    if (!is_integer || type.kind == CXType_Int128 || type.kind == CXType_UInt128)
        return false;
    CXEvalResult result = libclang.Cursor_Evaluate(node->cursor);
    if (!result)
        return false;
    bool is_known = libclang.EvalResult_getKind(result) == CXEval_Int && !asks_if_constant(node);
    if (is_known)
        *value = libclang.EvalResult_getAsLongLong(result);
    libclang.EvalResult_dispose(result);
    return is_known;
}
