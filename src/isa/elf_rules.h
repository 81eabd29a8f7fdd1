/* What a processor's supplement to ELF settles: FormatRules.details for FORMAT_ELF. */
#ifndef INLAY_ISA_ELF_RULES_H
#define INLAY_ISA_ELF_RULES_H

#include "isa/relocations.h"

/* Every function may be NULL, for none. */
typedef struct ElfRules {
    bool (*has_addends_in_place)(const Target *target); /* REL rather than RELA */
    uint32_t (*flags)(const Target *target);

    /* The build attributes of the whole file. */
    const char *attribute_section;
    const char *attribute_vendor;
    void (*add_attributes)(const Target *target, Buffer *attributes);

    /* The name of the symbol that starts a run of instructions. */
    const char *(*mapping_symbol)(const Mode *mode);

    /* Whether a function that starts in this mode has the low bit of its address set. */
    bool (*is_tagged)(const Mode *mode);
    const char *tagging_directive;

    /* What GNU as calls a relocation, where it has kept older names. */
    const char *(*gnu_name)(const char *name);

    /* In `.reloc`, older Clang replaces a local symbol by its section. That loses the offset where
     * addends are in place, and names the wrong entry of the global offset table. A suffix on the
     * symbol prevents it; failing that, `spell` gives the instruction as text, or NULL where
     * `.reloc` will do. */
    const char *pinning_suffix;
    const char *(*spell)(Arena *arena, uint32_t type, const uint8_t *bytes, const char *symbol);

    bool has_unwind_index; /* exceptions use the tables of Arm's EHABI, not .eh_frame */
} ElfRules;

/* One row of an instruction set's list of relocation types. */
typedef struct ElfType {
    const char *specifier; /* in lower case; empty for none */
    unsigned field;        /* the instruction set's own */
    const char *name;
    uint32_t number;
    bool is_thread_local;
} ElfType;

/* Adds the type that `types`, which ends with zeros, has for the field and the specifier. Returns
 * as FormatRules.relocate does. */
const char *add_elf_relocation(const ElfType *types, unsigned field, Text specifier,
                               NativeRelocation model, NativeRelocations *natives);

/* Puts an addend in a field of whole bytes, where it may be signed or not. Returns the same. */
const char *store_addend(uint8_t *bytes, int64_t addend, size_t size);

/* Whether it names the start of the global offset table. */
bool names_offset_table(const Relocation *relocation);

#endif
