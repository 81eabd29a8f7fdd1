/* An instruction set's table, as tools/tablegen compiles it from text. Nothing here is particular
 * to one instruction set: classes, places, operations and the bits of an encoding mean what its
 * declarations say. The large arrays hold indices, not pointers, so loading them costs nothing. */
#ifndef INLAY_ISA_TABLE_H
#define INLAY_ISA_TABLE_H

#include "isa/isa.h"

typedef enum AccessFlags {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_OPTIONAL_READ = 1 << 2, /* these three qualify the two above */
    ACCESS_OPTIONAL_WRITE = 1 << 3,
    ACCESS_CONTROL = 1 << 4,
} AccessFlags;

enum {
    MAX_SLOT_FIELDS = 4,
    MAX_MODIFIER_FIELDS = 2,
};

/* One operand of a form. */
typedef struct Slot {
    uint64_t classes; /* those that it accepts */
    uint16_t text;    /* its type as messages show it, in Table.text */
    uint16_t size;    /* of memory or of an immediate, in bytes */
    uint8_t element;  /* of a broadcast */
    uint8_t place;    /* where it is encoded; zero if the opcode fixes it */
    uint8_t access;
    bool is_implicit;
    bool takes_memory;
    uint8_t file; /* with the next three: the fixed register, or one of those accepted */
    uint8_t number;
    uint8_t offset;
    uint8_t width;
    uint8_t count;      /* of consecutive registers that it stands for */
    uint8_t first_lane; /* the part of the register that is used, if the row gives one */
    uint8_t lane_count;
    /* These are for a form with a pattern. */
    uint8_t codec;
    int16_t argument;                 /* for the codec: a scale, a bias, a fixed value */
    uint32_t fields[MAX_SLOT_FIELDS]; /* the bits of each of its letters */
    uint8_t field_widths[MAX_SLOT_FIELDS];
} Slot;

/* What comes of an instruction whose two inputs are one register. */
typedef enum Cancellation {
    CANCELS_NEVER,
    CANCELS_INPUTS, /* they are not read */
    CANCELS_TO_ZERO,
    CANCELS_TO_ONES,
} Cancellation;

enum {
    MAX_FORM_FEATURES = 3,
    MAX_SLOTS = 12,
    LEADING_OPERANDS = 3,
};

typedef struct Form {
    uint64_t encoding; /* the declared bit fields */
    /* The classes of the first operands again, where a search finds them at once; all for none. */
    uint64_t leading_classes[LEADING_OPERANDS];
    uint16_t mnemonic;
    uint16_t operands; /* the first of those that are written out, in Table.slots */
    uint16_t slots;    /* the first of all, implicit ones included, in the row's order */
    uint16_t traits;
    uint16_t flags_read;
    uint16_t flags_written;
    uint16_t flags_optionally_read;
    uint16_t flags_optionally_written;
    uint8_t operand_count;
    uint8_t slot_count;
    uint8_t features[MAX_FORM_FEATURES]; /* zero is the base, which is always there */
    uint8_t flow;
    uint8_t operation;
    uint8_t element;
    uint8_t cancellation;
    uint8_t pushes;
    uint8_t pops;
    uint8_t written_operands; /* as a set */
    bool has_rival;           /* another form takes operands that look the same, in another size */
                              /* These are for a row with a pattern. */
    bool is_pseudo;           /* another spelling, or several instructions; never decoded */
    uint8_t pattern_size;     /* in bytes */
    uint32_t pattern;         /* the constant bits */
    uint32_t pattern_mask;
    uint32_t modifier_fields[MAX_MODIFIER_FIELDS]; /* of the letters that no operand fills */
} Form;

typedef struct Mnemonic {
    uint64_t classes; /* all that any of its operands accepts */
    uint16_t first_form;
    uint16_t form_count;
    uint16_t sieve;
} Mnemonic;

enum {
    SIFTED_FORMS = 32,
    MAX_SHAPES = 16,
    MAX_SIFTED_VALUES = 16,
    ANY_SHAPE = 0,
};

/* Sets of the first forms of a mnemonic. Their intersection leaves out most of those that cannot
 * take an instruction, so that the first to be tried is usually the one. */
typedef struct FormSieve {
    uint32_t by_shape[LEADING_OPERANDS][MAX_SHAPES];
    uint32_t by_value[MAX_SIFTED_VALUES]; /* of each field that the table sifts by, in turn */
    uint32_t by_count[MAX_OPERANDS + 1];
} FormSieve;

/* What a name stands for. A mnemonic's own name has the mnemonic's number, and may be an alias of
 * another mnemonic too; the other aliases follow. */
typedef struct Spelling {
    uint32_t fields; /* the declared bit fields of an alias */
    uint16_t mnemonic;
} Spelling;

typedef struct Name {
    uint64_t head; /* name_word of its start */
    uint16_t text;
} Name;

/* An open-addressed hash table, sparse enough that the first probe nearly always decides. */
typedef struct Names {
    const Name *names;
    const uint16_t *buckets; /* an index into `names` plus one, or zero */
    uint64_t multiplier;     /* chosen to give the fewest collisions */
    uint16_t count;
    uint8_t bits;
} Names;

/* What a word among the operands stands for: a system register's number, a rounding mode. */
typedef struct Keyword {
    uint32_t value;
    uint8_t group;
} Keyword;

/* An entry of a hash table that has no probes, and so may lack some of the names. */
typedef struct ShortRegister {
    uint32_t word; /* the name, and then zeros */
    uint8_t view[offsetof(Register, symbol)];
} ShortRegister;

enum {
    SHORT_PLACE_BITS = 9
};

typedef struct KeyedIndex {
    uint32_t key;
    uint16_t index;
} KeyedIndex;

typedef struct Table {
    const char *text;
    const Slot *slots;
    const Form *forms; /* grouped by mnemonic, each group in order of preference */
    const KeyedIndex *by_key;
    size_t form_count;
    const Mnemonic *mnemonics;
    size_t mnemonic_count;
    Names spelling_names;
    const Spelling *spellings;
    Names register_names;
    const Register *registers;
    const KeyedIndex *by_number; /* of the registers */
    const uint16_t *features;    /* their names, in `text` */
    size_t feature_count;
    Names keyword_names;
    const Keyword *keywords;
    const ShortRegister *short_registers;
    uint32_t short_multiplier;
    const FormSieve *sieves;
    uint8_t shapes[64]; /* of an operand, by the last of its classes */
} Table;

enum {
    NAME_WORD_SIZE = 8,
    NO_NAME = -1,
};

/* Up to eight characters in one word, with letter case folded. Eight bytes must be readable. */
static inline uint64_t name_word(const char *start, size_t length)
{
    return (load_characters(start) | EACH_BYTE(0x20)) &
           low_bits(length < NAME_WORD_SIZE ? 8 * length : 64);
}

static inline size_t name_bucket(Text name, uint64_t multiplier, unsigned bits)
{
    uint64_t hash = name_word(name.start, name.length) * multiplier;
    if (name.length > NAME_WORD_SIZE)
        hash = (hash + name_word(name.start + name.length - NAME_WORD_SIZE, NAME_WORD_SIZE)) *
               multiplier;
    return hash >> (64 - bits);
}

/* As table_find_token, whatever the name's length and place in the table. */
int table_probe(const Table *table, const Names *names, Text token);

/* The index of a name in any letter case, or NO_NAME. It must be a token of padded text. */
static ALWAYS_INLINE int table_find_token(const Table *table, const Names *names, Text token)
{
    if (token.length < NAME_WORD_SIZE) {
        int index = names->buckets[name_bucket(token, names->multiplier, names->bits)] - 1;
        if (index == NO_NAME || names->names[index].head == name_word(token.start, token.length))
            return index;
    }
    return table_probe(table, names, token);
}

static inline size_t short_register_place(uint32_t word, uint32_t multiplier)
{
    return word * multiplier >> (32 - SHORT_PLACE_BITS);
}

/* The quick way to take a register whose name is at the scanner. It finds most of those that have
 * up to four characters and no capitals, and takes nothing for the rest. */
static ALWAYS_INLINE bool table_take_short_register(const Table *table, Scanner *scanner,
                                                    Register *reg)
{
    const char *at = scanner->at;
    LowerWord name = lower_word(load_characters(at) & UINT32_MAX);
    uint32_t word = (uint32_t)name.characters;
    const ShortRegister *entry =
        &table->short_registers[short_register_place(word, table->short_multiplier)];
    if (SELDOM(entry->word != word || !word || character_is(at[name.length], CHARACTER_NAME)))
        return false;
    *reg = (Register){.at = scanner_location(scanner, at)};
    memcpy(reg, entry->view, sizeof entry->view);
    scanner_advance_to(scanner, at + name.length);
    return true;
}

static inline const char *table_mnemonic(const Table *table, unsigned mnemonic)
{
    return table->text + table->spelling_names.names[mnemonic].text;
}

static inline const FormSieve *table_sieve(const Table *table, unsigned mnemonic)
{
    return &table->sieves[table->mnemonics[mnemonic].sieve];
}

#define NO_OPERANDS {UINT64_MAX, UINT64_MAX, UINT64_MAX}

/* The forms that may take `count` operands. `classes` must have started as NO_OPERANDS. */
static inline uint32_t sift_operands(const Table *table, const FormSieve *sieve, size_t count,
                                     const uint64_t *classes)
{
    uint32_t forms = sieve->by_count[count];
    for (size_t i = 0; i < LEADING_OPERANDS; i++)
        forms &= sieve->by_shape[i][table->shapes[bit_length(classes[i] | 1) - 1]];
    return forms;
}

/* The position, among those of its mnemonic, of the first form from `from` on that is in `sifted`
 * or comes too late to be. */
static inline size_t next_sifted(uint32_t sifted, size_t from)
{
    return from < SIFTED_FORMS ? from + first_bit((sifted | BIT(SIFTED_FORMS)) >> from) : from;
}

#define EACH_SIFTED(position, sifted, count)                             \
    for (size_t position = next_sifted(sifted, 0); (position) < (count); \
         (position) = next_sifted(sifted, (position) + 1))

/* Whether a form takes `count` operands, each of any of its `classes`, which are as above. */
static inline bool takes_classes(const Table *table, const Form *form, size_t count,
                                 const uint64_t *classes)
{
    for (size_t i = 0; i < LEADING_OPERANDS; i++)
        if (!(form->leading_classes[i] & classes[i]))
            return false;
    if (form->operand_count != count)
        return false;
    for (size_t i = LEADING_OPERANDS; SELDOM(i < count); i++)
        if (!(table->slots[form->operands + i].classes & classes[i]))
            return false;
    return true;
}

/* The first feature that a form needs and the set lacks; zero if there is none. */
static inline unsigned missing_feature(const Form *form, const FeatureSet *features)
{
    for (size_t i = 0; i < MAX_FORM_FEATURES && form->features[i]; i++)
        if (!has_feature(features, form->features[i]))
            return form->features[i];
    return 0;
}

/* Finds any register, and any name that `.req` gave to one, at the scanner, and takes it. */
bool table_take_register(const Table *table, Scanner *scanner, Register *reg);

/* As Isa.find_register and Isa.register_name. */
bool table_find_register(const Table *table, Text name, Register *reg);
const char *table_register_name(const Table *table, Register reg);

/* The first name that is declared for it; NULL if there is none. */
const char *table_keyword_name(const Table *table, Keyword keyword);

/* Zero if there is none of that name. */
unsigned table_find_feature(const Table *table, Text name);

/* The run of Table.by_key with that key; returns its length. */
size_t table_forms_with_key(const Table *table, uint32_t key, const KeyedIndex **first);

/* "; did you mean 'x'?", or nothing. */
const char *table_suggest(Arena *arena, const Table *table, const Names *names, Text written);

/* The operands that some forms take, as "r32/m32, imm; r8, r8", without repeats. Start one as
 * `FormList list = {.text.arena = arena}`. */
typedef struct FormList {
    Buffer text;
    Map seen;
} FormList;

void form_list_add(FormList *list, const Table *table, const Form *form, bool reversed);

#endif
