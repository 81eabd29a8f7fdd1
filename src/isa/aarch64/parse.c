/* Reads an instruction in the syntax of GNU as. Each operand gets its class here, from how it is
 * written; the classes that the mnemonic takes decide only whether a name is a keyword. */
#include "isa/aarch64/parse.h"
#include "isa/aarch64/fixups.h"
#include "isa/aarch64/keywords.h"
#include "isa/neon.h"

const char aarch64_modifier_names[MODIFIER_COUNT][NAME_WORD_SIZE] = {
    "lsl",  "lsr",  "asr",  "ror",  "uxtb", "uxth", "uxtw",
    "uxtx", "sxtb", "sxth", "sxtw", "sxtx", "msl",
};

/* Labels whose distance is already settled count as numbers. */
static bool take_expression(Scanner *scanner, Expression *result)
{
    Value value;
    if (!expression_parse(scanner, result))
        return false;
    if (result->term && expression_is_known(*result, &value))
        *result = (Expression){.constant = value.number};
    return true;
}

static bool take_relocated(Scanner *scanner, Operand *operand)
{
    Text name = scanner_take_name(scanner);
    unsigned number = aarch64_find_operator(name);
    if (!number)
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                           scanner_span_of(scanner, name), "unknown relocation operator ':%.*s:'",
                           TEXT_ARGUMENTS(name));
    if (!scanner_expect(scanner, ':') || !take_expression(scanner, &operand->value))
        return false;
    operand->detail |= detail_of(0, number);
    if (aarch64_operator_needs_linker(number)) {
        Term term = {OPERATOR_SPECIFIER, .specifier = name, .left = operand->value};
        operand->value =
            (Expression){.term = arena_copy(scanner->symbols->arena, &term, 1, sizeof term)};
    }
    return true;
}

static bool take_value(Scanner *scanner, Operand *operand)
{
    scanner_take(scanner, '#');
    return scanner_take(scanner, ':') ? take_relocated(scanner, operand)
                                      : take_expression(scanner, &operand->value);
}

/* A number in hexadecimal gives the bits of a single or of a double. */
static bool take_float_value(Scanner *scanner, Operand *operand)
{
    int64_t *constant = &operand->value.constant;
    operand->detail = CLASS(FLOAT);
    scanner_take(scanner, '#');
    if (take_hole(scanner, operand))
        return true;
    if (is_at_float(scanner)) {
        *constant = (int64_t)take_float(scanner);
        return true;
    }
    bool is_bits = scanner->at[0] == '0' && lower_case(scanner->at[1]) == 'x';
    uint8_t byte;
    if (!expression_parse_constant(scanner, constant))
        return false;
    if (!is_bits)
        *constant = (int64_t)float_of_integer(*constant);
    else if (pack_float_constant((uint64_t)*constant, sizeof(float), &byte))
        *constant = (int64_t)expand_float_constant(byte, sizeof(double));
    return true;
}

static Modifier find_modifier(Text name)
{
    uint64_t word = name_word(name.start, name.length);
    Modifier modifier = MODIFIER_LSL;
    while (modifier < MODIFIER_COUNT && word != load_characters(aarch64_modifier_names[modifier]))
        modifier++;
    return modifier;
}

/* The name has been taken. An extension needs no amount. */
static bool take_amount(Scanner *scanner, Modifier modifier, Operand *operand, int64_t *amount)
{
    operand->detail |= detail_of(0, modifier);
    bool is_absent = *scanner->at == ']' || scanner_at_statement_end(scanner);
    if (is_absent && modifier >= MODIFIER_UXTB && modifier <= MODIFIER_SXTX)
        return true;
    operand->detail |= DETAIL_HAS_AMOUNT;
    scanner_take(scanner, '#');
    return take_hole(scanner, operand) || expression_parse_constant(scanner, amount);
}

static bool take_index_modifier(Scanner *scanner, Operand *operand)
{
    Modifier modifier = find_modifier(name_at(scanner->at));
    int64_t amount = 0;
    if (modifier == MODIFIER_COUNT)
        return scanner_expected(scanner, "a shift or an extension");
    scanner_take_name(scanner);
    bool is_read = take_amount(scanner, modifier, operand, &amount);
    operand->scale = saturated_byte(amount);
    return is_read;
}

/* What follows the brackets is part of the address: `[x0, #8]!`, `[x0], #8`, `[x0], x1`. */
static bool take_address(Scanner *scanner, uint64_t classes, Operand *operand)
{
    operand->kind = OPERAND_MEMORY;
    if (!aarch64_take_plain_register(scanner, &operand->reg))
        return scanner_expected(scanner, "a base register");
    if (!scanner_take(scanner, ',')) {
        if (!scanner_expect(scanner, ']'))
            return false;
        if (!scanner_take(scanner, ',')) {
            /* ldraa and ldrab, which have no post-index, may leave out a zero. */
            bool is_pre_index = !(classes & BIT(CLASS(POST_INDEX))) && scanner_take(scanner, '!');
            operand->detail = is_pre_index ? CLASS(PRE_INDEX) : CLASS(OFFSET);
            return true;
        }
        bool has_register = aarch64_take_plain_register(scanner, &operand->index);
        operand->detail = has_register ? CLASS(POST_REGISTER) : CLASS(POST_INDEX);
        return has_register || take_value(scanner, operand);
    }
    if (aarch64_take_plain_register(scanner, &operand->index)) {
        operand->detail = CLASS(INDEXED);
        return (!scanner_take(scanner, ',') || take_index_modifier(scanner, operand)) &&
               scanner_expect(scanner, ']');
    }
    if (!take_value(scanner, operand) || !scanner_expect(scanner, ']'))
        return false;
    operand->detail |= scanner_take(scanner, '!') ? CLASS(PRE_INDEX) : CLASS(OFFSET);
    return true;
}

/* A newer processor may have it. */
static bool refuse_keyword(Scanner *scanner, uint64_t classes, Text name)
{
    Diagnostics *diagnostics = scanner->diagnostics;
    const char *what = classes & BIT(CLASS(SYSTEM_REGISTER)) ? "system register" : "operation";
    return diagnose_as(
        diagnostics, DIAGNOSTIC_UNSUPPORTED, scanner_span_of(scanner, name), "unknown %s '%.*s'%s",
        what, TEXT_ARGUMENTS(name),
        table_suggest(diagnostics->arena, &aarch64_table, &aarch64_table.keyword_names, name));
}

static bool take_immediate(Scanner *scanner, uint64_t classes, Operand *operand)
{
    operand->kind = OPERAND_IMMEDIATE;
    if (classes & BIT(CLASS(FLOAT)))
        return take_float_value(scanner, operand);
    if (!take_value(scanner, operand))
        return false;
    bool is_target = classes & BIT(CLASS(TARGET)) && *scanner->at != ',';
    operand->kind = is_target ? OPERAND_TARGET : OPERAND_IMMEDIATE;
    operand->detail |= is_target ? CLASS(TARGET) : CLASS(IMMEDIATE);
    return true;
}

static bool take_named(Scanner *scanner, uint64_t classes, size_t position, Operand *operand)
{
    const uint64_t open_classes = BIT(CLASS(SYSTEM_REGISTER)) | bit_run(CLASS(DC), 4);
    Text name = word_at(scanner->at);
    /* A branch may go to a label called `b1`. */
    if (classes == BIT(CLASS(TARGET)))
        return take_immediate(scanner, classes, operand);
    RegisterResult result = aarch64_take_register(scanner, name, operand);
    if (result != REGISTER_ABSENT)
        return result == REGISTER_TAKEN;
    Modifier modifier = classes & BIT(CLASS(MODIFIER)) ? find_modifier(name) : MODIFIER_COUNT;
    if (modifier < MODIFIER_COUNT) {
        scanner_advance_to(scanner, name.start + name.length);
        *operand = (Operand){OPERAND_IMMEDIATE, .detail = CLASS(MODIFIER)};
        return take_amount(scanner, modifier, operand, &operand->value.constant);
    }
    if (classes & KEYWORD_CLASSES && aarch64_find_keyword(classes, name, operand)) {
        scanner_advance_to(scanner, name.start + name.length);
        return true;
    }
    if (aarch64_is_scalable_register(name) && (!position || memchr(name.start, '.', name.length)))
        return aarch64_refuse_scalable(scanner, name);
    if (classes & open_classes && !(position && classes & BIT(CLASS(IMMEDIATE))))
        return refuse_keyword(scanner, classes, name);
    return take_immediate(scanner, classes, operand);
}

static bool take_operand(Scanner *scanner, uint64_t classes, size_t position, Operand *operand)
{
    if (character_is(*scanner->at, CHARACTER_NAME_START))
        return take_named(scanner, classes, position, operand);
    if (scanner_take(scanner, '['))
        return take_address(scanner, classes, operand);
    if (scanner_take(scanner, '{'))
        return aarch64_take_list(scanner, operand);
    if (!scanner_take(scanner, '='))
        return take_immediate(scanner, classes, operand);
    *operand = (Operand){OPERAND_IMMEDIATE, .detail = CLASS(LITERAL)};
    return take_expression(scanner, &operand->value);
}

static bool take_word(Scanner *scanner, Instruction *instruction)
{
    const char *start = scanner->at;
    Operand *operand = instruction->operands;
    *operand = (Operand){OPERAND_IMMEDIATE, .detail = CLASS(IMMEDIATE)};
    instruction->modifiers = GIVEN_AS_WORD;
    instruction->operand_count = 1;
    bool is_read = take_expression(scanner, &operand->value);
    operand->span = scanner_span_from(scanner, start);
    return is_read;
}

static bool refuse_mnemonic(Scanner *scanner, Text name)
{
    if (name.length && aarch64_is_scalable_instruction(scanner, name))
        return aarch64_refuse_scalable(scanner, name);
    return refuse_unknown_instruction(&aarch64_isa, scanner, name, name);
}

bool aarch64_has_mnemonic(Text name)
{
    return table_find_token(&aarch64_table, &aarch64_table.spelling_names, name) != NO_NAME;
}

bool aarch64_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction)
{
    (void)mode;
    const Table *table = &aarch64_table;
    memset(instruction, 0, offsetof(Instruction, operands));
    instruction->span = scanner_span_of(scanner, name);
    int spelling = table_find_token(table, &table->spelling_names, name);
    if (spelling == NO_NAME)
        return text_is_any_case(name, ".inst") ? take_word(scanner, instruction)
                                               : refuse_mnemonic(scanner, name);
    instruction->mnemonic = table->spellings[spelling].mnemonic;
    if (scanner_at_statement_end(scanner))
        return true;
    uint64_t classes = table->mnemonics[instruction->mnemonic].classes;
    do {
        const char *start = scanner->at;
        size_t position = instruction->operand_count++;
        if (position == MAX_OPERANDS)
            return diagnose(scanner->diagnostics, instruction->span, "too many operands");
        Operand *operand = &instruction->operands[position];
        *operand = (Operand){0};
        if (!take_operand(scanner, classes, position, operand))
            return false;
        operand->span = scanner_span_from(scanner, start);
    } while (scanner_take(scanner, ','));
    return true;
}
