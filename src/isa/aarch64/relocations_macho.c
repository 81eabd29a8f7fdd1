/* AArch64's relocations in Mach-O. An instruction's addend goes in a relocation of its own. */
#include "isa/aarch64/references.h"

enum {
    SUBTRACTOR = 1,
    BRANCH26 = 2,
    PAGE21 = 3, /* after each of these three comes the type for the place within the page */
    GOT_LOAD_PAGE21 = 5,
    TLVP_LOAD_PAGE21 = 8,
    ADDEND = 10,
};

enum {
    PROCESSOR_ARM64 = 0x0100000c,
    ADDEND_RELOCATION_BITS = 24,
};

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    static const uint8_t page_types[] = {PAGE21, GOT_LOAD_PAGE21, TLVP_LOAD_PAGE21};
    (void)target;
    if (relocation->data_size)
        return relocate_macho_data(SUBTRACTOR, relocation, relocation->data_size, bytes, natives);
    SymbolReference reference = aarch64_reference(relocation);
    if (reference.route == ROUTE_UNKNOWN)
        return "the format has no such relocation";
    if (reference.field > FIELD_BRANCH_26 && reference.field < FIELD_PAGE)
        return "only 'b', 'bl', and 'adrp' with ':lo12:' reach outside the function";
    if (reference.route != ROUTE_DIRECT &&
        (relocation->addend || relocation->symbol->kind == SYMBOL_LABEL))
        return "this relocation takes no label, and no offset from the symbol";
    if (!fits_signed(relocation->addend, ADDEND_RELOCATION_BITS))
        return "the offset from the symbol does not fit in 24 bits";
    bool is_low = reference.field == FIELD_ADDEND;
    unsigned type = reference.field == FIELD_BRANCH_26 ? BRANCH26 : page_types[reference.route];
    add_native(natives,
               (NativeRelocation){relocation->offset, type + is_low, .addend = relocation->addend,
                                  .size = AARCH64_INSTRUCTION_SIZE, .is_relative = !is_low,
                                  .is_thread_local = reference.route == ROUTE_THREAD});
    return NULL;
}

static const char *spell(Arena *arena, const Relocation *relocation, const Instruction *instruction,
                         uint64_t size, const char *symbol)
{
    static const char *const routes[] = {"", "GOT", "TLVP"};
    (void)size;
    SymbolReference reference = aarch64_reference(relocation);
    if (reference.field != FIELD_BRANCH_26)
        symbol = format_text(arena, "%s@%sPAGE%s", symbol, routes[reference.route],
                             reference.field == FIELD_ADDEND ? "OFF" : "");
    return aarch64_spell(arena, relocation, instruction, symbol);
}

static uint32_t machine(const Target *target)
{
    (void)target;
    return PROCESSOR_ARM64;
}

static const MachoRules details = {.oldest_macos = 0x000b0000,
                                   .dwarf_encoding = 0x03000000,
                                   .addend = ADDEND,
                                   .relocates_frames = true,
                                   .spell = spell};

const FormatRules aarch64_macho_rules = {
    .relocate = relocate, .machine = machine, .details = &details};
