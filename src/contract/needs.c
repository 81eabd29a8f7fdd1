/* Reads a contract off the analysis. Where the rules give a statement the benefit of the doubt,
 * this does the opposite: whatever may happen is declared. */
#include "contract/needs.h"

enum {
    ORDERING_TRAITS = TRAIT_FENCE | TRAIT_MASKS_INTERRUPTS | TRAIT_SIDE_EFFECT |
                      TRAIT_ORDERS_MEMORY | TRAIT_SWITCHES_BANK,
    IMPURE_TRAITS = ORDERING_TRAITS | TRAIT_VARYING | TRAIT_MAY_TRAP | TRAIT_FLOAT_ENVIRONMENT |
                    TRAIT_PRIVILEGED | TRAIT_PER_PROCESSOR,
};

static const Step *step_of(const Analysis *analysis, uint32_t index)
{
    return &analysis->graph.steps.items[index];
}

static bool makes_call(const Step *step)
{
    return step->calls_out && step->effects.flow == FLOW_CALL;
}

static bool stays_in_operand(const Access *access)
{
    const BlockOperand *operand = access->operand;
    return operand && operand_is(operand, CHOICE_MEMORY) && access->is_exact && !access->offset &&
           access->size && access->size <= operand->value.type.size;
}

static void note_access(const Access *access, Needs *needs)
{
    bool is_own = is_in_own_stack(access);
    needs->is_volatile = true;
    needs->uses_stack |= is_own && access->use->writes && !access->is_unchanged;
    needs->is_barrier |= access->is_unchanged || !(is_own || stays_in_operand(access));
    needs->touches_memory |= !is_own;
    needs->writes_memory |= !is_own && access->use->writes;
    needs->looks_into_frame |= is_in_frame(access);
}

static void note_registers(const Target *target, const Effects *effects, Needs *needs)
{
    EACH (const RegisterUse, read, effects->reads) {
        needs->is_volatile |= is_ambient(target, read->reg);
        needs->reads_stack_pointer |= same_register(read->reg, target->stack_pointer);
    }
    EACH (const RegisterUse, write, effects->writes) {
        RegisterRole role = register_role(target, write->reg);
        needs->writes_flags |= role == ROLE_FLAGS;
        needs->is_ordering |= role == ROLE_SYSTEM;
        needs->changes_status |= role == ROLE_SYSTEM;
        needs->uses_stack |= same_register(write->reg, target->stack_pointer);
    }
}

static void note_call(Analysis *analysis, uint32_t index, Needs *needs)
{
    Provenance position = state_stack_position(&analysis->machine, &analysis->facts[index].before);
    needs->uses_stack = true;
    /* Whoever rounds the stack pointer has aligned it. */
    if (!position.is_exact)
        return;
    if (!needs->has_call)
        needs->call_depth = -position.offset;
    else if ((needs->call_depth + position.offset) % WIDEST_STACK_ALIGNMENT)
        needs->odd_call = step_of(analysis, index)->fetched.span;
    needs->has_call = true;
}

static void note_step(Analysis *analysis, uint32_t index, Needs *needs)
{
    const Step *step = step_of(analysis, index);
    const Effects *effects = &step->effects;
    bool leaves = step->calls_out || step->escapes;
    if (step->escapes && effects->flow == FLOW_RETURN && !effects->traits && !needs->uses_stack)
        needs->plain_return = step->fetched.span;
    needs->is_ordering |= leaves || effects->traits & ORDERING_TRAITS;
    needs->changes_status |= leaves || effects->traits & TRAIT_FLOAT_ENVIRONMENT;
    needs->is_volatile |= effects->traits & IMPURE_TRAITS || effects->flow == FLOW_STOP;
    if (makes_call(step))
        note_call(analysis, index, needs);
    for (size_t i = 0; i < effects->memory.count; i++)
        note_access(&analysis->facts[index].accesses[i], needs);
    note_registers(analysis->block->target, effects, needs);
}

static bool names_register(const Step *step, Register reg)
{
    EACH (const RegisterUse, write, step->effects.writes)
        if (write->reg.at && same_register(write->reg, reg))
            return true;
    return false;
}

static WrittenRegister find_writes(Analysis *analysis, unsigned cell)
{
    WrittenRegister written = {.reg = analysis->machine.cells.items[cell].reg};
    EACH (const uint32_t, index, analysis->graph.order) {
        Lanes lanes = written_by(analysis, *index, cell);
        written.lanes |= lanes;
        written.is_named |= lanes && names_register(step_of(analysis, *index), written.reg);
    }
    written.is_changed = changed_at_exit(analysis, cell);
    return written;
}

/* A compiler must leave a stack of registers empty before anything is pushed on it, and a callee
 * counts on finding it so. */
static bool takes_register_stack(const Analysis *analysis)
{
    const Target *target = analysis->block->target;
    EACH (const uint32_t, index, analysis->graph.order) {
        const Step *step = step_of(analysis, *index);
        if (makes_call(step) || step->effects.pushes || step->effects.traits & TRAIT_EMPTIES_STACK)
            return true;
        EACH (const RegisterUse, write, step->effects.writes)
            if (is_stack_file(target, write->reg.file) ||
                write->reg.file == target->isa->compilers->stack_overlay)
                return true;
    }
    return false;
}

static void list_registers(Analysis *analysis, Needs *needs)
{
    Arena *arena = analysis->block->sources->arena;
    const Target *target = analysis->block->target;
    const Machine *machine = &analysis->machine;
    for (unsigned cell = 0; cell < machine->cells.count; cell++) {
        Register reg = machine->cells.items[cell].reg;
        if (reg.symbol || cell == machine->stack_pointer ||
            register_role(target, reg) != ROLE_VALUE)
            continue;
        WrittenRegister written = find_writes(analysis, cell);
        if (written.lanes)
            PUSH(arena, &needs->registers, written);
    }
    for (uint8_t file = 1; file < target->isa->file_count; file++) {
        const RegisterFile *stack = &target->isa->files[file];
        if (!is_stack_file(target, file) || !takes_register_stack(analysis))
            continue;
        for (uint8_t number = 0; number < stack->count; number++)
            PUSH(arena, &needs->registers,
                 (WrittenRegister){
                     {file, .number = number}, low_bits(stack->lanes), .is_changed = true});
    }
}

static const char unknown_bytes[] =
    "this constant is run as an instruction, and only the compiler knows its value";

static bool check_known_bytes(const Analysis *analysis, Diagnostics *diagnostics)
{
    const Block *block = analysis->block;
    EACH (const Item, item, block->assembly.sections.items[0].items) {
        if (item->kind != ITEM_DATA || !block_operand_in(block, item->span, CHOICE_CONSTANT))
            continue;
        EACH (const uint32_t, index, analysis->graph.order) {
            const Step *step = step_of(analysis, *index);
            if (!step->place.section && step->place.offset < item->offset + item->size &&
                item->offset < step->place.offset + step->fetched.size)
                return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, item->span, unknown_bytes);
        }
    }
    return true;
}

bool read_needs(Analysis *analysis, Needs *needs, Diagnostics *diagnostics)
{
    *needs = (Needs){0};
    if (!check_known_bytes(analysis, diagnostics))
        return false;
    EACH (const uint32_t, index, analysis->graph.order)
        note_step(analysis, *index, needs);
    needs->is_barrier |= needs->is_ordering;
    needs->falls_through = is_reached(analysis, STEP_FALL_THROUGH);
    needs->is_volatile |= needs->is_barrier || analysis->block->goto_count || has_loop(analysis);
    list_registers(analysis, needs);
    return true;
}

bool find_needs(Arena *arena, const Block *block, Analysis *analysis, Needs *needs,
                Diagnostics *diagnostics)
{
    if (analyse(arena, block, analysis, diagnostics))
        return read_needs(analysis, needs, diagnostics);
    /* What a witness decodes as says nothing about the constant that it stands for. */
    Diagnostic *obstacle = &diagnostics->list.items[diagnostics->list.count - 1];
    if (block_operand_in(block, obstacle->span, CHOICE_CONSTANT))
        obstacle->message = unknown_bytes;
    return false;
}
