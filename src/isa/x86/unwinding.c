/* DWARF's numbers for the registers of x86-64 and of i386. */
#include "isa/x86/forms.h"

enum {
    RETURN_COLUMN_64 = 16,
    RETURN_COLUMN_32 = 8,
};

static EntryFrame entry(const Target *target)
{
    return (EntryFrame){is_long_mode(&target->mode) ? RETURN_COLUMN_64 : RETURN_COLUMN_32,
                        target->mode.address_size};
}

/* System V preserves no vector register, so its unwinders have no place for one. */
static int dwarf_number(const Target *target, Register reg)
{
    static const uint8_t first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5};
    if (reg.file != X86_GENERAL)
        return NO_DWARF_NUMBER;
    bool is_reordered = is_long_mode(&target->mode) && reg.number < COUNT_OF(first_eight);
    return is_reordered ? first_eight[reg.number] : reg.number;
}

const Unwinding x86_unwinding = {.entry = entry, .dwarf_number = dwarf_number};
