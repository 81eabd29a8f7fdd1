/* Operands in Intel syntax: `eax`, `1`, `offset name`, `dword ptr fs:name[rax+rcx*4+8]`.
 *
 * An operand is a sum. Brackets add what they hold and make it an address, as a segment or a
 * symbol does; each product in the sum may hold one register. */
#include "isa/x86/parse.h"

enum {
    BRACKET_DEPTH_LIMIT = 16
};

typedef struct Sum {
    Parser *parser;
    Operand *operand;
    bool has_brackets;
    bool is_offset;
} Sum;

const SizeWord x86_size_words[] = {
    {"qword", 8},    {"dword", 4},  {"xmmword", 16}, {"ymmword", 32}, {"byte", 1},   {"word", 2},
    {"zmmword", 64}, {"tbyte", 10}, {"fword", 6},    {"oword", 16},   {"mmword", 8}, {{0}, 0},
};

/* Takes the next name if it is that word, which has under eight letters and room for eight. */
static bool take_keyword(Scanner *scanner, Text name, const char word[NAME_WORD_SIZE])
{
    if (name.length >= NAME_WORD_SIZE || word[name.length] ||
        name_word(name.start, name.length) != name_word(word, name.length) || !name.length)
        return false;
    scanner_advance_to(scanner, name.start + name.length);
    return true;
}

#define TAKE_KEYWORD(scanner, name, word) take_keyword(scanner, name, (char[NAME_WORD_SIZE]){word})

static bool take_size(const Parser *parser, Text name, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    const SizeWord *word = x86_size_words;
    while (word->size && !take_keyword(scanner, name, word->name))
        word++;
    if (!word->size)
        return false;
    operand->size = word->size;
    Text next = scanner_peek_name(scanner);
    if (TAKE_KEYWORD(scanner, next, "bcst"))
        operand->detail |= DETAIL_BROADCAST;
    else if (!TAKE_KEYWORD(scanner, next, "ptr") && !(parser->mode->state & X86_BARE_SIZES))
        diagnose_as(scanner->diagnostics, DIAGNOSTIC_DOUBTFUL, scanner_span_of(scanner, name),
                    "without 'ptr', GNU as reads '%s' as the number %u", word->name, word->size);
    return true;
}

/* Takes one of the words that qualify the rest of an operand. */
static bool take_qualifier(Sum *sum)
{
    Scanner *scanner = sum->parser->scanner;
    Text name = scanner_peek_name(scanner);
    if (!name.length)
        return false;
    if (take_size(sum->parser, name, sum->operand))
        return true;
    if (TAKE_KEYWORD(scanner, name, "offset"))
        return sum->is_offset = true;
    if (name.start[name.length] == ':' && TAKE_KEYWORD(scanner, name, "flat"))
        return scanner_take(scanner, ':');
    if (TAKE_KEYWORD(scanner, name, "far"))
        sum->parser->is_far = true;
    else if (!TAKE_KEYWORD(scanner, name, "near") && !TAKE_KEYWORD(scanner, name, "short"))
        return false;
    TAKE_KEYWORD(scanner, scanner_peek_name(scanner), "ptr");
    return true;
}

/* The expression parser takes any name as a symbol, so a register inside it must be caught. */
static bool refuse_registers(const Parser *parser, const char *start)
{
    Scanner *scanner = parser->scanner;
    for (const char *at = start; parser->has_bare_registers && at < scanner->token_end;) {
        Text name = name_at(at);
        Register reg;
        if (table_find_register(&x86_table, name, &reg))
            return diagnose(scanner->diagnostics, scanner_span_of(scanner, name),
                            "a register can only be scaled and added here");
        do
            at++;
        while (character_is(at[-1], CHARACTER_NAME) && character_is(*at, CHARACTER_NAME));
    }
    return true;
}

static bool parse_factor(Scanner *scanner, Expression *value)
{
    const char *start = scanner->at;
    if (*start != '$' || character_is(start[1], CHARACTER_NAME))
        return expression_parse_factor(scanner, value);
    scanner_take(scanner, '$');
    Symbol *here = symbols_here(scanner->symbols, scanner_span_from(scanner, start));
    *value = expression_of_symbol(scanner->symbols->arena, here);
    return true;
}

static bool add_register(const Sum *sum, const char *start, Register reg, const Expression *scale)
{
    Scanner *scanner = sum->parser->scanner;
    Operand *operand = sum->operand;
    if (!scale && !operand->reg.file && reg.file != X86_VECTOR) {
        operand->reg = reg;
        return true;
    }
    if (operand->index.file)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "an address has at most a base and an index");
    operand->index = reg;
    /* Some registers can only be a base, so `[rax+rsp]` is `[rsp+rax]`. */
    if (!scale && reg.file == X86_GENERAL &&
        (reg.number == X86_SP || (reg.size == 2 && reg.number < X86_SI))) {
        operand->index = operand->reg;
        operand->reg = reg;
    }
    return set_scale(scanner, start, !scale ? 1 : scale->term ? 0 : scale->constant, operand);
}

static bool at_tight_operator(const Scanner *scanner)
{
    char c = *scanner->at;
    return c == '/' || c == '%' || c == '<' || c == '>' || c == '|' || c == '&' || c == '^' ||
           c == '!';
}

static void add_value(const Sum *sum, Expression value, bool is_negative)
{
    Expression *total = &sum->operand->value;
    *total = expression_combine(sum->parser->scanner->symbols->arena,
                                is_negative ? OPERATOR_SUBTRACT : OPERATOR_ADD, *total, value);
}

/* `reg` is the first factor if that is a register, which is then taken already. */
static bool parse_product(const Sum *sum, const char *start, Register reg, bool is_negative)
{
    Scanner *scanner = sum->parser->scanner;
    Expression product = {.constant = 1};
    bool has_number = !reg.file;
    if (has_number && (!parse_factor(scanner, &product) ||
                       (product.term && !refuse_registers(sum->parser, start))))
        return false;
    while (scanner_take(scanner, '*')) {
        const char *factor_start = scanner->at;
        bool had_register = reg.file;
        Expression factor;
        if (!had_register && !take_register(sum->parser, &reg))
            return false;
        if (!had_register && reg.file)
            continue;
        if (!parse_factor(scanner, &factor) ||
            (factor.term && !refuse_registers(sum->parser, factor_start)))
            return false;
        product = expression_combine(scanner->symbols->arena, OPERATOR_MULTIPLY, product, factor);
        has_number = true;
    }
    if (reg.file && is_negative)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "a register cannot be subtracted");
    if (reg.file)
        return add_register(sum, start, reg, has_number ? &product : NULL);
    if (at_tight_operator(scanner)) {
        scanner->at = start;
        if (!expression_parse_summand(scanner, &product) || !refuse_registers(sum->parser, start))
            return false;
    }
    add_value(sum, product, is_negative);
    return true;
}

static bool parse_sum(Sum *sum, unsigned depth);

static bool parse_brackets(Sum *sum, unsigned depth, bool is_negative)
{
    Scanner *scanner = sum->parser->scanner;
    if (is_negative || depth == BRACKET_DEPTH_LIMIT)
        return scanner_expected(scanner, "a number or a symbol");
    scanner_take(scanner, '[');
    sum->has_brackets = true;
    return parse_sum(sum, depth + 1) && scanner_expect(scanner, ']');
}

static bool parse_summand(Sum *sum, unsigned depth, bool is_negative)
{
    Scanner *scanner = sum->parser->scanner;
    for (;;) {
        const char *start = scanner->at;
        Register reg;
        if (*start == '[')
            return parse_brackets(sum, depth, is_negative);
        if (!take_register(sum->parser, &reg))
            return false;
        if (reg.file == X86_SEGMENT && !(sum->operand->detail & DETAIL_SEGMENT) &&
            scanner_take(scanner, ':'))
            sum->operand->detail |= reg.number + 1;
        else if (reg.file && !depth)
            return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                            "a register in an address must be inside brackets");
        else if (reg.file || !take_qualifier(sum))
            return parse_product(sum, start, reg, is_negative);
    }
}

static bool parse_sum(Sum *sum, unsigned depth)
{
    Scanner *scanner = sum->parser->scanner;
    for (bool is_negative = false;;) {
        if (!parse_summand(sum, depth, is_negative))
            return false;
        is_negative = scanner_take(scanner, '-');
        if (!is_negative && !scanner_take(scanner, '+') && *scanner->at != '[')
            return true;
    }
}

static bool names_an_address(Expression value)
{
    return value.term && value.term->operation <= OPERATOR_SPECIFIER;
}

static OperandKind kind_of(const Sum *sum)
{
    const Operand *operand = sum->operand;
    const Parser *parser = sum->parser;
    bool has_registers = operand->reg.file || operand->index.file;
    if (has_registers || (!sum->is_offset && (sum->has_brackets || operand->detail)))
        return OPERAND_MEMORY;
    bool is_branch = parser->is_branch;
    char next = *parser->scanner->at;
    if (is_branch && (next == ':' || next == ',' || parser->instruction->operand_count))
        return OPERAND_IMMEDIATE;
    if (is_branch && !operand->size)
        return OPERAND_TARGET;
    return !sum->is_offset && names_an_address(operand->value) ? OPERAND_MEMORY : OPERAND_IMMEDIATE;
}

/* The size of a branch's operand says whether it is far; that of an immediate is a suffix. */
static void apply_size(Parser *parser, Operand *operand)
{
    unsigned size = operand->size;
    if (parser->is_branch)
        parser->is_far |= size == 6 || *parser->scanner->at == ':' ||
                          (size == 4 && parser->mode->address_size != 4);
    if (operand->kind != OPERAND_IMMEDIATE || !size)
        return;
    if (size <= 8 && count_bits(size) == 1 && !suffix_of(parser->instruction))
        parser->instruction->modifiers |= (X86_SUFFIX_B + first_bit(size)) << SUFFIX_SHIFT;
    operand->size = 0;
}

static OUT_OF_LINE bool parse_value(Parser *parser, Operand *operand)
{
    Sum sum = {.parser = parser, .operand = operand};
    if (!parse_sum(&sum, 0))
        return false;
    operand->kind = kind_of(&sum);
    if (operand->kind == OPERAND_MEMORY && !sum.has_brackets && !operand->detail)
        operand->detail = DETAIL_BARE_SYMBOL;
    apply_size(parser, operand);
    return true;
}

static ALWAYS_INLINE bool parse_operand(Parser *parser, Operand *operand)
{
    return take_register_operand(parser, operand) &&
           (operand->kind || parse_value(parser, operand));
}

bool x86_parse_intel_operands(Parser *parser)
{
    return parse_operands(parser, parse_operand);
}
