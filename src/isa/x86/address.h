/* Addresses, to and from the ModRM byte and what follows it. */
#ifndef INLAY_ISA_X86_ADDRESS_H
#define INLAY_ISA_X86_ADDRESS_H

#include "isa/x86/forms.h"

typedef enum Mod {
    MOD_PLAIN,
    MOD_SHORT,
    MOD_LONG,
    MOD_REGISTER,
} Mod;

enum {
    RM_SIB = 4,     /* as an index, none */
    RM_NO_BASE = 5, /* with MOD_PLAIN; in 64-bit mode and outside SIB, the instruction pointer */
    RM_NO_BASE_16 = 6,
    NO_REGISTER = 0xff,
};

typedef struct ModRM {
    uint8_t byte;
    uint8_t sib;
    bool has_sib;
    uint8_t displacement_size;
    int32_t displacement; /* as it is stored */
} ModRM;

typedef struct AddressStyle {
    unsigned size;
    unsigned unit;       /* of a one-byte displacement */
    uint32_t wishes;     /* for encoding: the instruction's modifiers */
    bool needs_sib;      /* for encoding */
    unsigned extensions; /* for decoding: REX_X and REX_B */
    Register index;      /* for decoding: the kind of index, and the fifth bit of its number */
} AddressStyle;

/* Its registers decide, or else the mode and the prefixes. */
static inline unsigned x86_address_size(const Mode *mode, const Instruction *instruction,
                                        const Operand *operand)
{
    if (operand->reg.file)
        return operand->reg.size;
    if (operand->index.file == X86_GENERAL)
        return operand->index.size;
    return address_size_with(mode, instruction->modifiers & WITH_ADDRESS_SIZE);
}

/* Reports registers that make no address of that size. */
bool x86_check_address(const Mode *mode, const Operand *operand, unsigned size,
                       Diagnostics *diagnostics);

/* Most addresses need no such check. */
static inline bool is_usual_address(const Operand *operand)
{
    const Register *index = &operand->index;
    return operand->reg.file == X86_GENERAL && operand->reg.size >= 4 &&
           (!index->file || (index->file == X86_GENERAL && index->size == operand->reg.size &&
                             index->number != X86_SP));
}

/* The r/m field for a 16-bit address with a base; 8 if there is none. */
unsigned x86_find_pair(const Operand *operand);

/* Chooses the shortest displacement for an address with a base. */
static inline Mod choose_mod(const Operand *operand, const AddressStyle *style, bool needs_one,
                             ModRM *rm)
{
    int32_t value = rm->displacement;
    if (operand->value.term || style->wishes & WANTS_DISP32)
        return MOD_LONG;
    if (!value && !needs_one && !(style->wishes & WANTS_DISP8)) {
        rm->displacement_size = 0;
        return MOD_PLAIN;
    }
    int32_t units = style->unit == 1 ? value : value / (int32_t)style->unit;
    if (units * (int32_t)style->unit != value || !fits_signed(units, 8))
        return MOD_LONG;
    rm->displacement = units;
    rm->displacement_size = 1;
    return MOD_SHORT;
}

/* Leaves the middle field of the byte zero. The address has been checked. */
static inline void x86_encode_address(const Mode *mode, const Operand *operand,
                                      const AddressStyle *style, ModRM *rm)
{
    bool has_base = operand->reg.file == X86_GENERAL;
    bool is_16_bit = style->size == 2;
    unsigned no_base = is_16_bit ? RM_NO_BASE_16 : RM_NO_BASE;
    unsigned base = !has_base   ? no_base
                    : is_16_bit ? x86_find_pair(operand)
                                : operand->reg.number & 7U;
    rm->displacement_size = is_16_bit ? 2 : 4;
    rm->displacement = (int32_t)sign_extend((uint64_t)operand->value.constant, is_16_bit ? 16 : 32);
    Mod mod = has_base ? choose_mod(operand, style, base == no_base, rm) : MOD_PLAIN;
    rm->has_sib = !is_16_bit && (operand->index.file || base == RM_SIB || style->needs_sib ||
                                 (!operand->reg.file && is_long_mode(mode)));
    unsigned index = operand->index.file
                         ? first_bit(operand->scale) << 3 | (operand->index.number & 7U)
                         : RM_SIB;
    rm->sib = (uint8_t)(index << 3 | base);
    rm->byte = (uint8_t)(mod << 6 | (rm->has_sib ? RM_SIB : base));
}

/* Reads a ModRM byte and what follows it. Returns their size, or zero if they are cut off. */
size_t x86_read_modrm(const uint8_t *bytes, size_t size, unsigned address_size, ModRM *rm);

void x86_decode_address(const Mode *mode, const ModRM *rm, const AddressStyle *style,
                        Operand *operand);

/* Little-endian and sign-extended; `size` is from 1 to 8. */
int64_t x86_read_number(const uint8_t *bytes, unsigned size);

#endif
