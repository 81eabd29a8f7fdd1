/* unset-output and unset-register for an instruction that leaves its destination as it was when its
 * source is zero, as bsf does. Most callers rule that case out, so it is an error only where the
 * statement shows that it expects it. */
#include "contract/rules.h"

/* A step whose destination's old value matters, and those of its lanes that do. */
typedef struct Keeper {
    uint32_t step;
    unsigned cell;
    KeptResult kept;
} Keeper;

static bool is_expected(const Keeper *keeper)
{
    return keeper->kept.is_always || keeper->kept.user != STEP_ENTRY;
}

/* The one that best explains why a cell matters on entry: its own, and where zero is expected. */
static Keeper find_keeper(const Checker *checker, Analysis *doubting, unsigned unset)
{
    Keeper best = {0};
    unsigned best_rank = 0;
    EACH_STEP (step, checker) {
        const Effects *effects = &step_at(checker, *step)->effects;
        if (!(effects->traits & TRAIT_MAY_KEEP_RESULT))
            continue;
        unsigned cell = machine_register_cell(&doubting->machine, effects->writes.items[0].reg, 0);
        Keeper keeper = {*step, cell,
                         follow_kept_result(doubting, &doubting->essential, *step, cell)};
        unsigned rank = !keeper.kept.live ? 0 : cell != unset ? 1 : 2 + is_expected(&keeper);
        if (rank > best_rank) {
            best = keeper;
            best_rank = rank;
        }
    }
    return best;
}

static void report_kept(Checker *checker, const Keeper *keeper, unsigned cell, Lanes lanes)
{
    const BlockOperand *output = cell_at(checker, cell)->output;
    bool is_error = keeper->cell == cell && is_expected(keeper);
    /* A scratch register never had a value that the contract could have kept. */
    if (!is_error && (!output || (output->value.is_discarded && output->value.is_unassigned)))
        return;
    const char *name = output ? output->label : lanes_name(checker, cell, lanes);
    const char *outcome = !is_error ? "which it is assumed not to be"
                          : keeper->kept.is_always
                              ? "which it is"
                              : format_text(checker->arena, "and %s then uses it",
                                            step_name(checker, keeper->kept.user));
    Finding *finding =
        report(checker, output ? RULE_UNSET_OUTPUT : RULE_UNSET_REGISTER, keeper->step, output,
               "%s leaves the old value of %s if its source is zero, %s",
               step_name(checker, keeper->step), name, outcome);
    finding->subject = name;
    finding->is_assumption = !is_error;
    finding->consequence = "nothing has given it a value, so it may hold anything";
    finding->fix = format_text(checker->arena, "%sset %s first, or pass a value in it",
                               is_error ? "" : "if the source can be zero, ", name);
    if (output && !output->value.is_unassigned)
        finding->remedy.kind = REMEDY_OLD_VALUE;
}

static bool may_keep_a_result(const Checker *checker)
{
    EACH_STEP (step, checker)
        if (step_at(checker, *step)->effects.traits & TRAIT_MAY_KEEP_RESULT)
            return true;
    return false;
}

void check_kept_results(Checker *checker)
{
    if (!may_keep_a_result(checker))
        return;
    const Liveness *trusting = &checker->analysis.essential;
    Analysis doubting = checker->analysis;
    doubting.doubts_results = true;
    compute_liveness(&doubting);
    for (unsigned index = 0; index < trusting->cell_count; index++) {
        const Cell *cell = cell_at(checker, index);
        if (!cell->reg.file || cell->input || live_before(trusting, STEP_ENTRY, index))
            continue;
        Lanes unset = live_before(&doubting.essential, STEP_ENTRY, index);
        if (!(unset & ~given_lanes(checker, cell)))
            continue;
        Keeper keeper = find_keeper(checker, &doubting, index);
        report_kept(checker, &keeper, index, unset);
    }
}
