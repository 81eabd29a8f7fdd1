/* What only Clang knows: its predefined macros, and the values of __has_builtin and the like. Each
 * is found once for a toolchain, by parsing a few lines. */
#include "clang/skim/unit.h"

#include "clang/macros.h"

void skim_write_macro_flag(Skim *skim, Buffer *text, char letter, const char *value)
{
    size_t length = strcspn(value, "=");
    skim_require(skim, *value && !strpbrk(value, "\r\n") && value[strlen(value) - 1] != '\\' &&
                           !strstr(value, "/*"));
    if (letter == 'U')
        buffer_format(text, "#undef %s\n", value);
    else
        buffer_format(text, "#define %.*s %s\n", (int)length, value,
                      value[length] ? value + length + 1 : "1");
}

static Unit *parse(Skim *skim, const char *text)
{
    Unit *unit = unit_parse_text(skim->worker, skim->job, text);
    skim_require(skim, unit);
    return unit;
}

const char *skim_predefined(Skim *skim)
{
    Toolchain *toolchain = skim->job->toolchain;
    if (toolchain->predefined)
        return toolchain->predefined;
    Buffer text = {.arena = skim->arena};
    Unit *unit = parse(skim, "");
    EACH (const CXCursor, definition, unit->definitions)
        buffer_format(&text, "#define %s\n", macros_spell_definition(unit, *definition));
    unit_close(unit);
    EACH (const char *const, flag, toolchain->macros)
        skim_write_macro_flag(skim, &text, (*flag)[1], *flag + 2);
    return toolchain->predefined = text_copy(&skim->worker->arena, buffer_text(&text));
}

/* A file that asks one question tends to ask more, often through a macro of its own. These are the
 * operands of all in its conditions that looks like one. */
static void add_likely_questions(Skim *skim, const Atom *macro, Words *questions)
{
    EACH (const AtomToken, token, skim->inclusion->text->tokens) {
        if (!(token->flags & SKIM_DIRECTIVE))
            continue;
        AtomRange line = directive_of(token)->line;
        for (const AtomToken *at = line.next; line.end - at > 3; at++)
            if (at[1].atom->role == ATOM_OPEN && at[2].atom->role == ATOM_NAME &&
                at[3].atom->role == ATOM_CLOSE && strcasestr(at->atom->text.start, "has_"))
                PUSH(skim->arena, questions,
                     format_text(skim->arena, "%s(%s)", macro->text.start, at[2].atom->text.start));
    }
}

/* Each answer is the value of a variable, and none is kept if any question is wrong. */
static bool find_answers(Skim *skim, const Words *questions)
{
    Arena *arena = &skim->worker->arena;
    Buffer text = {.arena = skim->arena};
    for (size_t i = 0; i < questions->count; i++)
        buffer_format(&text, "int answer%zu = %s;\n", i, questions->items[i]);
    Unit *unit = parse(skim, buffer_text(&text).start);
    bool is_answered = !unit->errors.count && unit->declarations.count == questions->count;
    for (size_t i = 0; is_answered && i < questions->count; i++) {
        CXEvalResult result = libclang.Cursor_Evaluate(unit->declarations.items[i]);
        if (!result)
            continue;
        const char *value =
            format_text(skim->arena, "%lld", libclang.EvalResult_getAsLongLong(result));
        libclang.EvalResult_dispose(result);
        Text question = text_of(text_copy(arena, text_of(questions->items[i])));
        *map_slot(arena, &skim->job->toolchain->answers, question) =
            skim_atom(skim, text_of(value));
    }
    unit_close(unit);
    return is_answered;
}

Atom *skim_ask(Skim *skim, const Atom *macro, const char *operand)
{
    const Map *answers = &skim->job->toolchain->answers;
    const char *question = macro->text.start;
    if (operand)
        question = format_text(skim->arena, "%s(%s)", question, operand);
    if (!map_find(answers, text_of(question))) {
        Words questions = {0};
        PUSH(skim->arena, &questions, question);
        if (operand)
            add_likely_questions(skim, macro, &questions);
        if (!find_answers(skim, &questions) && questions.count > 1)
            find_answers(skim, &(Words){questions.items, 1, 1});
    }
    Atom *answer = map_find(answers, text_of(question));
    skim_require(skim, answer && answer->role == ATOM_NUMBER);
    return answer;
}
