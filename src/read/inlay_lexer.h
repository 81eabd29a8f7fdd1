/* The tokens of a C or C++ file that has not been preprocessed. Any text can be read: a quote that
 * is not closed runs to the end of its line, as it does for a compiler under `#if 0`. */
#ifndef INLAY_READ_INLAY_LEXER_H
#define INLAY_READ_INLAY_LEXER_H

#include "base/source.h"

typedef enum LexemeKind {
    LEXEME_END,
    LEXEME_NEWLINE,
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_STRING, /* closed, and with no prefix */
    LEXEME_OTHER_LITERAL,
    LEXEME_PUNCTUATION, /* `->`, `::` or one character */
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    Text text;
} Lexeme;

/* A copy of a lexer looks ahead. */
typedef struct Lexer {
    const Sources *sources;
    const Passage *passage; /* has no line splices */
    Lexeme next;
    Lexeme last; /* the one taken before it */
} Lexer;

/* The file without its line splices. NULL if the sources are full. */
const Passage *join_spliced_lines(Sources *sources, const Passage *file);

/* How many bytes of a line splice or of a byte-order mark stand at `at`, in padded text. */
size_t splice_length(const char *at);
size_t byte_order_mark_length(const char *at);

bool is_word_character(char c);

Lexer lexer_start(const Sources *sources, const Passage *passage);
Lexeme lexer_take(Lexer *lexer);

/* Goes on from `at`, which is later in the text. */
void lexer_move_to(Lexer *lexer, const char *at);

static inline const char *lexeme_end(Lexeme lexeme)
{
    return lexeme.text.start + lexeme.text.length;
}

static inline bool lexer_is_at(const Lexer *lexer, const char *spelling)
{
    return text_is(lexer->next.text, spelling);
}

static inline bool lexer_is_at_line_end(const Lexer *lexer)
{
    return lexer->next.kind == LEXEME_NEWLINE || lexer->next.kind == LEXEME_END;
}

bool lexer_take_if(Lexer *lexer, const char *spelling);
Lexeme lexer_after_next(const Lexer *lexer);

/* Where a part of a passage's text is, and where it is spelled in the file. */
Span span_within(const Passage *passage, Text part);
Span lexer_span(const Lexer *lexer, Text part);

/* From the start of `first` to the end of the last lexeme taken. */
Span lexer_span_since(const Lexer *lexer, Lexeme first);

#endif
