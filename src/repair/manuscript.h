/* A source file as its author sees it: tokens that no macro has replaced, with the comments and the
 * blanks between them. */
#ifndef INLAY_REPAIR_MANUSCRIPT_H
#define INLAY_REPAIR_MANUSCRIPT_H

#include "base/edits.h"
#include "base/map.h"
#include "base/source.h"

typedef struct SourceToken {
    Text text;
    size_t begin;
    size_t end;
    const struct SourceToken *directive; /* the `#` of the one that it is in, or NULL */
    bool is_name;
    bool is_string;
} SourceToken;

typedef ARRAY(const SourceToken *) SourceTokens;

/* One starts the file, and one follows each tab, CR and LF. So its bytes are a column each. */
typedef struct Stretch {
    size_t begin;
    size_t column;
    size_t line_start;
    size_t line_end; /* the first CR or LF from its start, or the end of the file */
} Stretch;

typedef struct Manuscript {
    const char *name;
    Text text;
    const Passage *passage;
    Sources sources;
    ARRAY(SourceToken) tokens; /* with an empty one before and after them */
    ARRAY(Stretch) stretches;
    Map mentions; /* of each name */
    const char *newline;
    const char *volatile_word; /* as the file spells it after `asm` */
} Manuscript;

/* Start one as `Manuscripts manuscripts = {.arena = arena}`. */
typedef struct Manuscripts {
    Arena *arena;
    Map by_name;
} Manuscripts;

/* Each file is read once. NULL if it cannot be. */
Manuscript *manuscript_open(Manuscripts *manuscripts, const char *name);

/* SIZE_MAX if the file has no such place. */
size_t manuscript_offset(const Manuscript *file, FilePlace place);

uint32_t manuscript_line(const Manuscript *file, size_t offset);

const Stretch *manuscript_stretch(const Manuscript *file, size_t offset);

/* Where text that starts in a column ends. Columns count from zero, with tabs expanded. */
size_t column_after(size_t column, Text text);

/* The token that holds a byte, or NULL. */
const SourceToken *manuscript_token(const Manuscript *file, size_t offset);

/* The last token that starts before an offset. */
const SourceToken *manuscript_token_before(const Manuscript *file, size_t offset);

SourceTokens manuscript_mentions(const Manuscript *file, Text name);

static inline bool is_spelled(const SourceToken *token, const char *choices)
{
    return text_is_among(token->text, choices);
}

static inline Text manuscript_text(const Manuscript *file, size_t begin, size_t end)
{
    return (Text){file->text.start + begin, end - begin};
}

/* Edits are made with "\n" for a new line. layout_finish makes them fit their file. */
static inline void manuscript_edit(Arena *arena, Edits *edits, const Manuscript *file, size_t begin,
                                   size_t end, const char *text)
{
    PUSH(arena, edits, (Edit){file->name, begin, end - begin, text});
}

#endif
