#include "clang/msvc_scan.h"

#include "base/words.h"
#include "clang/msvc_tokens.h"

#include <ctype.h>

enum {
    NAKED_TOKEN_COUNT = 4
};

static const char gnu_qualifiers[] =
    "volatile __volatile __volatile__ goto inline __inline __inline__";

typedef struct BlockScanner {
    Arena *arena;
    Text text;
    Buffer masked;
    MsvcScan scan;
} BlockScanner;

static bool may_have_block(Text text)
{
    for (const char *at = text.start; (at = strstr(at, "_asm")); at++) {
        const char *start = at > text.start && at[-1] == '_' ? at - 1 : at;
        const char *after = at + strlen("_asm");
        if (start > text.start && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            continue;
        if (!isalnum((unsigned char)*after) && *after != '_' && after[strspn(after, " \t")] != '(')
            return true;
    }
    return strstr(text.start, "naked") && strstr(text.start, "_declspec");
}

static const CToken *token_at(CTokens tokens, size_t index)
{
    static const CToken none = {.text = {"", 0}};
    return index < tokens.count ? &tokens.items[index] : &none;
}

static bool starts_block(CTokens tokens, size_t at)
{
    const CToken *next = token_at(tokens, at + 1);
    if (!is_msvc_keyword(&tokens.items[at]))
        return false;
    if (token_is(next, "{"))
        return true;
    /* A qualifier of GNU's may hide in a macro. */
    if (token_is(token_at(tokens, at + 2), "(") && token_at(tokens, at + 3)->kind == C_STRING)
        return false;
    return next->kind == C_NAME && !next->starts_line && !word_matches(next->text, gnu_qualifiers);
}

/* In tokens. Zero for one that is never closed, which is left for the compiler to report. */
static size_t block_length(CTokens tokens, size_t at)
{
    MsvcNesting nesting = {0};
    for (size_t length = 0;; length++) {
        MsvcRole role = msvc_role(&nesting, token_at(tokens, at + length));
        if (role == MSVC_ROLE_LAST)
            return length + 1;
        if (role == MSVC_ROLE_OUTSIDE)
            return nesting.depth ? 0 : length;
    }
}

static bool starts_naked(CTokens tokens, size_t at)
{
    return word_matches(tokens.items[at].text, "__declspec _declspec") &&
           token_is(token_at(tokens, at + 1), "(") && token_is(token_at(tokens, at + 2), "naked") &&
           token_is(token_at(tokens, at + 3), ")");
}

/* The lexer's locations are offsets plus one. */
static MsvcExtent mask(BlockScanner *scanner, const CToken *tokens, size_t count, const char *with)
{
    if (!scanner->masked.bytes.count)
        buffer_add(&scanner->masked, scanner->text);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < tokens[i].text.length; j++)
            scanner->masked.bytes.items[token_origin(&tokens[i], j) - 1] = *with ? *with++ : ' ';
    return (MsvcExtent){tokens[0].span.begin - 1, tokens[count - 1].span.end - 1};
}

static void scan_tokens(BlockScanner *scanner, CTokens tokens, bool is_definition)
{
    /* A definition starts with `define` and the macro's name. */
    for (size_t at = is_definition ? 2 : 0; at < tokens.count; at++) {
        if (starts_naked(tokens, at)) {
            MsvcExtent extent =
                mask(scanner, tokens.items + at, NAKED_TOKEN_COUNT, MSVC_NAKED_MASK);
            PUSH(scanner->arena, &scanner->scan.naked, extent);
        } else if (starts_block(tokens, at)) {
            size_t length = block_length(tokens, at);
            if (!length)
                return;
            MsvcExtent extent = mask(scanner, tokens.items + at, length, ";");
            if (!is_definition)
                PUSH(scanner->arena, &scanner->scan.blocks, extent);
            scanner->scan.has_block = true;
            at += length - 1;
        }
    }
}

MsvcScan msvc_scan(Arena *arena, Text text)
{
    if (!may_have_block(text))
        return (MsvcScan){0};
    BlockScanner scanner = {arena, text, .masked = {.arena = arena}};
    CLexer lexer = c_lexer_of_file(arena, text, 1);
    CTokens tokens = {0};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END;) {
        if (!token_is(&token, "#") || !token.starts_line) {
            PUSH(arena, &tokens, token);
            continue;
        }
        CTokens line = c_lexer_rest_of_line(&lexer);
        if (token_is(token_at(line, 0), "define"))
            scan_tokens(&scanner, line, true);
    }
    scan_tokens(&scanner, tokens, false);
    if (scanner.masked.bytes.count)
        scanner.scan.masked = buffer_text(&scanner.masked);
    return scanner.scan;
}
