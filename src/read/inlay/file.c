/* Walks a file's C, which it does not parse, and reads the head of each construct in it. */
#include "read/inlay/parser.h"

enum {
    DEEPEST_NESTING = 64
};

/* Borland's and CodeWarrior's compilers have an `asm { }` of their own, with no arms. Portable code
 * keeps such a block under an #if. */
static bool is_for_another_compiler(const InlayParser *parser, Lexer body)
{
    skip_newlines(parser, &body);
    return !lexer_is_at(&body, "[") && is_under_condition(parser);
}

/* After `asm`, takes the rest of a head and its opening brace, if they are there. */
static bool take_head(InlayParser *parser, bool *is_volatile)
{
    Lexer ahead = parser->lexer;
    skip_newlines(parser, &ahead);
    *is_volatile = lexer_take_if(&ahead, "volatile") || lexer_take_if(&ahead, "__volatile__");
    skip_newlines(parser, &ahead);
    if (!lexer_take_if(&ahead, "{") || is_for_another_compiler(parser, ahead))
        return false;
    parser->lexer = ahead;
    return true;
}

/* A semicolon after the brace is part of the statement, so that an `else` can follow either. Two
 * belong to a template around it. */
static void take_ending(InlayParser *parser, Construct *construct)
{
    Lexer ahead = parser->lexer;
    skip_newlines(parser, &ahead);
    if (!(parser->in_template && ahead.next.text.start[1] == ';') && lexer_take_if(&ahead, ";"))
        parser->lexer = ahead;
    construct->end = lexer_span(&parser->lexer, parser->lexer.last.text).end;
}

/* After a head that began with `keyword`. */
static void parse_construct(InlayParser *parser, Lexeme keyword, Construct head)
{
    if (parser->nesting == DEEPEST_NESTING) {
        diagnose(parser->diagnostics, lexer_span(&parser->lexer, keyword.text),
                 "blocks are nested more than %d deep", DEEPEST_NESTING);
        parser->has_given_up = true;
        Text text = parser->lexer.passage->text;
        lexer_move_to(&parser->lexer, text.start + text.length);
        return;
    }
    Construct *construct = NEW(parser->arena, Construct);
    *construct = head;
    construct->span = lexer_span_since(&parser->lexer, keyword);
    construct->in_macro = parser->names.in_macro;
    construct->in_arguments = parser->parentheses > 0;
    size_t index = parser->file.marks.count;
    PUSH(parser->arena, &parser->file.marks, (Mark){MARK_CONSTRUCT, .construct = construct});
    parser->constructs++;

    bool was_in_template = parser->in_template;
    parser->in_template = construct->emit != NULL;
    if (construct->emit) {
        note_template(parser, construct);
        names_follow(&parser->names, &parser->lexer, NULL);
    }
    parser->nesting++;
    parse_body(parser, construct);
    if (construct->emit)
        names_follow(&parser->names, &parser->lexer, NULL);
    parser->in_template = was_in_template;
    parser->nesting--;
    construct->span = lexer_span_since(&parser->lexer, keyword);
    take_ending(parser, construct);
    if (!construct->head)
        names_find_foreign(&parser->names, parser->sources, construct);
    names_end_statement(&parser->names);
    parser->file.marks.items[index].span = (Span){construct->span.begin, construct->end};
}

static void skip_parentheses(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    size_t depth = 0;
    while ((depth || lexer_is_at(lexer, "(")) && !lexer_is_at_line_end(lexer)) {
        depth += lexer_is_at(lexer, "(");
        depth -= lexer_is_at(lexer, ")");
        lexer_take(lexer);
    }
}

/* In ISO C, `asm` may be a tag, and then a brace follows it. */
static void skip_tag(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    skip_newlines(parser, lexer);
    while (lexer_take_if(lexer, "__attribute__")) {
        skip_parentheses(parser);
        skip_newlines(parser, lexer);
    }
    lexer_take_if(lexer, "asm");
}

static void parse_macro_replacement(InlayParser *parser);

int parse_c_step(InlayParser *parser)
{
    Lexeme first = parser->lexer.next;
    Construct head = {0};
    if (!is_in_dead_group(parser) && is_at_function(parser)) {
        if (parse_function_head(parser, &head))
            parse_construct(parser, first, head);
        return 0;
    }
    bool starts_line = parser->lexer.last.kind == LEXEME_NEWLINE;
    Text text = lexer_take(&parser->lexer).text;
    if (text_is(text, "#") && starts_line) {
        parse_directive(parser);
        if (parser->names.in_macro)
            parse_macro_replacement(parser);
        return 0;
    }
    if (is_in_dead_group(parser))
        return 0;
    names_follow(&parser->names, &parser->lexer, current_group(parser));
    if (text_is(text, "asm") &&
        (take_head(parser, &head.is_volatile) || take_template_head(parser, &head))) {
        parse_construct(parser, first, head);
    } else if (text_is(text, "struct") || text_is(text, "union") || text_is(text, "enum")) {
        skip_tag(parser);
    } else if (text_is(text, "(")) {
        parser->parentheses++;
    } else if (text_is(text, ")") && parser->parentheses) {
        parser->parentheses--;
    }
    return text_is(text, "{") - text_is(text, "}");
}

static void parse_macro_replacement(InlayParser *parser)
{
    unsigned outer_parentheses = parser->parentheses;
    while (!is_at_text_end(parser))
        parse_c_step(parser);
    parser->parentheses = outer_parentheses;
    parser->names = parser->file_names;
}

bool parse_c_block(InlayParser *parser)
{
    int64_t depth = 1;
    while (depth && !is_at_text_end(parser))
        depth += parse_c_step(parser);
    return !depth;
}

InlayFile read_inlay_file(Sources *sources, const Passage *passage, Diagnostics *diagnostics)
{
    const Passage *joined = join_spliced_lines(sources, passage);
    if (!joined) {
        diagnose(diagnostics, (Span){0}, "the file is too large");
        return (InlayFile){0};
    }
    InlayParser parser = {sources->arena, sources, diagnostics,
                          .lexer = lexer_start(sources, joined),
                          .names = {.arena = sources->arena}};
    while (!is_at_text_end(&parser))
        parse_c_step(&parser);
    return parser.file;
}
