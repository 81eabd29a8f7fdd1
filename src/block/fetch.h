/* Finds the instruction that the processor would run at a place in a block, whether it was written
 * as an instruction, as data, or as a prefix in data followed by an instruction. */
#ifndef INLAY_BLOCK_FETCH_H
#define INLAY_BLOCK_FETCH_H

#include "block/block.h"

typedef struct Place {
    uint32_t section;
    uint64_t offset;
} Place;

typedef struct Fetched {
    const Instruction *instruction; /* NULL for padding */
    Mode mode;
    Span span; /* of its mnemonic, or of its first byte */
    uint64_t size;
} Fetched;

/* `place` is before the end of its section. False, with a diagnostic, if no instruction is there.
 * A direct branch's target is a symbol plus a constant, or else a distance from `place`. */
bool fetch(const Block *block, Place place, Fetched *fetched, Diagnostics *diagnostics);

/* NULL past the end of the section. */
const Item *item_at(const Block *block, Place place);

static inline Place label_place(const Symbol *label)
{
    return (Place){label->position.anchor->section, label_offset(label)};
}

static inline bool same_place(Place a, Place b)
{
    return a.section == b.section && a.offset == b.offset;
}

#endif
