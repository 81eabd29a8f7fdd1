#include "repair/hazards.h"

#include "base/bits.h"
#include "block/analysis.h"
#include "isa/dialect.h"
#include "read/gnu/constraints.h"
#include "read/gnu/template.h"

static bool shares_address(const Block *block, const BlockOperand *operand)
{
    for (const BlockOperand *other = block->operands.items; other < operand; other++)
        if (operand_is(other, CHOICE_MEMORY) && same_object(other, operand))
            return true;
    return false;
}

static unsigned registers_for(const Block *block, const BlockOperand *operand)
{
    if (operand->tied_to || operand->has_other_kind ||
        operand->placement.choice.file != block->target->stack_pointer.file)
        return 0;
    if (operand_is(operand, CHOICE_MEMORY))
        return operand->value.storage == STORAGE_UNKNOWN && !shares_address(block, operand);
    return operand_register_count(operand);
}

/* Less the frame pointer, which a build without optimisation keeps. */
static uint64_t available_registers(const Target *target)
{
    return target->allocatable.numbers[target->stack_pointer.file] &
           ~BIT(target->frame_pointer.number);
}

unsigned register_demand(const GnuReading *reading)
{
    if (!reading->blocks.count)
        return 0;
    const Block *block = reading->blocks.items[0];
    unsigned throughout =
        count_bits(block->contract.clobbers.numbers[block->target->stack_pointer.file] &
                   available_registers(block->target));
    unsigned at_start = 0;
    unsigned at_end = 0;
    EACH (const BlockOperand, operand, block->operands) {
        unsigned count = registers_for(block, operand);
        if (!operand->is_output || operand_is(operand, CHOICE_MEMORY))
            at_start += count;
        else if (operand->is_input || operand->is_early || has_tied_input(block, operand))
            throughout += count;
        else
            at_end += count;
    }
    return throughout + (at_start > at_end ? at_start : at_end);
}

static const char *find_clobber_hazard(Arena *arena, const Target *target, const char *name)
{
    Choice named;
    if (!target->isa->compilers->named_register(target, text_of(name), (CType){0}, &named))
        return NULL;
    Register reg = {named.file, .number = (uint8_t)(first_bit(named.numbers) % 64)};
    const Dialect *dialect = target->isa->dialect;
    if (same_register(reg, target->frame_pointer))
        return format_text(arena, "%s may be the frame pointer, which cannot be a clobber", name);
    if (!has_register(&target->allocatable, reg) && dialect->clobber_condition &&
        dialect->clobber_condition(target, reg))
        return format_text(arena, "it is also built with flags under which GCC refuses \"%s\"",
                           name);
    return NULL;
}

static const char *find_operand_hazard(Arena *arena, const Revision *revision, size_t index)
{
    const RevisedOperand *revised = &revision->operands.items[index];
    const StatementOperand *after = &revision->statement.operands.items[index];
    const StatementOperand *before = &revision->original->operands.items[revised->origin];
    const char *hazard = NULL;
    if (*after->constraint == '+' && before->value.is_unassigned)
        hazard = "has no value before the statement";
    else if (revised->is_moved && !revised->is_copied &&
             (before->value.is_const || !before->value.is_lvalue))
        hazard = "is not an object that may be written";
    else if (revised->is_moved && (strchr(before->constraint, '%') ||
                                   (revised->origin && strchr(before[-1].constraint, '%'))))
        hazard = "may change places with its neighbour";
    else if (revised->cast && (before->value.type.class != TYPE_INTEGER || before->register_name ||
                               before->value.type.size > after->value.type.size))
        hazard = "cannot be cast to a wider integer";
    return hazard ? format_text(arena, "operand %zu %s", revised->origin, hazard) : NULL;
}

static Text as_printed(Arena *arena, const Statement *statement)
{
    GnuReading *reading = NEW(arena, GnuReading);
    gnu_read(arena, statement, reading);
    const Passage *printed =
        reading->blocks.count
            ? gnu_expand_template(reading, reading->blocks.items[0], &(Diagnostics){.arena = arena})
            : NULL;
    return printed ? printed->text : text_of("");
}

/* An operand without a modifier may be printed as wide as its type. */
static bool casts_change_instructions(Arena *arena, const Revision *revision)
{
    Statement narrow = revision->statement;
    narrow.operands.items = arena_copy(arena, narrow.operands.items, narrow.operands.count,
                                       sizeof *narrow.operands.items);
    bool has_cast = false;
    for (size_t i = 0; i < narrow.operands.count; i++) {
        const RevisedOperand *revised = &revision->operands.items[i];
        if (revised->cast)
            narrow.operands.items[i].value.type =
                revision->original->operands.items[revised->origin].value.type;
        has_cast |= revised->cast != NULL;
    }
    return has_cast &&
           !text_equal(as_printed(arena, &narrow), as_printed(arena, &revision->statement));
}

const char *find_hazard(Arena *arena, const Revision *revision, const GnuReading *reading,
                        unsigned demand)
{
    const char *hazard = NULL;
    EACH (const char *, name, revision->added_clobbers)
        hazard = hazard ? hazard : find_clobber_hazard(arena, revision->target, *name);
    for (size_t i = 0; i < revision->operands.count; i++)
        hazard = hazard ? hazard : find_operand_hazard(arena, revision, i);
    if (hazard)
        return hazard;
    if (revision->original->is_goto && !revision->original->output_count &&
        revision->statement.output_count)
        return "it would be an asm goto with outputs, which GCC before 12.4 refuses or miscompiles";
    size_t total = gnu_operand_total(&revision->statement);
    if (total > gnu_operand_total(revision->original) &&
        total + revision->statement.labels.count > GCC_OPERAND_LIMIT)
        return "it would have more operands than GCC takes";
    unsigned needed = register_demand(reading);
    if (demand && needed > demand && needed > count_bits(available_registers(revision->target)))
        return "it would need more registers than the compiler has";
    return casts_change_instructions(arena, revision)
               ? "a wider type would make another instruction of it"
               : NULL;
}
