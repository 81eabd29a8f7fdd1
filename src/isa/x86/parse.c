/* Reads an instruction in either syntax: its prefixes and its name. The operands are read by att.c
 * and intel.c. The result is always in Intel's order, and under the table's mnemonic. */
#include "isa/x86/parse.h"

/* In the order of the table's `suffix` field. */
const char x86_suffix_letters[WINDOW_SIZE] = " bwlqstxyz";

static bool unknown_register(Scanner *scanner, const char *start, Text name)
{
    if (!name.length)
        return scanner_expected(scanner, "a register's name");
    Arena *arena = scanner->diagnostics->arena;
    Span span = scanner_span_of(scanner, text_between(start, name.start + name.length));
    return diagnose(scanner->diagnostics, span, "there is no register '%.*s'%s",
                    TEXT_ARGUMENTS(name),
                    table_suggest(arena, &x86_table, &x86_table.register_names, name));
}

bool x86_take_any_register(Scanner *scanner, const char *start, Register *reg)
{
    bool has_sign = *start == '%';
    reg->file = 0;
    if (has_sign && !character_is(*scanner->at, CHARACTER_NAME))
        scanner_advance_to(scanner, scanner->at);
    Text name = word_at(scanner->at);
    int index = table_find_token(&x86_table, &x86_table.register_names, name);
    if (index == NO_NAME)
        return !has_sign || unknown_register(scanner, start, name);
    *reg = x86_table.registers[index];
    reg->at = scanner_location(scanner, name.start);
    scanner_advance_to(scanner, name.start + name.length);
    return true;
}

bool x86_parse_stack_position(Scanner *scanner, Register *reg)
{
    if (!scanner_take(scanner, '('))
        return true;
    char digit = *scanner->at;
    if (digit < '0' || digit > '7')
        return scanner_expected(scanner, "a position from 0 to 7");
    reg->number = (uint8_t)(digit - '0');
    scanner_take(scanner, digit);
    return scanner_expect(scanner, ')');
}

bool x86_too_many_operands(Scanner *scanner)
{
    return diagnose(scanner->diagnostics, scanner_span_of(scanner, (Text){scanner->at, 1}),
                    "no instruction has this many operands");
}

static void reverse_operands(Operand *operands, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        Operand saved = operands[i];
        operands[i] = operands[count - 1 - i];
        operands[count - 1 - i] = saved;
    }
}

static bool is_reversed(const Mode *mode, const Form *form)
{
    return mode->syntax == X86_ATT && !x86_unreversed(form);
}

/* For when there are not as many operands as Parser.reversed_count expected. */
static OUT_OF_LINE void put_in_order(const Parser *parser, Instruction *instruction)
{
    reverse_operands(instruction->operands, parser->reversed_count);
    if (is_reversed(parser->mode, first_form(instruction->mnemonic)))
        reverse_operands(instruction->operands, instruction->operand_count);
}

static unsigned suffix_named(const Mode *mode, char letter)
{
    letter = lower_case(letter);
    if (letter == 'd' && mode->syntax == X86_INTEL)
        return X86_SUFFIX_L;
    unsigned found = positions_of(x86_suffix_letters, letter);
    return found ? first_bit(found) : X86_SUFFIX_NONE;
}

static bool takes_suffix(unsigned mnemonic, unsigned suffix)
{
    const Form *forms = first_form(mnemonic);
    uint32_t sifted = x86_forms_with_suffix(table_sieve(&x86_table, mnemonic), suffix);
    EACH_SIFTED (position, sifted, x86_table.mnemonics[mnemonic].form_count)
        if (x86_suffix(&forms[position]) == suffix)
            return true;
    return false;
}

static OUT_OF_LINE int find_suffixed(const Mode *mode, Text name, Instruction *instruction)
{
    unsigned suffix = suffix_named(mode, name.start[--name.length]);
    int index = suffix ? table_find_token(&x86_table, &x86_table.spelling_names, name) : NO_NAME;
    if (index == NO_NAME || x86_named(&x86_table.spellings[index]) ||
        !takes_suffix(x86_table.spellings[index].mnemonic, suffix))
        return NO_NAME;
    instruction->modifiers |= suffix << SUFFIX_SHIFT;
    return index;
}

/* The spelling that a name is, whole or less a suffix; NO_NAME if it is neither. */
static ALWAYS_INLINE int find_spelling(const Mode *mode, Text name, Instruction *instruction)
{
    int index = table_find_token(&x86_table, &x86_table.spelling_names, name);
    return index != NO_NAME ? index : find_suffixed(mode, name, instruction);
}

bool x86_has_mnemonic(Text name)
{
    Instruction ignored = {0};
    return find_spelling(&(Mode){.syntax = X86_ATT}, name, &ignored) != NO_NAME;
}

/* Folds a prefix into the instruction that follows it. */
static bool add_prefix(const Parser *parser, unsigned mnemonic)
{
    Instruction *instruction = parser->instruction;
    const Form *form = first_form(mnemonic);
    uint32_t added =
        mnemonic == X86_MNEMONIC_REX ? WITH_REX : x86_prefix_modifier(x86_opcode(form));
    uint32_t group = added;
    if (added & (WITH_REP | WITH_REPNE)) {
        group = WITH_REP | WITH_REPNE;
        added |= mnemonic == X86_MNEMONIC_REP || mnemonic == X86_MNEMONIC_REPNE ? 0 : WITH_HINT;
    } else if (added >> SEGMENT_SHIFT) {
        group = DETAIL_SEGMENT << SEGMENT_SHIFT;
    }
    if (instruction->modifiers & group & ~WITH_REX)
        return diagnose(parser->scanner->diagnostics, instruction->span,
                        "the instruction already has a prefix of this kind");
    instruction->modifiers |= added;
    return true;
}

static bool check_prefix_mode(const Parser *parser, unsigned mnemonic)
{
    unsigned size = parser->mode->address_size;
    bool changes_nothing = (mnemonic == X86_MNEMONIC_DATA16 && size == 2) ||
                           (mnemonic == X86_MNEMONIC_DATA32 && size == 4) ||
                           (mnemonic == X86_MNEMONIC_ADDR16 && size == 2) ||
                           (mnemonic == X86_MNEMONIC_ADDR32 && size == 4);
    return (!changes_nothing && form_exists_in(parser->mode, first_form(mnemonic))) ||
           diagnose(parser->scanner->diagnostics, parser->instruction->span,
                    "there is no '%s' prefix in %u-bit mode", table_mnemonic(&x86_table, mnemonic),
                    8 * size);
}

/* Reads past the prefixes. Returns the instruction's spelling, or NO_NAME after a mistake. */
static OUT_OF_LINE int parse_prefixed_name(const Parser *parser, Text name)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    for (;; name = scanner_take_name(scanner)) {
        if (!name.length) {
            if (!(scanner_take(scanner, '{') ? x86_parse_pseudo_prefix(scanner, instruction)
                                             : scanner_expected(scanner, "an instruction")))
                return NO_NAME;
            continue;
        }
        /* PadLock's names may hold a hyphen. */
        if (name.start[name.length] == '-' && lower_case(name.start[0]) == 'x') {
            name.length += 1 + name_at(name.start + name.length + 1).length;
            scanner_advance_to(scanner, name.start + name.length);
        }
        instruction->span = scanner_span_of(scanner, name);
        int index = find_spelling(parser->mode, name, instruction);
        if (index == NO_NAME) {
            refuse_unknown_instruction(&x86_isa, scanner, name, name);
            return NO_NAME;
        }
        const Spelling *spelling = &x86_table.spellings[index];
        if (!x86_is_prefix(first_form(spelling->mnemonic)))
            return index;
        instruction->modifiers |= x86_rex(spelling);
        if (!check_prefix_mode(parser, spelling->mnemonic))
            return NO_NAME;
        if (scanner_at_statement_end(scanner))
            return index;
        if (!add_prefix(parser, spelling->mnemonic))
            return NO_NAME;
    }
}

/* The same, quicker for a name that is a whole mnemonic and has no prefix before it. */
static ALWAYS_INLINE int parse_name(const Parser *parser, Text name)
{
    Instruction *instruction = parser->instruction;
    bool is_whole = name.length && name.start[name.length] != '-';
    int index = is_whole ? find_spelling(parser->mode, name, instruction) : NO_NAME;
    if (SELDOM(index == NO_NAME || x86_is_prefix(first_form(x86_table.spellings[index].mnemonic))))
        return parse_prefixed_name(parser, name);
    instruction->span = scanner_span_of(parser->scanner, name);
    return index;
}

bool x86_is_reversed_in_att(const Instruction *instruction)
{
    return first_form(instruction->mnemonic)->pops || !instruction->operand_count ||
           (instruction->operand_count == 2 && instruction->operands[0].reg.number);
}

/* Some names are both a mnemonic and an alias: `movq` is `mov` unless it moves a vector. */
static bool is_alias(const Mode *mode, const Instruction *instruction, const Spelling *spelling)
{
    const Operand *operands = instruction->operands;
    if (x86_when(spelling) == X86_WHEN_REVERSED)
        return mode->syntax == X86_ATT && x86_is_reversed_in_att(instruction);
    for (size_t i = 0; x86_when(spelling) == X86_WHEN_SCALAR && i < instruction->operand_count; i++)
        if (operands[i].reg.file == X86_VECTOR || operands[i].reg.file == X86_MMX)
            return false;
    return true;
}

static bool apply_spelling(Scanner *scanner, const Mode *mode, int index, Instruction *instruction)
{
    const Spelling *spelling = &x86_table.spellings[index];
    if (!is_alias(mode, instruction, spelling)) {
        instruction->mnemonic = (uint16_t)index;
        return true;
    }
    instruction->modifiers |= x86_named(spelling) << SUFFIX_SHIFT;
    unsigned source_size = x86_source(spelling);
    if (source_size && instruction->operand_count) {
        Operand *source = &instruction->operands[instruction->operand_count - 1];
        unsigned size = source->kind == OPERAND_REGISTER ? source->reg.size : source->size;
        if (size && size != source_size)
            return scanner &&
                   diagnose(scanner->diagnostics, source->span,
                            "the instruction's name asks for a source of %u bits", 8 * source_size);
        source->size = (uint16_t)source_size;
    }
    if (!x86_implied(spelling))
        return true;
    if (instruction->operand_count == MAX_OPERANDS)
        return x86_too_many_operands(scanner);
    instruction->operands[instruction->operand_count++] =
        (Operand){.kind = OPERAND_IMMEDIATE,
                  .value.constant = (uint8_t)x86_implied(spelling),
                  .span = instruction->span};
    return true;
}

/* `jmp` and `call` are far when they have two operands, or a far pointer. */
static void make_far(const Parser *parser, Instruction *instruction)
{
    if (!parser->is_far && instruction->operand_count != 2)
        return;
    instruction->mnemonic =
        instruction->mnemonic == X86_MNEMONIC_JMP ? X86_MNEMONIC_LJMP : X86_MNEMONIC_LCALL;
}

bool x86_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction)
{
    Parser parser = {scanner, mode, instruction, .has_bare_registers = has_bare_registers(mode)};
    memset(instruction, 0, offsetof(Instruction, operands));
    int index = parse_name(&parser, name);
    if (index == NO_NAME)
        return false;
    const Spelling *spelling = &x86_table.spellings[index];
    instruction->mnemonic = spelling->mnemonic;
    parser.classes = x86_table.mnemonics[spelling->mnemonic].classes;
    const Form *form = first_form(spelling->mnemonic);
    parser.is_branch = has_destination_address(form);
    parser.reversed_count = is_reversed(mode, form) ? form->operand_count : 0;
    if (!scanner_at_statement_end(scanner) &&
        !(mode->syntax == X86_INTEL ? x86_parse_intel_operands(&parser)
                                    : x86_parse_att_operands(&parser)))
        return false;
    if (instruction->mnemonic == X86_MNEMONIC_JMP || instruction->mnemonic == X86_MNEMONIC_CALL)
        make_far(&parser, instruction);
    if (mode->syntax == X86_ATT && instruction->operand_count != parser.reversed_count)
        put_in_order(&parser, instruction);
    return !spelling->fields || apply_spelling(scanner, mode, index, instruction);
}
