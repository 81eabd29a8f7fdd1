/* Line splices are removed first, into a passage that remembers where its text came from, so the
 * rest of the lexer never meets one. */
#include "read/inlay_lexer.h"

enum {
    LONGEST_RAW_DELIMITER = 16
};

size_t splice_length(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\r");
    return at[length] == '\n' ? length + 1 : 0;
}

size_t byte_order_mark_length(const char *at)
{
    static const char mark[] = "\xef\xbb\xbf";
    return memcmp(at, mark, sizeof mark - 1) == 0 ? sizeof mark - 1 : 0;
}

const Passage *join_spliced_lines(Sources *sources, const Passage *file)
{
    Derivation joined = derivation_start(sources);
    const char *end = file->text.start + file->text.length;
    const char *copied = file->text.start + byte_order_mark_length(file->text.start);
    for (const char *at = copied; (at = memchr(at, '\\', (size_t)(end - at)));) {
        size_t length = splice_length(at);
        if (length) {
            Text line = text_between(copied, at);
            derivation_copy(&joined, line, span_within(file, line).begin);
            copied = at + length;
        }
        at += length ? length : 1;
    }
    Text rest = text_between(copied, end);
    derivation_copy(&joined, rest, span_within(file, rest).begin);
    return sources_add_derived(sources, &joined, (Span){0});
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool is_word_character(char c)
{
    char letter = lower_case(c);
    return (letter >= 'a' && letter <= 'z') || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static const char *line_end(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

/* The text is padded, so no comparison runs out of it. */
static const char *after_text(const char *at, const char *end, Text closer)
{
    for (; (at = memchr(at, closer.start[0], (size_t)(end - at))); at++)
        if (memcmp(at, closer.start, closer.length) == 0)
            return at + closer.length;
    return end;
}

static const char *after_blanks(const char *at, const char *end)
{
    while (at < end) {
        if (at[0] == '/' && at[1] == '*')
            at = after_text(at + 2, end, text_of("*/"));
        else if (at[0] == '/' && at[1] == '/')
            at = line_end(at, end);
        else if ((unsigned char)*at <= ' ' && *at != '\n')
            at++;
        else
            break;
    }
    return at;
}

static Lexeme read_quoted(const char *start, const char *end)
{
    const char *at = start + 1;
    while (at < end && *at != *start && *at != '\n')
        at += *at == '\\' && at + 1 < end && at[1] != '\n' ? 2 : 1;
    bool is_closed = at < end && *at == *start;
    return (Lexeme){is_closed && *start == '"' ? LEXEME_STRING : LEXEME_OTHER_LITERAL,
                    text_between(start, at + is_closed)};
}

/* NULL unless `prefix` starts a raw string. */
static const char *after_raw_string(Text prefix, const char *end)
{
    const char *quote = prefix.start + prefix.length;
    if (*quote != '"' || !(text_is(prefix, "R") || text_is(prefix, "u8R") ||
                           text_is(prefix, "uR") || text_is(prefix, "UR") || text_is(prefix, "LR")))
        return NULL;
    size_t length = strcspn(quote + 1, "() \\\t\n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return NULL;
    char closer[LONGEST_RAW_DELIMITER + 2] = ")";
    memcpy(closer + 1, quote + 1, length);
    closer[length + 1] = '"';
    return after_text(quote + length + 2, end, (Text){closer, length + 2});
}

static Lexeme read_word_or_number(const char *start, const char *end)
{
    bool is_number = is_digit(*start);
    const char *at = start;
    while (is_word_character(*at) ||
           (is_number && (*at == '.' || (*at == '\'' && is_word_character(at[1])))))
        at++;
    Text text = text_between(start, at);
    const char *raw_end = after_raw_string(text, end);
    if (raw_end)
        return (Lexeme){LEXEME_OTHER_LITERAL, text_between(start, raw_end)};
    return (Lexeme){is_number ? LEXEME_NUMBER : LEXEME_WORD, text};
}

void lexer_move_to(Lexer *lexer, const char *at)
{
    const char *end = lexer->passage->text.start + lexer->passage->text.length;
    at = after_blanks(at, end);
    if (at == end)
        lexer->next = (Lexeme){LEXEME_END, {at, 0}};
    else if (*at == '"' || *at == '\'')
        lexer->next = read_quoted(at, end);
    else if (is_word_character(*at))
        lexer->next = read_word_or_number(at, end);
    else if ((at[0] == '-' && at[1] == '>') || (at[0] == ':' && at[1] == ':'))
        lexer->next = (Lexeme){LEXEME_PUNCTUATION, {at, 2}};
    else
        lexer->next = (Lexeme){*at == '\n' ? LEXEME_NEWLINE : LEXEME_PUNCTUATION, {at, 1}};
}

Lexer lexer_start(const Sources *sources, const Passage *passage)
{
    Lexer lexer = {sources, passage, .last = {LEXEME_NEWLINE, {passage->text.start, 0}}};
    lexer_move_to(&lexer, passage->text.start);
    return lexer;
}

Lexeme lexer_take(Lexer *lexer)
{
    lexer->last = lexer->next;
    lexer_move_to(lexer, lexeme_end(lexer->last));
    return lexer->last;
}

bool lexer_take_if(Lexer *lexer, const char *spelling)
{
    if (!lexer_is_at(lexer, spelling))
        return false;
    lexer_take(lexer);
    return true;
}

Lexeme lexer_after_next(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    lexer_take(&ahead);
    return ahead.next;
}

Span span_within(const Passage *passage, Text part)
{
    Location begin = passage->start + (Location)(part.start - passage->text.start);
    return (Span){begin, begin + (Location)part.length};
}

Span lexer_span(const Lexer *lexer, Text part)
{
    return sources_spelling(lexer->sources, span_within(lexer->passage, part));
}

Span lexer_span_since(const Lexer *lexer, Lexeme first)
{
    return lexer_span(lexer, text_between(first.text.start, lexeme_end(lexer->last)));
}
