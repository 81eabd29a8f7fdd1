/* What unwinders and debuggers assume about an instruction set. */
#ifndef INLAY_ISA_UNWINDING_H
#define INLAY_ISA_UNWINDING_H

#include "isa/target.h"

enum {
    NO_DWARF_NUMBER = -1
};

/* The state on entry to any function. */
typedef struct EntryFrame {
    unsigned return_column; /* DWARF's number for the return address */
    unsigned pushed;        /* the size of a return address that the call pushed, or zero */
} EntryFrame;

typedef struct Unwinding {
    EntryFrame (*entry)(const Target *target);

    /* NO_DWARF_NUMBER if unwinders do not know the register. */
    int (*dwarf_number)(const Target *target, Register reg);
} Unwinding;

#endif
