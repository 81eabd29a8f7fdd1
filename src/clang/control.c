/* Macros often hold one statement for each size of operand and choose with `switch (sizeof x)`. The
 * compiler drops the others before it looks at their constraints. */
#include "clang/control.h"

static bool runs_once(const Node *node)
{
    int64_t condition;
    return node->kind == CXCursor_DoStmt && node->child_count == 2 &&
           node_constant(node->last, &condition) && !condition;
}

bool control_is_loop(const Node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_CXXForRangeStmt ||
           (node->kind == CXCursor_DoStmt && !runs_once(node));
}

static bool is_case(const Node *node)
{
    return node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt;
}

/* Whether a jump from outside may land within the node. */
static bool has_entry(const Tree *tree, const Node *node)
{
    size_t switch_end = 0;
    for (size_t i = node->position; i < node->end; i++) {
        const Node *inner = tree->items[i];
        if (inner->kind == CXCursor_SwitchStmt && inner->end > switch_end)
            switch_end = inner->end;
        if (inner->kind == CXCursor_LabelStmt || (is_case(inner) && i >= switch_end))
            return true;
    }
    return false;
}

static bool case_takes(const Node *label, int64_t value)
{
    int64_t least;
    int64_t most;
    bool is_range = label->child_count == 3;
    return !node_constant(label->first, &least) ||
           !node_constant(is_range ? label->first->next : label->first, &most) || value == least ||
           (value > least && value <= most);
}

static bool falls_through(const Node *node)
{
    while (node->kind == CXCursor_CompoundStmt && node->last)
        node = node->last;
    return node->kind != CXCursor_BreakStmt && node->kind != CXCursor_ReturnStmt &&
           node->kind != CXCursor_GotoStmt && node->kind != CXCursor_ContinueStmt;
}

static void judge_cases(const Tree *tree, const Node *body, int64_t value)
{
    bool has_match = false;
    for (const Node *child = body->first; child; child = child->next)
        for (const Node *label = child; is_case(label) && label->last; label = label->last)
            has_match |= label->kind == CXCursor_CaseStmt && case_takes(label, value);
    bool is_live = false;
    for (Node *child = body->first; child; child = child->next) {
        const Node *inner = child;
        for (; is_case(inner) && inner->last; inner = inner->last)
            is_live |= inner->kind == CXCursor_CaseStmt ? case_takes(inner, value) : !has_match;
        is_live |= has_entry(tree, inner);
        child->is_dead = !is_live;
        is_live &= falls_through(inner);
    }
}

static void judge_children(const Tree *tree, Node *node)
{
    node->are_children_judged = true;
    int64_t value;
    const Node *parent = node->parent;
    if (node->kind == CXCursor_CompoundStmt && parent && parent->kind == CXCursor_SwitchStmt) {
        if (parent->child_count == 2 && node_constant(parent->first, &value))
            judge_cases(tree, node, value);
        return;
    }
    if (node->kind == CXCursor_UnaryExpr && node->last && node_constant(node, &value))
        node->last->is_dead = true; /* the operand of sizeof */
    bool is_choose_expr = node->kind == CXCursor_UnexposedExpr && node->child_count == 3;
    bool chooses = node->kind == CXCursor_IfStmt || node->kind == CXCursor_ConditionalOperator;
    if ((!chooses && !is_choose_expr) || node->child_count < 2 || node->child_count > 3 ||
        !node_constant(node->first, &value))
        return;
    Node *untaken = value ? node->first->next->next : node->first->next;
    if (untaken)
        untaken->is_dead = !has_entry(tree, untaken);
}

bool control_is_dead(const Tree *tree, Node *node)
{
    for (; node->parent; node = node->parent) {
        if (!node->parent->are_children_judged)
            judge_children(tree, node->parent);
        if (node->is_dead)
            return true;
    }
    return false;
}

/* The statement that runs after this one, where that is plain to see. */
static const Node *successor(const Node *node)
{
    for (const Node *parent; (parent = node->parent); node = parent) {
        if (parent->kind == CXCursor_CompoundStmt && node->next)
            return node->next;
        bool is_branch = parent->kind == CXCursor_IfStmt && node != parent->first;
        bool is_wrapper = parent->kind == CXCursor_CompoundStmt || is_case(parent) ||
                          parent->kind == CXCursor_LabelStmt || parent->kind == CXCursor_StmtExpr;
        if (!is_branch && !is_wrapper && !runs_once(parent))
            break;
    }
    return NULL;
}

bool control_precedes_unreachable(const Node *statement)
{
    for (const Node *node = successor(statement); node;) {
        bool is_block = node->kind == CXCursor_CompoundStmt || node->kind == CXCursor_DoStmt ||
                        node->kind == CXCursor_StmtExpr;
        if (is_block && node->first)
            node = node->first;
        else if (node->kind == CXCursor_ParenExpr || node_is_cast(node))
            node = node->last;
        else if (is_block || node->kind == CXCursor_NullStmt)
            node = successor(node);
        else
            return node_calls(node, "__builtin_unreachable");
    }
    return false;
}
