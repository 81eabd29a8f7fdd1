/* How operands are held, and what the files of this folder share.
 *
 * Operand.detail has the operand's class in the table, and a variant: a Modifier, the number of
 * a relocation operator, or the direction of a named system register. Operand.scale is the index of
 * an element, or the shift of an index. */
#ifndef INLAY_ISA_AARCH64_FORMS_H
#define INLAY_ISA_AARCH64_FORMS_H

#include "aarch64_table.h"

#define CLASS(name) AARCH64_CLASS_##name

enum {
    DETAIL_CLASS = 0x3f,
    DETAIL_HAS_AMOUNT = 0x40, /* the text gives the amount of a shift or an extension */
    DETAIL_VARIANT_SHIFT = 8,
};

/* Shifts and extensions, each in the order of its encoding. */
typedef enum Modifier {
    MODIFIER_LSL,
    MODIFIER_LSR,
    MODIFIER_ASR,
    MODIFIER_ROR,
    MODIFIER_UXTB,
    MODIFIER_UXTH,
    MODIFIER_UXTW,
    MODIFIER_UXTX,
    MODIFIER_SXTB,
    MODIFIER_SXTH,
    MODIFIER_SXTW,
    MODIFIER_SXTX,
    MODIFIER_MSL,
    MODIFIER_COUNT,
} Modifier;

extern const char aarch64_modifier_names[MODIFIER_COUNT][NAME_WORD_SIZE];

/* Of a class of registers, elements or lists. */
typedef struct Shape {
    char suffix[4];  /* after the dot */
    uint8_t size;    /* of what it names in each register, in bytes */
    uint8_t element; /* in bytes */
} Shape;

extern const Shape aarch64_shapes[CLASS(IMMEDIATE)];

static inline unsigned class_of(const Operand *operand)
{
    return operand->detail & DETAIL_CLASS;
}

static inline unsigned variant_of(const Operand *operand)
{
    return operand->detail >> DETAIL_VARIANT_SHIFT;
}

static inline uint16_t detail_of(unsigned class, unsigned variant)
{
    return (uint16_t)(class | variant << DETAIL_VARIANT_SHIFT);
}

static inline const Shape *shape_of(const Operand *operand)
{
    return &aarch64_shapes[class_of(operand)];
}

static inline bool names_element(const Operand *operand)
{
    unsigned class = class_of(operand);
    return (class >= CLASS(ELEMENT_B) && class <= CLASS(ELEMENT_4B)) ||
           (class >= CLASS(LIST_B) && class <= CLASS(LIST_D));
}

static inline bool writes_back(const Operand *operand)
{
    return class_of(operand) >= CLASS(PRE_INDEX) && class_of(operand) <= CLASS(POST_REGISTER);
}

static inline bool is_stack_pointer(Register reg)
{
    return reg.file == AARCH64_GENERAL && reg.number == AARCH64_SP;
}

/* Whether an immediate, a target or an offset needs a fixup. */
static inline bool is_symbolic(const Operand *operand)
{
    return operand->value.term || variant_of(operand);
}

/* The numbers of `count` vector registers from `first` on; v0 follows v31. */
static inline uint32_t list_numbers(unsigned first, unsigned count)
{
    uint64_t run = bit_run(first, count);
    return (uint32_t)(run | run >> AARCH64_REGISTER_COUNT);
}

static inline uint32_t load_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void store_word(uint8_t *bytes, uint32_t word)
{
    for (unsigned i = 0; i < AARCH64_INSTRUCTION_SIZE; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* The bytes that a form with a memory operand accesses; zero if that is not known. */
unsigned aarch64_access_size(const Form *form, const Instruction *instruction);

/* NULL, or why two operands of a load or store, in their order, may not share a register. */
const char *aarch64_conflict(const Instruction *instruction, const Form *form, size_t first,
                             size_t second);

/* The fields N:immr:imms for a logical immediate of `bits` bits. False if there are none. */
bool aarch64_pack_logical(uint64_t value, unsigned bits, uint32_t *fields);

/* Which halfword holds all the ones of a value. False if none does. */
bool aarch64_find_halfword(uint64_t value, unsigned *halfword);

bool aarch64_has_mnemonic(Text name);
bool aarch64_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction);
DirectiveResult aarch64_directive(Scanner *scanner, Mode *mode, Text name);
bool aarch64_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                    Diagnostics *diagnostics);
size_t aarch64_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction);
bool aarch64_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes);
void aarch64_print(const Mode *mode, const Instruction *instruction, Buffer *text);
bool aarch64_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                     const Blank *blanks, size_t blank_count, Buffer *text,
                     Diagnostics *diagnostics);
void aarch64_effects(const Mode *mode, const Instruction *instruction, Effects *effects);

/* Mode.state: refuse the widths that GNU as takes and LLVM does not. */
enum {
    STRICT_WIDTHS = 1
};

/* Instruction.modifiers of `.inst`, whose one operand is the word. */
enum {
    GIVEN_AS_WORD = 1
};

#endif
