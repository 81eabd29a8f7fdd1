/* Replacements of some of a text's bytes. Every offset is one in the text as it was. */
#ifndef INLAY_BASE_EDITS_H
#define INLAY_BASE_EDITS_H

#include "base/map.h"

typedef struct Edit {
    const char *file; /* empty for text that is in none */
    size_t offset;
    size_t length;
    const char *text;
} Edit;

typedef ARRAY(Edit) Edits;

static inline size_t edit_end(const Edit *edit)
{
    return edit->offset + edit->length;
}

/* By file and offset, with repeats dropped. Insertions at one place keep their order. */
void edits_sort(Arena *arena, Edits *edits);

/* Makes one edit of each run of sorted edits that touch. */
void edits_join(Arena *arena, Edits *edits);

/* Claims the bytes that the edits replace or insert before; the edits must last as long as
 * `claims`. False, and none is claimed, if two edits that differ want one byte, be they these or
 * earlier ones. */
bool edits_claim(Arena *arena, Map *claims, const Edits *edits);

/* Takes the sorted edits of the first file off the front. */
Edits edits_take_file(Edits *rest);

/* These take the sorted edits of one text. */
Text edits_apply(Arena *arena, Text text, const Edits *edits);

/* Where a byte of the result came from: for one that an edit made, the start of that edit. */
size_t edits_origin(const Edits *edits, size_t offset);

#endif
