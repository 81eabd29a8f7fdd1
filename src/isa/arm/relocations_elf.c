/* ELF for Arm and Thumb, as AAELF32 and its addenda on build attributes have it. */
#include "base/binary.h"
#include "isa/arm/codecs.h"
#include "isa/arm/convention.h"
#include "isa/elf_rules.h"

enum {
    MACHINE_ARM = 40,
    FLAG_EABI_5 = 0x05000000,
    FLAG_SOFT_FLOAT = 0x200,
    FLAG_HARD_FLOAT = 0x400,
};

/* A field is a Fixup.kind, or DATUM and a size in bytes, with these. */
enum {
    DATUM = 0x100,
    DISTANCE = 0x200, /* from a label */
    CALL = 0x400,
    TABLE = 0x800, /* holds the distance to the global offset table */
    NARROW = KIND_THUMB | KIND_NARROW,
};

enum {
    ARM_BL = 0xeb, /* the top byte of one with no condition */
    THUMB_LINK_BIT = 14,
};

static const ElfType types[] = {
    {"", DATUM | 4, "R_ARM_ABS32", 2, false},
    {"", DATUM | 2, "R_ARM_ABS16", 5, false},
    {"", DATUM | 1, "R_ARM_ABS8", 8, false},
    {"", DATUM | 4 | DISTANCE, "R_ARM_REL32", 3, false},
    {"", DATUM | 4 | DISTANCE | TABLE, "R_ARM_BASE_PREL", 25, false},
    {"got", DATUM | 4, "R_ARM_GOT_BREL", 26, false},
    {"gotoff", DATUM | 4, "R_ARM_GOTOFF32", 24, false},
    {"got_prel", DATUM | 4, "R_ARM_GOT_PREL", 96, false},
    {"target1", DATUM | 4, "R_ARM_TARGET1", 38, false},
    {"tlsgd", DATUM | 4, "R_ARM_TLS_GD32", 104, true},
    {"tlsldm", DATUM | 4, "R_ARM_TLS_LDM32", 105, true},
    {"tlsldo", DATUM | 4, "R_ARM_TLS_LDO32", 106, true},
    {"gottpoff", DATUM | 4, "R_ARM_TLS_IE32", 107, true},
    {"tpoff", DATUM | 4, "R_ARM_TLS_LE32", 108, true},
    {"", ARM_PLACE_BRANCH24 | CALL, "R_ARM_CALL", 28, false},
    {"", ARM_PLACE_EXCHANGE, "R_ARM_CALL", 28, false},
    {"", ARM_PLACE_BRANCH24, "R_ARM_JUMP24", 29, false},
    {"", ARM_PLACE_LOWER_HALF, "R_ARM_MOVW_ABS_NC", 43, false},
    {"", ARM_PLACE_UPPER_HALF, "R_ARM_MOVT_ABS", 44, false},
    {"", ARM_PLACE_LOWER_HALF | DISTANCE, "R_ARM_MOVW_PREL_NC", 45, false},
    {"", ARM_PLACE_UPPER_HALF | DISTANCE, "R_ARM_MOVT_PREL", 46, false},
    {"", KIND_THUMB | ARM_PLACE_BRANCH24 | CALL, "R_ARM_THM_CALL", 10, false},
    {"", KIND_THUMB | ARM_PLACE_EXCHANGE, "R_ARM_THM_CALL", 10, false},
    {"", KIND_THUMB | ARM_PLACE_BRANCH24, "R_ARM_THM_JUMP24", 30, false},
    {"", KIND_THUMB | ARM_PLACE_BRANCH20, "R_ARM_THM_JUMP19", 51, false},
    {"", NARROW | ARM_PLACE_BRANCH11, "R_ARM_THM_JUMP11", 102, false},
    {"", NARROW | ARM_PLACE_BRANCH8, "R_ARM_THM_JUMP8", 103, false},
    {"", KIND_THUMB | ARM_PLACE_LOWER_HALF, "R_ARM_THM_MOVW_ABS_NC", 47, false},
    {"", KIND_THUMB | ARM_PLACE_UPPER_HALF, "R_ARM_THM_MOVT_ABS", 48, false},
    {"", KIND_THUMB | ARM_PLACE_LOWER_HALF | DISTANCE, "R_ARM_THM_MOVW_PREL_NC", 49, false},
    {"", KIND_THUMB | ARM_PLACE_UPPER_HALF | DISTANCE, "R_ARM_THM_MOVT_PREL", 50, false},
    {0},
};

static bool is_call(const Fixup *fixup, const uint8_t *bytes)
{
    if ((fixup->kind & KIND_PLACE) != ARM_PLACE_BRANCH24)
        return false;
    return fixup->kind & KIND_THUMB ? arm_load_word(bytes, ARM_WORD, true) >> THUMB_LINK_BIT & 1
                                    : bytes[ARM_WORD - 1] == ARM_BL;
}

/* Both halves of an address hold the whole addend, which therefore has 16 bits. */
static bool put_addend(Fixup fixup, int64_t addend, uint8_t *bytes)
{
    fixup.offset = 0;
    if (fixup.is_relative)
        return arm_patch(&fixup, addend, 0, bytes);
    fixup.kind = (uint8_t)((fixup.kind & ~KIND_PLACE) | ARM_PLACE_LOWER_HALF);
    return fits_signed(addend, 16) && arm_patch(&fixup, addend, 0, bytes);
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    (void)target;
    const Fixup *fixup = &relocation->fixup;
    bytes += fixup->offset;
    unsigned field = relocation->data_size ? DATUM | relocation->data_size
                                           : fixup->kind | (is_call(fixup, bytes) ? CALL : 0);
    if (relocation->is_difference)
        field |= DISTANCE | (names_offset_table(relocation) ? TABLE : 0);
    /* Any branch may go through the procedure linkage table. */
    bool is_implied = fixup->is_relative && text_is_any_case(relocation->specifier, "plt");
    NativeRelocation native = {.offset = relocation->offset + fixup->offset};
    const char *objection = add_elf_relocation(
        types, field, is_implied ? text_of("") : relocation->specifier, native, natives);
    if (objection)
        return objection;
    if (relocation->data_size)
        return store_addend(bytes, relocation->addend, relocation->data_size);
    uint64_t lead = relocation->is_difference ? fixup->offset : 0;
    return put_addend(*fixup, (int64_t)((uint64_t)relocation->addend + lead), bytes)
               ? NULL
               : "the offset does not fit in the instruction";
}

static bool keeps_label(const Relocation *relocation)
{
    return !relocation->data_size || relocation->specifier.length;
}

static uint32_t machine(const Target *target)
{
    (void)target;
    return MACHINE_ARM;
}

static bool has_addends_in_place(const Target *target)
{
    (void)target;
    return true;
}

static uint32_t flags(const Target *target)
{
    return FLAG_EABI_5 |
           (target->options & ARM_OPTION_FLOAT_ARGUMENTS ? FLAG_HARD_FLOAT : FLAG_SOFT_FLOAT);
}

static const char *mapping_symbol(const Mode *mode)
{
    return is_thumb(mode) ? "$t" : "$a";
}

static const char *gnu_name(const char *name)
{
    if (strcmp(name, "R_ARM_BASE_PREL") == 0)
        return "R_ARM_GOTPC";
    return strcmp(name, "R_ARM_GOT_BREL") == 0 ? "R_ARM_GOT32" : name;
}

/* Build attributes */

typedef enum Tag {
    TAG_ARCHITECTURE = 6,
    TAG_PROFILE = 7,
    TAG_ARM_STATE = 8,
    TAG_THUMB_STATE = 9,
    TAG_FLOAT_UNIT = 10,
    TAG_NEON = 12,
    TAG_NUMBER_MODEL = 23,
    TAG_ALIGNMENT_PRESERVED = 25,
    TAG_SINGLE_PRECISION = 27,
    TAG_FLOAT_ARGUMENTS = 28,
    TAG_DIVISION = 44,
} Tag;

#define HAS(name) BIT(ARM_FEATURE_##name)

/* In order of tag. Of those with one tag, the first whose features the target has is given. */
static const struct {
    Tag tag;
    uint8_t value;
    uint64_t features;
} attributes[] = {
    {TAG_ARCHITECTURE, 17, HAS(MICROCONTROLLER) | HAS(V8) | HAS(THUMB2)}, /* v8-M mainline */
    {TAG_ARCHITECTURE, 16, HAS(MICROCONTROLLER) | HAS(V8)},               /* v8-M baseline */
    {TAG_ARCHITECTURE, 13, HAS(MICROCONTROLLER) | HAS(DSP)},              /* v7E-M */
    {TAG_ARCHITECTURE, 14, HAS(V8)},
    {TAG_ARCHITECTURE, 10, HAS(THUMB2)},          /* v7 */
    {TAG_ARCHITECTURE, 12, HAS(MICROCONTROLLER)}, /* v6S-M */
    {TAG_ARCHITECTURE, 2, 0},                     /* v4T, the least that it could be */
    {TAG_PROFILE, 'M', HAS(MICROCONTROLLER)},
    {TAG_PROFILE, 'S', HAS(THUMB2)}, /* application or real-time */
    {TAG_ARM_STATE, 1, HAS(APPLICATION)},
    {TAG_THUMB_STATE, 3, HAS(MICROCONTROLLER) | HAS(V8)}, /* as the architecture has it */
    {TAG_THUMB_STATE, 2, HAS(THUMB2)},
    {TAG_THUMB_STATE, 1, 0},
    {TAG_FLOAT_UNIT, 7, HAS(FPV5) | HAS(D32)},
    {TAG_FLOAT_UNIT, 8, HAS(FPV5)},
    {TAG_FLOAT_UNIT, 5, HAS(VFPV4) | HAS(D32)},
    {TAG_FLOAT_UNIT, 6, HAS(VFPV4)},
    {TAG_FLOAT_UNIT, 3, HAS(D32)},
    {TAG_FLOAT_UNIT, 2, HAS(VFP)},
    {TAG_NEON, 3, HAS(NEON) | HAS(FPV5)},
    {TAG_NEON, 2, HAS(NEON) | HAS(VFPV4)},
    {TAG_NEON, 1, HAS(NEON)},
    {TAG_NUMBER_MODEL, 3, 0}, /* IEEE 754; without it GNU ld would not compare float conventions */
    {TAG_ALIGNMENT_PRESERVED, 1, 0},
    {TAG_SINGLE_PRECISION, 0, HAS(DOUBLE)},
    {TAG_SINGLE_PRECISION, 1, HAS(VFP)},
};

enum {
    DIVISION_ALLOWED = 2
};

static void add_attribute(Buffer *bytes, Tag tag, unsigned value)
{
    buffer_add_uleb(bytes, tag);
    buffer_add_uleb(bytes, value);
}

static void add_attributes(const Target *target, Buffer *bytes)
{
    uint64_t features = target->mode.features.words[0];
    unsigned last = 0;
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (attributes[i].tag == last || attributes[i].features & ~features)
            continue;
        last = attributes[i].tag;
        add_attribute(bytes, attributes[i].tag, attributes[i].value);
    }
    add_attribute(bytes, TAG_FLOAT_ARGUMENTS, target->options & ARM_OPTION_FLOAT_ARGUMENTS ? 1 : 0);
    if (features & HAS(APPLICATION) && features & HAS(IDIV))
        add_attribute(bytes, TAG_DIVISION, DIVISION_ALLOWED);
}

static const ElfRules details = {
    .has_addends_in_place = has_addends_in_place,
    .flags = flags,
    .attribute_section = ".ARM.attributes",
    .attribute_vendor = "aeabi",
    .add_attributes = add_attributes,
    .mapping_symbol = mapping_symbol,
    .is_tagged = is_thumb,
    .tagging_directive = ".thumb_func",
    .gnu_name = gnu_name,
    .pinning_suffix = "(GOT)",
    .has_unwind_index = true,
};

const FormatRules arm_elf = {relocate, keeps_label, machine, &details};
