/* Where an `__asm` block and each of its instructions end, token by token. */
#ifndef INLAY_CLANG_MSVC_TOKENS_H
#define INLAY_CLANG_MSVC_TOKENS_H

#include "c/tokens.h"

typedef enum MsvcRole {
    MSVC_ROLE_TEXT,
    MSVC_ROLE_SEPARATOR,
    MSVC_ROLE_COMMENT,
    MSVC_ROLE_LAST,    /* the brace that closes the block */
    MSVC_ROLE_OUTSIDE, /* the block ended before this token */
} MsvcRole;

/* Start one as all zeros, and give it the block's keyword first. */
typedef struct MsvcNesting {
    size_t depth; /* of the braces that follow a keyword */
    size_t brackets;
    size_t lines;
    size_t comment_length; /* in tokens */
    bool follows_keyword;
} MsvcNesting;

bool is_msvc_keyword(const CToken *token);
MsvcRole msvc_role(MsvcNesting *nesting, const CToken *token);

#endif
