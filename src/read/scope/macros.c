/* The macros of a file. Each definition remembers where it took effect, so that a text can be
 * expanded later as it would have been at any point of the file. */
#include "read/scope/preprocessor.h"

typedef struct TokenList {
    TokenSource source;
    CTokens tokens;
    size_t taken;
} TokenList;

Tracer *start_macros(Arena *arena)
{
    Tracer *tracer = tracer_new(arena);
    tracer->expander.budget = C_EXPANSION_LIMIT;
    return tracer;
}

bool is_overrun(const Preprocessor *preprocessor)
{
    return !preprocessor->tracer->expander.budget;
}

void define_macro(Preprocessor *preprocessor, CTokens line, bool is_defined)
{
    if (!line.count)
        return;
    MacroVersion *version =
        tracer_define(preprocessor->tracer, line.items[0].text, preprocessor->now);
    version->line = line;
    version->is_undefined = !is_defined;
}

bool is_macro(const Preprocessor *preprocessor, Text name)
{
    return tracer_find(preprocessor->tracer, name, preprocessor->now) != NULL;
}

bool macro_is(const Preprocessor *preprocessor, const char *name, const char *value)
{
    const MacroVersion *macro = tracer_find(preprocessor->tracer, text_of(name), preprocessor->now);
    return macro && macro->line.count == 2 && token_is(&macro->line.items[1], value);
}

static CToken peek(const TokenSource *source)
{
    const TokenList *list = (const TokenList *)source;
    return list->taken < list->tokens.count ? list->tokens.items[list->taken] : (CToken){0};
}

static CToken take(TokenSource *source)
{
    CToken token = peek(source);
    ((TokenList *)source)->taken += token.kind != C_END;
    return token;
}

static TokenList list_of(const Preprocessor *preprocessor, CTokens tokens)
{
    return (TokenList){{preprocessor->tracer, preprocessor->now, .take = take, .peek = peek},
                       .tokens = tokens};
}

static void note_overrun(Preprocessor *preprocessor, Span use)
{
    if (is_overrun(preprocessor) && !preprocessor->overrun.begin)
        preprocessor->overrun = use;
}

static void expand_use(Preprocessor *preprocessor, TokenList *list, CTokens *expanded)
{
    Span use = list->tokens.items[list->taken].span;
    do {
        CToken token;
        bool is_plain = traced_step(&list->source, &token);
        token.span = use = (Span){use.begin, list->tokens.items[list->taken - 1].span.end};
        if (is_plain && token.kind != C_END)
            PUSH(preprocessor->arena, expanded, token);
    } while (!traced_is_idle(&list->source));
    note_overrun(preprocessor, use);
}

void expand_macros(Preprocessor *preprocessor, CTokens tokens, CTokens *expanded)
{
    for (TokenList list = list_of(preprocessor, tokens); list.taken < tokens.count;) {
        const CToken *next = &tokens.items[list.taken];
        if (next->kind == C_NAME && is_macro(preprocessor, next->text))
            expand_use(preprocessor, &list, expanded);
        else
            PUSH(preprocessor->arena, expanded, take(&list.source));
    }
}

bool holds_now(Preprocessor *preprocessor, CTokens condition)
{
    TokenList list = list_of(preprocessor, (CTokens){0});
    bool holds = traced_condition_holds(&list.source, condition);
    if (condition.count)
        note_overrun(preprocessor, condition.items->span);
    return holds;
}
