/* Turns assembler text into sections of bytes and, on request, a list of what made them. */
#ifndef INLAY_ASSEMBLE_ASSEMBLY_H
#define INLAY_ASSEMBLE_ASSEMBLY_H

#include "isa/relocations.h"

typedef enum ItemKind {
    ITEM_INSTRUCTION,
    ITEM_DATA,    /* one value or string of a data directive, a fill, or a lone prefix */
    ITEM_PADDING, /* from alignment or `.nops` */
} ItemKind;

typedef struct Item {
    ItemKind kind;
    bool is_code;    /* an instruction, also if given by number, or no-ops that follow one */
    uint64_t offset; /* in its section, after layout */
    uint64_t size;
    Span span; /* the whole instruction, or the one value */
    Mode mode; /* as it was before the item */
    Instruction *instruction;
    Expression value; /* of integer data */
    Span statement;   /* the whole instruction or directive */
} Item;

/* In a fragment each subsection is a section of its own, as control does not run from one into the
 * next. Otherwise the subsections of a name are joined in its first section, and the rest are
 * empty. */
typedef struct Section {
    Text name;
    int64_t subsection;
    bool is_code;
    bool is_loaded;   /* not debugging data, which has no address */
    uint64_t address; /* from AssemblyOptions.origin; zero in a fragment */
    const uint8_t *bytes;
    uint64_t size;
    uint64_t alignment;            /* that its contents ask for */
    ARRAY(Item) items;             /* in order; none is empty */
    ARRAY(Relocation) relocations; /* in order, if they are kept */
    ARRAY(uint64_t) label_offsets; /* in order, if items are kept */
} Section;

/* What a `.warning` or a `.print` said. */
typedef struct Remark {
    bool is_warning;
    Span span;
    const char *message;
} Remark;

typedef struct Assembly {
    ARRAY(Section) sections; /* indexed by Anchor.section; the text starts in the first */
    Symbols symbols;
    Mode final_mode;
    ARRAY(Remark) remarks;
} Assembly;

typedef struct AssemblyOptions {
    bool keeps_items;
    /* The text is part of a larger file, as an asm template is: undefined symbols and numeric
     * labels, and references between sections, are left as zeros and are no mistake. Otherwise the
     * sections are laid out one after another from `origin`, and every symbol must resolve. */
    bool is_fragment;
    /* In a fragment, with keeps_items: what is left as zeros is listed, what no linker could fill
     * is a mistake, and waiting literals go at the end. */
    bool keeps_relocations;
    /* Text to read first, only for its macros and equates; its mistakes are not reported. */
    const Passage *prelude;
    /* Text to read after, with no construct open between the two. With this, the text itself needs
     * no zeros after it, but only a newline and then SHORT_LINE_SIZE bytes of anything. */
    const Passage *sequel;
    uint64_t origin;
    /* If not NULL, is told now and then how much of the text has been read. */
    void (*has_read)(Text so_far);
} AssemblyOptions;

/* Input past one of these is refused as DIAGNOSTIC_UNSUPPORTED. */
enum {
    NESTING_LIMIT = 200,             /* macros and repeats within one another */
    REPEAT_LIMIT = 1 << 20,          /* the count of one `.rept` */
    PARAMETER_LIMIT = 256,           /* of one macro */
    EXPANSION_LIMIT = 1 << 25,       /* bytes of text that macros and repeats make, in all */
    OUTPUT_LIMIT = 1 << 28,          /* bytes that fills, alignment and `.org` make, in all */
    FRAGMENT_OUTPUT_LIMIT = 1 << 24, /* the same in a fragment */
    ITEM_LIMIT = 1 << 21,            /* with keeps_items */
    FRAGMENT_ITEM_LIMIT = 1 << 17,   /* the same in a fragment */
    SUBSECTION_LIMIT = 8192,         /* the highest number of one */
    POOL_LIMIT = 1024,               /* literals in one pool */
    LAYOUT_PASS_LIMIT = 1000,
    DIAGNOSTIC_LIMIT = 10000, /* reading stops after this many */
};

/* Reports every mistake that it can find, in source order. False if there was one that is not
 * merely doubtful. */
bool assemble(Sources *sources, const Passage *passage, const Target *target,
              const AssemblyOptions *options, Diagnostics *diagnostics, Assembly *assembly);

#endif
