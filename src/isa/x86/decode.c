/* Reads an instruction from bytes. Once its form is found, the form's operands say how to read the
 * rest. */
#include "isa/x86/decoder.h"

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
    return x86_register_exists(decoder->mode, &operand->reg);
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
    return !operand->index.file || x86_register_exists(decoder->mode, &operand->index);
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
    const Form *form = x86_decode_form(decoder);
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
