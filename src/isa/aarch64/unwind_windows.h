/* This instruction set's CoffRules.unwind. */
#ifndef INLAY_ISA_AARCH64_UNWIND_WINDOWS_H
#define INLAY_ISA_AARCH64_UNWIND_WINDOWS_H

#include "isa/system_formats.h"

bool aarch64_unwind_windows(const Procedure *procedure, WindowsUnwind *unwind,
                            Diagnostics *diagnostics);

#endif
