/* The addressing modes of 16-, 32- and 64-bit code. */
#include "isa/x86/address.h"

/* The registers that each value of the r/m field adds in 16-bit addressing. */
static const uint8_t pairs_16[8][2] = {
    {X86_BX, X86_SI},      {X86_BX, X86_DI},      {X86_BP, X86_SI},      {X86_BP, X86_DI},
    {X86_SI, NO_REGISTER}, {X86_DI, NO_REGISTER}, {X86_BP, NO_REGISTER}, {X86_BX, NO_REGISTER},
};

unsigned x86_find_pair(const Operand *operand)
{
    unsigned base = operand->reg.number;
    unsigned index = operand->index.file ? operand->index.number : NO_REGISTER;
    unsigned field = 0;
    while (field < COUNT_OF(pairs_16) &&
           (pairs_16[field][0] != base || pairs_16[field][1] != index))
        field++;
    return field;
}

static const char *fault_of(const Mode *mode, const Operand *operand, unsigned size)
{
    Register base = operand->reg;
    Register index = operand->index;
    if ((base.file && base.file != X86_GENERAL && base.file != X86_IP) || size == 1 ||
        (index.file && index.file != X86_GENERAL && index.file != X86_VECTOR))
        return "this register cannot be part of an address";
    if (index.file == X86_GENERAL && index.size != size)
        return "the base and the index differ in size";
    if (index.file && base.file == X86_IP)
        return "an address relative to the instruction cannot have an index";
    if (index.file == X86_GENERAL && index.number == X86_SP)
        return "the stack pointer cannot be an index";
    if (size != 2)
        return NULL;
    if (is_long_mode(mode))
        return "there are no 16-bit addresses in 64-bit mode";
    bool is_valid = base.file ? x86_find_pair(operand) < COUNT_OF(pairs_16) : !index.file;
    if (!is_valid || index.file == X86_VECTOR || operand->scale > 1)
        return "a 16-bit address is bx or bp, plus si or di";
    return NULL;
}

bool x86_check_address(const Mode *mode, const Operand *operand, unsigned size,
                       Diagnostics *diagnostics)
{
    const char *fault = fault_of(mode, operand, size);
    return !fault || diagnose(diagnostics, operand->span, "%s", fault);
}

int64_t x86_read_number(const uint8_t *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return sign_extend(value, 8 * size);
}

static bool lacks_base(const ModRM *rm, unsigned address_size)
{
    unsigned base = (rm->has_sib ? rm->sib : rm->byte) & 7;
    return rm->byte >> 6 == MOD_PLAIN && base == (address_size == 2 ? RM_NO_BASE_16 : RM_NO_BASE);
}

size_t x86_read_modrm(const uint8_t *bytes, size_t size, unsigned address_size, ModRM *rm)
{
    if (!size)
        return 0;
    unsigned mod = bytes[0] >> 6;
    *rm = (ModRM){.byte = bytes[0],
                  .has_sib = mod != MOD_REGISTER && address_size != 2 && (bytes[0] & 7) == RM_SIB};
    size_t used = 1 + rm->has_sib;
    if (used > size)
        return 0;
    rm->sib = bytes[used - 1];
    if (mod == MOD_LONG || lacks_base(rm, address_size))
        rm->displacement_size = address_size == 2 ? 2 : 4;
    else
        rm->displacement_size = mod == MOD_SHORT;
    if (used + rm->displacement_size > size)
        return 0;
    if (rm->displacement_size)
        rm->displacement = (int32_t)x86_read_number(bytes + used, rm->displacement_size);
    return used + rm->displacement_size;
}

void x86_decode_address(const Mode *mode, const ModRM *rm, const AddressStyle *style,
                        Operand *operand)
{
    Register base = {.file = X86_GENERAL, .size = (uint8_t)style->size};
    Register index = style->index.file ? style->index : base;
    operand->kind = OPERAND_MEMORY;
    operand->scale = 1;
    operand->value.constant =
        rm->displacement * (int64_t)(rm->displacement_size == 1 ? style->unit : 1);
    base.number = ((rm->has_sib ? rm->sib : rm->byte) & 7) | (style->extensions & REX_B) << 3;
    index.number |= (rm->sib >> 3 & 7) | (style->extensions & REX_X) << 2;
    bool has_index = rm->has_sib && (index.file == X86_VECTOR || index.number != RM_SIB);
    if (style->size == 2) {
        base.number = pairs_16[rm->byte & 7][0];
        index.number = pairs_16[rm->byte & 7][1];
        has_index = index.number != NO_REGISTER && !lacks_base(rm, style->size);
    } else if (has_index) {
        operand->scale = (uint8_t)(1 << (rm->sib >> 6));
    }
    if (has_index)
        operand->index = index;
    if (!lacks_base(rm, style->size))
        operand->reg = base;
    else if (is_long_mode(mode) && !rm->has_sib)
        operand->reg = (Register){.file = X86_IP, .size = base.size};
}
