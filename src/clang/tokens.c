/* A lexer for the little text that inlay must preprocess itself: asm statements and the macros that
 * they use. Clang has already judged the same text, so nothing here is an error. */
#include "clang/tokens.h"

#include "clang/words.h"

#include <ctype.h>

/* Longest first. */
static const char *const long_marks[] = {
    "...", "<<=", ">>=", "<=>", "->*", "##", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
    "!=",  "&&",  "||",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "::", ".*",
};

Lexer lexer_at(Arena *arena, const Sources *sources, Location location)
{
    const Passage *passage = sources_passage(sources, location);
    if (!passage)
        return lexer_of(arena, "");
    return (Lexer){arena, passage->text, passage->start, location - passage->start};
}

Lexer lexer_of(Arena *arena, const char *text)
{
    return (Lexer){.arena = arena, .text = text_of(text)};
}

/* The first offset from this one on that is not part of a line splice. */
static size_t unspliced(const Lexer *lexer, size_t offset)
{
    const char *text = lexer->text.start;
    while (text[offset] == '\\') {
        size_t newline = offset + 1 + strspn(text + offset + 1, " \t\r");
        if (text[newline] != '\n')
            break;
        offset = newline + 1;
    }
    return offset;
}

static bool at_end(const Lexer *lexer)
{
    return unspliced(lexer, lexer->offset) >= lexer->text.length;
}

static char peek(const Lexer *lexer)
{
    return lexer->text.start[unspliced(lexer, lexer->offset)];
}

static char take(Lexer *lexer)
{
    lexer->offset = unspliced(lexer, lexer->offset);
    return lexer->offset < lexer->text.length ? lexer->text.start[lexer->offset++] : '\0';
}

static bool accept(Lexer *lexer, const char *text)
{
    size_t start = lexer->offset;
    for (; *text; text++) {
        if (take(lexer) != *text) {
            lexer->offset = start;
            return false;
        }
    }
    return true;
}

static void skip_space(Lexer *lexer, CToken *token)
{
    for (;; token->has_space = true) {
        char c = peek(lexer);
        if (isspace((unsigned char)c)) {
            token->starts_line |= take(lexer) == '\n';
        } else if (c == '/' && accept(lexer, "//")) {
            while (!at_end(lexer) && peek(lexer) != '\n')
                take(lexer);
        } else if (c == '/' && accept(lexer, "/*")) {
            while (!at_end(lexer) && !(take(lexer) == '*' && accept(lexer, "/")))
                continue;
        } else {
            return;
        }
    }
}

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

/* From just after the opening quote, which is left as a mark if nothing closes it. */
static CTokenKind scan_quoted(Lexer *lexer, char quote)
{
    size_t start = lexer->offset;
    while (!at_end(lexer) && peek(lexer) != '\n') {
        char c = take(lexer);
        if (c == quote)
            return quote == '"' ? C_STRING : C_OTHER;
        if (c == '\\')
            take(lexer);
    }
    lexer->offset = start;
    return C_MARK;
}

static CTokenKind scan_raw_string(Lexer *lexer)
{
    const char *delimiter = lexer->text.start + lexer->offset;
    size_t length = strcspn(delimiter, "(\n");
    for (const char *end = delimiter + length; (end = strchr(end, ')')); end++) {
        if (strncmp(end + 1, delimiter, length) == 0 && end[length + 1] == '"') {
            lexer->offset = (size_t)(end - lexer->text.start) + length + 2;
            return C_STRING;
        }
    }
    return C_OTHER;
}

static CTokenKind scan_name(Lexer *lexer, size_t start)
{
    while (is_name_part(peek(lexer)))
        take(lexer);
    Text name = {lexer->text.start + start, lexer->offset - start};
    char next = peek(lexer);
    if ((next == '"' || next == '\'') && word_matches(name, "L u U u8"))
        return scan_quoted(lexer, take(lexer));
    if (next == '"' && word_matches(name, "R LR uR UR u8R") && take(lexer))
        return scan_raw_string(lexer);
    return C_NAME;
}

static CTokenKind scan_number(Lexer *lexer, char previous)
{
    for (;; previous = take(lexer)) {
        char c = peek(lexer);
        bool is_sign = (c == '+' || c == '-') && strchr("eEpP", previous);
        bool is_separator = c == '\'' && is_name_part(lexer->text.start[lexer->offset + 1]);
        if (!is_name_part(c) && c != '.' && !is_sign && !is_separator)
            return C_OTHER;
    }
}

static CTokenKind scan_token(Lexer *lexer)
{
    size_t start = lexer->offset;
    char first = take(lexer);
    if (isdigit((unsigned char)first) || (first == '.' && isdigit((unsigned char)peek(lexer))))
        return scan_number(lexer, first);
    if (is_name_part(first))
        return scan_name(lexer, start);
    if (first == '"' || first == '\'')
        return scan_quoted(lexer, first);
    for (size_t i = 0; i < COUNT_OF(long_marks); i++)
        if (long_marks[i][0] == first && accept(lexer, long_marks[i] + 1))
            break;
    return C_MARK;
}

static void remove_splices(const Lexer *lexer, size_t start, CToken *token)
{
    char *text = NEW_ARRAY(lexer->arena, char, token->text.length);
    Location *origins = NEW_ARRAY(lexer->arena, Location, token->text.length);
    size_t length = 0;
    for (size_t i = start; i < lexer->offset; i = unspliced(lexer, i + 1)) {
        text[length] = lexer->text.start[i];
        origins[length++] = token_origin(token, i - start);
    }
    token->text = (Text){text, length};
    token->origins = origins;
}

CToken lexer_next(Lexer *lexer)
{
    CToken token = {.text = text_of("")};
    skip_space(lexer, &token);
    if (at_end(lexer))
        return token;
    size_t start = lexer->offset = unspliced(lexer, lexer->offset);
    token.kind = scan_token(lexer);
    token.text = (Text){lexer->text.start + start, lexer->offset - start};
    if (lexer->start)
        token.span = (Span){lexer->start + (Location)start, lexer->start + (Location)lexer->offset};
    const char *quote = memchr(token.text.start, '"', token.text.length);
    bool is_raw = quote && quote > token.text.start && quote[-1] == 'R';
    if (!is_raw && memchr(token.text.start, '\n', token.text.length))
        remove_splices(lexer, start, &token);
    return token;
}

CTokens lexer_rest_of_line(Lexer *lexer)
{
    CTokens tokens = {0};
    for (;;) {
        size_t offset = lexer->offset;
        CToken token = lexer_next(lexer);
        if (token.kind == C_END || token.starts_line) {
            lexer->offset = offset;
            return tokens;
        }
        PUSH(lexer->arena, &tokens, token);
    }
}
