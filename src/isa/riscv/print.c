/* Prints an instruction as text that GNU as and the parser both read. */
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

static void print_value(const Operand *operand, Buffer *text)
{
    if (operand->detail)
        buffer_format(text, "%%%s(", riscv_relocation_names[operand->detail]);
    if (operand->value.term)
        expression_print(operand->value, operand->span, text);
    else if (operand->kind == OPERAND_TARGET && !operand->span.begin)
        buffer_format(text, ".%+" PRId64, operand->value.constant);
    else
        buffer_format(text, "%" PRId64, operand->value.constant);
    if (operand->detail)
        buffer_add_char(text, ')');
}

static void print_operand(const Operand *operand, Buffer *text)
{
    if (operand->kind == OPERAND_REGISTER)
        buffer_add(text, text_of(riscv_isa.register_name(operand->reg)));
    else if (operand->kind == OPERAND_KEYWORD)
        print_keyword(operand, text);
    else
        print_value(operand, text);
    if (operand->kind == OPERAND_MEMORY)
        buffer_format(text, "(%s)", riscv_isa.register_name(operand->reg));
}

void riscv_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    (void)mode;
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
        print_operand(&instruction->operands[i], text);
    }
    if (is_masked)
        buffer_add(text, text_of(", v0.t"));
    if (instruction->modifiers && !riscv_raw(form))
        buffer_format(text, ", %s",
                      keyword_name(RISCV_KEYWORDS_ROUNDING, instruction->modifiers - 1));
}
