/* The encoder's first step: gathers the operands into the fields of an encoding, and checks what
 * the choice of a form has not. It is inline so that encode.c can have it compiled twice. */
#ifndef INLAY_ISA_X86_GATHER_H
#define INLAY_ISA_X86_GATHER_H

#include "isa/x86/encoder.h"

static inline void place_register(Encoder *encoder, unsigned place, const Register *reg)
{
    unsigned number = reg->number;
    if (reg->size == 1) {
        encoder->has_high_byte |= reg->offset;
        encoder->rex |= number >= 4 ? WITH_REX : 0;
        number += 4 * reg->offset;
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
static inline bool check_implied_address(const Encoder *encoder, const Slot *slot,
                                         const Operand *operand)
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

static inline bool place_memory(Encoder *encoder, const Slot *slot, const Operand *operand)
{
    const Mode *mode = encoder->mode;
    uint32_t modifiers = encoder->modifiers;
    unsigned size = x86_address_size(mode, encoder->instruction, operand);
    if (!is_usual_address(operand) && !x86_check_address(mode, operand, size, encoder->diagnostics))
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

static inline bool place_operands(Encoder *encoder)
{
    const Slot *slots = operand_slots(encoder->form);
    const Operand *operand = encoder->instruction->operands;
    for (size_t i = 0, count = encoder->form->operand_count; i < count; i++, operand++) {
        unsigned place = slots[i].place;
        if (place >= X86_PLACE_IS4 && place <= X86_PLACE_OFFSET && place != X86_PLACE_NIBBLE)
            encoder->tail |= 1U << i;
        if (operand->kind == OPERAND_REGISTER) {
            place_register(encoder, place, &operand->reg);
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
static inline bool check_distinct(const Encoder *encoder)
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

static inline bool check_prefixes(const Encoder *encoder)
{
    const Form *form = encoder->form;
    uint32_t modifiers = encoder->modifiers;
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

static inline bool gather(Encoder *encoder)
{
    const Instruction *instruction = encoder->instruction;
    if (!place_operands(encoder) ||
        (encoder->modifiers & WITH_PREFIXES && !check_prefixes(encoder)) ||
        (encoder->form->traits & TRAIT_DISTINCT_REGISTERS && !check_distinct(encoder)))
        return false;
    encoder->rex |= encoder->reg >> 1 & REX_R;
    if (encoder->has_high_byte && encoder->rex)
        return refuse(encoder, "cannot use ah, bh, ch or dh, as it needs a REX prefix");
    if (x86_space(encoder->form) == X86_SPACE_EVEX && instruction->predicate.file &&
        !(instruction->predicate.number &&
          x86_register_exists(encoder->mode, &instruction->predicate)))
        return refuse(encoder, "can only be masked by k1 to k7");
    return true;
}

#endif
