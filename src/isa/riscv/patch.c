/* Fills in the fields that waited for an address, and lengthens a branch that falls short of it. */
#include "isa/riscv/forms.h"

/* For each kind of field, an instruction that has it as its last operand. */
static const uint16_t examples[] = {
    [FIXUP_LOW] = RISCV_MNEMONIC_ADDI,       [FIXUP_STORE_LOW] = RISCV_MNEMONIC_SB,
    [FIXUP_HIGH] = RISCV_MNEMONIC_AUIPC,     [FIXUP_BRANCH] = RISCV_MNEMONIC_BLT,
    [FIXUP_JUMP] = RISCV_MNEMONIC_JAL,       [FIXUP_SHORT_BRANCH] = RISCV_MNEMONIC_C_BEQZ,
    [FIXUP_SHORT_JUMP] = RISCV_MNEMONIC_C_J,
};

/* The operand's type decides where the bits go; an address has its base in a second field. */
static bool put_field(FixupKind kind, int64_t value, uint8_t *bytes)
{
    const Form *form = &riscv_table.forms[riscv_table.mnemonics[examples[kind]].first_form];
    while (form->is_pseudo)
        form++;
    const Slot *slot = &operand_slots(form)[form->operand_count - 1];
    bool is_target = slot->codec == RISCV_CODEC_TARGET;
    if (is_target && (value % SHORT_SIZE || !fits_signed(value / SHORT_SIZE, slot_width(slot))))
        return false;
    if (!bytes)
        return true;
    Coding coding = {.word = load_word(bytes, form->pattern_size)};
    if (is_target)
        put_number(&coding, slot, (uint64_t)(value / SHORT_SIZE));
    else
        coding.word |= deposit_bits(slot->fields[0], (uint64_t)value);
    store_word(bytes, coding.word, form->pattern_size);
    return true;
}

static bool put_high(int64_t value, uint8_t *bytes)
{
    return fits_signed((int64_t)((uint64_t)value + BIT(LOW_BITS - 1)), 32) &&
           put_field(FIXUP_HIGH, high_part(value), bytes);
}

bool riscv_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes)
{
    (void)address;
    switch (fixup->kind) {
    case FIXUP_MARK:
        return true;
    case FIXUP_HIGH:
        return put_high(value, bytes);
    case FIXUP_WRAPPING_HIGH:
        return put_field(FIXUP_HIGH, high_part(value), bytes);
    case FIXUP_PAIR:
        return put_high(value, bytes) && put_field(FIXUP_LOW, value, bytes + WORD_SIZE);
    case FIXUP_STORE_PAIR:
        return put_high(value, bytes) && put_field(FIXUP_STORE_LOW, value, bytes + WORD_SIZE);
    default:
        return put_field(fixup->kind, (int64_t)((uint64_t)value - fixup->offset),
                         bytes ? bytes + fixup->offset : NULL);
    }
}

enum {
    OPCODE_BRANCH = 0x63,
    OPCODE_JAL = 0x6f,
    LINKS_TO_RA = RISCV_RA << 7,
    OPPOSITE = 1 << 12,       /* turns beq into bne, and blt into bge */
    SHORT_OPPOSITE = 1 << 13, /* turns c.beqz into c.bnez */
    SHORT_WITHOUT_LINK = 1 << 15,
    SHORT_SOURCE_FIELD = 7 << 7,
    SOURCE_FIELD = 0x1f << 15,
};

static uint32_t uncompress_branch(uint32_t word)
{
    return OPCODE_BRANCH | (word & SHORT_OPPOSITE ? OPPOSITE : 0) |
           deposit_bits(SOURCE_FIELD, RISCV_S0 + extract_bits(SHORT_SOURCE_FIELD, word));
}

static void set_word(Encoding *encoding, size_t offset, uint32_t word, FixupKind kind)
{
    store_word(encoding->bytes + offset, word, WORD_SIZE);
    encoding->size = (uint8_t)(offset + WORD_SIZE);
    encoding->fixups[0].offset = (uint8_t)offset;
    encoding->fixups[0].kind = (uint8_t)kind;
}

void riscv_extend_branch(Encoding *encoding, unsigned reach)
{
    Fixup *fixup = encoding->fixups;
    uint32_t word = load_word(encoding->bytes, encoding->size);
    if (fixup->kind == FIXUP_SHORT_JUMP) {
        set_word(encoding, 0, OPCODE_JAL | (word & SHORT_WITHOUT_LINK ? 0 : LINKS_TO_RA),
                 FIXUP_JUMP);
        fixup->can_widen = false;
    } else if (fixup->kind == FIXUP_SHORT_BRANCH && reach == REACH_WORD) {
        set_word(encoding, 0, uncompress_branch(word), FIXUP_BRANCH);
    } else if (fixup->kind == FIXUP_SHORT_BRANCH && reach == REACH_SHORT_OVER_JUMP) {
        store_word(encoding->bytes, word ^ SHORT_OPPOSITE, SHORT_SIZE);
        put_field(FIXUP_SHORT_BRANCH, SHORT_SIZE + WORD_SIZE, encoding->bytes);
        set_word(encoding, SHORT_SIZE, OPCODE_JAL, FIXUP_JUMP);
    } else if (fixup->can_widen) {
        word = fixup->kind == FIXUP_SHORT_BRANCH ? uncompress_branch(word) : word;
        store_word(encoding->bytes, word ^ OPPOSITE, WORD_SIZE);
        put_field(FIXUP_BRANCH, WORD_SIZE + WORD_SIZE, encoding->bytes);
        set_word(encoding, WORD_SIZE, OPCODE_JAL, FIXUP_JUMP);
        fixup->can_widen = false;
    }
}
