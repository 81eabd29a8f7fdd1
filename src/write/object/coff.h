/* What COFF's object files and its directives share. */
#ifndef INLAY_WRITE_OBJECT_COFF_H
#define INLAY_WRITE_OBJECT_COFF_H

#include "isa/system_formats.h"
#include "write/object/layout.h"

enum {
    COFF_EXTERNAL = 2, /* storage classes */
    COFF_STATIC = 3,
    COFF_FUNCTION_TYPE = 0x20,
    COFF_WORD = 4,
};

/* It stands in for an entry of a global offset table. */
typedef struct CoffPointer {
    ObjectSymbol *label; /* not yet in a section */
    ObjectSymbol *target;
} CoffPointer;

typedef ARRAY(CoffPointer) CoffPointers;

static inline const CoffRules *coff_rules(const Object *object)
{
    return object->rules->details;
}

/* Sends each indirect relocation to a pointer, and lists those. */
CoffPointers coff_redirect(Object *object);

/* False, with a diagnostic, if the format cannot align the function or describe its frame. */
bool coff_describe(Object *object, const ObjectFunction *function, WindowsUnwind *unwind);

/* Format.padding: a call at the end must return to a byte that no other function has. */
uint64_t coff_padding(const Object *object, const ObjectFunction *function);

bool coff_write_directives(Object *object, DirectiveLines *lines);

#endif
