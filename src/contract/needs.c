/* Reads a contract off the analysis. Where the rules give a statement the benefit of the doubt,
 * this does the opposite: whatever may happen is declared. */
#include "contract/needs.h"

#include "block/analysis.h"

enum {
    CALL_ALIGNMENT = 16, /* a multiple of every convention's */
    ORDERING_TRAITS = TRAIT_FENCE | TRAIT_MASKS_INTERRUPTS | TRAIT_SIDE_EFFECT |
                      TRAIT_ORDERS_MEMORY | TRAIT_SWITCHES_BANK,
    IMPURE_TRAITS = ORDERING_TRAITS | TRAIT_VARYING | TRAIT_MAY_TRAP | TRAIT_FLOAT_ENVIRONMENT |
                    TRAIT_PRIVILEGED,
};

typedef struct Survey {
    Block *block;
    Analysis analysis;
    Needs *needs;
    bool *reaches_goto; /* by step */
} Survey;

static const Step *step_of(const Survey *survey, uint32_t index)
{
    return &survey->analysis.graph.steps.items[index];
}

static bool stays_in_operand(const Access *access)
{
    const BlockOperand *operand = access->operand;
    return operand && operand_is(operand, CHOICE_MEMORY) && access->is_exact && !access->offset &&
           access->size && access->size <= operand->value.type.size;
}

static void survey_memory(Survey *survey, uint32_t index)
{
    Needs *needs = survey->needs;
    for (size_t i = 0; i < step_of(survey, index)->effects.memory.count; i++) {
        const Access *access = &survey->analysis.facts[index].accesses[i];
        bool is_own_stack = access->region == REGION_STACK && access->offset < 0;
        needs->is_volatile = true;
        needs->uses_stack |= is_own_stack && access->use->writes && !access->is_unchanged;
        needs->is_barrier |= access->is_unchanged || !(is_own_stack || stays_in_operand(access));
        if (access->use->writes && access->operand && operand_is(access->operand, CHOICE_MEMORY))
            needs->operands[access->operand - survey->block->operands.items].is_written = true;
    }
}

static void survey_registers(Survey *survey, const Effects *effects)
{
    const Target *target = survey->block->target;
    Needs *needs = survey->needs;
    EACH (const RegisterUse, read, effects->reads)
        needs->is_volatile |= is_ambient(target, read->reg);
    EACH (const RegisterUse, write, effects->writes) {
        RegisterRole role = register_role(target, write->reg);
        needs->writes_flags |= role == ROLE_FLAGS;
        needs->is_ordering |= role == ROLE_SYSTEM;
        needs->uses_stack |= same_register(write->reg, target->stack_pointer);
    }
}

static void survey_call(Survey *survey, uint32_t index)
{
    Needs *needs = survey->needs;
    Provenance position =
        state_stack_position(&survey->analysis.machine, &survey->analysis.facts[index].before);
    needs->uses_stack = true;
    /* Whoever rounds the stack pointer has aligned it. */
    if (!position.is_exact)
        return;
    if (!needs->has_call)
        needs->call_depth = -position.offset;
    else if ((needs->call_depth + position.offset) % CALL_ALIGNMENT)
        needs->odd_call = step_of(survey, index)->fetched.span;
    needs->has_call = true;
}

static void survey_step(Survey *survey, uint32_t index)
{
    const Step *step = step_of(survey, index);
    const Effects *effects = &step->effects;
    Needs *needs = survey->needs;
    if (step->escapes && effects->flow == FLOW_RETURN && !effects->traits && !needs->uses_stack)
        needs->plain_return = step->fetched.span;
    needs->is_ordering |= step->calls_out || step->escapes || effects->traits & ORDERING_TRAITS;
    needs->is_volatile |= effects->traits & IMPURE_TRAITS || effects->flow == FLOW_STOP;
    if (step->calls_out && effects->flow == FLOW_CALL)
        survey_call(survey, index);
    survey_memory(survey, index);
    survey_registers(survey, effects);
}

static bool names_register(const Step *step, Register reg)
{
    EACH (const RegisterUse, write, step->effects.writes)
        if (write->reg.at && same_register(write->reg, reg))
            return true;
    return false;
}

typedef struct Writes {
    Lanes lanes;
    Lanes own; /* by the block's own instructions */
    bool is_named;
    bool precedes_goto;
} Writes;

static Writes find_writes(Survey *survey, unsigned cell)
{
    Writes writes = {0};
    EACH (const uint32_t, index, survey->analysis.graph.order) {
        const Step *step = step_of(survey, *index);
        Lanes lanes = written_by(&survey->analysis, *index, cell);
        writes.lanes |= lanes;
        writes.own |= step->calls_out ? 0 : lanes;
        writes.precedes_goto |= lanes && survey->reaches_goto[*index];
        writes.is_named |=
            lanes && names_register(step, survey->analysis.machine.cells.items[cell].reg);
    }
    return writes;
}

static Lanes changed_at(const Survey *survey, uint32_t exit, unsigned cell)
{
    const Analysis *analysis = &survey->analysis;
    return state_changed_lanes(&analysis->machine, &analysis->facts[exit].before, cell);
}

static void list_registers(Survey *survey)
{
    const Target *target = survey->block->target;
    Machine *machine = &survey->analysis.machine;
    for (unsigned cell = 0; cell < machine->cells.count; cell++) {
        Register reg = machine->cells.items[cell].reg;
        RegisterRole role = register_role(target, reg);
        if (reg.symbol || cell == machine->stack_pointer ||
            (role != ROLE_VALUE && role != ROLE_STACK))
            continue;
        Writes writes = find_writes(survey, cell);
        bool is_changed =
            changed_at(survey, STEP_FALL_THROUGH, cell) || changed_at(survey, STEP_GOTO, cell);
        if (writes.lanes)
            PUSH(survey->block->sources->arena, &survey->needs->registers,
                 (WrittenRegister){reg, writes.lanes, is_changed, writes.is_named});
    }
}

static unsigned operand_cell(Survey *survey, const BlockOperand *operand)
{
    return machine_register_cell(&survey->analysis.machine,
                                 block_operand_register(survey->block, operand, 0), 0);
}

static void survey_writes(Survey *survey, BlockOperand *operand, OperandNeeds *needs)
{
    unsigned cell = operand_cell(survey, operand);
    Writes writes = find_writes(survey, cell);
    needs->is_written = writes.lanes != 0;
    needs->is_callees = writes.lanes && !writes.own;
    needs->is_written_before_goto = writes.precedes_goto;
    operand->skips_goto = !writes.precedes_goto;
    unsigned size = count_bits(writes.lanes);
    if (operand_is(operand, CHOICE_REGISTER) && operand->is_output && !operand->is_pinned &&
        writes.lanes == low_bits(size) && size < operand->placement.choice.width)
        needs->written_size = (uint8_t)size;
}

static Lanes entry_lanes(Survey *survey, const BlockOperand *operand)
{
    return live_before(&survey->analysis.needed, STEP_ENTRY, operand_cell(survey, operand));
}

/* A narrow floating value is boxed by the compiler, and that is no part of it. */
static uint8_t entry_size(Survey *survey, const BlockOperand *operand)
{
    const Analysis *analysis = &survey->analysis;
    bool is_general = operand->placement.choice.file == survey->block->target->stack_pointer.file;
    return (uint8_t)bit_length(live_before(is_general ? &analysis->needed : &analysis->essential,
                                           STEP_ENTRY, operand_cell(survey, operand)));
}

/* An output of which only the first bytes are written is that narrow, if it needs no old ones. */
static void narrow_outputs(Survey *survey)
{
    Block *block = survey->block;
    uint8_t *widths = NEW_ARRAY(block->sources->arena, uint8_t, block->operands.count);
    for (size_t i = 0; i < block->operands.count; i++) {
        Choice *choice = &block->operands.items[i].placement.choice;
        widths[i] = choice->width;
        if (survey->needs->operands[i].written_size)
            choice->width = survey->needs->operands[i].written_size;
    }
    compute_liveness(&survey->analysis);
    bool has_widened = false;
    for (size_t i = 0; i < block->operands.count; i++) {
        OperandNeeds *needs = &survey->needs->operands[i];
        if (!needs->written_size || !entry_lanes(survey, &block->operands.items[i]))
            continue;
        needs->written_size = 0;
        block->operands.items[i].placement.choice.width = widths[i];
        has_widened = true;
    }
    if (has_widened)
        compute_liveness(&survey->analysis);
}

static bool needs_old_memory(Survey *survey, const BlockOperand *operand)
{
    Run runs[2];
    if (operand->value.type.size > MAX_LANES ||
        !followed_output(&survey->analysis, operand, 0, runs))
        return true;
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (live_before(&survey->analysis.needed, STEP_ENTRY, runs[i].cell) & runs[i].lanes)
            return true;
    return false;
}

/* From the widest outputs down, so that liveness is found again only when one is cut. */
static void measure_entries(Survey *survey)
{
    Block *block = survey->block;
    BlockOperand *whole = arena_copy(block->sources->arena, block->operands.items,
                                     block->operands.count, sizeof *whole);
    for (unsigned rank = OUTPUT_RANKS; rank--;) {
        bool is_cut = false;
        EACH (BlockOperand, operand, block->operands) {
            Choice *choice = &operand->placement.choice;
            if (operand->is_output && !operand->value.is_discarded &&
                choice->kind == CHOICE_REGISTER && choice->width > NARROWEST_OUTPUT << rank) {
                choice->width = (uint8_t)(NARROWEST_OUTPUT << rank);
                is_cut = true;
            }
        }
        if (is_cut)
            compute_liveness(&survey->analysis);
        for (size_t i = 0; i < block->operands.count; i++)
            if (operand_is(&whole[i], CHOICE_REGISTER))
                survey->needs->operands[i].entry_size[rank] =
                    entry_size(survey, &block->operands.items[i]);
    }
    for (size_t i = 0; i < block->operands.count; i++)
        block->operands.items[i] = whole[i];
}

static void survey_operands(Survey *survey)
{
    Block *block = survey->block;
    OperandNeeds *needs = survey->needs->operands;
    for (size_t i = 0; i < block->operands.count; i++)
        if (operand_is(&block->operands.items[i], CHOICE_REGISTER))
            survey_writes(survey, &block->operands.items[i], &needs[i]);
    narrow_outputs(survey);
    for (size_t i = 0; i < block->operands.count; i++) {
        const BlockOperand *operand = &block->operands.items[i];
        if (operand_is(operand, CHOICE_MEMORY))
            needs[i].needs_old_value = needs_old_memory(survey, operand);
        if (!operand_is(operand, CHOICE_REGISTER))
            continue;
        needs[i].needs_old_value = entry_lanes(survey, operand) & block_operand_lanes(operand);
        needs[i].may_be_unset =
            !live_before(&survey->analysis.essential, STEP_ENTRY, operand_cell(survey, operand));
    }
    measure_entries(survey);
}

static const char unknown_bytes[] =
    "this constant is run as an instruction, and only the compiler knows its value";

static bool check_known_bytes(const Survey *survey, Diagnostics *diagnostics)
{
    const Block *block = survey->block;
    EACH (const Item, item, block->assembly.sections.items[0].items) {
        if (item->kind != ITEM_DATA || !block_operand_in(block, item->span, CHOICE_CONSTANT))
            continue;
        EACH (const uint32_t, index, survey->analysis.graph.order) {
            const Step *step = step_of(survey, *index);
            if (!step->place.section && step->place.offset < item->offset + item->size &&
                item->offset < step->place.offset + step->fetched.size)
                return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, item->span, unknown_bytes);
        }
    }
    return true;
}

/* What a witness decodes as says nothing about the constant that it stands for. */
static bool analyse_known(Arena *scratch, Survey *survey, Diagnostics *diagnostics)
{
    if (analyse(scratch, survey->block, &survey->analysis, diagnostics))
        return check_known_bytes(survey, diagnostics);
    Diagnostic *obstacle = &diagnostics->list.items[diagnostics->list.count - 1];
    if (block_operand_in(survey->block, obstacle->span, CHOICE_CONSTANT))
        obstacle->message = unknown_bytes;
    return false;
}

static void trace_gotos(Survey *survey)
{
    const Graph *graph = &survey->analysis.graph;
    bool *reaches = NEW_ARRAY(survey->block->sources->arena, bool, graph->steps.count);
    survey->reaches_goto = reaches;
    reaches[STEP_GOTO] = true;
    for (bool grows = survey->block->goto_count; grows;) {
        grows = false;
        for (size_t i = graph->order.count; i--;) {
            uint32_t index = graph->order.items[i];
            EACH (const Edge, edge, graph->steps.items[index].edges) {
                grows |= reaches[edge->to] && !reaches[index];
                reaches[index] |= reaches[edge->to];
            }
        }
    }
}

static bool survey_block(Arena *scratch, Block *block, Needs *needs, Diagnostics *diagnostics)
{
    *needs =
        (Needs){.operands = NEW_ARRAY(block->sources->arena, OperandNeeds, block->operands.count)};
    Survey survey = {.block = block, .needs = needs};
    if (!analyse_known(scratch, &survey, diagnostics))
        return false;
    EACH (const uint32_t, index, survey.analysis.graph.order)
        survey_step(&survey, *index);
    needs->is_barrier |= needs->is_ordering;
    needs->falls_through = is_reached(&survey.analysis, STEP_FALL_THROUGH);
    needs->is_volatile |= needs->is_barrier || block->goto_count || has_loop(&survey.analysis);
    trace_gotos(&survey);
    list_registers(&survey);
    survey_operands(&survey);
    return true;
}

bool find_needs(Block *block, Needs *needs, Diagnostics *diagnostics)
{
    Arena scratch = arena_within(block->sources->arena);
    bool is_analysed = survey_block(&scratch, block, needs, diagnostics);
    arena_free(&scratch);
    return is_analysed;
}
