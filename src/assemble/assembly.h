/* Turns assembler text into sections of bytes and, on request, a list of what made them. */
#ifndef INLAY_ASSEMBLE_ASSEMBLY_H
#define INLAY_ASSEMBLE_ASSEMBLY_H

#include "isa/target.h"

typedef enum ItemKind {
    ITEM_INSTRUCTION,
    ITEM_DATA,    /* one value or string of a data directive, a fill, or a lone prefix */
    ITEM_PADDING, /* from alignment or `.nops` */
} ItemKind;

typedef struct Item {
    ItemKind kind;
    uint64_t offset; /* in its section, after layout */
    uint64_t size;
    Span span; /* the whole instruction, or the one value */
    Mode mode; /* as it was before the item */
    Instruction *instruction;
    Expression value; /* of integer data */
} Item;

/* Each subsection is a section of its own, as control does not run from one into the next. */
typedef struct Section {
    Text name;
    int64_t subsection;
    bool is_code;
    const uint8_t *bytes;
    uint64_t size;
    ARRAY(Item) items; /* in order; none is empty */
} Section;

typedef struct Assembly {
    ARRAY(Section) sections; /* indexed by Anchor.section; the text starts in the first */
    Symbols symbols;
    Mode final_mode;
} Assembly;

typedef struct AssemblyOptions {
    bool keeps_items;
    /* The text is part of a larger file, as an asm template is: undefined symbols and numeric
     * labels, and references between sections, are left as zeros and are no mistake. Otherwise the
     * sections are laid out one after another from address zero, and every symbol must resolve. */
    bool is_fragment;
    /* Text to read first, only for its macros and equates; its mistakes are not reported. */
    const Passage *prelude;
} AssemblyOptions;

/* Reports every mistake that it can find. False if there was one that is not merely doubtful. */
bool assemble(Sources *sources, const Passage *passage, const Target *target,
              const AssemblyOptions *options, Diagnostics *diagnostics, Assembly *assembly);

#endif
