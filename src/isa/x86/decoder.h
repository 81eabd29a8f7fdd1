/* What the two halves of the decoder share. */
#ifndef INLAY_ISA_X86_DECODER_H
#define INLAY_ISA_X86_DECODER_H

#include "isa/x86/address.h"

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

static inline size_t bytes_left(const Decoder *decoder)
{
    return (size_t)(decoder->end - decoder->at);
}

static inline unsigned address_size(const Decoder *decoder)
{
    return address_size_with(decoder->mode, decoder->modifiers & WITH_ADDRESS_SIZE);
}

static inline const Slot *slot_at(const Form *form, unsigned place)
{
    for (const Slot *slot = operand_slots(form); slot < operand_slots(form) + form->operand_count;
         slot++)
        if (slot->place == place)
            return slot;
    return NULL;
}

static inline bool has_operand_in_modrm(const Form *form)
{
    return slot_at(form, X86_PLACE_RM) || slot_at(form, X86_PLACE_REG);
}

static inline bool has_vector_index(const Slot *slot)
{
    return slot && slot->classes & (CLASS(VMX) | CLASS(VMY) | CLASS(VMZ));
}

static inline bool is_register_form(const Decoder *decoder)
{
    return decoder->rm.byte >> 6 == MOD_REGISTER;
}

/* The prefixes that a form has of itself. */
static inline uint32_t own_prefixes(const Decoder *decoder, const Form *form)
{
    static const uint32_t mandatory[] = {
        [X86_PREFIX_66] = WITH_DATA_SIZE, [X86_PREFIX_F3] = WITH_REP, [X86_PREFIX_F2] = WITH_REPNE};
    if (decoder->space != X86_SPACE_LEGACY)
        return 0;
    return mandatory[x86_prefix(form)] |
           (needs_data_prefix(decoder->mode, form) ? WITH_DATA_SIZE : 0);
}

/* decode_form.c. Reads the prefixes and the opcode, and returns their form; NULL if there is none.
 */
const Form *x86_decode_form(Decoder *decoder);

#endif
