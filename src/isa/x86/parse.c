/* Reads an instruction in either syntax: its prefixes, its name, and the braces of AVX-512. The
 * operands themselves are read by att.c and intel.c. The result is always in Intel's order, and
 * under the table's mnemonic. */
#include "isa/x86/parse.h"

enum {
    MOST_COPIES = 32
};

const PseudoPrefix x86_pseudo_prefixes[] = {
    {"vex", WANTS_VEX},       {"vex3", WANTS_VEX3},   {"evex", WANTS_EVEX},
    {"load", WANTS_LOAD},     {"store", WANTS_STORE}, {"disp8", WANTS_DISP8},
    {"disp32", WANTS_DISP32}, {"vex2", WANTS_VEX},    {"disp16", WANTS_DISP32},
    {"rex", WITH_REX},        {"nooptimize", 0},      {0},
};

const char *const x86_rounding_names[ROUNDING_COUNT] = {"",       "rn-sae", "rd-sae",
                                                        "ru-sae", "rz-sae", "sae"};

/* In the order of the table's `suffix` field. */
const char x86_suffix_letters[] = " bwlqstxyz";

bool x86_unknown_register(Scanner *scanner, const char *start, Text name)
{
    if (!name.length)
        return scanner_expected(scanner, "a register's name");
    Arena *arena = scanner->diagnostics->arena;
    Span span = scanner_span_of(scanner, text_between(start, name.start + name.length));
    return diagnose(scanner->diagnostics, span, "there is no register '%.*s'%s",
                    TEXT_ARGUMENTS(name),
                    table_suggest(arena, &x86_table, &x86_table.register_names, name));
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

/* Takes what stands in braces, whose opening one is taken, if it is one word. */
static Text take_braced_word(Scanner *scanner)
{
    const char *start = scanner->at;
    const char *end = start;
    while (character_is(*end, CHARACTER_NAME) || *end == '-')
        end++;
    scanner_advance_to(scanner, end);
    return text_between(start, end);
}

static bool parse_pseudo_prefix(Scanner *scanner, Instruction *instruction)
{
    Text word = take_braced_word(scanner);
    for (const PseudoPrefix *prefix = x86_pseudo_prefixes; prefix->name; prefix++) {
        if (text_is_any_case(word, prefix->name)) {
            instruction->modifiers |= prefix->modifiers;
            return scanner_expect(scanner, '}');
        }
    }
    return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, scanner_span_of(scanner, word),
                       "unknown pseudo-prefix '{%.*s}'", TEXT_ARGUMENTS(word));
}

static unsigned copies_named(Text word)
{
    unsigned copies = 0;
    if (!text_strip_prefix(&word, "1to") || word.length > 2)
        return 0;
    for (size_t i = 0; i < word.length; i++)
        copies = copies * 10 + (unsigned char)(word.start[i] - '0');
    return copies > 1 && copies <= MOST_COPIES && count_bits(copies) == 1 ? copies : 0;
}

/* `operand` is what the braces follow; it has no kind if they stand alone. */
static bool apply_decoration(Instruction *instruction, Operand *operand, Text word)
{
    unsigned copies = copies_named(word);
    if (copies && operand->kind == OPERAND_MEMORY && !(operand->detail >> DETAIL_COPIES_SHIFT)) {
        operand->detail |= DETAIL_BROADCAST | copies << DETAIL_COPIES_SHIFT;
        return true;
    }
    if (text_is_any_case(word, "z") && operand->kind) {
        instruction->modifiers |= WITH_ZEROING;
        return true;
    }
    for (unsigned rounding = ROUNDING_NEAREST; rounding < ROUNDING_COUNT; rounding++) {
        if (text_is_any_case(word, x86_rounding_names[rounding]) && !rounding_of(instruction)) {
            instruction->modifiers |= rounding << ROUNDING_SHIFT;
            return true;
        }
    }
    return false;
}

/* Sets `is_masked` if the braces hold a mask or {z}, which only a destination can have. */
static bool parse_decoration(Parser *parser, Operand *operand, bool *is_masked)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    const char *start = scanner->at;
    uint32_t zeroing = instruction->modifiers & WITH_ZEROING;
    Register mask;
    if (!take_register(parser, &mask))
        return false;
    bool is_valid = mask.file == X86_MASK && operand->kind && !instruction->predicate.file;
    if (is_valid)
        instruction->predicate = mask;
    else if (!mask.file)
        is_valid = apply_decoration(instruction, operand, take_braced_word(scanner));
    *is_masked |= mask.file || zeroing != (instruction->modifiers & WITH_ZEROING);
    if (!is_valid)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "'{%.*s}' is not a mask, a broadcast or a rounding that can stand here",
                        TEXT_ARGUMENTS(text_between(start, scanner->token_end)));
    return scanner_expect(scanner, '}');
}

static bool too_many_operands(Scanner *scanner)
{
    return diagnose(scanner->diagnostics, scanner_span_of(scanner, (Text){scanner->at, 1}),
                    "no instruction has this many operands");
}

static bool parse_operands(Parser *parser)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    bool is_intel = parser->mode->syntax == X86_INTEL;
    const Operand *masked = NULL;
    for (bool has_more = !scanner_at_statement_end(scanner); has_more;) {
        if (instruction->operand_count == MAX_OPERANDS)
            return too_many_operands(scanner);
        Operand *operand = &instruction->operands[instruction->operand_count];
        const char *start = scanner->at;
        *operand = (Operand){0};
        if (*start != '{' && !(is_intel ? x86_parse_intel_operand(parser, operand)
                                        : x86_parse_att_operand(parser, operand)))
            return false;
        operand->span = scanner_span_from(scanner, start);
        instruction->operand_count += operand->kind != OPERAND_NONE;
        bool is_masked = false;
        while (scanner_take(scanner, '{'))
            if (!parse_decoration(parser, operand, &is_masked))
                return false;
        masked = is_masked && (!masked || is_intel) ? operand : masked;
        has_more = scanner_take(scanner, ',') || (parser->is_far && scanner_take(scanner, ':'));
    }
    if (masked && masked != &instruction->operands[is_intel ? 0 : instruction->operand_count - 1])
        return diagnose(scanner->diagnostics, masked->span, "only the destination takes a mask");
    return scanner_at_statement_end(scanner) || scanner_expected(scanner, "',' or the line's end");
}

static void reverse_operands(Instruction *instruction)
{
    Operand *first = instruction->operands;
    for (Operand *last = first + instruction->operand_count - 1; first < last; first++, last--) {
        Operand saved = *first;
        *first = *last;
        *last = saved;
    }
}

static unsigned suffix_named(const Mode *mode, char letter)
{
    letter = lower_case(letter);
    if (letter == 'd' && mode->syntax == X86_INTEL)
        return X86_SUFFIX_L;
    for (unsigned suffix = X86_SUFFIX_B; x86_suffix_letters[suffix]; suffix++)
        if (x86_suffix_letters[suffix] == letter)
            return suffix;
    return X86_SUFFIX_NONE;
}

static bool takes_suffix(const Spelling *spelling, unsigned suffix)
{
    const Form *forms = first_form(spelling->mnemonic);
    for (size_t i = 0; i < x86_table.mnemonics[spelling->mnemonic].form_count; i++)
        if (x86_suffix(&forms[i]) == suffix)
            return !x86_named(spelling);
    return false;
}

/* The spelling that a name is, whole or less a suffix; NO_NAME if it is neither. */
static int find_spelling(const Mode *mode, Text name, Instruction *instruction)
{
    int index = table_find_token(&x86_table, &x86_table.spelling_names, name);
    if (index != NO_NAME)
        return index;
    unsigned suffix = suffix_named(mode, name.start[--name.length]);
    index = suffix ? table_find_token(&x86_table, &x86_table.spelling_names, name) : NO_NAME;
    if (index == NO_NAME || !takes_suffix(&x86_table.spellings[index], suffix))
        return NO_NAME;
    instruction->modifiers |= suffix << SUFFIX_SHIFT;
    return index;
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
static int parse_name(const Parser *parser, Text name)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    for (;; name = scanner_take_name(scanner)) {
        if (!name.length) {
            if (!(scanner_take(scanner, '{') ? parse_pseudo_prefix(scanner, instruction)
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

bool x86_is_reversed_in_att(const Instruction *instruction)
{
    return first_form(instruction->mnemonic)->pops || !instruction->operand_count ||
           (instruction->operand_count == 2 && instruction->operands[0].reg.number);
}

/* Some names are both a mnemonic and an alias: `movq` is `mov` unless it moves a vector. */
static bool is_alias(const Parser *parser, const Spelling *spelling)
{
    const Instruction *instruction = parser->instruction;
    const Operand *operands = instruction->operands;
    if (x86_when(spelling) == X86_WHEN_REVERSED)
        return parser->mode->syntax == X86_ATT && x86_is_reversed_in_att(instruction);
    for (size_t i = 0; x86_when(spelling) == X86_WHEN_SCALAR && i < instruction->operand_count; i++)
        if (operands[i].reg.file == X86_VECTOR || operands[i].reg.file == X86_MMX)
            return false;
    return true;
}

static bool apply_alias(const Parser *parser, const Spelling *spelling)
{
    Instruction *instruction = parser->instruction;
    instruction->modifiers |= x86_named(spelling) << SUFFIX_SHIFT;
    unsigned source_size = x86_source(spelling);
    if (source_size && instruction->operand_count) {
        Operand *source = &instruction->operands[instruction->operand_count - 1];
        unsigned size = source->kind == OPERAND_REGISTER ? source->reg.size : source->size;
        if (size && size != source_size)
            return diagnose(parser->scanner->diagnostics, source->span,
                            "the instruction's name asks for a source of %u bits", 8 * source_size);
        source->size = (uint16_t)source_size;
    }
    if (!x86_implied(spelling))
        return true;
    if (instruction->operand_count == MAX_OPERANDS)
        return too_many_operands(parser->scanner);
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
    if (!parse_operands(&parser))
        return false;
    if (instruction->mnemonic == X86_MNEMONIC_JMP || instruction->mnemonic == X86_MNEMONIC_CALL) {
        make_far(&parser, instruction);
        form = first_form(instruction->mnemonic);
    }
    if (mode->syntax == X86_ATT && instruction->operand_count > 1 && !x86_unreversed(form))
        reverse_operands(instruction);
    if (!spelling->fields)
        return true;
    if (is_alias(&parser, spelling))
        return apply_alias(&parser, spelling);
    instruction->mnemonic = (uint16_t)index;
    return true;
}
