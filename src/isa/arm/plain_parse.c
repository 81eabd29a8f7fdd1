/* Isa.parse_plain: outside an IT block, a mnemonic with no data type, and then registers, numbers,
 * shifts by a number, addresses and lists of core registers. Each function returns where its part
 * ends, or NULL. */
#include "isa/arm/parse.h"

static ALWAYS_INLINE const char *read_core(const char *at, Register *reg)
{
    at = table_short_register_at(&arm_table, at, reg);
    return at && reg->file == ARM_CORE ? at : NULL;
}

/* At the `#`. Minus zero has a meaning of its own. */
static ALWAYS_INLINE const char *read_number(const char *at, int64_t *value)
{
    const char *end = short_integer_at(at + 1, value);
    return *value || at[1] != '-' ? end : NULL;
}

static OUT_OF_LINE const char *read_shift(const char *at, Operand *operand)
{
    Shift shift = shift_at(at);
    int64_t distance = 0;
    at += SHIFT_NAME_LENGTH;
    if (!shift || shift == SHIFT_RRX || operand->detail || at[0] != ' ' || at[1] != '#')
        return NULL;
    at = read_number(at + 1, &distance);
    operand->detail = shift;
    operand->scale = (uint8_t)distance;
    return distance >= 0 && distance < WORD_BITS ? at : NULL;
}

static ALWAYS_INLINE const char *read_offset(const char *at, Operand *address)
{
    if (*at == '#')
        return read_number(at, &address->value.constant);
    at = read_core(at, &address->index);
    return at && *at == ',' ? read_shift(after_comma(at), address) : at;
}

static ALWAYS_INLINE const char *read_address(const char *at, Operand *address)
{
    address->kind = OPERAND_MEMORY;
    at = read_core(at + 1, &address->reg);
    bool has_offset = at && *at == ',';
    if (has_offset)
        at = read_offset(after_comma(at), address);
    if (!at || *at != ']')
        return NULL;
    at++;
    if (*at == '!') {
        address->detail |= WRITES_BACK;
        return at + 1;
    }
    if (*at != ',')
        return at;
    at = after_comma(at);
    address->detail |= IS_POST | WRITES_BACK;
    return !has_offset && *at == '#' ? read_number(at, &address->value.constant) : NULL;
}

static OUT_OF_LINE const char *read_list(const char *at, Operand *list)
{
    list->kind = OPERAND_LIST;
    for (at++; at; at = after_comma(at)) {
        Text name = word_at(at);
        int index = table_find_token(&arm_table, &arm_table.register_names, name);
        const Register *member = index == NO_NAME ? NULL : &arm_table.registers[index];
        if (!member || member->file != ARM_CORE || members_of(list) >> member->number)
            return NULL;
        if (!list->reg.file)
            list->reg = *member;
        list->value.constant |= (int64_t)BIT(member->number);
        at += name.length;
        if (*at == '}')
            return at + 1;
    }
    return NULL;
}

static ALWAYS_INLINE const char *read_operand(const char *at, uint64_t classes, Operand *operand)
{
    *operand = (Operand){.kind = OPERAND_REGISTER};
    if (*at == '[')
        return read_address(at, operand);
    if (*at == '#') {
        operand->kind = OPERAND_IMMEDIATE;
        at = classes & CLASS(LABEL) ? NULL : read_number(at, &operand->value.constant);
        return at && !(*at == ',' && classes & CLASS(ROTATED_IMM)) ? at : NULL;
    }
    if (*at == '{')
        return read_list(at, operand);
    at = read_core(at, &operand->reg);
    if (!at || *at != '!')
        return at;
    operand->detail = WRITES_BACK;
    return at + 1;
}

static ALWAYS_INLINE const char *read_operands(const char *at, uint64_t classes,
                                               Instruction *instruction)
{
    for (Operand *operand = instruction->operands; instruction->operand_count < MAX_OPERANDS;
         operand++) {
        instruction->operand_count++;
        at = read_operand(at, classes, operand);
        if (!at || *at != ',')
            return at;
        at = after_comma(at);
        if (at[SHIFT_NAME_LENGTH] == ' ' && shift_at(at))
            return classes & CLASS(SHIFTED) && operand->kind == OPERAND_REGISTER
                       ? read_shift(at, operand)
                       : NULL;
    }
    return NULL;
}

const char *arm_parse_plain(const char *at, const Mode *mode, Instruction *instruction)
{
    LowerWord word = lower_word(load_characters(at));
    Text stem = {at, word.length};
    at += stem.length;
    uint32_t width = *at != '.' ? 0 : at[1] == 'w' ? WANTS_WIDE : at[1] == 'n' ? WANTS_NARROW : 0;
    at += width ? 2 : 0;
    if (is_in_block(mode) || !stem.length || !character_is(*at, CHARACTER_BLANK))
        return NULL;
    at = after_indent(at);
    /* A branch is turned away before the slow search for its condition. */
    if (*at == '.')
        return NULL;
    Condition condition = CONDITION_AL;
    int index = table_glimpse_spelling(&arm_table, word);
    if (index == NO_NAME && (index = arm_find_stem(stem, &condition)) == NO_NAME)
        return NULL;
    memset(instruction, 0, offsetof(Instruction, operands));
    give_spelling(instruction, index, condition);
    instruction->modifiers |= width;
    uint64_t classes = arm_table.mnemonics[instruction->mnemonic].classes;
    if (classes == CLASS(LABEL) || classes & CLASS(FLOAT))
        return NULL;
    at = read_operands(at, classes, instruction);
    if (at)
        complete_operands(first_form(instruction->mnemonic), instruction);
    return at;
}
