/* What an instruction asks of a symbol, whether it is spelled as in ELF (`:got_lo12:x`) or as Apple
 * does (`x@GOTPAGEOFF`). COFF and Mach-O take both. */
#ifndef INLAY_ISA_AARCH64_REFERENCES_H
#define INLAY_ISA_AARCH64_REFERENCES_H

#include "isa/aarch64/fixups.h"
#include "isa/system_formats.h"

typedef enum Route {
    ROUTE_DIRECT,
    ROUTE_TABLE,  /* to its entry in the global offset table */
    ROUTE_THREAD, /* to Apple's descriptor of a thread-local variable */
    ROUTE_UNKNOWN,
} Route;

typedef struct SymbolReference {
    Route route;
    Field field; /* a relative one, or FIELD_ADDEND for the place within a page */
} SymbolReference;

SymbolReference aarch64_reference(const Relocation *relocation);

/* An InstructionSpeller, once `symbol` has the format's own operator. */
const char *aarch64_spell(Arena *arena, const Relocation *relocation,
                          const Instruction *instruction, const char *symbol);

#endif
