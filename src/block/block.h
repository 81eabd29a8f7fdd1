/* A block is what every reader makes: operands, instructions and a declared contract. Each operand
 * has one kind of place, so a statement whose constraints allow several gives several blocks. */
#ifndef INLAY_BLOCK_BLOCK_H
#define INLAY_BLOCK_BLOCK_H

#include "assemble/assembly.h"
#include "block/operand.h"
#include "isa/abi.h"
#include "isa/numbers.h"

typedef struct BlockOperand {
    const char *label; /* how messages name it: "%0" or "%[sum]" */
    CValue value;
    Placement placement;
    bool is_input;
    bool is_output;
    bool is_early;                      /* an output that shares a register with no input */
    bool is_pinned;                     /* its register is physical, as no other is allowed */
    bool skips_goto;                    /* an output that C does not take on a goto edge */
    bool is_hole;                       /* its constant is only a witness */
    bool has_other_kind;                /* the constraint allows another kind of place too */
    const struct BlockOperand *tied_to; /* the output whose place this input has */
} BlockOperand;

typedef struct Contract {
    RegisterSet clobbers; /* in whole or in part */
    ARRAY(Register) clobbered_views;
    RegisterSet sets; /* given a value for the code that follows, though they are no operands */
    bool clobbers_memory;
    bool clobbers_flags;
    bool is_volatile; /* as written, or because there is no output */
    /* It is being inferred, so nothing is taken on trust: a callee has C's convention, and other
     * code outside the block may look at any register. */
    bool is_inferred;
    bool never_returns; /* C says that the code after it is unreachable */
} Contract;

/* A place in the original text that stands for an operand. */
typedef struct Reference {
    Span span;
    uint16_t operand;
} Reference;

/* How the names of C labels start in a block's text, and the number that is unique to each copy
 * of it. */
#define BLOCK_GOTO_PREFIX ".Linlay.goto."
#define BLOCK_COPY_NUMBER "1987654"

typedef struct Block {
    const Target *target;
    Sources *sources;
    Contract contract;
    ARRAY(BlockOperand) operands;
    ARRAY(Reference) references; /* in order */
    size_t goto_count;
    Assembly assembly;
    Diagnostics doubts; /* where an assembler would warn and guess */
    const Abi *abi;     /* if it is a whole function, which has no operands; otherwise NULL */
    Map other_abis;     /* of the symbols that have another, by name */
} Block;

/* Makes each witness in the instructions symbolic. A reader calls this once, after assembling. */
void block_bind_operands(Block *block);

/* A view with no size is the whole register. */
void contract_add_clobber(Arena *arena, Contract *contract, Register view);

/* The lanes of a physical register that the contract gives away. */
Lanes clobbered_lanes(const Contract *contract, Register reg);

/* Makes symbolic each register of an instruction that is the witness of an operand which had a part
 * in spelling `span`. This is for bytes that an expression made from registers' names. */
void block_bind_spelled(const Block *block, Span span, Instruction *instruction);

/* The first operand of that kind that had a part in spelling `span`, or NULL. Of constants, only
 * holes count. */
const BlockOperand *block_operand_in(const Block *block, Span span, ChoiceKind kind);

/* The operand's own register, or that of its address; `part` picks one of a pair. No register for
 * a constant. */
Register block_operand_register(const Block *block, const BlockOperand *operand, unsigned part);

/* The lanes of that register that hold the operand's value. */
Lanes block_operand_lanes(const BlockOperand *operand);

bool has_tied_input(const Block *block, const BlockOperand *output);

static inline unsigned operand_register_count(const BlockOperand *operand)
{
    const Choice *choice = &operand->placement.choice;
    return choice->kind == CHOICE_REGISTER ? choice->count : choice->kind != CHOICE_CONSTANT;
}

static inline bool operand_is(const BlockOperand *operand, ChoiceKind kind)
{
    return operand->placement.choice.kind == kind;
}

#endif
