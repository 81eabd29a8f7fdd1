#include "isa/arm_family.h"

/* Nothing undoes it, as the `no` form would also take the extension from a build that has it. */
void arm_family_allow_extension(Arena *arena, const Target *target, const char *extension,
                                TemplateLines *before, TemplateLines *after)
{
    (void)target;
    (void)after;
    words_format(arena, before, ".arch_extension %s", extension);
}

const char *arm_family_no_text(const Target *target, Register reg)
{
    (void)target;
    (void)reg;
    return NULL;
}

void arm_family_move(Arena *arena, const Target *target, const char *to, const char *from,
                     TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "mov %s, %s", to, from);
}

void arm_family_jump(Arena *arena, const char *label, TemplateLines *lines)
{
    words_format(arena, lines, "b %s", label);
}
