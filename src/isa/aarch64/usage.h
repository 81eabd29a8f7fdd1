/* One instruction's operands as slices, while its effects are worked out. An operation may narrow
 * the lanes that are read or written before they are listed. */
#ifndef INLAY_ISA_AARCH64_USAGE_H
#define INLAY_ISA_AARCH64_USAGE_H

#include "isa/aarch64/forms.h"
#include "isa/uses.h"

#define OPERATION_IS(usage, name) ((usage)->form->operation == AARCH64_OPERATION_##name)

/* A register, a member of a list, or an immediate. */
typedef struct Use {
    const Operand *operand; /* NULL if it is implicit */
    /* The zero register is a constant, and an immediate that is not known is of no kind. */
    Slice slice;
    unsigned access;
    Lanes read; /* these two count from the start of the register */
    Lanes written;
    bool clears; /* a write makes the rest of the register zero */
} Use;

enum {
    MAX_USES = 8
};

typedef struct Usage {
    const Instruction *instruction;
    const Form *form;
    Effects *effects;
    Use uses[MAX_USES];
    size_t count;
    Use *destination;       /* the first that is written */
    Use *sources[MAX_USES]; /* those that are read, and immediates */
    size_t source_count;
    const Operand *modifier; /* a shift or extension of the last source */
    Slice flags;             /* if any are read */
    Slice memory;
    bool has_hole; /* an index, an amount or a name is only a witness */
} Usage;

static inline Register flags_register(void)
{
    return (Register){AARCH64_FLAGS, .size = 4};
}

/* As part_of, but for constants too. */
static inline Slice part(Slice slice, unsigned first, unsigned size)
{
    return slice.kind == SLICE_REGISTER || slice.kind == SLICE_MEMORY ? part_of(slice, first, size)
                                                                      : slice;
}

/* Only these lanes of it, counted from the start of its slice, are read. */
static inline void read_only(Use *use, Lanes lanes)
{
    use->read &= lanes << use->slice.offset;
}

/* Adds a transfer, unless it is to the zero register. */
static inline void add_transfer(const Usage *usage, Transfer transfer)
{
    if (transfer.to.kind == SLICE_REGISTER || transfer.to.kind == SLICE_MEMORY)
        effects_transfer(usage->effects, transfer);
}

static inline void add_copy(const Usage *usage, Slice to, Slice from)
{
    add_transfer(usage, (Transfer){TRANSFER_COPY, .to = to, .a = from});
}

/* Only the lowest byte of the destination can be other than zero. */
static inline void set_small_result(const Usage *usage)
{
    Slice to = usage->destination->slice;
    add_copy(usage, part(to, 1, to.size - 1U), constant_slice(0));
}

/* Each handles the operations of its kind, and returns false for any other. */
bool aarch64_add_computation(Usage *usage);
bool aarch64_add_vector_operation(Usage *usage);
bool aarch64_add_access(Usage *usage);
bool aarch64_add_system_operation(Usage *usage);

/* Adds the access, if the slot has one, and the reads and write-back of its address. */
void aarch64_use_address(Usage *usage, const Slot *slot, const Operand *operand);

#endif
