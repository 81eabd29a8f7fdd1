/* Gives each operand a parameter and the registers that hold it, and then finds one assignment of
 * registers that suits them all. */
#include "read/lowering/stages.h"

#include <ctype.h>

enum {
    MOST_PARTS = 2, /* of an operand: the registers of a pair */
    LONGEST_NAME = 32,
};

static size_t index_of(const Lowerer *lowerer, const BlockOperand *operand)
{
    return (size_t)(operand - lowerer->block->operands.items);
}

/* The operand's number ends its name, which keeps it apart from the others and from keywords. */
static const char *name_of(const Lowerer *lowerer, const BlockOperand *operand)
{
    size_t index = index_of(lowerer, operand);
    const char *given = lowerer->statement.operands.items[index].name;
    const char *role = operand_is(operand, CHOICE_MEMORY) ? "memory"
                       : !operand->is_output              ? "in"
                       : operand->is_input                ? "inout"
                                                          : "out";
    Buffer name = {.arena = lowerer->arena};
    for (; given && *given && name.bytes.count < LONGEST_NAME; given++)
        if (isalpha((unsigned char)*given) ||
            (name.bytes.count && (isdigit((unsigned char)*given) || *given == '_')))
            buffer_add_char(&name, lower_case(*given));
    while (name.bytes.count && name.bytes.items[name.bytes.count - 1] == '_')
        name.bytes.count--;
    buffer_format(&name, "%s_%zu", name.bytes.count ? "" : role, index);
    return buffer_text(&name).start;
}

static bool goes_by_value(const BlockOperand *operand)
{
    CType type = operand->value.type;
    if (operand->placement.choice.count > 1 || type.size > sizeof(uint64_t))
        return false;
    return type.class == TYPE_FLOAT ? type.size >= sizeof(float)
                                    : type.class <= TYPE_POINTER && count_bits(type.size) == 1;
}

static const LoweredParameter *add_parameter(Lowerer *lowerer, const BlockOperand *operand)
{
    Lowered *lowered = lowerer->lowered;
    bool needs_old_value = operand->is_output && !has_tied_input(lowerer->block, operand) &&
                           lowering_breaks(lowerer, RULE_UNSET_OUTPUT, operand);
    LoweredParameter parameter = {
        .name = name_of(lowerer, operand),
        .kind = operand_is(operand, CHOICE_MEMORY) ? PARAMETER_ADDRESS
                : operand->is_output               ? PARAMETER_RESULT
                : goes_by_value(operand)           ? PARAMETER_VALUE
                                                   : PARAMETER_COPY,
        .type = operand->value.type,
        .operand = index_of(lowerer, operand),
        .is_read = operand->is_input || needs_old_value,
        .is_written = operand->is_output,
    };
    parameter.is_stand_in =
        parameter.kind == PARAMETER_ADDRESS &&
        (!operand->value.is_lvalue ||
         lowerer->statement.operands.items[parameter.operand].text.has_no_address);
    PUSH(lowerer->arena, &lowered->parameters, parameter);
    return &lowered->parameters.items[lowered->parameters.count - 1];
}

static LoweredOperand *add_operand(Lowerer *lowerer, const BlockOperand *operand)
{
    Lowered *lowered = lowerer->lowered;
    const Choice *choice = &operand->placement.choice;
    size_t index = index_of(lowerer, operand);
    PUSH(lowerer->arena, &lowered->operands,
         (LoweredOperand){name_of(lowerer, operand), .file = choice->file,
                          .numbers = choice->numbers, .source = index});
    LoweredOperand *added = &lowered->operands.items[lowered->operands.count - 1];
    if (!lowerer->holders[index])
        lowerer->holders[index] = added;
    return added;
}

static bool is_referred_to(const Lowerer *lowerer, const BlockOperand *operand)
{
    EACH (const Reference, reference, lowerer->block->references)
        if (reference->operand == index_of(lowerer, operand))
            return true;
    return false;
}

static LoweredOperand *add_pointer(Lowerer *lowerer, const BlockOperand *operand,
                                   const LoweredParameter *parameter)
{
    const Target *target = lowerer->block->target;
    CType pointer = {TYPE_POINTER, .size = target->pointer_size};
    LoweredOperand *address = add_operand(lowerer, operand);
    address->input = (LoweredTransfer){parameter, .type = pointer};
    address->numbers &= target->isa->compilers->general_register(target, pointer).numbers;
    return address;
}

static void add_address(Lowerer *lowerer, const BlockOperand *operand)
{
    if (bundle_member(&lowerer->bundle, index_of(lowerer, operand)))
        return;
    const LoweredParameter *parameter = add_parameter(lowerer, operand);
    if (is_referred_to(lowerer, operand))
        add_pointer(lowerer, operand, parameter)->is_changed =
            lowering_breaks(lowerer, RULE_CLOBBERED_INPUT, operand);
}

static void add_bundle(Lowerer *lowerer)
{
    Lowered *lowered = lowerer->lowered;
    BlockOperand *operands = lowerer->block->operands.items;
    PUSH(lowerer->arena, &lowered->parameters, lowerer->bundle);
    const LoweredParameter *bundle = &lowered->parameters.items[lowered->parameters.count - 1];
    LoweredOperand *base = add_pointer(lowerer, &operands[bundle->operand], bundle);
    base->name = bundle->name;
    EACH (const BundleMember, member, bundle->members) {
        lowerer->holders[member->operand] = base;
        base->numbers &= operands[member->operand].placement.choice.numbers;
        operands[member->operand].placement.displacement = member->offset;
    }
}

static LoweredTransfer transfer_of(const LoweredParameter *parameter, const Choice *choice,
                                   unsigned part)
{
    CType half = {TYPE_INTEGER, .size = parameter->type.size / MOST_PARTS};
    return choice->count > 1 ? (LoweredTransfer){parameter, (uint8_t)(part * half.size), half}
                             : (LoweredTransfer){parameter, .type = parameter->type};
}

/* The output that is pinned to the register in which a pinned input arrives, or NULL. */
static LoweredOperand *sharer_of(Lowerer *lowerer, const BlockOperand *input, unsigned part)
{
    const Placement *placement = &input->placement;
    Register reg = {placement->choice.file, .number = placement->numbers[part]};
    if (!input->is_pinned || input->is_output ||
        (is_stack_file(lowerer->block->target, reg.file) &&
         !has_register(&lowerer->lowered->clobbers, reg)))
        return NULL;
    EACH (LoweredOperand, other, lowerer->lowered->operands)
        if (other->is_pinned && other->file == reg.file && other->number == reg.number &&
            !other->input.parameter)
            return other;
    return NULL;
}

static void add_part(Lowerer *lowerer, const BlockOperand *operand,
                     const LoweredParameter *parameter, unsigned part)
{
    const Placement *placement = &operand->placement;
    size_t index = index_of(lowerer, operand);
    LoweredOperand *holder = operand->tied_to
                                 ? lowerer->holders[index_of(lowerer, operand->tied_to)] + part
                                 : sharer_of(lowerer, operand, part);
    if (!holder) {
        holder = add_operand(lowerer, operand);
        holder->is_pinned = operand->is_pinned;
        holder->number = placement->numbers[part];
        holder->is_early =
            operand->is_early || lowering_breaks(lowerer, RULE_EARLY_CLOBBER, operand);
        if (part)
            holder->name = format_text(lowerer->arena, "%s_high", holder->name);
    }
    if (!part)
        lowerer->holders[index] = holder;
    LoweredTransfer transfer = transfer_of(parameter, &placement->choice, part);
    if (parameter->is_written)
        holder->output = transfer;
    transfer.type.is_signed |= lowerer->block->target->isa->compilers->sign_extends_words &&
                               transfer.type.class == TYPE_INTEGER &&
                               transfer.type.size == sizeof(int32_t);
    if (parameter->is_read)
        holder->input = transfer;
    holder->is_changed |=
        operand->is_output || lowering_breaks(lowerer, RULE_CLOBBERED_INPUT, operand);
}

static bool add_registers(Lowerer *lowerer, const BlockOperand *operand)
{
    const Target *target = lowerer->block->target;
    const Choice *choice = &operand->placement.choice;
    Register reg = {choice->file, .number = operand->placement.numbers[0]};
    if (choice->kind != CHOICE_REGISTER || choice->count > MOST_PARTS || choice->offset)
        return lowering_refuse(lowerer, "%s is not in a whole register or a pair", operand->label);
    if (operand->is_pinned && is_platform_register(target, reg))
        return lowering_refuse(lowerer, "%s is in %s, which a call cannot pass", operand->label,
                               target->isa->compilers->clobber_name(target, reg));
    const LoweredParameter *parameter = add_parameter(lowerer, operand);
    for (unsigned part = 0; part < choice->count; part++)
        add_part(lowerer, operand, parameter, part);
    return true;
}

/* The registers that operands hold on entry, and those that they hold on exit. */
typedef struct Occupancy {
    RegisterSet before;
    RegisterSet after;
} Occupancy;

static bool holds_before(const LoweredOperand *operand)
{
    return operand->input.parameter || operand->is_early;
}

static void occupy(Occupancy *occupancy, LoweredOperand *operand, unsigned number)
{
    operand->number = (uint8_t)number;
    occupancy->before.numbers[operand->file] |= holds_before(operand) ? BIT(number) : 0;
    occupancy->after.numbers[operand->file] |= operand->is_changed ? BIT(number) : 0;
}

/* The low registers of the pairs among `numbers`. */
static uint64_t pair_starts(const Choice *choice, uint64_t numbers)
{
    const uint64_t even = UINT64_MAX / 3;
    return numbers & numbers >> 1 & (choice->is_even_pair ? even : UINT64_MAX);
}

static bool assign(Lowerer *lowerer, Occupancy *occupancy, LoweredOperand *operand)
{
    const Target *target = lowerer->block->target;
    const BlockOperand *source = &lowerer->block->operands.items[operand->source];
    const Choice *choice = &source->placement.choice;
    bool is_pair = operand_register_count(source) > 1;
    uint8_t file = operand->file;
    uint64_t may_pin;
    uint64_t reserved =
        file == target->stack_pointer.file ? target->isa->dialect->reserved(target, &may_pin) : 0;
    uint64_t before = occupancy->before.numbers[file];
    uint64_t after = occupancy->after.numbers[file];
    uint64_t free = operand->numbers & ~(holds_before(operand) ? before : 0) &
                    ~(operand->is_changed ? after : 0);
    if (!is_stack_file(target, file))
        free &= ~lowerer->lowered->clobbers.numbers[file];
    uint64_t safe = is_stack_file(target, file) ? free : free & ~lowerer->borrowed.numbers[file];
    uint64_t unshared = is_stack_file(target, file) ? safe : safe & ~before & ~after;
    const uint64_t tries[] = {unshared & ~reserved, safe & ~reserved, safe, free};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        uint64_t numbers = is_pair ? pair_starts(choice, tries[i]) : tries[i];
        if (!numbers)
            continue;
        operand->numbers &= ~lowerer->borrowed.numbers[file] | BIT(first_bit(numbers));
        occupy(occupancy, operand, first_bit(numbers) + (is_pair && choice->is_high_first));
        if (is_pair)
            occupy(occupancy, operand + 1, first_bit(numbers) + !choice->is_high_first);
        operand[is_pair].is_pinned = operand->is_pinned = is_pair || is_stack_file(target, file);
        return true;
    }
    return lowering_refuse(lowerer, "no register is left for %s%s",
                           operand_is(source, CHOICE_MEMORY) ? "the address of " : "",
                           source->label);
}

/* Pinned operands go first, then pairs, then the others from the most constrained on. */
static bool assign_registers(Lowerer *lowerer)
{
    Lowered *lowered = lowerer->lowered;
    Occupancy occupancy = {0};
    bool *is_assigned = NEW_ARRAY(lowerer->arena, bool, lowered->operands.count);
    EACH (LoweredOperand, operand, lowered->operands) {
        if (!operand->is_pinned)
            continue;
        uint64_t *clobbers = &lowered->clobbers.numbers[operand->file];
        operand->is_changed |= *clobbers >> operand->number & 1;
        *clobbers &= ~BIT(operand->number);
        occupy(&occupancy, operand, operand->number);
        is_assigned[operand - lowered->operands.items] = true;
    }
    for (unsigned breadth = 0; breadth <= 64; breadth++) {
        for (size_t i = 0; i < lowered->operands.count; i++) {
            LoweredOperand *operand = &lowered->operands.items[i];
            const BlockOperand *source = &lowerer->block->operands.items[operand->source];
            bool is_pair = operand_register_count(source) > 1;
            if (is_assigned[i] || (!is_pair && count_bits(operand->numbers) > breadth))
                continue;
            if (!assign(lowerer, &occupancy, operand))
                return false;
            is_assigned[i + is_pair] = is_assigned[i] = true;
        }
    }
    return true;
}

bool lower_registers(Lowerer *lowerer)
{
    Arena *arena = lowerer->arena;
    Block *block = lowerer->block;
    /* Both are pointed into, so they must not move. */
    RESERVE(arena, &lowerer->lowered->parameters, block->operands.count);
    RESERVE(arena, &lowerer->lowered->operands, MOST_PARTS * block->operands.count);
    lowerer->holders = NEW_ARRAY(arena, LoweredOperand *, block->operands.count);
    EACH (const BlockOperand, operand, block->operands) {
        if (operand_is(operand, CHOICE_MEMORY))
            add_address(lowerer, operand);
        else if (!operand_is(operand, CHOICE_CONSTANT) && !add_registers(lowerer, operand))
            return false;
    }
    if (lowerer->bundle.members.count)
        add_bundle(lowerer);
    if (!assign_registers(lowerer))
        return false;
    EACH (BlockOperand, operand, block->operands) {
        const LoweredOperand *holder = lowerer->holders[index_of(lowerer, operand)];
        for (unsigned part = 0;
             holder && !operand->is_pinned && part < operand_register_count(operand); part++)
            operand->placement.numbers[part] = holder[part].number;
    }
    return true;
}
