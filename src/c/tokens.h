/* C's preprocessing tokens, each of which knows where every one of its bytes was spelled. */
#ifndef INLAY_C_TOKENS_H
#define INLAY_C_TOKENS_H

#include "base/source.h"

typedef enum CTokenKind {
    C_END,
    C_NAME,
    C_STRING,
    C_CHARACTER,
    C_NUMBER,
    C_MARK, /* a punctuator, or a quote that nothing closes */
} CTokenKind;

typedef struct CToken {
    Text text;               /* without line splices */
    const Location *origins; /* one for each byte; NULL if they run on from span.begin */
    Span span;               /* all zeros if it is in no file */
    Span alias;              /* the use of a macro that only renames this token, if any */
    CTokenKind kind;
    bool has_space; /* before it */
    bool starts_line;
    bool is_painted; /* it named a macro while that was being expanded, and so never expands */
} CToken;

typedef ARRAY(CToken) CTokens;

typedef struct CLexer {
    Arena *arena;
    Text text; /* followed by a zero byte */
    Location start;
    size_t offset;
    bool is_at_file_start;
    /* For ' and for ": none is closed before this offset, so that a line is searched only once. */
    size_t unclosed_until[2];
} CLexer;

/* Starts at a place in a file. */
CLexer c_lexer_at(Arena *arena, const Sources *sources, Location location);

/* For a whole file, with a start that is any number but zero. Its first token starts a line. */
CLexer c_lexer_of_file(Arena *arena, Text text, Location start);

/* For text that is in no file. */
CLexer c_lexer_of(Arena *arena, const char *text);

CToken c_lexer_next(CLexer *lexer);

/* Takes the tokens up to the end of the line. */
CTokens c_lexer_rest_of_line(CLexer *lexer);

static inline bool token_is(const CToken *token, const char *text)
{
    return text_is(token->text, text);
}

static inline Location token_origin(const CToken *token, size_t index)
{
    if (token->origins)
        return token->origins[index];
    return token->span.begin ? token->span.begin + (Location)index : 0;
}

#endif
