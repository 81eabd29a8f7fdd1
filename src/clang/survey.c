#include "clang/survey.h"

#include "clang/attributes.h"
#include "clang/recovery.h"

static bool is_template(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionTemplate || kind == CXCursor_ClassTemplate ||
           kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_pattern(CXCursor cursor)
{
    while (libclang.isDeclaration(cursor.kind) && !is_template(cursor.kind))
        cursor = libclang.getCursorSemanticParent(cursor);
    return is_template(cursor.kind);
}

static enum CXChildVisitResult stop_at_asm(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    (void)data;
    return cursor.kind == CXCursor_AsmStmt ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static void note_errors(Unit *unit, Body *body)
{
    CXSourceRange extent = libclang.getCursorExtent(body->cursor);
    Location begin = unit_used(unit, libclang.getRangeStart(extent));
    Location end = unit_used(unit, libclang.getRangeEnd(extent));
    EACH (const Error, error, unit->errors) {
        if (begin && begin <= error->used && error->used <= end) {
            body->has_error = true;
            body->has_other_error |= !error->is_about_asm;
        }
        /* An excused error may have spoiled a declaration, and Clang drops its users unannounced.
         */
        if (!error->is_about_asm && recovery_is_extension(error) &&
            libclang.isCursorDefinition(body->cursor))
            body->has_error = true;
    }
}

static void add_sites(Survey *survey, Body *body)
{
    Sites sites = sites_within(survey->unit, body->cursor);
    for (size_t i = 0; i < sites.count; i++) {
        Site *site = sites.items[i];
        if (!site->owner.kind) {
            site->owner = body->cursor;
            PUSH(survey->unit->arena, &survey->troubled, site);
        }
        site->in_template |= body->is_pattern;
        EACH (const SpelledAsm, spelled, site->statements)
            body->spelled_count += !spelled->may_be_label;
    }
}

static void add_body(Survey *survey, CXCursor cursor)
{
    Unit *unit = survey->unit;
    if (unit_is_foreign(unit, libclang.getCursorLocation(cursor)))
        return;
    attributes_note_declaration(unit, cursor);
    Body body = {.cursor = cursor};
    if (unit->errors.count)
        note_errors(unit, &body);
    if (!body.has_error && !libclang.visitChildren(cursor, stop_at_asm, NULL))
        return;
    body.is_pattern = is_pattern(cursor);
    if (body.has_error)
        add_sites(survey, &body);
    PUSH(unit->arena, &survey->bodies, body);
}

static bool is_file_scope_asm(Unit *unit, CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedDecl)
        return false;
    Location start = unit_spelled(unit, cursor_start(cursor));
    CLexer lexer = c_lexer_at(unit->arena, &unit->worker->sources, start);
    CToken first = c_lexer_next(&lexer);
    if (token_is(&first, ";"))
        return false;
    CXString printed = libclang.getCursorPrettyPrinted(cursor, NULL);
    return word_matches(text_of(take_string(unit->arena, printed)), "__asm*");
}

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Survey *survey = data;
    switch (cursor.kind) {
    case CXCursor_Namespace:
    case CXCursor_LinkageSpec:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization:
    case CXCursor_FriendDecl:
        if (survey->unit->job->command.language == LANGUAGE_CXX)
            libclang.visitChildren(cursor, add_declaration, survey);
        break;
    case CXCursor_TypedefDecl:
    case CXCursor_EnumDecl:
        break;
    default:
        if (is_file_scope_asm(survey->unit, cursor))
            PUSH(survey->unit->arena, &survey->bodies,
                 (Body){.cursor = cursor, .is_file_scope = true});
        else if (libclang.isDeclaration(cursor.kind))
            add_body(survey, cursor);
    }
    return CXChildVisit_Continue;
}

Survey survey_unit(Unit *unit)
{
    Survey survey = {.unit = unit};
    EACH (const CXCursor, cursor, unit->declarations)
        add_declaration(*cursor, *cursor, &survey);
    recovery_excuse(unit, survey.troubled);
    return survey;
}
