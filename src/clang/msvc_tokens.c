#include "clang/msvc_tokens.h"

bool is_msvc_keyword(const CToken *token)
{
    return token_is(token, "__asm") || token_is(token, "_asm");
}

/* A comment hides braces, but for the last one of `__asm { int 3; }`. */
static bool is_in_comment(MsvcNesting *nesting, const CToken *token)
{
    if (nesting->comment_length == 1 && nesting->depth && nesting->lines == 1 &&
        token_is(token, "}"))
        nesting->comment_length = 0;
    else if (nesting->comment_length || token_is(token, ";"))
        nesting->comment_length++;
    return nesting->comment_length > 0;
}

MsvcRole msvc_role(MsvcNesting *nesting, const CToken *token)
{
    bool opens = nesting->follows_keyword && token_is(token, "{");
    if (token->kind == C_END)
        return MSVC_ROLE_OUTSIDE;
    if (token->starts_line || !nesting->lines) {
        if (nesting->lines++ && !nesting->depth && !opens)
            return MSVC_ROLE_OUTSIDE;
        nesting->comment_length = nesting->brackets = 0;
    }
    if (is_in_comment(nesting, token))
        return MSVC_ROLE_COMMENT;
    nesting->follows_keyword = is_msvc_keyword(token);
    nesting->depth += opens;
    if (opens || nesting->follows_keyword)
        return MSVC_ROLE_SEPARATOR;
    nesting->brackets += token_is(token, "(") || token_is(token, "{");
    if (!token_is(token, ")") && !token_is(token, "}"))
        return MSVC_ROLE_TEXT;
    if (nesting->brackets) {
        nesting->brackets--;
        return MSVC_ROLE_TEXT;
    }
    if (!nesting->depth)
        return MSVC_ROLE_OUTSIDE;
    if (token_is(token, ")"))
        return MSVC_ROLE_TEXT;
    return --nesting->depth ? MSVC_ROLE_SEPARATOR : MSVC_ROLE_LAST;
}
