/* Reads what an arm states about its contract: `in|out|inout|tmp NAME [= EXPR] : PLACE`,
 * `clobbers` and `sets`. Three of these words are also x86 instructions. */
#include "read/inlay/parser.h"

#include "base/spelling.h"

static const char *const direction_words[] = {
    [DIRECTION_IN] = "in",
    [DIRECTION_OUT] = "out",
    [DIRECTION_INOUT] = "inout",
    [DIRECTION_TMP] = "tmp",
};

static const struct {
    const char *word;
    PlaceKind kind;
} place_words[] = {
    {"reg", PLACE_REG},     {"freg", PLACE_FREG}, {"mem", PLACE_MEM},
    {"const", PLACE_CONST}, {"flag", PLACE_FLAG},
};

static bool take_direction(Lexer *lexer, Direction *direction)
{
    for (size_t i = 0; i < COUNT_OF(direction_words); i++) {
        *direction = (Direction)i;
        if (lexer_take_if(lexer, direction_words[i]))
            return true;
    }
    return false;
}

bool is_at_declaration(const InlayParser *parser)
{
    Lexer ahead = parser->lexer;
    Direction direction;
    if (lexer_take_if(&ahead, "clobbers"))
        return !lexer_is_at(&ahead, ":");
    if (lexer_take_if(&ahead, "sets"))
        return ahead.next.kind == LEXEME_STRING;
    if (!take_direction(&ahead, &direction) || lexer_take(&ahead).kind != LEXEME_WORD)
        return false;
    return lexer_is_at(&ahead, ":") || lexer_is_at(&ahead, "=") || direction == DIRECTION_INOUT ||
           direction == DIRECTION_TMP;
}

static bool is_one_of(const Lexer *lexer, const char *characters)
{
    return lexer->next.kind == LEXEME_PUNCTUATION && strchr(characters, *lexer->next.text.start);
}

/* It runs to the colon that belongs to no `?` and no brackets. */
static bool parse_expression(InlayParser *parser, Spelled *expression)
{
    Lexer *lexer = &parser->lexer;
    Derivation text = derivation_start(parser->sources);
    size_t depth = 0;
    size_t questions = 0;
    while (depth ? !is_at_text_end(parser) : !is_at_body_line_end(parser)) {
        if (is_one_of(lexer, "([{")) {
            depth++;
        } else if (is_one_of(lexer, ")]}")) {
            if (!depth--)
                break;
        } else if (lexer_is_at(lexer, "?")) {
            questions += !depth;
        } else if (lexer_is_at(lexer, ":") && !depth) {
            if (!questions--)
                break;
        } else if (lexer_is_at(lexer, "#") && lexer->last.kind == LEXEME_NEWLINE) {
            break;
        }
        take_into(parser, &text);
    }
    const Passage *passage = finish_text(parser, &text);
    *expression = spelled_within(parser, passage, passage->text);
    return passage->text.length || parser_expected(parser, "an expression");
}

static bool parse_condition(InlayParser *parser, Declaration *declaration)
{
    if (!parser_require(parser, "("))
        return false;
    if (parser->lexer.next.kind != LEXEME_WORD)
        return parser_expected(parser, "a condition");
    declaration->detail = take_spelled(parser);
    return parser_require(parser, ")");
}

static bool parse_place(InlayParser *parser, Declaration *declaration)
{
    static const char places[] = "reg, freg, mem, const, flag(cc) or a quoted register";
    if (parser->lexer.next.kind == LEXEME_STRING) {
        declaration->places |= PLACE_MACHINE;
        return parse_string(parser, "a register", &declaration->detail);
    }
    if (parser->lexer.next.kind != LEXEME_WORD)
        return parser_expected(parser, places);
    Spelled word = take_spelled(parser);
    Suggestion suggestion = {.written = word.text};
    for (size_t i = 0; i < COUNT_OF(place_words); i++) {
        if (text_is(word.text, place_words[i].word)) {
            declaration->places |= place_words[i].kind;
            return place_words[i].kind != PLACE_FLAG || parse_condition(parser, declaration);
        }
        suggestion_offer(&suggestion, place_words[i].word);
    }
    return diagnose(parser->diagnostics, word.span, "unknown place '%.*s'%s",
                    TEXT_ARGUMENTS(word.text),
                    suggestion.nearest ? suggestion_phrase(parser->arena, &suggestion)
                                       : format_text(parser->arena, "; write %s", places));
}

/* NULL if the places suit the direction. */
static const char *misplacement(const Declaration *declaration, bool is_choice)
{
    unsigned places = declaration->places;
    if (is_choice && places & (PLACE_FLAG | PLACE_MACHINE))
        return "a flag or a quoted register cannot be part of a choice";
    if (declaration->direction == DIRECTION_TMP && places & (PLACE_MEM | PLACE_CONST | PLACE_FLAG))
        return "a 'tmp' can only be in a register";
    if (declaration->direction != DIRECTION_IN && places & PLACE_CONST)
        return "only an 'in' can be a constant";
    if (declaration->direction != DIRECTION_OUT && places & PLACE_FLAG)
        return "only an 'out' can be a flag";
    return NULL;
}

static bool parse_places(InlayParser *parser, Declaration *declaration)
{
    Lexeme first = parser->lexer.next;
    size_t count = 0;
    do {
        if (!parse_place(parser, declaration))
            return false;
        count++;
    } while (lexer_take_if(&parser->lexer, "|"));
    const char *complaint = misplacement(declaration, count > 1);
    return !complaint ||
           diagnose(parser->diagnostics, lexer_span_since(&parser->lexer, first), "%s", complaint);
}

static bool check_is_new(InlayParser *parser, const Arm *arm, const Declaration *added)
{
    Text name = added->name.text;
    EACH (const Declaration, old, arm->declarations) {
        if (!text_equal(old->name.text, name))
            continue;
        if ((old->direction == DIRECTION_IN && added->direction == DIRECTION_OUT) ||
            (old->direction == DIRECTION_OUT && added->direction == DIRECTION_IN))
            return diagnose(parser->diagnostics, added->name.span,
                            "'%.*s' is declared both 'in' and 'out'; declare it once, as 'inout'",
                            TEXT_ARGUMENTS(name));
        return diagnose(parser->diagnostics, added->name.span,
                        "'%.*s' is declared already, on line %u", TEXT_ARGUMENTS(name),
                        sources_file_place(parser->sources, old->span, NULL).line);
    }
    return true;
}

static bool parse_operand(InlayParser *parser, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    Lexeme first = lexer->next;
    Declaration declaration = {0};
    take_direction(lexer, &declaration.direction);
    declaration.name = take_spelled(parser);
    if (lexer_take_if(lexer, "=") && !parse_expression(parser, &declaration.expression))
        return false;
    if (!lexer_take_if(lexer, ":"))
        return parser_expected(parser, "':' and a place");
    if (!parse_places(parser, &declaration) || !check_is_new(parser, arm, &declaration))
        return false;
    declaration.span = lexer_span_since(lexer, first);
    PUSH(parser->arena, &arm->declarations, declaration);
    return true;
}

static bool parse_registers(InlayParser *parser, Arm *arm, bool are_clobbers)
{
    do {
        Spelled name = {0};
        skip_newlines(parser, &parser->lexer);
        if (!parse_string(parser, "a register", &name))
            return false;
        if (are_clobbers)
            PUSH(parser->arena, &arm->clobbers, name);
        else
            PUSH(parser->arena, &arm->sets, name);
    } while (lexer_take_if(&parser->lexer, ","));
    return true;
}

/* In a macro the next line needs no semicolon before it, as it cannot be mistaken for more. */
static bool is_at_declaration_end(const InlayParser *parser)
{
    return is_at_body_line_end(parser) || is_at_arm_heading(parser) || is_at_declaration(parser);
}

bool parse_declaration(InlayParser *parser, Arm *arm)
{
    bool is_right;
    if (lexer_take_if(&parser->lexer, "clobbers")) {
        arm->has_clobbers = true;
        is_right = is_at_declaration_end(parser) || parse_registers(parser, arm, true);
    } else if (lexer_take_if(&parser->lexer, "sets")) {
        is_right = parse_registers(parser, arm, false);
    } else {
        is_right = parse_operand(parser, arm);
    }
    return is_right && (is_at_declaration_end(parser) || parser->names.in_macro ||
                        parser_expected(parser, "the end of the declaration"));
}
