/* What the formats share in writing a function as directives. The Object has one function, at the
 * start of its one section. */
#ifndef INLAY_WRITE_OBJECT_DIRECTIVES_H
#define INLAY_WRITE_OBJECT_DIRECTIVES_H

#include "write/object/layout.h"

/* A line that goes before the instruction at `offset`, or after the last. */
typedef struct Annotation {
    uint64_t offset;
    const char *line;
} Annotation;

typedef ARRAY(Annotation) Annotations;

/* Adds lines for an item that has `count` relocations, and returns whether those lines give its
 * bytes as well. If not, the bytes follow. */
typedef bool RelocationWriter(Object *object, const Item *item, const ObjectRelocation *relocations,
                              size_t count, DirectiveLines *lines);

/* In quotes if it needs them. */
const char *quoted_name(const Object *object, const char *name);

/* A symbol's quoted_name, and the addend if there is one. */
const char *symbol_expression(const Object *object, const ObjectSymbol *symbol, int64_t addend);

/* `size` bytes of the function, from `offset`, as data. */
void add_byte_directives(const Object *object, uint64_t offset, uint64_t size,
                         DirectiveLines *lines);

/* The `.cfi` lines that go between `.cfi_startproc` and `.cfi_endproc`. */
Annotations frame_annotations(const Object *object);

/* Adds lines that put the assembler in the function's first mode, and lines that undo that. */
void add_mode_directives(const Object *object, DirectiveLines *before, DirectiveLines *after);

/* All that follows the function's own label: its bytes, the labels that relocations name, and the
 * annotations, which are in order. */
void add_body_directives(Object *object, const Annotations *annotations,
                         RelocationWriter *write_relocations, DirectiveLines *lines);

#endif
