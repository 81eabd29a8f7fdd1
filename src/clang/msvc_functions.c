#include "clang/msvc_functions.h"

#include "clang/attributes.h"
#include "clang/msvc_sites.h"
#include "clang/statements.h"

typedef struct Finder {
    MsvcIndex index;
    const Words *pragmas;
    Map seen; /* an instantiation starts where its template does */
    MsvcFunctions functions;
    bool has_target_attribute;
} Finder;

static enum CXChildVisitResult stop_at_mask(CXCursor cursor, CXCursor parent, CXClientData unit)
{
    (void)parent;
    return is_msvc_mask(unit, cursor) ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool is_word_of(const MsvcFunction *function, Text word)
{
    EACH (const MsvcSite, site, function->sites)
        EACH (const MsvcRun, run, site->runs)
            EACH (const char *, other, run->words)
                if (text_is(word, *other))
                    return true;
    return false;
}

/* C may jump to a label in a block, which Clang has not seen. C in a naked function is reported
 * with its blocks. */
static void excuse_errors(Unit *unit, CXCursor cursor, MsvcFunction *function)
{
    CXSourceRange extent = libclang.getCursorExtent(cursor);
    Location begin = unit_used(unit, libclang.getRangeStart(extent));
    Location end = unit_used(unit, libclang.getRangeEnd(extent));
    EACH (Error, error, unit->errors) {
        Text rest = text_of(error->message);
        if (error->used < begin || error->used > end)
            continue;
        error->is_excused |= strstr(rest.start, "in naked function") != NULL;
        if (!text_strip_prefix(&rest, "use of undeclared label '"))
            continue;
        Text label = text_split(&rest, '\'');
        if (!is_word_of(function, label))
            continue;
        error->is_excused = true;
        PUSH(unit->arena, &function->gotos, text_copy(unit->arena, label));
    }
}

static bool has_code(const Tree *tree)
{
    for (const Node *node = tree->items[0]->last->first; node; node = node->next)
        if (node->kind != CXCursor_NullStmt)
            return true;
    return false;
}

static uint32_t end_offset(Unit *unit, CXCursor cursor, const MsvcSite *site)
{
    Location end = unit_used(unit, libclang.getRangeEnd(libclang.getCursorExtent(cursor)));
    const Passage *file = sources_passage(&unit->worker->sources, end);
    if (cursor.kind != CXCursor_FunctionDecl || !file || end < file->start + site->end ||
        unit_place(unit, (Span){end - 1, end}).file != site->place.file)
        return 0;
    return file->text.start[end - file->start - 1] == '}' ? end - file->start : 0;
}

static void add_function(Finder *finder, CXCursor cursor)
{
    Unit *unit = finder->index.unit;
    CXSourceLocation start = libclang.getCursorLocation(cursor);
    if (libclang.Location_isInSystemHeader(start) &&
        !libclang.visitChildren(cursor, stop_at_mask, unit))
        return;
    if (!finder->pragmas)
        finder->pragmas = attributes_read_pragmas(unit);
    Attributes attributes = attributes_of(unit, finder->pragmas, cursor);
    finder->has_target_attribute |= attributes.target.count != 0;
    if (!libclang.visitChildren(cursor, stop_at_mask, unit) ||
        !set_add(unit->arena, &finder->seen,
                 (Text){(const char *)&start.int_data, sizeof start.int_data}))
        return;
    Statement shared = statement_with_settings(unit, &attributes);
    Tree tree = tree_build(unit->arena, cursor);
    shared.kind = attributes.is_naked ? STATEMENT_NAKED : STATEMENT_EXTENDED;
    if (attributes.is_naked && has_code(&tree))
        shared.obstacle = "this naked function also holds C, which GCC cannot compile in one";
    MsvcFunction function = msvc_read_sites(&finder->index, &tree, &shared);
    function.name = take_string(unit->arena, libclang.getCursorSpelling(cursor));
    function.end = end_offset(unit, cursor, &function.sites.items[function.sites.count - 1]);
    excuse_errors(unit, cursor, &function);
    PUSH(unit->arena, &finder->functions, function);
}

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
        cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
        cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_ClassTemplate ||
        cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        libclang.visitChildren(cursor, add_declaration, data);
    else if (libclang.isDeclaration(cursor.kind))
        add_function(data, cursor);
    return CXChildVisit_Continue;
}

MsvcFunctions msvc_collect(Unit *unit)
{
    Finder finder = {.index = {.unit = unit}};
    if (unit->is_masked)
        EACH (const CXCursor, cursor, unit->declarations)
            add_declaration(*cursor, *cursor, &finder);
    EACH (MsvcFunction, function, finder.functions)
        function->may_be_retargeted = finder.has_target_attribute;
    return finder.functions;
}
