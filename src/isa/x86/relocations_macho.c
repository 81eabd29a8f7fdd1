/* x86-64's relocations in Mach-O. Each field keeps its own addend. */
#include "isa/system_formats.h"
#include "isa/x86/forms.h"

enum {
    SIGNED = 1,
    BRANCH = 2,
    GOT_LOAD = 3,
    GOT = 4,
    SUBTRACTOR = 5,
    SIGNED_1 = 6, /* these say how many bytes of the instruction follow the field */
    SIGNED_2 = 7,
    SIGNED_4 = 8,
    TLV = 9,
};

enum {
    PROCESSOR_X86_64 = 0x01000007,
    DISTANCE_SIZE = 4,
    OPCODE_LOAD = 0x8b,
    MODRM_WITHOUT_REGISTER = 0xc7,
    MODRM_RELATIVE = 0x05,
};

/* The linker may turn such an instruction into `lea`. */
static bool is_wide_load(const Relocation *relocation, const uint8_t *field)
{
    return relocation->fixup.offset >= 3 && field[-2] == OPCODE_LOAD &&
           (field[-3] & ~REX_R) == (PREFIX_REX | REX_W);
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    (void)target;
    const Fixup *fixup = &relocation->fixup;
    uint8_t size = relocation->data_size ? relocation->data_size : fixup->kind & ~FIXUP_SIGNED;
    if (!fixup->is_relative)
        return relocate_macho_data(SUBTRACTOR, relocation, size, bytes, natives);
    if (size != DISTANCE_SIZE)
        return "the format has no relocation for a field of this size";

    const uint8_t *field = bytes + fixup->offset;
    int64_t addend = (int64_t)((uint64_t)relocation->addend + fixup->offset + size);
    bool is_branch = (field[-1] & MODRM_WITHOUT_REGISTER) != MODRM_RELATIVE;
    Text specifier = relocation->specifier;
    NativeRelocation native = {.size = size, .is_relative = true};
    if (is_branch && (!specifier.length || text_is_any_case(specifier, "plt")))
        native.type = BRANCH;
    else if (!specifier.length)
        native.type = addend == -1   ? SIGNED_1
                      : addend == -2 ? SIGNED_2
                      : addend == -4 ? SIGNED_4
                                     : SIGNED;
    else if (is_branch || relocation->symbol->kind == SYMBOL_LABEL)
        return "the format has no such relocation";
    else if (text_is_any_case(specifier, "gotpcrel"))
        native.type = is_wide_load(relocation, field) ? GOT_LOAD : GOT;
    else if (text_is_any_case(specifier, "tlvp"))
        native.type = TLV;
    if (!native.type)
        return "the format has no such relocation";
    native.is_thread_local = native.type == TLV;
    return add_field(relocation, native, addend, bytes, natives);
}

static const char *spell(Arena *arena, const Relocation *relocation, const Instruction *instruction,
                         uint64_t size, const char *symbol)
{
    Instruction copy = instruction_copy(instruction);
    Operand *operand = symbolic_operand(&copy);
    if (!operand)
        return NULL;
    Text specifier = relocation->specifier;
    if (specifier.length && !text_is_any_case(specifier, "plt"))
        symbol = format_text(arena, "%s@%.*s", symbol, TEXT_ARGUMENTS(specifier));
    if (operand->kind == OPERAND_TARGET && copy.form->flow != FLOW_CALL)
        copy.modifiers |= WANTS_DISP32;
    Mode mode = relocation->mode;
    mode.syntax = X86_ATT;
    mode.state = 0;
    /* Under -masm=intel Clang starts in the other syntax. */
    return format_text(arena, ".att_syntax; %s",
                       print_with_value(arena, &x86_isa, &mode, &copy, operand, symbol,
                                        relocation->addend + (int64_t)size));
}

static uint32_t machine(const Target *target)
{
    return is_long_mode(&target->mode) ? PROCESSOR_X86_64 : 0;
}

static const MachoRules details = {.processor_subtype = 3,
                                   .oldest_macos = 0x000a0e00,
                                   .dwarf_encoding = 0x04000000,
                                   .spell = spell};

const FormatRules x86_macho_rules = {.relocate = relocate, .machine = machine, .details = &details};
