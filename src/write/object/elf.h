/* What the files that write ELF share. */
#ifndef INLAY_WRITE_OBJECT_ELF_H
#define INLAY_WRITE_OBJECT_ELF_H

#include "isa/elf_rules.h"
#include "write/object/directives.h"

typedef enum ElfSectionType {
    ELF_PROGRAM_BITS = 1,
    ELF_SYMBOLS = 2,
    ELF_STRINGS = 3,
    ELF_RELOCATIONS_WITH_ADDENDS = 4,
    ELF_RELOCATIONS = 9,
    ELF_UNWIND_INDEX = 0x70000001,
    ELF_ATTRIBUTES = 0x70000003,
} ElfSectionType;

enum {
    ELF_ALLOCATED = 0x2,
    ELF_EXECUTABLE = 0x4,
    ELF_INFO_IS_SECTION = 0x40,
    ELF_ORDERED_AS_LINK = 0x80,
};

/* What a section's header has beyond its ObjectSection. */
typedef struct ElfSection {
    ObjectSection *contents;
    ElfSectionType type;
    const ObjectSection *link;
    uint32_t info;
    uint32_t entry_size;
} ElfSection;

typedef struct ElfFile {
    Object *object;
    ARRAY(ElfSection) sections; /* without the null one that starts the file's table */
} ElfFile;

static inline const ElfRules *elf_rules(const Object *object)
{
    return object->rules->details;
}

/* elf.c */

/* Adds a section. The result is valid until the next. */
ElfSection *add_elf_section(ElfFile *file, const char *name, ElfSectionType type, uint32_t flags,
                            uint64_t alignment);

bool has_tagged_address(const Object *object, const ObjectFunction *function);

/* elf_symbols.c */

/* Numbers the symbols and writes their table. Returns the number of the first global one. */
uint32_t write_elf_symbols(Object *object, Buffer *table, Buffer *names);

/* elf_index.c */

void add_unwind_index(ElfFile *file, const ObjectSection *code);

/* From `.fnstart` to `.fnend`. */
Annotations unwind_index_annotations(const Object *object);

/* elf_directives.c */

bool write_elf_directives(Object *object, DirectiveLines *lines);

#endif
