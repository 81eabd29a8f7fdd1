/* Reads operands: registers with their shifts and lanes, immediates, addresses, lists and keywords.
 * The classes that the mnemonic takes decide whether a name is a keyword or a symbol. */
#include "isa/arm/forms.h"

enum {
    LARGEST_ALIGNMENT = 256, /* in bits */
    SHIFT_NAME_LENGTH = 3,
};

#define KEYWORD_CLASSES bit_run(ARM_CLASS_CONDITION, ARM_CLASS_CR - ARM_CLASS_CONDITION + 1)

const char *const arm_shift_names[SHIFT_COUNT] = {"", "lsl", "lsr", "asr", "ror", "rrx"};

static ALWAYS_INLINE bool take_register(Scanner *scanner, Register *reg)
{
    return character_is(*scanner->at, CHARACTER_NAME_START) &&
           (table_take_short_register(&arm_table, scanner, reg) ||
            table_take_register(&arm_table, scanner, reg));
}

static ALWAYS_INLINE bool expect_core(Scanner *scanner, Register *reg)
{
    const char *start = scanner->at;
    if (take_register(scanner, reg) && reg->file == ARM_CORE)
        return true;
    scanner->at = start;
    return scanner_expected(scanner, "a core register");
}

static inline void skip_hashes(Scanner *scanner)
{
    while (*scanner->at == '#' || *scanner->at == '$')
        scanner_advance_to(scanner, scanner->at + 1);
}

static bool read_small(Scanner *scanner, int most, const char *what, int64_t *value)
{
    skip_hashes(scanner);
    const char *start = scanner->at;
    return expression_parse_constant(scanner, value) &&
           ((0 <= *value && *value <= most) ||
            diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                     "%s must be from 0 to %d", what, most));
}

static inline Shift shift_at(const char *at)
{
    const size_t length = SHIFT_NAME_LENGTH;
    if (character_is(at[length], CHARACTER_NAME) ||
        !character_is(at[length - 1], CHARACTER_NAME_START))
        return SHIFT_NONE;
    uint64_t word = name_word(at, length);
    static const char names[][NAME_WORD_SIZE] = {"asl", "lsl", "lsr", "asr", "ror", "rrx"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (word == load_characters(names[i]))
            return i ? (Shift)i : SHIFT_LSL;
    return SHIFT_NONE;
}

static OUT_OF_LINE bool read_shift(Scanner *scanner, Shift shift, Operand *operand)
{
    scanner_advance_to(scanner, scanner->at + SHIFT_NAME_LENGTH);
    operand->detail |= shift;
    if (shift == SHIFT_RRX ||
        (operand->kind == OPERAND_REGISTER && take_register(scanner, &operand->index)))
        return true;
    int64_t distance = 0;
    bool is_right = shift == SHIFT_LSR || shift == SHIFT_ASR;
    bool is_read = read_small(scanner, WORD_BITS - !is_right, "this shift", &distance);
    operand->scale = (uint8_t)distance;
    return is_read;
}

/* After the `[` that follows a vector register. */
static OUT_OF_LINE bool read_lane(Scanner *scanner, Operand *operand)
{
    if (scanner_take(scanner, ']')) {
        operand->detail |= HAS_ALL_LANES;
        return true;
    }
    int64_t lane = 0;
    bool is_read = read_small(scanner, ARM_D_SIZE - 1, "a lane", &lane);
    operand->detail |= HAS_LANE;
    operand->scale = (uint8_t)lane;
    return is_read && scanner_expect(scanner, ']');
}

static ALWAYS_INLINE bool read_displacement(Scanner *scanner, Operand *address)
{
    skip_hashes(scanner);
    bool is_negative = *scanner->at == '-';
    if (!expression_parse_inline(scanner, &address->value))
        return false;
    if (is_negative && !address->value.constant && !address->value.term)
        address->detail |= IS_NEGATIVE;
    return true;
}

/* `#4`, `r1`, or `-r1, lsl #2` */
static ALWAYS_INLINE bool read_offset(Scanner *scanner, Operand *address)
{
    const char *start = scanner->at;
    if (*start == '#')
        return read_displacement(scanner, address);
    bool is_negative = scanner_take(scanner, '-');
    if (!is_negative)
        scanner_take(scanner, '+');
    if (take_register(scanner, &address->index)) {
        address->detail |= is_negative ? IS_NEGATIVE : 0;
        if (address->index.file != ARM_CORE)
            return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                            "an index must be a core register");
        if (!scanner_take(scanner, ','))
            return true;
        Shift shift = shift_at(scanner->at);
        return shift ? read_shift(scanner, shift, address) : scanner_expected(scanner, "a shift");
    }
    scanner->at = start;
    return read_displacement(scanner, address);
}

static OUT_OF_LINE bool read_alignment(Scanner *scanner, Operand *address)
{
    const char *start = scanner->at;
    int64_t bits;
    if (!read_small(scanner, LARGEST_ALIGNMENT, "an alignment", &bits))
        return false;
    address->detail |= IS_ALIGNED;
    address->scale = (uint8_t)(bits / 8);
    return (bits > 8 && count_bits((uint64_t)bits) == 1) ||
           diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                    "an alignment is 16, 32, 64, 128 or 256");
}

/* What follows the comma after an address. */
static OUT_OF_LINE bool read_later_offset(Scanner *scanner, Operand *address)
{
    address->detail |= IS_POST;
    if (scanner_take(scanner, '{'))
        return read_small(scanner, UINT8_MAX, "an option", &address->value.constant) &&
               scanner_expect(scanner, '}');
    address->detail |= WRITES_BACK;
    return read_offset(scanner, address);
}

static OUT_OF_LINE bool read_address(Scanner *scanner, Operand *address)
{
    address->kind = OPERAND_MEMORY;
    if (!expect_core(scanner, &address->reg))
        return false;
    bool has_offset = scanner_take(scanner, ',');
    if (scanner_take(scanner, ':')) {
        has_offset = false;
        if (!read_alignment(scanner, address))
            return false;
    }
    if ((has_offset && !read_offset(scanner, address)) || !scanner_expect(scanner, ']'))
        return false;
    if (scanner_take(scanner, '!')) {
        address->detail |= WRITES_BACK;
        return true;
    }
    return has_offset || !scanner_take(scanner, ',') || read_later_offset(scanner, address);
}

/* The numbers that a member has in its list, where a q register is two d registers. */
static uint64_t member_numbers(Register reg)
{
    return reg.size == ARM_Q_SIZE ? bit_run(2 * reg.number, 2) : BIT(own_number(reg));
}

/* A register of a list, which must be of the same kind as the first and have the same lane. */
static bool read_member(Scanner *scanner, Operand *list, uint64_t *numbers)
{
    const char *start = scanner->at;
    Operand member = {0};
    if (!take_register(scanner, &member.reg))
        return scanner_expected(scanner, "a register");
    if (member.reg.size == ARM_D_SIZE && scanner_take(scanner, '[') && !read_lane(scanner, &member))
        return false;
    *numbers = member_numbers(member.reg);
    if (member.reg.size == ARM_Q_SIZE)
        member.reg.size = ARM_D_SIZE;
    if (!list->reg.file) {
        list->reg = member.reg;
        list->detail = member.detail;
        list->scale = member.scale;
    }
    return (member.reg.file == list->reg.file && member.reg.size == list->reg.size &&
            member.detail == list->detail && member.scale == list->scale) ||
           diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                    "this is not of the same kind as the first register of its list");
}

static bool read_range(Scanner *scanner, Operand *list)
{
    const char *start = scanner->at;
    uint64_t numbers = 0;
    if (!read_member(scanner, list, &numbers))
        return false;
    uint64_t last = numbers;
    if (scanner_take(scanner, '-') && !read_member(scanner, list, &last))
        return false;
    if (last < numbers)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "a range of registers must ascend");
    numbers = low_bits(bit_length(last)) & ~low_bits(first_bit(numbers));
    bool is_in_order = first_bit(numbers) >= bit_length(members_of(list));
    list->value.constant |= (int64_t)numbers;
    bool is_core_list = list->reg.file == ARM_CORE;
    return is_in_order ||
           diagnose_as(scanner->diagnostics,
                       is_core_list ? DIAGNOSTIC_DOUBTFUL : DIAGNOSTIC_INVALID,
                       scanner_span_from(scanner, start),
                       "the registers of a list must be in ascending order") ||
           is_core_list;
}

static OUT_OF_LINE bool read_list(Scanner *scanner, Operand *list)
{
    list->kind = OPERAND_LIST;
    do {
        if (!read_range(scanner, list))
            return false;
    } while (scanner_take(scanner, ','));
    if (!scanner_expect(scanner, '}'))
        return false;
    list->detail |= scanner_take(scanner, '^') ? IS_USER : 0;
    return true;
}

/* `cpsr_fc` and the like. */
static bool find_status(Text name, Keyword *keyword)
{
    static const char letters[] = "cxsf";
    Text stem = text_split(&name, '_');
    bool is_saved = text_is_any_case(stem, "spsr");
    keyword->value = is_saved ? STATUS_SAVED : 0;
    keyword->group = ARM_KEYWORDS_STATUS;
    for (size_t i = 0; i < name.length; i++) {
        const char *letter = strchr(letters, lower_case(name.start[i]));
        if (!letter || keyword->value >> (letter - letters) & 1)
            return false;
        keyword->value |= 1U << (letter - letters);
    }
    return name.length && (is_saved || text_is_any_case(stem, "cpsr"));
}

static OUT_OF_LINE bool take_keyword(Scanner *scanner, uint64_t classes, Operand *operand)
{
    Text name = name_at(scanner->at);
    Condition condition;
    if (classes & CLASS(CONDITION) && find_condition(name, &condition)) {
        operand->detail = ARM_CLASS_CONDITION;
        operand->value.constant = condition;
    } else {
        int index = table_find_token(&arm_table, &arm_table.keyword_names, name);
        Keyword keyword = index == NO_NAME ? (Keyword){0} : arm_table.keywords[index];
        if ((index == NO_NAME && !find_status(name, &keyword)) ||
            !(classes & BIT(ARM_CLASS_OPTION + keyword.group)))
            return false;
        operand->detail = ARM_CLASS_OPTION + keyword.group;
        operand->value.constant = keyword.value;
    }
    operand->kind = OPERAND_KEYWORD;
    scanner_take_name(scanner);
    return true;
}

static OUT_OF_LINE bool read_half_operator(Scanner *scanner, Operand *operand)
{
    Text name = scanner_take_name(scanner);
    bool is_upper = text_is_any_case(name, "upper16");
    if (!is_upper && !text_is_any_case(name, "lower16"))
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                           scanner_span_of(scanner, name), "unknown relocation operator '%.*s'",
                           TEXT_ARGUMENTS(name));
    operand->detail |= is_upper ? IS_UPPER_HALF : IS_LOWER_HALF;
    return scanner_expect(scanner, ':');
}

static OUT_OF_LINE bool read_value(Scanner *scanner, uint64_t classes, Operand *operand)
{
    bool is_literal = scanner_take(scanner, '=');
    operand->kind = classes & CLASS(LABEL) && !is_literal ? OPERAND_TARGET : OPERAND_IMMEDIATE;
    operand->detail = is_literal ? IS_LITERAL : 0;
    skip_hashes(scanner);
    if (classes & CLASS(FLOAT) && is_at_float(scanner)) {
        operand->detail |= IS_FLOAT;
        operand->value.constant = (int64_t)take_float(scanner);
        return true;
    }
    if ((scanner_take(scanner, ':') && !read_half_operator(scanner, operand)) ||
        !expression_parse_inline(scanner, &operand->value))
        return false;
    if (*scanner->at == '(' && text_is_any_case(name_at(scanner->at + 1), "plt")) {
        scanner_take(scanner, '(');
        scanner_take_name(scanner);
        return scanner_expect(scanner, ')');
    }
    return true;
}

static inline bool read_operand(Scanner *scanner, uint64_t classes, Operand *operand)
{
    if (classes != CLASS(LABEL) && take_register(scanner, &operand->reg)) {
        operand->kind = OPERAND_REGISTER;
        if (operand->reg.file == ARM_VECTOR)
            return !scanner_take(scanner, '[') || read_lane(scanner, operand);
        if (scanner_take(scanner, '!'))
            operand->detail = WRITES_BACK;
        return true;
    }
    if (scanner_take(scanner, '['))
        return read_address(scanner, operand);
    if (scanner_take(scanner, '{'))
        return read_list(scanner, operand);
    if (classes & KEYWORD_CLASSES && character_is(*scanner->at, CHARACTER_NAME_START) &&
        take_keyword(scanner, classes, operand))
        return true;
    return read_value(scanner, classes, operand);
}

/* The second part of `#4, 2`. */
static OUT_OF_LINE bool read_rotation(Scanner *scanner, Operand *operand)
{
    int64_t distance;
    if (!read_small(scanner, WORD_BITS - 2, "a rotation", &distance))
        return false;
    if (distance % 2 || operand->value.term || !fits_unsigned(operand->value.constant, 8))
        return diagnose(scanner->diagnostics, operand->span,
                        "only a byte can be rotated, and by an even distance");
    operand->detail |= IS_ROTATED;
    operand->scale = (uint8_t)distance;
    operand->value.constant = rotate_right((uint32_t)operand->value.constant, operand->scale);
    return true;
}

/* Takes what follows a comma but belongs to the operand before it, and then any further comma. */
static inline bool read_sequel(Scanner *scanner, uint64_t classes, Operand *operand, bool *has_more)
{
    Shift shift = classes & CLASS(SHIFTED) && operand->kind == OPERAND_REGISTER
                      ? shift_at(scanner->at)
                      : SHIFT_NONE;
    if (!shift && !(classes & CLASS(ROTATED_IMM) && operand->kind == OPERAND_IMMEDIATE))
        return true;
    if (!(shift ? read_shift(scanner, shift, operand) : read_rotation(scanner, operand)))
        return false;
    operand->span.end = scanner_location(scanner, scanner->token_end);
    *has_more = scanner_take(scanner, ',');
    return true;
}

bool arm_parse_operands(Scanner *scanner, uint64_t classes, Instruction *instruction)
{
    Operand *first = instruction->operands;
    Operand *operand = first;
    for (bool has_more = !scanner_at_statement_end(scanner); has_more; operand++) {
        if (instruction->operand_count == MAX_OPERANDS)
            return diagnose(scanner->diagnostics, instruction->span, "too many operands");
        const char *start = scanner->at;
        instruction->operand_count++;
        *operand = (Operand){0};
        if (!read_operand(scanner, classes, operand))
            return false;
        operand->span = scanner_span_taken(scanner, start);
        has_more = scanner_take(scanner, ',');
        if (has_more && !read_sequel(scanner, classes, operand, &has_more))
            return false;
    }
    /* A structure of one register needs no braces. */
    if (classes & CLASS(LANE_LIST) && instruction->operand_count &&
        first->kind == OPERAND_REGISTER && first->reg.size >= ARM_D_SIZE) {
        first->kind = OPERAND_LIST;
        first->value.constant = (int64_t)member_numbers(first->reg);
        first->reg.size = ARM_D_SIZE;
    }
    return true;
}
