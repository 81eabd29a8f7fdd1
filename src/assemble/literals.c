/* Literal pools: constants that an instruction such as `ldr r0, =0x12345678` loads from nearby.
 * They wait in their section until `.ltorg`, or until the end of the text. */
#include "assemble/directives.h"

enum {
    LARGEST_LITERAL = 8
};

static bool is_same_value(Expression a, Expression b)
{
    return a.constant == b.constant && a.term == b.term;
}

Expression add_literal(Assembler *assembler, const Fixup *fixup)
{
    SectionDraft *draft = assembler->section.current;
    EACH (const PoolEntry, entry, draft->pool)
        if (entry->size == fixup->literal_size && is_same_value(entry->value, fixup->value))
            return expression_of_symbol(assembler->arena, entry->label);
    if (draft->pool.count == POOL_LIMIT) {
        refuse(assembler, fixup->span, "too many literals for one pool", POOL_LIMIT);
        return fixup->value;
    }
    Symbol *label = NEW(assembler->arena, Symbol);
    *label = (Symbol){.name = text_of("the literal pool"), .span = fixup->span};
    PUSH(assembler->arena, &draft->pool, (PoolEntry){fixup->value, label, fixup->literal_size});
    return expression_of_symbol(assembler->arena, label);
}

static void emit_entries(Assembler *assembler, SectionDraft *draft, uint8_t size)
{
    bool is_aligned = false;
    EACH (const PoolEntry, entry, draft->pool) {
        if (entry->size != size)
            continue;
        if (!is_aligned)
            emit_gap(assembler, (Gap){.kind = GAP_ALIGN,
                                      .span = entry->label->span,
                                      .amount.constant = size,
                                      .filler.size = 1});
        is_aligned = true;
        if (draft->first->alignment < size)
            draft->first->alignment = size;
        entry->label->kind = SYMBOL_LABEL;
        entry->label->position = current_position(assembler);
        emit_integer(assembler, entry->value, size, entry->label->span);
    }
}

bool read_pool(Assembler *assembler, int variant)
{
    (void)variant;
    SectionDraft *draft = assembler->section.current;
    for (unsigned size = 1; size <= LARGEST_LITERAL; size *= 2)
        emit_entries(assembler, draft, (uint8_t)size);
    draft->pool.count = 0;
    return true;
}

void emit_pools(Assembler *assembler)
{
    EACH (SectionDraft *, draft, assembler->drafts) {
        assembler->section.current = *draft;
        read_pool(assembler, 0);
    }
}
