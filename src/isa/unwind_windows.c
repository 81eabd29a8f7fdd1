/* Reads from an instruction's effects what it does to a frame, and holds the checks that Windows's
 * unwind data needs on every instruction set. */
#include "isa/unwind_windows.h"

static bool is_exact(const Address *address)
{
    return address->base.file && !address->index.file && !address->displacement.term &&
           !address->is_inexact && !address->is_distinct;
}

static void add_spill(CodeStep *step, Slice reg, Slice memory, bool is_load)
{
    const Address *address = &step->effects.memory.items[memory.access].address;
    if (reg.kind != SLICE_REGISTER || reg.offset || !is_exact(address))
        return;
    reg.reg.size = reg.size < memory.size ? reg.size : memory.size;
    PUSH(step->effects.arena, &step->spills,
         (Spill){reg.reg, address->base, address->displacement.constant + memory.offset, is_load});
}

static void add_adjustment(CodeStep *step, const Transfer *transfer)
{
    const Address *address = &step->effects.address;
    bool is_sum = transfer->kind == TRANSFER_ADD || transfer->kind == TRANSFER_SUBTRACT;
    bool is_whole = transfer->a.kind == SLICE_REGISTER && transfer->a.size == sizeof(uint64_t);
    Adjustment adjustment = {transfer->to.reg, transfer->a.reg, 0};
    if (transfer->kind == TRANSFER_ADDRESS && is_exact(address))
        adjustment = (Adjustment){transfer->to.reg, address->base, address->displacement.constant};
    else if (is_whole && is_sum && transfer->b.kind == SLICE_CONSTANT)
        adjustment.addend = transfer->b.constant * (transfer->kind == TRANSFER_ADD ? 1 : -1);
    else if (!is_whole || transfer->kind != TRANSFER_COPY)
        return;
    PUSH(step->effects.arena, &step->adjustments, adjustment);
}

void step_summarise(CodeStep *step)
{
    EACH (Transfer, transfer, step->effects.transfers) {
        bool is_copy = transfer->kind == TRANSFER_COPY;
        if (is_copy && transfer->to.kind == SLICE_MEMORY)
            add_spill(step, transfer->a, transfer->to, false);
        else if (is_copy && transfer->a.kind == SLICE_MEMORY)
            add_spill(step, transfer->to, transfer->a, true);
        else if (transfer->to.kind == SLICE_REGISTER && transfer->to.size == sizeof(uint64_t))
            add_adjustment(step, transfer);
    }
}

bool step_writes(const CodeStep *step, Register reg)
{
    return lanes_written(&step->effects, reg) != 0;
}

bool step_falls_through(const CodeStep *step)
{
    Flow flow = step->effects.flow;
    return flow != FLOW_JUMP && flow != FLOW_RETURN && flow != FLOW_STOP;
}

bool step_moves(const CodeStep *step, Register stack_pointer)
{
    return step->effects.flow != FLOW_CALL && step_writes(step, stack_pointer);
}

const Adjustment *step_adjustment(const CodeStep *step, Register to, Register from)
{
    EACH (Adjustment, adjustment, step->adjustments)
        if (same_register(adjustment->to, to) && same_register(adjustment->from, from))
            return adjustment;
    return NULL;
}

void step_add_writes(const CodeStep *step, RegisterSet *written)
{
    EACH (RegisterUse, write, step->effects.writes)
        add_register(written, write->reg);
}

static bool same_frame_address(const CodeStep *a, const CodeStep *b)
{
    return same_register(a->base, b->base) && a->distance == b->distance;
}

/* The frame names only one register at each step. Another is followed from step to step. */
bool *steps_anchored(Arena *arena, const Procedure *procedure, size_t first, Register reg,
                     int64_t distance)
{
    const CodeStep *steps = procedure->steps.items;
    bool *holds = NEW_ARRAY(arena, bool, procedure->steps.count);
    for (size_t i = first; i < procedure->steps.count; i++) {
        if (i == first)
            holds[i] = true;
        else if (same_register(steps[i].base, reg))
            holds[i] = steps[i].distance == distance;
        else if (step_falls_through(&steps[i - 1]) && step_moves(&steps[i - 1], reg))
            holds[i] = false;
        else if (step_falls_through(&steps[i - 1]) && same_frame_address(&steps[i], &steps[i - 1]))
            holds[i] = holds[i - 1];
        else
            holds[i] = same_frame_address(&steps[i], &steps[first]) ||
                       (step_falls_through(&steps[i - 1]) && holds[i - 1] &&
                        !step_is_frameless(procedure, &steps[i]));
    }
    return holds;
}

bool step_is_frameless(const Procedure *procedure, const CodeStep *step)
{
    return step->effects.flow == FLOW_RETURN ||
           (step->base.file && same_frame_address(step, procedure->steps.items));
}

static const char *name_of(const Procedure *procedure, Register reg)
{
    return procedure->abi->target.isa->register_name(reg);
}

bool check_late_saves(const Procedure *procedure, const RegisterSet *saved,
                      Diagnostics *diagnostics)
{
    const CodeStep *steps = procedure->steps.items;
    for (size_t i = 0; i + 1 < procedure->steps.count; i++) {
        EACH (RegisterUse, write, steps[i].effects.writes) {
            Register reg = write->reg;
            if (!step_falls_through(&steps[i]) || has_register(saved, reg) ||
                !has_register(&steps[i + 1].kept, reg))
                continue;
            return diagnose(diagnostics, steps[i].span,
                            CANNOT_UNWIND "this changes %s, which the prologue does not store on "
                                          "the stack; save it before any call or jump",
                            name_of(procedure, reg));
        }
    }
    return true;
}

bool refuse_moved_anchor(const Procedure *procedure, size_t index, Register anchor,
                         Diagnostics *diagnostics)
{
    const CodeStep *step = &procedure->steps.items[index];
    const char *name = name_of(procedure, anchor);
    if (!step_falls_through(step - 1) || !step_moves(step - 1, anchor))
        return diagnose(diagnostics, step->span,
                        CANNOT_UNWIND "%s is not here what the prologue made it, and this is no "
                                      "epilogue",
                        name);
    if (same_register(anchor, procedure->abi->target.stack_pointer))
        return diagnose(diagnostics, step[-1].span,
                        CANNOT_UNWIND "this moves %s after the prologue, and there is no frame "
                                      "pointer; make the room in the prologue, or set one there",
                        name);
    return diagnose(diagnostics, step[-1].span,
                    CANNOT_UNWIND "this changes the frame pointer %s outside an epilogue", name);
}
