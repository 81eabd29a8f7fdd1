/* ELF for AArch64, as AAELF64 has it. */
#include "isa/aarch64/fixups.h"
#include "isa/elf_rules.h"

enum {
    MACHINE_AARCH64 = 183
};

/* What ELF tells apart beyond a Field. The last three have a size in bytes added. */
enum {
    CALL = FIELD_COUNT,
    LITERAL,
    ACCESS_OF = 0x20,
    DATUM = 0x40,
    DISTANCE = 0x60,
};

enum {
    LINK_BIT = 31,
    LOAD_BIT = 27,
    HALFWORD_MOVE_BIT = 23,
};

enum {
    GOT_LD_PREL19 = 309,
    ADR_GOT_PAGE = 311,
    LD64_GOT_LO12_NC = 312,
    LD64_GOTPAGE_LO15 = 313,
};

static const ElfType types[] = {
    {"", DATUM + 8, "R_AARCH64_ABS64", 257, false},
    {"", DATUM + 4, "R_AARCH64_ABS32", 258, false},
    {"", DATUM + 2, "R_AARCH64_ABS16", 259, false},
    {"", DISTANCE + 8, "R_AARCH64_PREL64", 260, false},
    {"", DISTANCE + 4, "R_AARCH64_PREL32", 261, false},
    {"", DISTANCE + 2, "R_AARCH64_PREL16", 262, false},
    {"", FIELD_BRANCH_26, "R_AARCH64_JUMP26", 282, false},
    {"", CALL, "R_AARCH64_CALL26", 283, false},
    {"", FIELD_BRANCH_19, "R_AARCH64_CONDBR19", 280, false},
    {"", FIELD_BRANCH_14, "R_AARCH64_TSTBR14", 279, false},
    {"", LITERAL, "R_AARCH64_LD_PREL_LO19", 273, false},
    {"", FIELD_ADR, "R_AARCH64_ADR_PREL_LO21", 274, false},
    {"", FIELD_PAGE, "R_AARCH64_ADR_PREL_PG_HI21", 275, false},
    {"lo12", FIELD_ADDEND, "R_AARCH64_ADD_ABS_LO12_NC", 277, false},
    {"lo12", ACCESS_OF + 1, "R_AARCH64_LDST8_ABS_LO12_NC", 278, false},
    {"lo12", ACCESS_OF + 2, "R_AARCH64_LDST16_ABS_LO12_NC", 284, false},
    {"lo12", ACCESS_OF + 4, "R_AARCH64_LDST32_ABS_LO12_NC", 285, false},
    {"lo12", ACCESS_OF + 8, "R_AARCH64_LDST64_ABS_LO12_NC", 286, false},
    {"lo12", ACCESS_OF + 16, "R_AARCH64_LDST128_ABS_LO12_NC", 299, false},
    {"abs_g0", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G0", 263, false},
    {"abs_g0_nc", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G0_NC", 264, false},
    {"abs_g1", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G1", 265, false},
    {"abs_g1_nc", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G1_NC", 266, false},
    {"abs_g2", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G2", 267, false},
    {"abs_g2_nc", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G2_NC", 268, false},
    {"abs_g3", FIELD_HALFWORD, "R_AARCH64_MOVW_UABS_G3", 269, false},
    {"abs_g0_s", FIELD_HALFWORD, "R_AARCH64_MOVW_SABS_G0", 270, false},
    {"abs_g1_s", FIELD_HALFWORD, "R_AARCH64_MOVW_SABS_G1", 271, false},
    {"abs_g2_s", FIELD_HALFWORD, "R_AARCH64_MOVW_SABS_G2", 272, false},
    {"got", FIELD_PAGE, "R_AARCH64_ADR_GOT_PAGE", ADR_GOT_PAGE, false},
    {"got", LITERAL, "R_AARCH64_GOT_LD_PREL19", GOT_LD_PREL19, false},
    {"got_lo12", ACCESS_OF + 8, "R_AARCH64_LD64_GOT_LO12_NC", LD64_GOT_LO12_NC, false},
    {"gotpage_lo15", ACCESS_OF + 8, "R_AARCH64_LD64_GOTPAGE_LO15", LD64_GOTPAGE_LO15, false},
    {"gottprel", FIELD_PAGE, "R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21", 541, true},
    {"gottprel", LITERAL, "R_AARCH64_TLSIE_LD_GOTTPREL_PREL19", 543, true},
    {"gottprel_lo12", ACCESS_OF + 8, "R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC", 542, true},
    {"tprel_g2", FIELD_HALFWORD, "R_AARCH64_TLSLE_MOVW_TPREL_G2", 544, true},
    {"tprel_g1", FIELD_HALFWORD, "R_AARCH64_TLSLE_MOVW_TPREL_G1", 545, true},
    {"tprel_g1_nc", FIELD_HALFWORD, "R_AARCH64_TLSLE_MOVW_TPREL_G1_NC", 546, true},
    {"tprel_g0", FIELD_HALFWORD, "R_AARCH64_TLSLE_MOVW_TPREL_G0", 547, true},
    {"tprel_g0_nc", FIELD_HALFWORD, "R_AARCH64_TLSLE_MOVW_TPREL_G0_NC", 548, true},
    {"tprel_hi12", FIELD_ADDEND, "R_AARCH64_TLSLE_ADD_TPREL_HI12", 549, true},
    {"tprel_lo12", FIELD_ADDEND, "R_AARCH64_TLSLE_ADD_TPREL_LO12", 550, true},
    {"tprel_lo12_nc", FIELD_ADDEND, "R_AARCH64_TLSLE_ADD_TPREL_LO12_NC", 551, true},
    {"tprel_lo12_nc", ACCESS_OF + 1, "R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC", 553, true},
    {"tprel_lo12_nc", ACCESS_OF + 2, "R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC", 555, true},
    {"tprel_lo12_nc", ACCESS_OF + 4, "R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC", 557, true},
    {"tprel_lo12_nc", ACCESS_OF + 8, "R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC", 559, true},
    {0},
};

static unsigned field_of(const Fixup *fixup, uint32_t word)
{
    if (fixup->kind == FIELD_BRANCH_26 && word & BIT(LINK_BIT))
        return CALL;
    if (fixup->kind == FIELD_BRANCH_19 && word & BIT(LOAD_BIT))
        return LITERAL;
    if (fixup->kind < FIELD_COUNT)
        return fixup->kind;
    if (word & BIT(LOAD_BIT))
        return ACCESS_OF + (1U << aarch64_access_scale(word));
    return word & BIT(HALFWORD_MOVE_BIT) ? FIELD_HALFWORD : FIELD_ADDEND;
}

static const char *relocate(const Target *target, const Relocation *relocation, uint8_t *bytes,
                            NativeRelocations *natives)
{
    (void)target;
    const Fixup *fixup = &relocation->fixup;
    Text specifier = relocation->specifier;
    NativeRelocation native = {.offset = relocation->offset, .addend = relocation->addend};
    if (relocation->data_size) {
        unsigned field = (relocation->is_difference ? DISTANCE : DATUM) + relocation->data_size;
        return add_elf_relocation(types, field, specifier, native, natives);
    }
    if (relocation->is_difference)
        return "only data can hold its distance from a label";
    if (!specifier.length && fixup->kind > FIELD_COUNT)
        specifier = text_of(aarch64_operator_name(fixup->kind - FIELD_COUNT));
    if (!specifier.length && !fixup->is_relative)
        return "say which part of its address is meant, as with ':lo12:'";
    return add_elf_relocation(types, field_of(fixup, load_word(bytes)), specifier, native, natives);
}

static bool keeps_label(const Relocation *relocation)
{
    return relocation->specifier.length;
}

static uint32_t machine(const Target *target)
{
    (void)target;
    return MACHINE_AARCH64;
}

static const char *mapping_symbol(const Mode *mode)
{
    (void)mode;
    return "$x";
}

static const char *spell(Arena *arena, uint32_t type, const uint8_t *bytes, const char *symbol)
{
    if (type < GOT_LD_PREL19 || type > LD64_GOTPAGE_LO15)
        return NULL;
    Mode mode = {.address_size = AARCH64_GENERAL_SIZE};
    memset(&mode.features, UINT8_MAX, sizeof mode.features);
    Instruction instruction = {0};
    aarch64_isa.decode(&mode, bytes, AARCH64_INSTRUCTION_SIZE, &instruction);
    const char *mnemonic = aarch64_isa.mnemonic(&instruction);
    const char *first = aarch64_isa.register_name(instruction.operands[0].reg);
    if (instruction.operands[0].kind != OPERAND_REGISTER)
        return NULL;
    if (type == GOT_LD_PREL19 || type == ADR_GOT_PAGE)
        return format_text(arena, "%s %s, :got:%s", mnemonic, first, symbol);
    return format_text(arena, "%s %s, [%s, :%s:%s]", mnemonic, first,
                       aarch64_isa.register_name(instruction.operands[1].reg),
                       type == LD64_GOT_LO12_NC ? "got_lo12" : "gotpage_lo15", symbol);
}

const FormatRules aarch64_elf = {
    .relocate = relocate,
    .keeps_label = keeps_label,
    .machine = machine,
    .details = &(const ElfRules){.mapping_symbol = mapping_symbol, .spell = spell},
};
