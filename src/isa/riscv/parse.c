/* Reads an instruction in the syntax of GNU as. What a name among the operands means depends on the
 * mnemonic, so the parser asks the table which classes of operand that takes. */
#include "isa/riscv/forms.h"

const char *const riscv_relocation_names[RELOCATION_COUNT] = {
    [RELOCATION_NONE] = "",
    [RELOCATION_LO] = "lo",
    [RELOCATION_HI] = "hi",
    [RELOCATION_PCREL_LO] = "pcrel_lo",
    [RELOCATION_PCREL_HI] = "pcrel_hi",
    [RELOCATION_GOT_PCREL_HI] = "got_pcrel_hi",
    [RELOCATION_TLS_IE_PCREL_HI] = "tls_ie_pcrel_hi",
    [RELOCATION_TLS_GD_PCREL_HI] = "tls_gd_pcrel_hi",
    [RELOCATION_TPREL_LO] = "tprel_lo",
    [RELOCATION_TPREL_HI] = "tprel_hi",
    [RELOCATION_TPREL_ADD] = "tprel_add",
};

const VtypeField riscv_vtype_fields[4] = {
    {RISCV_KEYWORDS_ELEMENT, VTYPE_ELEMENT_SHIFT, VTYPE_ELEMENT_BITS},
    {RISCV_KEYWORDS_GROUP, 0, VTYPE_GROUP_BITS},
    {RISCV_KEYWORDS_TAIL, VTYPE_TAIL_SHIFT, 1},
    {RISCV_KEYWORDS_MASK, VTYPE_MASK_SHIFT, 1},
};

typedef struct Parser {
    Scanner *scanner;
    const Mode *mode;
    Instruction *instruction;
    uint64_t classes; /* those that the mnemonic takes */
} Parser;

static inline bool takes(const Parser *parser, unsigned class)
{
    return parser->classes >> class & 1;
}

/* The floating-point instructions with numbers among their operands are loads, stores and `.insn`.
 */
static inline bool may_round(const Parser *parser)
{
    return takes(parser, RISCV_CLASS_F) && !takes(parser, RISCV_CLASS_NUMBER);
}

static inline void take_token(Scanner *scanner, Text token)
{
    scanner_advance_to(scanner, token.start + token.length);
}

static ALWAYS_INLINE bool take_register(const Parser *parser, Register *reg)
{
    Scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    const char *last_end = scanner->token_end;
    Register known;
    if (!table_take_short_register(&riscv_table, scanner, &known) &&
        !table_take_register(&riscv_table, scanner, &known))
        return false;
    if (SELDOM(known.file == RISCV_CONFIGURATION)) {
        scanner->at = start;
        scanner->token_end = last_end;
        return false;
    }
    *reg = whole_register(parser->mode, known.file, known.number);
    reg->at = known.at;
    return true;
}

static const Keyword *find_keyword(Text name)
{
    int index =
        name.length ? table_find_token(&riscv_table, &riscv_table.keyword_names, name) : NO_NAME;
    return index == NO_NAME ? NULL : &riscv_table.keywords[index];
}

static bool take_keyword(Scanner *scanner, unsigned group, uint32_t *value)
{
    Text name = scanner_peek_name(scanner);
    const Keyword *keyword = find_keyword(name);
    if (!keyword || keyword->group != group)
        return false;
    *value = keyword->value;
    take_token(scanner, name);
    return true;
}

/* Any of the four words may be left out. Takes nothing if there is none. */
static bool take_vtype(Scanner *scanner, Operand *operand)
{
    bool is_taken = false;
    for (size_t i = 0; i < COUNT_OF(riscv_vtype_fields); i++) {
        Scanner ahead = *scanner;
        uint32_t value;
        if ((is_taken && !scanner_take(&ahead, ',')) ||
            !take_keyword(&ahead, riscv_vtype_fields[i].keywords, &value))
            continue;
        operand->value.constant |= value << riscv_vtype_fields[i].shift;
        *scanner = ahead;
        is_taken = true;
    }
    return is_taken;
}

static bool is_csr(const Keyword *keyword)
{
    return keyword->group == RISCV_KEYWORDS_CSR || keyword->group == RISCV_KEYWORDS_FLOAT ||
           keyword->group == RISCV_KEYWORDS_CONSTANT;
}

static OUT_OF_LINE bool take_keyword_operand(const Parser *parser, Text name, Operand *operand)
{
    const Keyword *keyword = find_keyword(name);
    if (!keyword)
        return false;
    if (takes(parser, RISCV_CLASS_VTYPE) && take_vtype(parser->scanner, operand)) {
        operand->detail = RISCV_CLASS_VTYPE;
    } else {
        unsigned class = is_csr(keyword) ? RISCV_CLASS_CSR : RISCV_CLASS_FENCE;
        if (!takes(parser, class) || (!is_csr(keyword) && keyword->group != RISCV_KEYWORDS_FENCE))
            return false;
        operand->detail = (uint16_t)class;
        operand->value.constant = keyword->value;
        take_token(parser->scanner, name);
    }
    operand->kind = OPERAND_KEYWORD;
    return true;
}

static bool read_relocation(Scanner *scanner, Operand *operand)
{
    const char *start = scanner->at;
    scanner_take(scanner, '%');
    Text name = scanner_take_name(scanner);
    for (unsigned i = RELOCATION_NONE + 1; i < RELOCATION_COUNT; i++)
        if (text_is_any_case(name, riscv_relocation_names[i]))
            operand->detail = (uint16_t)i;
    return operand->detail ||
           diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                       scanner_span_from(scanner, start), "unknown relocation operator '%%%.*s'",
                       TEXT_ARGUMENTS(name));
}

/* `(a0)`. Takes nothing if the bracket opens anything else. */
static inline bool take_base(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    if (!scanner_take(scanner, '('))
        return false;
    if (take_register(parser, &operand->reg) && operand->reg.file == RISCV_GENERAL &&
        scanner_take(scanner, ')')) {
        operand->kind = OPERAND_MEMORY;
        return true;
    }
    operand->reg = (Register){0};
    scanner->at = start;
    return false;
}

static OUT_OF_LINE bool read_number_or_address(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    if (take_base(parser, operand))
        return true;
    if ((*scanner->at == '%' && !read_relocation(scanner, operand)) ||
        !expression_parse(scanner, &operand->value))
        return false;
    if (*scanner->at == '(')
        return take_base(parser, operand) ||
               scanner_expected(scanner, "a general register in brackets");
    operand->kind = OPERAND_IMMEDIATE;
    return true;
}

/* A label may have the name of a register. It is the last operand, but for the first of `jump`. */
static OUT_OF_LINE bool is_label(const Parser *parser)
{
    if (parser->instruction->mnemonic == RISCV_MNEMONIC_JUMP)
        return parser->instruction->operand_count == 0;
    Scanner ahead = *parser->scanner;
    take_token(&ahead, word_at(ahead.at));
    return *ahead.at != ',';
}

/* `v0.t` and a rounding mode are written as operands, and belong to the instruction. */
static OUT_OF_LINE bool take_modifier(const Parser *parser, Text name)
{
    Instruction *instruction = parser->instruction;
    uint32_t rounding;
    if (text_is_any_case(name, "v0.t") && instruction->operand_count &&
        !instruction->predicate.file) {
        instruction->predicate = whole_register(parser->mode, RISCV_VECTOR, 0);
        instruction->predicate.at = scanner_location(parser->scanner, name.start);
        take_token(parser->scanner, name);
        return true;
    }
    if (!may_round(parser) || !take_keyword(parser->scanner, RISCV_KEYWORDS_ROUNDING, &rounding))
        return false;
    instruction->modifiers = rounding + 1;
    return true;
}

static inline bool read_operand(const Parser *parser)
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    const char *start = scanner->at;
    if (instruction->operand_count == MAX_OPERANDS)
        return scanner_expected(scanner, "no more operands");
    Operand *operand = &instruction->operands[instruction->operand_count];
    *operand = (Operand){0};
    bool is_named = character_is(*start, CHARACTER_NAME_START) &&
                    !(takes(parser, RISCV_CLASS_LABEL) && is_label(parser));
    if (is_named && take_register(parser, &operand->reg))
        operand->kind = OPERAND_REGISTER;
    else if (is_named && take_modifier(parser, word_at(start)))
        return true;
    else if (!(is_named && take_keyword_operand(parser, word_at(start), operand)) &&
             !read_number_or_address(parser, operand))
        return false;
    operand->span = scanner_span_from(scanner, start);
    instruction->operand_count++;
    return true;
}

/* Only the comparisons that need a temporary have anything after a modifier. */
static bool may_go_on(const Parser *parser)
{
    const Instruction *instruction = parser->instruction;
    if (instruction->predicate.file)
        return instruction->mnemonic == RISCV_MNEMONIC_VMSGE_VX ||
               instruction->mnemonic == RISCV_MNEMONIC_VMSGEU_VX;
    return !instruction->modifiers || !may_round(parser);
}

static int find_mnemonic(Text name)
{
    int index = table_find_token(&riscv_table, &riscv_table.spelling_names, name);
    return index == NO_NAME ? NO_NAME : riscv_table.spellings[index].mnemonic;
}

/* The format and the opcode that may follow `.insn`. */
static OUT_OF_LINE bool read_format(Scanner *scanner, Instruction *instruction)
{
    static const char prefix[] = ".insn.";
    char name[sizeof prefix + NAME_WORD_SIZE + TEXT_PADDING] = {0};
    Text format = scanner_peek_name(scanner);
    if (!format.length || format.length > NAME_WORD_SIZE)
        return true;
    memcpy(name, prefix, sizeof prefix);
    memcpy(name + strlen(prefix), format.start, format.length);
    int mnemonic = find_mnemonic(text_of(name));
    if (mnemonic == NO_NAME)
        return true;
    instruction->mnemonic = (uint16_t)mnemonic;
    take_token(scanner, format);
    uint32_t opcode;
    if (!take_keyword(scanner, RISCV_KEYWORDS_OPCODE, &opcode)) {
        int64_t value;
        if (!expression_parse_constant(scanner, &value))
            return false;
        opcode = fits_unsigned(value, 8) ? (uint32_t)value : UINT8_MAX;
    }
    instruction->modifiers = opcode + 1;
    return scanner_expect(scanner, ',') &&
           (!scanner_at_statement_end(scanner) || scanner_expected(scanner, "an operand"));
}

bool riscv_has_mnemonic(Text name)
{
    return find_mnemonic(name) != NO_NAME;
}

/* The label of `la` is only an address. */
static void mark_target(Instruction *instruction)
{
    const Form *form = &riscv_table.forms[riscv_table.mnemonics[instruction->mnemonic].first_form];
    bool is_first = instruction->mnemonic == RISCV_MNEMONIC_JUMP;
    Operand *target = &instruction->operands[is_first ? 0 : instruction->operand_count - 1];
    if (target->kind == OPERAND_IMMEDIATE && (form->flow || riscv_raw(form)))
        target->kind = OPERAND_TARGET;
}

bool riscv_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction)
{
    int mnemonic = name.length ? find_mnemonic(name) : NO_NAME;
    if (mnemonic == NO_NAME)
        return refuse_unknown_instruction(&riscv_isa, scanner, name, name);
    memset(instruction, 0, offsetof(Instruction, operands));
    instruction->mnemonic = (uint16_t)mnemonic;
    instruction->span = scanner_span_of(scanner, name);
    if (mnemonic == RISCV_MNEMONIC__INSN && !read_format(scanner, instruction))
        return false;
    if (scanner_at_statement_end(scanner))
        return true;

    const Parser parser = {scanner, mode, instruction,
                           riscv_table.mnemonics[instruction->mnemonic].classes};
    do {
        if (!read_operand(&parser))
            return false;
    } while (may_go_on(&parser) && scanner_take(scanner, ','));
    if (takes(&parser, RISCV_CLASS_LABEL) && instruction->operand_count)
        mark_target(instruction);
    follow_vtype(mode, instruction);
    return true;
}
