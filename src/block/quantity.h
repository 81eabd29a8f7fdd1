/* What a lane can be known to hold: a constant, or one byte of a quantity. Quantities are interned,
 * so two lanes hold the same value if they are equal and known. Operations that can be undone are
 * remembered, and undoing one gives back the very lanes that it started from. */
#ifndef INLAY_BLOCK_QUANTITY_H
#define INLAY_BLOCK_QUANTITY_H

#include "base/map.h"
#include "isa/effects.h"

/* A quantity's number above the low byte; in it, which of its bytes, or a constant's value. */
typedef uint32_t Lane;

enum {
    BYTE_BITS = 8,
    BYTE_MASK = 0xff,
    LANE_UNKNOWN = 1 << BYTE_BITS,
};

/* What a pointer was computed from: the entry value of the stack pointer or of an operand. */
typedef struct Provenance {
    Lane anchor;   /* its first lane; zero if there is none */
    bool is_exact; /* the pointer is `offset` from the anchor; otherwise, on the stack, at most */
    int64_t offset;
} Provenance;

typedef struct Quantities {
    Arena *arena;
    int64_t red_zone;
    Map interned;
    ARRAY(struct Quantity *) all;
} Quantities;

/* An integer in up to eight lanes. */
typedef struct Word {
    bool is_constant;
    uint64_t constant;
    Lane first; /* its lanes are this and the next ones; LANE_UNKNOWN if they are mixed */
} Word;

Quantities quantities_start(Arena *arena, int64_t red_zone);

/* The first lane of what a cell holds on entry, and of what a step leaves in it. */
Lane quantity_entry(Quantities *quantities, unsigned cell, bool is_anchor);
Lane quantity_result(Quantities *quantities, unsigned step, unsigned cell, Provenance provenance);

/* Whether the lane is what some cell held on entry, and which. */
bool lane_is_entry(const Quantities *quantities, Lane lane, unsigned *cell);

/* Whether the lane is the first of what some step made, and which. */
bool lane_is_result(const Quantities *quantities, Lane lane, unsigned *step);

static inline bool lane_is_constant(Lane lane)
{
    return lane < LANE_UNKNOWN;
}

/* Whether two lanes surely hold one value. */
bool lanes_agree(const Quantities *quantities, Lane a, Lane b);

/* What a lane holds where two paths meet. */
Lane lane_join(Quantities *quantities, Lane a, Lane b);
Lane lane_xor(Quantities *quantities, Lane a, Lane b);

/* One lane that holds `count` flags, numbered from `first`; and one flag out of such a lane. */
Lane lane_pack(Quantities *quantities, const Lane *flags, unsigned first, unsigned count);
Lane lane_unpack(const Quantities *quantities, Lane packed, unsigned flag);

Word word_of(const Lane *lanes, unsigned size);
void word_store(Word word, Lane *lanes, unsigned size);

static inline Word constant_word(uint64_t constant)
{
    return (Word){.is_constant = true, .constant = constant};
}

static inline bool word_is_known(Word word)
{
    return word.is_constant || word.first != LANE_UNKNOWN;
}

Word word_add(Quantities *quantities, Word a, Word b, unsigned size);
Word word_subtract(Quantities *quantities, Word a, Word b, unsigned size);
Word word_rotate_left(Quantities *quantities, Word word, uint64_t count, unsigned size);

Provenance word_provenance(const Quantities *quantities, Word word);

/* Splits a word into a base and a constant. False if the base is not one value. */
bool word_split(const Quantities *quantities, Word word, Lane *base, int64_t *offset);

#endif
