/* Lets memory operands share one register, by laying out copies of them side by side. A copy will
 * do only if nothing can tell it from the variable: no pointer reaches the variable, and the
 * instructions just load and store its own bytes. */
#include "read/lowering/lending.h"
#include "read/lowering/stages.h"

enum {
    WIDEST_ALIGNMENT = 64, /* that a load or store of a register needs */
    LARGEST_MEMBER = 1024,
};

static bool is_plain_access(const Step *step, const Access *access, const BlockOperand *operand)
{
    uint64_t size = operand->value.type.size;
    return !(step->effects.traits & (TRAIT_ORDERS_MEMORY | TRAIT_FENCE | TRAIT_SIDE_EFFECT)) &&
           access->is_exact && !access->use->address.is_distinct && access->size &&
           access->size <= size && (uint64_t)access->offset <= size - access->size &&
           (operand->is_output || !access->use->writes);
}

static bool has_only_plain_accesses(const Analysis *analysis, const BlockOperand *operand)
{
    EACH (const uint32_t, index, analysis->graph.order) {
        const Step *step = &analysis->graph.steps.items[*index];
        for (size_t i = 0; i < step->effects.memory.count; i++) {
            const Access *access = &analysis->facts[*index].accesses[i];
            if (access->operand == operand && !is_plain_access(step, access, operand))
                return false;
        }
    }
    return !takes_address(analysis, operand);
}

static bool takes_displacement(const Lowerer *lowerer, const BlockOperand *operand)
{
    const Target *target = lowerer->block->target;
    Placement moved = operand->placement;
    moved.displacement++;
    Buffer plain = {.arena = lowerer->arena};
    Buffer displaced = {.arena = lowerer->arena};
    target->isa->compilers->print_operand(target, &operand->placement, 0, &plain);
    target->isa->compilers->print_operand(target, &moved, 0, &displaced);
    return !text_equal(buffer_text(&plain), buffer_text(&displaced));
}

/* The operands that are one variable go in together, or not at all. */
static bool can_copy(const Lowerer *lowerer, const BlockOperand *operand)
{
    const Block *block = lowerer->block;
    uint64_t size = operand->value.type.size;
    if (!operand_is(operand, CHOICE_MEMORY) || !size || size > LARGEST_MEMBER)
        return false;
    EACH (const BlockOperand, other, block->operands) {
        const OperandText *text =
            &lowerer->statement.operands.items[other - block->operands.items].text;
        if (operand_is(other, CHOICE_MEMORY) && same_object(operand, other) &&
            (!other->value.is_unshared || text->has_no_address || other->value.type.size != size ||
             !takes_displacement(lowerer, other) ||
             !has_only_plain_accesses(lowerer->analysis, other)))
            return false;
    }
    return true;
}

static uint16_t find_room(Lowerer *lowerer, const BlockOperand *operand)
{
    LoweredParameter *bundle = &lowerer->bundle;
    EACH (const BundleMember, member, bundle->members)
        if (same_object(operand, &lowerer->block->operands.items[member->operand]))
            return member->offset;
    uint64_t size = operand->value.type.size;
    uint16_t alignment = 1;
    while (alignment < size && alignment < WIDEST_ALIGNMENT)
        alignment *= 2;
    uint64_t offset = (bundle->type.size + alignment - 1) / alignment * alignment;
    bundle->type.size = offset + size;
    bundle->alignment = alignment > bundle->alignment ? alignment : bundle->alignment;
    return (uint16_t)offset;
}

static void describe_bundle(Lowerer *lowerer)
{
    Arena *arena = lowerer->arena;
    const LoweredParameter *bundle = &lowerer->bundle;
    PUSH(arena, &lowerer->lowered->remarks,
         format_text(arena, "`%s` points to %u bytes, aligned to %u, that hold copies of operands.",
                     bundle->name, (unsigned)bundle->type.size, bundle->alignment));
    EACH (const BundleMember, member, bundle->members)
        PUSH(arena, &lowerer->lowered->remarks,
             format_text(arena, "Operand %zu is at offset %u, with size %u%s.", member->operand,
                         member->offset, member->size, member->is_written ? "; copy it back" : ""));
}

void lower_bundle(Lowerer *lowerer)
{
    const Block *block = lowerer->block;
    LoweredParameter *bundle = &lowerer->bundle;
    *bundle = (LoweredParameter){"bundle", PARAMETER_ADDRESS, .type.class = TYPE_AGGREGATE,
                                 .is_read = true};
    for (size_t i = 0; i < block->operands.count; i++) {
        const BlockOperand *operand = &block->operands.items[i];
        if (bundle->type.size > INT16_MAX || !can_copy(lowerer, operand))
            continue;
        BundleMember member = {i, find_room(lowerer, operand), (uint16_t)operand->value.type.size,
                               operand->is_output};
        PUSH(lowerer->arena, &bundle->members, member);
        bundle->operand = bundle->members.items->operand;
        bundle->is_written |= member.is_written;
    }
    if (bundle->members.count)
        describe_bundle(lowerer);
}
