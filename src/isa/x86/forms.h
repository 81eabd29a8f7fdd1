/* What x86's parsers, encoder, decoder, printer and effects share: the compiled table, and the
 * meaning of the fields that an Instruction leaves to its instruction set. */
#ifndef INLAY_ISA_X86_FORMS_H
#define INLAY_ISA_X86_FORMS_H

#include "x86_table.h"

/* Instruction.modifiers */
enum {
    REX_B = 1 << 0,
    REX_X = 1 << 1,
    REX_R = 1 << 2,
    REX_W = 1 << 3,
    REX_BITS = REX_W | REX_R | REX_X | REX_B,
    WITH_REX = 1 << 4,
    WITH_LOCK = 1 << 5,
    WITH_DATA_SIZE = 1 << 6,
    WITH_ADDRESS_SIZE = 1 << 7,
    WITH_REP = 1 << 8,
    WITH_REPNE = 1 << 9,
    WITH_HINT = 1 << 10, /* one of those two was spelled xrelease, xacquire or bnd */
    SEGMENT_SHIFT = 11,  /* three bits: a segment register's number plus one */
    WITH_PREFIXES = (1 << 14) - 1,
    WANTS_VEX = 1 << 14,
    WANTS_VEX3 = 1 << 15,
    WANTS_EVEX = 1 << 16,
    WANTS_LOAD = 1 << 17,
    WANTS_STORE = 1 << 18,
    WANTS_DISP8 = 1 << 19,
    WANTS_DISP32 = 1 << 20,
    WITH_ZEROING = 1 << 21,
    ROUNDING_SHIFT = 22, /* three bits: a Rounding */
    SUFFIX_SHIFT = 25,   /* four bits: an X86_SUFFIX_ value */
};

/* Operand.detail */
enum {
    DETAIL_SEGMENT = 7, /* its number plus one */
    DETAIL_BROADCAST = 1 << 3,
    DETAIL_DISTANCE = 1 << 4,    /* a decoded target */
    DETAIL_BARE_SYMBOL = 1 << 5, /* an address that is only a symbol, with no brackets */
    DETAIL_COPIES_SHIFT = 8,     /* the N of {1toN}, if it was given */
};

typedef enum Rounding {
    ROUNDING_NONE,
    ROUNDING_NEAREST,
    ROUNDING_DOWN,
    ROUNDING_UP,
    ROUNDING_ZERO,
    ROUNDING_QUIET, /* {sae} alone */
    ROUNDING_COUNT,
} Rounding;

typedef enum SegmentRegister {
    SEGMENT_ES,
    SEGMENT_CS,
    SEGMENT_SS,
    SEGMENT_DS,
    SEGMENT_FS,
    SEGMENT_GS,
    SEGMENT_COUNT,
} SegmentRegister;

enum {
    PREFIX_DATA_SIZE = 0x66,
    PREFIX_ADDRESS_SIZE = 0x67,
    PREFIX_LOCK = 0xf0,
    PREFIX_REPNE = 0xf2,
    PREFIX_REP = 0xf3,
    PREFIX_REX = 0x40,
    PREFIX_VEX2 = 0xc5,
    PREFIX_VEX3 = 0xc4,
    PREFIX_XOP = 0x8f,
    PREFIX_EVEX = 0x62,
    OPCODE_ESCAPE = 0x0f,
    OPCODE_ESCAPE_38 = 0x38,
    OPCODE_ESCAPE_3A = 0x3a,
    OPCODE_NOP = 0x90,
    OPCODE_WAIT = 0x9b,
    LONGEST_INSTRUCTION = 15,
};

/* Fixup.kind is the field's size in bytes, with this added if the processor sign-extends it. */
enum {
    FIXUP_SIGNED = 0x10
};

#define CLASS(name) BIT(X86_CLASS_##name)
#define MEMORY_CLASSES (2 * CLASS(M512) - CLASS(M8))

typedef struct PseudoPrefix {
    const char *name;
    uint32_t modifiers;
} PseudoPrefix;

typedef struct SizeWord {
    char name[NAME_WORD_SIZE];
    uint8_t size;
} SizeWord;

extern const SizeWord x86_size_words[];          /* ends with no size */
extern const PseudoPrefix x86_pseudo_prefixes[]; /* ends with no name */
extern const char *const x86_rounding_names[ROUNDING_COUNT];
extern const char x86_suffix_letters[WINDOW_SIZE];

static inline bool is_long_mode(const Mode *mode)
{
    return mode->address_size == 8;
}

static inline bool has_bare_registers(const Mode *mode)
{
    return mode->state & X86_BARE_REGISTERS ||
           (mode->syntax == X86_INTEL && !(mode->state & X86_PREFIXED_REGISTERS));
}

static inline unsigned suffix_of(const Instruction *instruction)
{
    return instruction->modifiers >> SUFFIX_SHIFT & 15;
}

static inline Rounding rounding_of(const Instruction *instruction)
{
    return (Rounding)(instruction->modifiers >> ROUNDING_SHIFT & 7);
}

/* The number, plus one, of the segment that is written as a prefix. */
static inline unsigned segment_prefix_of(const Instruction *instruction)
{
    return instruction->modifiers >> SEGMENT_SHIFT & 7;
}

static inline const Slot *operand_slots(const Form *form)
{
    return &x86_table.slots[form->operands];
}

static inline const Form *first_form(unsigned mnemonic)
{
    return &x86_table.forms[x86_table.mnemonics[mnemonic].first_form];
}

static inline const char *mnemonic_name(const Instruction *instruction)
{
    return table_mnemonic(&x86_table, instruction->mnemonic);
}

/* The `size` and `address` fields, and the `length` field, in bytes; zero if any will do. */
static inline unsigned size_in_bytes(unsigned field)
{
    return field ? 1U << field : 0;
}

/* The size of addresses, with or without the prefix that switches it. */
static inline unsigned address_size_with(const Mode *mode, bool is_switched)
{
    return !is_switched ? mode->address_size : mode->address_size == 4 ? 2 : 4;
}

static inline bool needs_data_prefix(const Mode *mode, const Form *form)
{
    return x86_size(form) == (mode->address_size == 2 ? X86_SIZE_32 : X86_SIZE_16);
}

static inline bool form_exists_in(const Mode *mode, const Form *form)
{
    return x86_mode(form) != (is_long_mode(mode) ? X86_MODE_NOT64 : X86_MODE_ONLY64);
}

static inline bool uses_stack(const Form *form)
{
    for (size_t i = 0; i < form->slot_count; i++)
        if (x86_table.slots[form->slots + i].place >= X86_PLACE_PUSH)
            return true;
    return false;
}

/* Whether a form has the size that is meant where none is given. As a rule it needs no prefix. */
static inline bool has_default_size(const Mode *mode, const Form *form)
{
    if (mode->state & X86_WIDE_STACK && uses_stack(form) && form->mnemonic != X86_MNEMONIC_IRET)
        return x86_suffix(form) == X86_SUFFIX_L;
    return x86_suffix(form) != X86_SUFFIX_B && x86_w(form) != X86_W_1 &&
           !needs_data_prefix(mode, form) &&
           (!x86_address(form) || size_in_bytes(x86_address(form)) == mode->address_size);
}

static inline bool has_destination_address(const Form *form)
{
    return form->flow == FLOW_JUMP || form->flow == FLOW_CALL || form->flow == FLOW_BRANCH;
}

/* Which operand is stored nth. A far pointer has its offset before its selector. */
static inline size_t stored_position(const Form *form, size_t n)
{
    return form->flow && x86_unreversed(form) && form->operand_count == 2 ? 1 - n : n;
}

/* The size of a memory operand, if Intel syntax has a word for it; otherwise zero. */
static inline uint16_t named_size(const Slot *slot)
{
    return (slot->classes & MEMORY_CLASSES) == MEMORY_CLASSES ? 0 : slot->size;
}

/* Rounding takes over the bits of the vector length, so only the longest forms have it. */
static inline unsigned rounding_allowed(const Form *form)
{
    bool is_short = x86_length(form) == X86_LENGTH_128 || x86_length(form) == X86_LENGTH_256;
    return is_short ? X86_ROUNDING_NONE : x86_rounding(form);
}

/* The size of a branch's displacement. */
static inline unsigned target_size(const Mode *mode, const Form *form, const Slot *slot,
                                   uint32_t modifiers)
{
    bool is_switched = modifiers & WITH_DATA_SIZE;
    bool is_16_bit =
        x86_size(form) ? x86_size(form) == X86_SIZE_16 : (mode->address_size == 2) != is_switched;
    return slot->size ? slot->size : is_16_bit ? 2 : 4;
}

/* What EVEX multiplies a one-byte displacement by. */
static inline unsigned displacement_unit(const Form *form, const Slot *slot, bool is_broadcast)
{
    if (x86_space(form) != X86_SPACE_EVEX)
        return 1;
    return is_broadcast                      ? slot->element
           : x86_packed(form) || !slot->size ? form->element
                                             : slot->size;
}

/* The register that an address of the opcode's own is based on. */
static inline unsigned implied_base(unsigned place)
{
    return place == X86_PLACE_SI   ? X86_SI
           : place == X86_PLACE_DI ? X86_DI
           : place == X86_PLACE_BX ? X86_BX
                                   : X86_AX;
}

static inline SegmentRegister default_segment(const Operand *address)
{
    Register base = address->reg;
    bool is_stack = base.file == X86_GENERAL && (base.number == X86_SP || base.number == X86_BP);
    return is_stack ? SEGMENT_SS : SEGMENT_DS;
}

/* The functions of x86_isa. */
bool x86_has_mnemonic(Text name);
bool x86_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction);
bool x86_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                Diagnostics *diagnostics);
bool x86_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes);
size_t x86_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction);
void x86_print(const Mode *mode, const Instruction *instruction, Buffer *text);
bool x86_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                 const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics);
Respelled x86_respell(Arena *arena, const Mode *mode, const Instruction *instruction, Text written,
                      bool is_guessed);
void x86_effects(const Mode *mode, const Instruction *instruction, Effects *effects);

/* The form that GNU as would choose, or NULL. `diagnostics` may be NULL. */
const Form *x86_match(const Mode *mode, const Instruction *instruction, Diagnostics *diagnostics);
const Operand *x86_find_misfit(const Mode *mode, const Instruction *instruction);

/* Gives the instruction that form, and the suffix and pseudo-prefix that make x86_match choose it.
 * False if none does, as when a shorter form means the same. */
bool x86_insist_on(const Mode *mode, const Form *form, Instruction *instruction);

/* By an old mistake that AT&T syntax keeps, x87's subtractions and divisions trade names with their
 * reversed kin unless they write the top of the stack. Whether this one would. */
bool x86_is_reversed_in_att(const Instruction *instruction);

/* Whether the mode has such a register. */
static inline bool x86_register_exists(const Mode *mode, const Register *reg)
{
    bool is_long = is_long_mode(mode);
    if (reg->file == X86_GENERAL && is_long && !reg->offset)
        return reg->number <= X86_R15;
    if (reg->file == X86_GENERAL && reg->size == 1 && (reg->offset || !is_long))
        return reg->number < 4;
    if (!is_long && (reg->number >= 8 || (reg->file == X86_GENERAL && reg->size == 8) ||
                     reg->file == X86_IP || reg->file == X86_TILE))
        return false;
    return reg->number < x86_isa.files[reg->file].count;
}

/* The modifier that a prefix byte other than REX stands for; zero if it is none. */
uint32_t x86_prefix_modifier(uint8_t byte);

#endif
