#include "block/exits.h"

const Lane *entry_lanes(Machine *machine, Register reg)
{
    unsigned cell = machine_register_cell(machine, reg, 0);
    return machine->cells.items[cell].entry + reg.offset;
}

bool register_holds(Machine *machine, const State *state, Register reg, const Lane *lanes)
{
    unsigned cell = machine_register_cell(machine, reg, 0);
    return memcmp(state_row(machine, state, cell) + reg.offset, lanes, reg.size * sizeof *lanes) ==
           0;
}

void read_stack(Machine *machine, const State *state, int64_t offset, unsigned size, Lane *lanes)
{
    Access access = {0};
    Slice slice = {SLICE_MEMORY, .size = (uint8_t)size};
    Space stack = machine->cells.items[machine->stack_pointer].entry[0];
    machine_follow(machine, stack, offset, size, true, access.runs);
    read_slice(machine, &(Facts){.before = *state, .accesses = &access}, &slice, lanes);
}

static Word return_address(Machine *machine, const State *state)
{
    const Abi *abi = machine->block->abi;
    unsigned size = abi->target.stack_pointer.size;
    Lane lanes[MAX_LANES];
    if (abi->link.file)
        return state_word(machine, state, abi->link);
    read_stack(machine, state, abi->popped, size, lanes);
    return word_of(lanes, size);
}

static bool is_return_address(Machine *machine, Word word)
{
    return !word.is_constant && word.first == return_address(machine, &(State){0}).first;
}

bool has_return_address(Machine *machine, const State *state)
{
    return is_return_address(machine, return_address(machine, state));
}

/* A jump goes to the last word that it loads, or else to the register that it reads. */
bool goes_to_caller(Analysis *analysis, uint32_t step)
{
    Machine *machine = &analysis->machine;
    const Step *jump = &analysis->graph.steps.items[step];
    const Facts *facts = &analysis->facts[step];
    Register stack = analysis->block->target->stack_pointer;
    if (signs_link(abi_purpose(analysis->block->abi, jump->fetched.instruction)))
        return has_return_address(machine, &facts->after);
    if (jump->effects.memory.count) {
        Lane lanes[MAX_LANES];
        uint32_t size = jump->effects.memory.items[0].size;
        if (size < stack.size || size > MAX_LANES)
            return false;
        Slice last = {SLICE_MEMORY, .offset = (uint8_t)(size - stack.size), .size = stack.size};
        read_slice(machine, facts, &last, lanes);
        return is_return_address(machine, word_of(lanes, stack.size));
    }
    EACH (const RegisterUse, read, jump->effects.reads)
        if (read->reg.file == stack.file)
            return is_return_address(machine, state_word(machine, &facts->before, read->reg));
    return false;
}

void find_returns(Analysis *analysis)
{
    const Passing *result = &analysis->block->abi->result;
    EACH (const uint32_t, index, analysis->graph.order) {
        Step *step = &analysis->graph.steps.items[*index];
        step->returns = step->escapes && !step->effects.target &&
                        (step->effects.flow == FLOW_RETURN || goes_to_caller(analysis, *index));
        /* Liveness has a column for each cell, so those of the result are made first. */
        for (size_t i = 0; step->returns && i < COUNT_OF(result->registers); i++)
            if (result->registers[i].file)
                machine_register_cell(&analysis->machine, result->registers[i],
                                      analysis->facts[*index].before.pushed);
    }
}
