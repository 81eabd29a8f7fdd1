/* Prints an instruction as text that GNU as and the parser both read. */
#include "isa/blanks.h"
#include "isa/riscv/forms.h"

#include <inttypes.h>

static const char *keyword_name(unsigned group, uint64_t value)
{
    return table_keyword_name(&riscv_table, (Keyword){(uint32_t)value, (uint8_t)group});
}

/* False, with nothing printed, if some field has no name. */
static bool print_vtype(uint64_t vtype, Buffer *text)
{
    const char *names[COUNT_OF(riscv_vtype_fields)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        VtypeField field = riscv_vtype_fields[i];
        names[i] = keyword_name(field.keywords, vtype >> field.shift & low_bits(field.bits));
        if (!names[i] || vtype >> VTYPE_BITS)
            return false;
    }
    buffer_format(text, "%s, %s, %s, %s", names[0], names[1], names[2], names[3]);
    return true;
}

static void print_keyword(const Operand *operand, Buffer *text)
{
    uint64_t value = (uint64_t)operand->value.constant;
    if (operand->detail == RISCV_CLASS_VTYPE && print_vtype(value, text))
        return;
    const char *name = operand->detail == RISCV_CLASS_CSR ? riscv_csr_name((unsigned)value)
                       : operand->detail == RISCV_CLASS_FENCE
                           ? keyword_name(RISCV_KEYWORDS_FENCE, value)
                           : NULL;
    if (name)
        buffer_add(text, text_of(name));
    else
        buffer_format(text, "0x%" PRIx64, value);
}

static void print_number(const Operand *operand, Buffer *text)
{
    if (operand->value.term)
        expression_print(operand->value, operand->span, text);
    else if (operand->kind == OPERAND_TARGET && !operand->span.begin)
        buffer_format(text, ".%+" PRId64, operand->value.constant);
    else
        buffer_format(text, "%" PRId64, operand->value.constant);
}

static void print_register(Filling *filling, Register reg, Buffer *text)
{
    if (!fill_register(filling, reg, text))
        buffer_add(text, text_of(riscv_isa.register_name(reg)));
}

static void print_value(Filling *filling, const Operand *operand, Buffer *text)
{
    if (operand->detail)
        buffer_format(text, "%%%s(", riscv_relocation_names[operand->detail]);
    if (!fill_number(filling, operand, "", text))
        print_number(operand, text);
    if (operand->detail)
        buffer_add_char(text, ')');
}

static void print_operand(Filling *filling, const Operand *operand, Buffer *text)
{
    if (operand->kind == OPERAND_REGISTER) {
        print_register(filling, operand->reg, text);
    } else if (operand->kind == OPERAND_KEYWORD) {
        if (!fill_number(filling, operand, "", text))
            print_keyword(operand, text);
    } else if (operand->kind != OPERAND_MEMORY) {
        print_value(filling, operand, text);
    } else if (!fill_address(filling, operand, text)) {
        print_value(filling, operand, text);
        buffer_add_char(text, '(');
        print_register(filling, operand->reg, text);
        buffer_add_char(text, ')');
    }
}

static void print(const Instruction *instruction, Filling *filling, Buffer *text)
{
    const Form *form = instruction->form;
    Text name = text_of(table_mnemonic(&riscv_table, instruction->mnemonic));
    if (text_strip_prefix(&name, ".insn."))
        buffer_format(text, ".insn %s 0x%x,", name.start, instruction->modifiers - 1);
    else
        buffer_add(text, name);
    bool is_masked = instruction->predicate.file;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        if (is_masked && i == COMPARISON_TEMPORARY) {
            buffer_add(text, text_of(", v0.t"));
            is_masked = false;
        }
        buffer_add(text, text_of(i ? ", " : " "));
        print_operand(filling, &instruction->operands[i], text);
    }
    if (is_masked)
        buffer_add(text, text_of(", v0.t"));
    if (instruction->modifiers && !riscv_raw(form))
        buffer_format(text, ", %s",
                      keyword_name(RISCV_KEYWORDS_ROUNDING, instruction->modifiers - 1));
}

void riscv_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    (void)mode;
    print(instruction, NULL, text);
}

bool riscv_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                   const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics)
{
    (void)mode;
    Filling filling = {&riscv_isa, sources, blanks, blank_count, .keywords = ""};
    Buffer printed = {.arena = text->arena};
    print(instruction, &filling, &printed);
    return filling_finish(&filling, buffer_text(&printed), text, diagnostics);
}
