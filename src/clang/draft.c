#include "clang/draft.h"

#include "clang/literal.h"

#include <ctype.h>

static Statement read_file_scope(Arena *arena, CXCursor cursor)
{
    CLexer lexer =
        c_lexer_of(arena, take_string(arena, libclang.getCursorPrettyPrinted(cursor, NULL)));
    CToken token = c_lexer_next(&lexer);
    while (token.kind != C_END && token.kind != C_STRING)
        token = c_lexer_next(&lexer);
    const char *text = token.kind == C_STRING ? literal_value(arena, &token) : "";
    return (Statement){.kind = STATEMENT_FILE_SCOPE, .template.text = text_of(text)};
}

Statement draft_read(Unit *unit, CXCursor cursor)
{
    Arena *arena = unit->arena;
    if (cursor.kind != CXCursor_AsmStmt)
        return read_file_scope(arena, cursor);
    Statement draft = {
        .is_volatile = libclang.Cursor_isGCCAssemblyVolatile(cursor),
        .is_goto = libclang.Cursor_isGCCAssemblyHasGoto(cursor),
        .template.text =
            text_of(take_string(arena, libclang.Cursor_getGCCAssemblyTemplate(cursor))),
        .output_count = libclang.Cursor_getGCCAssemblyNumOutputs(cursor),
    };
    unsigned outputs = (unsigned)draft.output_count;
    for (unsigned i = 0; i < outputs + libclang.Cursor_getGCCAssemblyNumInputs(cursor); i++) {
        CXString constraint;
        CXCursor expression;
        if (i < outputs)
            libclang.Cursor_getGCCAssemblyOutput(cursor, i, &constraint, &expression);
        else
            libclang.Cursor_getGCCAssemblyInput(cursor, i - outputs, &constraint, &expression);
        PUSH(arena, &draft.operands,
             (StatementOperand){.constraint = take_string(arena, constraint)});
    }
    for (unsigned i = 0; i < libclang.Cursor_getGCCAssemblyNumClobbers(cursor); i++) {
        CXString name = libclang.Cursor_getGCCAssemblyClobber(cursor, i);
        PUSH(arena, &draft.clobbers, (Clobber){.name = take_string(arena, name)});
    }
    return draft;
}

/* Labels are numbered after the operands, among which each `+` output counts twice. */
static size_t operand_number(const Statement *statement, Text name)
{
    size_t number = statement->operands.count;
    for (size_t i = 0; i < statement->operands.count; i++) {
        const StatementOperand *operand = &statement->operands.items[i];
        if (operand->name && text_is(name, operand->name))
            return i;
        number += *operand->constraint == '+';
    }
    for (size_t i = 0; i < statement->labels.count && !text_is(name, statement->labels.items[i]);
         i++)
        number++;
    return number;
}

/* Moves one escape from the front of `rest`, after its `%`, to `text`, in LLVM's order. */
static void translate_escape(const Statement *statement, Text *rest, Buffer *text)
{
    if (text_strip_prefix(rest, "%"))
        return;
    if (text_strip_prefix(rest, "=")) {
        buffer_add(text, text_of("uid"));
        return;
    }
    char modifier = isalpha((unsigned char)*rest->start) ? *rest->start : ' ';
    if (!text_strip_prefix(rest, "cc"))
        *rest = text_after(*rest, modifier != ' ');
    if (text_strip_prefix(rest, "[")) {
        buffer_format(text, "%zu", operand_number(statement, text_split(rest, ']')));
    } else {
        for (; isdigit((unsigned char)*rest->start); *rest = text_after(*rest, 1))
            buffer_add_char(text, *rest->start);
    }
    buffer_add_char(text, modifier);
}

/* The letters and digits that a template has in LLVM's form. The marks differ by target. */
static Text outline(Arena *arena, const Statement *statement, bool has_escapes, bool keeps_digits)
{
    Buffer text = {.arena = arena};
    for (Text rest = text_of(statement->template.text.start); rest.length;) {
        Text head = text_split(&rest, '%');
        buffer_add(&text, head);
        if (has_escapes && rest.length)
            translate_escape(statement, &rest, &text);
    }
    size_t length = 0;
    EACH (const char, c, text.bytes)
        if (isalpha((unsigned char)*c) || (keeps_digits && isdigit((unsigned char)*c)))
            text.bytes.items[length++] = *c;
    return (Text){text.bytes.items, length};
}

static bool same_contract(const Statement *a, const Statement *b)
{
    if (a->output_count != b->output_count || a->operands.count != b->operands.count ||
        a->clobbers.count != b->clobbers.count || a->is_goto != b->is_goto)
        return false;
    for (size_t i = 0; i < a->operands.count; i++)
        if (strcmp(a->operands.items[i].constraint, b->operands.items[i].constraint) != 0)
            return false;
    for (size_t i = 0; i < a->clobbers.count; i++)
        if (strcmp(a->clobbers.items[i].name, b->clobbers.items[i].name) != 0)
            return false;
    return true;
}

static bool agrees(Arena *arena, const Site *site, const Statement *spelled, Text expected)
{
    Text actual = outline(arena, spelled, spelled->kind == STATEMENT_EXTENDED, !site->has_guess);
    if (site->error && actual.length > expected.length)
        actual.length = expected.length;
    return text_equal(actual, expected);
}

SpelledAsm *draft_match(Unit *unit, Site *site, const Statement *draft, Location keyword)
{
    Text expected = outline(unit->arena, draft, false, !site->has_guess);
    size_t count = site->statements.count;
    /* A keyword that was pasted together, or is in a patch, is not where inlay has it. */
    for (size_t i = 0; i < 2 * count; i++) {
        size_t index = (site->next_match + i) % count;
        SpelledAsm *spelled = &site->statements.items[index];
        if ((i >= count || spelled->keyword == keyword) &&
            same_contract(&spelled->statement, draft) &&
            agrees(unit->arena, site, &spelled->statement, expected)) {
            site->next_match = index + 1;
            return spelled;
        }
    }
    return NULL;
}

/* Moves one escape from the front of `rest`, after its `$`, to `text`, in GCC's form. */
static void restore_escape(Text *rest, Buffer *text)
{
    static const char marks[] = "$(|)";
    const char *mark = rest->length ? strchr(marks, *rest->start) : NULL;
    if (mark) {
        buffer_add_char(text, "${|}"[mark - marks]);
        *rest = text_after(*rest, 1);
    } else if (text_strip_prefix(rest, "{:uid}")) {
        buffer_add(text, text_of("%="));
    } else if (text_strip_prefix(rest, "{")) {
        Text modifier = text_split(rest, '}');
        Text number = text_split(&modifier, ':');
        buffer_format(text, "%%%.*s%.*s", TEXT_ARGUMENTS(modifier), TEXT_ARGUMENTS(number));
    } else {
        buffer_add_char(text, '%');
    }
}

static Text restore_template(Arena *arena, Text rest, bool has_dialects)
{
    Buffer text = {.arena = arena};
    while (rest.length) {
        char c = *rest.start;
        rest = text_after(rest, 1);
        if (c == '$') {
            restore_escape(&rest, &text);
            continue;
        }
        if (c == '%' || (has_dialects && strchr("{|}", c)))
            buffer_add_char(&text, '%');
        buffer_add_char(&text, c);
    }
    return buffer_text(&text);
}

void draft_complete(Arena *arena, const Target *target, Statement *draft)
{
    if (draft->kind != STATEMENT_FILE_SCOPE)
        draft->template.text =
            restore_template(arena, draft->template.text, target->isa->compilers->has_dialects);
    PUSH(arena, &draft->template.runs, (LiteralRun){0, draft->place});
    EACH (StatementOperand, operand, draft->operands)
        operand->place = draft->place;
    EACH (Clobber, clobber, draft->clobbers)
        clobber->place = draft->place;
}
