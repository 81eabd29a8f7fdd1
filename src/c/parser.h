/* The small steps of a parser of C's tokens. After the first complaint a parser is at its end, so
 * that callers need test for one only when they have finished. */
#ifndef INLAY_C_PARSER_H
#define INLAY_C_PARSER_H

#include "c/tokens.h"

/* A copy of a parser looks ahead. */
typedef struct CParser {
    Arena *arena;
    struct CEnvironment *environment; /* see constants.h */
    CTokens tokens;
    size_t at;
    unsigned depth;
    unsigned unevaluated;
    const char *complaint;
    Span complaint_span;
} CParser;

static inline const CToken *c_peek(const CParser *parser, size_t ahead)
{
    static const CToken end = {{"", 0}, .kind = C_END};
    size_t at = parser->at + ahead;
    return at < parser->tokens.count && !parser->complaint ? &parser->tokens.items[at] : &end;
}

static inline const CToken *c_take(CParser *parser)
{
    const CToken *token = c_peek(parser, 0);
    parser->at += token->kind != C_END;
    return token;
}

static inline bool c_is_at(const CParser *parser, const char *spelling)
{
    return text_is(c_peek(parser, 0)->text, spelling);
}

static inline bool c_is_among(const CToken *token, const char *words)
{
    return text_is_among(token->text, words);
}

static inline bool c_take_if(CParser *parser, const char *spelling)
{
    return c_is_at(parser, spelling) && c_take(parser);
}

void c_require(CParser *parser, const char *spelling);
void c_complain(CParser *parser, const CToken *token, const char *format, ...) PRINTF_LIKE(3);

/* Takes one token, or all that is in the brackets which it opens. */
void c_skip(CParser *parser);

/* False, with a complaint, if nesting is too deep. Otherwise the caller lowers `depth` after. */
bool c_enter(CParser *parser);

#endif
