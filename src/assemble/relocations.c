/* Lists the fields that resolving had to leave to a linker, each as one symbol and an addend. */
#include "assemble/assembler.h"

#include <stdlib.h>

/* Returns NULL, or why no linker could find the value. */
static const char *find_objection(const SectionDraft *draft, const Fixup *fixup, const Value *value)
{
    const Symbol *minus = value->minus;
    if (!value->plus && minus)
        return "a linker cannot subtract an address from a number";
    if (!value->plus)
        return fixup->is_relative ? "the distance to a fixed address is not known; use a label"
                                  : "this relocation needs a symbol";
    if (minus && (minus->kind != SYMBOL_LABEL || minus->position.anchor->section != draft->index))
        return "only a label of this function can be subtracted from an address";
    return minus && fixup->is_relative ? "a target cannot be the difference of two addresses"
                                       : NULL;
}

void keep_relocation(Assembler *assembler, SectionDraft *draft, Relocation relocation)
{
    Value value;
    const char *failure = expression_evaluate(relocation.fixup.value, &value);
    failure = failure ? failure : find_objection(draft, &relocation.fixup, &value);
    if (failure) {
        diagnose(assembler->diagnostics, relocation.fixup.span, "%s", failure);
        return;
    }
    uint64_t lead = value.minus ? relocation.offset - label_offset(value.minus) : 0;
    relocation.is_difference = value.minus != NULL;
    relocation.mode = assembler->mode;
    relocation.symbol = value.plus;
    relocation.specifier = value.specifier;
    relocation.addend = (int64_t)((uint64_t)value.number + lead);
    PUSH(assembler->arena, &draft->section.relocations, relocation);
}

static uint64_t field_offset(const Relocation *relocation)
{
    return relocation->offset + relocation->fixup.offset;
}

static int compare_fields(const void *a, const void *b)
{
    return (field_offset(a) > field_offset(b)) - (field_offset(a) < field_offset(b));
}

void finish_relocations(SectionDraft *draft)
{
    Section *section = &draft->section;
    if (!section->relocations.count || !section->items.count)
        return;
    qsort(section->relocations.items, section->relocations.count, sizeof(Relocation),
          compare_fields);
    const Item *item = section->items.items;
    const Item *last = item + section->items.count - 1;
    EACH (Relocation, relocation, section->relocations) {
        while (item < last && item[1].offset <= relocation->offset)
            item++;
        relocation->mode = item->mode;
    }
}
