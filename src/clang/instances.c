/* Evaluates operands along every chain of calls that leads to their function, as far up as it
 * takes to reach constants. A call in code that those constants rule out still counts, so an
 * instance may be one that no build emits. */
#include "clang/instances.h"

#include "base/bits.h"
#include "clang/types.h"

enum {
    DEPTH_LIMIT = 8,
    CHAIN_LIMIT = 4096,
};

typedef ARRAY(const Node *) InstanceUses;

typedef struct Search {
    Unit *unit;
    const Node *node;
    const Statement *statement;
    const Node *calls[DEPTH_LIMIT]; /* of the statement's function, then of the caller, and so on */
    size_t depth;
    bool needs_caller;
    size_t chain_count;
    Map seen;
    Instances instances;
} Search;

static const Node *root_of(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node;
}

static Text name_of(Unit *unit, CXCursor cursor)
{
    return text_of(take_string(unit->arena, libclang.getCursorSpelling(cursor)));
}

static void index_uses(Unit *unit)
{
    Arena *arena = unit->arena;
    set_add(arena, &unit->uses, text_of(""));
    EACH (const CXCursor, declaration, unit->declarations) {
        if (libclang.Location_isInSystemHeader(cursor_start(*declaration)))
            continue;
        Tree tree = tree_build(arena, *declaration);
        for (size_t i = 0; i < tree.count; i++) {
            const Node *node = tree.items[i];
            if (node->kind != CXCursor_DeclRefExpr ||
                libclang.getCursorReferenced(node->cursor).kind != CXCursor_FunctionDecl)
                continue;
            void **slot = map_slot(arena, &unit->uses, name_of(unit, node->cursor));
            InstanceUses *uses = *slot = *slot ? *slot : NEW(arena, InstanceUses);
            PUSH(arena, uses, node);
        }
    }
}

static bool declares(const Node *declaration, const Node *use)
{
    CXCursor referenced = libclang.getCursorReferenced(use->cursor);
    return text_equal(cursor_key(&referenced), cursor_key(&declaration->cursor));
}

/* Whether anything under `node` uses a parameter other than by reading it. */
static bool may_change(const Node *node, const Node *parameter)
{
    if (node->kind == CXCursor_DeclRefExpr && declares(parameter, node)) {
        while (node->parent->kind == CXCursor_ParenExpr)
            node = node->parent;
        return !node_is_implicit_cast(node->parent) && node->parent->kind != CXCursor_UnaryExpr &&
               (node->parent->kind != CXCursor_AsmStmt || node->direction);
    }
    for (const Node *child = node->first; child; child = child->next)
        if (may_change(child, parameter))
            return true;
    return false;
}

static bool evaluate(Search *search, const Node *node, size_t level, int64_t *value);

static bool evaluate_parameter(Search *search, const Node *use, size_t level, int64_t *value)
{
    const Node *function = root_of(use);
    size_t index = 0;
    const Node *parameter = function->first;
    for (; parameter && !declares(parameter, use); parameter = parameter->next)
        index += parameter->kind == CXCursor_ParmDecl;
    if (!parameter || may_change(function, parameter))
        return false;
    search->needs_caller = level == search->depth;
    if (search->needs_caller)
        return false;
    const Node *argument = search->calls[level]->first->next;
    for (; argument && index; index--)
        argument = argument->next;
    return argument && evaluate(search, argument, level + 1, value);
}

static bool apply(enum CXBinaryOperatorKind operation, int64_t left, int64_t right, int64_t *value)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    /* With these signs the operands' types make no difference. */
    bool is_plain = left >= 0 && right >= 0;
    switch (operation) {
    case CXBinaryOperator_Add:
    case CXBinaryOperator_Sub:
        *value = (int64_t)(operation == CXBinaryOperator_Add ? a + b : a - b);
        return true;
    case CXBinaryOperator_Mul:
        *value = (int64_t)(a * b);
        return true;
    case CXBinaryOperator_And:
    case CXBinaryOperator_Or:
        *value = (int64_t)(operation == CXBinaryOperator_And ? a & b : a | b);
        return true;
    case CXBinaryOperator_Xor:
        *value = (int64_t)(a ^ b);
        return true;
    case CXBinaryOperator_Shl:
    case CXBinaryOperator_Shr:
        *value = (int64_t)(operation == CXBinaryOperator_Shl ? a << b % 64 : a >> b % 64);
        return is_plain && b < 64;
    case CXBinaryOperator_Div:
    case CXBinaryOperator_Rem:
        *value = b ? (int64_t)(operation == CXBinaryOperator_Div ? a / b : a % b) : 0;
        return is_plain && b;
    default:
        return false;
    }
}

static bool evaluate_kind(Search *search, const Node *node, size_t level, int64_t *value)
{
    int64_t left;
    if (node->kind == CXCursor_DeclRefExpr)
        return evaluate_parameter(search, node, level, value);
    if (node->kind == CXCursor_ParenExpr || node_is_cast(node))
        return evaluate(search, node->last, level, value);
    if (node->kind == CXCursor_BinaryOperator)
        return evaluate(search, node->first, level, &left) &&
               evaluate(search, node->last, level, value) &&
               apply(libclang.getCursorBinaryOperatorKind(node->cursor), left, *value, value);
    if (node->kind != CXCursor_UnaryOperator || !evaluate(search, node->last, level, value))
        return false;
    enum CXUnaryOperatorKind operation = libclang.getCursorUnaryOperatorKind(node->cursor);
    *value = (int64_t)(~(uint64_t)*value + (operation == CXUnaryOperator_Minus));
    return operation == CXUnaryOperator_Minus || operation == CXUnaryOperator_Not;
}

/* `level` counts the calls between the statement and the function that holds `node`. */
static bool evaluate(Search *search, const Node *node, size_t level, int64_t *value)
{
    CType type = node_c_type(node, search->unit->pointer_size);
    if (type.class != TYPE_INTEGER || !type.size || type.size > sizeof *value ||
        !(node_constant(node, value) || evaluate_kind(search, node, level, value)))
        return false;
    unsigned bits = 8 * (unsigned)type.size;
    if (node_type(node).kind == CXType_Bool)
        *value = *value != 0;
    else if (type.size < sizeof *value)
        *value = type.is_signed ? sign_extend((uint64_t)*value, bits)
                                : (int64_t)((uint64_t)*value & low_bits(bits));
    return true;
}

/* Whether the constraint, by the instruction set's letters, allows nothing but a constant. */
static bool awaits_constant(Unit *unit, const StatementOperand *operand)
{
    const Target *target = &unit->job->toolchain->target;
    if (operand->value.is_constant || operand->value.symbol)
        return false;
    Choices choices = {0};
    for (Text letters = text_of(operand->constraint); letters.length;) {
        if (strchr("in,", *letters.start))
            letters = text_after(letters, 1);
        else if (!target->isa->compilers->constraint(unit->arena, target, &letters,
                                                     operand->value.type, &choices))
            return false;
    }
    EACH (const Choice, choice, choices)
        if (choice->kind != CHOICE_CONSTANT)
            return false;
    return true;
}

static bool add_instance(Search *search)
{
    Arena *arena = search->unit->arena;
    Statement instance = *search->statement;
    instance.operands.items = arena_copy(arena, instance.operands.items, instance.operands.count,
                                         sizeof(StatementOperand));
    Buffer key = {.arena = arena};
    const Node *node = search->node->first;
    for (size_t i = 0; i < instance.operands.count && node; i++, node = node->next) {
        StatementOperand *operand = &instance.operands.items[i];
        if (!awaits_constant(search->unit, operand))
            continue;
        if (!evaluate(search, node, 0, &operand->value.constant))
            return false;
        operand->value.is_constant = operand->text.is_from_caller = true;
        buffer_format(&key, "%lld ", (long long)operand->value.constant);
    }
    if (set_add(arena, &search->seen, buffer_text(&key)))
        PUSH(arena, &search->instances, instance);
    return true;
}

/* NULL if the function's name is used in another way. */
static const Node *call_through(const Node *use)
{
    while (use->parent &&
           (use->parent->kind == CXCursor_ParenExpr || node_is_implicit_cast(use->parent)))
        use = use->parent;
    const Node *call = use->parent;
    return call && call->kind == CXCursor_CallExpr && call->first == use ? call : NULL;
}

/* False if some chain of calls leaves an operand unknown. */
static bool follow_calls(Search *search)
{
    Unit *unit = search->unit;
    search->needs_caller = false;
    if (add_instance(search))
        return true;
    if (!search->needs_caller || search->depth == DEPTH_LIMIT)
        return false;
    if (!unit->uses.count)
        index_uses(unit);
    const Node *function = root_of(search->depth ? search->calls[search->depth - 1] : search->node);
    const InstanceUses *uses = map_find(&unit->uses, name_of(unit, function->cursor));
    for (size_t i = 0; uses && i < uses->count; i++) {
        const Node *call = call_through(uses->items[i]);
        search->calls[search->depth++] = call;
        if (!call || ++search->chain_count > CHAIN_LIMIT || !follow_calls(search))
            return false;
        search->depth--;
    }
    return true;
}

Instances instances_find(Unit *unit, const Node *node, const Statement *statement)
{
    Search search = {unit, node, .statement = statement};
    if (!node || !follow_calls(&search) || !search.instances.count) {
        search.instances.count = 0;
        PUSH(unit->arena, &search.instances, *statement);
    }
    return search.instances;
}
