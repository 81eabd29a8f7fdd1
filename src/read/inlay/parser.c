/* Small steps that every part of the inlay reader takes. */
#include "read/inlay/parser.h"

#include "base/c_string.h"

enum {
    LONGEST_QUOTATION = 40
};

bool is_at_body_line_end(const InlayParser *parser)
{
    const Lexer *lexer = &parser->lexer;
    return lexer_is_at_line_end(lexer) || lexer_is_at(lexer, ";") || lexer_is_at(lexer, "}");
}

bool is_at_text_end(const InlayParser *parser)
{
    return parser->names.in_macro ? lexer_is_at_line_end(&parser->lexer)
                                  : parser->lexer.next.kind == LEXEME_END;
}

void skip_newlines(const InlayParser *parser, Lexer *lexer)
{
    while (lexer->next.kind == LEXEME_NEWLINE && !parser->names.in_macro)
        lexer_take(lexer);
}

bool parser_expected(InlayParser *parser, const char *what)
{
    const Lexer *lexer = &parser->lexer;
    if (lexer_is_at_line_end(lexer)) {
        Location end = lexer_span(lexer, lexer->last.text).end;
        return diagnose(parser->diagnostics, (Span){end, end},
                        "expected %s before the end of the line", what);
    }
    Text found = lexer->next.text;
    found.length = found.length < LONGEST_QUOTATION ? found.length : LONGEST_QUOTATION;
    return diagnose(parser->diagnostics, lexer_span(lexer, lexer->next.text),
                    "expected %s, but found '%.*s'", what, TEXT_ARGUMENTS(found));
}

bool parser_require(InlayParser *parser, const char *spelling)
{
    return lexer_take_if(&parser->lexer, spelling) ||
           parser_expected(parser, format_text(parser->arena, "'%s'", spelling));
}

Spelled spelled_within(const InlayParser *parser, const Passage *passage, Text part)
{
    return (Spelled){part, sources_spelling(parser->sources, span_within(passage, part))};
}

Spelled take_spelled(InlayParser *parser)
{
    return spelled_within(parser, parser->lexer.passage, lexer_take(&parser->lexer).text);
}

void take_into(InlayParser *parser, Derivation *text)
{
    Lexer *lexer = &parser->lexer;
    Text gap = text_between(lexeme_end(lexer->last), lexer->next.text.start);
    if (text->pieces.count && strspn(gap.start, " \t") >= gap.length)
        derivation_copy(text, gap, span_within(lexer->passage, gap).begin);
    else if (text->pieces.count)
        derivation_substitute(text, text_of(" "), span_within(lexer->passage, gap));
    Lexeme lexeme = lexer_take(lexer);
    derivation_copy(text, lexeme.kind == LEXEME_NEWLINE ? text_of(" ") : lexeme.text,
                    span_within(lexer->passage, lexeme.text).begin);
}

const Passage *finish_text(InlayParser *parser, Derivation *text)
{
    static const char nothing[TEXT_PADDING];
    static const Passage empty = {.text = {nothing, 0}};
    const Passage *passage = sources_add_derived(parser->sources, text, (Span){0});
    if (!passage)
        diagnose(parser->diagnostics, (Span){0}, "the file is too large");
    return passage ? passage : &empty;
}

static void add_string_value(const Passage *passage, Text literal, Derivation *value)
{
    Text rest = {literal.start + 1, literal.length - 2};
    while (rest.length) {
        const char *escape = memchr(rest.start, '\\', rest.length);
        Text spelling = escape ? text_between(rest.start, escape) : rest;
        if (spelling.length) {
            derivation_copy(value, spelling, span_within(passage, spelling).begin);
        } else {
            CCharacter character = c_escape_at(escape);
            spelling.length = character.spelled_length;
            derivation_substitute(value, (Text){character.bytes, character.count},
                                  span_within(passage, spelling));
        }
        rest = text_after(rest, spelling.length);
    }
}

/* In a macro, a backslash is the only way to start a new line, so it does not join strings. */
static bool continues_string(const InlayParser *parser)
{
    const Lexer *lexer = &parser->lexer;
    if (lexer->next.kind != LEXEME_STRING)
        return false;
    Span gap = {lexer_span(lexer, lexer->last.text).end, lexer_span(lexer, lexer->next.text).begin};
    Text between = sources_text(parser->sources, gap);
    return !parser->names.in_macro || !memchr(between.start, '\n', between.length);
}

const Passage *take_strings(InlayParser *parser)
{
    Derivation value = derivation_start(parser->sources);
    do
        add_string_value(parser->lexer.passage, lexer_take(&parser->lexer).text, &value);
    while (continues_string(parser));
    return finish_text(parser, &value);
}

bool parse_string(InlayParser *parser, const char *what, Spelled *value)
{
    Lexeme first = parser->lexer.next;
    if (first.kind != LEXEME_STRING)
        return parser_expected(parser, format_text(parser->arena, "%s in double quotes", what));
    const Passage *passage = take_strings(parser);
    *value = spelled_within(parser, passage, passage->text);
    if (!value->text.length)
        return diagnose(parser->diagnostics, lexer_span_since(&parser->lexer, first),
                        "expected %s between the quotes", what);
    return true;
}
