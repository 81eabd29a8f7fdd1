/* DWARF's numbers for the registers of RISC-V. */
#include "isa/riscv/riscv.h"

static EntryFrame entry(const Target *target)
{
    (void)target;
    return (EntryFrame){.return_column = RISCV_RA};
}

static int dwarf_number(const Target *target, Register reg)
{
    (void)target;
    if (reg.file == RISCV_FLOAT)
        return RISCV_REGISTER_COUNT + reg.number;
    return reg.file == RISCV_GENERAL ? reg.number : NO_DWARF_NUMBER;
}

const Unwinding riscv_unwinding = {.entry = entry, .dwarf_number = dwarf_number};
