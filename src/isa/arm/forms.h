/* What the files of this folder share: how an Instruction holds what Arm's syntax can say. */
#ifndef INLAY_ISA_ARM_FORMS_H
#define INLAY_ISA_ARM_FORMS_H

#include "arm_table.h"
#include "isa/neon.h"

/* Instruction.modifiers */
enum {
    CONDITION_BITS = 0xf,
    SETS_FLAGS = 1 << 4,
    WANTS_NARROW = 1 << 5,
    WANTS_WIDE = 1 << 6,
    IS_RAW = 1 << 7, /* `.inst`, whose operand is the encoding */
    TYPE_SHIFT = 8,  /* of the first data type, and then of the second */
    FROM_SHIFT = 16,
    TYPE_BITS = 0x1f,
};

/* Form.modifier_fields */
enum {
    CONDITION_FIELD,
    FLAGS_FIELD,
};

/* One more than the encoding's number, up to ror. */
typedef enum Shift {
    SHIFT_NONE,
    SHIFT_LSL,
    SHIFT_LSR,
    SHIFT_ASR,
    SHIFT_ROR,
    SHIFT_RRX,
    SHIFT_COUNT,
} Shift;

/* Operand.detail. A shift is part of the register or address before it, with its distance in
 * `scale` or its register in `index`; so is what follows an address. A keyword has its class. */
enum {
    SHIFT_BITS = 7,
    IS_NEGATIVE = 1 << 3, /* a subtracted index, or `#-0` */
    WRITES_BACK = 1 << 4,
    IS_POST = 1 << 5,    /* without WRITES_BACK, `value` is a coprocessor's option */
    IS_ALIGNED = 1 << 6, /* to `scale` bytes */
    HAS_LANE = 1 << 7,   /* in `scale` */
    HAS_ALL_LANES = 1 << 8,
    IS_USER = 1 << 9,   /* a list with `^` */
    IS_FLOAT = 1 << 10, /* `value` has the bits of a double */
    IS_LITERAL = 1 << 11,
    IS_LOWER_HALF = 1 << 12,
    IS_UPPER_HALF = 1 << 13,
    IS_ROTATED = 1 << 14, /* `#4, 2`: `value` is the result, and `scale` the rotation */
};

enum {
    NARROW_SIZE = 2,
    WORD_BITS = 32,
    SIZES_PER_KIND = 4, /* of data types */
    IT_MASK = 0xf,
    LAST_IN_BLOCK = 8, /* that mask at the last instruction of an IT block */
    STATUS_SAVED = 16, /* the number of a status register: spsr, and then its fields */
    STATUS_FLAGS = 8,
    STATUS_GE = 4,
    STATUS_CONTROL = 1,
    FLOAT_STATUS = 1, /* the number of fpscr */
};

#define CLASS(name) BIT(ARM_CLASS_##name)

extern const char *const arm_shift_names[SHIFT_COUNT];

static inline bool is_thumb(const Mode *mode)
{
    return mode->state & ARM_THUMB;
}

static inline bool is_in_block(const Mode *mode)
{
    return mode->state & IT_MASK;
}

static inline Condition block_condition(const Mode *mode)
{
    return is_in_block(mode) ? (Condition)(mode->state >> 4 & CONDITION_BITS) : CONDITION_AL;
}

static inline Condition condition_of(const Instruction *instruction)
{
    return (Condition)(instruction->modifiers & CONDITION_BITS);
}

static inline Shift shift_of(const Operand *operand)
{
    return (Shift)(operand->detail & SHIFT_BITS);
}

static inline bool is_narrow(const Form *form)
{
    return form->pattern_size == NARROW_SIZE;
}

static inline const Form *first_form(unsigned mnemonic)
{
    return &arm_table.forms[arm_table.mnemonics[mnemonic].first_form];
}

static inline const Slot *slots_of(const Form *form)
{
    return &arm_table.slots[form->operands];
}

/* Of the form's first data type, in bytes; and its logarithm. */
static inline unsigned element_order(const Form *form)
{
    return arm_type(form) % SIZES_PER_KIND;
}

static inline unsigned element_bytes(const Form *form)
{
    return 1U << element_order(form);
}

static inline Register core_register(unsigned number)
{
    return (Register){ARM_CORE, (uint8_t)number, .size = ARM_WORD};
}

static inline bool is_core(Register reg, unsigned number)
{
    return reg.file == ARM_CORE && reg.number == number;
}

static inline bool is_same_view(Register a, Register b)
{
    return a.file == b.file && a.number == b.number && a.offset == b.offset && a.size == b.size;
}

/* The number in a view's name, such as 3 for d3; and the reverse. */
static inline unsigned own_number(Register reg)
{
    return reg.file == ARM_CORE ? reg.number : (reg.number * ARM_Q_SIZE + reg.offset) / reg.size;
}

static inline Register view_like(Register reg, unsigned number)
{
    if (reg.file == ARM_CORE)
        return core_register(number);
    unsigned start = number * reg.size;
    return (Register){ARM_VECTOR, (uint8_t)(start / ARM_Q_SIZE), start % ARM_Q_SIZE,
                      .size = reg.size};
}

/* The index of `ldrd`, which may not be one of the pair; otherwise no register. */
static inline Register pair_load_index(const Form *form, const Operand *operands)
{
    return form->mnemonic == ARM_MNEMONIC_LDRD ? operands[2].index : (Register){0};
}

static inline uint64_t members_of(const Operand *list)
{
    return (uint64_t)list->value.constant;
}

static inline uint32_t rotate_right(uint32_t value, unsigned distance)
{
    return value >> distance % WORD_BITS | value << (0 - distance) % WORD_BITS;
}

/* operands.c. `classes` are those that the mnemonic takes anywhere. */
bool arm_parse_operands(Scanner *scanner, uint64_t classes, Instruction *instruction);

/* parse.c */
bool arm_has_mnemonic(Text name);
bool arm_parse(Scanner *scanner, Mode *mode, Text name, Instruction *instruction);

/* Moves an IT block on by one instruction, and starts the one that an `it` opens. */
void arm_step_block(Mode *mode);
void arm_open_block(Mode *mode, const Form *form, Condition condition);

/* encode.c */
bool arm_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                Diagnostics *diagnostics);

/* Whether an instruction that has a form writes the flags that the form lists. */
bool arm_writes_flags(const Mode *mode, const Instruction *instruction);

/* restrictions.c */
bool arm_writes_pc(const Form *form, const Instruction *instruction);

/* decode.c */
size_t arm_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction);

/* As far as `size` bytes tell. */
size_t arm_instruction_size(const Mode *mode, const uint8_t *bytes, size_t size);

/* fields.c */

/* Fixup.kind is a place, or ARM_PLACE_PLAIN plus an index of a plain field, with these. */
enum {
    KIND_PLACE = 0x3f,
    KIND_NARROW = 0x40,
    KIND_THUMB = 0x80,
};

bool arm_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes);

/* The twelve bits for a data-processing constant; false if it has none. */
bool arm_pack_constant(uint32_t value, bool in_thumb, uint32_t *bits);

void arm_print(const Mode *mode, const Instruction *instruction, Buffer *text);
bool arm_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                 const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics);
Respelled arm_respell(Arena *arena, const Mode *mode, const Instruction *instruction, Text written,
                      bool is_guessed);
void arm_effects(const Mode *mode, const Instruction *instruction, Effects *effects);

/* features.c. Each is false for a name that it does not know. */
bool arm_select_architecture(Text name, Mode *mode);
bool arm_select_processor(Text name, Mode *mode);
bool arm_select_unit(Text name, Mode *mode);
bool arm_select_extension(Text name, Mode *mode);

/* Turns on every feature but those that decide how text is encoded. */
void arm_allow_extensions(Mode *mode);

#endif
