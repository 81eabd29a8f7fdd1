#include "block/fetch.h"

#include <stdlib.h>

static int compare_with_item(const void *key, const void *element)
{
    uint64_t offset = *(const uint64_t *)key;
    const Item *item = element;
    return offset < item->offset ? -1 : offset >= item->offset + item->size;
}

/* Bytes do not say which registers are symbolic or which values are symbols; the text does. */
static void adopt_instruction(const Block *block, Instruction *decoded, const Item *item)
{
    const Instruction *written = item->instruction;
    block_bind_spelled(block, item->span, decoded);
    for (size_t i = 0; i < decoded->operand_count && i < written->operand_count; i++) {
        Operand *operand = &decoded->operands[i];
        if (operand->kind == written->operands[i].kind) {
            operand->value = written->operands[i].value;
            operand->is_hole = written->operands[i].is_hole;
            operand->span = written->operands[i].span;
        }
    }
    decoded->span = written->span;
}

static void adopt_data(const Block *block, Instruction *decoded, const Item *data)
{
    block_bind_spelled(block, data->span, decoded);
    Value value;
    bool is_address = !expression_evaluate(data->value, &value) && value.plus;
    bool is_unknown = is_address || block_operand_in(block, data->span, CHOICE_CONSTANT);
    for (size_t i = 0; is_unknown && i < decoded->operand_count; i++) {
        Operand *operand = &decoded->operands[i];
        operand->is_hole = operand->kind != OPERAND_REGISTER;
        /* `.byte 0xe9; .long target - 1f; 1:` */
        if (is_address && operand->kind == OPERAND_TARGET)
            operand->value = expression_of_symbol(block->sources->arena, (Symbol *)value.plus);
    }
}

const Item *item_at(const Block *block, Place place)
{
    const Section *section = &block->assembly.sections.items[place.section];
    if (!section->items.count)
        return NULL;
    return bsearch(&place.offset, section->items.items, section->items.count, sizeof(Item),
                   compare_with_item);
}

bool fetch(const Block *block, Place place, Fetched *fetched, Diagnostics *diagnostics)
{
    const Section *section = &block->assembly.sections.items[place.section];
    const Item *end = section->items.items + section->items.count;
    const Item *item = item_at(block, place);
    *fetched = (Fetched){.mode = item->mode, .size = item->offset + item->size - place.offset};
    if (item->kind == ITEM_PADDING)
        return true;
    if (item->kind == ITEM_INSTRUCTION && item->offset == place.offset) {
        fetched->instruction = item->instruction;
        fetched->span = item->instruction->span;
        return true;
    }

    Instruction *decoded = NEW(block->sources->arena, Instruction);
    Mode mode = item->mode;
    fetched->size = block->target->isa->decode(&mode, section->bytes + place.offset,
                                               section->size - place.offset, decoded);
    if (!fetched->size)
        return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, item->span,
                           "the bytes from 0x%02x on are not a whole instruction that inlay knows",
                           section->bytes[place.offset]);
    decoded->span = item->span;
    for (; item < end && item->offset < place.offset + fetched->size; item++) {
        if (item->kind == ITEM_DATA)
            adopt_data(block, decoded, item);
        else if (item->kind == ITEM_INSTRUCTION && item->offset > place.offset)
            adopt_instruction(block, decoded, item);
    }
    fetched->instruction = decoded;
    fetched->span = decoded->span;
    return true;
}
