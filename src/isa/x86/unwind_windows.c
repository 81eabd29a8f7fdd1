/* Win64 unwind data. The prologue is what builds the frame before the first call or jump. Epilogues
 * are not described: the unwinder knows one by its bytes, so only a few instructions can be in it.
 */
#include "isa/x86/unwind_windows.h"

#include "isa/x86/forms.h"

typedef enum Operation {
    PUSH_NONVOL = 0,
    ALLOC_LARGE = 1,
    ALLOC_SMALL = 2,
    SET_FPREG = 3,
    SAVE_NONVOL = 4, /* the next number is the same with a 32-bit offset */
    SAVE_XMM128 = 8, /* likewise */
    PUSH_MACHFRAME = 10,
} Operation;

enum {
    UNWIND_VERSION = 1,
    WORD = 8,
    XMM_SIZE = 16,
    SMALL_ALLOCATION = 128,
    FRAME_UNIT = 16,
    FARTHEST_FRAME_POINTER = 240,
    OPCODE_POP = 0x58,
    OPCODE_ADD_32 = 0x81,
    OPCODE_ADD_8 = 0x83,
    OPCODE_LEA = 0x8d,
    OPCODE_INDIRECT = 0xff,
    MODRM_RIP_JUMP = 0x25,
};

static const Register rsp = {X86_GENERAL, X86_SP, .size = WORD};

/* One thing that the prologue does. Depths are measured down from the stack pointer on entry. */
typedef struct UnwindAction {
    Operation operation; /* ALLOC_LARGE for any allocation */
    const CodeStep *step;
    Register reg;
    int64_t depth; /* of the slot, of the frame pointer, or of the stack pointer afterwards */
    int64_t size;  /* of an allocation */
} UnwindAction;

typedef struct Prologue {
    const Procedure *procedure;
    Diagnostics *diagnostics;
    Register pointer; /* the frame pointer that is tried, if any */
    bool has_pointer;
    int64_t pointer_depth;
    int64_t depth;
    RegisterSet saved;
    RegisterSet written;
    ARRAY(UnwindAction) actions;
    size_t step_count;
    /* Saves are measured up from a base, which the unwinder can find once this action is done. */
    size_t settling;
    int64_t base_depth;
    ARRAY(uint16_t) codes; /* last first */
} Prologue;

static uint8_t end_of(const CodeStep *step)
{
    return (uint8_t)(step->offset + step->size);
}

static void add_action(Prologue *prologue, UnwindAction action)
{
    PUSH(prologue->diagnostics->arena, &prologue->actions, action);
    prologue->step_count = (size_t)(action.step - prologue->procedure->steps.items) + 1;
    if (action.operation != ALLOC_LARGE)
        add_register(&prologue->saved, action.reg);
}

/* Whether this stores a caller's value that has not been stored yet. */
static bool is_save(const Prologue *prologue, const Spill *spill)
{
    const Abi *abi = prologue->procedure->abi;
    Register reg = spill->reg;
    bool is_whole = reg.file == X86_GENERAL ? reg.size == WORD && reg.number != X86_SP
                                            : reg.file == X86_VECTOR && reg.size >= XMM_SIZE;
    return !spill->is_load && is_whole && reg.number <= X86_R15 &&
           (abi->kind == ABI_INTERRUPT || has_register(&abi->target.preserved, reg)) &&
           !has_register(&prologue->saved, reg) && !has_register(&prologue->written, reg);
}

static bool read_stack_move(Prologue *prologue, const CodeStep *step)
{
    const Adjustment *move = step_adjustment(step, rsp, rsp);
    if (!move || move->addend >= 0 || move->addend % WORD || step_writes(step, prologue->pointer))
        return false;
    prologue->depth -= move->addend;
    UnwindAction action = {ALLOC_LARGE, step, .depth = prologue->depth, .size = -move->addend};
    if (step->spills.count && is_save(prologue, step->spills.items)) {
        action.operation = PUSH_NONVOL;
        action.reg = step->spills.items->reg;
    }
    add_action(prologue, action);
    return true;
}

static void read_saves(Prologue *prologue, const CodeStep *step)
{
    EACH (Spill, spill, step->spills) {
        bool is_pointed = prologue->has_pointer && same_register(spill->base, prologue->pointer);
        if (!is_save(prologue, spill) || !(is_pointed || same_register(spill->base, rsp)))
            continue;
        int64_t depth = (is_pointed ? prologue->pointer_depth : prologue->depth) - spill->offset;
        Operation operation = spill->reg.file == X86_VECTOR ? SAVE_XMM128 : SAVE_NONVOL;
        add_action(prologue, (UnwindAction){operation, step, spill->reg, .depth = depth});
    }
}

static void read_prologue(Prologue *prologue)
{
    EACH (CodeStep, step, prologue->procedure->steps) {
        if (!step_falls_through(step) || step->effects.flow == FLOW_CALL ||
            step->offset + step->size > UINT8_MAX)
            return;
        const Adjustment *setting = step_adjustment(step, prologue->pointer, rsp);
        if (step_writes(step, rsp)) {
            if (!read_stack_move(prologue, step))
                return;
        } else if (prologue->has_pointer && step_writes(step, prologue->pointer)) {
            return;
        } else if (setting && has_register(&prologue->saved, prologue->pointer)) {
            prologue->has_pointer = true;
            prologue->pointer_depth = prologue->depth - setting->addend;
            add_action(prologue, (UnwindAction){SET_FPREG, step, prologue->pointer,
                                                .depth = prologue->depth});
        } else {
            read_saves(prologue, step);
        }
        step_add_writes(step, &prologue->written);
    }
}

static bool is_store(const UnwindAction *action)
{
    return action->operation == SAVE_NONVOL || action->operation == SAVE_XMM128;
}

/* A frame pointer is declared only once every saved register is above the stack pointer, which may
 * be later than it is set: what lies below is found from a stack pointer that may have moved. */
static bool find_base(Prologue *prologue)
{
    int64_t needed = prologue->has_pointer ? prologue->pointer_depth : prologue->depth;
    EACH (UnwindAction, action, prologue->actions)
        if (prologue->has_pointer && (is_store(action) || action->operation == PUSH_NONVOL))
            needed = action->depth > needed ? action->depth : needed;
    for (size_t i = 0; i < prologue->actions.count; i++) {
        const UnwindAction *action = &prologue->actions.items[i];
        if (!is_store(action) &&
            (prologue->base_depth < needed || action->operation == SET_FPREG)) {
            prologue->settling = i;
            prologue->base_depth = action->depth;
        }
    }
    if (!prologue->has_pointer)
        return true;
    prologue->base_depth += (prologue->pointer_depth - prologue->base_depth) & (FRAME_UNIT - 1);
    int64_t offset = prologue->base_depth - prologue->pointer_depth;
    return (offset >= 0 && offset <= FARTHEST_FRAME_POINTER) ||
           diagnose(prologue->diagnostics, prologue->actions.items[prologue->settling].step->span,
                    CANNOT_UNWIND "the frame pointer must be 0 to %d bytes above the stack pointer "
                                  "when the registers are saved, and here it is %lld",
                    FARTHEST_FRAME_POINTER, (long long)offset);
}

/* `operand` follows in `slots` slots. */
static void add_code(Prologue *prologue, uint8_t at, unsigned operation, unsigned information,
                     unsigned slots, int64_t operand)
{
    Arena *arena = prologue->diagnostics->arena;
    while (slots--)
        PUSH(arena, &prologue->codes, (uint16_t)(operand >> 16 * slots));
    PUSH(arena, &prologue->codes, (uint16_t)(at | operation << 8 | information << 12));
}

static void add_allocation(Prologue *prologue, uint8_t at, int64_t size)
{
    if (size <= SMALL_ALLOCATION)
        add_code(prologue, at, ALLOC_SMALL, (unsigned)(size / WORD - 1), 0, 0);
    else if (size / WORD <= UINT16_MAX)
        add_code(prologue, at, ALLOC_LARGE, 0, 1, size / WORD);
    else
        add_code(prologue, at, ALLOC_LARGE, 1, 2, size);
}

/* A store that comes before the base is settled is declared at `last`, which settles it. */
static bool add_store(Prologue *prologue, const UnwindAction *store, const CodeStep *last)
{
    for (const CodeStep *step = store->step; step < last; step++)
        if (step_writes(step, store->reg))
            return diagnose(prologue->diagnostics, step->span,
                            CANNOT_UNWIND "this changes %s before the frame that holds it is "
                                          "complete",
                            x86_isa.register_name(store->reg));
    int64_t offset = prologue->base_depth - store->depth;
    int64_t unit = store->operation == SAVE_XMM128 ? XMM_SIZE : WORD;
    if (offset < 0)
        return diagnose(prologue->diagnostics, store->step->span,
                        CANNOT_UNWIND "this saves a register below the stack pointer");
    /* The long forms are not scaled, so they can give any offset. */
    if (offset % unit == 0 && offset / unit <= UINT16_MAX)
        add_code(prologue, end_of(last), store->operation, store->reg.number, 1, offset / unit);
    else
        add_code(prologue, end_of(last), store->operation + 1, store->reg.number, 2, offset);
    return true;
}

static bool settle(Prologue *prologue, const UnwindAction *action)
{
    uint8_t at = end_of(action->step);
    if (prologue->has_pointer) {
        /* The base is a whole number of units below the pointer, so perhaps below the stack. */
        if (prologue->base_depth > action->depth)
            add_allocation(prologue, at, prologue->base_depth - action->depth);
        add_code(prologue, at, SET_FPREG, 0, 0, 0);
    }
    for (const UnwindAction *early = prologue->actions.items; early < action; early++)
        if (is_store(early) && !add_store(prologue, early, action->step))
            return false;
    return true;
}

static bool add_codes(Prologue *prologue)
{
    const Procedure *procedure = prologue->procedure;
    if (procedure->abi->kind == ABI_INTERRUPT) {
        bool has_error_code = procedure->signature->parameters.count != 0;
        add_code(prologue, 0, PUSH_MACHFRAME, has_error_code, 0, 0);
    }
    for (size_t i = 0; i < prologue->actions.count; i++) {
        const UnwindAction *action = &prologue->actions.items[i];
        if (action->operation == PUSH_NONVOL)
            add_code(prologue, end_of(action->step), PUSH_NONVOL, action->reg.number, 0, 0);
        else if (action->operation == ALLOC_LARGE)
            add_allocation(prologue, end_of(action->step), action->size);
        else if (is_store(action) && i >= prologue->settling &&
                 !add_store(prologue, action, action->step))
            return false;
        if (i == prologue->settling && !settle(prologue, action))
            return false;
    }
    return prologue->codes.count <= UINT8_MAX ||
           diagnose(prologue->diagnostics, procedure->steps.items[prologue->step_count - 1].span,
                    CANNOT_UNWIND "the prologue has too many steps");
}

static const uint8_t *after_rex(const CodeStep *step)
{
    return step->bytes + ((step->bytes[0] & ~REX_BITS) == PREFIX_REX);
}

static bool is_wide(const CodeStep *step)
{
    return (step->bytes[0] & ~(REX_R | REX_X | REX_B)) == (PREFIX_REX | REX_W);
}

/* A return, or a jump that the unwinder takes for a tail call. */
static bool ends_epilogue(const CodeStep *step)
{
    const uint8_t *opcode = after_rex(step);
    if (step->effects.flow != FLOW_JUMP)
        return step->effects.flow == FLOW_RETURN;
    if (step->effects.target)
        return step->is_relocated;
    return opcode[0] == OPCODE_INDIRECT && (opcode[1] == MODRM_RIP_JUMP || is_wide(step));
}

static bool is_pop(const CodeStep *step)
{
    return (*after_rex(step) & ~7) == OPCODE_POP;
}

static bool frees_stack(const CodeStep *step)
{
    uint8_t opcode = *after_rex(step);
    return step_moves(step, rsp) &&
           (opcode == OPCODE_ADD_8 || opcode == OPCODE_ADD_32 || opcode == OPCODE_LEA);
}

/* Marks the pops and the exit of each epilogue. Before them the frame must still be whole. */
static bool *find_epilogues(Arena *arena, const Procedure *procedure)
{
    size_t count = procedure->steps.count;
    bool *is_epilogue = NEW_ARRAY(arena, bool, count + 1);
    for (size_t i = count; i--;) {
        const CodeStep *step = &procedure->steps.items[i];
        bool drops_error_code = procedure->abi->kind == ABI_INTERRUPT && frees_stack(step);
        is_epilogue[i] =
            ends_epilogue(step) || (is_epilogue[i + 1] && (is_pop(step) || drops_error_code));
    }
    return is_epilogue;
}

static bool is_like_leaf(const Prologue *prologue, const CodeStep *step)
{
    EACH (RegisterUse, write, step->effects.writes)
        if (has_register(&prologue->saved, write->reg))
            return false;
    return step_is_frameless(prologue->procedure, step);
}

/* Where the steps begin that have no frame, up to the end. They need no unwind data. */
static size_t find_leaf_tail(const Prologue *prologue)
{
    const Procedure *procedure = prologue->procedure;
    size_t start = procedure->steps.count;
    while (start && procedure->abi->kind != ABI_INTERRUPT &&
           is_like_leaf(prologue, &procedure->steps.items[start - 1]))
        start--;
    return start;
}

static bool refuse_step(const Prologue *prologue, size_t index, Register anchor)
{
    const CodeStep *step = &prologue->procedure->steps.items[index];
    const CodeStep *next = step;
    while (is_pop(next) && index + (size_t)(next - step) + 1 < prologue->procedure->steps.count)
        next++;
    const Adjustment *move = step_adjustment(step - 1, rsp, rsp);
    if (!move || move->addend < 0)
        return refuse_moved_anchor(prologue->procedure, index, anchor, prologue->diagnostics);
    if (next->effects.flow == FLOW_JUMP && !next->effects.target)
        return diagnose(prologue->diagnostics, next->span,
                        CANNOT_UNWIND "an indirect jump that ends an epilogue must be written "
                                      "'rex.w jmp'");
    return diagnose(prologue->diagnostics, next->span,
                    CANNOT_UNWIND "an epilogue may hold only one 'add rsp' or 'lea rsp', then "
                                  "pops, then 'ret' or a jump out of the function");
}

/* Also finds how much of the function the data covers. */
static bool check_body(const Prologue *prologue, uint64_t *length)
{
    const Procedure *procedure = prologue->procedure;
    const CodeStep *steps = procedure->steps.items;
    Arena *arena = prologue->diagnostics->arena;
    Register anchor = prologue->has_pointer ? prologue->pointer : rsp;
    int64_t depth = prologue->has_pointer ? prologue->pointer_depth : prologue->depth;
    const bool *is_anchored =
        steps_anchored(arena, procedure, prologue->step_count, anchor, steps->distance + depth);
    const bool *is_epilogue = find_epilogues(arena, procedure);
    /* A return address must lie inside the function. */
    *length = procedure->size + (steps[procedure->steps.count - 1].effects.flow == FLOW_CALL);
    for (size_t i = prologue->step_count; i < procedure->steps.count; i++) {
        bool is_jump = steps[i].effects.flow == FLOW_JUMP && !steps[i].effects.target;
        if (is_jump && is_epilogue[i] && !step_is_frameless(procedure, &steps[i]))
            return diagnose(prologue->diagnostics, steps[i].span,
                            CANNOT_UNWIND "a jump in this form is taken for the end of an "
                                          "epilogue, and the frame is still there");
        if (is_anchored[i] || is_epilogue[i] || steps[i].effects.flow == FLOW_STOP)
            continue;
        if (i < find_leaf_tail(prologue))
            return refuse_step(prologue, i, anchor);
        *length = steps[i].offset;
        break;
    }
    return check_late_saves(procedure, &prologue->saved, prologue->diagnostics);
}

static void write_record(const Prologue *prologue, WindowsUnwind *unwind)
{
    Arena *arena = prologue->diagnostics->arena;
    const CodeStep *steps = prologue->procedure->steps.items;
    size_t count = prologue->codes.count;
    int64_t frame = prologue->pointer.number | (prologue->base_depth - prologue->pointer_depth);
    PUSH(arena, &unwind->record, UNWIND_VERSION);
    PUSH(arena, &unwind->record,
         prologue->step_count ? end_of(&steps[prologue->step_count - 1]) : 0);
    PUSH(arena, &unwind->record, (uint8_t)count);
    PUSH(arena, &unwind->record, prologue->has_pointer ? (uint8_t)frame : 0);
    for (size_t i = 0; i < count + count % 2; i++) {
        uint16_t code = i < count ? prologue->codes.items[count - 1 - i] : 0;
        PUSH(arena, &unwind->record, (uint8_t)code);
        PUSH(arena, &unwind->record, (uint8_t)(code >> 8));
    }
}

static bool describe(const Procedure *procedure, Register pointer, WindowsUnwind *unwind,
                     Diagnostics *diagnostics)
{
    Prologue prologue = {procedure, diagnostics, .pointer = pointer};
    *unwind = (WindowsUnwind){.lists_end = true};
    read_prologue(&prologue);
    if (!find_base(&prologue) || !add_codes(&prologue) || !check_body(&prologue, &unwind->length))
        return false;
    if (prologue.codes.count)
        write_record(&prologue, unwind);
    return true;
}

/* Whether a register that points into the stack is a frame pointer shows only in whether the data
 * then comes out right, so each is tried. The complaint is that of the usual choice. */
bool x86_unwind_windows(const Procedure *procedure, WindowsUnwind *unwind, Diagnostics *diagnostics)
{
    const Target *target = &procedure->abi->target;
    Diagnostics usual = {.arena = diagnostics->arena};
    Diagnostics others = usual;
    if (describe(procedure, target->frame_pointer, unwind, &usual) ||
        describe(procedure, (Register){0}, unwind, &others))
        return true;
    EACH_BIT (number, target->preserved.numbers[X86_GENERAL] & ~BIT(X86_SP) & ~BIT(X86_AX))
        if (describe(procedure, (Register){X86_GENERAL, (uint8_t)number, .size = WORD}, unwind,
                     &others))
            return true;
    APPEND(diagnostics->arena, &diagnostics->list, usual.list);
    return false;
}
