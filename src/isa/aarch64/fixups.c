#include "isa/aarch64/fixups.h"

typedef enum Check {
    CHECK_NONE,
    CHECK_UNSIGNED, /* the bits above the part are zeros */
    CHECK_SIGNED,   /* or ones, and then movz becomes movn */
    CHECK_LINKER,   /* only a linker knows the value */
} Check;

enum {
    LOW = BIT(FIELD_ADDEND) | BIT(FIELD_SCALED_OFFSET),
    PAGE = BIT(FIELD_PAGE),
    HALFWORD = BIT(FIELD_HALFWORD),
    ENTRY = PAGE | BIT(FIELD_ADR) | BIT(FIELD_BRANCH_19),
};

typedef struct RelocationOperator {
    const char *name;
    unsigned fields; /* where it may stand */
    unsigned first_bit;
    Check check;
} RelocationOperator;

static const RelocationOperator operators[] = {
    {"", UINT16_MAX, 0, CHECK_NONE},
    {"lo12", LOW, 0, CHECK_NONE},
    {"pg_hi21", PAGE, 0, CHECK_NONE},
    {"abs_g0", HALFWORD, 0, CHECK_UNSIGNED},
    {"abs_g1", HALFWORD, 16, CHECK_UNSIGNED},
    {"abs_g2", HALFWORD, 32, CHECK_UNSIGNED},
    {"abs_g3", HALFWORD, 48, CHECK_NONE},
    {"abs_g0_nc", HALFWORD, 0, CHECK_NONE},
    {"abs_g1_nc", HALFWORD, 16, CHECK_NONE},
    {"abs_g2_nc", HALFWORD, 32, CHECK_NONE},
    {"abs_g0_s", HALFWORD, 0, CHECK_SIGNED},
    {"abs_g1_s", HALFWORD, 16, CHECK_SIGNED},
    {"abs_g2_s", HALFWORD, 32, CHECK_SIGNED},
    {"got", ENTRY, 0, CHECK_LINKER},
    {"got_lo12", LOW, 0, CHECK_LINKER},
    {"gotpage_lo15", LOW, 0, CHECK_LINKER},
    {"gottprel", ENTRY, 0, CHECK_LINKER},
    {"gottprel_lo12", LOW, 0, CHECK_LINKER},
    {"tlsgd", ENTRY, 0, CHECK_LINKER},
    {"tlsgd_lo12", LOW, 0, CHECK_LINKER},
    {"tlsdesc", ENTRY, 0, CHECK_LINKER},
    {"tlsdesc_lo12", LOW, 0, CHECK_LINKER},
    {"tprel_lo12", LOW, 0, CHECK_LINKER},
    {"tprel_lo12_nc", LOW, 0, CHECK_LINKER},
    {"tprel_hi12", BIT(FIELD_ADDEND), 12, CHECK_LINKER},
    {"tprel_g0", HALFWORD, 0, CHECK_LINKER},
    {"tprel_g0_nc", HALFWORD, 0, CHECK_LINKER},
    {"tprel_g1", HALFWORD, 16, CHECK_LINKER},
    {"tprel_g1_nc", HALFWORD, 16, CHECK_LINKER},
    {"tprel_g2", HALFWORD, 32, CHECK_LINKER},
    {"dtprel_lo12", LOW, 0, CHECK_LINKER},
    {"dtprel_lo12_nc", LOW, 0, CHECK_LINKER},
    {"dtprel_hi12", BIT(FIELD_ADDEND), 12, CHECK_LINKER},
};

/* Parts of instruction words. */
enum {
    WIDE_BIT = 31,
    ADDEND_SHIFT_BIT = 22,
    TWELVE_BITS = 0x003ffc00,
    UNSCALED_BITS = 0x001ff000,
    LOGICAL_BITS = 0x007ffc00,
    ADR_LOW_BITS = 0x60000000,
    NINETEEN_BITS = 0x00ffffe0,
    FOURTEEN_BITS = 0x0007ffe0,
    TWENTY_SIX_BITS = 0x03ffffff,
    HALFWORD_VALUE = 0x001fffe0,
    HALFWORD_NUMBER = 0x00600000,
    MOVZ_RATHER_THAN_MOVN = 0x40000000,
    QUADWORD_ACCESS = 0x04800000,
};

unsigned aarch64_find_operator(Text name)
{
    for (unsigned i = 1; i < COUNT_OF(operators); i++)
        if (text_is_any_case(name, operators[i].name))
            return i;
    return 0;
}

const char *aarch64_operator_name(unsigned number)
{
    return operators[number].name;
}

bool aarch64_operator_needs_linker(unsigned number)
{
    return operators[number].check == CHECK_LINKER;
}

static unsigned register_bits(uint32_t word)
{
    return word >> WIDE_BIT ? 64 : 32;
}

const char *aarch64_defer(Coding *coding, Field field, const Operand *operand)
{
    unsigned number = variant_of(operand);
    const RelocationOperator *relocation = &operators[number];
    if (!(relocation->fields & BIT(field)) || relocation->first_bit >= register_bits(coding->word))
        return "cannot have this relocation operator";
    if (field == FIELD_HALFWORD)
        coding->word |= deposit_bits(HALFWORD_NUMBER, relocation->first_bit / HALFWORD_BITS);
    else if (relocation->first_bit)
        coding->word |= BIT(ADDEND_SHIFT_BIT);
    bool is_relative = field <= FIELD_PAGE;
    coding->encoding->fixup_count = 1;
    coding->encoding->fixups[0] =
        (Fixup){operand->value, operand->span,
                .kind = (uint8_t)(number && !is_relative ? FIELD_COUNT + number : field),
                .is_relative = is_relative, .is_paged = field == FIELD_PAGE};
    return NULL;
}

static bool fill_unsigned(uint32_t field, int64_t value, uint32_t *word)
{
    *word = (*word & ~field) | deposit_bits(field, (uint64_t)value);
    return (uint64_t)value <= field >> first_bit(field);
}

static bool fill_signed(uint32_t field, int64_t value, int64_t unit, uint32_t *word)
{
    unsigned bits = bit_length(field) - first_bit(field);
    fill_unsigned(field, value / unit, word);
    return value % unit == 0 && fits_signed(value / unit, bits);
}

static bool fill_move(int64_t value, uint32_t *word)
{
    unsigned bits = register_bits(*word);
    uint64_t narrow;
    unsigned halfword;
    if (!narrow_constant(value, bits, &narrow))
        return false;
    if (!aarch64_find_halfword(narrow, &halfword)) {
        narrow ^= low_bits(bits);
        *word &= ~(uint32_t)MOVZ_RATHER_THAN_MOVN;
    }
    return aarch64_find_halfword(narrow, &halfword) &&
           fill_unsigned(HALFWORD_NUMBER, halfword, word) &&
           fill_unsigned(HALFWORD_VALUE, (int64_t)(narrow >> halfword * HALFWORD_BITS), word);
}

static bool fill_addend(int64_t value, uint32_t *word)
{
    *word ^= value < 0 ? BIT(SUBTRACT_BIT) : 0;
    return value != INT64_MIN && fill_unsigned(TWELVE_BITS, value < 0 ? -value : value, word);
}

unsigned aarch64_access_scale(uint32_t word)
{
    return (word & QUADWORD_ACCESS) == QUADWORD_ACCESS ? 4 : word >> 30;
}

bool aarch64_fill(Field field, int64_t value, uint32_t *word)
{
    unsigned scale = aarch64_access_scale(*word);
    uint32_t logical;
    switch (field) {
    case FIELD_BRANCH_26:
        return fill_signed(TWENTY_SIX_BITS, value, AARCH64_INSTRUCTION_SIZE, word);
    case FIELD_BRANCH_19:
        return fill_signed(NINETEEN_BITS, value, AARCH64_INSTRUCTION_SIZE, word);
    case FIELD_BRANCH_14:
        return fill_signed(FOURTEEN_BITS, value, AARCH64_INSTRUCTION_SIZE, word);
    case FIELD_PAGE:
        return !(value & low_bits(PAGE_BITS)) && aarch64_fill(FIELD_ADR, value >> PAGE_BITS, word);
    case FIELD_ADR:
        return fill_unsigned(ADR_LOW_BITS, value & 3, word) &&
               fill_signed(NINETEEN_BITS, value >> 2, 1, word);
    case FIELD_ADDEND:
        return fill_addend(value, word);
    case FIELD_SCALED_OFFSET:
        return !(value & low_bits(scale)) && fill_unsigned(TWELVE_BITS, value >> scale, word);
    case FIELD_UNSCALED_OFFSET:
        return fill_signed(UNSCALED_BITS, value, 1, word);
    case FIELD_HALFWORD:
        return fill_unsigned(HALFWORD_VALUE, value, word);
    case FIELD_MOVE:
        return fill_move(value, word);
    default:
        return aarch64_pack_logical((uint64_t)value, register_bits(*word), &logical) &&
               fill_unsigned(LOGICAL_BITS, logical, word);
    }
}

static bool fill_part(const RelocationOperator *relocation, int64_t value, uint32_t *word)
{
    if (relocation->fields != HALFWORD)
        return aarch64_fill(*word & BIT(LOAD_STORE_BIT) ? FIELD_SCALED_OFFSET : FIELD_ADDEND,
                            value & (int64_t)low_bits(ADDEND_BITS), word);
    if (relocation->check == CHECK_SIGNED) {
        fill_unsigned(MOVZ_RATHER_THAN_MOVN, value >= 0, word);
        value = value < 0 ? ~value : value;
    }
    return fill_unsigned(HALFWORD_VALUE, value >> relocation->first_bit, word) ||
           relocation->check == CHECK_NONE;
}

bool aarch64_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes)
{
    uint32_t word = load_word(bytes);
    if (fixup->kind == FIELD_PAGE)
        value = (int64_t)(((uint64_t)value + address % BIT(PAGE_BITS)) & ~low_bits(PAGE_BITS));
    bool fits = fixup->kind < FIELD_COUNT
                    ? aarch64_fill((Field)fixup->kind, value, &word)
                    : fill_part(&operators[fixup->kind - FIELD_COUNT], value, &word);
    if (fits)
        store_word(bytes, word);
    return fits;
}
