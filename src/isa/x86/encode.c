/* Turns an instruction and its form into bytes. The operands are first gathered into the fields of
 * an encoding, and the fields are then written out in the order that GNU as uses. */
#include "isa/x86/address.h"

const uint8_t x86_segment_prefixes[SEGMENT_COUNT] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

typedef struct Encoder {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    Encoding *encoding;
    Diagnostics *diagnostics;
    const Operand *memory; /* the one in ModRM */
    ModRM rm;
    unsigned reg; /* register numbers, of up to five bits */
    unsigned v;
    unsigned opcode;
    unsigned is4;          /* the byte that holds a fourth register */
    unsigned rex;          /* REX_BITS and WITH_REX */
    unsigned segment;      /* plus one */
    unsigned address_size; /* zero while nothing has decided it */
    unsigned tail;         /* the operands that follow ModRM, as a set */
    bool has_modrm;
    bool has_high_byte;
} Encoder;

uint32_t x86_prefix_modifier(uint8_t byte)
{
    for (uint32_t segment = 0; segment < SEGMENT_COUNT; segment++)
        if (byte == x86_segment_prefixes[segment])
            return (segment + 1) << SEGMENT_SHIFT;
    return byte == PREFIX_LOCK           ? WITH_LOCK
           : byte == PREFIX_REP          ? WITH_REP
           : byte == PREFIX_REPNE        ? WITH_REPNE
           : byte == PREFIX_DATA_SIZE    ? WITH_DATA_SIZE
           : byte == PREFIX_ADDRESS_SIZE ? WITH_ADDRESS_SIZE
                                         : 0;
}

static bool refuse(const Encoder *encoder, const char *reason)
{
    return diagnose(encoder->diagnostics, encoder->instruction->span, "'%s' %s",
                    mnemonic_name(encoder->instruction), reason);
}

static void place_register(Encoder *encoder, unsigned place, Register reg)
{
    unsigned number = reg.number;
    if (reg.size == 1) {
        encoder->has_high_byte |= reg.offset;
        encoder->rex |= number >= 4 ? WITH_REX : 0;
        number += 4 * reg.offset;
    }
    if (place == X86_PLACE_REG || place == X86_PLACE_BOTH) {
        encoder->reg = number;
        encoder->has_modrm = true;
    }
    if (place == X86_PLACE_RM || place == X86_PLACE_BOTH) {
        encoder->rm.byte = MOD_REGISTER << 6 | (number & 7);
        encoder->rex |= number >> 3; /* EVEX keeps the fifth bit in X */
        encoder->has_modrm = true;
    } else if (place == X86_PLACE_V) {
        encoder->v = number;
    } else if (place == X86_PLACE_OPCODE) {
        encoder->opcode += number & 7;
        encoder->rex |= number >> 3;
    } else if (place == X86_PLACE_IS4) {
        encoder->is4 |= number << 4;
    }
}

/* An address that the opcode implies is only spelled to give a size or a segment. */
static bool check_implied_address(const Encoder *encoder, const Slot *slot, const Operand *operand)
{
    unsigned segment = operand->detail & DETAIL_SEGMENT;
    if (slot->place == X86_PLACE_DI && segment && segment != SEGMENT_ES + 1)
        return diagnose(encoder->diagnostics, operand->span, "this operand is always in es");
    Register base = {.file = X86_GENERAL,
                     .number = (uint8_t)implied_base(slot->place),
                     .size = operand->reg.file ? operand->reg.size : encoder->mode->address_size};
    bool is_other = operand->reg.file != base.file || operand->reg.number != base.number ||
                    operand->index.file || operand->value.term || operand->value.constant;
    if (is_other)
        diagnose_as(encoder->diagnostics, DIAGNOSTIC_DOUBTFUL, operand->span,
                    "'%s' uses the address in %s, whatever is written here",
                    mnemonic_name(encoder->instruction), table_register_name(&x86_table, base));
    return true;
}

static bool place_memory(Encoder *encoder, const Slot *slot, const Operand *operand)
{
    const Mode *mode = encoder->mode;
    uint32_t modifiers = encoder->instruction->modifiers;
    unsigned size = x86_address_size(mode, encoder->instruction, operand);
    if (!x86_check_address(mode, operand, size, encoder->diagnostics))
        return false;
    if ((encoder->address_size && encoder->address_size != size) ||
        (modifiers & WITH_ADDRESS_SIZE && size == mode->address_size))
        return diagnose(encoder->diagnostics, operand->span,
                        "the instruction's addresses differ in size");
    encoder->address_size = size;
    unsigned segment = operand->detail & DETAIL_SEGMENT;
    if (segment && slot->place != X86_PLACE_DI && segment != default_segment(operand) + 1) {
        if (encoder->segment && encoder->segment != segment)
            return refuse(encoder, "is given two segments");
        encoder->segment = segment;
    }
    if (slot->place == X86_PLACE_OFFSET)
        return (!operand->reg.file && !operand->index.file) ||
               refuse(encoder, "takes only an absolute address");
    if (slot->place != X86_PLACE_RM)
        return check_implied_address(encoder, slot, operand);
    if (x86_sib(encoder->form) && operand->reg.file == X86_IP)
        return refuse(encoder, "cannot take an address relative to the instruction");
    if (size == 8 && !operand->value.term && !fits_signed(operand->value.constant, 32))
        return diagnose(encoder->diagnostics, operand->span,
                        "this displacement does not fit in 32 signed bits");
    encoder->memory = operand;
    encoder->has_modrm = true;
    AddressStyle style = {
        .size = size,
        .unit = displacement_unit(encoder->form, slot, operand->detail & DETAIL_BROADCAST),
        .wishes = modifiers,
        .needs_sib = x86_sib(encoder->form)};
    x86_encode_address(mode, operand, &style, &encoder->rm);
    encoder->rex |= (operand->reg.number >> 3) | (operand->index.number >> 2 & REX_X);
    encoder->v |= operand->index.number & 16;
    return true;
}

static bool place_operands(Encoder *encoder)
{
    const Slot *slots = operand_slots(encoder->form);
    const Operand *operand = encoder->instruction->operands;
    for (size_t i = 0, count = encoder->form->operand_count; i < count; i++, operand++) {
        unsigned place = slots[i].place;
        if (place >= X86_PLACE_IS4 && place <= X86_PLACE_OFFSET && place != X86_PLACE_NIBBLE)
            encoder->tail |= 1U << i;
        if (operand->kind == OPERAND_REGISTER) {
            place_register(encoder, place, operand->reg);
        } else if (operand->kind == OPERAND_MEMORY) {
            if (!place_memory(encoder, &slots[i], operand))
                return false;
        } else if (place == X86_PLACE_NIBBLE) {
            encoder->is4 |= (unsigned)operand->value.constant;
        }
    }
    return true;
}

/* Gathers, complex products and tile products fault if their registers overlap. */
static bool check_distinct(const Encoder *encoder)
{
    const Instruction *instruction = encoder->instruction;
    bool is_pairwise = x86_space(encoder->form) != X86_SPACE_EVEX;
    uint64_t seen = 0;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        Register reg = operand->kind == OPERAND_MEMORY ? operand->index : operand->reg;
        if (reg.file != instruction->operands[0].reg.file)
            continue;
        if (seen & BIT(reg.number)) {
            bool is_gather = encoder->memory && encoder->memory->index.file == X86_VECTOR;
            diagnose_as(encoder->diagnostics, is_gather ? DIAGNOSTIC_DOUBTFUL : DIAGNOSTIC_INVALID,
                        operand->span, "'%s' needs this register to differ from its others",
                        mnemonic_name(instruction));
            return is_gather;
        }
        seen |= is_pairwise || !i ? BIT(reg.number) : 0;
    }
    return true;
}

static bool check_prefixes(const Encoder *encoder)
{
    const Form *form = encoder->form;
    uint32_t modifiers = encoder->instruction->modifiers;
    bool repeats = modifiers & (WITH_REP | WITH_REPNE);
    if (x86_is_prefix(form))
        return true;
    if (modifiers & WITH_LOCK && !(x86_lock(form) && encoder->memory))
        return refuse(encoder, x86_lock(form) ? "can only be locked when it changes memory"
                                              : "cannot be locked");
    if (repeats && !x86_rep(form) && !(modifiers & WITH_HINT))
        return refuse(encoder, "cannot be repeated");
    if (x86_space(form) != X86_SPACE_LEGACY && (repeats || modifiers & (WITH_REX | WITH_DATA_SIZE)))
        return refuse(encoder, "cannot take this prefix");
    if (modifiers & WITH_DATA_SIZE && needs_data_prefix(encoder->mode, form))
        return refuse(encoder, "already has an operand size prefix");
    return !(modifiers & WITH_REX) || is_long_mode(encoder->mode) ||
           refuse(encoder, "can only take a REX prefix in 64-bit mode");
}

static inline uint8_t *put_if(uint8_t *at, bool is_wanted, unsigned byte)
{
    *at = (uint8_t)byte;
    return at + is_wanted;
}

static uint8_t *put_legacy_opcode(const Encoder *encoder, uint8_t *at)
{
    const Form *form = encoder->form;
    uint32_t modifiers = encoder->instruction->modifiers;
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
    return (instruction->modifiers & WITH_ZEROING ? 0x80 : 0) | length << 5 |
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
               !(encoder->instruction->modifiers & WANTS_VEX3)) {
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

/* Stores eight bytes, of which the caller keeps as many as it needs. */
static inline void put_word(uint8_t *at, int64_t value)
{
    uint64_t word = (uint64_t)value;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(at, &word, sizeof word);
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

static bool fits_field(int64_t value, unsigned kind)
{
    unsigned bits = 8 * (kind & ~FIXUP_SIGNED);
    if (kind & FIXUP_SIGNED)
        return fits_signed(value, bits);
    return fits_unsigned(value, bits) || fits_unsigned((int64_t)(0 - (uint64_t)value), bits);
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
    unsigned size =
        target_size(encoder->mode, encoder->form, slot, encoder->instruction->modifiers);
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
        *at++ = x86_segment_prefixes[encoder->segment - 1];
    at = put_if(at,
                encoder->instruction->modifiers & WITH_ADDRESS_SIZE ||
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

bool x86_encode(const Mode *mode, Instruction *instruction, Encoding *encoding,
                Diagnostics *diagnostics)
{
    const Form *form = x86_match(mode, instruction, diagnostics);
    if (!form)
        return false;
    uint32_t modifiers = instruction->modifiers;
    Encoder encoder = {
        mode,
        instruction,
        form,
        encoding,
        diagnostics,
        .rm.byte = MOD_REGISTER << 6,
        .opcode = x86_opcode(form),
        .rex = (modifiers & (WITH_REX | REX_BITS)) | (x86_w(form) == X86_W_1 ? REX_W : 0),
        .segment = segment_prefix_of(instruction),
        .address_size = size_in_bytes(x86_address(form)),
    };
    if (!place_operands(&encoder) || (modifiers & WITH_PREFIXES && !check_prefixes(&encoder)) ||
        (form->traits & TRAIT_DISTINCT_REGISTERS && !check_distinct(&encoder)))
        return false;
    encoder.rex |= encoder.reg >> 1 & REX_R;
    if (encoder.has_high_byte && encoder.rex)
        return refuse(&encoder, "cannot use ah, bh, ch or dh, as it needs a REX prefix");
    if (instruction->predicate.file &&
        !(instruction->predicate.number && x86_register_exists(mode, instruction->predicate)))
        return refuse(&encoder, "can only be masked by k1 to k7");
    adjust_oddities(&encoder);
    if (!put_instruction(&encoder))
        return false;
    instruction->form = form;
    return true;
}

bool x86_patch(const Fixup *fixup, int64_t value, uint64_t address, uint8_t *bytes)
{
    (void)address;
    if (!fits_field(value, fixup->kind))
        return false;
    for (unsigned i = 0; i < (fixup->kind & ~FIXUP_SIGNED); i++)
        bytes[fixup->offset + i] = (uint8_t)((uint64_t)value >> 8 * i);
    return true;
}
