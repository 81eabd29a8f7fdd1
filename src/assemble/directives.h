/* The directives that every instruction set has. directives.c holds the table of them. */
#ifndef INLAY_ASSEMBLE_DIRECTIVES_H
#define INLAY_ASSEMBLE_DIRECTIVES_H

#include "assemble/assembler.h"

/* Reads the operands of a directive. `variant` tells apart those that share a reader. */
typedef bool DirectiveReader(Assembler *assembler, int variant);

/* What a directive does to the structure of text that is being passed over. */
typedef enum Nesting {
    NESTING_NONE,
    NESTING_IF,
    NESTING_ELSE,
    NESTING_END_IF,
    NESTING_MACRO,
    NESTING_END_MACRO,
    NESTING_REPEAT,
    NESTING_END_REPEAT,
} Nesting;

enum {
    DIRECTIVE_NAME_SIZE = 16
};

typedef struct Directive {
    char name[DIRECTIVE_NAME_SIZE];
    DirectiveReader *read;
    int variant;
    Nesting nesting;
} Directive;

/* In order of name. */
extern const Directive directives[];
extern const size_t directive_count;

/* In any letter case; NULL if there is none. */
const Directive *find_directive(Text name);

/* Reads a statement whose name, which starts with a dot, has been taken. */
bool read_directive(Assembler *assembler, Text name);

/* Passes over statements up to the `closer` that matches an `opener` which was just read, or up to
 * an `.else` or `.elseif` of the same `.if`. Takes its name, and makes it the current statement.
 * NULL if the text ends first. */
const Directive *skip_to_closer(Assembler *assembler, Nesting opener, Nesting closer);

/* literals.c */

DirectiveReader read_pool;

/* definitions.c */

/* `name .req register`; the scanner is at the directive. */
bool define_register_alias(Assembler *assembler, Text name);
DirectiveReader read_unalias;

typedef enum Equate {
    EQUATE_VARIABLE,
    EQUATE_FINAL,
    EQUATE_FORMULA,
} Equate;

/* A plain or quoted name. */
bool take_symbol_name(Assembler *assembler, Text *name);

/* The name has been taken, and so has the colon or the equals sign. */
bool define_label(Assembler *assembler, Text name, bool is_numeric, Span span);
bool define_equate(Assembler *assembler, Text name, Span span, Equate equate);
DirectiveReader read_set; /* an Equate */

/* data.c and floats.c */

/* Sizes that the target decides. */
enum {
    SIZE_OF_WORD = -1,
    SIZE_OF_ADDRESS = -2,
};

DirectiveReader read_integers; /* their size */
DirectiveReader read_wide_integers;
DirectiveReader read_leb;     /* a GapKind */
DirectiveReader read_strings; /* the size of a character; zero for bytes with no terminator */
DirectiveReader read_floats;  /* their size */

/* Reads values with commas between them, of which there may be none. */
bool read_values(Assembler *assembler, DirectiveReader *read_value, int variant);

/* fills.c */

DirectiveReader read_skip; /* the size of an element */
DirectiveReader read_fill;
DirectiveReader read_org;
DirectiveReader read_nops;
DirectiveReader read_align;
DirectiveReader read_byte_align;  /* the size of the filler */
DirectiveReader read_power_align; /* the same */

/* Fills with zeros up to a multiple of Isa.word_size. */
bool align_to_word(Assembler *assembler);

/* sections.c */

DirectiveReader read_named_section; /* .text, .data or .bss */
DirectiveReader read_section;       /* whether it pushes */
DirectiveReader read_subsection;
DirectiveReader read_previous;
DirectiveReader read_pop_section;

/* conditionals.c */

typedef enum Test {
    TEST_NONZERO,
    TEST_NEGATIVE,
    TEST_POSITIVE,
    TEST_DEFINED,
    TEST_BLANK,
    TEST_SAME_TEXT,
    TEST_SAME_STRING,
    TEST_NOT = 8, /* added to any other */
} Test;

DirectiveReader read_if;   /* a Test */
DirectiveReader read_else; /* whether it has a test */
DirectiveReader read_end_if;

/* Closes those that the text being left opened, and reports them unless it was left early. */
void close_conditions(Assembler *assembler);

/* macros.c and repeats.c */

typedef struct Macro Macro;

const Macro *find_macro(Assembler *assembler, Text name);
bool call_macro(Assembler *assembler, const Macro *macro);
DirectiveReader read_macro;
DirectiveReader read_purge_macro;
DirectiveReader read_exit_macro;
DirectiveReader read_repeat;
DirectiveReader read_repeat_for_each; /* whether it is for each character */

#endif
