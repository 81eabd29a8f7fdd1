/* Walks the lexemes of a passage, one ahead, for a parser to which lines matter. */
#ifndef INLAY_C_LEXER_H
#define INLAY_C_LEXER_H

#include "base/source.h"
#include "c/lexemes.h"

/* A copy of a lexer looks ahead. */
typedef struct Lexer {
    const Sources *sources;
    const Passage *passage; /* has no line splices */
    Lexeme next;
    Lexeme last; /* the one taken before it */
} Lexer;

/* The file without its line splices. NULL if the sources are full. */
const Passage *join_spliced_lines(Sources *sources, const Passage *file);

Lexer lexer_start(const Sources *sources, const Passage *passage);
Lexeme lexer_take(Lexer *lexer);

/* Goes on from `at`, which is later in the text. */
void lexer_move_to(Lexer *lexer, const char *at);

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
