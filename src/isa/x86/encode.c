/* Turns an instruction and its form into bytes. gather.h puts the operands in the fields of an
 * encoding, and the fields are written out here in the order that GNU as uses. */
#include "isa/x86/gather.h"

#include "base/binary.h"

/* Most forms leave these zero. */
#define UNUSUAL_FIELDS                                                            \
    (X86_FIELD_SPACE | X86_FIELD_WAIT | X86_FIELD_IS_PREFIX | X86_FIELD_ADDRESS | \
     X86_FIELD_MODRM | X86_FIELD_SIB)

static const uint8_t segment_prefixes[SEGMENT_COUNT] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

uint32_t x86_prefix_modifier(uint8_t byte)
{
    for (uint32_t segment = 0; segment < SEGMENT_COUNT; segment++)
        if (byte == segment_prefixes[segment])
            return (segment + 1) << SEGMENT_SHIFT;
    return byte == PREFIX_LOCK           ? WITH_LOCK
           : byte == PREFIX_REP          ? WITH_REP
           : byte == PREFIX_REPNE        ? WITH_REPNE
           : byte == PREFIX_DATA_SIZE    ? WITH_DATA_SIZE
           : byte == PREFIX_ADDRESS_SIZE ? WITH_ADDRESS_SIZE
                                         : 0;
}

static uint8_t *put_legacy_opcode(const Encoder *encoder, uint8_t *at)
{
    const Form *form = encoder->form;
    uint32_t modifiers = encoder->modifiers;
    unsigned prefix = x86_prefix(form);
    unsigned map = x86_map(form);
    at = put_if(at,
                needs_data_prefix(encoder->mode, form) || modifiers & WITH_DATA_SIZE ||
                    prefix == X86_PREFIX_66,
                PREFIX_DATA_SIZE);
    if (prefix >= X86_PREFIX_F3 || modifiers & WITH_PREFIXES) {
        at = put_if(at, prefix == X86_PREFIX_F3 || modifiers & WITH_REP, PREFIX_REP);
        at = put_if(at, prefix == X86_PREFIX_F2 || modifiers & WITH_REPNE, PREFIX_REPNE);
        at = put_if(at, modifiers & WITH_LOCK, PREFIX_LOCK);
    }
    at = put_if(at, encoder->rex, PREFIX_REX | (encoder->rex & REX_BITS));
    if (!map)
        return put_if(at, true, encoder->opcode);
    *at++ = OPCODE_ESCAPE;
    at = put_if(at, map == X86_MAP_0F38 || map == X86_MAP_0F3A,
                map == X86_MAP_0F38 ? OPCODE_ESCAPE_38 : OPCODE_ESCAPE_3A);
    *at++ = map == X86_MAP_0F0F ? OPCODE_ESCAPE : (uint8_t)encoder->opcode;
    return at;
}

static unsigned evex_last_byte(const Encoder *encoder, unsigned length)
{
    const Instruction *instruction = encoder->instruction;
    Rounding rounding = rounding_of(instruction);
    bool is_broadcast = encoder->memory && encoder->memory->detail & DETAIL_BROADCAST;
    if (rounding)
        length = rounding == ROUNDING_QUIET ? 0 : rounding - ROUNDING_NEAREST;
    return (encoder->modifiers & WITH_ZEROING ? 0x80 : 0) | length << 5 |
           (rounding || is_broadcast ? 0x10 : 0) | (~encoder->v >> 1 & 8) |
           instruction->predicate.number;
}

static uint8_t *put_vector_opcode(const Encoder *encoder, uint8_t *at)
{
    const Form *form = encoder->form;
    unsigned space = x86_space(form);
    unsigned length = x86_length(form) ? x86_length(form) - X86_LENGTH_128 : 0;
    unsigned extensions = ~encoder->rex << 5 & 0xe0;
    unsigned common = (encoder->rex & REX_W) << 4 | (~encoder->v & 15) << 3 | x86_prefix(form);
    if (space == X86_SPACE_EVEX) {
        *at++ = PREFIX_EVEX;
        *at++ = (uint8_t)(extensions | (~encoder->reg & 16) | x86_map(form));
        *at++ = (uint8_t)(common | 4);
        *at++ = (uint8_t)evex_last_byte(encoder, length);
    } else if (x86_map(form) == X86_MAP_0F && !(encoder->rex & (REX_W | REX_X | REX_B)) &&
               !(encoder->modifiers & WANTS_VEX3)) {
        *at++ = PREFIX_VEX2;
        *at++ = (uint8_t)((extensions & 0x80) | common | length << 2);
    } else {
        *at++ = space == X86_SPACE_XOP ? PREFIX_XOP : PREFIX_VEX3;
        *at++ = (uint8_t)(extensions | x86_map(form));
        *at++ = (uint8_t)(common | length << 2);
    }
    *at++ = (uint8_t)encoder->opcode;
    return at;
}

static Fixup *add_fixup(const Encoder *encoder, uint8_t *at, const Operand *operand, unsigned kind)
{
    Encoding *encoding = encoder->encoding;
    Fixup *fixup = &encoding->fixups[encoding->fixup_count++];
    *fixup = (Fixup){operand->value, operand->span, .kind = (uint8_t)kind,
                     .offset = (uint8_t)(at - encoding->bytes)};
    put_word(at, 0);
    return fixup;
}

static void warn_if_cut(const Encoder *encoder, const Operand *operand, unsigned size)
{
    int64_t value = operand->value.constant;
    if (!is_long_mode(encoder->mode) && fits_unsigned(value, 32))
        value = sign_extend((uint64_t)value, 32);
    if (!fits_field(value, size))
        diagnose_as(encoder->diagnostics, DIAGNOSTIC_DOUBTFUL, operand->span,
                    "0x%llx does not fit in %u bits, and would become 0x%llx",
                    (unsigned long long)value, 8 * size,
                    (unsigned long long)((uint64_t)value & low_bits(8 * size)));
}

static uint8_t *put_modrm(const Encoder *encoder, uint8_t *at)
{
    const Form *form = encoder->form;
    const ModRM *rm = &encoder->rm;
    const Operand *memory = encoder->memory;
    if (!encoder->has_modrm)
        return put_if(at, x86_modrm(form), x86_modrm(form));
    *at++ = (uint8_t)(rm->byte | ((encoder->reg | x86_digit(form)) & 7) << 3);
    if (!memory)
        return at;
    at = put_if(at, rm->has_sib, rm->sib);
    put_word(at, rm->displacement);
    if (memory->value.term) {
        unsigned kind = rm->displacement_size | (encoder->address_size == 8 ? FIXUP_SIGNED : 0);
        add_fixup(encoder, at, memory, kind)->is_relative = memory->reg.file == X86_IP;
    } else if (encoder->address_size < 8) {
        warn_if_cut(encoder, memory, encoder->address_size);
    }
    return at + rm->displacement_size;
}

static uint8_t *put_target(const Encoder *encoder, uint8_t *at, const Slot *slot,
                           const Operand *operand)
{
    unsigned size = target_size(encoder->mode, encoder->form, slot, encoder->modifiers);
    if (operand->detail & DETAIL_DISTANCE) {
        put_word(at, operand->value.constant - (at + size - encoder->encoding->bytes));
        return at + size;
    }
    /* Outside 64-bit mode the instruction pointer wraps, so a full-sized field reaches anywhere. */
    bool wraps = size == encoder->mode->address_size;
    Fixup *fixup = add_fixup(encoder, at, operand, size | (wraps ? 0 : FIXUP_SIGNED));
    fixup->is_relative = true;
    fixup->can_widen = slot->classes & CLASS(SHORT);
    return at + size;
}

static uint8_t *put_tail(const Encoder *encoder, uint8_t *at, const Slot *slot,
                         const Operand *operand)
{
    if (slot->place == X86_PLACE_IS4)
        return put_if(at, true, encoder->is4);
    if (slot->place == X86_PLACE_TARGET)
        return put_target(encoder, at, slot, operand);
    bool is_address = slot->place == X86_PLACE_OFFSET;
    unsigned size = is_address ? encoder->address_size : slot->size;
    put_word(at, operand->value.constant);
    if (operand->value.term)
        add_fixup(encoder, at, operand, size | (slot->classes & CLASS(SIMM32) ? FIXUP_SIGNED : 0));
    else if (is_address || slot->classes & CLASS(IMM))
        warn_if_cut(encoder, operand, size);
    return at + size;
}

static bool put_instruction(const Encoder *encoder)
{
    const Form *form = encoder->form;
    Encoding *encoding = encoder->encoding;
    uint8_t *at = put_if(encoding->bytes, x86_wait(form), OPCODE_WAIT);
    encoding->fixup_count = 0;
    encoding->is_data = x86_is_prefix(form);
    if (encoder->segment)
        *at++ = segment_prefixes[encoder->segment - 1];
    at = put_if(at,
                encoder->modifiers & WITH_ADDRESS_SIZE ||
                    (encoder->address_size && encoder->address_size != encoder->mode->address_size),
                PREFIX_ADDRESS_SIZE);
    at = x86_space(form) == X86_SPACE_LEGACY ? put_legacy_opcode(encoder, at)
                                             : put_vector_opcode(encoder, at);
    at = put_modrm(encoder, at);
    EACH_BIT (i, encoder->tail) {
        size_t position = stored_position(form, i);
        at = put_tail(encoder, at, &operand_slots(form)[position],
                      &encoder->instruction->operands[position]);
    }
    at = put_if(at, x86_map(form) == X86_MAP_0F0F, encoder->opcode);
    encoding->size = (uint8_t)(at - encoding->bytes);
    /* The processor measures from the instruction's end. */
    for (Fixup *fixup = encoding->fixups; fixup < encoding->fixups + encoding->fixup_count; fixup++)
        if (fixup->is_relative)
            fixup->value.constant = (int64_t)((uint64_t)fixup->value.constant - encoding->size);
    return encoding->size <= LONGEST_INSTRUCTION || refuse(encoder, "would be over 15 bytes long");
}

/* Two instructions are written otherwise than their rows say. */
static void adjust_oddities(Encoder *encoder)
{
    const Form *form = encoder->form;
    if (form->mnemonic == X86_MNEMONIC_REX) {
        encoder->opcode |= encoder->rex & REX_BITS;
        encoder->rex = 0;
    } else if (form->mnemonic == X86_MNEMONIC_XCHG && encoder->opcode == OPCODE_NOP &&
               encoder->rex == REX_W) {
        encoder->rex = 0; /* `xchg rax, rax` is a plain nop */
    }
}

static ALWAYS_INLINE bool encode_as(const Mode *mode, const Instruction *instruction,
                                    const Form *form, uint32_t modifiers, Encoding *encoding,
                                    Diagnostics *diagnostics)
{
    Encoder encoder = {
        mode,
        instruction,
        form,
        modifiers,
        encoding,
        diagnostics,
        .rm.byte = MOD_REGISTER << 6,
        .opcode = x86_opcode(form),
        .rex = (modifiers & (WITH_REX | REX_BITS)) | (x86_w(form) == X86_W_1 ? REX_W : 0),
        .segment = modifiers >> SEGMENT_SHIFT & DETAIL_SEGMENT,
        .address_size = size_in_bytes(x86_address(form)),
    };
    if (!gather(&encoder))
        return false;
    adjust_oddities(&encoder);
    return put_instruction(&encoder);
}

static OUT_OF_LINE bool encode_unusual(const Mode *mode, const Instruction *instruction,
                                       const Form *form, Encoding *encoding,
                                       Diagnostics *diagnostics)
{
    return encode_as(mode, instruction, form, instruction->modifiers, encoding, diagnostics);
}

/* The same source, but the compiler is shown what is zero, and drops the tests of it. */
static ALWAYS_INLINE bool encode_usual(const Mode *mode, const Instruction *instruction,
                                       const Form *form, Encoding *encoding,
                                       Diagnostics *diagnostics)
{
    Form usual = *form;
    usual.encoding &= ~UNUSUAL_FIELDS;
    usual.traits = 0;
    return encode_as(mode, instruction, &usual, 0, encoding, diagnostics);
}

FLATTENED bool x86_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                          Diagnostics *diagnostics)
{
    const Form *form = x86_match(mode, instruction, diagnostics);
    if (!form)
        return false;
    bool is_usual = !(form->encoding & UNUSUAL_FIELDS) &&
                    !(form->traits & TRAIT_DISTINCT_REGISTERS) &&
                    !(instruction->modifiers & low_bits(SUFFIX_SHIFT));
    if (!(is_usual ? encode_usual(mode, instruction, form, encoding, diagnostics)
                   : encode_unusual(mode, instruction, form, encoding, diagnostics)))
        return false;
    instruction->form = form;
    return true;
}

bool x86_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes)
{
    (void)address;
    if (!fits_field(value, fixup->kind))
        return false;
    if (bytes)
        store_integer(bytes + fixup->offset, (uint64_t)value, fixup->kind & ~FIXUP_SIGNED);
    return true;
}
