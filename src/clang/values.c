/* The facts about each operand: its type, its value or address as a formula, and what becomes of
 * its variable before and after the statement. */
#include "clang/values.h"

#include "clang/formula.h"
#include "clang/types.h"

/* Roots are numbered in the order met, so that like statements get like numbers. */
static CAddress number_address(Arena *arena, Map *roots, Formula value)
{
    void **slot = map_slot(arena, roots, text_of(value.root ? value.root : ""));
    if (!*slot) {
        uint32_t number = (uint32_t)roots->count;
        *slot = arena_copy(arena, &number, 1, sizeof number);
    }
    return (CAddress){.root = *(const uint32_t *)*slot,
                      .is_exact = !value.terms,
                      .offset = value.terms ? 0 : (int64_t)value.offset};
}

/* What is under parentheses and casts that keep the size: GCC sees through both. */
static const Node *under_casts(const Evaluator *evaluator, const Node *node)
{
    unsigned pointer_size = evaluator->unit->pointer_size;
    for (node = node_as_written(node); node_is_cast(node);) {
        const Node *inner = node_as_written(node->last);
        if (node_is_array(inner) ||
            node_c_type(inner, pointer_size).size != node_c_type(node, pointer_size).size)
            break;
        node = inner;
    }
    return node;
}

/* The local variable that an lvalue is, or is a field of. */
static const Variable *holder_of(const Evaluator *evaluator, const Node *node)
{
    return flow_variable(evaluator->flow, node_without_fields(node));
}

static bool is_discarded(const Evaluator *evaluator, const Node *node)
{
    const Variable *variable = holder_of(evaluator, node);
    return variable && flow_is_unused_after(evaluator->flow, variable, evaluator->statement);
}

/* A constant record is left out, since a member may be mutable or volatile. */
static bool is_unshared(const Evaluator *evaluator, const Node *node)
{
    if (node->kind != CXCursor_DeclRefExpr)
        return false;
    const Variable *variable = flow_variable(evaluator->flow, node);
    if (variable && !variable->escapes)
        return true;
    CXType type = libclang.getCanonicalType(
        libclang.getCursorType(libclang.getCursorReferenced(node->cursor)));
    bool is_constant =
        libclang.isConstQualifiedType(type) && !libclang.isVolatileQualifiedType(type);
    while (type.kind == CXType_ConstantArray)
        type = libclang.getArrayElementType(type);
    return is_constant && type.kind != CXType_Record;
}

/* What decides how an operand can be given another direction. */
static void describe_changes(const Evaluator *evaluator, const Node *expression, CValue *facts)
{
    const Node *written = node_as_written(expression);
    CXType type = libclang.getCanonicalType(libclang.getCursorType(written->cursor));
    bool is_bit_field = written->kind == CXCursor_MemberRefExpr &&
                        libclang.Cursor_isBitField(libclang.getCursorReferenced(written->cursor));
    facts->is_const = libclang.isConstQualifiedType(type);
    facts->is_plain = !facts->is_const && !libclang.isVolatileQualifiedType(type) &&
                      type.kind != CXType_Atomic && !node_is_array(written) && !is_bit_field;
    facts->is_spent = !expression->direction && facts->is_plain &&
                      written->kind == CXCursor_DeclRefExpr && is_discarded(evaluator, written);
    const Variable *holder = holder_of(evaluator, under_casts(evaluator, written));
    facts->is_unassigned = expression->direction == '=' && holder &&
                           flow_is_unassigned_before(holder, evaluator->statement);
}

static void describe(Evaluator *evaluator, Map *roots, const Node *expression,
                     StatementOperand *operand)
{
    const Node *written = node_as_written(expression);
    const Node *bare = under_casts(evaluator, written);
    CValue *facts = &operand->value;
    /* An array becomes a pointer unless its constraint allows only memory. */
    bool has_decayed = node_is_array(written) && !node_is_array(expression);
    facts->type = node_c_type(has_decayed ? expression : written, evaluator->unit->pointer_size);
    facts->is_dependent = node_is_dependent(written);
    facts->is_lvalue = expression->direction || (node_is_lvalue(bare) && !has_decayed);
    facts->is_discarded = expression->direction && is_discarded(evaluator, bare);
    describe_changes(evaluator, expression, facts);
    facts->is_unshared =
        facts->is_lvalue && strpbrk(operand->constraint, "mogVX") && is_unshared(evaluator, bare);
    const Variable *holder = facts->is_unshared ? holder_of(evaluator, bare) : NULL;
    facts->may_be_lent = holder && holder->has_several_placers;
    if (bare->kind == CXCursor_DeclRefExpr)
        operand->register_name =
            declared_register(evaluator->arena, libclang.getCursorReferenced(bare->cursor));
    if (facts->is_lvalue) {
        Formula object = formula_address(evaluator, bare);
        facts->object = number_address(evaluator->arena, roots, object);
        facts->storage = object.storage;
    }
    facts->is_pointer = node_is_pointer(written);
    if (!facts->is_pointer && !facts->is_dependent && facts->type.class != TYPE_INTEGER)
        return;
    Formula value = formula_value(evaluator, written);
    facts->pointee = number_address(evaluator->arena, roots, value);
    /* What an `=` output held before is not passed in. */
    if (expression->direction == '=')
        return;
    facts->is_pointer = value.is_pointer;
    facts->is_constant = formula_is_constant(value);
    facts->provider = value.terms ? PROVIDER_UNKNOWN : value.provider;
    facts->symbol = value.terms ? NULL : value.symbol;
    facts->constant = facts->is_constant || facts->symbol ? (int64_t)value.offset : 0;
}

void values_describe(Unit *unit, const DataFlow *flow, const Node *node, Statement *statement)
{
    Evaluator evaluator = {.arena = flow->arena, .unit = unit, .flow = flow, .statement = node};
    Map roots = {0};
    const Node *expression = node->first;
    for (size_t i = 0; i < statement->operands.count && expression; i++) {
        describe(&evaluator, &roots, expression, &statement->operands.items[i]);
        expression = expression->next;
    }
}
