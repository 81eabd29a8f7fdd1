/* Codecs for addresses. */
#include "isa/arm/codecs.h"

enum {
    BASE_SHIFT = 16,
    UPDATES_BASE = 1 << 21,
    HAS_SHORT_OFFSET = 1 << 22,
    INDEXES_FIRST = 1 << 24,
    HAS_INDEX = 1 << 25,
    SHIFT_TYPE_SHIFT = 5,
    SHIFT_DISTANCE_SHIFT = 7,
    NUMBER_BITS = 0xf,

    /* In a Thumb load or store that does not have a 12-bit offset. */
    WIDE_UPDATES_BASE = 1 << 8,
    WIDE_ADDS_OFFSET = 1 << 9,
    WIDE_INDEXES_FIRST = 1 << 10,
    WIDE_HAS_OFFSET = 1 << 11,
    WIDE_SCALE_SHIFT = 4,
    WIDE_LARGEST_SCALE = 3,

    LARGEST_ALIGNMENT = 32,
};

#define WRONG_MODE "is a kind of address that the instruction does not take"

static const char *give_address(Operand *operand, unsigned base, bool is_first, bool updates)
{
    operand->kind = OPERAND_MEMORY;
    operand->reg = core_register(base & NUMBER_BITS);
    operand->detail |= (is_first ? 0 : IS_POST) | (updates ? WRITES_BACK : 0);
    return NULL;
}

static void give_offset(Operand *operand, uint32_t size, bool is_added)
{
    operand->value.constant = is_added ? size : -(int64_t)size;
    operand->detail |= is_added || size ? 0 : IS_NEGATIVE;
}

/* The fields are the base, unless the type fixes it, and then any offset. */
const char *arm_put_offset(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned base = operand->reg.number;
    if (operand->detail || operand->index.file)
        return WRONG_MODE;
    if (slot->file ? base != slot->number : base == ARM_PC || base >> field_bits(slot, 0))
        return "cannot have that base";
    if (!slot->file)
        put_field(coding, slot, 0, base);
    return arm_put_unsigned(coding, slot->fields[!slot->file], (unsigned)slot->argument, operand);
}

const char *arm_get_offset(Coding *coding, const Slot *slot, Operand *operand)
{
    give_offset(operand, get_field(coding, slot, !slot->file) * (uint32_t)slot->argument, true);
    return give_address(operand, slot->file ? slot->number : get_field(coding, slot, 0), true,
                        false);
}

const char *arm_put_indexed(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned index = operand->index.number;
    if (!operand->index.file || operand->detail != (slot->argument ? SHIFT_LSL : SHIFT_NONE) ||
        operand->scale != slot->argument)
        return WRONG_MODE;
    if ((operand->reg.number | index) >> field_bits(slot, 0) || index == ARM_SP ||
        index == ARM_PC || operand->reg.number == ARM_SP)
        return "cannot have these registers";
    put_field(coding, slot, 0, operand->reg.number);
    put_field(coding, slot, 1, index);
    return NULL;
}

const char *arm_get_indexed(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->index = core_register(get_field(coding, slot, 1));
    arm_unpack_shift((ShiftFields){0, (unsigned)slot->argument}, operand);
    return give_address(operand, get_field(coding, slot, 0), true, false);
}

/* What every general address must satisfy. */
static ALWAYS_INLINE const char *put_base(Coding *coding, const Slot *slot, const Operand *operand)
{
    bool is_option = (operand->detail & (IS_POST | WRITES_BACK)) == IS_POST;
    if (operand->detail & IS_ALIGNED || (is_option && !(slot[-1].classes & CLASS(CR))) ||
        (operand->detail & WRITES_BACK && !slot->access))
        return WRONG_MODE;
    if (is_core(operand->index, ARM_PC))
        return "cannot have pc as its index";
    if (operand->reg.number == ARM_PC &&
        (operand->detail & WRITES_BACK || (is_thumb(coding->mode) && slot->access & ACCESS_WRITE)))
        return "cannot have pc as its base";
    coding->word |= (uint32_t)operand->reg.number << BASE_SHIFT;
    return NULL;
}

static const char *put_signed_offset(Coding *coding, unsigned place, const Operand *operand)
{
    /* GNU as drops the sign of `#-0` in Thumb's own instructions. */
    if (!(operand->detail & IS_NEGATIVE) || arm_state(coding->form) == ARM_STATE_THUMB)
        coding->word |= ADDS_OFFSET;
    return arm_put_place(coding, place, operand) ? OFFSET_OUT_OF_RANGE : NULL;
}

static const char *put_wide_index(Coding *coding, const Operand *operand)
{
    if (operand->detail > SHIFT_LSL || operand->scale > WIDE_LARGEST_SCALE)
        return WRONG_MODE;
    if (operand->index.number == ARM_SP || operand->reg.number == ARM_PC)
        return "cannot have these registers";
    coding->word |= (uint32_t)operand->scale << WIDE_SCALE_SHIFT | operand->index.number;
    return NULL;
}

const char *arm_put_wide_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = put_base(coding, slot, operand);
    if (objection || operand->index.file)
        return objection ? objection : put_wide_index(coding, operand);
    int64_t offset = operand->value.constant;
    if (operand->reg.number == ARM_PC)
        return put_signed_offset(coding, ARM_PLACE_OFFSET, operand);
    if (!(operand->detail & WRITES_BACK) && (offset >= 0 || operand->value.term)) {
        coding->word |= ADDS_OFFSET;
        objection = arm_put_unsigned(coding, 0xfff, 1, operand);
        return objection ? OFFSET_OUT_OF_RANGE : NULL;
    }
    if (!is_between(operand, -UINT8_MAX, UINT8_MAX))
        return OFFSET_OUT_OF_RANGE;
    coding->word |= WIDE_HAS_OFFSET | (operand->detail & IS_POST ? 0 : WIDE_INDEXES_FIRST) |
                    (operand->detail & WRITES_BACK ? WIDE_UPDATES_BASE : 0) |
                    (uint32_t)(offset < 0 ? -offset : offset | WIDE_ADDS_OFFSET);
    return NULL;
}

const char *arm_get_wide_address(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)slot;
    uint32_t word = coding->word;
    unsigned base = word >> BASE_SHIFT & NUMBER_BITS;
    if (word & ADDS_OFFSET || base == ARM_PC) {
        give_offset(operand, word & 0xfff, word & ADDS_OFFSET);
        return give_address(operand, base, true, false);
    }
    if (word & WIDE_HAS_OFFSET) {
        bool is_first = word & WIDE_INDEXES_FIRST;
        bool updates = word & WIDE_UPDATES_BASE;
        give_offset(operand, word & UINT8_MAX, word & WIDE_ADDS_OFFSET);
        return updates || (is_first && !(word & WIDE_ADDS_OFFSET))
                   ? give_address(operand, base, is_first, updates)
                   : WRONG_MODE;
    }
    operand->index = core_register(word & NUMBER_BITS);
    arm_unpack_shift((ShiftFields){0, (word & 0xfff) >> WIDE_SCALE_SHIFT}, operand);
    return give_address(operand, base, true, false);
}

/* Arm state. With an argument the access is unprivileged, and always updates its base after. */
const char *arm_put_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    bool is_short = slot->place == ARM_PLACE_SHORT_OFFSET;
    bool is_bare = !operand->detail && !operand->index.file && is_between(operand, 0, 0);
    const char *objection = put_base(coding, slot, operand);
    if (objection)
        return objection;
    if (slot->argument &&
        ((!is_bare && !(operand->detail & IS_POST)) || is_core(operand->reg, ARM_PC)))
        return WRONG_MODE;
    if (!slot->argument && slot->access && !(operand->detail & IS_POST))
        coding->word |= INDEXES_FIRST | (operand->detail & WRITES_BACK ? UPDATES_BASE : 0);
    if (!operand->index.file) {
        coding->word |= is_short ? HAS_SHORT_OFFSET : 0;
        return put_signed_offset(coding, slot->place, operand);
    }
    if (is_short && shift_of(operand))
        return "cannot shift its index";
    ShiftFields fields = arm_pack_shift(operand);
    coding->word |= (is_short ? 0 : HAS_INDEX) | (operand->detail & IS_NEGATIVE ? 0 : ADDS_OFFSET) |
                    fields.distance << SHIFT_DISTANCE_SHIFT | fields.type << SHIFT_TYPE_SHIFT |
                    operand->index.number;
    return NULL;
}

const char *arm_get_address(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t word = coding->word;
    bool is_short = slot->place == ARM_PLACE_SHORT_OFFSET;
    bool is_first = word & INDEXES_FIRST || !slot->access; /* pli has that bit clear */
    if (!is_first && word & UPDATES_BASE && !slot->argument)
        return WRONG_MODE;
    if (is_short ? word & HAS_SHORT_OFFSET : !(word & HAS_INDEX)) {
        give_offset(operand, extract_bits(is_short ? 0xf0f : 0xfff, word), word & ADDS_OFFSET);
    } else if (word & (is_short ? 0xf00 : 0x10)) {
        return WRONG_MODE;
    } else {
        operand->index = core_register(word & NUMBER_BITS);
        operand->detail = word & ADDS_OFFSET ? 0 : IS_NEGATIVE;
        if (!is_short)
            arm_unpack_shift((ShiftFields){word >> SHIFT_TYPE_SHIFT & 3,
                                           (word >> SHIFT_DISTANCE_SHIFT) % WORD_BITS},
                             operand);
    }
    return give_address(operand, word >> BASE_SHIFT, is_first, !is_first || word & UPDATES_BASE);
}

/* An offset in words. With an argument, the base cannot be updated. */
const char *arm_put_word_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = put_base(coding, slot, operand);
    if (objection)
        return objection;
    if (operand->index.file || (slot->argument && operand->detail & WRITES_BACK))
        return WRONG_MODE;
    coding->word |= (operand->detail & IS_POST ? 0 : INDEXES_FIRST) |
                    (operand->detail & WRITES_BACK ? UPDATES_BASE : 0);
    if (coding->word & (INDEXES_FIRST | UPDATES_BASE))
        return put_signed_offset(coding, ARM_PLACE_WORD_OFFSET, operand);
    coding->word |= ADDS_OFFSET | (uint32_t)operand->value.constant;
    return NULL;
}

const char *arm_get_word_address(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)slot;
    uint32_t word = coding->word;
    bool is_option = !(word & (INDEXES_FIRST | UPDATES_BASE));
    if (is_option && !(word & ADDS_OFFSET))
        return WRONG_MODE;
    give_offset(operand, (word & UINT8_MAX) * (is_option ? 1 : ARM_WORD), word & ADDS_OFFSET);
    return give_address(operand, word >> BASE_SHIFT, word & INDEXES_FIRST, word & UPDATES_BASE);
}

/* The bits that give a structure access an alignment of that many bytes; zero if none do. */
static unsigned alignment_bits(const Form *form, const Operand *list, unsigned alignment)
{
    unsigned count = count_bits(members_of(list));
    unsigned element = element_bytes(form);
    if (!(list->detail & (HAS_LANE | HAS_ALL_LANES)))
        return alignment >= ARM_D_SIZE && count * ARM_D_SIZE % alignment == 0
                   ? first_bit(alignment / ARM_WORD)
                   : 0;
    bool is_one = list->detail & HAS_LANE;
    unsigned elements = form->element;
    if (elements == 4 && element == ARM_WORD)
        return alignment == ARM_D_SIZE ? 1 : alignment != ARM_Q_SIZE ? 0 : is_one ? 2 : 3;
    if (elements == 3 || alignment != elements * element)
        return 0;
    return is_one && elements == 1 && element == ARM_WORD ? 3 : 1;
}

/* The fields are the base, the index and the alignment. As an index, pc is none and sp is `!`. */
const char *arm_put_aligned(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned mode = operand->detail & ~IS_ALIGNED;
    unsigned index = operand->index.file ? operand->index.number : mode ? ARM_SP : ARM_PC;
    bool is_taken = operand->index.file
                        ? mode == (IS_POST | WRITES_BACK) && index != ARM_SP && index != ARM_PC
                        : !(mode & ~WRITES_BACK) && is_between(operand, 0, 0);
    if (!is_taken || operand->reg.number == ARM_PC)
        return WRONG_MODE;
    put_field(coding, slot, 0, operand->reg.number);
    put_field(coding, slot, 1, index);
    if (!(operand->detail & IS_ALIGNED))
        return NULL;
    unsigned bits = alignment_bits(coding->form, &operand[-1], operand->scale);
    put_field(coding, slot, 2, bits);
    return bits ? NULL : "cannot have that alignment";
}

/* A lane shares its field with the alignment, so each alignment is tried against the whole word. */
const char *arm_get_aligned(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned index = get_field(coding, slot, 1);
    bool has_index = index != ARM_SP && index != ARM_PC;
    if (has_index)
        operand->index = core_register(index);
    give_address(operand, get_field(coding, slot, 0), !has_index, index != ARM_PC);
    for (unsigned alignment = 2; alignment <= 2 * LARGEST_ALIGNMENT; alignment *= 2) {
        Coding trial = *coding;
        trial.word = coding->form->pattern;
        if (!arm_patterns.codecs[slot[-1].codec].encode(&trial, &slot[-1], &operand[-1]) &&
            !arm_put_aligned(&trial, slot, operand) && trial.word == coding->word)
            return NULL;
        operand->detail |= IS_ALIGNED;
        operand->scale = (uint8_t)alignment;
    }
    return "cannot have that alignment";
}
