/* Finds out, by trying values, which numbers an encoder takes in one place and where their bits go.
 * Nearly every field of a word holds bits of the number or of the number less one, some inverted:
 * -n is n - 1 inverted, and so 64 - n is too. */
#ifndef INLAY_ISA_PATTERN_FIT_H
#define INLAY_ISA_PATTERN_FIT_H

#include "base/arena.h"
#include "base/bits.h"

typedef struct Trial {
    /* False if the value is refused. */
    bool (*encode)(void *context, int64_t value, uint32_t *word);
    void *context;
    bool is_register;
} Trial;

/* The multiples of 2^zero_bits from `least` to `most`, without `gaps`. */
typedef struct Domain {
    int64_t least;
    int64_t most;
    unsigned zero_bits;
    ARRAY(int64_t) members; /* those that were tried, which are all if there are few */
    ARRAY(int64_t) gaps;
} Domain;

typedef struct BitRun {
    bool is_less_one;
    uint8_t from;
    uint8_t count;
    uint8_t to;
} BitRun;

typedef struct Fit {
    Domain domain;
    ARRAY(BitRun) runs;
} Fit;

/* False if no value is taken, or if the word is no such function of it. */
bool fit_trial(Arena *arena, Trial trial, Fit *fit);

/* The bits that the runs make of a value, to be XORed into a constant. */
uint32_t fit_bits(const Fit *fit, int64_t value);

#endif
