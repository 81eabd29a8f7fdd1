/* Isa.parse_plain, for AT&T syntax: a mnemonic with no prefix, and then registers, numbers, and
 * addresses that have a base. Each function returns where its part ends, or NULL. */
#include "isa/x86/parse.h"

static ALWAYS_INLINE const char *read_register(const char *at, Register *reg)
{
    return at && *at == '%' ? table_short_register_at(&x86_table, at + 1, reg) : NULL;
}

static ALWAYS_INLINE const char *read_index(const char *at, Operand *address)
{
    at = read_register(after_comma(at), &address->index);
    address->scale = 1;
    if (!at || *at != ',')
        return at;
    address->scale = (uint8_t)(at[1] - '0');
    return at[1] == '1' || at[1] == '2' || at[1] == '4' || at[1] == '8' ? at + 2 : NULL;
}

static ALWAYS_INLINE const char *read_operand(const char *at, Operand *operand)
{
    *operand = (Operand){.kind = OPERAND_REGISTER};
    if (*at == '%')
        return read_register(at, &operand->reg);
    bool is_immediate = *at == '$';
    operand->kind = is_immediate ? OPERAND_IMMEDIATE : OPERAND_MEMORY;
    if (*at != '(')
        at = short_integer_at(at + is_immediate, &operand->value.constant);
    if (!at || is_immediate)
        return at;
    at = *at == '(' ? read_register(at + 1, &operand->reg) : NULL;
    if (at && *at == ',')
        at = read_index(at, operand);
    /* `(%dx)` may be a port. */
    return at && *at == ')' && operand->reg.size != 2 ? at + 1 : NULL;
}

/* From the last to the first. */
static ALWAYS_INLINE const char *read_operands(const char *at, Instruction *instruction)
{
    for (Operand *operand = &instruction->operands[instruction->operand_count - 1]; at; operand--) {
        at = read_operand(at, operand);
        if (!at || operand == instruction->operands)
            break;
        at = after_comma(at);
    }
    return at;
}

const char *x86_parse_plain(const char *at, const Mode *mode, Instruction *instruction)
{
    LowerWord word = lower_word(load_characters(at));
    Text name = {at, word.length};
    at += name.length;
    if (mode->syntax != X86_ATT || !name.length ||
        !character_is(*at, CHARACTER_BLANK | CHARACTER_STATEMENT_END))
        return NULL;
    memset(instruction, 0, offsetof(Instruction, operands));
    int index = table_glimpse_spelling(&x86_table, word);
    if (index == NO_NAME && (index = x86_find_spelling(mode, name, instruction)) == NO_NAME)
        return NULL;
    const Spelling *spelling = &x86_table.spellings[index];
    const Form *form = first_form(spelling->mnemonic);
    if (form->encoding & (X86_FIELD_IS_PREFIX | X86_FIELD_UNREVERSED) ||
        has_destination_address(form))
        return NULL;
    instruction->mnemonic = spelling->mnemonic;
    instruction->operand_count = form->operand_count;
    if (form->operand_count)
        at = read_operands(after_indent(at), instruction);
    return at && (!spelling->fields || x86_apply_spelling(NULL, mode, index, instruction)) ? at
                                                                                           : NULL;
}
