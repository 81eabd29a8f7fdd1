/* Follows an expression down to the variables that it reads, and each of those back to the
 * expression that it is a copy of, for as long as nothing can have changed in between. */
#include "clang/formula.h"

#include "base/bits.h"
#include "clang/types.h"

#include <inttypes.h>

enum {
    STEP_LIMIT = 400 /* for one operand; past it, a value is unlike every other */
};

static Formula value_of(Evaluator *evaluator, const Node *node);
static Formula address_of(Evaluator *evaluator, const Node *node);

static Formula unique(Evaluator *evaluator, const Node *node)
{
    evaluator->is_stale = true;
    return (Formula){.root = format_text(evaluator->arena, "#%zu", node->position)};
}

static const char *spell(const Evaluator *evaluator, Formula value)
{
    return format_text(evaluator->arena, "(%s%s+%" PRIu64 ")", value.root ? value.root : "",
                       value.terms ? value.terms : "", value.offset);
}

static Formula add_term(const Evaluator *evaluator, Formula value, const char *term, int64_t scale)
{
    value.terms = format_text(evaluator->arena, "%s+%s*%" PRId64, value.terms ? value.terms : "",
                              term, scale);
    return value;
}

static CType type_of(const Evaluator *evaluator, const Node *node)
{
    return node_c_type(node, evaluator->unit->pointer_size);
}

static const char *declaration_root(const Evaluator *evaluator, const char *prefix, CXCursor cursor)
{
    CXCursor first = libclang.getCanonicalCursor(cursor);
    uintptr_t identity;
    memcpy(&identity, cursor_key(&first).start, sizeof identity);
    return format_text(evaluator->arena, "%s%" PRIxPTR, prefix, identity);
}

static const char *asm_label(Arena *arena, CXCursor declaration)
{
    if (!libclang.Cursor_hasAttrs(declaration))
        return NULL;
    CXCursor label = cursor_child(declaration, CXCursor_AsmLabelAttr);
    return label.kind ? take_string(arena, libclang.getCursorSpelling(label)) : NULL;
}

static bool is_in_register(CXCursor declaration)
{
    return libclang.Cursor_getStorageClass(declaration) == CX_SC_Register;
}

const char *declared_register(Arena *arena, CXCursor declaration)
{
    return is_in_register(declaration) ? asm_label(arena, declaration) : NULL;
}

static const char *symbol_of(Arena *arena, CXCursor declaration)
{
    if (libclang.getCursorTLSKind(declaration) != CXTLS_None || is_in_register(declaration))
        return NULL;
    const char *label = asm_label(arena, declaration);
    const char *name = label ? label : take_string(arena, libclang.getCursorSpelling(declaration));
    /* The assembler would not take `operator()`. */
    return word_matches(text_of(name), "operator*") ? "operator" : name;
}

static Formula address_of_declaration(Evaluator *evaluator, CXCursor declaration)
{
    Formula address = {.root = declaration_root(evaluator, "&", declaration)};
    bool is_variable =
        declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
    if (is_variable && type_is_reference(libclang.getCursorType(declaration)))
        return address;
    bool is_automatic = is_variable && libclang.Cursor_hasVarDeclGlobalStorage(declaration) != 1;
    address.storage = is_automatic ? STORAGE_AUTOMATIC : STORAGE_STATIC;
    address.symbol = is_automatic ? NULL : symbol_of(evaluator->arena, declaration);
    return address;
}

/* In bits; negative if unknown. libclang checks the whole record each time that it is asked. */
static int64_t field_offset(Evaluator *evaluator, const Node *base, CXCursor field)
{
    Unit *unit = evaluator->unit;
    CXType record =
        base ? node_type(base) : libclang.getCursorType(libclang.getCursorSemanticParent(field));
    if (base && node_is_pointer(base))
        record = record.kind == CXType_Pointer ? libclang.getPointeeType(record)
                                               : libclang.getArrayElementType(record);
    const char *key =
        format_text(unit->arena, "%s%s", declaration_root(evaluator, "", field),
                    declaration_root(evaluator, " ", libclang.getTypeDeclaration(record)));
    void **slot = map_slot(unit->arena, &unit->field_offsets, text_of(key));
    if (!*slot) {
        const char *name = take_string(unit->arena, libclang.getCursorSpelling(field));
        int64_t offset = libclang.Type_getOffsetOf(record, name);
        *slot = arena_copy(unit->arena, &offset, 1, sizeof offset);
    }
    return *(const int64_t *)*slot;
}

static Formula load(Evaluator *evaluator, const Node *node, Formula address)
{
    if (libclang.isVolatileQualifiedType(node_type(node)))
        return (Formula){unique(evaluator, node).root, .provider = PROVIDER_VOLATILE_READ};
    evaluator->is_stale |= flow_may_change(evaluator->flow, NULL, evaluator->window);
    return (Formula){.root = format_text(evaluator->arena, "[%s:%" PRIu64 "]",
                                         spell(evaluator, address), type_of(evaluator, node).size)};
}

/* As opposed to one of a base class, whose offset libclang does not give. */
static bool is_own_field(const Evaluator *evaluator, CXCursor field)
{
    CXCursor record = libclang.getCursorSemanticParent(field);
    CXCursor owner = libclang.getCursorSemanticParent(evaluator->flow->tree.items[0]->cursor);
    return text_equal(cursor_key(&record), cursor_key(&owner));
}

static Formula address_of_member(Evaluator *evaluator, const Node *node)
{
    CXCursor field = libclang.getCursorReferenced(node->cursor);
    if (field.kind != CXCursor_FieldDecl)
        return field.kind == CXCursor_VarDecl ? address_of_declaration(evaluator, field)
                                              : unique(evaluator, node);
    const Node *base = node->last && libclang.isExpression(node->last->kind) ? node->last : NULL;
    Formula address = {.root = "this"};
    if (base)
        address = node_is_pointer(base) ? value_of(evaluator, base) : address_of(evaluator, base);
    else if (!is_own_field(evaluator, field))
        address =
            add_term(evaluator, address,
                     declaration_root(evaluator, ":", libclang.getCursorSemanticParent(field)), 1);
    int64_t bits = field_offset(evaluator, base, field);
    if (bits < 0 || libclang.Cursor_isBitField(field))
        address = add_term(evaluator, address, declaration_root(evaluator, ".", field), 1);
    else
        address.offset += (uint64_t)bits / 8;
    return type_is_reference(libclang.getCursorType(field)) ? load(evaluator, node, address)
                                                            : address;
}

/* `left` plus or minus `right`, either of which may be the pointer. */
static Formula sum(Evaluator *evaluator, const Node *left, const Node *right, int64_t sign)
{
    if (node_is_pointer(right))
        return sum(evaluator, right, left, sign);
    Formula base = value_of(evaluator, left);
    Formula index = value_of(evaluator, right);
    bool is_scaled = node_is_pointer(left);
    if (!is_scaled && sign > 0 && !base.is_pointer &&
        (index.is_pointer || formula_is_constant(base))) {
        Formula other = base;
        base = index;
        index = other;
    }
    int64_t stride = is_scaled ? node_stride(left) : 1;
    if (formula_is_constant(index) && (stride >= 0 || !index.offset)) {
        base.offset += index.offset * (uint64_t)stride * (uint64_t)sign;
        return base;
    }
    if (stride < 0)
        index = unique(evaluator, right);
    if (base.is_pointer && base.root && !index.is_pointer)
        return add_term(evaluator, base, spell(evaluator, index), stride * sign);
    /* An integer that is cast to a pointer may be the index, and the other side the pointer. */
    base = add_term(evaluator, base, spell(evaluator, index), stride * sign);
    return (Formula){.root = spell(evaluator, base)};
}

/* C++ converts a class to its base implicitly, and libclang does not say by how much that moves. */
static Formula through_base(Evaluator *evaluator, const Node *cast, Formula address)
{
    CXCursor records[2];
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        CXType type = node_type(i ? cast : cast->last);
        type = type.kind == CXType_Pointer ? libclang.getPointeeType(type) : type;
        if (type.kind != CXType_Record || !node_is_implicit_cast(cast))
            return address;
        records[i] = libclang.getTypeDeclaration(type);
    }
    if (text_equal(cursor_key(&records[0]), cursor_key(&records[1])))
        return address;
    return add_term(evaluator, address, declaration_root(evaluator, ":", records[1]), 1);
}

static Formula address_of(Evaluator *evaluator, const Node *node)
{
    if (++evaluator->steps > STEP_LIMIT)
        return unique(evaluator, node);
    if (node->kind == CXCursor_ParenExpr || node_is_cast(node))
        return through_base(evaluator, node, address_of(evaluator, node->last));
    if (node->kind == CXCursor_DeclRefExpr)
        return address_of_declaration(evaluator, libclang.getCursorReferenced(node->cursor));
    if (node->kind == CXCursor_MemberRefExpr)
        return address_of_member(evaluator, node);
    if (node_is_dereference(node))
        return value_of(evaluator, node->last);
    if (node->kind == CXCursor_ArraySubscriptExpr && node->child_count == 2) {
        if (node_is_pointer(node->first) != node_is_pointer(node->last))
            return sum(evaluator, node->first, node->last, 1);
        /* An element of a vector. */
        return add_term(evaluator, address_of(evaluator, node->first),
                        spell(evaluator, value_of(evaluator, node->last)), 1);
    }
    if (node->kind == CXCursor_StringLiteral)
        return (Formula){
            .root = take_string(evaluator->arena, libclang.getCursorSpelling(node->cursor)),
            .storage = STORAGE_STATIC,
            .symbol = ".LC0"};
    return unique(evaluator, node);
}

static Formula value_of_variable(Evaluator *evaluator, const Node *node, const Variable *variable)
{
    const DataFlow *flow = evaluator->flow;
    Window outer = evaluator->window;
    bool was_stale = evaluator->is_stale || flow_may_change(flow, variable, outer);
    Formula value = {.root = declaration_root(evaluator, "", variable->declaration->cursor)};
    if (flow_keeps_argument(variable))
        value.provider = PROVIDER_CALLER;
    const Node *source =
        was_stale && outer.end
            ? NULL
            : flow_definition(flow, variable, evaluator->statement, &evaluator->window);
    if (source) {
        evaluator->is_stale = false;
        Formula copied = value_of(evaluator, source);
        value.is_pointer = copied.is_pointer;
        value.provider = copied.terms ? PROVIDER_UNKNOWN : copied.provider;
        if (!evaluator->is_stale)
            value = copied;
    }
    evaluator->window = outer;
    evaluator->is_stale = was_stale;
    return libclang.isVolatileQualifiedType(node_type(node)) ? unique(evaluator, node) : value;
}

static uint64_t wrap(uint64_t value, CType type)
{
    if (!type.size || type.size >= sizeof value)
        return value;
    unsigned bits = (unsigned)type.size * 8;
    return type.is_signed ? (uint64_t)sign_extend(value, bits) : value & low_bits(bits);
}

static Formula value_of_cast(Evaluator *evaluator, const Node *node)
{
    Formula value = value_of(evaluator, node->last);
    CType from = type_of(evaluator, node->last);
    CType to = type_of(evaluator, node);
    if (node_is_array(node->last))
        return value;
    bool are_numbers = from.class <= TYPE_POINTER && to.class <= TYPE_POINTER &&
                       (node_type(node).kind != CXType_Bool || from.size == to.size);
    bool keeps_pointer = value.is_pointer && to.size >= evaluator->unit->pointer_size;
    if (are_numbers && (from.size == to.size || keeps_pointer || formula_is_constant(value)))
        return through_base(evaluator, node, value);
    if (from.class == to.class && from.size == to.size)
        return value;
    return (Formula){.root = format_text(evaluator->arena, "%s as %d,%d,%" PRIu64,
                                         spell(evaluator, value), from.is_signed,
                                         are_numbers ? 0 : (int)node_type(node).kind, to.size),
                     .provider = value.terms ? PROVIDER_UNKNOWN : value.provider};
}

/* An operator that has no side effect, applied to the node's children. */
static Formula apply(Evaluator *evaluator, const Node *node, int operation)
{
    Buffer root = {.arena = evaluator->arena};
    buffer_format(&root, "%d.%d", node->kind, operation);
    for (const Node *child = node->first; child; child = child->next)
        buffer_format(&root, " %d%s", type_of(evaluator, child).is_signed,
                      spell(evaluator, value_of(evaluator, child)));
    return (Formula){.root = buffer_text(&root).start};
}

static Formula value_of_binary(Evaluator *evaluator, const Node *node)
{
    enum CXBinaryOperatorKind operation = libclang.getCursorBinaryOperatorKind(node->cursor);
    bool is_sum = operation == CXBinaryOperator_Add ||
                  (operation == CXBinaryOperator_Sub && !node_is_pointer(node->last));
    if (is_sum && type_of(evaluator, node).class <= TYPE_POINTER)
        return sum(evaluator, node->first, node->last, operation == CXBinaryOperator_Add ? 1 : -1);
    if (operation < CXBinaryOperator_Mul || operation > CXBinaryOperator_LOr)
        return unique(evaluator, node);
    return apply(evaluator, node, (int)operation);
}

static Formula value_of_unary(Evaluator *evaluator, const Node *node)
{
    enum CXUnaryOperatorKind operation = libclang.getCursorUnaryOperatorKind(node->cursor);
    if (operation == CXUnaryOperator_AddrOf)
        return address_of(evaluator, node->last);
    if (operation == CXUnaryOperator_Extension || operation == CXUnaryOperator_Plus)
        return value_of(evaluator, node->last);
    if (operation < CXUnaryOperator_Minus || operation > CXUnaryOperator_LNot)
        return unique(evaluator, node);
    return apply(evaluator, node, (int)operation);
}

static Formula value_of_kind(Evaluator *evaluator, const Node *node)
{
    const Variable *variable = flow_variable(evaluator->flow, node);
    if (node_is_array(node))
        return address_of(evaluator, node);
    if (variable)
        return value_of_variable(evaluator, node, variable);
    if (node_is_cast(node))
        return value_of_cast(evaluator, node);
    if (node->kind == CXCursor_ParenExpr)
        return value_of(evaluator, node->last);
    if (node_is_lvalue(node))
        return load(evaluator, node, address_of(evaluator, node));
    switch (node->kind) {
    case CXCursor_BinaryOperator:
        return value_of_binary(evaluator, node);
    case CXCursor_UnaryOperator:
        return value_of_unary(evaluator, node);
    case CXCursor_ConditionalOperator:
        return apply(evaluator, node, 0);
    case CXCursor_CXXThisExpr:
        return (Formula){.root = "this"};
    case CXCursor_CXXNullPtrLiteralExpr:
        return (Formula){0};
    case CXCursor_AddrLabelExpr:
        return (Formula){.root = unique(evaluator, node).root, .symbol = ".L0"};
    default:
        return unique(evaluator, node);
    }
}

static Formula value_of(Evaluator *evaluator, const Node *node)
{
    if (++evaluator->steps > STEP_LIMIT)
        return unique(evaluator, node);
    int64_t constant;
    Formula value = node_constant(node, &constant) ? (Formula){.offset = (uint64_t)constant}
                                                   : value_of_kind(evaluator, node);
    value.is_pointer |= node_is_pointer(node);
    if (formula_is_constant(value) && !node_is_array(node))
        value.offset = wrap(value.offset, type_of(evaluator, node));
    return value;
}

Formula formula_value(Evaluator *evaluator, const Node *node)
{
    evaluator->steps = 0;
    return value_of(evaluator, node);
}

Formula formula_address(Evaluator *evaluator, const Node *node)
{
    evaluator->steps = 0;
    return address_of(evaluator, node);
}
