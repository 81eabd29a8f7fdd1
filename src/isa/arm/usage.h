/* An instruction whose effects are being worked out. */
#ifndef INLAY_ISA_ARM_USAGE_H
#define INLAY_ISA_ARM_USAGE_H

#include "isa/arm/forms.h"

typedef struct Usage {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    const Operand *operands;
    Effects *effects;
    /* For each operand, the lanes that it uses, before any shift. There are none for pc, for a
     * list, and for a constant that is not known. */
    Slice slices[MAX_OPERANDS];
} Usage;

static inline Slice flag_slice(unsigned first, unsigned count)
{
    return register_slice((Register){ARM_FLAGS, .offset = (uint8_t)first, .size = (uint8_t)count});
}

static inline Slice member_slice(const Usage *usage, const Operand *list, unsigned number)
{
    Register reg = list_member(usage->instruction, view_like(list->reg, number));
    return is_core(reg, ARM_PC) ? (Slice){0} : register_slice(reg);
}

/* Adds a transfer, unless there is nothing to say of one of its ends. */
static inline void add_transfer(const Usage *usage, TransferKind kind, Slice to, Slice a, Slice b)
{
    bool is_unary = kind == TRANSFER_COPY || kind == TRANSFER_SIGN_EXTEND;
    if (to.kind && a.kind && (b.kind || is_unary))
        effects_transfer(usage->effects, (Transfer){kind, .to = to, .a = a, .b = b});
}

static inline void add_copy(const Usage *usage, Slice to, Slice from)
{
    add_transfer(usage, TRANSFER_COPY, to, from, (Slice){0});
}

/* accesses.c: all that has to do with memory, for an instruction that has an address or a list. */
void arm_add_accesses(const Usage *usage);

/* transfers.c and transfers_vector.c */
void arm_add_transfers(const Usage *usage);
void arm_add_vector_transfers(const Usage *usage);

/* system.c: what depends on which special or coprocessor register is named. */
void arm_add_system_effects(const Usage *usage);

#endif
