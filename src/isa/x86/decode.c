/* Reads an instruction from bytes. The prefixes and the opcode give a few candidate rows; the one
 * that explains the most prefixes wins, and its operands say how to read the rest. */
#include "isa/x86/address.h"

enum {
    NO_FIT = -1,
    FIRST_XOP_MAP = 8,
};

typedef struct Decoder {
    const Mode *mode;
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    uint32_t modifiers; /* the legacy prefixes and REX */
    bool waits;
    unsigned space;
    unsigned map;
    unsigned opcode;
    unsigned prefix; /* the next seven are from VEX, XOP or EVEX */
    unsigned length;
    unsigned v;
    unsigned reg_high; /* 16 or 0 */
    unsigned mask;
    bool is_zeroing;
    bool has_b;
    ModRM rm;
    size_t rm_size; /* as if there were a ModRM byte; zero if there cannot be one */
} Decoder;

static size_t bytes_left(const Decoder *decoder)
{
    return (size_t)(decoder->end - decoder->at);
}

static unsigned address_size(const Decoder *decoder)
{
    return address_size_with(decoder->mode, decoder->modifiers & WITH_ADDRESS_SIZE);
}

/* Of two prefixes of a kind the last counts, and REX only counts if it is the very last. */
static void read_prefixes(Decoder *decoder)
{
    for (; decoder->at < decoder->end; decoder->at++) {
        uint8_t byte = *decoder->at;
        uint32_t added = x86_prefix_modifier(byte);
        uint32_t replaced = WITH_REX | REX_BITS;
        if (is_long_mode(decoder->mode) && (byte & ~REX_BITS) == PREFIX_REX)
            added = WITH_REX | (byte & REX_BITS);
        if (!added)
            return;
        replaced |= added & (WITH_REP | WITH_REPNE) ? WITH_REP | WITH_REPNE : 0;
        replaced |= added >> SEGMENT_SHIFT ? DETAIL_SEGMENT << SEGMENT_SHIFT : 0;
        decoder->modifiers = (decoder->modifiers & ~replaced) | added;
    }
}

/* These bytes are older instructions unless what follows could not be their ModRM byte. */
static unsigned space_at(const Decoder *decoder)
{
    if (bytes_left(decoder) < 2)
        return X86_SPACE_LEGACY;
    const uint8_t *at = decoder->at;
    if (at[0] == PREFIX_XOP)
        return (at[1] & 31) >= FIRST_XOP_MAP ? X86_SPACE_XOP : X86_SPACE_LEGACY;
    if (!is_long_mode(decoder->mode) && at[1] >> 6 != MOD_REGISTER)
        return X86_SPACE_LEGACY;
    return at[0] == PREFIX_VEX2 || at[0] == PREFIX_VEX3 ? X86_SPACE_VEX
           : at[0] == PREFIX_EVEX                       ? X86_SPACE_EVEX
                                                        : X86_SPACE_LEGACY;
}

static bool read_vector_prefix(Decoder *decoder)
{
    const uint8_t *at = decoder->at;
    bool is_short = at[0] == PREFIX_VEX2;
    bool is_evex = decoder->space == X86_SPACE_EVEX;
    size_t size = is_short ? 2 : is_evex ? 4 : 3;
    if (bytes_left(decoder) < size ||
        decoder->modifiers & (WITH_REX | WITH_LOCK | WITH_DATA_SIZE | WITH_REP | WITH_REPNE))
        return false;
    unsigned first = is_short ? (at[1] & 0x80) | 0x60 | X86_MAP_0F : at[1];
    unsigned second = is_short ? at[1] & 0x7f : at[2];
    bool is_long = is_long_mode(decoder->mode);
    decoder->at += size;
    decoder->modifiers |= (is_long ? ~first >> 5 & 7 : 0) | (second >> 4 & REX_W);
    decoder->map = first & (is_evex ? 15 : 31);
    decoder->v = ~second >> 3 & (is_long ? 15 : 7);
    decoder->length = second >> 2 & 1;
    decoder->prefix = second & 3;
    if (!is_evex)
        return decoder->map <= X86_MAP_10;
    decoder->reg_high = is_long ? ~first & 16 : 0;
    decoder->v |= (~at[3] & 8U) << 1;
    decoder->is_zeroing = at[3] >> 7;
    decoder->length = at[3] >> 5 & 3;
    decoder->has_b = at[3] >> 4 & 1;
    decoder->mask = at[3] & 7;
    return second & 4;
}

static void read_escapes(Decoder *decoder)
{
    if (bytes_left(decoder) < 2 || *decoder->at != OPCODE_ESCAPE)
        return;
    uint8_t next = *++decoder->at;
    decoder->map = next == OPCODE_ESCAPE_38   ? X86_MAP_0F38
                   : next == OPCODE_ESCAPE_3A ? X86_MAP_0F3A
                   : next == OPCODE_ESCAPE    ? X86_MAP_0F0F
                                              : X86_MAP_0F;
    decoder->at += decoder->map != X86_MAP_0F;
}

static bool read_opcode(Decoder *decoder)
{
    decoder->space = space_at(decoder);
    if (decoder->space == X86_SPACE_LEGACY)
        read_escapes(decoder);
    else if (!read_vector_prefix(decoder))
        return false;
    if (!bytes_left(decoder))
        return false;
    bool is_last = decoder->map == X86_MAP_0F0F; /* 3DNow! has its opcode after the operands */
    if (!is_last)
        decoder->opcode = *decoder->at++;
    decoder->rm_size =
        x86_read_modrm(decoder->at, bytes_left(decoder), address_size(decoder), &decoder->rm);
    if (!is_last)
        return true;
    if (!decoder->rm_size || decoder->rm_size == bytes_left(decoder))
        return false;
    decoder->opcode = decoder->at[decoder->rm_size++];
    return true;
}

static const Slot *slot_at(const Form *form, unsigned place)
{
    for (const Slot *slot = operand_slots(form); slot < operand_slots(form) + form->operand_count;
         slot++)
        if (slot->place == place)
            return slot;
    return NULL;
}

static bool has_operand_in_modrm(const Form *form)
{
    return slot_at(form, X86_PLACE_RM) || slot_at(form, X86_PLACE_REG);
}

static bool has_vector_index(const Slot *slot)
{
    return slot && slot->classes & (CLASS(VMX) | CLASS(VMY) | CLASS(VMZ));
}

static bool is_register_form(const Decoder *decoder)
{
    return decoder->rm.byte >> 6 == MOD_REGISTER;
}

static bool fits_modrm(const Decoder *decoder, const Form *form)
{
    const Slot *slot = slot_at(form, X86_PLACE_RM);
    unsigned byte = decoder->rm.byte;
    if (!x86_modrm(form) && !has_operand_in_modrm(form))
        return !slot_at(form, X86_PLACE_BOTH);
    if (!decoder->rm_size || (x86_digit(form) && (x86_digit(form) & 7) != (byte >> 3 & 7)))
        return false;
    if (x86_modrm(form))
        return byte == x86_modrm(form);
    if (!slot)
        return is_register_form(decoder) && !(byte & 7);
    if (is_register_form(decoder))
        return slot->file;
    return slot->takes_memory &&
           (decoder->rm.has_sib || !(x86_sib(form) || has_vector_index(slot)));
}

static bool fits_evex(const Decoder *decoder, const Form *form)
{
    unsigned masking = x86_masking(form);
    const Slot *slot = slot_at(form, X86_PLACE_RM);
    bool can_zero = (masking == X86_MASKING_EITHER || masking == X86_MASKING_SELECT) &&
                    decoder->mask && (is_register_form(decoder) || slot != operand_slots(form));
    if ((decoder->mask ? !masking : masking == X86_MASKING_CONSUME) ||
        (decoder->is_zeroing && !can_zero))
        return false;
    if (decoder->has_b && is_register_form(decoder))
        return rounding_allowed(form);
    return (!decoder->has_b || (slot && slot->element)) && decoder->length < 3 &&
           (!x86_length(form) || x86_length(form) == X86_LENGTH_128 + decoder->length);
}

static bool fits_vector_prefix(const Decoder *decoder, const Form *form)
{
    unsigned unused_v =
        has_vector_index(slot_at(form, X86_PLACE_RM)) ? decoder->v & 15 : decoder->v;
    if (x86_prefix(form) != decoder->prefix || (unused_v && !slot_at(form, X86_PLACE_V)))
        return false;
    if (decoder->space == X86_SPACE_EVEX)
        return fits_evex(decoder, form);
    return !x86_length(form) || x86_length(form) == X86_LENGTH_128 + decoder->length;
}

static bool fits_sizes(const Decoder *decoder, const Form *form)
{
    bool is_wide = decoder->modifiers & REX_W;
    bool is_switched = decoder->modifiers & WITH_DATA_SIZE;
    if ((x86_w(form) && is_wide != (x86_w(form) == X86_W_1)) ||
        (x86_address(form) && size_in_bytes(x86_address(form)) != address_size(decoder)))
        return false;
    if (x86_size(form) == X86_SIZE_64)
        return is_wide || !is_switched || x86_prefix(form) == X86_PREFIX_66 || !x86_quiet(form);
    return !x86_size(form) || (!is_wide && is_switched == needs_data_prefix(decoder->mode, form));
}

/* The prefixes that a form has of itself. */
static uint32_t own_prefixes(const Decoder *decoder, const Form *form)
{
    static const uint32_t mandatory[] = {
        [X86_PREFIX_66] = WITH_DATA_SIZE, [X86_PREFIX_F3] = WITH_REP, [X86_PREFIX_F2] = WITH_REPNE};
    if (decoder->space != X86_SPACE_LEGACY)
        return 0;
    return mandatory[x86_prefix(form)] |
           (needs_data_prefix(decoder->mode, form) ? WITH_DATA_SIZE : 0);
}

/* On later instructions a stray prefix makes another instruction, or none. */
static bool tolerates(const Form *form, uint32_t strays)
{
    bool is_old = !x86_map(form) || form->flow || x86_rep(form) || x86_lock(form);
    if (strays & WITH_DATA_SIZE && !is_old && !x86_suffix(form))
        return false;
    return is_old || !(strays & (WITH_REP | WITH_REPNE));
}

/* How well a form explains the bytes: higher is better. */
static int fit_of(const Decoder *decoder, const Form *form)
{
    uint32_t own = own_prefixes(decoder, form);
    if (!form_exists_in(decoder->mode, form) || x86_is_prefix(form) ||
        x86_wait(form) != decoder->waits || own & ~decoder->modifiers ||
        !tolerates(form, decoder->modifiers & ~own) || !fits_sizes(decoder, form) ||
        !fits_modrm(decoder, form) ||
        (decoder->space != X86_SPACE_LEGACY && !fits_vector_prefix(decoder, form)))
        return NO_FIT;
    bool is_exchange = decoder->opcode == OPCODE_NOP && !decoder->map && decoder->modifiers & REX_B;
    if ((is_exchange && !form->operand_count) ||
        (x86_opcode(form) != decoder->opcode && !slot_at(form, X86_PLACE_OPCODE)))
        return NO_FIT;
    /* Among equals, prefer `nop` to an exchange, `movabs` to `mov`, and operands that are spelled.
     */
    bool is_second_name = form->mnemonic == X86_MNEMONIC_XCHG || form->mnemonic == X86_MNEMONIC_MOV;
    return 4 * ((int)count_bits(own) + (x86_w(form) == X86_W_1)) + 2 * !is_second_name +
           !x86_modrm(form);
}

static const Form *find_form(const Decoder *decoder)
{
    const unsigned opcodes[] = {decoder->opcode, decoder->opcode & ~7U};
    const Form *best = NULL;
    int best_fit = NO_FIT;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        const KeyedForm *keyed;
        size_t count = table_forms_with_key(
            &x86_table, x86_key(decoder->space, decoder->map, opcodes[i]), &keyed);
        for (; count; count--, keyed++) {
            const Form *form = &x86_table.forms[keyed->form];
            int fit = fit_of(decoder, form);
            best = fit > best_fit ? form : best;
            best_fit = fit > best_fit ? fit : best_fit;
        }
    }
    return best;
}

static unsigned register_number(const Decoder *decoder, const Slot *slot)
{
    unsigned rex = decoder->modifiers;
    bool has_fifth_bit = decoder->space == X86_SPACE_EVEX && slot->file == X86_VECTOR;
    switch (slot->place) {
    case X86_PLACE_REG:
        return (decoder->rm.byte >> 3 & 7) | (rex & REX_R) << 1 | decoder->reg_high;
    case X86_PLACE_RM:
        return (decoder->rm.byte & 7) | (rex & (has_fifth_bit ? REX_B | REX_X : REX_B)) << 3;
    case X86_PLACE_V:
        return decoder->v;
    case X86_PLACE_OPCODE:
        return (decoder->opcode & 7) | (rex & REX_B) << 3;
    default:
        return slot->number;
    }
}

static bool set_register(const Decoder *decoder, const Slot *slot, unsigned number,
                         Operand *operand)
{
    if (slot->file == X86_MMX || slot->file == X86_X87 || slot->file == X86_SEGMENT)
        number &= 7;
    bool is_high = slot->width == 1 && number >= 4 && !(decoder->modifiers & WITH_REX);
    operand->kind = OPERAND_REGISTER;
    operand->reg =
        (Register){slot->file, (uint8_t)(number - 4 * is_high), is_high, .size = slot->width};
    return x86_register_exists(decoder->mode, operand->reg);
}

static void read_memory(const Decoder *decoder, const Form *form, const Slot *slot,
                        Operand *operand)
{
    AddressStyle style = {.size = address_size(decoder),
                          .unit = displacement_unit(form, slot, decoder->has_b),
                          .extensions = decoder->modifiers};
    if (has_vector_index(slot))
        style.index = (Register){X86_VECTOR, decoder->v & 16,
                                 .size = 16 << (first_bit(slot->classes) - X86_CLASS_VMX)};
    x86_decode_address(decoder->mode, &decoder->rm, &style, operand);
    if (decoder->has_b)
        operand->detail = DETAIL_BROADCAST | slot->size / slot->element << DETAIL_COPIES_SHIFT;
    else
        operand->size = named_size(slot);
}

/* An operand that is stored after ModRM. */
static bool read_trailing(Decoder *decoder, const Form *form, const Slot *slot, Operand *operand)
{
    unsigned size = slot->place == X86_PLACE_IS4      ? 1
                    : slot->place == X86_PLACE_OFFSET ? address_size(decoder)
                    : slot->place == X86_PLACE_TARGET
                        ? target_size(decoder->mode, form, slot, decoder->modifiers)
                        : slot->size;
    if (bytes_left(decoder) < size)
        return false;
    int64_t value = x86_read_number(decoder->at, size);
    decoder->at += size;
    if (slot->place == X86_PLACE_IS4)
        return set_register(decoder, slot,
                            (uint8_t)value >> 4 & (is_long_mode(decoder->mode) ? 15 : 7), operand);
    operand->kind = slot->place == X86_PLACE_OFFSET ? OPERAND_MEMORY : OPERAND_IMMEDIATE;
    if (slot->classes & (CLASS(IMM8) | CLASS(IMM16)))
        value &= (int64_t)low_bits(8 * size);
    if (slot->place == X86_PLACE_TARGET) {
        operand->kind = OPERAND_TARGET;
        operand->detail = DETAIL_DISTANCE;
        value += decoder->at - decoder->start;
    }
    operand->value.constant = value;
    return true;
}

static bool read_operand(Decoder *decoder, const Form *form, const Slot *slot, Operand *operand)
{
    *operand = (Operand){0};
    if (slot->place >= X86_PLACE_SI) {
        operand->kind = OPERAND_MEMORY;
        operand->reg = (Register){X86_GENERAL, (uint8_t)implied_base(slot->place),
                                  .size = (uint8_t)address_size(decoder)};
    } else if (slot->place == X86_PLACE_NIBBLE || (!slot->place && !slot->file)) {
        operand->kind = OPERAND_IMMEDIATE;
        operand->value.constant = slot->place                  ? decoder->at[-1] & 15
                                  : slot->classes & CLASS(ONE) ? 1
                                                               : 3;
    } else if (slot->place >= X86_PLACE_IS4) {
        return read_trailing(decoder, form, slot, operand);
    } else if (slot->place == X86_PLACE_RM && !is_register_form(decoder)) {
        read_memory(decoder, form, slot, operand);
    } else {
        return set_register(decoder, slot, register_number(decoder, slot), operand);
    }
    return !operand->index.file || x86_register_exists(decoder->mode, operand->index);
}

/* Keeps as modifiers only the prefixes that neither the form nor an operand accounts for. */
static bool settle_prefixes(const Decoder *decoder, const Form *form, Instruction *instruction)
{
    uint32_t left = decoder->modifiers & ~own_prefixes(decoder, form) & ~(WITH_REX | REX_BITS);
    unsigned segment = left >> SEGMENT_SHIFT;
    bool has_memory = false;
    for (size_t i = 0; i < form->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_MEMORY)
            continue;
        has_memory = true;
        if (operand->reg.file || operand->index.file == X86_GENERAL)
            left &= ~WITH_ADDRESS_SIZE;
        if (segment && segment != default_segment(operand) + 1 &&
            operand_slots(form)[i].place != X86_PLACE_DI) {
            operand->detail |= segment;
            left &= ~(DETAIL_SEGMENT << SEGMENT_SHIFT);
        }
    }
    if (x86_address(form))
        left &= ~WITH_ADDRESS_SIZE;
    /* Without the REX.W that overrides it, this prefix would make `push` a 16-bit one. */
    if (left & WITH_DATA_SIZE && decoder->modifiers & REX_W && x86_w(form) != X86_W_1)
        left |= WITH_REX | REX_W;
    if (left & (WITH_REP | WITH_REPNE) && (!x86_rep(form) || (form->flow && left & WITH_REPNE)))
        left |= WITH_HINT;
    instruction->modifiers = left;
    return !(left & WITH_LOCK) || (x86_lock(form) && has_memory);
}

static void settle_evex(const Decoder *decoder, const Form *form, Instruction *instruction)
{
    if (decoder->mask)
        instruction->predicate = (Register){X86_MASK, (uint8_t)decoder->mask, .size = 8};
    instruction->modifiers |= decoder->is_zeroing ? WITH_ZEROING : 0;
    unsigned rounding = x86_rounding(form) == X86_ROUNDING_SAE ? ROUNDING_QUIET
                                                               : ROUNDING_NEAREST + decoder->length;
    if (decoder->has_b && is_register_form(decoder))
        instruction->modifiers |= rounding << ROUNDING_SHIFT;
}

static size_t decode(Decoder *decoder, Instruction *instruction)
{
    read_prefixes(decoder);
    const Form *form = read_opcode(decoder) ? find_form(decoder) : NULL;
    if (!form)
        return 0;
    *instruction = (Instruction){.operand_count = form->operand_count};
    decoder->at += x86_modrm(form) ? 1 : has_operand_in_modrm(form) ? decoder->rm_size : 0;
    for (size_t i = 0; i < form->operand_count; i++) {
        size_t position = stored_position(form, i);
        if (!read_operand(decoder, form, &operand_slots(form)[position],
                          &instruction->operands[position]))
            return 0;
    }
    if (!settle_prefixes(decoder, form, instruction))
        return 0;
    settle_evex(decoder, form, instruction);
    x86_insist_on(decoder->mode, form, instruction);
    return (size_t)(decoder->at - decoder->start);
}

size_t x86_decode(Mode *mode, const uint8_t *bytes, size_t size, Instruction *instruction)
{
    if (!size)
        return 0;
    Decoder decoder = {mode, bytes, bytes,
                       .end = bytes + (size < LONGEST_INSTRUCTION ? size : LONGEST_INSTRUCTION)};
    if (bytes[0] == OPCODE_WAIT) {
        /* fwait and the instruction after it may have one name between them. */
        Decoder waiting = decoder;
        waiting.at++;
        waiting.waits = true;
        size_t taken = decode(&waiting, instruction);
        if (taken)
            return taken;
    }
    return decode(&decoder, instruction);
}
