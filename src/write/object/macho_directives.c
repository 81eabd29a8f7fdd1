/* A function as directives for Mach-O, as Clang's assembler reads them. */
#include "write/object/expressions.h"
#include "write/object/macho.h"

static bool write_relocations(Object *object, const Item *item, const ObjectRelocation *relocations,
                              size_t count, DirectiveLines *lines)
{
    add_relocated_item(object, macho_rules(object)->spell, item, relocations, count, lines);
    return true;
}

bool macho_write_directives(Object *object, DirectiveLines *lines)
{
    const ObjectSymbol *symbol = object->functions.items[0];
    const ObjectFunction *function = symbol->function;
    const char *name = symbol_expression(object, symbol, 0);
    size_t reported = object->diagnostics->list.count;
    if (!macho_accept_functions(object))
        return false;
    MachoSectionName section = macho_section_name(symbol->section);
    words_format(object->arena, lines, ".pushsection %.*s,%.*s,regular,pure_instructions",
                 TEXT_ARGUMENTS(section.segment), TEXT_ARGUMENTS(section.section));
    words_format(object->arena, lines, ".p2align %u", first_bit(symbol->section->alignment));
    if (function->linkage != LINKAGE_LOCAL)
        words_format(object->arena, lines, "%s %s",
                     function->is_hidden ? ".private_extern" : ".globl", name);
    if (function->linkage == LINKAGE_WEAK)
        words_format(object->arena, lines, ".weak_definition %s", name);
    words_format(object->arena, lines, "%s:", name);
    words_format(object->arena, lines, ".cfi_startproc");
    /* The assembler would sum the lines up in a compact encoding as if all were of a prologue.
     * One that it cannot read, here DW_CFA_nop, makes it keep them as they are. */
    words_format(object->arena, lines, ".cfi_escape 0");
    Annotations annotations = frame_annotations(object);
    add_body_directives(object, &annotations, write_relocations, lines);
    words_format(object->arena, lines, ".cfi_endproc");
    words_format(object->arena, lines, ".popsection");
    return !has_mistake_since(object->diagnostics, reported);
}
