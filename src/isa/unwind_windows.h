/* Windows describes a function's frame by its prologue alone, and takes it to stay so up to an
 * epilogue. Each instruction set finds those two among the instructions, and then proves that the
 * system's unwinder would be right at every other one. This is what they share. */
#ifndef INLAY_ISA_UNWIND_WINDOWS_H
#define INLAY_ISA_UNWIND_WINDOWS_H

#include "isa/abi.h"

/* to = from + addend */
typedef struct Adjustment {
    Register to;
    Register from;
    int64_t addend;
} Adjustment;

/* A register that is copied to or from memory at base + offset. */
typedef struct Spill {
    Register reg;
    Register base;
    int64_t offset;
    bool is_load;
} Spill;

/* An instruction, and the frame as it is before it runs. */
typedef struct CodeStep {
    uint64_t offset;
    uint64_t size;
    const uint8_t *bytes;
    Span span;
    bool is_relocated;
    Register base; /* and the distance from it up to the frame address */
    int64_t distance;
    RegisterSet kept; /* preserved registers whose values are somewhere else */
    Effects effects;
    ARRAY(Adjustment) adjustments;
    ARRAY(Spill) spills;
} CodeStep;

typedef struct Procedure {
    const Abi *abi;
    const Signature *signature;
    ARRAY(CodeStep) steps; /* at least one */
    uint64_t size;
} Procedure;

typedef struct WindowsUnwind {
    ARRAY(uint8_t) record; /* for .xdata; empty for a leaf function, which needs none */
    uint64_t length;       /* of the code that it covers, which may end in padding */
    bool lists_end;        /* .pdata has the end of that code as well as its start */
} WindowsUnwind;

/* Fills in `adjustments` and `spills` from the effects. */
void step_summarise(CodeStep *step);

bool step_writes(const CodeStep *step, Register reg);
bool step_falls_through(const CodeStep *step);

/* Whether it writes the stack pointer other than for the length of a call. */
bool step_moves(const CodeStep *step, Register stack_pointer);

/* NULL unless it sets `to` to `from` plus a constant. */
const Adjustment *step_adjustment(const CodeStep *step, Register to, Register from);

static inline void add_register(RegisterSet *set, Register reg)
{
    set->numbers[reg.file] |= BIT(reg.number);
}

/* Adds the registers that the step writes. */
void step_add_writes(const CodeStep *step, RegisterSet *written);

/* For each step from `first` on, whether `reg` still is `distance` below the frame address, as it
 * is at that one. */
bool *steps_anchored(Arena *arena, const Procedure *procedure, size_t first, Register reg,
                     int64_t distance);

/* Whether the frame is as it was on entry. */
bool step_is_frameless(const Procedure *procedure, const CodeStep *step);

/* Fails at the first instruction that puts away a register which is not among those `saved`. */
bool check_late_saves(const Procedure *procedure, const RegisterSet *saved,
                      Diagnostics *diagnostics);

/* Fails for the step at `index`, which is in no epilogue and where `anchor` has moved. */
bool refuse_moved_anchor(const Procedure *procedure, size_t index, Register anchor,
                         Diagnostics *diagnostics);

#define CANNOT_UNWIND "Windows cannot unwind this function: "

#endif
