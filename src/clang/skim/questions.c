/* What only Clang knows: its predefined macros, and the values of __has_builtin and the like. Each
 * is found once for a toolchain, by parsing a few lines. */
#include "clang/skim/unit.h"

#include "clang/command_line.h"
#include "clang/macros.h"
#include "clang/parsing.h"

void skim_write_macro_flag(Skim *skim, Buffer *text, char letter, const char *value)
{
    skim_require(skim, *value && !strpbrk(value, "\r\n") && value[strlen(value) - 1] != '\\' &&
                           !strstr(value, "/*"));
    macros_write_flag(text, letter, value);
}

/* What Clang's own headers and the usual libraries ask, all over a unit. */
static const char usual_questions[] =
    "__has_feature(modules) __has_feature(address_sanitizer) __has_feature(memory_sanitizer) "
    "__has_feature(thread_sanitizer) __building_module(_Builtin_stddef) "
    "__building_module(_Builtin_intrinsics) __FLT_EVAL_METHOD__";

/* Each answer is the value of a variable, and none is kept if any question is wrong. */
static Unit *find_answers(Skim *skim, const Words *questions)
{
    Arena *arena = &skim->worker->arena;
    Buffer text = {.arena = skim->arena};
    for (size_t i = 0; i < questions->count; i++)
        buffer_format(&text, "int answer%zu = %s;\n", i, questions->items[i]);
    Unit *unit = unit_parse_text(skim->worker, skim->job, buffer_text(&text).start);
    skim_require(skim, unit);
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
    return unit;
}

const char *skim_predefined(Skim *skim)
{
    Toolchain *toolchain = skim->job->toolchain;
    if (toolchain->predefined)
        return toolchain->predefined;
    Buffer text = {.arena = skim->arena};
    Words questions = {0};
    words_split(skim->arena, text_of(usual_questions), &questions);
    Unit *unit = find_answers(skim, &questions);
    EACH (const CXCursor, definition, unit->definitions)
        buffer_format(&text, "#define %s\n", macros_spell_definition(unit, *definition));
    unit_close(unit);
    EACH (const char *const, flag, toolchain->macros)
        skim_write_macro_flag(skim, &text, (*flag)[1], *flag + 2);
    return toolchain->predefined = text_copy(&skim->worker->arena, buffer_text(&text));
}

/* The built-in macro that a name such as __glibc_has_builtin seems to stand for, else `otherwise`.
 */
static const char *likely_macro(const char *name, const char *otherwise)
{
    static const char *const macros[] = {"__has_attribute", "__has_builtin", "__has_extension",
                                         "__has_feature"};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (strcasestr(name, macros[i] + strlen("__")))
            return macros[i];
    return otherwise;
}

/* A file that asks one question tends to ask more, often through a macro of its own. These are all
 * in its conditions that look like one. */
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
                     format_text(skim->arena, "%s(%s)",
                                 likely_macro(at->atom->text.start, macro->text.start),
                                 at[2].atom->text.start));
    }
}

Atom *skim_ask(Skim *skim, const Atom *macro, const char *operand)
{
    const Map *answers = &skim->job->toolchain->answers;
    const char *question = macro->text.start;
    if (operand)
        question = format_text(skim->arena, "%s(%s)", question, operand);
    Words questions = {0};
    if (!map_find(answers, text_of(question))) {
        PUSH(skim->arena, &questions, question);
        if (operand)
            add_likely_questions(skim, macro, &questions);
        unit_close(find_answers(skim, &questions));
    }
    if (questions.count > 1 && !map_find(answers, text_of(question)))
        unit_close(find_answers(skim, &(Words){questions.items, 1, 1}));
    Atom *answer = map_find(answers, text_of(question));
    skim_require(skim, answer && answer->role == ATOM_NUMBER);
    return answer;
}
