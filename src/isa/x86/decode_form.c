/* Finds the form of some bytes. The prefixes and the opcode give a few candidate rows, and the one
 * that explains the most prefixes wins. */
#include "isa/x86/decoder.h"

enum {
    NO_FIT = -1,
    FIRST_XOP_MAP = 8,
};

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
        const KeyedIndex *keyed;
        size_t count = table_forms_with_key(
            &x86_table, x86_key(decoder->space, decoder->map, opcodes[i]), &keyed);
        for (; count; count--, keyed++) {
            const Form *form = &x86_table.forms[keyed->index];
            int fit = fit_of(decoder, form);
            best = fit > best_fit ? form : best;
            best_fit = fit > best_fit ? fit : best_fit;
        }
    }
    return best;
}

const Form *x86_decode_form(Decoder *decoder)
{
    read_prefixes(decoder);
    return read_opcode(decoder) ? find_form(decoder) : NULL;
}
