#include "block/machine.h"

#define C_ROOT_SPACE BIT(32)

static unsigned add_cell(Machine *machine, Cell cell, bool is_anchor)
{
    unsigned index = (unsigned)machine->cells.count;
    Lane *entry = NEW_ARRAY(machine->arena, Lane, cell.lane_count);
    word_store((Word){.first = quantity_entry(&machine->quantities, index, is_anchor)}, entry,
               cell.lane_count);
    cell.entry = entry;
    PUSH(machine->arena, &machine->cells, cell);
    return index;
}

CAddress operand_address(const BlockOperand *operand)
{
    return operand_is(operand, CHOICE_MEMORY) ? operand->value.object : operand->value.pointee;
}

static bool is_address(const Block *block, const BlockOperand *input)
{
    if (operand_is(input, CHOICE_MEMORY) || input->value.is_pointer)
        return true;
    uint32_t root = input->value.pointee.root;
    EACH (const BlockOperand, other, block->operands)
        if (root && operand_is(other, CHOICE_MEMORY) && other->value.object.root == root)
            return true;
    return false;
}

static void find_operands(const Block *block, Cell *cell)
{
    if (block->abi)
        cell->input_lanes = abi_argument_lanes(block->abi, cell->reg);
    EACH (const BlockOperand, operand, block->operands) {
        for (unsigned part = 0; part < operand_register_count(operand); part++) {
            if (!same_register(block_operand_register(block, operand, part), cell->reg))
                continue;
            bool is_memory = operand_is(operand, CHOICE_MEMORY);
            if ((operand->is_input || is_memory) && !cell->input)
                cell->input = operand;
            if (operand->is_input || is_memory)
                cell->input_lanes |= block_operand_lanes(operand);
            if (operand->is_output && !is_memory)
                cell->output = operand;
        }
    }
}

/* Compilers load a constant that is not negative with zeros above it, whatever its type. */
static void set_entry_constant(const Block *block, const Cell *cell)
{
    const PinnedFlag *pinned = &block->target->isa->compilers->pinned;
    Lane *entry = (Lane *)cell->entry;
    const BlockOperand *input = cell->input;
    if (same_register(cell->reg, pinned->flag))
        entry[pinned->flag.offset] = pinned->value;
    if (!input || !operand_is(input, CHOICE_REGISTER) || !input->value.is_constant ||
        operand_register_count(input) > 1 || (input->value.is_pointer && input->value.constant))
        return;
    unsigned width = input->placement.choice.width;
    if (input->value.constant >= 0 && cell->reg.file == block->target->stack_pointer.file)
        width = cell->lane_count;
    word_store(constant_word((uint64_t)input->value.constant), entry, width);
}

unsigned machine_find_cell(const Machine *machine, Register reg)
{
    for (unsigned i = 0; i < machine->cells.count; i++)
        if (same_register(machine->cells.items[i].reg, reg))
            return i;
    return NO_CELL;
}

static unsigned add_register_cell(Machine *machine, Register reg)
{
    const Block *block = machine->block;
    Cell cell = {.reg = {reg.file, reg.number, .symbol = reg.symbol},
                 .lane_count = block->target->isa->files[reg.file].lanes};
    find_operands(block, &cell);
    bool is_anchor = same_register(reg, block->target->stack_pointer) ||
                     (cell.input && is_address(block, cell.input));
    unsigned index = add_cell(machine, cell, is_anchor);
    set_entry_constant(block, &machine->cells.items[index]);
    return index;
}

unsigned machine_make_cell(Machine *machine, Register reg, int pushed)
{
    const RegisterFile *file = &machine->block->target->isa->files[reg.file];
    if (file->role == ROLE_STACK && !reg.symbol)
        reg.number = (uint8_t)(((reg.number - pushed) % file->count + file->count) % file->count);
    unsigned index = machine_find_cell(machine, reg);
    if (index == NO_CELL)
        index = add_register_cell(machine, reg);
    machine->hints[cell_hint_index(reg)] = (uint16_t)index;
    return index;
}

static unsigned memory_cell(Machine *machine, Space space, int64_t chunk, bool is_stack)
{
    for (unsigned i = 0; i < machine->cells.count; i++)
        if (machine->cells.items[i].space == space && machine->cells.items[i].chunk == chunk)
            return i;
    unsigned *count = is_stack ? &machine->stack_cell_count : &machine->memory_cell_count;
    if (*count == (is_stack ? STACK_CELL_LIMIT : MEMORY_CELL_LIMIT))
        return NO_CELL;
    ++*count;
    return add_cell(machine, (Cell){.space = space, .chunk = chunk, .lane_count = MAX_LANES},
                    false);
}

void machine_follow(Machine *machine, Space space, int64_t offset, unsigned size, bool is_stack,
                    Run runs[2])
{
    unsigned first = (unsigned)((uint64_t)offset % MAX_LANES);
    int64_t chunk = (offset - first) / MAX_LANES;
    runs[0] = (Run){memory_cell(machine, space, chunk, is_stack), bit_run(first, size)};
    runs[1] = (Run){runs[0].cell, 0};
    if (first + size > MAX_LANES)
        runs[1] = (Run){memory_cell(machine, space, chunk + 1, is_stack),
                        low_bits(first + size - MAX_LANES)};
    if (runs[0].cell == NO_CELL || runs[1].cell == NO_CELL)
        runs[0] = runs[1] = (Run){.cell = NO_CELL};
}

Space machine_operand_space(Machine *machine, const BlockOperand *operand, int64_t *offset)
{
    CAddress address = operand_address(operand);
    bool is_rooted = address.root && address.is_exact;
    *offset = is_rooted ? address.offset : 0;
    if (is_rooted)
        return C_ROOT_SPACE | address.root;
    if (operand->tied_to && operand_is(operand, CHOICE_MEMORY))
        operand = operand->tied_to;
    return 2 * C_ROOT_SPACE | (Space)(operand - machine->block->operands.items);
}

void machine_start(Arena *arena, Machine *machine, const Block *block)
{
    *machine = (Machine){.arena = arena,
                         .block = block,
                         .quantities = quantities_start(arena, block->target->red_zone)};
    machine->stack_pointer = machine_make_cell(machine, block->target->stack_pointer, 0);
    machine->own_data = add_cell(machine, (Cell){.lane_count = 1}, true);
    EACH (const BlockOperand, operand, block->operands)
        for (unsigned part = 0; part < operand_register_count(operand); part++)
            machine_register_cell(machine, block_operand_register(block, operand, part), 0);
}

Word state_word(Machine *machine, const State *state, Register reg)
{
    unsigned cell = machine_register_cell(machine, reg, state->pushed);
    return word_of(state_row(machine, state, cell) + reg.offset, reg.size);
}

Provenance state_stack_position(Machine *machine, const State *state)
{
    Word pointer = state_word(machine, state, machine->block->target->stack_pointer);
    Provenance position = word_provenance(&machine->quantities, pointer);
    bool is_same_stack = position.anchor == machine->cells.items[machine->stack_pointer].entry[0];
    return is_same_stack ? position : (Provenance){0};
}

Lanes state_changed_lanes(const Machine *machine, const State *state, unsigned cell)
{
    const Cell *about = &machine->cells.items[cell];
    const Lane *row = state_row(machine, state, cell);
    Lanes changed = 0;
    for (unsigned i = 0; row != about->entry && i < about->lane_count; i++)
        changed |= (Lanes)(row[i] != about->entry[i]) << i;
    return changed;
}

State state_copy(const Machine *machine, const State *state)
{
    State copy = *state;
    copy.row_count = (unsigned)machine->cells.count;
    copy.rows = NEW_ARRAY(machine->arena, const Lane *, copy.row_count);
    if (state->row_count)
        memcpy(copy.rows, state->rows, state->row_count * sizeof *copy.rows);
    return copy;
}

/* `row` itself if nothing changes. */
static const Lane *join_rows(Machine *machine, const Lane *row, const Lane *other, unsigned count)
{
    Lane joined[MAX_LANES];
    bool changes = false;
    for (unsigned i = 0; row != other && i < count; i++) {
        bool is_settled = row[i] == other[i] || row[i] == LANE_UNKNOWN;
        joined[i] = is_settled ? row[i] : lane_join(&machine->quantities, row[i], other[i]);
        changes |= joined[i] != row[i];
    }
    return changes ? arena_copy(machine->arena, joined, count, sizeof *joined) : row;
}

bool state_join(Machine *machine, State *state, const State *other)
{
    if (!state->is_reached) {
        *state = *other;
        return true;
    }
    Depth depth = state->depth > other->depth ? state->depth : other->depth;
    if (depth == DEPTH_KNOWN && state->pushed != other->pushed)
        depth = DEPTH_DIFFERS;
    bool deepens = depth != state->depth;
    state->depth = depth;

    bool is_copied = false;
    for (unsigned cell = 0; cell < machine->cells.count; cell++) {
        const Lane *row = state_row(machine, state, cell);
        const Lane *joined = join_rows(machine, row, state_row(machine, other, cell),
                                       machine->cells.items[cell].lane_count);
        if (joined == row)
            continue;
        if (!is_copied)
            *state = state_copy(machine, state);
        is_copied = true;
        state->rows[cell] = joined;
    }
    return is_copied || deepens;
}
