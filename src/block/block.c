/* Ties a block's instructions to its operands. The text was assembled with a witness for each
 * operand, and a token is known for a witness by where it came from, not by how it is spelled. */
#include "block/block.h"

#include <stdlib.h>

static int compare_with_reference(const void *key, const void *item)
{
    Location location = *(const Location *)key;
    const Reference *reference = item;
    return location < reference->span.begin ? -1 : location >= reference->span.end;
}

static const BlockOperand *operand_at(const Block *block, Location location)
{
    if (!location || !block->references.count)
        return NULL;
    Span spelling = sources_spelling(block->sources, (Span){location, location + 1});
    const Reference *reference =
        bsearch(&spelling.begin, block->references.items, block->references.count,
                sizeof *reference, compare_with_reference);
    return reference ? &block->operands.items[reference->operand] : NULL;
}

const BlockOperand *block_operand_in(const Block *block, Span span, ChoiceKind kind)
{
    for (Location location = span.begin; location < span.end; location++) {
        const BlockOperand *operand = operand_at(block, location);
        if (operand && operand_is(operand, kind) && (kind != CHOICE_CONSTANT || operand->is_hole))
            return operand;
    }
    return NULL;
}

Register block_operand_register(const Block *block, const BlockOperand *operand, unsigned part)
{
    const BlockOperand *owner = operand->tied_to ? operand->tied_to : operand;
    const Placement *placement = &owner->placement;
    if (placement->choice.kind == CHOICE_CONSTANT)
        return (Register){0};
    return (Register){
        .file = placement->choice.file,
        .number = placement->numbers[part],
        .offset = placement->choice.offset,
        .size = operand->placement.choice.width,
        .symbol = owner->is_pinned ? 0 : (uint16_t)(owner - block->operands.items + 1),
    };
}

Lanes block_operand_lanes(const BlockOperand *operand)
{
    const Choice *choice = &operand->placement.choice;
    return choice->kind == CHOICE_FLAGS ? choice->flags : bit_run(choice->offset, choice->width);
}

void contract_add_clobber(Arena *arena, Contract *contract, Register view)
{
    contract->clobbers.numbers[view.file] |= BIT(view.number);
    PUSH(arena, &contract->clobbered_views, view);
}

Lanes clobbered_lanes(const Contract *contract, Register reg)
{
    Lanes lanes = 0;
    EACH (const Register, view, contract->clobbered_views)
        if (same_register(*view, reg))
            lanes |= view->size ? register_lanes(*view) : UINT64_MAX;
    return lanes;
}

enum {
    MOST_LISTED = 64
};

/* A list holds only numbers, so its members are told by those. */
static void bind_witness(const Block *block, Register witness, bool only_lists,
                         Instruction *instruction)
{
    Register *registers[MAX_NAMED_REGISTERS];
    size_t count = only_lists ? 0 : named_registers(instruction, registers);
    for (size_t i = 0; i < count; i++)
        if (registers[i]->file == witness.file && registers[i]->number == witness.number)
            registers[i]->symbol = witness.symbol;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *list = &instruction->operands[i];
        if (list->kind != OPERAND_LIST || list->reg.file != witness.file)
            continue;
        if (!instruction->list_symbols)
            instruction->list_symbols = NEW_ARRAY(block->sources->arena, uint16_t, MOST_LISTED);
        ((uint16_t *)instruction->list_symbols)[witness.number] = witness.symbol;
    }
}

static void bind_spelled(const Block *block, Span span, bool only_lists, Instruction *instruction)
{
    for (Location location = span.begin; location < span.end; location++) {
        const BlockOperand *operand = operand_at(block, location);
        for (unsigned part = 0; operand && part < operand_register_count(operand); part++)
            bind_witness(block, block_operand_register(block, operand, part), only_lists,
                         instruction);
    }
}

void block_bind_spelled(const Block *block, Span span, Instruction *instruction)
{
    bind_spelled(block, span, false, instruction);
}

static void bind_instruction(const Block *block, Instruction *instruction, bool has_holes)
{
    Register *registers[MAX_NAMED_REGISTERS];
    size_t count = named_registers(instruction, registers);
    for (size_t i = 0; i < count; i++) {
        const BlockOperand *operand = operand_at(block, registers[i]->at);
        if (operand && operand->placement.choice.file == registers[i]->file)
            registers[i]->symbol = block_operand_register(block, operand, 0).symbol;
    }
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_LIST)
            bind_spelled(block, operand->span, true, instruction);
        if (has_holes)
            operand->is_hole = block_operand_in(block, operand->span, CHOICE_CONSTANT) != NULL;
    }
}

void block_bind_operands(Block *block)
{
    bool has_holes = false;
    EACH (BlockOperand, operand, block->operands)
        has_holes |= operand->is_hole;
    EACH (Section, section, block->assembly.sections)
        EACH (Item, item, section->items)
            if (item->kind == ITEM_INSTRUCTION)
                bind_instruction(block, item->instruction, has_holes);
}

bool has_tied_input(const Block *block, const BlockOperand *output)
{
    EACH (const BlockOperand, operand, block->operands)
        if (operand->tied_to == output)
            return true;
    return false;
}
