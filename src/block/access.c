#include "block/access.h"

static const Word unknown = {.first = LANE_UNKNOWN};

static Word register_part(Machine *machine, const State *state, Register reg, unsigned size)
{
    if (!reg.file)
        return constant_word(0);
    if (reg.size > size)
        reg.size = (uint8_t)size;
    Word word = state_word(machine, state, reg);
    /* A narrow register is extended, unless pointers are that narrow. */
    bool is_whole = reg.size == size || reg.size == machine->block->target->pointer_size;
    return word.is_constant || is_whole ? word : unknown;
}

Word address_value(Machine *machine, const State *state, const Address *address, unsigned size)
{
    Quantities *quantities = &machine->quantities;
    Word index = register_part(machine, state, address->index, size);
    if (address->scale > 1)
        index = index.is_constant ? constant_word(index.constant * address->scale) : unknown;
    Word sum =
        word_add(quantities, register_part(machine, state, address->base, size), index, size);
    Value displacement;
    if (expression_evaluate(address->displacement, &displacement))
        return word_add(quantities, sum, unknown, size);
    if (displacement.plus && displacement.plus->kind == SYMBOL_LABEL) {
        Word own = {.first = machine->cells.items[machine->own_data].entry[0]};
        return word_add(quantities, own, unknown, size);
    }
    bool is_constant = !displacement.plus && !displacement.minus && !address->is_inexact;
    return word_add(quantities, sum,
                    is_constant ? constant_word((uint64_t)displacement.number) : unknown, size);
}

/* An address that is a symbol, plus whatever its registers hold. */
static void resolve_symbol(const Block *block, Value symbol, Access *access)
{
    const Address *address = &access->use->address;
    if (symbol.specifier.length || text_is(symbol.plus->name, "_GLOBAL_OFFSET_TABLE_"))
        access->region = REGION_PRIVATE;
    EACH (const BlockOperand, operand, block->operands) {
        const char *name = operand->placement.symbol;
        if (!name || !text_is(symbol.plus->name, name))
            continue;
        access->region = REGION_OPERAND;
        access->operand = operand;
        access->is_exact = !address->base.file && !address->index.file && !address->is_inexact;
        access->offset = symbol.number;
    }
}

static void resolve_pointer(const Machine *machine, Provenance provenance, Access *access)
{
    unsigned cell;
    if (!lane_is_entry(&machine->quantities, provenance.anchor, &cell))
        return;
    access->region = cell == machine->stack_pointer ? REGION_STACK
                     : cell == machine->own_data    ? REGION_PRIVATE
                                                    : REGION_OPERAND;
    access->operand = access->region == REGION_OPERAND ? machine->cells.items[cell].input : NULL;
    access->is_exact = provenance.is_exact;
    access->offset = provenance.offset;
}

/* The size of all the repetitions, if they are known in number and run upwards. */
static uint64_t total_size(Machine *machine, const State *state, const MemoryUse *use)
{
    if (!use->repeats.file)
        return use->size;
    const PinnedFlag *direction = &machine->block->target->isa->compilers->pinned;
    Word count = state_word(machine, state, use->repeats);
    if (direction->flag.file) {
        Word flag = state_word(machine, state, direction->flag);
        if (!flag.is_constant || flag.constant != direction->value)
            return 0;
    }
    /* An access that also reads may be a search, whose count is only a limit. */
    bool is_known = count.is_constant && count.constant <= UINT32_MAX && use->writes;
    return is_known ? count.constant * use->size : 0;
}

static void follow(Machine *machine, Word address, Access *access)
{
    Lane base;
    int64_t offset;
    Space space;
    if (!access->size || access->size > MAX_LANES)
        return;
    if (access->region == REGION_OPERAND && access->is_exact) {
        space = machine_operand_space(machine, access->operand, &offset);
        offset = (int64_t)((uint64_t)offset + (uint64_t)access->offset);
    } else if (word_split(&machine->quantities, address, &base, &offset)) {
        space = base;
    } else {
        return;
    }
    machine_follow(machine, space, offset, (unsigned)access->size, access->region == REGION_STACK,
                   access->runs);
}

Access resolve_access(Machine *machine, const State *state, const MemoryUse *use)
{
    Access access = {.use = use, .runs = {{.cell = NO_CELL}, {.cell = NO_CELL}}};
    if (use->is_anywhere)
        return access;
    access.size = total_size(machine, state, use);
    Word address =
        address_value(machine, state, &use->address, machine->block->target->pointer_size);
    resolve_pointer(machine, word_provenance(&machine->quantities, address), &access);
    Value symbol;
    if (!expression_evaluate(use->address.displacement, &symbol) && symbol.plus)
        resolve_symbol(machine->block, symbol, &access);

    bool is_named = access.operand && operand_is(access.operand, CHOICE_MEMORY);
    if (use->address.is_distinct && !is_named)
        access = (Access){use, REGION_PRIVATE, .runs = {{.cell = NO_CELL}, {.cell = NO_CELL}}};
    else
        follow(machine, address, &access);
    return access;
}
