#include "clang/types.h"

CXType node_type(const Node *node)
{
    CXType type = libclang.getCanonicalType(libclang.getCursorType(node->cursor));
    return type.kind == CXType_Atomic ? libclang.Type_getValueType(type) : type;
}

bool type_is_reference(CXType type)
{
    enum CXTypeKind kind = libclang.getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

static bool is_function(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

static bool decays(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray || is_function(type);
}

/* libclang shows a parameter's type as it was declared, in every expression made from it. */
bool node_is_array(const Node *node)
{
    if (!decays(node_type(node)))
        return false;
    switch (node->kind) {
    case CXCursor_ParenExpr:
        return node_is_array(node->last);
    case CXCursor_DeclRefExpr:
        return libclang.getCursorReferenced(node->cursor).kind != CXCursor_ParmDecl ||
               type_is_reference(
                   libclang.getCursorType(libclang.getCursorReferenced(node->cursor)));
    case CXCursor_UnaryOperator:
        return libclang.getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Deref;
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_StringLiteral:
    case CXCursor_CompoundLiteralExpr:
        return true;
    default:
        return node_is_cast(node) && !node_is_implicit_cast(node) && node_is_array(node->last);
    }
}

bool node_is_pointer(const Node *node)
{
    CXType type = node_type(node);
    return type.kind == CXType_Pointer || type.kind == CXType_NullPtr || decays(type);
}

static int64_t size_of(CXType type)
{
    /* GNU C steps over void a byte at a time. */
    return type.kind == CXType_Void ? 1 : libclang.Type_getSizeOf(type);
}

int64_t node_stride(const Node *node)
{
    CXType type = node_type(node);
    if (is_function(type))
        return 1;
    return size_of(decays(type) ? libclang.getArrayElementType(type)
                                : libclang.getPointeeType(type));
}

static TypeClass class_of(CXType type)
{
    switch (type.kind) {
    case CXType_Half:
    case CXType_Float16:
    case CXType_BFloat16:
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
        return TYPE_FLOAT;
    case CXType_Vector:
    case CXType_ExtVector:
        return TYPE_VECTOR;
    default:
        return type.kind >= CXType_Bool && type.kind <= CXType_Int128 ? TYPE_INTEGER
                                                                      : TYPE_AGGREGATE;
    }
}

CType node_c_type(const Node *node, unsigned pointer_size)
{
    CXType type = node_type(node);
    if (node_is_pointer(node) && (!node_is_array(node) || is_function(type)))
        return (CType){.class = TYPE_POINTER, .size = pointer_size};
    return type_as_c_type(type);
}

CType type_as_c_type(CXType type)
{
    if (type.kind == CXType_Enum)
        type = libclang.getCanonicalType(
            libclang.getEnumDeclIntegerType(libclang.getTypeDeclaration(type)));
    int64_t size = libclang.Type_getSizeOf(type);
    return (CType){.class = class_of(type),
                   .is_signed = type.kind >= CXType_Char_S && type.kind <= CXType_Int128,
                   .size = size > 0 ? (uint64_t)size : 0};
}

bool node_is_dependent(const Node *node)
{
    CXType type = node_type(node);
    return type.kind != CXType_Pointer &&
           libclang.Type_getSizeOf(type) == CXTypeLayoutError_Dependent;
}

const Node *node_without_fields(const Node *node)
{
    while (node->kind == CXCursor_MemberRefExpr && node->last && !node_is_pointer(node->last))
        node = node_as_written(node->last);
    return node;
}

bool node_is_dereference(const Node *node)
{
    return node->kind == CXCursor_UnaryOperator &&
           libclang.getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Deref;
}

bool node_is_lvalue(const Node *node)
{
    node = node_as_written(node);
    if (node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_MemberRefExpr) {
        enum CXCursorKind kind = libclang.getCursorReferenced(node->cursor).kind;
        return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl || kind == CXCursor_FieldDecl;
    }
    if (node->kind == CXCursor_CallExpr)
        return type_is_reference(
            libclang.getCursorResultType(libclang.getCursorReferenced(node->cursor)));
    return node_is_dereference(node) || node->kind == CXCursor_ArraySubscriptExpr ||
           node->kind == CXCursor_StringLiteral || node->kind == CXCursor_CompoundLiteralExpr;
}
