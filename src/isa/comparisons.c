#include "isa/comparisons.h"

#include "isa/uses.h"

/* A register that is named and not read is the zero register, or is compared with itself. One that
 * is shifted has a scale, or a register for it. */
static Slice compared_slice(const Operand *operand, const Effects *effects)
{
    if (operand->kind == OPERAND_REGISTER && !operand->scale && !operand->index.file)
        return lanes_read(effects, operand->reg) ? register_slice(operand->reg) : constant_slice(0);
    bool is_known = operand->kind == OPERAND_IMMEDIATE && !operand->is_hole && !operand->value.term;
    return is_known ? constant_slice(operand->value.constant) : (Slice){0};
}

Comparison find_comparison(const Isa *isa, const Instruction *instruction, const Effects *effects)
{
    const char *mnemonic = isa->mnemonic(instruction);
    const ComparisonRow *row = isa->comparisons;
    while (row->mnemonic && strcmp(row->mnemonic, mnemonic) != 0)
        row++;
    Comparison comparison = {row->kind, .condition = row->condition};
    const Operand *operands = instruction->operands;
    if (row->kind == COMPARISON_OF_FLAGS && row->condition == CONDITION_AL) {
        if (!effects->condition)
            return (Comparison){0};
        comparison.condition = effects->condition - CONDITION_COUNT;
    } else if (row->kind == COMPARISON_OF_COUNT) {
        comparison.a = register_slice(effects->reads.items[0].reg);
        comparison.b = constant_slice(1);
    } else if (row->kind == COMPARISON_OF_OPERANDS ||
               (row->kind == COMPARISON_SETS_FLAGS && instruction->operand_count == 2)) {
        comparison.a = compared_slice(operands, effects);
        comparison.b = instruction->operand_count == 2 && row->kind == COMPARISON_OF_OPERANDS
                           ? constant_slice(0)
                           : compared_slice(operands + 1, effects);
    }
    return comparison;
}
