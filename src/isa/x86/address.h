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

/* Leaves the middle field of the byte zero. The address has been checked. */
void x86_encode_address(const Mode *mode, const Operand *operand, const AddressStyle *style,
                        ModRM *rm);

/* Reads a ModRM byte and what follows it. Returns their size, or zero if they are cut off. */
size_t x86_read_modrm(const uint8_t *bytes, size_t size, unsigned address_size, ModRM *rm);

void x86_decode_address(const Mode *mode, const ModRM *rm, const AddressStyle *style,
                        Operand *operand);

/* Little-endian and sign-extended; `size` is from 1 to 8. */
int64_t x86_read_number(const uint8_t *bytes, unsigned size);

#endif
