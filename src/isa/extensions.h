/* Extensions by the names that compilers' flags give them, and what they mean to a table. */
#ifndef INLAY_ISA_EXTENSIONS_H
#define INLAY_ISA_EXTENSIONS_H

#include "isa/table.h"

/* Isa.extensions ends with a row that has no name. A row stands after those that it implies. */
typedef struct ExtensionRow {
    const char *name;
    const char *condition; /* for #if: the build has it */
    /* Beyond the table's feature of the same name: other rows and features, with blanks between. */
    const char *implies;
} ExtensionRow;

/* NULL if there is none. */
const ExtensionRow *extension_named(const Isa *isa, Text name);

/* Adds all that these rows and features, with blanks between, bring. */
void extensions_add(const Isa *isa, const char *names, FeatureSet *features);

/* The first row that brings one of the table's features, or else the feature's own name. */
const char *extension_with_feature(const Isa *isa, unsigned feature);

/* The extension, as an arm names it, that an encoded instruction needs beyond `features`; NULL if
 * there is none. */
const char *extension_missing(const Isa *isa, const Instruction *instruction,
                              const FeatureSet *features);

#endif
