/* Finds the direction and the width of each operand, from what is written to it and what is live
 * on entry. */
#include "contract/operand_needs.h"

typedef struct OperandSurvey {
    Block *block;
    Analysis analysis;
    OperandNeeds *needs;
    bool *reaches_goto; /* by step */
} OperandSurvey;

static void trace_gotos(OperandSurvey *survey)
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

static unsigned operand_cell(OperandSurvey *survey, const BlockOperand *operand)
{
    return machine_register_cell(&survey->analysis.machine,
                                 block_operand_register(survey->block, operand, 0), 0);
}

static void survey_stores(OperandSurvey *survey)
{
    const Analysis *analysis = &survey->analysis;
    EACH (const uint32_t, index, analysis->graph.order) {
        for (size_t i = 0; i < analysis->graph.steps.items[*index].effects.memory.count; i++) {
            const Access *access = &analysis->facts[*index].accesses[i];
            if (access->use->writes && access->operand &&
                operand_is(access->operand, CHOICE_MEMORY))
                survey->needs[access->operand - survey->block->operands.items].is_written = true;
        }
    }
}

static void survey_writes(OperandSurvey *survey, BlockOperand *operand, OperandNeeds *needs)
{
    Analysis *analysis = &survey->analysis;
    unsigned cell = operand_cell(survey, operand);
    Lanes written = 0;
    bool has_own_write = false;
    EACH (const uint32_t, index, analysis->graph.order) {
        Lanes lanes = written_by(analysis, *index, cell);
        written |= lanes;
        has_own_write |= lanes && !analysis->graph.steps.items[*index].calls_out;
        needs->is_written_before_goto |= lanes && survey->reaches_goto[*index];
    }
    needs->is_written = written != 0;
    needs->is_callees = written && !has_own_write;
    operand->skips_goto = !needs->is_written_before_goto;
    unsigned size = count_bits(written);
    if (operand->is_output && !operand->is_pinned && written == low_bits(size) &&
        size < operand->placement.choice.width)
        needs->written_size = (uint8_t)size;
}

static Lanes entry_lanes(OperandSurvey *survey, const BlockOperand *operand)
{
    return live_before(&survey->analysis.needed, STEP_ENTRY, operand_cell(survey, operand));
}

/* A narrow floating value is boxed by the compiler, and that is no part of it. */
static uint8_t entry_size(OperandSurvey *survey, const BlockOperand *operand)
{
    const Analysis *analysis = &survey->analysis;
    bool is_general = operand->placement.choice.file == survey->block->target->stack_pointer.file;
    return (uint8_t)bit_length(live_before(is_general ? &analysis->needed : &analysis->essential,
                                           STEP_ENTRY, operand_cell(survey, operand)));
}

/* An output of which only the first bytes are written is that narrow, if it needs no old ones. */
static void narrow_outputs(OperandSurvey *survey)
{
    Block *block = survey->block;
    uint8_t *widths = NEW_ARRAY(block->sources->arena, uint8_t, block->operands.count);
    for (size_t i = 0; i < block->operands.count; i++) {
        Choice *choice = &block->operands.items[i].placement.choice;
        widths[i] = choice->width;
        if (survey->needs[i].written_size)
            choice->width = survey->needs[i].written_size;
    }
    compute_liveness(&survey->analysis);
    bool has_widened = false;
    for (size_t i = 0; i < block->operands.count; i++) {
        OperandNeeds *needs = &survey->needs[i];
        if (!needs->written_size || !entry_lanes(survey, &block->operands.items[i]))
            continue;
        needs->written_size = 0;
        block->operands.items[i].placement.choice.width = widths[i];
        has_widened = true;
    }
    if (has_widened)
        compute_liveness(&survey->analysis);
}

static bool needs_old_memory(OperandSurvey *survey, const BlockOperand *operand)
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
static void measure_entries(OperandSurvey *survey)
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
                survey->needs[i].entry_size[rank] = entry_size(survey, &block->operands.items[i]);
    }
    for (size_t i = 0; i < block->operands.count; i++)
        block->operands.items[i] = whole[i];
}

static void survey_operands(OperandSurvey *survey)
{
    Block *block = survey->block;
    OperandNeeds *needs = survey->needs;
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

OperandNeeds *find_operand_needs(Block *block, Needs *needs, Diagnostics *diagnostics)
{
    Arena scratch = arena_within(block->sources->arena);
    OperandSurvey survey = {.block = block};
    if (find_needs(&scratch, block, &survey.analysis, needs, diagnostics)) {
        survey.needs = NEW_ARRAY(block->sources->arena, OperandNeeds, block->operands.count + 1);
        trace_gotos(&survey);
        survey_stores(&survey);
        survey_operands(&survey);
    }
    arena_free(&scratch);
    return survey.needs;
}
