/* The codecs that the table's types name, and the fields that they share.
 *
 * A decoder only takes the bits apart. What it gives is then offered to its encoder, so a value
 * that is reserved or unpredictable needs to be refused in one place only. */
#ifndef INLAY_ISA_ARM_CODECS_H
#define INLAY_ISA_ARM_CODECS_H

#include "isa/arm/forms.h"

typedef const char *Encoder(Coding *coding, const Slot *slot, const Operand *operand);
typedef const char *Decoder(Coding *coding, const Slot *slot, Operand *operand);

/* codecs_core.c */
Encoder arm_put_fixed, arm_put_same, arm_put_twice, arm_put_even, arm_put_next, arm_put_shifted,
    arm_put_rotated, arm_put_by_register, arm_put_core_list, arm_put_base_list, arm_put_one;
Decoder arm_get_core, arm_get_fixed, arm_get_same, arm_get_twice, arm_get_next, arm_get_shifted,
    arm_get_rotated, arm_get_by_register, arm_get_core_list, arm_get_one;

/* codecs_immediate.c */
Encoder arm_put_scaled, arm_put_plus_one, arm_put_distance, arm_put_zero, arm_put_width,
    arm_put_half, arm_put_constant, arm_put_label, arm_put_if_then, arm_put_keyword, arm_put_status;
Decoder arm_get_scaled, arm_get_plus_one, arm_get_distance, arm_get_zero, arm_get_width,
    arm_get_half, arm_get_constant, arm_get_label, arm_get_if_then, arm_get_keyword, arm_get_status;

/* codecs_address.c */
Encoder arm_put_offset, arm_put_indexed, arm_put_wide_address, arm_put_address,
    arm_put_word_address, arm_put_aligned;
Decoder arm_get_offset, arm_get_indexed, arm_get_wide_address, arm_get_address,
    arm_get_word_address, arm_get_aligned;

/* codecs_vector.c */
Encoder arm_put_vector, arm_put_either, arm_put_both, arm_put_lane, arm_put_factor, arm_put_run,
    arm_put_structure, arm_put_lanes, arm_put_all_lanes;
Decoder arm_get_vector, arm_get_either, arm_get_both, arm_get_lane, arm_get_factor, arm_get_run,
    arm_get_structure, arm_get_lanes, arm_get_all_lanes;

/* codecs_element.c */
Encoder arm_put_float, arm_put_fraction, arm_put_left, arm_put_right, arm_put_whole,
    arm_put_position, arm_put_splat, arm_put_mask;
Decoder arm_get_float, arm_get_fraction, arm_get_left, arm_get_right, arm_get_whole,
    arm_get_position, arm_get_splat, arm_get_mask;

/* The 64 bits that the constant of a vmov or vmvn puts in each d register, or the bits for an s
 * register. */
uint64_t arm_vector_bits(const Form *form, const Slot *slot, const Operand *operand);

/* Slot.argument of the codec `constant` */
enum {
    CONSTANT_INVERTED = 1,
    CONSTANT_NEGATED,
};

enum {
    ADDS_OFFSET = 1 << 23
};

static inline unsigned field_bits(const Slot *slot, size_t index)
{
    return slot->field_widths[index];
}

static inline void put_field(Coding *coding, const Slot *slot, size_t index, uint64_t value)
{
    coding->word |= deposit_bits(slot->fields[index], value);
}

static inline uint32_t get_field(const Coding *coding, const Slot *slot, size_t index)
{
    return extract_bits(slot->fields[index], coding->word);
}

static inline const char *arm_put_core(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_field(coding, slot, 0, operand->reg.number);
    coding->word |= operand->detail == WRITES_BACK ? slot->fields[1] : 0;
    return NULL;
}

static inline bool is_between(const Operand *operand, int64_t least, int64_t most)
{
    return !operand->value.term && least <= operand->value.constant &&
           operand->value.constant <= most;
}

static inline const char *give_register(Operand *operand, Register reg)
{
    operand->kind = OPERAND_REGISTER;
    operand->reg = reg;
    return NULL;
}

static inline const char *give_number(Operand *operand, int64_t value)
{
    operand->kind = OPERAND_IMMEDIATE;
    operand->value.constant = value;
    return NULL;
}

/* The two bits of a shift's type and the five of its distance; and the reverse. */
typedef struct ShiftFields {
    unsigned type;
    unsigned distance;
} ShiftFields;

ShiftFields arm_pack_shift(const Operand *operand);
void arm_unpack_shift(ShiftFields fields, Operand *operand);

/* fields.c */

/* Puts a value in one of the table's places, or leaves a fixup if it has symbols or is a label. */
const char *arm_put_place(Coding *coding, unsigned place, const Operand *operand);

/* The same for an unsigned field that holds a multiple of `scale`. */
const char *arm_put_unsigned(Coding *coding, uint32_t field, unsigned scale,
                             const Operand *operand);

/* How far a branch in that place leads from its own start. */
int64_t arm_branch_distance(const Coding *coding, unsigned place);

/* A 32-bit Thumb instruction is stored as its high half, then its low. */
static inline uint32_t arm_load_word(const uint8_t *bytes, size_t size, bool in_thumb)
{
    uint32_t first = bytes[0] | (uint32_t)bytes[1] << 8;
    if (size == NARROW_SIZE)
        return first;
    uint32_t second = bytes[2] | (uint32_t)bytes[3] << 8;
    return in_thumb ? first << 16 | second : second << 16 | first;
}

static inline void arm_store_word(uint8_t *bytes, uint32_t word, size_t size, bool in_thumb)
{
    word = in_thumb && size == ARM_WORD ? rotate_right(word, 16) : word;
    /* With no branch on the size, the halves of a narrow one go to one place. */
    bytes[size - 2] = (uint8_t)(word >> 16);
    bytes[size - 1] = (uint8_t)(word >> 24);
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
}

#endif
