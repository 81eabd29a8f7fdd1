/* The members of a Dialect that Arm and AArch64 spell alike. */
#ifndef INLAY_ISA_ARM_FAMILY_H
#define INLAY_ISA_ARM_FAMILY_H

#include "isa/dialect.h"

void arm_family_allow_extension(Arena *arena, const Target *target, const char *extension,
                                TemplateLines *before, TemplateLines *after);
const char *arm_family_no_text(const Target *target, Register reg);
void arm_family_move(Arena *arena, const Target *target, const char *to, const char *from,
                     TemplateLines *lines);
void arm_family_jump(Arena *arena, const char *label, TemplateLines *lines);

#endif
