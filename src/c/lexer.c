#include "c/lexer.h"

const Passage *join_spliced_lines(Sources *sources, const Passage *file)
{
    Derivation joined = derivation_start(sources);
    const char *end = file->text.start + file->text.length;
    const char *copied = text_after_byte_order_mark(file->text).start;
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

void lexer_move_to(Lexer *lexer, const char *at)
{
    const char *end = lexer->passage->text.start + lexer->passage->text.length;
    lexer->next = lexeme_at(after_blanks(at, end), end);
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
