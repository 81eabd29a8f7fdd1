/* The fields that may wait for a symbol: branch distances, offsets and constants. One function
 * fills each, whether its value is known while encoding or only after layout. */
#include "isa/arm/codecs.h"

enum {
    ARM_PC_LEAD = 8, /* how far ahead of an instruction pc reads */
    THUMB_PC_LEAD = 4,
    THUMB_IMM12 = 0x040070ff,
    THUMB_NOP = 0xbf00,
    THUMB_ADD_TO_SUB = 0x00a00000, /* the bits in which the two differ */
    ARM_ADD_TO_SUB = 0x00c00000,
    ARM_EXCHANGE_HALF = 24, /* the bit that holds bit 1 of a blx's distance */
    OFFSET_FIELD = 0x0fff,
    FORWARD_FIELD = 0x02f8,
};

static const struct {
    uint32_t field;
    unsigned scale;
} plain_fields[] = {{0x00ff, 1}, {0x00ff, 4}, {0x01c0, 1}, {0x007f, 4},      {0x07c0, 1},
                    {0x07c0, 2}, {0x07c0, 4}, {0x0fff, 1}, {THUMB_IMM12, 1}, {0xffffff, 1}};

static bool pack_thumb_constant(uint32_t value, uint32_t *bits)
{
    static const uint32_t repeats[] = {1, 0x00010001, 0x01000100, 0x01010101};
    uint32_t byte = (value | value >> 8) & UINT8_MAX;
    unsigned low = bit_length(value) - 8;
    if (value > UINT8_MAX && value >> low << low == value) {
        *bits = (WORD_BITS - low) << 7 | (value >> low & 0x7f);
        return true;
    }
    for (uint32_t i = 0; i < COUNT_OF(repeats); i++) {
        *bits = i << 8 | byte;
        if (byte * repeats[i] == value)
            return true;
    }
    return false;
}

bool arm_pack_constant(uint32_t value, bool in_thumb, uint32_t *bits)
{
    if (in_thumb)
        return pack_thumb_constant(value, bits);
    /* The least distance is wanted. It leaves the lowest bits that are set at the bottom of the
     * byte, unless the byte wraps around the word, as it can at the first few. */
    unsigned last = (WORD_BITS - (first_bit(value) & ~1U)) % WORD_BITS;
    const unsigned distances[] = {0, 2, 4, 6, last};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        unsigned distance = distances[i];
        uint32_t byte = rotate_right(value, WORD_BITS - distance);
        *bits = distance << 7 | byte;
        if (byte <= UINT8_MAX)
            return true;
    }
    return false;
}

static ALWAYS_INLINE bool fill_unsigned(uint32_t field, unsigned scale, int64_t value,
                                        uint32_t *word)
{
    uint64_t units = (uint64_t)value >> first_bit(scale);
    if (value & (scale - 1) || !fits_in_field(field, units))
        return false;
    *word |= deposit_bits(field, units);
    return true;
}

static int64_t magnitude(int64_t value)
{
    return value < 0 && value != INT64_MIN ? -value : value;
}

static ALWAYS_INLINE bool fill_offset(uint32_t field, unsigned scale, int64_t value, uint32_t *word)
{
    if (value) /* zero keeps the sign that the word has */
        *word = value < 0 ? *word & ~(uint32_t)ADDS_OFFSET : *word | ADDS_OFFSET;
    return fill_unsigned(field, scale, magnitude(value), word);
}

static bool fill_constant(bool in_thumb, int64_t value, uint32_t *word)
{
    uint32_t bits;
    return INT32_MIN <= value && value <= UINT32_MAX &&
           arm_pack_constant((uint32_t)value, in_thumb, &bits) &&
           fill_unsigned(in_thumb ? THUMB_IMM12 : 0xfff, 1, bits, word);
}

static bool fill_half(bool in_thumb, int64_t value, uint32_t *word)
{
    return fill_unsigned(0xf0000, 1, value >> 12, word) &&
           fill_unsigned(in_thumb ? THUMB_IMM12 : 0xfff, 1, value & 0xfff, word);
}

/* A branch's distance, as runs of its bits from the lowest, and where each goes. */
typedef struct BranchLayout {
    unsigned alignment; /* how many low bits are zero */
    uint32_t runs[4];
} BranchLayout;

static ALWAYS_INLINE BranchLayout branch_layout(unsigned place, bool in_thumb)
{
    if (!in_thumb)
        return place == ARM_PLACE_EXCHANGE ? (BranchLayout){1, {BIT(ARM_EXCHANGE_HALF), 0xffffff}}
                                           : (BranchLayout){2, {0xffffff}};
    switch (place) {
    case ARM_PLACE_BRANCH8:
        return (BranchLayout){1, {0xff}};
    case ARM_PLACE_BRANCH11:
        return (BranchLayout){1, {0x7ff}};
    case ARM_PLACE_BRANCH20:
        return (BranchLayout){1, {0x003f07ff, 0x2000, 0x0800, 0x04000000}};
    case ARM_PLACE_EXCHANGE:
        return (BranchLayout){2, {0x03ff07fe, 0x0800, 0x2000, 0x04000000}};
    default:
        return (BranchLayout){1, {0x03ff07ff, 0x0800, 0x2000, 0x04000000}};
    }
}

/* The longest Thumb branches store the two bits below the sign inverted if the sign is clear. */
static uint32_t flip_long_branch(unsigned place, bool in_thumb, uint32_t word)
{
    bool is_long = in_thumb && (place == ARM_PLACE_BRANCH24 || place == ARM_PLACE_EXCHANGE);
    return is_long && !(word & 0x04000000) ? word ^ 0x2800 : word;
}

/* Returns how many bits of the value are then used. */
static ALWAYS_INLINE unsigned fill_run(uint32_t run, int64_t value, unsigned used, uint32_t *word)
{
    *word |= deposit_bits(run, (uint64_t)value >> used);
    return used + count_bits(run);
}

static ALWAYS_INLINE bool fill_branch(unsigned place, bool in_thumb, int64_t value, uint32_t *word)
{
    BranchLayout layout = branch_layout(place, in_thumb);
    unsigned used = fill_run(layout.runs[0], value, layout.alignment, word);
    used = fill_run(layout.runs[1], value, used, word);
    used = fill_run(layout.runs[2], value, used, word);
    used = fill_run(layout.runs[3], value, used, word);
    *word = flip_long_branch(place, in_thumb, *word);
    return !((uint64_t)value & low_bits(layout.alignment)) && fits_signed(value, used);
}

int64_t arm_branch_distance(const Coding *coding, unsigned place)
{
    bool in_thumb = is_thumb(coding->mode);
    int64_t lead = in_thumb ? THUMB_PC_LEAD : ARM_PC_LEAD;
    if (place == ARM_PLACE_FORWARD)
        return lead + 2 * (int64_t)extract_bits(FORWARD_FIELD, coding->word);
    BranchLayout layout = branch_layout(place, in_thumb);
    uint32_t word = flip_long_branch(place, in_thumb, coding->word);
    unsigned used = layout.alignment;
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(layout.runs); i++) {
        value |= (uint64_t)extract_bits(layout.runs[i], word) << used;
        used += count_bits(layout.runs[i]);
    }
    return lead + sign_extend(value, used);
}

static bool is_add_or_sub(bool in_thumb, uint32_t word)
{
    unsigned opcode = word >> 21 & 0xf;
    return in_thumb ? opcode == 8 || opcode == 13 : opcode == 4 || opcode == 2;
}

static FLATTENED bool fill(unsigned place, bool in_thumb, int64_t value, uint32_t *word)
{
    switch (place) {
    case ARM_PLACE_FORWARD:
        return fill_unsigned(FORWARD_FIELD, 2, value, word);
    case ARM_PLACE_NEAR_OFFSET:
        return fill_unsigned(0xff, ARM_WORD, value, word);
    case ARM_PLACE_OFFSET:
        return fill_offset(OFFSET_FIELD, 1, value, word);
    case ARM_PLACE_SHORT_OFFSET:
        return fill_offset(0xf0f, 1, value, word);
    case ARM_PLACE_WORD_OFFSET:
        return fill_offset(0xff, ARM_WORD, value, word);
    case ARM_PLACE_ADDRESS:
        *word ^= value >= 0 ? 0 : in_thumb ? THUMB_ADD_TO_SUB : ARM_ADD_TO_SUB;
        return in_thumb ? fill_unsigned(THUMB_IMM12, 1, magnitude(value), word)
                        : fill_constant(false, magnitude(value), word);
    case ARM_PLACE_CONSTANT:
        if (fill_constant(in_thumb, value, word))
            return true;
        *word ^= in_thumb ? THUMB_ADD_TO_SUB : ARM_ADD_TO_SUB;
        return is_add_or_sub(in_thumb, *word) && fill_constant(in_thumb, magnitude(value), word);
    case ARM_PLACE_HALF:
        return fill_half(in_thumb, value, word);
    case ARM_PLACE_LOWER_HALF:
    case ARM_PLACE_UPPER_HALF:
        value >>= place == ARM_PLACE_UPPER_HALF ? 16 : 0;
        return fill_half(in_thumb, value & UINT16_MAX, word);
    case ARM_PLACE_BRANCH8: /* apart, so that the layouts of the usual branches are constants */
        return fill_branch(ARM_PLACE_BRANCH8, true, value, word);
    case ARM_PLACE_BRANCH11:
        return fill_branch(ARM_PLACE_BRANCH11, true, value, word);
    case ARM_PLACE_BRANCH24:
        return in_thumb ? fill_branch(ARM_PLACE_BRANCH24, true, value, word)
                        : fill_branch(ARM_PLACE_BRANCH24, false, value, word);
    default:
        if (place < ARM_PLACE_PLAIN)
            return fill_branch(place, in_thumb, value, word);
        place -= ARM_PLACE_PLAIN;
        return fill_unsigned(plain_fields[place].field, plain_fields[place].scale, value, word);
    }
}

bool arm_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes)
{
    unsigned place = fixup->kind & KIND_PLACE;
    bool in_thumb = fixup->kind & KIND_THUMB;
    size_t size = fixup->kind & KIND_NARROW ? NARROW_SIZE : ARM_WORD;
    if (fixup->is_relative) {
        uint64_t lead = fixup->offset + (in_thumb ? THUMB_PC_LEAD : ARM_PC_LEAD);
        if (in_thumb && place >= ARM_PLACE_EXCHANGE && place != ARM_PLACE_FORWARD)
            lead -= (address + lead) % ARM_WORD;
        value = (int64_t)((uint64_t)value - lead);
        if (in_thumb && place == ARM_PLACE_EXCHANGE) /* which goes to a whole word */
            value = (int64_t)((uint64_t)value + ((uint64_t)value & NARROW_SIZE));
    }
    uint32_t word = bytes ? arm_load_word(bytes + fixup->offset, size, in_thumb) : 0;
    if (place == ARM_PLACE_FORWARD && value == -NARROW_SIZE)
        word = THUMB_NOP; /* cbz cannot reach the next instruction, and need not */
    else if (!fill(place, in_thumb, value, &word))
        return false;
    if (bytes)
        arm_store_word(bytes + fixup->offset, word, size, in_thumb);
    return true;
}

/* Whether a 32-bit form may take the place of the 16-bit one that is being tried. */
static bool can_widen(const Coding *coding, unsigned place)
{
    const Mode *mode = coding->mode;
    bool has_wide = place != ARM_PLACE_FORWARD && !coding->form->traits &&
                    has_feature(&mode->features, place == ARM_PLACE_BRANCH11 ? ARM_FEATURE_BASELINE
                                                                             : ARM_FEATURE_THUMB2);
    return is_narrow(coding->form) && has_wide && !(mode->state & ARM_DIVIDED) &&
           !(coding->instruction->modifiers & WANTS_NARROW);
}

static OUT_OF_LINE const char *add_fixup(Coding *coding, unsigned place, const Operand *operand)
{
    bool is_literal = operand->kind == OPERAND_IMMEDIATE && operand->detail & IS_LITERAL;
    bool is_relative = operand->kind == OPERAND_TARGET || is_literal;
    /* GNU as relaxes only labels, and gives any other unknown value the wide form at once. */
    if ((is_literal && place > ARM_PLACE_OFFSET) || (!is_relative && can_widen(coding, place)))
        return "must be known by now";
    coding->encoding->fixup_count = 1;
    coding->encoding->fixups[0] = (Fixup){
        .value = operand->value,
        .span = operand->span,
        .kind = (uint8_t)(place | (is_narrow(coding->form) ? KIND_NARROW : 0) |
                          (is_thumb(coding->mode) ? KIND_THUMB : 0)),
        .is_relative = is_relative,
        .can_widen = can_widen(coding, place),
        .literal_size = is_literal ? ARM_WORD : 0,
    };
    return NULL;
}

const char *arm_put_place(Coding *coding, unsigned place, const Operand *operand)
{
    bool is_pooled = operand->detail & IS_LITERAL && place <= ARM_PLACE_OFFSET;
    if (operand->value.term || operand->kind == OPERAND_TARGET || is_pooled)
        return add_fixup(coding, place, operand);
    int64_t value = operand->value.constant;
    bool is_filled = place == ARM_PLACE_OFFSET
                         ? fill_offset(OFFSET_FIELD, 1, value, &coding->word)
                         : fill(place, is_thumb(coding->mode), value, &coding->word);
    return is_filled ? NULL : OUT_OF_RANGE;
}

const char *arm_put_unsigned(Coding *coding, uint32_t field, unsigned scale, const Operand *operand)
{
    if (!operand->value.term)
        return fill_unsigned(field, scale, operand->value.constant, &coding->word) ? NULL
                                                                                   : OUT_OF_RANGE;
    for (unsigned i = 0; i < COUNT_OF(plain_fields); i++)
        if (plain_fields[i].field == field && plain_fields[i].scale == scale)
            return add_fixup(coding, ARM_PLACE_PLAIN + i, operand);
    return "must be known by now";
}
