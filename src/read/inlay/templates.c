/* Reads what only `asm emit` has: its head, and the C statements among its lines. A statement is
 * not parsed, beyond what it takes to find its end. */
#include "read/inlay/parser.h"

enum {
    LONGEST_ASSEMBLER = 256, /* in lexemes, so that looking ahead stays linear */
    DEEPEST_STATEMENT = 256,
};

/* In ISO C, `asm emit(int x) {` defines a function. */
static bool is_at_parameters(const Lexer *lexer)
{
    return lexer_is_at(lexer, "void") ||
           (lexer->next.kind == LEXEME_WORD && lexer_after_next(lexer).kind == LEXEME_WORD);
}

/* After the opening parenthesis, takes the expression and the closing one. */
static bool take_assembler(InlayParser *parser, Spelled *assembler)
{
    Lexer *lexer = &parser->lexer;
    Derivation text = derivation_start(parser->sources);
    if (is_at_parameters(lexer) || lexer_is_at(lexer, ")"))
        return false;
    for (int count = 0, depth = 0; depth || !lexer_is_at(lexer, ")"); count++) {
        if (count == LONGEST_ASSEMBLER || is_at_text_end(parser))
            return false;
        depth += lexer_is_at(lexer, "(") - lexer_is_at(lexer, ")");
        take_into(parser, &text);
    }
    lexer_take(lexer);
    const Passage *passage = finish_text(parser, &text);
    *assembler = spelled_within(parser, passage, passage->text);
    return true;
}

/* Which way an #if goes is not known, so settings cannot outlast their group. */
static const TemplateSettings *settings_in_force(InlayParser *parser)
{
    for (; parser->settings && parser->settings->is_over && *parser->settings->is_over;
         parser->settings = parser->settings->earlier)
        if (parser->settings->templates == parser->templates)
            diagnose(parser->diagnostics, parser->settings->construct->span,
                     "these settings end with their #if group, which has no template; to make "
                     "them depend on the target, give them arms");
    return parser->settings;
}

bool take_template_head(InlayParser *parser, Construct *construct)
{
    Lexer *lexer = &parser->lexer;
    Lexer start = *lexer;
    TemplateHead head = {0};
    skip_newlines(parser, lexer);
    bool is_head = lexer_take_if(lexer, "emit");
    skip_newlines(parser, lexer);
    if (is_head && lexer_take_if(lexer, "("))
        is_head = take_assembler(parser, &head.assembler);
    skip_newlines(parser, lexer);
    if (!is_head || !lexer_take_if(lexer, "{")) {
        *lexer = start;
        return false;
    }
    head.is_conditional = is_under_condition(parser);
    head.settings = settings_in_force(parser);
    construct->emit = arena_copy(parser->arena, &head, 1, sizeof head);
    return true;
}

void note_template(InlayParser *parser, const Construct *construct)
{
    if (!is_settings(construct)) {
        parser->templates++;
        return;
    }
    if (construct->in_macro) {
        diagnose(parser->diagnostics, construct->span,
                 "settings cannot stand in a macro; a template is written 'asm emit(assembler)'");
        return;
    }
    const NameRegion *group = current_group(parser);
    TemplateSettings settings = {construct, parser->settings, group ? &group->is_closed : NULL,
                                 parser->templates};
    parser->settings = arena_copy(parser->arena, &settings, 1, sizeof settings);
}

bool is_at_c_line(const InlayParser *parser)
{
    const char *at = parser->lexer.next.text.start;
    return parser->in_template && at[0] == ';' && at[1] == ';' && at[2] != ';';
}

static bool take_word(InlayParser *parser, const char *words)
{
    Lexer ahead = parser->lexer;
    skip_newlines(parser, &ahead);
    if (ahead.next.kind != LEXEME_WORD || !text_is_among(ahead.next.text, words))
        return false;
    parser->lexer = ahead;
    parse_c_step(parser);
    return true;
}

/* Takes C up to and with `closer`, outside any brackets that open on the way. */
static bool take_through(InlayParser *parser, const char *closer)
{
    Lexer *lexer = &parser->lexer;
    unsigned parentheses = parser->parentheses;
    for (int braces = 0; !is_at_text_end(parser) && (braces || !lexer_is_at(lexer, "}"));) {
        bool is_closer = !braces && lexer_is_at(lexer, closer);
        braces += parse_c_step(parser);
        if (is_closer && parser->parentheses == parentheses)
            return true;
    }
    return parser_expected(parser, format_text(parser->arena, "'%s' in the C statement", closer));
}

static bool take_statement(InlayParser *parser, unsigned depth)
{
    Lexer *lexer = &parser->lexer;
    skip_newlines(parser, lexer);
    if (depth == DEEPEST_STATEMENT)
        return diagnose(parser->diagnostics, lexer_span(lexer, lexer->next.text),
                        "statements are nested more than %d deep", DEEPEST_STATEMENT);
    if (lexer_is_at(lexer, "{"))
        return parse_c_step(parser) && parse_c_block(parser);
    if (take_word(parser, "if"))
        return take_through(parser, ")") && take_statement(parser, depth + 1) &&
               (!take_word(parser, "else") || take_statement(parser, depth + 1));
    if (take_word(parser, "for while switch"))
        return take_through(parser, ")") && take_statement(parser, depth + 1);
    if (take_word(parser, "do"))
        return take_statement(parser, depth + 1) && take_through(parser, ";");
    size_t constructs = parser->constructs;
    if (take_word(parser, "asm") && parser->constructs > constructs)
        return true;
    return take_through(parser, ";");
}

bool parse_c_line(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    lexer_take(lexer);
    lexer_take(lexer);
    if (lexer_is_at_line_end(lexer))
        return parser_expected(parser, "a C statement");
    Lexeme first = lexer->next;
    if (!take_statement(parser, 0))
        return false;
    Line line = {LINE_C, .span = lexer_span_since(lexer, first)};
    PUSH(parser->arena, &line.parts, (Part){PART_TEXT, .span = line.span});
    PUSH(parser->arena, &arm->lines, line);
    return true;
}
