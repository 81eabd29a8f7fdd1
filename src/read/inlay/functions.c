/* Reads the head of an `asm func`, and the `abi(...)` of its arms. The head is only sorted into
 * attributes and signature here; read/scope/prototype.c finds what they mean on each target. */
#include "read/inlay/parser.h"

#include "base/spelling.h"

enum {
    LONGEST_PREFIX = 256 /* in lexemes, so that looking ahead stays linear */
};

static bool is_at_attribute(const Lexer *lexer)
{
    return text_is_among(lexer->next.text, "__attribute__ _Noreturn noreturn") ||
           (lexer_is_at(lexer, "[") && text_is(lexer_after_next(lexer).text, "["));
}

static bool is_at_storage_class(const Lexer *lexer)
{
    return text_is_among(lexer->next.text, "static extern inline __inline __inline__");
}

static int bracket_change(Lexeme lexeme)
{
    return text_is_among(lexeme.text, "( [") - text_is_among(lexeme.text, ") ]");
}

bool is_at_function(const InlayParser *parser)
{
    Lexer ahead = parser->lexer;
    int depth = 0;
    for (unsigned count = 0; count < LONGEST_PREFIX; count++) {
        if (!depth && !is_at_attribute(&ahead) && !is_at_storage_class(&ahead) &&
            !(count && lexer_is_at(&ahead, "(")))
            break;
        depth += bracket_change(lexer_take(&ahead));
        skip_newlines(parser, &ahead);
    }
    if (depth || !lexer_take_if(&ahead, "asm"))
        return false;
    skip_newlines(parser, &ahead);
    if (!lexer_take_if(&ahead, "func"))
        return false;
    /* In ISO C, `asm func;` may declare a variable. */
    skip_newlines(parser, &ahead);
    return ahead.next.kind == LEXEME_WORD || is_at_attribute(&ahead);
}

static bool take_attribute(InlayParser *parser, Derivation *text)
{
    Lexer *lexer = &parser->lexer;
    if (lexer_is_at(lexer, "__attribute__")) {
        take_into(parser, text);
        skip_newlines(parser, lexer);
        if (!lexer_is_at(lexer, "("))
            return parser_expected(parser, "'(' after __attribute__");
    }
    int depth = 0;
    do {
        depth += bracket_change(lexer->next);
        take_into(parser, text);
    } while (depth > 0 && !is_at_text_end(parser));
    derivation_substitute(text, text_of(" "), lexer_span(lexer, lexer->last.text));
    return true;
}

static void check_signature_word(InlayParser *parser, Construct *construct)
{
    const Lexer *lexer = &parser->lexer;
    if (!names_has_parameter(&parser->names, lexer->next.text) || construct->has_mistake)
        return;
    construct->has_mistake = true;
    diagnose(parser->diagnostics, lexer_span(lexer, lexer->next.text),
             "inlay assembles a function once, so its head cannot use the macro's parameter '%.*s'",
             TEXT_ARGUMENTS(lexer->next.text));
}

/* A word on the same line would be taken for part of the declaration, though inlay cannot see it.
 */
static void check_start(InlayParser *parser, Construct *construct)
{
    const Lexer *lexer = &parser->lexer;
    if (lexer->last.kind != LEXEME_WORD || parser->names.in_macro)
        return;
    construct->has_mistake = true;
    diagnose(parser->diagnostics, lexer_span(lexer, lexer->last.text),
             "only 'static' and attributes can come before 'asm func'; write '%.*s' after it",
             TEXT_ARGUMENTS(lexer->last.text));
}

bool parse_function_head(InlayParser *parser, Construct *construct)
{
    Lexer *lexer = &parser->lexer;
    FunctionHead *head = NEW(parser->arena, FunctionHead);
    Derivation attributes = derivation_start(parser->sources);
    Derivation signature = derivation_start(parser->sources);
    construct->head = head;
    check_start(parser, construct);
    for (int depth = 0; !is_at_text_end(parser) && !text_is_among(lexer->next.text, "{ ; #");) {
        if (!head->keyword.begin && lexer_is_at(lexer, "asm")) {
            head->keyword = lexer_span(lexer, lexer_take(lexer).text);
            skip_newlines(parser, lexer);
            lexer_take(lexer);
        } else if (!depth && is_at_storage_class(lexer)) {
            head->is_static |= text_is(lexer_take(lexer).text, "static");
        } else if (!depth && is_at_attribute(lexer)) {
            construct->has_mistake |= !take_attribute(parser, &attributes);
        } else if (lexer->next.kind == LEXEME_NEWLINE && !signature.pieces.count) {
            lexer_take(lexer);
        } else {
            check_signature_word(parser, construct);
            depth += bracket_change(lexer->next);
            take_into(parser, &signature);
        }
    }
    head->attributes = finish_text(parser, &attributes);
    head->signature = finish_text(parser, &signature);
    return lexer_take_if(lexer, "{") || parser_expected(parser, "'{' and the function's arms");
}

bool is_at_abi(const InlayParser *parser)
{
    return lexer_is_at(&parser->lexer, "abi") &&
           text_is(lexer_after_next(&parser->lexer).text, "(");
}

bool parse_abi(InlayParser *parser, const Construct *construct, Arm *arm)
{
    Lexer *lexer = &parser->lexer;
    Lexeme first = lexer_take(lexer);
    lexer_take(lexer);
    if (lexer->next.kind != LEXEME_WORD)
        return parser_expected(parser, "a convention");
    Spelled name = take_spelled(parser);
    if (!parser_require(parser, ")"))
        return false;
    Span span = lexer_span_since(lexer, first);
    if (!construct->head)
        return diagnose(parser->diagnostics, span, "only the arms of an 'asm func' take abi(...)");
    if (arm->abi_span.begin || arm->lines.count)
        return diagnose(parser->diagnostics, span, "abi(...) must stand once, after the heading");
    arm->abi_span = span;
    Suggestion suggestion = {.written = name.text};
    for (arm->abi = ABI_SYSV; arm->abi <= ABI_NONE; arm->abi++) {
        if (text_is(name.text, abi_kind_name(arm->abi)))
            return true;
        suggestion_offer(&suggestion, abi_kind_name(arm->abi));
    }
    return diagnose(parser->diagnostics, name.span, "unknown convention '%.*s'%s",
                    TEXT_ARGUMENTS(name.text),
                    suggestion.nearest ? suggestion_phrase(parser->arena, &suggestion)
                                       : "; they are sysv, win64, interrupt and none");
}
