/* This instruction set's CoffRules.unwind. */
#ifndef INLAY_ISA_X86_UNWIND_WINDOWS_H
#define INLAY_ISA_X86_UNWIND_WINDOWS_H

#include "isa/system_formats.h"

bool x86_unwind_windows(const Procedure *procedure, WindowsUnwind *unwind,
                        Diagnostics *diagnostics);

#endif
