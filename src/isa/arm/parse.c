/* Reads an instruction. Its first word is a mnemonic, perhaps with `s` and a condition in the order
 * of either syntax, and then a width and data types after dots. */
#include "isa/arm/forms.h"

enum {
    CONDITION_LENGTH = 2,
    STEM_LENGTH = 3, /* before the condition in divided syntax: `ldr`, then `eq`, then `b` */
    LONGEST_NAME = 16,
};

void arm_step_block(Mode *mode)
{
    const unsigned moving = 0x1f;
    if ((mode->state & IT_MASK & ~LAST_IN_BLOCK) == 0)
        mode->state &= (uint16_t)~ARM_IT_STATE;
    else
        mode->state = (uint16_t)((mode->state & ~moving) | (mode->state << 1 & moving));
}

void arm_open_block(Mode *mode, const Form *form, Condition condition)
{
    unsigned mask = form->element;
    if (condition & 1)
        mask ^= IT_MASK & ~low_bits(first_bit(mask) + 1);
    mode->state = (uint16_t)((mode->state & ~ARM_IT_STATE) | condition << 4 | mask);
}

static ALWAYS_INLINE int find_spelling(Text name)
{
    return table_find_token(&arm_table, &arm_table.spelling_names, name);
}

/* The spelling that is left when a condition is cut out of the name at `at`. */
static int find_around_condition(Text name, size_t at, Condition *condition)
{
    if (at > name.length - CONDITION_LENGTH ||
        !find_condition((Text){name.start + at, CONDITION_LENGTH}, condition) ||
        *condition == CONDITION_NV)
        return NO_NAME;
    size_t length = name.length - CONDITION_LENGTH;
    if (at == length)
        return find_spelling((Text){name.start, length});
    char joined[LONGEST_NAME + NAME_WORD_SIZE] = {0};
    memcpy(joined, name.start, at);
    memcpy(joined + at, name.start + at + CONDITION_LENGTH, length - at);
    return find_spelling((Text){joined, length});
}

static OUT_OF_LINE int find_conditional(Text name, Condition *condition)
{
    if (name.length <= CONDITION_LENGTH || name.length > LONGEST_NAME)
        return NO_NAME;
    size_t last = name.length - CONDITION_LENGTH;
    int index = find_around_condition(name, last, condition);
    if (index == NO_NAME)
        index = find_around_condition(name, STEM_LENGTH, condition);
    if (index == NO_NAME && lower_case(name.start[name.length - 1]) == 's')
        index = find_around_condition(name, last - 1, condition);
    return index;
}

/* The name up to any dot. */
static ALWAYS_INLINE Text stem_of(Text name)
{
    size_t dot = first_bit(positions_of(name.start, '.') | BIT(WINDOW_SIZE));
    if (SELDOM(name.length > WINDOW_SIZE))
        return text_split(&(Text){name.start, name.length}, '.');
    return (Text){name.start, dot < name.length ? dot : name.length};
}

/* Zero if it is not one. */
static unsigned find_type(Text word)
{
    static const char kinds[] = "isufp";
    static const char *const sizes[SIZES_PER_KIND] = {"8", "16", "32", "64"};
    const char *kind = word.length ? strchr(kinds, lower_case(word.start[0])) : NULL;
    unsigned first = kind ? ARM_TYPE_I8 + SIZES_PER_KIND * (unsigned)(kind - kinds) : ARM_TYPE_X8;
    Text size = text_after(word, kind != NULL);
    if (first == ARM_TYPE_F8 && !size.length)
        return ARM_TYPE_F32;
    for (unsigned i = 0; i < SIZES_PER_KIND; i++)
        if (text_is(size, sizes[i]))
            return first + i;
    return 0;
}

static OUT_OF_LINE bool read_qualifiers(Scanner *scanner, Text rest, uint32_t *modifiers)
{
    while (rest.length) {
        Text word = stem_of(rest);
        rest = text_after(rest, word.length + (word.length < rest.length));
        int letter = word.length == 1 ? lower_case(word.start[0]) : 0;
        if (letter == 'w' || letter == 'n') {
            *modifiers |= letter == 'w' ? WANTS_WIDE : WANTS_NARROW;
            continue;
        }
        unsigned type = find_type(word);
        if (!type || *modifiers >> FROM_SHIFT)
            return diagnose(scanner->diagnostics, scanner_span_of(scanner, word),
                            "'.%.*s' is not a width or a data type that can stand here",
                            TEXT_ARGUMENTS(word));
        *modifiers |= type << (*modifiers >> TYPE_SHIFT ? FROM_SHIFT : TYPE_SHIFT);
    }
    return true;
}

/* Writes out the operand that the syntax lets one omit, so that each row needs only one shape. */
static OUT_OF_LINE void complete_operands(const Form *form, Instruction *instruction)
{
    size_t count = instruction->operand_count;
    Operand *operands = instruction->operands;
    if (count < 2 || operands[0].kind != OPERAND_REGISTER)
        return;
    size_t added = arm_omits(form) == ARM_OMITS_SOURCE ? 1 : count - 1;
    if (arm_omits(form) == ARM_OMITS_LAST) {
        operands[count] = operands[0];
    } else {
        memmove(&operands[added + 1], &operands[added], (count - added) * sizeof *operands);
        operands[added] = operands[added - 1];
    }
    if (arm_omits(form) == ARM_OMITS_SECOND)
        operands[added].reg.number = (operands[added].reg.number + 1) % ARM_REGISTER_COUNT;
    instruction->operand_count++;
}

/* `.inst`, `.inst.n` or `.inst.w` */
static OUT_OF_LINE bool parse_raw(Scanner *scanner, Text name, Instruction *instruction)
{
    text_split(&name, '.');
    text_split(&name, '.');
    const char *start = scanner->at;
    Operand *operand = instruction->operands;
    *operand = (Operand){.kind = OPERAND_IMMEDIATE};
    instruction->operand_count = 1;
    instruction->modifiers = IS_RAW | CONDITION_AL;
    if (!read_qualifiers(scanner, name, &instruction->modifiers) ||
        !expression_parse_constant(scanner, &operand->value.constant))
        return false;
    operand->span = scanner_span_from(scanner, start);
    return true;
}

static ALWAYS_INLINE int find_stem(Text stem, Condition *condition)
{
    int index = find_spelling(stem);
    return index != NO_NAME ? index : find_conditional(stem, condition);
}

bool arm_has_mnemonic(Text name)
{
    Condition ignored;
    return find_stem(stem_of(name), &ignored) != NO_NAME;
}

static bool read_mnemonic(Scanner *scanner, Text name, Instruction *instruction)
{
    Text stem = stem_of(name);
    Condition condition = CONDITION_AL;
    int index = find_stem(stem, &condition);
    if (index == NO_NAME)
        return refuse_unknown_instruction(&arm_isa, scanner, name, stem);
    const Spelling *spelling = &arm_table.spellings[index];
    instruction->mnemonic = spelling->mnemonic;
    instruction->modifiers = condition | (arm_sets_flags(spelling) ? SETS_FLAGS : 0) |
                             arm_implied(spelling) << TYPE_SHIFT |
                             arm_implied_from(spelling) << FROM_SHIFT;
    return stem.length == name.length ||
           read_qualifiers(scanner, text_after(name, stem.length + 1), &instruction->modifiers);
}

bool arm_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction)
{
    if (!name.length)
        return scanner_expected(scanner, "an instruction");
    memset(instruction, 0, offsetof(Instruction, operands));
    instruction->span = scanner_span_of(scanner, name);
    if (is_in_block(mode))
        arm_step_block(mode);
    if (name.start[0] == '.')
        return parse_raw(scanner, name, instruction);
    if (!read_mnemonic(scanner, name, instruction) ||
        !arm_parse_operands(scanner, arm_table.mnemonics[instruction->mnemonic].classes,
                            instruction))
        return false;
    const Form *form = first_form(instruction->mnemonic);
    if (instruction->operand_count + 1 == form->operand_count && arm_omits(form))
        complete_operands(form, instruction);
    if (form->operation == ARM_OPERATION_IF_THEN && is_thumb(mode) && instruction->operand_count &&
        instruction->operands[0].kind == OPERAND_KEYWORD)
        arm_open_block(mode, form, (Condition)instruction->operands[0].value.constant);
    return true;
}
