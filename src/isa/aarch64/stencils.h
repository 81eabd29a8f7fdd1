/* What the files that make AArch64's stencils share. */
#ifndef INLAY_ISA_AARCH64_STENCILS_H
#define INLAY_ISA_AARCH64_STENCILS_H

#include "isa/aarch64/fixups.h"
#include "isa/pattern_stencil.h"

/* For an operand whose number is unknown, and whose codec computes its fields. */
Handling aarch64_draft_constant(Stenciller *stenciller, StencilDraft *draft, size_t operand);

/* Whether it is a `mov` of an unknown number, or an `ldr` of `=number`, to a general register. */
bool aarch64_is_long_move(const Stenciller *stenciller);

bool aarch64_add_long_move(Stenciller *stenciller);

#endif
