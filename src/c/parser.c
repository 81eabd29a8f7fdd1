#include "c/parser.h"

enum {
    DEEPEST_NESTING = 200
};

void c_complain(CParser *parser, const CToken *token, const char *format, ...)
{
    if (parser->complaint)
        return;
    va_list arguments;
    va_start(arguments, format);
    parser->complaint = format_text_list(parser->arena, format, arguments);
    va_end(arguments);
    bool is_past_end = token->kind == C_END && parser->tokens.count;
    parser->complaint_span =
        (is_past_end ? &parser->tokens.items[parser->tokens.count - 1] : token)->span;
}

void c_require(CParser *parser, const char *spelling)
{
    if (!c_take_if(parser, spelling))
        c_complain(parser, c_peek(parser, 0), "expected '%s'", spelling);
}

void c_skip(CParser *parser)
{
    int64_t depth = 0;
    do {
        const CToken *token = c_take(parser);
        int c = token->kind == C_MARK && token->text.length == 1 ? token->text.start[0] : 0;
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    } while (depth > 0 && c_peek(parser, 0)->kind != C_END);
}

bool c_enter(CParser *parser)
{
    if (parser->depth == DEEPEST_NESTING)
        c_complain(parser, c_peek(parser, 0), "this is nested more than %d deep", DEEPEST_NESTING);
    parser->depth += !parser->complaint;
    return !parser->complaint;
}
