/* Reads a body: its arms, and what kind each of their lines is. A mistake costs the rest of its
 * line, and the arm is marked so that nothing is inferred from what is left of it. */
#include "read/inlay/parser.h"

/* Braces that the line opened before the mistake are not known here, so it is read again. */
static void skip_line(InlayParser *parser, Lexer start)
{
    Lexer *lexer = &parser->lexer;
    const char *mistake = lexer->next.text.start;
    *lexer = start;
    size_t depth = 0;
    while (!lexer_is_at_line_end(lexer) && (depth || !lexer_is_at(lexer, "}"))) {
        const char *at = lexer->next.text.start;
        if (at >= mistake && at > start.next.text.start &&
            (lexer_is_at(lexer, ";") || is_at_arm_heading(parser)))
            return;
        depth += lexer_is_at(lexer, "{");
        depth -= lexer_is_at(lexer, "}");
        lexer_take(lexer);
    }
}

static bool is_empty(const Arm *arm)
{
    return arm->kind == ARM_LINES && !arm->lines.count && !arm->declarations.count &&
           !arm->has_clobbers && !arm->sets.count;
}

static bool is_at_c_arm(const InlayParser *parser)
{
    Lexer ahead = parser->lexer;
    if (!lexer_take_if(&ahead, "c"))
        return false;
    skip_newlines(parser, &ahead);
    return lexer_is_at(&ahead, "{");
}

/* A block that is not closed is reported with the body, which is then not closed either. */
static void parse_c_arm(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    lexer_take(lexer);
    skip_newlines(parser, lexer);
    Lexeme brace = lexer_take(lexer);
    names_follow(&parser->names, lexer, NULL);
    parse_c_block(parser);
    arm->kind = ARM_C;
    arm->code = lexer_span_since(lexer, brace);
}

static bool parse_unavailable(InlayParser *parser, Arm *arm)
{
    lexer_take(&parser->lexer);
    arm->kind = ARM_UNAVAILABLE;
    if (!parse_string(parser, "a reason", &arm->reason))
        return false;
    /* A long reason may go on in further strings. */
    Buffer reason = {.arena = parser->arena};
    buffer_add(&reason, arm->reason.text);
    for (skip_newlines(parser, &parser->lexer); parser->lexer.next.kind == LEXEME_STRING;
         skip_newlines(parser, &parser->lexer))
        buffer_add(&reason, take_strings(parser)->text);
    arm->reason.text = buffer_text(&reason);
    return true;
}

static bool refuse_directive(InlayParser *parser)
{
    Lexer *lexer = &parser->lexer;
    Lexeme hash = lexer_take(lexer);
    if (lexer->next.kind == LEXEME_WORD)
        lexer_take(lexer);
    return diagnose(parser->diagnostics, lexer_span_since(lexer, hash),
                    "a preprocessor directive cannot stand inside a block; put it around the "
                    "block, or use an arm such as [x86_64+adx]");
}

static bool parse_arm_line(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    Span first = lexer_span(lexer, lexer->next.text);
    bool is_c = is_at_c_arm(parser);
    bool is_unavailable =
        lexer_is_at(lexer, "unavailable") && !text_is(lexer_after_next(lexer).text, ":");
    if (!arm->has_mistake && (is_c || is_unavailable ? !is_empty(arm) : arm->kind != ARM_LINES)) {
        arm->has_mistake = true;
        diagnose(parser->diagnostics, first, "'%s' must be all that its arm holds",
                 is_c || arm->kind == ARM_C ? "c { }" : "unavailable");
    }
    if (is_c) {
        parse_c_arm(parser, arm);
        return true;
    }
    if (is_at_c_line(parser))
        return parse_c_line(parser, arm);
    if (is_unavailable)
        return parse_unavailable(parser, arm);
    if (lexer->next.kind == LEXEME_STRING)
        return parse_quoted_line(parser, arm);
    if (*lexer->next.text.start == '"')
        return diagnose(parser->diagnostics, first, "this string has no closing quote");
    return !parser->in_template && is_at_declaration(parser) ? parse_declaration(parser, arm)
                                                             : parse_bare_line(parser, arm);
}

static bool check_lines_for(InlayParser *parser, const Arm *arm, const Platform *platform)
{
    EACH (const Line, line, arm->lines) {
        if (!platform)
            return diagnose(parser->diagnostics, line->span,
                            "[else] cannot hold instructions, as it has no instruction set; write "
                            "'c { }', 'unavailable \"why\"' or nothing");
        if (platform->lines == LINES_NONE)
            return diagnose(parser->diagnostics, line->span,
                            "an arm for %s cannot hold instructions; write 'c { }', 'unavailable "
                            "\"why\"' or nothing",
                            platform->name);
        if (platform->lines == LINES_QUOTED && line->kind == LINE_BARE)
            return diagnose(parser->diagnostics, line->span,
                            "inlay has no table for %s, so its instructions must be quoted",
                            platform->name);
    }
    return true;
}

static void check_lines(InlayParser *parser, Arm *arm)
{
    if (!arm->has_mistake && !arm->targets.count && !arm->is_implicit)
        arm->has_mistake = !check_lines_for(parser, arm, NULL);
    EACH (const ArmTarget, target, arm->targets)
        arm->has_mistake = arm->has_mistake || !check_lines_for(parser, arm, target->platform);
}

static bool parse_body_line(InlayParser *parser, Construct *construct)
{
    Lexer *lexer = &parser->lexer;
    if (lexer_is_at(lexer, "#") && lexer->last.kind == LEXEME_NEWLINE) {
        construct->has_mistake = true;
        return refuse_directive(parser);
    }
    if (lexer_is_at(lexer, "[")) {
        Arm arm = {0};
        if (construct->arms.count == 1 && construct->arms.items->is_implicit)
            construct->has_mistake =
                !diagnose(parser->diagnostics, construct->arms.items->span,
                          "a template with arms cannot have lines before the first heading");
        arm.has_mistake = !parse_arm_heading(parser, &arm);
        construct->has_mistake |= arm.has_mistake;
        PUSH(parser->arena, &construct->arms, arm);
        return true;
    }
    if (!construct->arms.count && construct->emit)
        PUSH(parser->arena, &construct->arms,
             (Arm){.span = lexer_span(lexer, lexer->next.text), .is_implicit = true});
    if (!construct->arms.count) {
        construct->has_mistake = true;
        parser_expected(parser, "an arm's heading, such as [x86_64]");
        PUSH(parser->arena, &construct->arms, (Arm){.has_mistake = true});
    }
    Arm *arm = &construct->arms.items[construct->arms.count - 1];
    return is_at_abi(parser) ? parse_abi(parser, construct, arm) : parse_arm_line(parser, arm);
}

/* What was read as its lines was probably the C that follows it, so nothing is said of them. */
static void abandon_body(InlayParser *parser, Construct *construct, size_t earlier_mistakes)
{
    construct->arms.count = 0;
    construct->has_mistake = true;
    if (parser->has_given_up)
        return;
    parser->diagnostics->list.count = earlier_mistakes;
    diagnose(parser->diagnostics, construct->span, "this block has no closing brace%s",
             parser->names.in_macro ? " within its macro" : "");
}

void parse_body(InlayParser *parser, Construct *construct)
{
    Lexer *lexer = &parser->lexer;
    size_t earlier_mistakes = parser->diagnostics->list.count;
    while (!lexer_take_if(lexer, "}")) {
        Lexer start = *lexer;
        if (is_at_text_end(parser)) {
            abandon_body(parser, construct, earlier_mistakes);
            return;
        }
        if (is_at_body_line_end(parser) && !is_at_c_line(parser)) {
            lexer_take(lexer);
        } else if (!parse_body_line(parser, construct)) {
            if (construct->arms.count)
                construct->arms.items[construct->arms.count - 1].has_mistake = true;
            skip_line(parser, start);
        }
    }
    if (construct->emit && !construct->arms.count)
        PUSH(parser->arena, &construct->arms, (Arm){.span = construct->span, .is_implicit = true});
    EACH (Arm, arm, construct->arms)
        check_lines(parser, arm);
}
