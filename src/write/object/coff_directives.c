/* A function as directives for COFF, in what Clang's assembler and MinGW's have in common. The
 * unwind data is given as data, since `.seh` directives cannot say all that it can. */
#include "base/binary.h"
#include "write/object/coff.h"
#include "write/object/expressions.h"

#include <inttypes.h>

static bool write_relocations(Object *object, const Item *item, const ObjectRelocation *relocations,
                              size_t count, DirectiveLines *lines)
{
    add_relocated_item(object, coff_rules(object)->spell, item, relocations, count, lines);
    return true;
}

static const char *private_label(const Object *object, const char *role)
{
    return quoted_name(object, format_text(object->arena, "%s%s.%s", object->format->label_prefix,
                                           object->functions.items[0]->name, role));
}

static void add_heading(const Object *object, const ObjectSymbol *symbol, DirectiveLines *lines)
{
    const ObjectFunction *function = symbol->function;
    const char *name = symbol_expression(object, symbol, 0);
    if (function->section)
        words_format(object->arena, lines, ".section %s,\"xr\"",
                     quoted_name(object, function->section));
    else
        words_format(object->arena, lines, ".text");
    words_format(object->arena, lines, ".balign %" PRIu64, symbol->section->alignment);
    if (function->linkage != LINKAGE_LOCAL)
        words_format(object->arena, lines, "%s %s",
                     function->linkage == LINKAGE_WEAK ? ".weak" : ".globl", name);
    words_format(object->arena, lines, ".def %s; .scl %d; .type %d; .endef", name,
                 function->linkage == LINKAGE_LOCAL ? COFF_STATIC : COFF_EXTERNAL,
                 COFF_FUNCTION_TYPE);
    words_format(object->arena, lines, "%s:", name);
    words_format(object->arena, lines, "%s:", private_label(object, "start"));
}

static void add_unwind_data(const Object *object, const WindowsUnwind *unwind,
                            DirectiveLines *lines)
{
    const char *start = private_label(object, "start");
    const char *record = private_label(object, "unwind");
    words_format(object->arena, lines, ".section .xdata,\"dr\"");
    words_format(object->arena, lines, ".balign %d", COFF_WORD);
    words_format(object->arena, lines, "%s:", record);
    for (size_t i = 0; i < unwind->record.count; i += COFF_WORD)
        words_format(object->arena, lines, ".long 0x%08" PRIx64,
                     load_integer(unwind->record.items + i, COFF_WORD));
    words_format(object->arena, lines, ".section .pdata,\"dr\"");
    words_format(object->arena, lines, ".balign %d", COFF_WORD);
    words_format(object->arena, lines, ".rva %s", start);
    if (unwind->lists_end)
        words_format(object->arena, lines, ".rva %s+%" PRIu64, start, unwind->length);
    words_format(object->arena, lines, ".rva %s", record);
}

bool coff_write_directives(Object *object, DirectiveLines *lines)
{
    const ObjectSymbol *symbol = object->functions.items[0];
    size_t reported = object->diagnostics->list.count;
    WindowsUnwind unwind;
    if (!coff_describe(object, symbol->function, &unwind))
        return false;
    CoffPointers pointers = coff_redirect(object);
    add_heading(object, symbol, lines);
    add_body_directives(object, &(Annotations){0}, write_relocations, lines);
    uint64_t size = function_code(symbol->function)->size;
    add_byte_directives(object, size, symbol->section->bytes.bytes.count - size, lines);
    if (unwind.record.count)
        add_unwind_data(object, &unwind, lines);
    EACH (CoffPointer, pointer, pointers) {
        words_format(object->arena, lines, ".section .rdata,\"dr\"");
        words_format(object->arena, lines, ".balign %d", object->target->pointer_size);
        words_format(object->arena, lines, "%s: .quad %s",
                     symbol_expression(object, pointer->label, 0),
                     symbol_expression(object, pointer->target, 0));
    }
    /* GNU as has no stack of sections for COFF. */
    words_format(object->arena, lines, ".text");
    return !has_mistake_since(object->diagnostics, reported);
}
