/* What the files that make RISC-V's stencils share. */
#ifndef INLAY_ISA_RISCV_STENCILS_H
#define INLAY_ISA_RISCV_STENCILS_H

#include "isa/pattern_stencil.h"
#include "isa/riscv/forms.h"

/* `li` of an unknown number. The register has its limit already. */
void riscv_add_constant(Stenciller *stenciller, const Unknown *number);

#endif
