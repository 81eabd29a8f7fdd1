/* DWARF's numbers for the registers of AArch64. */
#include "isa/aarch64/aarch64.h"

enum {
    FIRST_VECTOR_COLUMN = 64
};

static EntryFrame entry(const Target *target)
{
    (void)target;
    return (EntryFrame){.return_column = AARCH64_LR};
}

static int dwarf_number(const Target *target, Register reg)
{
    (void)target;
    if (reg.file == AARCH64_VECTOR)
        return FIRST_VECTOR_COLUMN + reg.number;
    return reg.file == AARCH64_GENERAL ? reg.number : NO_DWARF_NUMBER;
}

const Unwinding aarch64_unwinding = {.entry = entry, .dwarf_number = dwarf_number};
