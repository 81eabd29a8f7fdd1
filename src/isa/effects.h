/* What one instruction does, in terms that need no knowledge of its instruction set.
 *
 * State is divided into lanes: each byte of a register or of a memory access is one, and so is
 * each flag. An instruction reads everything before it writes anything. By default each lane that
 * it writes depends on every lane that it reads; transfers say more about some of them. */
#ifndef INLAY_ISA_EFFECTS_H
#define INLAY_ISA_EFFECTS_H

#include "base/bits.h"
#include "isa/instruction.h"

typedef uint64_t Lanes;

enum {
    MAX_LANES = 64
};

/* Some lanes of a whole register; the view in `reg` only says how the instruction named it. */
typedef struct RegisterUse {
    Register reg;
    Lanes lanes;
    /* A write: some runs leave these lanes as they were (cmov, a merging mask, a call).
     * A read: it need not hold anything (a possible argument, state that is only being saved). */
    bool is_optional;
    /* An optional read: it matters for a few values of the others, and those are not known. */
    bool is_assumed_idle;
    /* A read that chooses an address or a path, whatever else it does. */
    bool is_control;
    /* A write: every processor gives the same, in spite of TRAIT_PER_PROCESSOR. */
    bool is_uniform;
} RegisterUse;

typedef ARRAY(RegisterUse) RegisterUses;

/* base + index * scale + displacement */
typedef struct Address {
    Register base; /* no register for an absolute or instruction-relative address */
    Register index;
    uint8_t scale;
    Expression displacement;
    bool is_inexact;  /* there is a further offset: a bit index, a vector of indices, a hole */
    bool is_distinct; /* in an address space of its own: a segment with a base */
} Address;

typedef struct MemoryUse {
    Address address;
    uint32_t size; /* zero if unknown or unbounded */
    bool reads;
    bool writes;
    bool is_optional; /* as for a register; a mask may also leave out some of the bytes */
    bool is_anywhere; /* there is no address: a callee or the kernel does it */
    Register repeats; /* holds how many times the access repeats, at consecutive addresses */
    Register bit;     /* holds the number of a bit, whose word is the further offset */
    Span span;        /* of the operand, if it is explicit */
} MemoryUse;

typedef enum Flow {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_BRANCH, /* to the target or to the next instruction */
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_SYSTEM_CALL,
    FLOW_STOP, /* always traps */
} Flow;

typedef enum Trait {
    TRAIT_FENCE = 1 << 0,
    TRAIT_MASKS_INTERRUPTS = 1 << 1, /* or unmasks them */
    TRAIT_VARYING = 1 << 2,          /* equal inputs can give different results */
    TRAIT_SIDE_EFFECT = 1 << 3,      /* changes state that is not listed, or does I/O */
    TRAIT_MAY_TRAP = 1 << 4,         /* other than by a memory access */
    TRAIT_FLOAT_ENVIRONMENT = 1 << 5,
    TRAIT_PRIVILEGED = 1 << 6,
    TRAIT_DEPENDS_ON_VALUES = 1 << 7,  /* refine_instruction says more from known constants */
    TRAIT_EMPTIES_STACK = 1 << 8,      /* leaves the register stack empty, or as it was saved */
    TRAIT_DISTINCT_REGISTERS = 1 << 9, /* what it writes must differ from the rest of its file */
    TRAIT_SWITCHES_BANK = 1 << 10,     /* may bring in another mode's stack pointer */
    TRAIT_ORDERS_MEMORY = 1 << 11,     /* an access that acquires, releases, or is atomic */
    /* For some inputs its result is undefined, and processors in fact leave the old one. */
    TRAIT_MAY_KEEP_RESULT = 1 << 12,
    TRAIT_PER_PROCESSOR = 1 << 13,   /* its result may differ between a machine's processors */
    TRAIT_ZERO_IF_WRITTEN = 1 << 14, /* the zero flag says whether it wrote its result */
    TRAIT_KNOWN_HANDLER = 1 << 15,   /* a system call, refined by its kernel's convention */
} Trait;

/* A run of lanes that a transfer reads or writes. */
typedef struct Slice {
    enum {
        SLICE_NONE,
        SLICE_REGISTER,
        SLICE_MEMORY,
        SLICE_CONSTANT, /* sign-extended to any size */
    } kind;
    uint8_t offset;
    uint8_t size;
    uint8_t access; /* an index into Effects.memory */
    Register reg;
    int64_t constant;
} Slice;

typedef enum TransferKind {
    TRANSFER_COPY, /* of `a`, zero-extended or cut to the size of `to` */
    TRANSFER_SIGN_EXTEND,
    TRANSFER_ADD,
    TRANSFER_SUBTRACT,
    TRANSFER_AND,
    TRANSFER_OR,
    TRANSFER_XOR,
    TRANSFER_SHIFT_LEFT, /* each element of `a`, by `b` bits */
    TRANSFER_SHIFT_RIGHT,
    TRANSFER_SHIFT_RIGHT_SIGNED,
    TRANSFER_ROTATE_LEFT,
    TRANSFER_ADDRESS,       /* the value of Effects.address */
    TRANSFER_SELECT,        /* `a` or `b`, chosen by `c` */
    TRANSFER_SWAP_IF_EQUAL, /* `a`, or if that equals `c`, perhaps `b` */
    TRANSFER_CARRYING,      /* a lane depends on `c`, and on lanes of `a` and `b` up to its own */
    TRANSFER_ELEMENTS,      /* an element depends on the same element of `a`, `b` and `c` */
    TRANSFER_PERMUTE,       /* each lane is the one of `a` or `b` that Effects.permutation names */
    TRANSFER_PICK,          /* lanes of `a` or `b`, chosen at run time by `c` */
    TRANSFER_PACK,          /* one lane, with a bit for each flag of `a` */
    TRANSFER_UNPACK,        /* flags, from one lane that is laid out as TRANSFER_PACK has them */
} TransferKind;

/* It gives the value on every run, even of lanes whose write is optional. */
typedef struct Transfer {
    TransferKind kind;
    uint8_t element; /* its size in bytes; zero for the whole slice */
    Slice to;
    Slice a;
    Slice b;
    Slice c;
} Transfer;

/* Entries of a permutation: lanes of `a` count from 0 and lanes of `b` from PERMUTE_B. */
enum {
    PERMUTE_B = MAX_LANES,
    PERMUTE_ZERO = 0xff,
};

/* Start one as `Effects effects = {.arena = arena}`. */
typedef struct Effects {
    Arena *arena;
    RegisterUses reads;
    RegisterUses writes;     /* lanes that become zero count: writing eax writes all of rax */
    ARRAY(MemoryUse) memory; /* lea and prefetch have none */
    ARRAY(Transfer) transfers;
    const uint8_t *permutation;
    Address address;
    Register apart; /* an input that may not be a register that it writes; or no file */
    Flow flow;
    const Operand *target; /* of a direct jump, branch or call */
    unsigned traits;       /* Traits */
    /* What its optional writes depend on, if that is a test of the flags; otherwise zero. The
     * opposite test differs in the lowest bit. */
    uint8_t condition;
    /* Set beforehand, to learn what a predicated instruction does when it is not skipped. Its
     * `condition` is then zero. */
    bool assumes_condition;
    /* For a file that is a stack, reads name registers before the pushes, writes name them after
     * the pushes, and the pops come last. */
    uint8_t pushes;
    uint8_t pops;
} Effects;

static inline Lanes slice_lanes(Slice slice)
{
    return bit_run(slice.offset, slice.size);
}

static inline Lanes register_lanes(Register reg)
{
    return bit_run(reg.offset, reg.size);
}

/* Whether two views are of one register whatever the compiler allocates. */
static inline bool same_register(Register a, Register b)
{
    return a.file == b.file && a.number == b.number && a.symbol == b.symbol;
}

static inline Lanes lanes_among(const RegisterUse *uses, size_t count, Register reg)
{
    Lanes lanes = 0;
    for (size_t i = 0; i < count; i++)
        if (same_register(uses[i].reg, reg))
            lanes |= uses[i].lanes;
    return lanes;
}

static inline Lanes lanes_read(const Effects *effects, Register reg)
{
    return lanes_among(effects->reads.items, effects->reads.count, reg);
}

static inline Lanes lanes_written(const Effects *effects, Register reg)
{
    return lanes_among(effects->writes.items, effects->writes.count, reg);
}

#endif
