/* Fields that only a linker can fill in, and how an instruction set states them in each format of
 * object file. Isa.formats holds the rules, which are in its files relocations_FORMAT.c. */
#ifndef INLAY_ISA_RELOCATIONS_H
#define INLAY_ISA_RELOCATIONS_H

#include "isa/target.h"

/* The field is to hold `symbol` plus `addend`, less the address of `offset` if the fixup is
 * relative or this is a difference. Its bytes hold no part of that. */
typedef struct Relocation {
    uint64_t offset;    /* of the instruction or the datum, in its section */
    Fixup fixup;        /* with its place in the instruction */
    uint8_t data_size;  /* of a datum; zero for an instruction */
    bool is_difference; /* a label of this section was subtracted, as in `x - .` */
    Mode mode;
    const Symbol *symbol; /* undefined, or one of the text's own labels */
    Text specifier;       /* as in `@plt` */
    int64_t addend;
} Relocation;

/* A relocation as one format has it. */
typedef struct NativeRelocation {
    uint64_t offset; /* in the section */
    uint32_t type;
    const char *name; /* of the type, as `.reloc` takes it */
    int64_t addend;   /* what is not in the bytes */
    uint8_t size;     /* of the field, for a format that records it */
    bool is_relative; /* likewise */
    bool is_thread_local;
    bool names_instruction; /* its symbol is a label at Relocation.offset, not Relocation.symbol */
} NativeRelocation;

enum {
    MAX_NATIVE_RELOCATIONS = 2
};

typedef struct NativeRelocations {
    NativeRelocation items[MAX_NATIVE_RELOCATIONS];
    size_t count;
} NativeRelocations;

typedef struct FormatRules {
    /* Adds to `natives`, and puts the addend in `bytes`, which are those of the instruction or the
     * datum, if the format keeps it there. Returns NULL, or why the format cannot express it. */
    const char *(*relocate)(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives);

    /* Whether a label needs a symbol of its own here. If not, or if this is NULL, `relocate` is
     * given a distance from the start of the label's section. */
    bool (*keeps_label)(const Relocation *relocation);

    /* The number that the file's header has for the processor. */
    uint32_t (*machine)(const Target *target);

    const void *details; /* the format's own, such as ElfRules */
} FormatRules;

static inline void add_native(NativeRelocations *natives, NativeRelocation native)
{
    natives->items[natives->count++] = native;
}

#endif
