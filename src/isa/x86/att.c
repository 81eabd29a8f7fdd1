/* Operands in AT&T syntax: `%eax`, `$1`, `%fs:8(%rax,%rcx,4)`, `*%rax`. */
#include "isa/x86/parse.h"

static OUT_OF_LINE bool has_register_after_bracket(const Parser *parser)
{
    Scanner ahead = *parser->scanner;
    scanner_take(&ahead, '(');
    Register reg;
    return *ahead.at == '%' || *ahead.at == ',' ||
           (parser->has_bare_registers && table_find_register(&x86_table, name_at(ahead.at), &reg));
}

/* Whether a bracket opens the registers of an address, rather than an expression. */
static inline bool opens_registers(const Parser *parser)
{
    const char *at = parser->scanner->at;
    return *at == '(' && (at[1] == '%' || has_register_after_bracket(parser));
}

static OUT_OF_LINE bool parse_index(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    if (!take_register(parser, &operand->index))
        return false;
    operand->scale = 1;
    if (operand->index.file && (!scanner_take(scanner, ',') || *scanner->at == ')'))
        return true;
    const char *start = scanner->at;
    int64_t scale;
    return expression_parse_constant(scanner, &scale) && set_scale(scanner, start, scale, operand);
}

static inline bool parse_registers(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    if (!take_register(parser, &operand->reg))
        return false;
    if (!operand->reg.file && *scanner->at != ',')
        return scanner_expected(scanner, "a register");
    if (scanner_take(scanner, ',') && !parse_index(parser, operand))
        return false;
    return scanner_expect(scanner, ')');
}

static OUT_OF_LINE bool parse_address(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    operand->kind = OPERAND_MEMORY;
    bool has_displacement = !opens_registers(parser);
    if (has_displacement && !expression_parse_inline(scanner, &operand->value))
        return false;
    if (!scanner_take(scanner, '('))
        return true;
    if (!parse_registers(parser, operand))
        return false;
    Register base = operand->reg;
    bool is_port = parser->classes & CLASS(DX) && base.file == X86_GENERAL &&
                   base.number == X86_DX && base.size == 2;
    if (is_port && !has_displacement && !operand->index.file)
        operand->kind = OPERAND_REGISTER;
    return true;
}

static ALWAYS_INLINE bool parse_place(const Parser *parser, Operand *operand)
{
    return take_register_operand(parser, operand) &&
           (operand->kind || parse_address(parser, operand));
}

/* A branch takes a bare address as its target, and anything else after a star. */
static OUT_OF_LINE bool parse_branch_operand(const Parser *parser, Operand *operand)
{
    Scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    if (scanner_take(scanner, '*'))
        return parse_place(parser, operand);
    if (!parse_place(parser, operand))
        return false;
    if (!operand->reg.file && !operand->index.file && !operand->detail &&
        parser->classes & CLASS(TARGET))
        operand->kind = OPERAND_TARGET;
    else
        diagnose_as(scanner->diagnostics, DIAGNOSTIC_DOUBTFUL, scanner_span_from(scanner, start),
                    "an indirect branch needs a '*' before its operand");
    return true;
}

static ALWAYS_INLINE bool parse_operand(Parser *parser, Operand *operand)
{
    if (scanner_take(parser->scanner, '$')) {
        operand->kind = OPERAND_IMMEDIATE;
        return expression_parse(parser->scanner, &operand->value);
    }
    return parser->is_branch ? parse_branch_operand(parser, operand) : parse_place(parser, operand);
}

bool x86_parse_att_operands(Parser *parser)
{
    return parse_operands(parser, parse_operand);
}
