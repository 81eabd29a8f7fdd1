/* Makes every choice that a GNU statement leaves to its compiler, and repairs its contract where
 * the instructions do more than it says. */
#ifndef INLAY_READ_LOWERING_LOWERING_H
#define INLAY_READ_LOWERING_LOWERING_H

#include "contract/lowered.h"
#include "read/gnu/check.h"

typedef enum Manner {
    MANNER_GCC,   /* prefers a register; lets memory accesses cross a volatile statement */
    MANNER_CLANG, /* prefers memory; does not */
} Manner;

typedef struct Lowering {
    Lowered lowered;
    const Statement *statement;
    const GnuReading *checked; /* holds the findings; NULL if there is no contract */
    /* It is refused as it takes a register from earlier code, which must then stay too. */
    bool inherits_register;
} Lowering;

/* `number` is what `%=` stands for. The statement must last as long as the result. */
Lowering *lower_statement(Arena *arena, const Statement *statement, Manner manner, const char *name,
                          size_t number);

#endif
