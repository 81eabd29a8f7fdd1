/* What each instruction set supplies to abi_find, and the helpers that they share. */
#ifndef INLAY_ISA_ABI_RULES_H
#define INLAY_ISA_ABI_RULES_H

#include "isa/abi.h"

/* What the parameters so far have used up. */
typedef struct Allocation {
    Abi *abi;
    unsigned general;
    unsigned floating; /* a count; or a set, where gaps are filled later */
} Allocation;

struct Conventions {
    /* Fills in all that does not depend on the signature. Returns NULL, or why it cannot. */
    const char *(*describe)(Arena *arena, Abi *abi);
    /* Both are false for a type that inlay cannot pass. Neither is given an aggregate. */
    bool (*pass)(Allocation *allocation, CType type, Passing *passing);
    bool (*pass_result)(const Abi *abi, CType type, Passing *passing);
    Purpose (*purpose)(const Abi *abi, const Instruction *instruction);
    bool (*is_helper)(Text name, Register *result); /* may be NULL */
    bool can_be_pinned;
    bool has_error_codes; /* the processor gives some handlers a word on the stack */
};

static inline bool is_scalar_integer(CType type)
{
    return type.class == TYPE_INTEGER || type.class == TYPE_POINTER;
}

/* Whether the instruction's mnemonic starts with one of some words, which have blanks between. */
bool is_one_of(const Abi *abi, const Instruction *instruction, const char *prefixes);

/* A value in the low bytes of one register, which holds something in `defined` bytes or more. */
Passing pass_in_register(unsigned file, unsigned number, uint64_t size, unsigned defined);

/* A value in two general registers. */
Passing pass_in_pair(const Abi *abi, unsigned low, unsigned high);

/* Takes the next place that is aligned from the frame address, and a whole number of slots. */
Passing pass_on_stack(Abi *abi, uint64_t size, uint64_t alignment, uint64_t slot);

/* Adds the low `size` bytes of some registers to Abi.preserved. */
void preserve_registers(Arena *arena, Abi *abi, unsigned file, uint64_t numbers, unsigned size);

/* For a handler, of which the processor saves nothing but the flags. */
void preserve_everything(Arena *arena, Abi *abi);

#endif
