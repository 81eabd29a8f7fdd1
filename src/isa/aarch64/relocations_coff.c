/* AArch64's relocations in COFF. An instruction keeps its addend in its own field. */
#include "isa/aarch64/references.h"
#include "isa/aarch64/unwind_windows.h"

enum {
    MACHINE_ARM64 = 0xaa64,
    IMAGE_RELATIVE = 2,
    PAGEOFFSET_12L = 7,
};

static const CoffDataTypes data_types = {.address_64 = 14,
                                         .address_32 = 1,
                                         .image_relative = IMAGE_RELATIVE,
                                         .section_relative = 8,
                                         .relative = 17};

static const uint8_t field_types[FIELD_COUNT] = {
    [FIELD_BRANCH_26] = 3,
    [FIELD_BRANCH_19] = 15,
    [FIELD_BRANCH_14] = 16,
    [FIELD_ADR] = 5,
    [FIELD_PAGE] = 4,
    [FIELD_ADDEND] = 6,
    [FIELD_SCALED_OFFSET] = PAGEOFFSET_12L,
};

static bool is_indirect(const Relocation *relocation)
{
    return !relocation->data_size && aarch64_reference(relocation).route == ROUTE_TABLE;
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    (void)target;
    if (relocation->data_size)
        return relocate_coff_data(&data_types, relocation, relocation->data_size, bytes, natives);
    SymbolReference reference = aarch64_reference(relocation);
    if (reference.route > ROUTE_TABLE)
        return "the format has no such relocation";
    Field field = reference.field;
    int64_t addend = relocation->addend;
    if (addend && (field < FIELD_ADR || reference.route == ROUTE_TABLE))
        return "this relocation takes no offset from the symbol";
    uint32_t word = load_word(bytes);
    if (field == FIELD_ADDEND) {
        field = word & BIT(LOAD_STORE_BIT) ? FIELD_SCALED_OFFSET : FIELD_ADDEND;
        addend &= (int64_t)low_bits(ADDEND_BITS);
    }
    /* Even a page's addend is in bytes. */
    if (!aarch64_fill(field == FIELD_PAGE ? FIELD_ADR : field, addend, &word))
        return "the offset from the symbol does not fit in the field";
    store_word(bytes, word);
    add_native(natives, (NativeRelocation){relocation->offset, .type = field_types[field]});
    return NULL;
}

/* A section's symbol would need an addend, for which there is little room. */
static bool keeps_label(const Relocation *relocation)
{
    return !relocation->data_size;
}

static const char *spell(Arena *arena, const Relocation *relocation, const Instruction *instruction,
                         uint64_t size, const char *symbol)
{
    (void)size;
    if (aarch64_reference(relocation).field == FIELD_ADDEND)
        symbol = format_text(arena, ":lo12:%s", symbol);
    return aarch64_spell(arena, relocation, instruction, symbol);
}

static uint32_t machine(const Target *target)
{
    (void)target;
    return MACHINE_ARM64;
}

static const CoffRules details = {IMAGE_RELATIVE, spell, is_indirect, aarch64_unwind_windows};

const FormatRules aarch64_coff_rules = {
    .relocate = relocate, .keeps_label = keeps_label, .machine = machine, .details = &details};
