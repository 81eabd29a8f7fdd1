/* What the files of this folder share. */
#ifndef INLAY_ISA_RISCV_FORMS_H
#define INLAY_ISA_RISCV_FORMS_H

#include "riscv_table.h"

enum {
    SHORT_SIZE = 2, /* of an instruction */
    WORD_SIZE = 4,
    LOW_BITS = 12, /* an address is 20 upper bits plus this many, with a sign */
    HIGH_BITS = 20,
    REGISTER_BITS = 5,
    DESTINATION_SHIFT = 7,
    SOURCE_SHIFT = 15,
};

/* The operand of vmsge.vx and vmsgeu.vx that may follow `v0.t`. */
enum {
    COMPARISON_TEMPORARY = 3
};

/* The fields of vtype. */
enum {
    VTYPE_GROUP_BITS = 3,
    VTYPE_ELEMENT_SHIFT = 3,
    VTYPE_ELEMENT_BITS = 3,
    VTYPE_TAIL_SHIFT = 6,
    VTYPE_MASK_SHIFT = 7,
    VTYPE_BITS = 8,
};

/* One of those fields, and the keywords that name its values. */
typedef struct VtypeField {
    uint8_t keywords;
    uint8_t shift;
    uint8_t bits;
} VtypeField;

/* In the order in which they are written. */
extern const VtypeField riscv_vtype_fields[4];

/* The Operand.detail of a number or an address: the operator, such as %lo, that it is under. That
 * of an OPERAND_KEYWORD is its class. */
typedef enum AddressPart {
    RELOCATION_NONE,
    RELOCATION_LO,
    RELOCATION_HI,
    RELOCATION_PCREL_LO,
    RELOCATION_PCREL_HI,
    RELOCATION_GOT_PCREL_HI, /* from here on, only a linker knows the value */
    RELOCATION_TLS_IE_PCREL_HI,
    RELOCATION_TLS_GD_PCREL_HI,
    RELOCATION_TPREL_LO,
    RELOCATION_TPREL_HI,
    RELOCATION_TPREL_ADD,
    RELOCATION_COUNT,
} AddressPart;

extern const char *const riscv_relocation_names[RELOCATION_COUNT];

typedef enum FixupKind {
    FIXUP_LOW,
    FIXUP_STORE_LOW,
    FIXUP_HIGH,
    FIXUP_WRAPPING_HIGH, /* where addresses have 32 bits */
    FIXUP_PAIR,          /* an auipc and the instruction after it */
    FIXUP_STORE_PAIR,
    FIXUP_BRANCH,
    FIXUP_JUMP,
    FIXUP_SHORT_BRANCH,
    FIXUP_SHORT_JUMP,
    FIXUP_MARK, /* tells a linker about the instruction, and changes no bit */
} FixupKind;

/* The steps by which a compressed branch grows. Another starts at the second and skips the third.
 */
enum {
    REACH_SHORT,
    REACH_WORD,
    REACH_SHORT_OVER_JUMP,
    REACH_WORD_OVER_JUMP,
};

/* Instruction.modifiers is the value of the pattern's `r` plus one, or zero if none is written. */
enum {
    MASK_FIELD,
    ROUNDING_FIELD,
    ROUNDING_DYNAMIC = 7,
};

static inline bool is_rv32(const Mode *mode)
{
    return mode->address_size == sizeof(uint32_t);
}

static inline bool is_plain_number(const Operand *operand)
{
    return !operand->value.term && !operand->detail;
}

static inline int64_t low_part(int64_t value)
{
    return sign_extend((uint64_t)value, LOW_BITS);
}

/* What lui must be given for low_part to complete the value. */
static inline uint32_t high_part(int64_t value)
{
    return ((uint64_t)value + BIT(LOW_BITS - 1)) >> LOW_BITS & low_bits(HIGH_BITS);
}

/* On RV32, 0xffffffff is one more way to write -1. */
static inline int64_t register_value(const Mode *mode, int64_t value)
{
    return is_rv32(mode) && fits_unsigned(value, 32) ? sign_extend((uint64_t)value, 32) : value;
}

static inline Register whole_register(const Mode *mode, unsigned file, unsigned number)
{
    uint8_t size = file == RISCV_FLOAT    ? RISCV_FLOAT_SIZE
                   : file == RISCV_VECTOR ? RISCV_VECTOR_SIZE
                                          : mode->address_size;
    return (Register){.file = (uint8_t)file, .number = (uint8_t)number, .size = size};
}

static inline uint32_t load_word(const uint8_t *bytes, size_t size)
{
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++)
        word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

static inline void store_word(uint8_t *bytes, uint64_t word, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* The size of an instruction that starts with these bits; zero if it is more than eight bytes. */
static inline size_t instruction_length(uint64_t word)
{
    static const uint8_t by_low_ones[] = {2, 2, 4, 4, 4, 6, 8};
    unsigned ones = first_bit(~word);
    return ones < COUNT_OF(by_low_ones) ? by_low_ones[ones] : 0;
}

static inline uint64_t class_of(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER:
        return BIT(RISCV_CLASS_X + operand->reg.file - RISCV_GENERAL);
    case OPERAND_MEMORY:
        return BIT(RISCV_CLASS_ADDRESS);
    case OPERAND_KEYWORD:
        return BIT(operand->detail);
    default:
        return BIT(RISCV_CLASS_NUMBER);
    }
}

static inline const Slot *operand_slots(const Form *form)
{
    return &riscv_table.slots[form->operands];
}

static inline unsigned slot_width(const Slot *slot)
{
    const uint8_t *widths = slot->field_widths;
    return (unsigned)widths[0] + widths[1] + widths[2] + widths[3];
}

/* Keeps Mode.state up to date after an instruction. */
static inline void follow_vtype(Mode *mode, const Instruction *instruction)
{
    unsigned mnemonic = instruction->mnemonic;
    bool sets_vtype = mnemonic == RISCV_MNEMONIC_VSETVLI || mnemonic == RISCV_MNEMONIC_VSETIVLI ||
                      mnemonic == RISCV_MNEMONIC_VSETVL;
    if (!sets_vtype || instruction->operand_count != 3)
        return;
    const Operand *vtype = &instruction->operands[2];
    bool is_known =
        vtype->kind != OPERAND_REGISTER && fits_unsigned(vtype->value.constant, VTYPE_BITS);
    mode->state = is_known ? RISCV_KNOWN_VTYPE | (uint16_t)vtype->value.constant : 0;
}

/* Those of Isa, each in the file of its name; riscv_decode is in encode.c. */
bool riscv_has_mnemonic(Text name);
bool riscv_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction);
bool riscv_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                  Diagnostics *diagnostics);
size_t riscv_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction);
bool riscv_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes);
void riscv_print(const Mode *mode, const Instruction *instruction, Buffer *text);
bool riscv_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                   const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics);
void riscv_effects(const Mode *mode, const Instruction *instruction, Effects *effects);

/* patterns.c: as pattern_encode. */
bool riscv_choose_form(Coding *coding, Diagnostics *diagnostics);

/* patch.c: makes the branch or jump in `encoding` as long as `reach` asks. */
void riscv_extend_branch(Encoding *encoding, unsigned reach);

/* csrs.c */

/* NULL if it has none. */
const char *riscv_csr_name(unsigned csr);

/* The traits of a Zicsr instruction that writes or changes the bits `operand`; NULL if they are not
 * known. */
unsigned riscv_csr_traits(const Instruction *instruction, const uint64_t *operand);

/* extensions.c */

/* Every extension that does not change how text is encoded. */
void riscv_allow_extensions(FeatureSet *features);

/* Switches an extension, and on with it those that it implies. One that has no rows is ignored. */
void riscv_set_extension(FeatureSet *features, Text name, bool is_on);

/* Starts afresh with the extensions of "imac_zba" or "i2p1_m2p0". False if that is no such list. */
bool riscv_set_architecture(FeatureSet *features, Text extensions);

DirectiveResult riscv_directive(Scanner *scanner, Mode *mode, Text name);

#endif
