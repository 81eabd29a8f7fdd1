/* How to give another assembler instructions that are already encoded, so that it changes no byte
 * and still marks them as code. Isa.verbatim is NULL where `.byte` does that. */
#ifndef INLAY_ISA_VERBATIM_H
#define INLAY_ISA_VERBATIM_H

#include "isa/isa.h"

typedef struct Verbatim {
    /* Prints a line for the first instruction of `bytes`, and returns its size; zero, with nothing
     * printed, if it must be given as data. `label` is a local name that it may define. */
    size_t (*print)(const Mode *mode, const uint8_t *bytes, size_t size, const char *label,
                    Buffer *line);

    /* May be NULL. The directive that `print` relies on in this mode, or NULL. */
    const char *(*select)(const Mode *mode);

    /* Directives that save and restore what `select` changes. If they are NULL, it is put back by
     * selecting the target's own mode. */
    const char *save;
    const char *restore;
} Verbatim;

#endif
