/* The fields that can wait for a symbol, and the operators such as `:lo12:` that pick a part of its
 * value. Fixup.kind is a Field, or FIELD_COUNT plus an operator's number. */
#ifndef INLAY_ISA_AARCH64_FIXUPS_H
#define INLAY_ISA_AARCH64_FIXUPS_H

#include "isa/aarch64/forms.h"

typedef enum Field {
    FIELD_BRANCH_26, /* these five are relative */
    FIELD_BRANCH_19,
    FIELD_BRANCH_14,
    FIELD_ADR,
    FIELD_PAGE,
    FIELD_ADDEND,
    FIELD_SCALED_OFFSET,
    FIELD_UNSCALED_OFFSET,
    FIELD_HALFWORD,
    FIELD_MOVE,
    FIELD_LOGICAL,
    FIELD_COUNT,
} Field;

enum {
    PAGE_BITS = 12,
    ADDEND_BITS = 12,
    HALFWORD_BITS = 16,
    LOAD_STORE_BIT = 27,
    SUBTRACT_BIT = 30,
};

/* The number of the operator between the colons; zero if there is none of that name. */
unsigned aarch64_find_operator(Text name);
const char *aarch64_operator_name(unsigned number);
bool aarch64_operator_needs_linker(unsigned number);

/* Leaves a field of the word for layout to fill. Returns as a codec does. */
const char *aarch64_defer(Coding *coding, Field field, const Operand *operand);

/* The power of two by which a load or store scales its offset. */
unsigned aarch64_access_scale(uint32_t word);

/* Puts a value in a field of a word. False if it does not fit. */
bool aarch64_fill(Field field, int64_t value, uint32_t *word);

/* A constant for a register of `bits` bits may be written signed or unsigned. False if neither. */
static inline bool narrow_constant(int64_t value, unsigned bits, uint64_t *narrow)
{
    *narrow = (uint64_t)value & low_bits(bits);
    return fits_unsigned(value, bits) || fits_unsigned(~value, bits);
}

#endif
