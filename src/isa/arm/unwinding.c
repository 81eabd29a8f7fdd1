/* DWARF's numbers for the registers of 32-bit Arm. */
#include "isa/arm/arm.h"

enum {
    FIRST_D_COLUMN = 256
};

static EntryFrame entry(const Target *target)
{
    (void)target;
    return (EntryFrame){.return_column = ARM_LR};
}

static int dwarf_number(const Target *target, Register reg)
{
    (void)target;
    if (reg.file == ARM_VECTOR && reg.size == ARM_D_SIZE)
        return FIRST_D_COLUMN + (reg.number * ARM_Q_SIZE + reg.offset) / ARM_D_SIZE;
    return reg.file == ARM_CORE ? reg.number : NO_DWARF_NUMBER;
}

const Unwinding arm_unwinding = {.entry = entry, .dwarf_number = dwarf_number};
