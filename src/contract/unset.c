/* unset-output, unset-register and operand-width: whatever is essential on entry must be something
 * that the contract hands over. */
#include "contract/rules.h"

uint32_t first_use_after(const Checker *checker, uint32_t start, unsigned cell, Lanes lanes)
{
    const Analysis *analysis = &checker->analysis;
    Lanes *intact = NEW_ARRAY(checker->arena, Lanes, analysis->graph.steps.count);
    EACH (const Edge, edge, step_at(checker, start)->edges)
        intact[edge->to] = lanes;
    for (bool spreads = true; spreads;) {
        spreads = false;
        EACH_STEP (step, checker) {
            Lanes live = intact[*step] & live_before(&analysis->essential, *step, cell);
            if (live & used_by(&analysis->essential, *step, cell))
                return *step;
            EACH (const Edge, edge, step_at(checker, *step)->edges) {
                spreads |= (live & ~intact[edge->to]) != 0;
                intact[edge->to] |= live;
            }
        }
    }
    return STEP_FALL_THROUGH;
}

static uint32_t first_use(const Checker *checker, unsigned cell, Lanes lanes)
{
    return first_use_after(checker, STEP_ENTRY, cell, lanes);
}

static bool is_ever_written(Checker *checker, Run run)
{
    const Analysis *analysis = &checker->analysis;
    return state_changed_lanes(&analysis->machine, &analysis->facts[STEP_FALL_THROUGH].before,
                               run.cell) &
           run.lanes;
}

/* `run` is the whole of the output in one cell, and `unset` the part that is not written. */
static void report_output(Checker *checker, const BlockOperand *output, Run run, Lanes unset)
{
    uint32_t step = first_use(checker, run.cell, unset);
    const char *label = output->label;
    bool is_used = step_at(checker, step)->fetched.instruction;
    bool is_partial = !is_used && unset != run.lanes;
    Finding *finding;
    if (is_used)
        finding = report(checker, RULE_UNSET_OUTPUT, step, output,
                         "%s uses the old value of %s, which is only an output",
                         step_name(checker, step), label);
    else if (operand_is(output, CHOICE_MEMORY) && output->value.type.size > count_bits(run.lanes))
        finding = report(checker, RULE_UNSET_OUTPUT, step, output,
                         "part of output %s may be left unwritten", label);
    else if (is_partial && !operand_is(output, CHOICE_FLAGS))
        finding = report(checker, RULE_UNSET_OUTPUT, step, output,
                         "%u of the %u bytes of output %s may be left unwritten", count_bits(unset),
                         count_bits(run.lanes), label);
    else
        finding =
            report(checker, RULE_UNSET_OUTPUT, step, output, "output %s %s", label,
                   is_ever_written(checker, run) ? "may be left unwritten" : "is never written");
    finding->consequence = "\"=\" tells the compiler to discard what the variable held";
    finding->fix =
        format_text(checker->arena, "write all of %s first, or change \"=\" to \"+\"", label);
    if (!operand_is(output, CHOICE_FLAGS))
        finding->remedy.kind =
            is_partial && operand_is(output, CHOICE_REGISTER) ? REMEDY_ZEROS : REMEDY_OLD_VALUE;
}

/* A value that meets one from memory must be extended as the load does it, not as its type does. */
static bool is_extended_by_type(const Checker *checker, uint32_t user, Register reg)
{
    EACH (const MemoryUse, use, step_at(checker, user)->effects.memory)
        if (same_register(use->address.base, reg) || same_register(use->address.index, reg))
            return true;
    EACH_STEP (step, checker)
        EACH (const MemoryUse, use, step_at(checker, *step)->effects.memory)
            if (use->reads && !use->is_anywhere)
                return false;
    return true;
}

static void report_width(Checker *checker, const BlockOperand *input, unsigned cell, Lanes beyond)
{
    uint32_t step = first_use(checker, cell, beyond);
    unsigned width = input->placement.choice.width;
    Finding *finding = report(checker, RULE_OPERAND_WIDTH, step, input,
                              "%s depends on %u bits of %s, whose type has %u",
                              step == STEP_FALL_THROUGH ? "an output" : step_name(checker, step),
                              8 * bit_length(beyond), input->label, 8 * width);
    finding->consequence = "the rest of its register may hold anything";
    finding->fix = format_text(checker->arena, "cast %s to a wider type", input->label);
    finding->remedy.size = bit_length(beyond);
    if (is_extended_by_type(checker, step, cell_at(checker, cell)->reg))
        finding->remedy.kind = REMEDY_WIDEN;
}

static void report_register(Checker *checker, uint32_t step, const char *name, bool is_assumption)
{
    Finding *finding = report(checker, RULE_UNSET_REGISTER, step, NULL,
                              "%s %s %s, which nothing has set", step_name(checker, step),
                              is_assumption ? "is only assumed not to use" : "uses", name);
    finding->is_assumption = is_assumption;
    finding->subject = name;
    finding->consequence = "registers and flags do not keep their values between statements";
    finding->fix =
        format_text(checker->arena, "set %s in this statement, or pass it as an input", name);
}

Lanes given_lanes(const Checker *checker, const Cell *cell)
{
    const Target *target = checker->target;
    if (is_ambient(target, cell->reg))
        return UINT64_MAX;
    /* A compiler that never touches a register leaves it for the program to carry values in. */
    RegisterRole role = register_role(target, cell->reg);
    if (!cell->reg.symbol && role != ROLE_FLAGS && !cell->input && !cell->output &&
        !has_register(&target->allocatable, cell->reg))
        return UINT64_MAX;
    Lanes given = cell->input_lanes;
    for (unsigned lane = 0; lane < cell->lane_count; lane++)
        given |= (Lanes)lane_is_constant(cell->entry[lane]) << lane;
    return given;
}

static void check_register(Checker *checker, unsigned index)
{
    const Cell *cell = cell_at(checker, index);
    Lanes unset = live_before(&checker->analysis.essential, STEP_ENTRY, index);
    unset &= unset ? ~given_lanes(checker, cell) : 0;
    if (!unset)
        return;
    bool is_flag_use = register_role(checker->target, cell->reg) == ROLE_FLAGS &&
                       first_use(checker, index, unset) != STEP_FALL_THROUGH;
    if (cell->input)
        report_width(checker, cell->input, index, unset);
    else if (cell->output && !is_flag_use)
        report_output(checker, cell->output, (Run){index, block_operand_lanes(cell->output)},
                      unset);
    else
        report_register(checker, first_use(checker, index, unset),
                        lanes_name(checker, index, unset), false);
}

static void check_idle_reads(Checker *checker, uint32_t step)
{
    Analysis *analysis = &checker->analysis;
    EACH (const RegisterUse, read, step_at(checker, step)->effects.reads) {
        if (!read->is_assumed_idle)
            continue;
        unsigned cell = machine_register_cell(&analysis->machine, read->reg, 0);
        Lanes set = given_lanes(checker, cell_at(checker, cell)) |
                    state_changed_lanes(&analysis->machine, &analysis->facts[step].before, cell);
        if (!(read->lanes & set))
            report_register(checker, step, lanes_name(checker, cell, read->lanes), true);
    }
}

static bool is_input_over(const BlockOperand *operand, const BlockOperand *output)
{
    return operand->is_input && operand_is(operand, CHOICE_MEMORY) && same_object(operand, output);
}

static bool is_also_input(const Checker *checker, const BlockOperand *output)
{
    EACH (const BlockOperand, other, checker->block->operands)
        if (is_input_over(other, output))
            return true;
    return false;
}

/* For memory that cannot be followed byte by byte: whether a read comes before every store. */
static bool check_first_access(Checker *checker, const BlockOperand *output)
{
    EACH_STEP (step, checker) {
        bool is_stored = false;
        EACH_ACCESS (access, checker, *step) {
            if (access->region != REGION_OPERAND || !same_object(access->operand, output))
                continue;
            is_stored |= access->use->writes;
            if (!access->use->reads || step_at(checker, *step)->calls_out)
                continue;
            Finding *finding = report(checker, RULE_UNSET_OUTPUT, *step, output,
                                      "%s reads %s, which is only an output",
                                      step_name(checker, *step), output->label);
            finding->consequence = "the compiler may drop earlier stores to it";
            finding->fix =
                format_text(checker->arena, "change \"=\" to \"+\" in %s", output->label);
            finding->remedy.kind = REMEDY_OLD_VALUE;
            return true;
        }
        if (is_stored)
            break;
    }
    return false;
}

/* The lanes of a run of an output that an input over the same bytes gives a value. */
static Lanes given_memory(Checker *checker, const BlockOperand *output, Run run)
{
    int64_t first = cell_at(checker, run.cell)->chunk * MAX_LANES;
    Lanes given = 0;
    EACH (const BlockOperand, other, checker->block->operands) {
        if (!is_input_over(other, output))
            continue;
        CAddress address = operand_address(other);
        uint64_t size = other->value.type.size;
        if (!size || !address.is_exact || !operand_address(output).is_exact || !address.root)
            return UINT64_MAX;
        EACH_BIT (lane, run.lanes)
            given |= (Lanes)((uint64_t)first + lane - (uint64_t)address.offset < size) << lane;
    }
    return given;
}

static void check_memory_output(Checker *checker, const BlockOperand *output)
{
    Run runs[2];
    /* With "memory", the compiler keeps the object's old value up to date all the same. */
    bool is_in_place = checker->block->contract.clobbers_memory && !output->has_other_kind;
    if (is_in_place || output->is_input)
        return;
    uint64_t start = 0;
    for (; followed_output(&checker->analysis, output, start, runs); start += MAX_LANES) {
        for (size_t i = 0; i < COUNT_OF(runs); i++) {
            Lanes unset = live_before(&checker->analysis.essential, STEP_ENTRY, runs[i].cell) &
                          runs[i].lanes & ~given_memory(checker, output, runs[i]);
            if (unset) {
                report_output(checker, output, runs[i], unset);
                return;
            }
        }
    }
    if (!start && (is_also_input(checker, output) || !check_first_access(checker, output)))
        check_filling(checker, output);
}

void check_unset(Checker *checker)
{
    for (unsigned cell = 0; cell < checker->analysis.essential.cell_count; cell++)
        if (cell_at(checker, cell)->reg.file)
            check_register(checker, cell);
    EACH (const BlockOperand, operand, checker->block->operands)
        if (operand->is_output && operand_is(operand, CHOICE_MEMORY))
            check_memory_output(checker, operand);
    EACH_STEP (step, checker)
        check_idle_reads(checker, *step);
    check_kept_results(checker);
}
