#include "clang/msvc_scope.h"

#include "clang/types.h"

#include <limits.h>

enum {
    STACK_SLOT_SIZE = 4,
    FASTCALL_REGISTER_COUNT = 2,
    FIRST_ARGUMENT_OFFSET = 8, /* past the saved frame pointer and the return address */
};

typedef ARRAY(CXCursor) Cursors;

static bool is_tag(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassDecl || kind == CXCursor_EnumDecl;
}

static bool is_nameable(enum CXCursorKind kind)
{
    return is_tag(kind) || kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl ||
           kind == CXCursor_FunctionDecl || kind == CXCursor_EnumConstantDecl ||
           kind == CXCursor_TypedefDecl || kind == CXCursor_TypeAliasDecl ||
           kind == CXCursor_FieldDecl;
}

static const char *name_of(const Unit *unit, CXCursor cursor)
{
    return take_string(unit->arena, libclang.getCursorSpelling(cursor));
}

static enum CXChildVisitResult add_to_index(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    MsvcIndex *index = data;
    Arena *arena = index->unit->arena;
    if (is_nameable(cursor.kind)) {
        void **slot = map_slot(arena, &index->by_name, text_of(name_of(index->unit, cursor)));
        Cursors *cursors = *slot = *slot ? *slot : NEW(arena, Cursors);
        PUSH(arena, cursors, cursor);
    }
    if (is_tag(cursor.kind) || cursor.kind == CXCursor_Namespace ||
        cursor.kind == CXCursor_LinkageSpec)
        libclang.visitChildren(cursor, add_to_index, index);
    return CXChildVisit_Continue;
}

static bool is_same(CXCursor a, CXCursor b)
{
    a = libclang.getCanonicalCursor(a);
    b = libclang.getCanonicalCursor(b);
    return text_equal(cursor_key(&a), cursor_key(&b));
}

static uint32_t record_number(MsvcIndex *index, CXCursor record)
{
    Arena *arena = index->unit->arena;
    CXCursor *kept = NEW(arena, CXCursor);
    *kept = libclang.getCanonicalCursor(record);
    void **slot = map_slot(arena, &index->records, cursor_key(kept));
    if (!*slot)
        *slot = arena_copy(arena, &(uint32_t){(uint32_t)index->records.count}, 1, sizeof(uint32_t));
    return *(uint32_t *)*slot;
}

CType msvc_type(const Unit *unit, CXType type)
{
    type = libclang.getCanonicalType(type);
    if (type.kind == CXType_Pointer || type_is_reference(type))
        return (CType){.class = TYPE_POINTER, .size = unit->pointer_size};
    return type_as_c_type(type);
}

/* The bytes that the first `count` arguments of a function of this type take on the stack. */
static uint32_t stack_bytes(const Unit *unit, CXType function, int count)
{
    enum CXCallingConv convention = libclang.getFunctionTypeCallingConv(function);
    size_t registers = convention == CXCallingConv_X86FastCall   ? FASTCALL_REGISTER_COUNT
                       : convention == CXCallingConv_X86ThisCall ? 1
                                                                 : 0;
    uint64_t slots = 0;
    for (int i = 0; i < count; i++) {
        CType type =
            msvc_type(unit, libclang.getArgType(libclang.getCanonicalType(function), (unsigned)i));
        if (registers && type.size <= STACK_SLOT_SIZE &&
            (type.class == TYPE_INTEGER || type.class == TYPE_POINTER))
            registers--;
        else
            slots += (type.size + STACK_SLOT_SIZE - 1) / STACK_SLOT_SIZE;
    }
    return (uint32_t)(slots * STACK_SLOT_SIZE);
}

static uint32_t popped_bytes(const Unit *unit, CXType function)
{
    enum CXCallingConv convention = libclang.getFunctionTypeCallingConv(function);
    bool pops = convention == CXCallingConv_X86StdCall || convention == CXCallingConv_X86FastCall ||
                convention == CXCallingConv_X86ThisCall;
    return pops ? stack_bytes(unit, function, libclang.getNumArgTypes(function)) : 0;
}

/* In a naked function, MSVC takes it that the usual frame has been set up. */
static void place_parameter(const Unit *unit, CXCursor parameter, MsvcDeclaration *declaration)
{
    CXCursor function = libclang.getCursorSemanticParent(parameter);
    CXType type = libclang.getCursorType(function);
    int index = 0;
    while (index < libclang.getNumArgTypes(type) &&
           !is_same(libclang.Cursor_getArgument(function, (unsigned)index), parameter))
        index++;
    uint32_t before = stack_bytes(unit, type, index);
    declaration->facts.value = FIRST_ARGUMENT_OFFSET + before;
    if (function.kind != CXCursor_FunctionDecl || stack_bytes(unit, type, index + 1) == before ||
        libclang.getCanonicalType(libclang.getCursorResultType(function)).kind == CXType_Record)
        declaration->obstacle = "has no sure place in the naked function's frame";
}

static bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

static void describe_type(MsvcIndex *index, CXCursor cursor, MsvcDeclaration *declaration)
{
    const Unit *unit = index->unit;
    MsvcName *facts = &declaration->facts;
    CXType type = libclang.getCanonicalType(libclang.getCursorType(cursor));
    CXType called = type.kind == CXType_Pointer ? libclang.getPointeeType(type) : type;
    facts->popped = popped_bytes(unit, called);
    /* libclang shows a parameter's type as it was declared. */
    if (cursor.kind == CXCursor_FunctionDecl ||
        (cursor.kind == CXCursor_ParmDecl &&
         (is_array(type) || type.kind == CXType_FunctionProto))) {
        facts->type = (CType){.class = TYPE_POINTER, .size = unit->pointer_size};
        return;
    }
    if (type_is_reference(type) && cursor.kind != CXCursor_FieldDecl)
        declaration->obstacle = "is a reference, whose own storage GNU C cannot name";
    else if (libclang.Type_getSizeOf(type) == CXTypeLayoutError_Dependent)
        declaration->obstacle = "has a type that depends on a template's arguments";
    facts->type = msvc_type(unit, type);
    facts->is_const = libclang.isConstQualifiedType(type);
    while (is_array(type)) {
        type = libclang.getCanonicalType(libclang.getArrayElementType(type));
        facts->element_size = msvc_type(unit, type).size;
        facts->is_const |= libclang.isConstQualifiedType(type);
    }
    if (type.kind == CXType_Record)
        declaration->record = record_number(index, libclang.getTypeDeclaration(type));
}

/* Unlike Clang, GCC does not mangle a static function in `extern "C"`. */
static const char *symbol_of(const Unit *unit, CXCursor cursor, const char *name)
{
    if (unit->job->toolchain->is_gcc && cursor.kind == CXCursor_FunctionDecl &&
        libclang.Cursor_getStorageClass(cursor) == CX_SC_Static &&
        libclang.getCursorSemanticParent(cursor).kind == CXCursor_LinkageSpec)
        return NULL;
    const char *symbol = take_string(unit->arena, libclang.Cursor_getMangling(cursor));
    return *symbol && strcmp(symbol, name) != 0 ? symbol : NULL;
}

static bool never_returns(const Unit *unit, CXCursor function)
{
    CXString type = libclang.getTypeSpelling(libclang.getCursorType(function));
    return word_matches(text_of(take_string(unit->arena, type)), "*__attribute__((noreturn))");
}

static void describe_variable(const Unit *unit, CXCursor cursor, const MsvcRun *run,
                              MsvcDeclaration *declaration)
{
    MsvcName *facts = &declaration->facts;
    facts->kind = MSVC_VARIABLE;
    if (libclang.Cursor_hasVarDeclGlobalStorage(cursor) != 1) {
        facts->storage = STORAGE_AUTOMATIC;
        if (run->origin.kind == STATEMENT_NAKED && cursor.kind == CXCursor_ParmDecl)
            place_parameter(unit, cursor, declaration);
    } else if (libclang.getCursorTLSKind(cursor) == CXTLS_None) {
        facts->storage = STORAGE_STATIC;
        if (!declaration->obstacle)
            facts->symbol = symbol_of(unit, cursor, declaration->name);
        if (run->origin.kind == STATEMENT_NAKED &&
            libclang.Cursor_getStorageClass(cursor) == CX_SC_Static &&
            libclang.getCursorSemanticParent(cursor).kind == CXCursor_FunctionDecl)
            declaration->obstacle = "has no fixed symbol; define it outside the naked function";
    }
}

/* `owner` is the structure within which a field's offset counts. */
static MsvcDeclaration describe(MsvcIndex *index, CXCursor cursor, CXCursor owner,
                                const MsvcRun *run)
{
    const Unit *unit = index->unit;
    MsvcDeclaration declaration = {.name = name_of(unit, cursor), .facts.kind = MSVC_TYPE};
    MsvcName *facts = &declaration.facts;
    declaration.is_internal = libclang.getCursorLinkage(cursor) == CXLinkage_Internal;
    describe_type(index, cursor, &declaration);
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl) {
        describe_variable(unit, cursor, run, &declaration);
    } else if (cursor.kind == CXCursor_FunctionDecl) {
        facts->kind = MSVC_FUNCTION;
        facts->symbol = symbol_of(unit, cursor, declaration.name);
        facts->never_returns = never_returns(unit, cursor);
    } else if (cursor.kind == CXCursor_EnumConstantDecl) {
        facts->kind = MSVC_CONSTANT;
        facts->value = libclang.getEnumConstantDeclValue(cursor);
    } else if (cursor.kind == CXCursor_FieldDecl) {
        int64_t bits = libclang.Type_getOffsetOf(libclang.getCursorType(owner), declaration.name);
        facts->kind = MSVC_FIELD;
        facts->value = bits / CHAR_BIT;
        if (bits < 0 || libclang.Cursor_isBitField(cursor))
            declaration.obstacle = "has no offset in bytes";
    }
    return declaration;
}

/* Whether a declaration in the function is in scope at `place`. */
static bool is_visible(const Node *declaration, const Node *place)
{
    const Node *scope = declaration->parent;
    while (scope->parent && (scope->kind == CXCursor_DeclStmt || scope->kind == CXCursor_EnumDecl))
        scope = scope->parent;
    return node_holds(scope, place->position);
}

/* How many scopes out from the function a declaration is; INT_MAX if it is in none of them. */
static int distance(CXCursor declaration, CXCursor function)
{
    CXCursor home = libclang.getCursorSemanticParent(declaration);
    while (home.kind == CXCursor_LinkageSpec || home.kind == CXCursor_EnumDecl)
        home = libclang.getCursorSemanticParent(home);
    int steps = 0;
    for (CXCursor scope = function; !libclang.Cursor_isNull(scope); steps++) {
        if (is_same(scope, home))
            return steps;
        if (scope.kind == CXCursor_TranslationUnit)
            break;
        scope = libclang.getCursorSemanticParent(scope);
    }
    return INT_MAX;
}

/* The nearest wins, then an ordinary name over a tag, then the last. One in another namespace is
 * taken if there is no other, as a using-directive may have brought it in. */
static CXCursor find_outside(const Cursors *candidates, const Tree *tree, const Node *place,
                             bool *is_ambiguous)
{
    CXCursor best = {0};
    int64_t best_rank = INT64_MAX;
    EACH (const CXCursor, candidate, *candidates) {
        int steps = distance(*candidate, tree->items[0]->cursor);
        int64_t rank = (int64_t)steps * 2 + is_tag(candidate->kind);
        if (candidate->kind == CXCursor_FieldDecl
                ? steps == INT_MAX
                : libclang.isBeforeInTranslationUnit(cursor_start(place->cursor),
                                                     cursor_start(*candidate)))
            continue;
        if (rank > best_rank)
            continue;
        *is_ambiguous = rank == best_rank && (*is_ambiguous || !is_same(best, *candidate));
        best = *candidate;
        best_rank = rank;
    }
    return best;
}

/* A field of an anonymous member also belongs to the structure around that. */
static void add_field(MsvcIndex *index, CXCursor field, MsvcRun *run)
{
    CXCursor owner = field;
    do {
        owner = libclang.getCursorSemanticParent(owner);
        MsvcDeclaration declaration = describe(index, field, owner, run);
        declaration.owner = record_number(index, owner);
        PUSH(index->unit->arena, &run->declarations, declaration);
    } while (libclang.Cursor_isAnonymousRecordDecl(owner));
}

/* Adds the labels and the fields that the function declares, and gives its names in scope. */
static Map look_inside(MsvcIndex *index, const Tree *tree, const Node *place, MsvcRun *run)
{
    Arena *arena = index->unit->arena;
    Map locals = {0};
    for (size_t i = 1; i < tree->count; i++) {
        Node *node = tree->items[i];
        if (node->kind == CXCursor_LabelStmt) {
            const char *name = name_of(index->unit, node->cursor);
            PUSH(arena, &run->declarations,
                 (MsvcDeclaration){name, .facts = {MSVC_LABEL, .spelling = name}});
        } else if (node->kind == CXCursor_FieldDecl) {
            add_field(index, node->cursor, run);
        } else if (is_nameable(node->kind) && i < place->position && is_visible(node, place)) {
            void **slot = map_slot(arena, &locals, text_of(name_of(index->unit, node->cursor)));
            *slot = *slot && is_tag(node->kind) ? *slot : node;
        }
    }
    return locals;
}

void msvc_look_up(MsvcIndex *index, const Tree *tree, const Node *place, MsvcRun *run)
{
    static const Cursors none;
    if (!index->by_name.count)
        EACH (const CXCursor, cursor, index->unit->declarations)
            add_to_index(*cursor, *cursor, index);
    Map locals = look_inside(index, tree, place, run);
    EACH (const char *, word, run->words) {
        const Node *local = map_find(&locals, text_of(*word));
        const Cursors *others = map_find(&index->by_name, text_of(*word));
        others = others ? others : &none;
        bool is_ambiguous = false;
        CXCursor found = local ? local->cursor : find_outside(others, tree, place, &is_ambiguous);
        if (found.kind) {
            MsvcDeclaration declaration =
                describe(index, found, libclang.getCursorSemanticParent(found), run);
            if (is_ambiguous)
                declaration.obstacle = "has several declarations, and a block cannot choose one";
            PUSH(index->unit->arena, &run->declarations, declaration);
        }
        EACH (const CXCursor, other, *others)
            if (other->kind == CXCursor_FieldDecl)
                add_field(index, *other, run);
    }
}
