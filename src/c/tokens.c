/* Joins lexemes into tokens. Nothing here is an error: that is for the compiler to say. */
#include "c/tokens.h"

#include "c/lexemes.h"

/* Longest first. */
static const char *const long_marks[] = {
    "...", "<<=", ">>=", "<=>", "->*", "##", "++", "--", "<<", ">>", "<=", ">=", "==",
    "!=",  "&&",  "||",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", ".*",
};

CLexer c_lexer_at(Arena *arena, const Sources *sources, Location location)
{
    const Passage *passage = sources_passage(sources, location);
    if (!passage)
        return c_lexer_of(arena, "");
    return (CLexer){arena, passage->text, passage->start, .offset = location - passage->start};
}

CLexer c_lexer_of(Arena *arena, const char *text)
{
    return (CLexer){.arena = arena, .text = text_of(text)};
}

CLexer c_lexer_of_file(Arena *arena, Text text, Location start)
{
    size_t offset = text.length - text_after_byte_order_mark(text).length;
    return (CLexer){arena, text, start, offset, .is_at_file_start = true};
}

/* NULL unless `mark` is at `at`. */
static const char *after_mark(const char *at, const char *mark)
{
    for (; *mark; mark++, at++)
        if (*(at = after_splices(at)) != *mark)
            return NULL;
    return at;
}

static const char *after_longest_mark(Lexeme first)
{
    const char *start = first.text.start;
    for (size_t i = 0; i < COUNT_OF(long_marks); i++) {
        const char *after = long_marks[i][0] == *start ? after_mark(start, long_marks[i]) : NULL;
        if (after)
            return after;
    }
    return lexeme_end(first);
}

/* A sign after an exponent's letter is part of a number, whatever its base. */
static const char *after_number(const char *after, const char *end)
{
    for (;;) {
        const char *at = after_splices(after);
        bool is_sign = (*at == '+' || *at == '-') && strchr("eEpP", after[-1]);
        if (is_sign || *at == '.')
            after = at + 1;
        else if (is_word_character(*at))
            after = lexeme_end(lexeme_at(at, end));
        else
            return after;
    }
}

/* A literal's prefix is part of it. */
static Lexeme with_literal(Lexeme word, const char *end)
{
    const char *next = after_splices(lexeme_end(word));
    if ((*next != '"' && *next != '\'') || !text_is_among(word.text, "L u U u8"))
        return word;
    Lexeme literal = lexeme_at(next, end);
    literal.text = text_between(word.text.start, lexeme_end(literal));
    return literal.kind == LEXEME_UNCLOSED ? word : literal;
}

static CToken token_between(CTokenKind kind, const char *start, const char *end)
{
    return (CToken){.kind = kind, .text = text_between(start, end)};
}

static CToken token_from(Lexeme first, const char *end)
{
    const char *start = first.text.start;
    if (first.kind == LEXEME_WORD)
        first = with_literal(first, end);
    switch (first.kind) {
    case LEXEME_WORD:
        return token_between(C_NAME, start, lexeme_end(first));
    case LEXEME_STRING:
    case LEXEME_RAW_STRING:
        return token_between(C_STRING, start, lexeme_end(first));
    case LEXEME_CHARACTER:
        return token_between(C_CHARACTER, start, lexeme_end(first));
    case LEXEME_UNCLOSED:
        return token_between(C_MARK, start, start + 1);
    default:
        if (first.kind == LEXEME_NUMBER || (*start == '.' && is_c_digit(*after_splices(start + 1))))
            return token_between(C_NUMBER, start, after_number(lexeme_end(first), end));
        return token_between(C_MARK, start, after_longest_mark(first));
    }
}

static void remove_splices(Arena *arena, CToken *token)
{
    Text spelled = token->text;
    char *text = NEW_ARRAY(arena, char, spelled.length);
    Location *origins = NEW_ARRAY(arena, Location, spelled.length);
    size_t length = 0;
    for (const char *at = spelled.start; at < spelled.start + spelled.length;
         at = after_splices(at + 1)) {
        text[length] = *at;
        origins[length++] = token_origin(token, (size_t)(at - spelled.start));
    }
    token->text = (Text){text, length};
    token->origins = origins;
}

static Lexeme first_lexeme(CLexer *lexer, const char *at)
{
    const char *text = lexer->text.start;
    size_t *unclosed_until = &lexer->unclosed_until[*at == '"'];
    if ((*at == '"' || *at == '\'') && at < text + *unclosed_until)
        return (Lexeme){LEXEME_UNCLOSED, {at, 1}};
    Lexeme lexeme = lexeme_at(at, text + lexer->text.length);
    if (lexeme.kind == LEXEME_UNCLOSED)
        *unclosed_until = (size_t)(lexeme_end(lexeme) - text);
    return lexeme;
}

/* Passes the lexer over a token that stands at `at`. */
static inline void settle(CLexer *lexer, CToken *token, const char *at)
{
    size_t offset = (size_t)(at - lexer->text.start);
    lexer->is_at_file_start = false;
    lexer->offset = offset + token->text.length;
    if (lexer->start && token->kind != C_END)
        token->span =
            (Span){lexer->start + (Location)offset, lexer->start + (Location)lexer->offset};
}

static CToken next_of_any_kind(CLexer *lexer)
{
    const char *end = lexer->text.start + lexer->text.length;
    const char *previous_end = lexer->text.start + lexer->offset;
    const char *at = after_blanks(previous_end, end);
    bool starts_line = lexer->is_at_file_start;
    for (; *at == '\n'; at = after_blanks(at + 1, end))
        starts_line = true;

    Lexeme first = first_lexeme(lexer, at);
    CToken token = at == end ? token_between(C_END, at, at) : token_from(first, end);
    token.starts_line = starts_line;
    token.has_space = at != after_splices(previous_end);
    settle(lexer, &token, at);
    if (first.kind != LEXEME_RAW_STRING && memchr(at, '\n', token.text.length))
        remove_splices(lexer->arena, &token);
    return token;
}

static bool joins_nothing(char c)
{
    return c == '(' || c == ')' || c == ',' || c == ';' || c == '{' || c == '}';
}

/* Most tokens are a name or a separator, with no comment or splice near. */
CToken c_lexer_next(CLexer *lexer)
{
    const char *previous_end = lexer->text.start + lexer->offset;
    const char *at = previous_end;
    bool starts_line = lexer->is_at_file_start;
    for (; *at == ' ' || *at == '\t' || *at == '\n'; at++)
        starts_line |= *at == '\n';
    bool is_separator = joins_nothing(*at);
    const char *after = at + is_separator;
    while (!is_separator && is_word_character(*after))
        after++;
    if (!is_separator &&
        (after == at || is_c_digit(*at) || *after == '\\' || *after == '"' || *after == '\''))
        return next_of_any_kind(lexer);
    CToken token = token_between(is_separator ? C_MARK : C_NAME, at, after);
    token.starts_line = starts_line;
    token.has_space = at != previous_end;
    settle(lexer, &token, at);
    return token;
}

CTokens c_lexer_rest_of_line(CLexer *lexer)
{
    CTokens tokens = {0};
    for (;;) {
        size_t offset = lexer->offset;
        CToken token = c_lexer_next(lexer);
        if (token.kind == C_END || token.starts_line) {
            lexer->offset = offset;
            return tokens;
        }
        PUSH(lexer->arena, &tokens, token);
    }
}
