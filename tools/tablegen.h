/* The table compiler's model of an instruction set, which its readers fill and its writers print.
 * It knows the grammar in docs/tables.md and nothing about any one instruction set. */
#ifndef INLAY_TOOLS_TABLEGEN_H
#define INLAY_TOOLS_TABLEGEN_H

#include "base/map.h"
#include "isa/pattern.h"

#include <stdio.h>

/* Names that are numbered in the order of their declaration. */
typedef struct Vocabulary {
    ARRAY(Text) names;
    Map numbers;
} Vocabulary;

typedef struct Field {
    Text name;
    unsigned shift;
    unsigned bits;
    Vocabulary values;
} Field;

/* Bit fields that share one word. */
typedef struct Layout {
    ARRAY(Field *) fields;
    unsigned bits;
} Layout;

typedef struct Row {
    Form form;
    Slot slots[MAX_SLOTS];
} Row;

typedef ARRAY(Row) Rows;

/* What messages call some types. */
typedef struct Description {
    const char *patterns; /* as word_matches takes them */
    Text text;
} Description;

typedef struct Compiler {
    Arena *arena;
    const char *path; /* the place being read */
    unsigned line;
    unsigned mistakes;
    bool is_included;
    unsigned extension; /* the feature that the rows of this file need */

    Text name;
    Text header;
    Layout form_layout;
    Layout alias_layout;
    const Field *literal;
    const Field *rivalry;
    ARRAY(const Field *) key;
    ARRAY(const Field *) sifted;
    size_t sifted_values;
    ARRAY(uint64_t) shapes; /* the classes of each, but for ANY_SHAPE */
    Map words;              /* to Text: the words that each stands for */
    Map types;              /* to Slot, whose `file` is an index into `files` */
    ARRAY(Description) descriptions;
    Vocabulary classes;
    Vocabulary places;
    Vocabulary operations;
    Vocabulary codecs;
    Text modifiers; /* the letters of patterns that belong to no operand */
    Vocabulary flags;
    Vocabulary features;
    Vocabulary files;
    Vocabulary register_names;
    ARRAY(Register) registers;
    Vocabulary keyword_groups;
    Vocabulary keyword_names;
    ARRAY(Keyword) keywords;
    Vocabulary mnemonics;
    ARRAY(Rows) rows; /* by mnemonic */
    Vocabulary alias_names;
    ARRAY(Spelling) aliases;

    Buffer text; /* every string, each ending in a zero byte */
    Map text_offsets;
} Compiler;

/* words.c */

/* Reports a mistake at the line being read. Returns false. */
bool mistake(Compiler *compiler, const char *format, ...) PRINTF_LIKE(2);

/* Takes the next blank-separated word; empty at the end. */
Text take_word(Text *rest);
bool has_character(Text text, char c);
bool read_number(Compiler *compiler, Text text, uint64_t limit, uint64_t *value);
bool read_byte(Compiler *compiler, Text text, uint8_t *value);

int vocabulary_find(const Vocabulary *vocabulary, Text name);
unsigned vocabulary_add(Arena *arena, Vocabulary *vocabulary, Text name);

/* Reports an unknown name as an unknown `what`. */
bool look_up(Compiler *compiler, const Vocabulary *vocabulary, const char *what, Text name,
             unsigned *number);

const Field *find_field(const Layout *layout, Text name);
uint64_t field_value(const Field *field, uint64_t word);
bool set_field(Compiler *compiler, const Field *field, Text value, uint64_t *word);

/* Where a string is in Compiler.text, adding it if it is new. */
uint16_t intern(Compiler *compiler, Text text);

/* declarations.c */

bool read_table_file(Compiler *compiler, const char *path);

/* rows.c */

bool read_row(Compiler *compiler, Text line);

/* Copies the slots of the operands that are written out, and returns their number. */
size_t explicit_slots(const Row *row, Slot *slots);

/* Copies a named register into a slot. False if there is none of that name. */
bool set_slot_register(const Compiler *compiler, Text name, Slot *slot);

/* patterns.c */

typedef struct Pattern {
    uint32_t letters[INT8_MAX + 1]; /* for each character, the bits where it stands */
    uint32_t taken;                 /* by operands */
    unsigned length;                /* zero if the row has no pattern */
} Pattern;

/* Takes the pattern, if there is one, out of a row's encoding. */
bool take_pattern(Compiler *compiler, Text *column, Pattern *pattern);
bool fix_letter(Compiler *compiler, Pattern *pattern, char letter, Text value);

/* Gives a slot the fields of its letters. */
bool take_fields(Compiler *compiler, Pattern *pattern, Text letters, Slot *slot);
bool finish_pattern(Compiler *compiler, const Pattern *pattern, Form *form);

/* sieves.c */

/* Writes the array `sieves`, and returns the index of each mnemonic's. */
const size_t *write_sieves(Compiler *compiler, FILE *file);
void write_sieve_readers(const Compiler *compiler, FILE *file);

/* The initialiser of Table.shapes. */
const char *list_shapes(const Compiler *compiler);

/* names.c */

/* Returns the initialiser of a Names. */
const char *write_names(Compiler *compiler, FILE *file, const char *label,
                        const Vocabulary *vocabulary);

/* Writes the array `short_registers`, and returns its multiplier. */
uint32_t write_short_registers(Compiler *compiler, FILE *file);

/* output.c */

/* The C name of a register file. */
const char *file_name(Compiler *compiler, unsigned file);

void write_header(Compiler *compiler, FILE *file);
void write_source(Compiler *compiler, FILE *file);

#endif
