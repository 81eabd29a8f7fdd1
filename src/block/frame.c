/* Reads each row off the values before an instruction: a register that is a known distance from the
 * stack pointer on entry gives the frame address, and a caller's register is kept wherever its
 * lanes are found. Unless all of them are found, the row stops the unwinder. */
#include "block/frame.h"

#include "base/search.h"
#include "block/exits.h"

/* A register that the caller needs back, and each place on the stack that ever holds it. */
typedef struct Owed {
    Register reg;
    Lane lanes[MAX_LANES];
    bool is_signed;
    ARRAY(int64_t) slots;
} Owed;

typedef struct Framer {
    Analysis *analysis;
    Machine *machine;
    const Abi *abi;
    ARRAY(Owed) owed;
    bool loses_stack_pointer;
} Framer;

static bool stack_holds(Framer *framer, const State *state, int64_t offset, const Owed *owed)
{
    Lane lanes[MAX_LANES];
    read_stack(framer->machine, state, offset, owed->reg.size, lanes);
    return memcmp(lanes, owed->lanes, owed->reg.size * sizeof *lanes) == 0;
}

static void note_slots(Framer *framer, const Access *access, const State *after, Owed *owed)
{
    if (access->region != REGION_STACK || !access->is_exact || !access->use->writes ||
        access->runs[0].cell == NO_CELL)
        return;
    for (uint64_t at = 0; at + owed->reg.size <= access->size; at += sizeof(uint32_t))
        if (stack_holds(framer, after, access->offset + (int64_t)at, owed))
            PUSH(framer->machine->arena, &owed->slots, access->offset + (int64_t)at);
}

static void add_owed(Framer *framer, Register reg, bool is_signed)
{
    const Analysis *analysis = framer->analysis;
    Owed owed = {reg, .is_signed = is_signed};
    const Lane *entry = entry_lanes(framer->machine, reg);
    memcpy(owed.lanes, entry, reg.size * sizeof *entry);
    if (is_signed)
        owed.lanes[0] = lane_xor(&framer->machine->quantities, entry[0], USUAL_SIGNATURE);
    EACH (const uint32_t, step, analysis->graph.order) {
        const Facts *facts = &analysis->facts[*step];
        for (size_t i = 0; i < analysis->graph.steps.items[*step].effects.memory.count; i++)
            note_slots(framer, &facts->accesses[i], &facts->after, &owed);
    }
    PUSH(framer->machine->arena, &framer->owed, owed);
}

/* The first slot that holds the register, and is no lower than `lowest`. */
static bool find_slot(Framer *framer, const State *state, const Owed *owed, int64_t lowest,
                      KeptRegister *kept)
{
    EACH (const int64_t, slot, owed->slots) {
        if (*slot >= lowest && stack_holds(framer, state, *slot, owed)) {
            kept->offset = *slot - framer->abi->entry_distance;
            return true;
        }
    }
    return false;
}

static bool find_holder(Framer *framer, const State *state, const Owed *owed, KeptRegister *kept)
{
    Machine *machine = framer->machine;
    for (unsigned cell = 0; cell < machine->cells.count; cell++) {
        Register holder = machine->cells.items[cell].reg;
        holder.size = owed->reg.size;
        if (holder.file && holder.size <= machine->cells.items[cell].lane_count &&
            register_holds(machine, state, holder, owed->lanes)) {
            kept->holder = holder;
            return true;
        }
    }
    return false;
}

/* A copy on the stack comes first, so that a row lasts from the prologue to the epilogue. */
static bool locate(Framer *framer, const State *state, const Owed *owed, FrameRow *row)
{
    Provenance stack = state_stack_position(framer->machine, state);
    int64_t top = stack.is_exact ? stack.offset : INT32_MIN;
    KeptRegister kept = {.reg = owed->reg};
    if (!find_slot(framer, state, owed, top, &kept)) {
        if (register_holds(framer->machine, state, owed->reg, owed->lanes))
            return true;
        if (!find_slot(framer, state, owed, top - framer->abi->target.red_zone, &kept) &&
            !find_holder(framer, state, owed, &kept))
            return false;
    }
    PUSH(framer->analysis->block->sources->arena, &row->kept, kept);
    return true;
}

static bool try_base(Framer *framer, const State *state, Register base, FrameRow *row)
{
    Machine *machine = framer->machine;
    Provenance position = word_provenance(&machine->quantities, state_word(machine, state, base));
    if (!position.is_exact ||
        position.anchor != machine->cells.items[machine->stack_pointer].entry[0])
        return false;
    row->base = base;
    row->distance = framer->abi->entry_distance - position.offset;
    return true;
}

/* Whether the base points at its own saved value, and so is more than a pointer to a variable. */
static bool is_chained(const FrameRow *row)
{
    EACH (const KeptRegister, kept, row->kept)
        if (same_register(kept->reg, row->base) && !kept->holder.file)
            return kept->offset == -row->distance;
    return false;
}

static bool find_base(Framer *framer, const State *state, FrameRow *row)
{
    const Target *target = &framer->abi->target;
    if (try_base(framer, state, target->frame_pointer, row) &&
        (framer->loses_stack_pointer || is_chained(row)))
        return true;
    if (try_base(framer, state, target->stack_pointer, row))
        return true;
    Register base = target->stack_pointer;
    uint64_t preserved = target->preserved.numbers[base.file];
    uint64_t choices[] = {preserved, target->allocatable.numbers[base.file] & ~preserved};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        EACH_BIT (number, choices[i]) {
            base.number = (uint8_t)number;
            if (try_base(framer, state, base, row))
                return true;
        }
    }
    return false;
}

static FrameRow row_for(Framer *framer, const State *state)
{
    const Abi *abi = framer->abi;
    FrameRow row = {0};
    bool has_address = !abi->link.file && has_return_address(framer->machine, state) &&
                       state_stack_position(framer->machine, state).offset <= 0;
    EACH (const Owed, owed, framer->owed) {
        if (!same_register(owed->reg, abi->link)) {
            if (!locate(framer, state, owed, &row))
                return (FrameRow){0};
        } else if (!has_address && locate(framer, state, owed, &row)) {
            has_address = true;
            row.is_signed = owed->is_signed;
        }
    }
    return has_address && find_base(framer, state, &row) ? row : (FrameRow){0};
}

static bool same_row(const FrameRow *a, const FrameRow *b)
{
    if (!same_register(a->base, b->base) || a->distance != b->distance ||
        a->is_signed != b->is_signed || a->kept.count != b->kept.count)
        return false;
    for (size_t i = 0; i < a->kept.count; i++) {
        const KeptRegister *left = &a->kept.items[i];
        const KeptRegister *right = &b->kept.items[i];
        if (!same_register(left->reg, right->reg) || left->reg.offset != right->reg.offset ||
            !same_register(left->holder, right->holder) || left->offset != right->offset)
            return false;
    }
    return true;
}

/* By offset, what all the steps there agree on. A call's row also serves while the callee runs. */
static State *states_by_offset(Framer *framer)
{
    const Analysis *analysis = framer->analysis;
    uint64_t size = analysis->block->assembly.sections.items[0].size;
    State *states = NEW_ARRAY(framer->machine->arena, State, size + 1);
    EACH (const uint32_t, index, analysis->graph.order) {
        const Step *step = &analysis->graph.steps.items[*index];
        const Facts *facts = &analysis->facts[*index];
        if (!step->fetched.size || step->place.section)
            continue;
        state_join(framer->machine, &states[step->place.offset], &facts->before);
        if (step->calls_out)
            state_join(framer->machine, &states[step->place.offset], &facts->after);
        framer->loses_stack_pointer |=
            !state_stack_position(framer->machine, &facts->before).is_exact;
    }
    return states;
}

Frame derive_frame(Analysis *analysis)
{
    const Abi *abi = analysis->block->abi;
    Framer framer = {analysis, &analysis->machine, .abi = abi};
    EACH (const Register, reg, abi->preserved)
        if (!has_register(&abi->target.fixed, *reg) &&
            machine_find_cell(framer.machine, *reg) != NO_CELL)
            add_owed(&framer, *reg, false);
    if (abi->link.file) {
        add_owed(&framer, abi->link, false);
        add_owed(&framer, abi->link, true);
    }

    Frame frame = {0};
    const State *states = states_by_offset(&framer);
    for (uint64_t offset = 0; offset < analysis->block->assembly.sections.items[0].size; offset++) {
        if (!states[offset].is_reached)
            continue;
        FrameRow row = row_for(&framer, &states[offset]);
        if (frame.count && same_row(&row, &frame.items[frame.count - 1]))
            continue;
        row.offset = offset;
        PUSH(analysis->block->sources->arena, &frame, row);
    }
    return frame;
}

const FrameRow *frame_row_at(const Frame *frame, uint64_t offset)
{
    size_t begun;
    COUNT_WHILE(begun, frame->count, frame->items[begun].offset <= offset);
    return begun ? &frame->items[begun - 1] : NULL;
}
