/* Writes a template as C that calls <inlay/jit.h>. */
#ifndef INLAY_WRITE_TEMPLATE_TEMPLATE_H
#define INLAY_WRITE_TEMPLATE_TEMPLATE_H

#include "read/template/template.h"
#include "write/code.h"

/* Adds statements, which need braces around them. `number` sets this template's names apart from
 * those of any that its C statements hold. */
void template_write(Arena *arena, const Spelled *assembler, const Template *template, size_t number,
                    Code *code);

#endif
