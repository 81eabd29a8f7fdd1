/* What a repair does to the text of a template. */
#ifndef INLAY_REPAIR_TEMPLATE_H
#define INLAY_REPAIR_TEMPLATE_H

#include "repair/revision.h"

/* Call this once the revision has its operands. */
void template_revise(Arena *arena, Revision *revision, const Repair *repair);

/* The edits that bring the `%1` of some text, a template or a comment on it, up to date. */
Edits template_renumber(Arena *arena, const Revision *revision, Text text);

typedef struct LabelUse {
    bool is_named;
    bool is_defined;
} LabelUse;

LabelUse template_label_use(const char *text, const char *label);

#endif
