#include "write/object/expressions.h"

static void add_instruction(Object *object, InstructionSpeller *spell, const Item *item,
                            const ObjectRelocation *relocation, DirectiveLines *lines)
{
    const char *line = spell(object->arena, relocation->source, item->instruction, item->size,
                             symbol_expression(object, relocation->symbol, 0));
    if (line)
        words_format(object->arena, lines, "%s", line);
    else
        diagnose(object->diagnostics, item->span,
                 "for %s, only 'inlay build' takes symbols in two operands of one instruction",
                 object->format->name);
}

void add_relocated_item(Object *object, InstructionSpeller *spell, const Item *item,
                        const ObjectRelocation *relocations, size_t count, DirectiveLines *lines)
{
    uint64_t done = item->offset;
    for (const ObjectRelocation *each = relocations; each < relocations + count; each++) {
        const NativeRelocation *native = &each->native;
        const Relocation *source = each->source;
        if (native->names_instruction)
            continue;
        if (!native->name) {
            add_instruction(object, spell, item, each, lines);
            return;
        }
        bool is_distance = native->is_relative || source->is_difference;
        int64_t addend = source->addend + (is_distance ? source->fixup.offset : 0);
        add_byte_directives(object, done, native->offset - done, lines);
        words_format(object->arena, lines, "%s %s%s", native->name,
                     symbol_expression(object, each->symbol, addend), is_distance ? "-." : "");
        done = native->offset + native->size;
    }
    add_byte_directives(object, done, item->offset + item->size - done, lines);
}
