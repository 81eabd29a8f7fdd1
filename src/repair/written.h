/* The parts of a statement as they are written, before macros are expanded. Each part is found
 * from the colon or parenthesis that opens it, so the parts may be in different macros. */
#ifndef INLAY_REPAIR_WRITTEN_H
#define INLAY_REPAIR_WRITTEN_H

#include "repair/manuscript.h"
#include "clang/statement.h"

/* The tokens between two commas, which may be a macro that stands for several items. */
typedef struct WrittenItem {
    const SourceToken *first;
    const SourceToken *last;
} WrittenItem;

typedef struct WrittenList {
    const Manuscript *file;
    const SourceToken *opener;
    size_t start;           /* just after its colon, which may be half of a `::` */
    const SourceToken *end; /* the first token after it */
    ARRAY(WrittenItem) items;
    bool has_directive;
} WrittenList;

typedef enum StatementPart {
    PART_TEMPLATE,
    PART_OUTPUTS,
    PART_INPUTS,
    PART_CLOBBERS,
    PART_LABELS,
    PART_COUNT,
} StatementPart;

typedef struct Written {
    WrittenList parts[PART_COUNT];
    size_t part_count;
    /* The rest is set only if the parts follow one another, with no directive among them. */
    const Manuscript *file;
    const SourceToken *first; /* the keyword, or the name of a macro that supplies it */
    const SourceToken *last;  /* the closing parenthesis */
} Written;

/* False if a part is in no file that can be read. */
bool written_find(Arena *arena, Manuscripts *manuscripts, const Statement *statement,
                  Written *written);

bool written_holds(const Written *written, const Manuscript *file, size_t offset);

/* The parenthesis that closes `open`, or NULL. */
const SourceToken *closing_parenthesis(const SourceToken *open);

#endif
