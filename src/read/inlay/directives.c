/* Follows a file's preprocessor directives without obeying them. The only condition whose value is
 * known is `#if 0`, under which people keep prose and broken code. */
#include "read/inlay/parser.h"

#include <stdlib.h>

bool is_in_dead_group(const InlayParser *parser)
{
    size_t count = parser->conditionals.count;
    return count && parser->conditionals.items[count - 1].is_dead;
}

bool is_under_condition(const InlayParser *parser)
{
    size_t count = parser->conditionals.count;
    return count && !parser->conditionals.items[count - 1].is_include_guard;
}

NameRegion *current_group(const InlayParser *parser)
{
    size_t count = parser->conditionals.count;
    return count ? parser->conditionals.items[count - 1].group : NULL;
}

static void skip_to_line_end(Lexer *lexer)
{
    while (!lexer_is_at_line_end(lexer))
        lexer_take(lexer);
}

static void mark_next_line(InlayParser *parser, Mark mark)
{
    skip_to_line_end(&parser->lexer);
    if (parser->lexer.next.kind == LEXEME_END)
        return;
    Location start = lexer_span(&parser->lexer, parser->lexer.next.text).end;
    mark.span = (Span){start, start};
    PUSH(parser->arena, &parser->file.marks, mark);
}

static bool take_zero_condition(Lexer *lexer)
{
    return lexer_take_if(lexer, "0") && lexer_is_at_line_end(lexer);
}

static void open_conditional(InlayParser *parser, Text name)
{
    Conditional conditional = {
        .group = NEW(parser->arena, NameRegion),
        .is_include_guard = text_is(name, "ifndef") && parser->directives == 1,
        .is_dead = is_in_dead_group(parser) || take_zero_condition(&parser->lexer),
        .constructs = parser->constructs,
        .parentheses = parser->parentheses,
    };
    PUSH(parser->arena, &parser->conditionals, conditional);
}

static void end_group(InlayParser *parser, bool is_last)
{
    if (!parser->conditionals.count)
        return;
    Conditional conditional = parser->conditionals.items[--parser->conditionals.count];
    conditional.group->is_closed = true;
    if (!is_last) {
        conditional.group = NEW(parser->arena, NameRegion);
        conditional.is_include_guard = false;
        conditional.is_dead = is_in_dead_group(parser) || take_zero_condition(&parser->lexer);
        parser->parentheses = conditional.parentheses;
        PUSH(parser->arena, &parser->conditionals, conditional);
    }
    if (parser->constructs > conditional.constructs)
        mark_next_line(parser, (Mark){.kind = MARK_GROUP_END});
}

static void parse_macro_head(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    parser->file_names = parser->names;
    parser->names = (CNames){.arena = parser->arena, .in_macro = true};
    if (lexer->next.kind != LEXEME_WORD || *lexeme_end(lexer_take(lexer)) != '(')
        return;
    while (!lexer_is_at_line_end(lexer) && !lexer_take_if(lexer, ")")) {
        Lexeme lexeme = lexer_take(lexer);
        if (lexeme.kind == LEXEME_WORD)
            PUSH(parser->arena, &parser->names.parameters, lexeme.text);
    }
}

/* A comment's opening means nothing between the angle brackets. */
static void skip_header_name(Lexer *lexer)
{
    const char *start = lexer->next.text.start;
    if (lexer_is_at(lexer, "<"))
        lexer_move_to(lexer, start + strcspn(start, ">\n"));
}

static void parse_line_number(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    if (lexer->next.kind != LEXEME_NUMBER)
        return;
    Mark mark = {MARK_LINE, .line = (uint32_t)strtoul(lexer_take(lexer).text.start, NULL, 10)};
    if (lexer->next.kind == LEXEME_STRING)
        mark.file = lexer->next.text;
    mark_next_line(parser, mark);
}

static void parse_pragma(InlayParser *parser, Lexeme hash)
{
    Lexer *lexer = &parser->lexer;
    if (!lexer_take_if(lexer, "inlay"))
        return;
    parse_targets_pragma(parser);
    skip_to_line_end(lexer);
    PUSH(parser->arena, &parser->file.marks,
         (Mark){MARK_PRAGMA, .span = lexer_span_since(lexer, hash)});
}

void parse_directive(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    Lexeme hash = lexer->last;
    Text name = lexer->next.kind == LEXEME_WORD ? lexer_take(lexer).text : text_of("");
    Text rest = name;
    parser->directives++;
    if (text_strip_prefix(&rest, "if"))
        open_conditional(parser, name);
    else if (text_strip_prefix(&rest, "elif") || text_is(name, "else") || text_is(name, "endif"))
        end_group(parser, text_is(name, "endif"));
    else if (text_strip_prefix(&rest, "include") || text_is(name, "import"))
        skip_header_name(lexer);
    else if (is_in_dead_group(parser))
        skip_to_line_end(lexer);
    else if (text_is(name, "define"))
        parse_macro_head(parser);
    else if (text_is(name, "pragma"))
        parse_pragma(parser, hash);
    else if (text_is(name, "line") || !name.length)
        parse_line_number(parser);
    if (!parser->names.in_macro)
        skip_to_line_end(lexer);
}
