/* ELF for RISC-V, as its psABI has it. No relocation is marked for relaxation: branches within a
 * function are already resolved, so a linker must not delete any of its bytes. */
#include "base/binary.h"
#include "isa/elf_rules.h"
#include "isa/riscv/forms.h"

enum {
    MACHINE_RISCV = 243,
    FLAG_COMPRESSED = 1,
    FLAG_SINGLE_FLOAT = 2,
    FLAG_DOUBLE_FLOAT = 4,
    FLAG_EMBEDDED = 8,
    TAG_ARCHITECTURE = 5,
};

/* A field is a FixupKind, or DATUM and a size in bytes, with these. */
enum {
    DATUM = 0x10,
    RELATIVE = 0x20,
};

enum {
    OPCODE_MASK = 0x7f,
    OPCODE_JALR = 0x67,
};

static const ElfType types[] = {
    {"", DATUM | 4, "R_RISCV_32", 1, false},
    {"", DATUM | 8, "R_RISCV_64", 2, false},
    {"", DATUM | 4 | RELATIVE, "R_RISCV_32_PCREL", 57, false},
    {"", FIXUP_BRANCH | RELATIVE, "R_RISCV_BRANCH", 16, false},
    {"", FIXUP_JUMP | RELATIVE, "R_RISCV_JAL", 17, false},
    {"", FIXUP_SHORT_BRANCH | RELATIVE, "R_RISCV_RVC_BRANCH", 44, false},
    {"", FIXUP_SHORT_JUMP | RELATIVE, "R_RISCV_RVC_JUMP", 45, false},
    {"", FIXUP_PAIR | RELATIVE, "R_RISCV_CALL_PLT", 19, false},
    {"plt", FIXUP_PAIR | RELATIVE, "R_RISCV_CALL_PLT", 19, false},
    {"", FIXUP_HIGH, "R_RISCV_HI20", 26, false},
    {"", FIXUP_LOW, "R_RISCV_LO12_I", 27, false},
    {"", FIXUP_STORE_LOW, "R_RISCV_LO12_S", 28, false},
    {"", FIXUP_HIGH | RELATIVE, "R_RISCV_PCREL_HI20", 23, false},
    {"", FIXUP_LOW | RELATIVE, "R_RISCV_PCREL_LO12_I", 24, false},
    {"", FIXUP_STORE_LOW | RELATIVE, "R_RISCV_PCREL_LO12_S", 25, false},
    {"got_pcrel_hi", FIXUP_HIGH | RELATIVE, "R_RISCV_GOT_HI20", 20, false},
    {"tls_ie_pcrel_hi", FIXUP_HIGH | RELATIVE, "R_RISCV_TLS_GOT_HI20", 21, true},
    {"tls_gd_pcrel_hi", FIXUP_HIGH | RELATIVE, "R_RISCV_TLS_GD_HI20", 22, true},
    {"tprel_hi", FIXUP_HIGH, "R_RISCV_TPREL_HI20", 29, true},
    {"tprel_lo", FIXUP_LOW, "R_RISCV_TPREL_LO12_I", 30, true},
    {"tprel_lo", FIXUP_STORE_LOW, "R_RISCV_TPREL_LO12_S", 31, true},
    {"tprel_add", FIXUP_MARK, "R_RISCV_TPREL_ADD", 32, true},
    {0},
};

/* The lower part names the instruction that has the upper one. */
static const char *relocate_pair(const Relocation *relocation, NativeRelocation upper,
                                 NativeRelocations *natives)
{
    FixupKind kind = relocation->fixup.kind == FIXUP_PAIR ? FIXUP_LOW : FIXUP_STORE_LOW;
    NativeRelocation lower = {.offset = upper.offset + WORD_SIZE, .names_instruction = true};
    const char *objection =
        add_elf_relocation(types, FIXUP_HIGH | RELATIVE, relocation->specifier, upper, natives);
    return objection ? objection
                     : add_elf_relocation(types, kind | RELATIVE, text_of(""), lower, natives);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is that of FormatRules.relocate */
static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    (void)target;
    const Fixup *fixup = &relocation->fixup;
    NativeRelocation native = {relocation->offset + fixup->offset, .addend = relocation->addend};
    unsigned field = fixup->kind == FIXUP_WRAPPING_HIGH ? FIXUP_HIGH : fixup->kind;
    if (relocation->data_size)
        field = DATUM | relocation->data_size;
    else if (relocation->is_difference)
        return "only data can hold its distance from a label";
    if (fixup->is_paired && relocation->addend)
        return "an offset belongs in the upper part";
    if (field == FIXUP_STORE_PAIR ||
        (field == FIXUP_PAIR && (bytes[WORD_SIZE] & OPCODE_MASK) != OPCODE_JALR))
        return relocate_pair(relocation, native, natives);
    if (fixup->is_relative || fixup->is_paired || relocation->is_difference)
        field |= RELATIVE;
    return add_elf_relocation(types, field, relocation->specifier, native, natives);
}

/* A linker that shortens other code in the section moves symbols, but not addends. */
static bool keeps_label(const Relocation *relocation)
{
    (void)relocation;
    return true;
}

static uint32_t machine(const Target *target)
{
    (void)target;
    return MACHINE_RISCV;
}

static uint32_t flags(const Target *target)
{
    const FeatureSet *features = &target->mode.features;
    uint32_t floats = target->options == RISCV_FLOAT_SIZE ? FLAG_DOUBLE_FLOAT : FLAG_SINGLE_FLOAT;
    return (has_feature(features, RISCV_FEATURE_C) ? FLAG_COMPRESSED : 0) |
           (has_feature(features, RISCV_FEATURE_E) ? FLAG_EMBEDDED : 0) |
           (target->options ? floats : 0);
}

/* A linker joins this into the program's, so it claims no more than the general extensions. */
static void add_attributes(const Target *target, Buffer *bytes)
{
    static const struct {
        unsigned feature;
        const char *version;
    } extensions[] = {
        {RISCV_FEATURE_M, "m2p0"}, {RISCV_FEATURE_A, "a2p1"}, {RISCV_FEATURE_F, "f2p2"},
        {RISCV_FEATURE_D, "d2p2"}, {RISCV_FEATURE_C, "c2p0"}, {RISCV_FEATURE_F, "zicsr2p0"},
    };
    const FeatureSet *features = &target->mode.features;
    buffer_add_uleb(bytes, TAG_ARCHITECTURE);
    buffer_format(bytes, "rv%d%s", 8 * target->pointer_size,
                  has_feature(features, RISCV_FEATURE_E) ? "e2p0" : "i2p1");
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (has_feature(features, extensions[i].feature))
            buffer_format(bytes, "_%s", extensions[i].version);
    buffer_add_zeros(bytes, 1);
}

static const char *mapping_symbol(const Mode *mode)
{
    (void)mode;
    return "$x";
}

static const ElfRules details = {
    .flags = flags,
    .attribute_section = ".riscv.attributes",
    .attribute_vendor = "riscv",
    .add_attributes = add_attributes,
    .mapping_symbol = mapping_symbol,
};

const FormatRules riscv_elf = {relocate, keeps_label, machine, &details};
