/* An instruction's operands, spelled and implicit alike, as the slices that it works on. effects.c
 * finds them and lists the reads and writes; transfers.c and shuffles.c say what goes where. */
#ifndef INLAY_ISA_X86_USAGE_H
#define INLAY_ISA_X86_USAGE_H

#include "isa/uses.h"
#include "isa/x86/forms.h"

/* AVX repeats most operations in each block of this size. */
enum {
    BLOCK_SIZE = 16
};

typedef struct Use {
    const Slot *slot;
    Slice slice;    /* of no kind for a constant that is not known */
    Lanes ignored;  /* lanes of a register's slice that turn out not to be read */
    uint8_t access; /* the slot's, less what these operands rule out */
} Use;

typedef struct Usage {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    Effects *effects;
    Use uses[MAX_SLOTS];
    Use *destination;        /* the first that is written, if any is */
    Use *sources[MAX_SLOTS]; /* registers and memory that are read, in order */
    size_t source_count;
    const Use *immediate; /* the first */
    bool is_repeated;
    bool is_broadcast;
    bool keeps_flags; /* a shift by nothing */
} Usage;

static inline Register general_register(unsigned number, unsigned size)
{
    return (Register){.file = X86_GENERAL, .number = (uint8_t)number, .size = (uint8_t)size};
}

static inline Register flags_register(void)
{
    return (Register){.file = X86_FLAGS, .size = X86_FLAG_COUNT};
}

/* One of the registers that a slot with a count stands for. */
static inline Slice member_of(const Use *use, unsigned position)
{
    Slice member = use->slice;
    unsigned number = (member.reg.number & ~(use->slot->count - 1U)) + position;
    if (number != member.reg.number)
        member.reg = (Register){member.reg.file, (uint8_t)number, .size = member.reg.size};
    return member;
}

static inline bool has_known_immediate(const Usage *usage)
{
    return usage->immediate && usage->immediate->slice.kind == SLICE_CONSTANT;
}

/* Adds the transfers of the form's operation, and narrows the uses where the operands allow. */
void x86_add_transfers(Usage *usage);

/* The same for an operation that only moves lanes. */
void x86_add_shuffle(Usage *usage, bool is_exact);

#endif
