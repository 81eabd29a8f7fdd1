/* An operand's expression is given as the file spells it where it can be, since a macro of one
 * compiler's headers may expand to what another does not take. */
#include "clang/occurrence.h"

#include "clang/types.h"

/* Whether two tokens would read as others if nothing parted them. */
static bool would_join(Text left, Text right)
{
    static const char apart[] = "()[]{},;";
    return !strchr(apart, left.start[left.length - 1]) && !strchr(apart, right.start[0]);
}

static bool is_adjacent(const CToken *left, const CToken *right)
{
    return left->span.end && left->span.end == right->span.begin;
}

const char *site_text(Arena *arena, const Site *site, TokenRange range)
{
    Buffer text = {.arena = arena};
    for (size_t i = range.begin; i < range.end; i++) {
        const CToken *token = &site->tokens.items[i];
        if (i > range.begin && (token->has_space || (!is_adjacent(token - 1, token) &&
                                                     would_join(token[-1].text, token->text))))
            buffer_add_char(&text, ' ');
        buffer_add(&text, token->text);
    }
    return buffer_text(&text).start;
}

static bool is_in_file(const Site *site, const CToken *token)
{
    return site->span.begin <= token->span.begin && token->span.end <= site->span.end;
}

/* `range` is in parentheses. */
static const char *expression_text(Unit *unit, const Site *site, TokenRange range)
{
    const CToken *first = &site->tokens.items[range.begin];
    const CToken *last = &site->tokens.items[range.end - 1];
    if (!is_in_file(site, first) || !is_in_file(site, last))
        return site_text(unit->arena, site, range);
    Buffer text = {.arena = unit->arena};
    EACH (const Span, span, site->consumed) {
        if (span->begin < first->span.begin || span->end > last->span.end)
            continue;
        if (text.bytes.count && span[-1].end != span->begin)
            buffer_add_char(&text, ' ');
        buffer_add(&text, sources_text(&unit->worker->sources, *span));
    }
    return buffer_text(&text).start;
}

/* The index after the parenthesis that closes the one at `open`. */
static size_t after_group(const Site *site, size_t open)
{
    size_t depth = 0;
    do {
        const CToken *token = &site->tokens.items[open++];
        depth += (size_t)token_is(token, "(") - token_is(token, ")");
    } while (depth && open < site->tokens.count);
    return open;
}

/* Takes the same parentheses and casts off an expression and off its tokens. */
static const Node *strip_casts(const Site *site, const Node *node, TokenRange *range)
{
    for (node = node_as_written(node); node->kind == CXCursor_CStyleCastExpr;) {
        while (after_group(site, range->begin) == range->end)
            *range = (TokenRange){range->begin + 1, range->end - 1};
        range->begin = after_group(site, range->begin);
        node = node_as_written(node->last);
    }
    return node;
}

static bool has_side_effects(const Node *node)
{
    if (node->kind == CXCursor_CallExpr || node->kind == CXCursor_CompoundAssignOperator ||
        node->kind == CXCursor_StmtExpr)
        return true;
    if (node->kind == CXCursor_BinaryOperator &&
        libclang.getCursorBinaryOperatorKind(node->cursor) == CXBinaryOperator_Assign)
        return true;
    if (node->kind == CXCursor_UnaryOperator &&
        libclang.getCursorUnaryOperatorKind(node->cursor) <= CXUnaryOperator_PreDec)
        return true;
    for (const Node *child = node->first; child; child = child->next)
        if (has_side_effects(child))
            return true;
    return false;
}

static bool has_no_address(const Node *node)
{
    CXCursor declaration = libclang.getCursorReferenced(node->cursor);
    if (node->kind == CXCursor_DeclRefExpr)
        return libclang.Cursor_getStorageClass(declaration) == CX_SC_Register;
    if (node->kind == CXCursor_ArraySubscriptExpr)
        return !node_is_pointer(node->first) && !node_is_pointer(node->last);
    if (node->kind != CXCursor_MemberRefExpr)
        return false;
    return libclang.Cursor_isBitField(declaration) || (node->last && !node_is_pointer(node->last) &&
                                                       has_no_address(node_as_written(node->last)));
}

static bool is_external(CXCursor declaration)
{
    return libclang.getCursorLinkage(declaration) == CXLinkage_External;
}

/* A C++ name is not its symbol, so it is reached as one without linkage is. */
static void describe_symbol(Unit *unit, const Node *node, StatementOperand *operand)
{
    CXCursor declaration = libclang.getCursorReferenced(node->cursor);
    if (node->kind == CXCursor_DeclRefExpr &&
        strcmp(take_string(unit->arena, libclang.getCursorSpelling(declaration)),
               operand->value.symbol) == 0) {
        operand->text.is_external =
            is_external(declaration) && unit->job->command.language == LANGUAGE_C;
        operand->text.is_function = declaration.kind == CXCursor_FunctionDecl;
    }
    for (const Node *child = node->first; child; child = child->next)
        describe_symbol(unit, child, operand);
}

static void describe_operand(Unit *unit, const Site *site, TokenRange range, const Node *node,
                             StatementOperand *operand)
{
    OperandText *text = &operand->text;
    text->expression = text->object = expression_text(unit, site, range);
    text->has_side_effects = has_side_effects(node);
    if (operand->value.symbol)
        describe_symbol(unit, node, operand);
    if (!operand->value.is_lvalue)
        return;
    const Node *object = strip_casts(site, node, &range);
    if (object != node_as_written(node))
        text->object = format_text(unit->arena, "(%s)", site_text(unit->arena, site, range));
    text->is_variable = object->kind == CXCursor_DeclRefExpr;
    text->has_no_address = has_no_address(object);
    const Node *holder = node_without_fields(object);
    if (holder->kind == CXCursor_DeclRefExpr)
        text->variable = take_string(unit->arena, libclang.getCursorSpelling(holder->cursor));
}

/* No span if a macro spells the braces. */
static Span body_span(Unit *unit, const Node *function)
{
    CXSourceRange extent = libclang.getCursorExtent(function->last->cursor);
    CXSourceLocation start = libclang.getRangeStart(extent);
    Span span = {unit_used(unit, start), unit_used(unit, libclang.getRangeEnd(extent))};
    bool is_spelled = function->last->kind == CXCursor_CompoundStmt &&
                      span.begin == unit_spelled(unit, start) && span.begin < span.end;
    return is_spelled ? span : (Span){0};
}

static bool defines_label(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if (at[strlen(name)] == ':' && (at == text || strchr(" \t\n;", at[-1])))
            return true;
    return false;
}

/* File-scope asm is to move to another file, from where C must still reach the labels that it
 * declares. */
static void export_labels(Unit *unit, Literal *template)
{
    const char *text = template->text.start;
    Buffer exported = {.arena = unit->arena};
    buffer_add(&exported, template->text);
    EACH (const CXCursor, declaration, unit->declarations) {
        if (declaration->kind != CXCursor_FunctionDecl && declaration->kind != CXCursor_VarDecl)
            continue;
        const char *name = take_string(unit->arena, libclang.getCursorSpelling(*declaration));
        if (defines_label(text, name) && !strstr(text, format_text(unit->arena, ".weak %s", name)))
            buffer_format(&exported, "\n.globl %s", name);
    }
    template->text = buffer_text(&exported);
}

void occurrence_describe(Unit *unit, Occurrence *occurrence, Statement *statement)
{
    const Node *function = occurrence->node;
    if (!function) {
        export_labels(unit, &statement->template);
        return;
    }
    while (function->parent)
        function = function->parent;
    statement->function = take_string(unit->arena, libclang.getCursorSpelling(function->cursor));
    if (statement->kind == STATEMENT_NAKED && is_external(function->cursor) &&
        unit->job->command.language == LANGUAGE_C)
        occurrence->body = body_span(unit, function);
    statement->is_external = occurrence->body.begin != 0;
    const Node *node = occurrence->node->first;
    for (size_t i = 0; occurrence->spelled && node && i < statement->operands.count; i++) {
        describe_operand(unit, occurrence->site, occurrence->spelled->expressions.items[i], node,
                         &statement->operands.items[i]);
        node = node->next;
    }
}
