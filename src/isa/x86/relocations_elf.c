/* ELF for x86-64 and i386, as their System V supplements have it. */
#include "isa/elf_rules.h"
#include "isa/x86/forms.h"

enum {
    MACHINE_386 = 3,
    MACHINE_X86_64 = 62,
};

/* A field is its size in bytes, with these. */
enum {
    RELATIVE = 0x20,
    TABLE = 0x40,      /* holds the distance to the global offset table */
    RELAXABLE = 0x80,  /* a linker may rewrite the instruction to do without that table */
    AFTER_REX = 0x100, /* of a relaxable one */
};

enum {
    MODRM_ADDRESS = 0xc7,
    MODRM_RIP = 0x05,
    MODRM_CALL_RIP = 0x15,
    MODRM_JUMP_RIP = 0x25,
    LOAD = 0x8b,
    TEST = 0x85,
    INDIRECT = 0xff,
    ARITHMETIC_MASK = 0xc7,
    ARITHMETIC_LOAD = 0x03,
    REX_MASK = 0xf0,
    REX_BASE = 0x40,
};

static const ElfType types_64[] = {
    {"", 8, "R_X86_64_64", 1, false},
    {"", 4, "R_X86_64_32", 10, false},
    {"", 4 | FIXUP_SIGNED, "R_X86_64_32S", 11, false},
    {"", 2, "R_X86_64_16", 12, false},
    {"", 1, "R_X86_64_8", 14, false},
    {"", 8 | RELATIVE, "R_X86_64_PC64", 24, false},
    {"", 4 | RELATIVE, "R_X86_64_PC32", 2, false},
    {"", 2 | RELATIVE, "R_X86_64_PC16", 13, false},
    {"", 1 | RELATIVE, "R_X86_64_PC8", 15, false},
    {"", 4 | TABLE, "R_X86_64_GOTPC32", 26, false},
    {"", 8 | TABLE, "R_X86_64_GOTPC64", 29, false},
    {"plt", 4 | RELATIVE, "R_X86_64_PLT32", 4, false},
    {"pltoff", 8, "R_X86_64_PLTOFF64", 31, false},
    {"got", 4, "R_X86_64_GOT32", 3, false},
    {"got", 8, "R_X86_64_GOT64", 27, false},
    {"gotoff", 8, "R_X86_64_GOTOFF64", 25, false},
    {"gotpcrel", 4, "R_X86_64_GOTPCREL", 9, false},
    {"gotpcrel", 4 | RELATIVE, "R_X86_64_GOTPCREL", 9, false},
    {"gotpcrel", 4 | RELATIVE | RELAXABLE, "R_X86_64_GOTPCRELX", 41, false},
    {"gotpcrel", 4 | RELATIVE | RELAXABLE | AFTER_REX, "R_X86_64_REX_GOTPCRELX", 42, false},
    {"tlsgd", 4 | RELATIVE, "R_X86_64_TLSGD", 19, true},
    {"tlsld", 4 | RELATIVE, "R_X86_64_TLSLD", 20, true},
    {"dtpoff", 4, "R_X86_64_DTPOFF32", 21, true},
    {"dtpoff", 8, "R_X86_64_DTPOFF64", 17, true},
    {"gottpoff", 4 | RELATIVE, "R_X86_64_GOTTPOFF", 22, true},
    {"tpoff", 4, "R_X86_64_TPOFF32", 23, true},
    {"tpoff", 8, "R_X86_64_TPOFF64", 18, true},
    {0},
};

static const ElfType types_32[] = {
    {"", 4, "R_386_32", 1, false},
    {"", 2, "R_386_16", 20, false},
    {"", 1, "R_386_8", 22, false},
    {"", 4 | RELATIVE, "R_386_PC32", 2, false},
    {"", 2 | RELATIVE, "R_386_PC16", 21, false},
    {"", 1 | RELATIVE, "R_386_PC8", 23, false},
    {"", 4 | TABLE, "R_386_GOTPC", 10, false},
    {"plt", 4 | RELATIVE, "R_386_PLT32", 4, false},
    {"got", 4, "R_386_GOT32", 3, false},
    {"got", 4 | RELAXABLE, "R_386_GOT32X", 43, false},
    {"gotoff", 4, "R_386_GOTOFF", 9, false},
    {"tlsgd", 4, "R_386_TLS_GD", 18, true},
    {"tlsldm", 4, "R_386_TLS_LDM", 19, true},
    {"dtpoff", 4, "R_386_TLS_LDO_32", 32, true},
    {"indntpoff", 4, "R_386_TLS_IE", 15, true},
    {"gotntpoff", 4, "R_386_TLS_GOTIE", 16, true},
    {"ntpoff", 4, "R_386_TLS_LE", 17, true},
    {"tpoff", 4, "R_386_TLS_LE_32", 34, true},
    {0},
};

static bool is_i386(const Target *target)
{
    return !is_long_mode(&target->mode);
}

/* Any other relative field follows a ModRM byte that names rip. */
static bool is_branch(const Fixup *fixup, const uint8_t *bytes)
{
    return fixup->is_relative && (bytes[fixup->offset - 1] & MODRM_ADDRESS) != MODRM_RIP;
}

static unsigned relaxation_64(const Relocation *relocation, const uint8_t *bytes)
{
    unsigned rex = (bytes[0] & REX_MASK) == REX_BASE;
    if (!text_is_any_case(relocation->specifier, "gotpcrel") || !relocation->fixup.is_relative ||
        relocation->fixup.offset != rex + 2 || relocation->addend != -(int64_t)(rex + 2 + 4))
        return 0;
    uint8_t opcode = bytes[rex];
    uint8_t modrm = bytes[rex + 1];
    if (opcode == INDIRECT)
        return !rex && (modrm == MODRM_CALL_RIP || modrm == MODRM_JUMP_RIP) ? RELAXABLE : 0;
    bool is_load =
        opcode == LOAD || opcode == TEST || (opcode & ARITHMETIC_MASK) == ARITHMETIC_LOAD;
    return is_load ? RELAXABLE | (rex ? AFTER_REX : 0) : 0;
}

static unsigned relaxation_32(const Relocation *relocation, const uint8_t *bytes)
{
    return text_is_any_case(relocation->specifier, "got") && relocation->fixup.offset == 2 &&
                   bytes[0] == LOAD
               ? RELAXABLE
               : 0;
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    const Fixup *fixup = &relocation->fixup;
    unsigned size = relocation->data_size ? relocation->data_size : fixup->kind & ~FIXUP_SIGNED;
    Text specifier = relocation->specifier;
    unsigned field = size;
    if (names_offset_table(relocation))
        field |= TABLE;
    else if (fixup->is_relative || relocation->is_difference)
        field |= RELATIVE;
    else if (!is_i386(target) && !specifier.length && size == 4)
        field |= fixup->kind & FIXUP_SIGNED;
    /* A linker measures from the field, not from the start of the instruction. */
    uint64_t lead = field & (TABLE | RELATIVE) ? fixup->offset : 0;
    int64_t addend = (int64_t)((uint64_t)relocation->addend + lead);
    NativeRelocation native = {.offset = relocation->offset + fixup->offset};
    if (is_i386(target)) {
        const char *objection = add_elf_relocation(
            types_32, field | relaxation_32(relocation, bytes), specifier, native, natives);
        return objection ? objection : store_addend(bytes + fixup->offset, addend, size);
    }
    if (!specifier.length && field == (4 | RELATIVE) && is_branch(fixup, bytes) && addend == -4)
        specifier = text_of("plt");
    native.addend = addend;
    return add_elf_relocation(types_64, field | relaxation_64(relocation, bytes), specifier, native,
                              natives);
}

static bool keeps_label(const Relocation *relocation)
{
    return relocation->specifier.length && !text_is_any_case(relocation->specifier, "gotoff");
}

static uint32_t machine(const Target *target)
{
    return is_i386(target) ? MACHINE_386 : MACHINE_X86_64;
}

const FormatRules x86_elf = {
    .relocate = relocate,
    .keeps_label = keeps_label,
    .machine = machine,
    .details = &(const ElfRules){.has_addends_in_place = is_i386, .pinning_suffix = "@PLT"},
};
