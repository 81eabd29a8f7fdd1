/* What the formats of object file share: functions laid out in sections, with their symbols and
 * relocations. A format turns this into bytes, or into directives. */
#ifndef INLAY_WRITE_OBJECT_LAYOUT_H
#define INLAY_WRITE_OBJECT_LAYOUT_H

#include "write/object/object.h"

typedef enum ObjectSymbolKind {
    OBJECT_SYMBOL_SECTION,
    OBJECT_SYMBOL_LABEL, /* a place inside a function that a relocation names */
    OBJECT_SYMBOL_FUNCTION,
    OBJECT_SYMBOL_UNDEFINED,
} ObjectSymbolKind;

typedef struct ObjectSymbol {
    ObjectSymbolKind kind;
    const char *name;              /* with the format's prefix */
    struct ObjectSection *section; /* NULL if it is undefined */
    uint64_t offset;
    const ObjectFunction *function; /* that it is, or that it lies in */
    bool is_thread_local;
    uint32_t index; /* for the format to set */
} ObjectSymbol;

typedef struct ObjectRelocation {
    NativeRelocation native;
    ObjectSymbol *symbol;
    const Relocation *source; /* as the function has it; NULL if a format made this one */
} ObjectRelocation;

typedef struct ObjectSection {
    const char *name;
    Buffer bytes;
    uint64_t alignment;
    ARRAY(ObjectRelocation) relocations;
    ObjectSymbol *symbol;
    uint32_t flags; /* both for the format to set */
    uint32_t index;
} ObjectSection;

typedef struct Object {
    Arena *arena;
    Diagnostics *diagnostics;
    const Target *target;
    const struct Format *format;
    const FormatRules *rules;
    bool is_text;                    /* for directives: one function, and each label has a symbol */
    ARRAY(ObjectSection *) sections; /* at first, those with code */
    ARRAY(ObjectSymbol *) symbols;   /* of every kind */
    ARRAY(ObjectSymbol *) functions; /* in the order given */
    Map symbols_by_name;
} Object;

/* Both functions return false, with diagnostics, if the format cannot express something. */
typedef struct Format {
    const char *name;
    const char *symbol_prefix; /* before a name of C's */
    const char *label_prefix;  /* of a symbol that linkers drop */
    const char *code_section;
    bool moves_functions; /* a linker may, so a label is measured from its function */
    /* How many spare bytes must follow a function. May be NULL. */
    uint64_t (*padding)(const Object *object, const ObjectFunction *function);
    bool (*write)(Object *object, Buffer *bytes);
    bool (*write_directives)(Object *object, DirectiveLines *lines);
} Format;

extern const Format elf_format;
extern const Format coff_format;
extern const Format narrow_coff_format; /* for 32-bit Windows, and only as directives */
extern const Format macho_format;

/* The section of that name, which is added if there is none. */
ObjectSection *object_section(Object *object, const char *name);

/* Adds an empty section and its symbol. */
ObjectSection *object_add_section(Object *object, const char *name, uint64_t alignment);

/* The symbol of that name, prefix and all, which is added as undefined if there is none. */
ObjectSymbol *object_symbol(Object *object, const char *name);

/* Adds a datum of `size` bytes to a section: the address of `symbol` plus `addend`, less its own
 * if it is relative. The format must have such a relocation. */
void object_add_address(Object *object, ObjectSection *section, ObjectSymbol *symbol,
                        int64_t addend, uint8_t size, bool is_relative);

static inline const Section *function_code(const ObjectFunction *function)
{
    return function->function.assembly.sections.items;
}

const Mode *entry_mode(const Target *target, const ObjectFunction *function);

/* In bytes: what it asks for, what its body relies on, and what is usual. */
uint64_t function_alignment(const Target *target, const ObjectFunction *function);

#endif
