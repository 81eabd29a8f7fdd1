/* What the instruction sets share in choosing an ELF relocation. */
#include "isa/elf_rules.h"

#include "base/binary.h"

const char *add_elf_relocation(const ElfType *types, unsigned field, Text specifier,
                               NativeRelocation model, NativeRelocations *natives)
{
    bool is_known = false;
    for (const ElfType *type = types; type->name; type++) {
        if (!text_is_any_case(specifier, type->specifier))
            continue;
        is_known = true;
        if (type->field != field)
            continue;
        model.type = type->number;
        model.name = type->name;
        model.is_thread_local = type->is_thread_local;
        add_native(natives, model);
        return NULL;
    }
    if (!specifier.length)
        return "no relocation fills a field of this kind";
    return is_known ? "that relocation does not fill a field of this kind"
                    : "inlay knows no relocation of that name for this target";
}

const char *store_addend(uint8_t *bytes, int64_t addend, size_t size)
{
    unsigned bits = 8 * (unsigned)size;
    store_integer(bytes, (uint64_t)addend, size);
    return fits_signed(addend, bits) || fits_unsigned(addend, bits)
               ? NULL
               : "the offset does not fit in the field";
}

bool names_offset_table(const Relocation *relocation)
{
    return !relocation->specifier.length &&
           text_is(relocation->symbol->name, "_GLOBAL_OFFSET_TABLE_");
}
