/* The relocations of COFF and Mach-O that differ between instruction sets only in their numbers. */
#include "isa/system_formats.h"

#include "base/binary.h"

#define PLACEHOLDER "inlay.symbol"

enum {
    SHORT_FIELD = 4,
    LONG_FIELD = 8,
};

const char *add_field(const Relocation *relocation, NativeRelocation native, int64_t addend,
                      uint8_t *bytes, NativeRelocations *natives)
{
    if (!fits_signed(addend, 8 * native.size))
        return "the offset from the symbol does not fit in the field";
    store_integer(bytes + relocation->fixup.offset, (uint64_t)addend, native.size);
    native.offset = relocation->offset + relocation->fixup.offset;
    add_native(natives, native);
    return NULL;
}

const char *relocate_coff_data(const CoffDataTypes *types, const Relocation *relocation,
                               uint8_t size, uint8_t *bytes, NativeRelocations *natives)
{
    NativeRelocation native = {.type = types->address_32, .name = ".long", .size = size};
    uint64_t addend = (uint64_t)relocation->addend;
    Text specifier = relocation->specifier;
    if (relocation->is_difference || relocation->fixup.is_relative) {
        /* The linker measures from the end of the field. */
        native.type = types->relative;
        native.is_relative = true;
        addend += relocation->fixup.offset + size;
    } else if (text_is_any_case(specifier, "imgrel")) {
        native = (NativeRelocation){.type = types->image_relative, .name = ".rva", .size = size};
        specifier.length = 0;
    } else if (text_is_any_case(specifier, "secrel32")) {
        native.type = types->section_relative;
        native.name = ".secrel32";
        specifier.length = 0;
    } else if (size == LONG_FIELD && types->address_64) {
        native = (NativeRelocation){.type = types->address_64, .name = ".quad", .size = size};
    }
    if (specifier.length && !text_is_any_case(specifier, "plt"))
        return "the format has no such relocation";
    if (size != (native.type == types->address_64 ? LONG_FIELD : SHORT_FIELD))
        return "the format has no relocation for a field of this size";
    return add_field(relocation, native, (int64_t)addend, bytes, natives);
}

const char *relocate_macho_data(uint8_t subtractor, const Relocation *relocation, uint8_t size,
                                uint8_t *bytes, NativeRelocations *natives)
{
    NativeRelocation native = {.name = size == LONG_FIELD ? ".quad" : ".long", .size = size};
    if (relocation->specifier.length)
        return "the format has no such relocation";
    if (size != LONG_FIELD && !relocation->is_difference)
        return "an address takes 64 bits; reach it relative to the instruction";
    if (size != LONG_FIELD && size != SHORT_FIELD)
        return "the format has no relocation for a field of this size";
    if (relocation->is_difference)
        add_native(natives,
                   (NativeRelocation){relocation->offset + relocation->fixup.offset, subtractor,
                                      .size = size, .names_instruction = true});
    native.type = MACHO_UNSIGNED;
    return add_field(relocation, native, relocation->addend, bytes, natives);
}

Operand *symbolic_operand(Instruction *instruction)
{
    Operand *found = NULL;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        if (!instruction->operands[i].value.term)
            continue;
        if (found)
            return NULL;
        found = &instruction->operands[i];
    }
    return found;
}

const char *print_with_value(Arena *arena, const Isa *isa, const Mode *mode,
                             Instruction *instruction, Operand *operand, const char *text,
                             int64_t addend)
{
    Symbol *placeholder = NEW(arena, Symbol);
    placeholder->name = text_of(PLACEHOLDER);
    operand->value = expression_of_symbol(arena, placeholder);
    Buffer printed = {.arena = arena};
    isa->print(mode, instruction, &printed);
    const char *before = buffer_text(&printed).start;
    const char *at = strstr(before, PLACEHOLDER);
    Buffer line = {.arena = arena};
    buffer_format(&line, "%.*s%s", (int)(at - before), before, text);
    if (addend)
        number_print(addend, "+", &line);
    buffer_add(&line, text_of(at + strlen(PLACEHOLDER)));
    return buffer_text(&line).start;
}
