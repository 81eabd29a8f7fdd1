/* What an access to a control and status register does, which depends on the register. */
#include "isa/riscv/forms.h"

enum {
    CSR_SSTATUS = 0x100,
    CSR_MSTATUS = 0x300,
    STATUS_SIE = 1 << 1,
    STATUS_MIE = 1 << 3,
    CSR_PRIVILEGE_BITS = 0x300,
    CSR_FIRST_READ_ONLY = 0xc00,
};

static const char *name_in(unsigned group, unsigned csr)
{
    return table_keyword_name(&riscv_table, (Keyword){csr, (uint8_t)group});
}

const char *riscv_csr_name(unsigned csr)
{
    const char *name = name_in(RISCV_KEYWORDS_CSR, csr);
    name = name ? name : name_in(RISCV_KEYWORDS_FLOAT, csr);
    return name ? name : name_in(RISCV_KEYWORDS_CONSTANT, csr);
}

static uint64_t interrupt_bits(unsigned csr)
{
    return csr == CSR_MSTATUS ? STATUS_MIE | STATUS_SIE : csr == CSR_SSTATUS ? STATUS_SIE : 0;
}

static bool is_zero(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? operand->reg.number == RISCV_ZERO
                                             : !operand->is_hole && !operand->value.constant;
}

unsigned riscv_csr_traits(const Instruction *instruction, const uint64_t *operand)
{
    const Operand *first = instruction->operands;
    const Operand *last = first + instruction->operand_count - 1;
    const Operand *named = first->kind == OPERAND_REGISTER ? first + 1 : first;
    bool replaces = instruction->form->operation == RISCV_OPERATION_CSR_WRITE;
    bool reads = named != first && !is_zero(first);
    bool writes = named != last && (replaces || !is_zero(last));
    unsigned traits = writes ? TRAIT_SIDE_EFFECT : 0;
    if (named->is_hole)
        return traits | TRAIT_MAY_TRAP | (reads ? TRAIT_VARYING : 0);

    unsigned csr = (unsigned)named->value.constant;
    if (reads && !name_in(RISCV_KEYWORDS_CONSTANT, csr))
        traits |= TRAIT_VARYING;
    if (name_in(RISCV_KEYWORDS_FLOAT, csr))
        traits |= TRAIT_FLOAT_ENVIRONMENT;
    if (csr & CSR_PRIVILEGE_BITS)
        traits |= TRAIT_PRIVILEGED;
    if (!riscv_csr_name(csr) || (writes && csr >= CSR_FIRST_READ_ONLY))
        traits |= TRAIT_MAY_TRAP;
    if (!writes || replaces || !interrupt_bits(csr))
        return traits;
    if (!operand)
        return traits | TRAIT_DEPENDS_ON_VALUES;
    return traits | (*operand & interrupt_bits(csr) ? TRAIT_MASKS_INTERRUPTS : 0);
}
