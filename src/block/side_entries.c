#include "block/side_entries.h"

#include "base/search.h"

bool is_goto_label(const Symbol *symbol)
{
    Text name = symbol->name;
    return symbol->kind == SYMBOL_UNDEFINED && text_strip_prefix(&name, BLOCK_GOTO_PREFIX);
}

bool is_code_label(const Block *block, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_LABEL &&
           block->assembly.sections.items[label_place(symbol).section].is_code;
}

/* The code that an expression gives the address of, outright or relative to something else. */
static const Symbol *code_named(const Block *block, Expression expression)
{
    Value value;
    if (!expression.term || expression_evaluate(expression, &value) || !value.plus)
        return NULL;
    return is_goto_label(value.plus) || is_code_label(block, value.plus) ? value.plus : NULL;
}

static bool constant_of(const Item *item, uint64_t *constant)
{
    Value value;
    bool is_constant = !expression_evaluate(item->value, &value) && !value.plus && !value.minus;
    *constant = (uint64_t)value.number;
    return is_constant;
}

bool has_label_at(const Block *block, Place place)
{
    const Section *section = &block->assembly.sections.items[place.section];
    size_t i;
    COUNT_WHILE(i, section->label_offsets.count, section->label_offsets.items[i] < place.offset);
    return i < section->label_offsets.count && section->label_offsets.items[i] == place.offset;
}

/* Looks through the rest of a table's entry for `end - to`. The length of what is replaced comes
 * just before that, unless it is the same. */
static void find_patch(const Block *block, const Item *item, const Item *end, Detour *detour)
{
    for (; item < end && !code_named(block, item->value); item++) {
        const Term *term = item->value.term;
        uint64_t length;
        uint64_t replaced;
        if (!term || term->operation != OPERATOR_SUBTRACT || !term->right.term ||
            term->right.term->symbol != detour->to || !constant_of(item, &length))
            continue;
        if (item[-1].size != item->size || !constant_of(&item[-1], &replaced) ||
            !has_label_at(block, (Place){detour->from.section, detour->from.offset + replaced}))
            replaced = length;
        detour->is_patch = true;
        detour->patch_end = label_offset(detour->to) + length;
        detour->resume = (Place){detour->from.section, detour->from.offset + replaced};
        return;
    }
}

Detours detours_at(const Map *by_place, Place place)
{
    const uint64_t key[] = {place.section, place.offset};
    const Detours *found = map_find(by_place, (Text){(const char *)key, sizeof key});
    return found ? *found : (Detours){0};
}

static void file_detour(const Block *block, Map *by_place, Place place, Detour detour)
{
    Arena *arena = block->sources->arena;
    const uint64_t key[] = {place.section, place.offset};
    void **slot =
        map_slot(arena, by_place, (Text){arena_copy(arena, key, 1, sizeof key), sizeof key});
    if (!*slot)
        *slot = NEW(arena, Detours);
    PUSH(arena, (Detours *)*slot, detour);
}

static void find_detours(const Block *block, const Section *table, SideEntries *entries)
{
    const Item *end = table->items.items + table->items.count;
    for (const Item *item = table->items.items; item + 1 < end; item++) {
        const Symbol *from = code_named(block, item->value);
        const Symbol *to = from ? code_named(block, item[1].value) : NULL;
        if (!to || is_goto_label(from))
            continue;
        Detour detour = {.from = label_place(from), .to = to};
        item++;
        if (!is_goto_label(to))
            find_patch(block, item + 1, end, &detour);
        file_detour(block, &entries->by_start, detour.from, detour);
        if (detour.is_patch)
            file_detour(block, &entries->by_patch_end,
                        (Place){label_place(to).section, detour.patch_end}, detour);
    }
}

static void note_address(const Block *block, Expression expression, SideEntries *entries)
{
    const Symbol *label = code_named(block, expression);
    if (label)
        PUSH(block->sources->arena, &entries->taken, label);
}

SideEntries find_side_entries(const Block *block)
{
    SideEntries entries = {0};
    if (!block->assembly.symbols.all.count)
        return entries;
    EACH (const Section, section, block->assembly.sections) {
        if (!section->is_code && section->items.count)
            find_detours(block, section, &entries);
        EACH (const Item, item, section->items) {
            const Instruction *instruction = item->instruction;
            if (item->kind == ITEM_DATA)
                note_address(block, item->value, &entries);
            for (size_t i = 0; instruction && i < instruction->operand_count; i++) {
                const Operand *operand = &instruction->operands[i];
                if (operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_MEMORY)
                    note_address(block, operand->value, &entries);
            }
        }
    }
    return entries;
}
