/* Defines and expands C macros. Each definition remembers where it took effect, so that a text can
 * be expanded later as it would have been at any point of the file. */
#include "read/c_tokens.h"

enum {
    DEEPEST_EXPANSION = 64
};

typedef struct Macro {
    struct Macro *earlier;
    Location since;
    bool is_defined;
    bool has_parameters;
    bool is_variadic;
    bool is_active;
    ARRAY(Text) parameters;
    CTokens body;
} Macro;

typedef ARRAY(CTokens) Arguments;

CToken take_c_token(Lexer *lexer)
{
    static const char *const operators[] = {
        "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##"};
    Lexeme lexeme = lexer_take(lexer);
    for (size_t i = 0; lexeme.kind == LEXEME_PUNCTUATION && i < COUNT_OF(operators); i++) {
        if (strncmp(lexeme.text.start, operators[i], strlen(operators[i])) != 0)
            continue;
        lexeme.text.length = strlen(operators[i]);
        lexer_move_to(lexer, lexeme_end(lexeme));
    }
    return (CToken){lexeme.kind, lexeme.text, span_within(lexer->passage, lexeme.text)};
}

CTokens take_c_line(Arena *arena, Lexer *lexer)
{
    CTokens line = {0};
    while (!lexer_is_at_line_end(lexer))
        PUSH(arena, &line, take_c_token(lexer));
    return line;
}

static CTokens tokens_between(CTokens tokens, size_t start, size_t end)
{
    return (CTokens){.items = tokens.items + start, .count = end - start};
}

void define_macro(Preprocessor *preprocessor, CTokens line, bool is_defined)
{
    if (!line.count)
        return;
    Text name = line.items[0].text;
    Macro **slot = (Macro **)map_slot(preprocessor->arena, &preprocessor->macros, name);
    Macro *macro = NEW(preprocessor->arena, Macro);
    *macro = (Macro){*slot, preprocessor->now, is_defined,
                     .has_parameters = name.start[name.length] == '('};
    *slot = macro;
    size_t at = 1;
    while (macro->has_parameters && at < line.count && !text_is(line.items[at - 1].text, ")")) {
        const CToken *token = &line.items[at++];
        macro->is_variadic |= text_is(token->text, "...");
        if (token->kind == LEXEME_WORD)
            PUSH(preprocessor->arena, &macro->parameters, token->text);
        else if (text_is(token->text, "...") && token[-1].kind != LEXEME_WORD)
            PUSH(preprocessor->arena, &macro->parameters, text_of("__VA_ARGS__"));
    }
    macro->body = tokens_between(line, at, line.count);
}

static Macro *find_macro(const Preprocessor *preprocessor, Text name)
{
    Macro *macro = map_find(&preprocessor->macros, name);
    while (macro && macro->since > preprocessor->now)
        macro = macro->earlier;
    return macro && macro->is_defined ? macro : NULL;
}

bool is_macro(const Preprocessor *preprocessor, Text name)
{
    return find_macro(preprocessor, name) != NULL;
}

bool macro_is(const Preprocessor *preprocessor, const char *name, const char *value)
{
    const Macro *macro = find_macro(preprocessor, text_of(name));
    return macro && macro->body.count == 1 && text_is(macro->body.items[0].text, value);
}

/* False if the macro is not called here. */
static bool find_arguments(Preprocessor *preprocessor, const Macro *macro, CTokens tokens,
                           size_t name, Arguments *arguments)
{
    if (name + 1 == tokens.count || !text_is(tokens.items[name + 1].text, "("))
        return false;
    size_t depth = 0;
    for (size_t start = name + 2, at = start; at < tokens.count && preprocessor->budget; at++) {
        Text text = tokens.items[at].text;
        bool takes_rest = macro->is_variadic && arguments->count + 1 >= macro->parameters.count;
        preprocessor->budget--;
        if (!depth && (text_is(text, ")") || (text_is(text, ",") && !takes_rest))) {
            PUSH(preprocessor->arena, arguments, tokens_between(tokens, start, at));
            start = at + 1;
        }
        if (!depth && text_is(text, ")"))
            return true;
        depth += text_is(text, "(");
        depth -= text_is(text, ")");
    }
    return false;
}

static CTokens replacement_of(const Macro *macro, const Arguments *arguments, size_t index)
{
    for (size_t i = 0; i < macro->parameters.count; i++)
        if (text_equal(macro->parameters.items[i], macro->body.items[index].text))
            return i < arguments->count ? arguments->items[i] : (CTokens){0};
    return tokens_between(macro->body, index, index + 1);
}

static bool is_paste(const Macro *macro, size_t index)
{
    return index < macro->body.count && text_is(macro->body.items[index].text, "##");
}

static CTokens substitute(Preprocessor *preprocessor, const Macro *macro,
                          const Arguments *arguments)
{
    Arena *arena = preprocessor->arena;
    CTokens result = {0};
    for (size_t i = 0; i < macro->body.count && preprocessor->budget; i++) {
        if (is_paste(macro, i))
            continue;
        CTokens piece = replacement_of(macro, arguments, i);
        if (is_paste(macro, i - 1) && result.count && piece.count) {
            Text *left = &result.items[result.count - 1].text;
            *left = text_of(format_text(arena, "%.*s%.*s", TEXT_ARGUMENTS(*left),
                                        TEXT_ARGUMENTS(piece.items[0].text)));
            piece = tokens_between(piece, 1, piece.count);
        }
        if (piece.items == macro->body.items + i || is_paste(macro, i - 1) ||
            is_paste(macro, i + 1))
            APPEND(arena, &result, piece);
        else
            expand_macros(preprocessor, piece, &result);
        preprocessor->budget -=
            piece.count < preprocessor->budget ? piece.count : preprocessor->budget;
    }
    return result;
}

void expand_macros(Preprocessor *preprocessor, CTokens tokens, CTokens *expanded)
{
    bool may_expand = ++preprocessor->depth < DEEPEST_EXPANSION;
    for (size_t at = 0; at < tokens.count; at++) {
        CToken token = tokens.items[at];
        Macro *macro = token.kind == LEXEME_WORD && may_expand && preprocessor->budget
                           ? find_macro(preprocessor, token.text)
                           : NULL;
        Arguments arguments = {0};
        if (!macro || macro->is_active ||
            (macro->has_parameters &&
             !find_arguments(preprocessor, macro, tokens, at, &arguments))) {
            PUSH(preprocessor->arena, expanded, token);
            continue;
        }
        EACH (const CTokens, argument, arguments)
            at += argument->count + 1;
        at += macro->has_parameters;
        size_t first = expanded->count;
        CTokens replacement = substitute(preprocessor, macro, &arguments);
        macro->is_active = true;
        expand_macros(preprocessor, replacement, expanded);
        macro->is_active = false;
        for (size_t i = first; i < expanded->count; i++)
            expanded->items[i].span = (Span){token.span.begin, tokens.items[at].span.end};
    }
    preprocessor->depth--;
}
