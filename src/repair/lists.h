/* Adds to and takes from the lists of a statement, in the layout that they have. */
#ifndef INLAY_REPAIR_LISTS_H
#define INLAY_REPAIR_LISTS_H

#include "repair/written.h"

typedef struct ListEntry {
    const char *text;
    const char *comment; /* that ends its line, or NULL */
    size_t comment_column;
} ListEntry;

typedef ARRAY(ListEntry) ListEntries;

typedef struct ListChanges {
    bool is_empty;    /* once its macros are expanded and the removals are made */
    uint64_t removed; /* a set of written items; not with `added` */
    ListEntries added;
} ListChanges;

/* Adds the parts that are missing, if there is something to go in them. */
void lists_change(Arena *arena, const Written *written, const ListChanges changes[PART_COUNT],
                  Edits *edits);

/* Where an item ends, with its comma and any comments after that. */
size_t list_item_end(const WrittenList *list, const WrittenItem *item);

/* An entry with no text, and the comments that go with an item when it is removed. */
ListEntry list_comments(Arena *arena, const WrittenList *list, const WrittenItem *item);

/* Puts a string before all of the template, or after it. */
void lists_extend_template(Arena *arena, const WrittenList *template, const char *literal,
                           bool is_first, Edits *edits);

#endif
