/* What the readers of the two syntaxes' operands share. */
#ifndef INLAY_ISA_X86_PARSE_H
#define INLAY_ISA_X86_PARSE_H

#include "isa/x86/forms.h"

typedef struct Parser {
    Scanner *scanner;
    const Mode *mode;
    Instruction *instruction;
    uint64_t classes; /* all that the mnemonic's operands accept */
    /* So that AT&T's operands need seldom be moved, this many are stored from the last place down.
     */
    uint8_t reversed_count;
    uint8_t masked; /* the position in the text, plus one, of an operand with a mask */
    bool has_bare_registers;
    bool is_branch;
    bool is_far; /* the operands make a jump or a call a far one */
} Parser;

/* Each reads all the operands of an instruction. */
bool x86_parse_att_operands(Parser *parser);
bool x86_parse_intel_operands(Parser *parser);

/* decorations.c */

/* Reads what is in braces before a mnemonic. The opening one is taken. */
bool x86_parse_pseudo_prefix(Scanner *scanner, Instruction *instruction);

/* Reads the braces after an operand, which has no kind if they stand alone. */
bool x86_parse_decorations(Parser *parser, Operand *operand);
bool x86_check_mask_place(const Parser *parser);

/* parse.c */

bool x86_too_many_operands(Scanner *scanner) SELDOM_RUN;

/* For what take_register leaves: the scanner is at the name, and `start` at any sign. */
bool x86_take_any_register(Scanner *scanner, const char *start, Register *reg);

/* Reads the `(N)` after `st`. */
bool x86_parse_stack_position(Scanner *scanner, Register *reg);

static inline Operand *operand_at(const Parser *parser, size_t position)
{
    size_t reversed = parser->reversed_count;
    return &parser->instruction->operands[position < reversed ? reversed - 1 - position : position];
}

/* Takes a register if one is next, and otherwise leaves `reg` as no register. False on a mistake.
 */
static ALWAYS_INLINE bool take_register(const Parser *parser, Register *reg)
{
    Scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    if (*start == '%') {
        scanner->at++;
    } else if (!parser->has_bare_registers || !character_is(*start, CHARACTER_NAME_START)) {
        reg->file = 0;
        return true;
    }
    if (!table_take_short_register(&x86_table, scanner, reg) &&
        !x86_take_any_register(scanner, start, reg))
        return false;
    return !SELDOM(reg->file == X86_X87) || x86_parse_stack_position(scanner, reg);
}

/* Takes an operand that is a register, which gives it its kind, or the segment of an address. */
static ALWAYS_INLINE bool take_register_operand(const Parser *parser, Operand *operand)
{
    if (!take_register(parser, &operand->reg))
        return false;
    if (!operand->reg.file)
        return true;
    if (SELDOM(operand->reg.file == X86_SEGMENT) && scanner_take(parser->scanner, ':')) {
        operand->detail = operand->reg.number + 1;
        operand->reg = (Register){0};
    } else {
        operand->kind = OPERAND_REGISTER;
    }
    return true;
}

static inline bool set_scale(Scanner *scanner, const char *start, int64_t scale, Operand *operand)
{
    operand->scale = (uint8_t)scale;
    return scale == 1 || scale == 2 || scale == 4 || scale == 8 ||
           diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                    "a scale must be 1, 2, 4 or 8");
}

/* `parse_operand` reads one into a cleared Operand, up to any braces that follow it. */
static ALWAYS_INLINE bool parse_operands(Parser *parser,
                                         bool (*parse_operand)(Parser *parser, Operand *operand))
{
    Scanner *scanner = parser->scanner;
    Instruction *instruction = parser->instruction;
    do {
        if (instruction->operand_count == MAX_OPERANDS)
            return x86_too_many_operands(scanner);
        Operand *operand = operand_at(parser, instruction->operand_count);
        const char *start = scanner->at;
        *operand = (Operand){0};
        if (!SELDOM(*start == '{')) {
            if (!parse_operand(parser, operand))
                return false;
            instruction->operand_count++;
            operand->span = scanner_span_taken(scanner, start);
        }
        if (SELDOM(*scanner->at == '{') && !x86_parse_decorations(parser, operand))
            return false;
    } while (scanner_take(scanner, ',') || (SELDOM(parser->is_far) && scanner_take(scanner, ':')));
    if (SELDOM(parser->masked) && !x86_check_mask_place(parser))
        return false;
    return scanner_at_statement_end(scanner) || scanner_expected(scanner, "',' or the line's end");
}

#endif
