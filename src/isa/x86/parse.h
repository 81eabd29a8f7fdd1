/* What the readers of the two syntaxes' operands share. */
#ifndef INLAY_ISA_X86_PARSE_H
#define INLAY_ISA_X86_PARSE_H

#include "isa/x86/forms.h"

typedef struct Parser {
    Scanner *scanner;
    const Mode *mode;
    Instruction *instruction;
    uint64_t classes; /* all that the mnemonic's operands accept */
    bool has_bare_registers;
    bool is_branch;
    bool is_far; /* the operands make a jump or a call a far one */
} Parser;

/* Each reads one operand into a cleared Operand, up to any braces that follow it. */
bool x86_parse_att_operand(Parser *parser, Operand *operand);
bool x86_parse_intel_operand(Parser *parser, Operand *operand);

bool x86_unknown_register(Scanner *scanner, const char *start, Text name);

/* Reads the `(N)` after `st`. */
bool x86_parse_stack_position(Scanner *scanner, Register *reg);

/* Takes a register if one is next, and otherwise leaves `reg` as no register. False on a mistake.
 */
static ALWAYS_INLINE bool take_register(const Parser *parser, Register *reg)
{
    Scanner *scanner = parser->scanner;
    const char *start = scanner->at;
    bool has_sign = *start == '%';
    reg->file = 0;
    if (!has_sign && !(parser->has_bare_registers && character_is(*start, CHARACTER_NAME_START)))
        return true;
    if (has_sign && !character_is(*++scanner->at, CHARACTER_NAME))
        scanner_advance_to(scanner, scanner->at);
    Text name = short_name_at(scanner->at);
    int index = table_find_token(&x86_table, &x86_table.register_names, name);
    if (index == NO_NAME)
        return !has_sign || x86_unknown_register(scanner, start, name);
    *reg = x86_table.registers[index];
    reg->at = scanner_location(scanner, name.start);
    scanner_advance_to(scanner, name.start + name.length);
    return reg->file != X86_X87 || x86_parse_stack_position(scanner, reg);
}

/* Takes an operand that is a register, which gives it its kind, or the segment of an address. */
static ALWAYS_INLINE bool take_register_operand(const Parser *parser, Operand *operand)
{
    if (!take_register(parser, &operand->reg))
        return false;
    if (operand->reg.file == X86_SEGMENT && scanner_take(parser->scanner, ':')) {
        operand->detail = operand->reg.number + 1;
        operand->reg = (Register){0};
    }
    operand->kind = operand->reg.file ? OPERAND_REGISTER : OPERAND_NONE;
    return true;
}

static inline bool set_scale(Scanner *scanner, const char *start, int64_t scale, Operand *operand)
{
    operand->scale = (uint8_t)scale;
    return scale == 1 || scale == 2 || scale == 4 || scale == 8 ||
           diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                    "a scale must be 1, 2, 4 or 8");
}

#endif
