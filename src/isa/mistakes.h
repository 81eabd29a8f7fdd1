/* What every instruction set says about a line that it cannot assemble. */
#ifndef INLAY_ISA_MISTAKES_H
#define INLAY_ISA_MISTAKES_H

#include "isa/table.h"

/* Instructions that are recognised but have no rows. Isa.unsupported ends with an empty one. */
typedef struct Unsupported {
    const char *extension;
    const char *mnemonics; /* with blanks between; one that ends in `*` is how some start */
} Unsupported;

/* Reports a name that is no mnemonic, with the extension or the other instruction sets that have it
 * and the nearest name. `stem` is the name without its qualifiers. Returns false. */
bool refuse_unknown_instruction(const Isa *isa, Scanner *scanner, Text name, Text stem);

/* "; did you mean 'x'?" if an operand is an undefined symbol that looks like a register or a
 * keyword; otherwise empty. */
const char *suggest_operand(Arena *arena, const Table *table, const Instruction *instruction);

/* ": it can be from -8 to 8", as far as trying values shows; empty if it shows nothing. */
const char *probe_range(Arena *arena, bool (*accepts)(void *context, int64_t value), void *context);

#endif
