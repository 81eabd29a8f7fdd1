/* What a repair does to the text of a template. */
#ifndef INLAY_REPAIR_TEMPLATE_H
#define INLAY_REPAIR_TEMPLATE_H

#include "repair/revision.h"

/* Call this once the revision has its operands. */
void template_revise(Arena *arena, Revision *revision, const Repair *repair);

/* The edits that bring the `%1` of some text, a template or a comment on it, up to date. */
Edits template_renumber(Arena *arena, const Revision *revision, Text text);

/* Adds the symbols that a template names and does not define as labels. */
void template_add_foreign_symbols(Arena *arena, const char *text, Map *symbols);

#endif
