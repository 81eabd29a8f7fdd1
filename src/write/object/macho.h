/* What Mach-O's object files and its directives share. */
#ifndef INLAY_WRITE_OBJECT_MACHO_H
#define INLAY_WRITE_OBJECT_MACHO_H

#include "isa/system_formats.h"
#include "write/object/layout.h"

enum {
    MACHO_WORD = 4,
    MACHO_ADDRESS = 8,
    MACHO_NAME_SIZE = 16,
};

typedef struct MachoSectionName {
    Text segment;
    Text section;
} MachoSectionName;

static inline const MachoRules *macho_rules(const Object *object)
{
    return object->rules->details;
}

/* Reads "SEGMENT,SECTION". What may follow those, a type and attributes, is left out. */
MachoSectionName macho_section_name(const ObjectSection *section);

/* False, with diagnostics, if a function's section or alignment is not one that the format has. */
bool macho_accept_functions(const Object *object);

/* Gives the sections of code their flags, and adds those for unwinding. */
void macho_complete_sections(Object *object);

/* Sections lie one after another from address zero. NULL stands for the end. */
uint64_t macho_section_address(const Object *object, const ObjectSection *wanted);
uint64_t macho_symbol_address(const Object *object, const ObjectSymbol *symbol);

bool macho_write_directives(Object *object, DirectiveLines *lines);

#endif
