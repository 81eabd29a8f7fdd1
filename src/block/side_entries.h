/* Ways into a block's code that no instruction shows. A table in another section that names two
 * labels in a row sends control from the first to the second: when the instruction there traps, or
 * after the code has been patched. A label whose address is taken may be jumped to. */
#ifndef INLAY_BLOCK_SIDE_ENTRIES_H
#define INLAY_BLOCK_SIDE_ENTRIES_H

#include "block/fetch.h"

typedef struct Detour {
    Place from;
    const Symbol *to;
    /* The table also gives the length of the code at `to`, which replaces the code at `from`. */
    bool is_patch;
    uint64_t patch_end;
    Place resume;
} Detour;

typedef ARRAY(Detour) Detours;

typedef struct SideEntries {
    Map by_start; /* the detours, for detours_at */
    Map by_patch_end;
    ARRAY(const Symbol *) taken; /* labels in code, and C labels; some more than once */
} SideEntries;

SideEntries find_side_entries(const Block *block);

Detours detours_at(const Map *by_place, Place place);

bool has_label_at(const Block *block, Place place);

bool is_goto_label(const Symbol *symbol);

/* Whether the symbol is a label in one of the block's code sections. */
bool is_code_label(const Block *block, const Symbol *symbol);

#endif
