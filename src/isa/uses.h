/* Helpers with which an instruction set fills in Effects from a row of its table. */
#ifndef INLAY_ISA_USES_H
#define INLAY_ISA_USES_H

#include "isa/table.h"

static inline Slice register_slice(Register reg)
{
    return (Slice){SLICE_REGISTER, reg.offset, reg.size, .reg = reg};
}

static inline Slice constant_slice(int64_t constant)
{
    return (Slice){SLICE_CONSTANT, .size = sizeof constant, .constant = constant};
}

/* `size` lanes of a slice, from its lane `first` on. */
static inline Slice part_of(Slice slice, unsigned first, unsigned size)
{
    slice.offset = (uint8_t)(slice.offset + first);
    slice.size = (uint8_t)size;
    return slice;
}

/* Adds a read, a write or both, as `access` says; nothing for no lanes. */
void effects_use(Effects *effects, Register reg, Lanes lanes, unsigned access);

/* Adds a transfer, unless an earlier one has taken some of its lanes: when an instruction writes a
 * register twice, the write that wins is added first. */
void effects_transfer(Effects *effects, Transfer transfer);
void effects_copy(Effects *effects, Slice to, Slice from);

/* Some flags are saved in one lane, or restored from it. Nothing unless the lane is a place. */
void effects_pack(Effects *effects, Slice lane, Slice flags);
void effects_unpack(Effects *effects, Slice flags, Slice lane);

/* Adds a form's flow, traits and changes to the register stack. */
void effects_of_form(Effects *effects, const Form *form);

#endif
