#include "clang/flow.h"

#include "base/search.h"
#include "clang/control.h"
#include "clang/types.h"

typedef enum Treatment {
    TREATMENT_NONE = 0,
    TREATMENT_READ = 1,
    TREATMENT_WRITE = 2,
    TREATMENT_ESCAPE = 4,
} Treatment;

static Variable *find_variable(const DataFlow *flow, const Node *reference)
{
    if (reference->kind != CXCursor_DeclRefExpr)
        return NULL;
    CXCursor declaration = libclang.getCursorReferenced(reference->cursor);
    return map_find(&flow->variables, cursor_key(&declaration));
}

const Variable *flow_variable(const DataFlow *flow, const Node *reference)
{
    return find_variable(flow, reference);
}

/* Whether the node is the target of an assignment, of ++ or --, or an asm output. */
static Treatment treatment_as_target(const Node *node)
{
    const Node *parent = node->parent;
    if (node->direction)
        return node->direction == '=' ? TREATMENT_WRITE : TREATMENT_READ | TREATMENT_WRITE;
    if (!parent || parent->first != node)
        return TREATMENT_NONE;
    if (parent->kind == CXCursor_BinaryOperator &&
        libclang.getCursorBinaryOperatorKind(parent->cursor) == CXBinaryOperator_Assign)
        return TREATMENT_WRITE;
    bool steps = parent->kind == CXCursor_UnaryOperator &&
                 libclang.getCursorUnaryOperatorKind(parent->cursor) <= CXUnaryOperator_PreDec;
    return steps || parent->kind == CXCursor_CompoundAssignOperator
               ? TREATMENT_READ | TREATMENT_WRITE
               : TREATMENT_NONE;
}

/* Climbs through parentheses and `.field`. Without a conversion, `->` has no variable below it. */
static const Node *whole_lvalue(const Node *node)
{
    while (node->parent->kind == CXCursor_ParenExpr ||
           (node->parent->kind == CXCursor_MemberRefExpr &&
            libclang.getCursorReferenced(node->parent->cursor).kind == CXCursor_FieldDecl))
        node = node->parent;
    return node;
}

static bool is_cast_to_void(const Node *node)
{
    return node_is_cast(node) && node_type(node).kind == CXType_Void;
}

static Treatment treatment_through_cast(const Node *lvalue, const Node *cast)
{
    const Node *outer = cast;
    while (node_is_cast(outer->parent) || outer->parent->kind == CXCursor_ParenExpr)
        outer = outer->parent;
    if (outer->direction)
        return TREATMENT_READ | TREATMENT_WRITE;
    if (outer->parent->kind == CXCursor_AsmStmt && node_is_dependent(lvalue))
        return TREATMENT_READ;
    if (is_cast_to_void(cast) || is_cast_to_void(cast->parent))
        return TREATMENT_NONE;
    /* A load drops qualifiers. A cast that keeps or adds one binds a reference. */
    CXType type = node_type(cast);
    bool binds = libclang.isConstQualifiedType(type) || libclang.isVolatileQualifiedType(type);
    bool loads = node_is_implicit_cast(cast) && !binds && !node_is_array(lvalue) &&
                 libclang.equalTypes(type, libclang.getUnqualifiedType(node_type(lvalue)));
    return loads ? TREATMENT_READ : TREATMENT_ESCAPE;
}

static const Node *initializer_of(const Node *declaration)
{
    CXCursor initializer = libclang.Cursor_getVarDeclInitializer(declaration->cursor);
    return declaration->last && !libclang.Cursor_isNull(initializer) ? declaration->last : NULL;
}

static Treatment treatment_of(const Node *reference)
{
    const Node *lvalue = whole_lvalue(reference);
    const Node *parent = lvalue->parent;
    Treatment treatment = treatment_as_target(lvalue);
    if (treatment)
        return treatment;
    /* In a template, no cast shows that what is returned is read. */
    if (parent->kind == CXCursor_AsmStmt || parent->kind == CXCursor_ReturnStmt)
        return TREATMENT_READ;
    /* A child of a cast or a declaration, other than its value, is in a typeof. */
    bool is_declaration = parent->kind == CXCursor_VarDecl || parent->kind == CXCursor_TypedefDecl;
    if (parent->kind == CXCursor_UnaryExpr || (node_is_cast(parent) && lvalue != parent->last) ||
        (is_declaration && lvalue != initializer_of(parent)))
        return TREATMENT_NONE;
    return node_is_cast(parent) ? treatment_through_cast(lvalue, parent) : TREATMENT_ESCAPE;
}

static bool has_cleanup(Arena *arena, const Node *variable)
{
    for (const Node *child = variable->first; child; child = child->next)
        if (child->kind == CXCursor_UnexposedAttr)
            return strstr(
                       take_string(arena, libclang.getCursorPrettyPrinted(variable->cursor, NULL)),
                       "cleanup(") != NULL;
    return false;
}

static void add_variable(DataFlow *flow, const Node *node, bool escapes)
{
    CXType type = libclang.getCanonicalType(libclang.getCursorType(node->cursor));
    if (libclang.Cursor_hasVarDeclGlobalStorage(node->cursor) == 1 || type_is_reference(type))
        return;
    void **slot = map_slot(flow->arena, &flow->variables, cursor_key(&node->cursor));
    Variable *variable = *slot = *slot ? *slot : NEW(flow->arena, Variable);
    variable->declaration = node;
    bool may_have_destructor = type.kind == CXType_Record && !libclang.isPODType(type);
    variable->escapes |= escapes || libclang.isVolatileQualifiedType(type) || may_have_destructor ||
                         has_cleanup(flow->arena, node);
    PUSH(flow->arena, &variable->writes, node->position);
}

static void add_reference(DataFlow *flow, const Node *node, const Node *lambda)
{
    Variable *variable = find_variable(flow, node);
    if (!variable)
        return;
    Treatment treatment = treatment_of(node);
    bool is_captured = lambda && !node_holds(lambda, variable->declaration->position);
    variable->escapes |= (treatment & TREATMENT_ESCAPE) || is_captured;
    const Node *user = whole_lvalue(node)->parent;
    if (user->kind == CXCursor_AsmStmt) {
        variable->has_several_placers |= variable->placer && variable->placer != user;
        variable->placer = user;
    }
    if (treatment & TREATMENT_READ)
        variable->last_read = node->position;
    if (treatment & TREATMENT_WRITE)
        PUSH(flow->arena, &variable->writes, node->position);
}

/* `label` is NULL for a jump forward. */
static void add_jump(DataFlow *flow, size_t from, const Node *label)
{
    if (label && label->position < flow->jumps_back_to)
        flow->jumps_back_to = label->position;
    if (label && from > flow->jumps_back_from)
        flow->jumps_back_from = from;
}

static void add_jumps(DataFlow *flow)
{
    Map labels = {0};
    const Node *first = NULL;
    for (size_t i = 1; i < flow->tree.count; i++) {
        Node *node = flow->tree.items[i];
        /* libclang does not show which labels an asm goto has. */
        if (node->kind == CXCursor_IndirectGotoStmt ||
            libclang.Cursor_isGCCAssemblyHasGoto(node->cursor))
            add_jump(flow, i, first);
        if (node->kind != CXCursor_LabelStmt && node->kind != CXCursor_LabelRef)
            continue;
        const char *name = take_string(flow->arena, libclang.getCursorSpelling(node->cursor));
        void **label = map_slot(flow->arena, &labels, text_of(name));
        /* Local labels may share a name. The earliest is the safe one to keep. */
        if (node->kind == CXCursor_LabelRef)
            add_jump(flow, i, *label);
        else if (!*label)
            *label = node;
        first = first ? first : *label;
    }
}

static bool may_store(const DataFlow *flow, const Node *node)
{
    if (node->kind == CXCursor_CallExpr || node->kind == CXCursor_AsmStmt ||
        node->kind == CXCursor_CXXNewExpr || node->kind == CXCursor_CXXDeleteExpr)
        return true;
    /* The atomic built-ins have no kind of their own. */
    if (node->kind == CXCursor_UnexposedExpr && node->child_count > 1)
        return true;
    if (!treatment_as_target(node))
        return false;
    const Variable *variable = find_variable(flow, node_as_written(node));
    return !variable || variable->escapes;
}

DataFlow flow_analyse(Arena *arena, Tree tree, bool is_partial)
{
    DataFlow flow = {.arena = arena, .tree = tree, .jumps_back_to = tree.count};
    flow.loops = NEW_ARRAY(arena, const Node *, tree.count);
    const Node **lambdas = NEW_ARRAY(arena, const Node *, tree.count);
    for (size_t i = 1; i < tree.count; i++) {
        const Node *node = tree.items[i];
        size_t above = node->parent->position;
        flow.loops[i] = control_is_loop(node) ? node : flow.loops[above];
        lambdas[i] = node->kind == CXCursor_LambdaExpr ? node : lambdas[above];
        if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl)
            add_variable(&flow, node, is_partial);
        else if (node->kind == CXCursor_DeclRefExpr)
            add_reference(&flow, node, lambdas[i]);
        else if (node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
                 node->kind == CXCursor_DefaultStmt)
            PUSH(arena, &flow.entries, i);
    }
    for (size_t i = 1; i < tree.count; i++)
        if (may_store(&flow, tree.items[i]))
            PUSH(arena, &flow.stores, i);
    add_jumps(&flow);
    return flow;
}

/* The outermost loop around `inner` whose body does not hold `outside`, or else `inner`. */
static const Node *repeating_part(const DataFlow *flow, const Node *inner, size_t outside)
{
    for (const Node *loop = flow->loops[inner->position]; loop;
         loop = flow->loops[loop->parent->position]) {
        if (node_holds(loop->kind == CXCursor_DoStmt ? loop->first : loop->last, outside))
            break;
        inner = loop;
    }
    return inner;
}

bool flow_is_unused_after(const DataFlow *flow, const Variable *variable, const Node *statement)
{
    size_t declared = variable->declaration->position;
    const Node *repeated = repeating_part(flow, statement, declared);
    size_t earliest = repeated == statement ? statement->end : repeated->position;
    if (flow->jumps_back_from >= repeated->position && flow->jumps_back_to < earliest) {
        const Node *label = flow->tree.items[flow->jumps_back_to];
        earliest = repeating_part(flow, label, declared)->position;
    }
    return !variable->escapes && (!variable->last_read || variable->last_read < earliest);
}

static size_t count_below(const Positions *positions, size_t limit)
{
    size_t count;
    COUNT_WHILE(count, positions->count, positions->items[count] < limit);
    return count;
}

bool flow_keeps_argument(const Variable *variable)
{
    return variable->declaration->kind == CXCursor_ParmDecl && !variable->escapes &&
           variable->writes.count == 1;
}

bool flow_is_unassigned_before(const Variable *variable, const Node *statement)
{
    CXType type = libclang.getCursorType(variable->declaration->cursor);
    return variable->declaration->kind == CXCursor_VarDecl &&
           (!variable->escapes || libclang.isVolatileQualifiedType(type)) &&
           !initializer_of(variable->declaration) &&
           count_below(&variable->writes, statement->position) == 1;
}

static bool any_within(const Positions *positions, Window window)
{
    return count_below(positions, window.begin) < count_below(positions, window.end);
}

bool flow_may_change(const DataFlow *flow, const Variable *variable, Window window)
{
    return (variable && any_within(&variable->writes, window)) ||
           ((!variable || variable->escapes) && any_within(&flow->stores, window));
}

/* If a write is a whole statement that sets the whole variable, gives the statement and value. */
static const Node *assigned_value(const Node *write, const Node **whole)
{
    if (write->kind == CXCursor_VarDecl) {
        *whole = write->parent;
        return initializer_of(write);
    }
    while (write->parent->kind == CXCursor_ParenExpr)
        write = write->parent;
    *whole = write->parent;
    return !write->direction && treatment_as_target(write) == TREATMENT_WRITE ? write->next : NULL;
}

const Node *flow_definition(const DataFlow *flow, const Variable *variable, const Node *statement,
                            Window *window)
{
    size_t earlier = count_below(&variable->writes, statement->position);
    if (variable->escapes || !earlier)
        return NULL;
    const Node *write = flow->tree.items[variable->writes.items[earlier - 1]];
    const Node *whole = NULL;
    const Node *value = assigned_value(write, &whole);
    if (!value || !whole->parent || whole->parent->kind != CXCursor_CompoundStmt ||
        !node_holds(whole->parent, statement->position) || whole->end > statement->position)
        return NULL;
    const Node *repeated = repeating_part(flow, statement, write->position);
    *window =
        (Window){write->position, repeated == statement ? statement->position : repeated->end};
    Window after = {value->end, window->end};
    bool is_sure = !any_within(&flow->entries, after) && !any_within(&variable->writes, after);
    return is_sure ? value : NULL;
}
