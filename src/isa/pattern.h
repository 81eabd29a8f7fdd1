/* Encoding and decoding for the instruction sets whose instructions are words of fixed fields. A
 * row gives the word as a pattern of bits and letters, and each operand names its letters. What an
 * operand's bits mean is the business of a codec, which the operand's type names. */
#ifndef INLAY_ISA_PATTERN_H
#define INLAY_ISA_PATTERN_H

#include "isa/table.h"

/* One instruction on its way to or from a word. */
typedef struct Coding {
    const Mode *mode;
    Instruction *instruction;
    Encoding *encoding; /* for fixups; NULL when decoding */
    const Form *form;
    uint32_t word;
} Coding;

/* To these two objections, the range that the instruction takes is added. */
#define OUT_OF_RANGE "is out of range"
#define OFFSET_OUT_OF_RANGE "has an offset that is out of range"

/* Each returns NULL, or why the form does not fit: "must be from 0 to 31". */
typedef struct Codec {
    const char *(*encode)(Coding *coding, const Slot *slot, const Operand *operand);
    const char *(*decode)(Coding *coding, const Slot *slot, Operand *operand);
} Codec;

typedef struct PatternSet {
    const Table *table;
    const Codec *codecs; /* by the table's numbers */
    /* Whether the form exists in the mode at all. */
    bool (*has_form)(const Mode *mode, const Form *form);
    /* For what belongs to no operand, such as a condition or a width. Each runs after the operands'
     * codecs, returns as they do, and may be NULL. */
    const char *(*finish_encoding)(Coding *coding);
    const char *(*finish_decoding)(Coding *coding);
    /* Like finish_encoding, but before the codecs, for what rules out most forms. May be NULL. */
    const char *(*start_encoding)(const Mode *mode, const Instruction *instruction,
                                  const Form *form);
    /* Leaves out forms that has_form or start_encoding would refuse. May be NULL. */
    uint32_t (*sift)(const Mode *mode, const Instruction *instruction, const FormSieve *sieve);
} PatternSet;

static inline uint32_t lowest_of(uint32_t field)
{
    return field & (0 - field);
}

static inline bool is_one_run(uint32_t field)
{
    return !(field & (field + lowest_of(field)));
}

static inline bool fits_in_field(uint32_t field, uint64_t value)
{
    if (field && is_one_run(field))
        return value <= field >> first_bit(field);
    return !(value >> count_bits(field));
}

/* The low bits of `value`, spread over the bits of `field`. */
static inline uint32_t deposit_bits(uint32_t field, uint64_t value)
{
    if (is_one_run(field))
        return (uint32_t)value * lowest_of(field) & field;
    uint32_t word = 0;
    while (field) {
        uint32_t run = field & ~(field + lowest_of(field));
        unsigned first = first_bit(field);
        word |= (uint32_t)(value << first) & run;
        value >>= bit_length(run) - first;
        field ^= run;
    }
    return word;
}

static inline uint32_t extract_bits(uint32_t field, uint32_t word)
{
    uint32_t value = 0;
    unsigned position = 0;
    EACH_BIT (bit, field)
        value |= (word >> bit & 1) << position++;
    return value;
}

/* Puts a number in a slot's fields, the first of which takes its highest bits; and the reverse. */
static inline void put_number(Coding *coding, const Slot *slot, uint64_t number)
{
    for (size_t i = MAX_SLOT_FIELDS; i-- > 1;) {
        if (slot->fields[i]) {
            coding->word |= deposit_bits(slot->fields[i], number);
            number >>= slot->field_widths[i];
        }
    }
    coding->word |= deposit_bits(slot->fields[0], number);
}

uint32_t get_number(const Coding *coding, const Slot *slot);

static ALWAYS_INLINE const char *pattern_start(const PatternSet *set, Coding *coding,
                                               const Form *form)
{
    coding->form = form;
    coding->word = form->pattern;
    return set->start_encoding ? set->start_encoding(coding->mode, coding->instruction, form)
                               : NULL;
}

/* Returns NULL or an objection, and in `accepted` how many operands came before it. The first codec
 * is that of plain registers, which most operands are, so it is called directly. */
static ALWAYS_INLINE const char *pattern_try(const PatternSet *set, Coding *coding,
                                             const Form *form, size_t *accepted)
{
    const Slot *slot = &set->table->slots[form->operands];
    const Operand *operand = coding->instruction->operands;
    coding->encoding->fixup_count = 0;
    for (*accepted = 0; *accepted < form->operand_count; ++*accepted, slot++, operand++) {
        const char *objection = slot->codec ? set->codecs[slot->codec].encode(coding, slot, operand)
                                            : set->codecs[0].encode(coding, slot, operand);
        if (objection)
            return objection;
    }
    return set->finish_encoding ? set->finish_encoding(coding) : NULL;
}

static ALWAYS_INLINE const Form *pattern_find(const PatternSet *set, Coding *coding,
                                              const uint64_t *classes)
{
    const Table *table = set->table;
    const Instruction *instruction = coding->instruction;
    const Mnemonic *mnemonic = &table->mnemonics[instruction->mnemonic];
    const Mode *mode = coding->mode;
    const FormSieve *sieve = table_sieve(table, instruction->mnemonic);
    uint32_t sifted = sift_operands(table, sieve, instruction->operand_count, classes);
    if (set->sift)
        sifted &= set->sift(mode, instruction, sieve);
    EACH_SIFTED (position, sifted, mnemonic->form_count) {
        const Form *form = &table->forms[mnemonic->first_form + position];
        size_t accepted;
        if (takes_classes(table, form, instruction->operand_count, classes) &&
            !missing_feature(form, &mode->features) && set->has_form(mode, form) &&
            !pattern_start(set, coding, form) && !pattern_try(set, coding, form, &accepted))
            return form;
    }
    return NULL;
}

/* Reports why pattern_find finds none. Returns false. */
bool pattern_explain(const PatternSet *set, Coding *coding, const uint64_t *classes,
                     Diagnostics *diagnostics) SELDOM_RUN;

/* Finds the first form of the instruction's mnemonic that takes its operands, which are each of any
 * of the `classes` given for them (as for sift_operands), and leaves it in the instruction and its
 * word in `coding`. The caller stores the word. It is inline so that, in the file that defines a
 * set, it calls the set's functions directly. */
static ALWAYS_INLINE bool pattern_encode(const PatternSet *set, Coding *coding,
                                         const uint64_t *classes, Diagnostics *diagnostics)
{
    const Form *form = pattern_find(set, coding, classes);
    if (!form)
        return pattern_explain(set, coding, classes, diagnostics);
    coding->instruction->form = form;
    return true;
}

/* Fills in the instruction from `coding->word`, as `form`. False if it is not one. */
bool pattern_decode_as(const PatternSet *set, Coding *coding, const Form *form);

/* The same with whichever form of `size` bytes fits and has the most fixed bits, the first of
 * equals. Those whose extension is off come last. Forms marked `pseudo` are left out. */
bool pattern_decode(const PatternSet *set, Coding *coding, size_t size);

#endif
