/* What the vector and floating-point instructions of Arm and AArch64 share: permutations, and
 * constants that are packed into eight bits. */
#ifndef INLAY_ISA_NEON_H
#define INLAY_ISA_NEON_H

#include "isa/uses.h"
#include "syntax/scanner.h"

typedef enum ShuffleKind {
    SHUFFLE_ZIP, /* for these three, `control` is 0 for the first result and 1 for the second */
    SHUFFLE_UNZIP,
    SHUFFLE_TRANSPOSE,
    SHUFFLE_EXTRACT,   /* `b` is joined above `a`, and both move down by `control` bytes */
    SHUFFLE_REVERSE,   /* the elements in each group of `control` bytes */
    SHUFFLE_DUPLICATE, /* the first element of `a` */
    SHUFFLE_WIDEN,     /* each element, to twice its size, with zeros */
    SHUFFLE_NARROW,    /* `element` is the narrow size; takes the bytes from `control` on of each */
} ShuffleKind;

typedef struct NeonShuffle {
    ShuffleKind kind;
    unsigned size;    /* of the result, in bytes */
    unsigned element; /* in bytes */
    unsigned control;
} NeonShuffle;

/* The entry of Effects.permutation for a lane of the result. */
unsigned neon_origin(NeonShuffle shuffle, unsigned lane);

/* A "modified immediate", in the fields that both instruction sets give it. */
typedef struct VectorConstant {
    uint8_t op;
    uint8_t cmode;
    uint8_t byte;
} VectorConstant;

enum {
    CMODE_HALVES = 8,   /* and 10, for the high byte; 0, 2, 4 and 6 are the bytes of a word */
    CMODE_ONES_IN = 12, /* and 13: ones are shifted in below the byte */
    CMODE_BYTES = 14,   /* with `op`, each bit stands for a byte */
    CMODE_FLOAT = 15,   /* with `op`, a double */
};

/* The 64 bits that it stands for, before any inversion by the instruction. */
uint64_t expand_vector_constant(VectorConstant constant);

/* Finds the byte with which `op` and `cmode` give those bits. False if there is none. */
bool pack_vector_constant(uint64_t bits, VectorConstant *constant);

/* The bits of the floating-point number of `size` bytes (2, 4 or 8) that a byte stands for; and the
 * reverse, which is false if there is none. */
uint64_t expand_float_constant(uint8_t byte, unsigned size);
bool pack_float_constant(uint64_t bits, unsigned size, uint8_t *byte);

/* Whether the scanner is at a decimal number with a point or an exponent, perhaps after a sign. */
bool is_at_float(const Scanner *scanner);

/* Takes such a number, and gives the bits of a double. A number that is not a multiple of 1/128
 * below 2^24 gives a NaN, as no instruction holds it. */
uint64_t take_float(Scanner *scanner);

/* The bits of the double for an integer, under the same limit. */
uint64_t float_of_integer(int64_t integer);

/* Prints the bits of a double that an instruction can hold, as take_float reads them. */
void print_float(uint64_t bits, Buffer *text);

#endif
