/* Stencils for the instruction sets whose instructions are words of fixed fields.
 *
 * Each form that could take the operands becomes a draft: a word, the fields that its codecs turn
 * out to fill, and the values that they take. The stencil is the first draft that the values fit,
 * as it is for the encoder, and is chosen with masks. */
#ifndef INLAY_ISA_PATTERN_STENCIL_H
#define INLAY_ISA_PATTERN_STENCIL_H

#include "isa/pattern.h"
#include "isa/pattern_fit.h"
#include "isa/stencil.h"

typedef enum OperandPart {
    PART_REGISTER,
    PART_INDEX,
    PART_MEMBER, /* of a list, after the first */
    PART_VALUE,
    PART_SCALE,
} OperandPart;

/* A hole, and the place in the instruction that it stands for. */
typedef struct Unknown {
    const Hole *hole;
    const char *value; /* the hole's, or one derived from it */
    size_t operand;
    OperandPart part;
    Register witness;
} Unknown;

typedef struct StencilDraft {
    Chunk chunk;
    Stencil rules; /* with no chunks */
    const Form *form;
    Fixup fixup; /* if the chunk has a link */
} StencilDraft;

typedef struct Stenciller Stenciller;

typedef enum Handling {
    HANDLING_BY_TRIAL,
    HANDLING_DONE,
    HANDLING_REFUSED,
} Handling;

typedef struct StencilRules {
    const PatternSet *patterns;
    uint64_t (*class_of)(const Operand *operand);
    /* Keeps an operand whole after a register has been given a number. May be NULL. */
    void (*renumbered)(const Unknown *unknown, Operand *operand, Register *reg);
    /* For the operands whose bits are no copy of a value's, or that depend on another operand. */
    Handling (*draft_operand)(Stenciller *stenciller, StencilDraft *draft, size_t operand);
} StencilRules;

struct Stenciller {
    const StencilRequest *request;
    const StencilRules *rules;
    Arena *arena;
    Stencil *stencil;
    Diagnostics *diagnostics;
    Mode mode;
    Instruction instruction; /* with numbers in place of the symbols of number holes */
    ARRAY(Unknown) unknowns;
    const Hole *label;
    unsigned name_count;
};

/* Finds the holes. One that stands for an operand's scale is left as a PART_VALUE. */
bool stenciller_start(Stenciller *stenciller, const StencilRules *rules,
                      const StencilRequest *request, Stencil *stencil, Diagnostics *diagnostics);

/* NULL if that part is known. */
Unknown *find_unknown(const Stenciller *stenciller, size_t operand, OperandPart part);

/* A C expression for an operand's register or value, whether it is known or not. */
const char *value_in_c(const Stenciller *stenciller, size_t operand, OperandPart part);

void set_unknown(Stenciller *stenciller, const Unknown *unknown, int64_t value);

/* Returns the name of a new derived value. */
const char *derive(Stenciller *stenciller, Stencil *rules, const char *format, ...) PRINTF_LIKE(3);

void demand(Stenciller *stenciller, Stencil *rules, const Hole *hole, const char *complaint,
            const char *format, ...) PRINTF_LIKE(5);

void require_domain(Stenciller *stenciller, Stencil *rules, const Unknown *unknown,
                    const Domain *domain);

/* The condition, in C, that a value is within a limit. */
const char *limit_in_c(Arena *arena, const Limit *limit, const char *value);

/* Spreads the low bits of a value over the bits of `field`. */
void deposit_value(Arena *arena, Chunk *chunk, uint32_t field, const char *value);

/* Adds what a fit says of an unknown to a chunk that was encoded with `baseline` for it. */
void add_runs(Stenciller *stenciller, Stencil *rules, Chunk *chunk, const Unknown *unknown,
              const Fit *fit, int64_t baseline);

/* Adds an operand to a draft by trying values. False if the form does not take it. */
bool draft_by_trial(Stenciller *stenciller, StencilDraft *draft, size_t operand);

/* Joins the drafts of all the forms in one, and adds its rules, but not its chunk, to the stencil.
 * Its form is the first. False, with no diagnostic, if there are none. */
bool draft_instruction(Stenciller *stenciller, StencilDraft *result);

/* Says why there is no draft, with the encoder's words if it refuses the witnesses too. */
bool refuse_instruction(Stenciller *stenciller, const Isa *isa);

/* Adds the bytes of an encoding, a word to a chunk. */
void add_encoding(Stenciller *stenciller, const Encoding *encoding);

#endif
