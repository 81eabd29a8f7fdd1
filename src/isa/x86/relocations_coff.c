/* x86's relocations in COFF. Every field is like a datum, and keeps its own addend. */
#include "isa/x86/forms.h"
#include "isa/x86/unwind_windows.h"

enum {
    MACHINE_I386 = 0x14c,
    MACHINE_AMD64 = 0x8664,
    AMD64_IMAGE_RELATIVE = 3,
};

static const CoffDataTypes amd64_types = {.address_64 = 1,
                                          .address_32 = 2,
                                          .image_relative = AMD64_IMAGE_RELATIVE,
                                          .section_relative = 11,
                                          .relative = 4};

static const CoffDataTypes i386_types = {
    .address_32 = 6, .image_relative = 7, .section_relative = 11, .relative = 20};

static bool is_indirect(const Relocation *relocation)
{
    return relocation->fixup.is_relative && text_is_any_case(relocation->specifier, "gotpcrel");
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    Relocation direct = *relocation;
    if (is_indirect(relocation))
        direct.specifier.length = 0;
    uint8_t size = direct.data_size ? direct.data_size : direct.fixup.kind & ~FIXUP_SIGNED;
    return relocate_coff_data(is_long_mode(&target->mode) ? &amd64_types : &i386_types, &direct,
                              size, bytes, natives);
}

static uint32_t machine(const Target *target)
{
    return is_long_mode(&target->mode) ? MACHINE_AMD64 : MACHINE_I386;
}

static const CoffRules details = {AMD64_IMAGE_RELATIVE, NULL, is_indirect, x86_unwind_windows};

const FormatRules x86_coff_rules = {
    .relocate = relocate, .keeps_label = is_indirect, .machine = machine, .details = &details};
