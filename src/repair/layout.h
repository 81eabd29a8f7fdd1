/* Lines and columns, so that an edit looks as if the file's author had made it. */
#ifndef INLAY_REPAIR_LAYOUT_H
#define INLAY_REPAIR_LAYOUT_H

#include "repair/manuscript.h"

size_t layout_line_start(const Manuscript *file, size_t offset);

/* Just before the line's ending. */
size_t layout_line_end(const Manuscript *file, size_t offset);

bool layout_is_one_line(const Manuscript *file, size_t begin, size_t end);

/* Whether nothing but blanks is before an offset on its line. */
bool layout_leads_line(const Manuscript *file, size_t offset);

size_t layout_column(const Manuscript *file, size_t offset);

/* The blanks that start a line; and those followed by spaces as far as the offset's column. */
const char *layout_indentation(Arena *arena, const Manuscript *file, size_t offset);
const char *layout_alignment(Arena *arena, const Manuscript *file, size_t offset);

/* The comment that starts at an offset. */
Text layout_comment(const Manuscript *file, size_t offset);

/* The end of the comments that follow a token and end its line, or else of the token. */
size_t layout_comment_end(const Manuscript *file, const SourceToken *token);

/* Both pass over blanks, line ends and line splices. */
size_t layout_skip_space(const Manuscript *file, size_t offset);
size_t layout_skip_space_back(const Manuscript *file, size_t offset);

/* Takes sorted edits. Gives each new line the file's ending, and a backslash within a macro, and
 * keeps the comments and backslashes that end changed lines in their columns. */
Edits layout_finish(Manuscripts *manuscripts, Edits edits);

#endif
