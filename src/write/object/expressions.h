/* Relocations as expressions in data directives and instructions, for the assemblers of COFF and
 * Mach-O, which have no usable `.reloc`. */
#ifndef INLAY_WRITE_OBJECT_EXPRESSIONS_H
#define INLAY_WRITE_OBJECT_EXPRESSIONS_H

#include "isa/system_formats.h"
#include "write/object/directives.h"

/* Gives the whole item, as a RelocationWriter may. Adds a diagnostic if it cannot. */
void add_relocated_item(Object *object, InstructionSpeller *spell, const Item *item,
                        const ObjectRelocation *relocations, size_t count, DirectiveLines *lines);

#endif
