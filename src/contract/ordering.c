/* missing-volatile and missing-barrier: what keeps a statement, and the accesses around it, in
 * their place. */
#include "contract/coverage.h"

static bool has_needed_result(Checker *checker, uint32_t step)
{
    Analysis *analysis = &checker->analysis;
    const Effects *effects = &step_at(checker, step)->effects;
    int pushed = analysis->facts[step].before.pushed + effects->pushes;
    EACH (const RegisterUse, write, effects->writes) {
        unsigned cell = machine_register_cell(&analysis->machine, write->reg, pushed);
        if (!write->is_uniform &&
            write->lanes & live_after(analysis, &analysis->essential, step, cell))
            return true;
    }
    EACH (const MemoryUse, use, effects->memory)
        if (use->writes)
            return true;
    return false;
}

static bool is_fence(const Checker *checker, uint32_t step)
{
    EACH_ACCESS (access, checker, step)
        if (is_fence_idiom(access))
            return true;
    return step_at(checker, step)->effects.traits & TRAIT_FENCE;
}

/* Why a step needs volatile. */
typedef struct Volatility {
    const char *reason; /* NULL if it does not */
    bool is_effect;     /* and not a result that varies */
    Severity severity;
} Volatility;

/* What the step does that its outputs do not show. */
static Volatility hidden_effect(Checker *checker, uint32_t step)
{
    const Effects *effects = &step_at(checker, step)->effects;
    if (effects->traits & (TRAIT_SIDE_EFFECT | TRAIT_MASKS_INTERRUPTS) ||
        effects->flow == FLOW_SYSTEM_CALL)
        return (Volatility){"has a side effect", true, SEVERITY_ERROR};
    if (step_at(checker, step)->calls_out || !checker->block->contract.clobbers_memory)
        return (Volatility){0};
    EACH_ACCESS (access, checker, step) {
        Cover cover =
            access->use->writes ? find_coverage(checker, step, access, true).cover : COVER_WHOLE;
        if (is_breach(cover))
            return (Volatility){"writes memory that is not an output", true, SEVERITY_ERROR};
        if (cover != COVER_WHOLE)
            return (Volatility){"is only assumed to write nothing beyond the outputs", true,
                                SEVERITY_NOTE};
    }
    return (Volatility){0};
}

static Volatility varying_result(Checker *checker, uint32_t step, bool has_computed)
{
    unsigned traits = step_at(checker, step)->effects.traits;
    /* The floating-point status is no news after the block's own arithmetic has set it. */
    bool is_own_status = has_computed && traits & TRAIT_FLOAT_ENVIRONMENT;
    if (!(traits & (TRAIT_VARYING | TRAIT_PER_PROCESSOR)) || is_own_status ||
        !has_needed_result(checker, step))
        return (Volatility){0};
    if (traits & TRAIT_VARYING)
        return (Volatility){"can give a different result each time", false, SEVERITY_ERROR};
    return (Volatility){"is only assumed to give the same on every processor", false,
                        SEVERITY_NOTE};
}

static void check_volatile(Checker *checker)
{
    bool has_computed = false;
    Volatility worst = {.severity = SEVERITY_COUNT};
    uint32_t culprit = STEP_ENTRY;
    EACH_STEP (step, checker) {
        Volatility found = hidden_effect(checker, *step);
        if (!found.reason)
            found = varying_result(checker, *step, has_computed);
        unsigned traits = step_at(checker, *step)->effects.traits;
        has_computed |=
            (traits & (TRAIT_FLOAT_ENVIRONMENT | TRAIT_VARYING)) == TRAIT_FLOAT_ENVIRONMENT;
        if (found.reason && found.severity < worst.severity) {
            worst = found;
            culprit = *step;
        }
    }
    if (!worst.reason)
        return;
    Finding *finding = report(checker, RULE_MISSING_VOLATILE, culprit, NULL,
                              "%s %s, and the statement is not volatile",
                              step_name(checker, culprit), worst.reason);
    finding->is_assumption = worst.severity == SEVERITY_NOTE;
    finding->consequence = worst.is_effect
                               ? "the compiler may drop it if its outputs are not used"
                               : "the compiler may run it once and use the result again";
    finding->fix = "add volatile";
    finding->remedy.kind = REMEDY_VOLATILE;
}

static void check_barrier(Checker *checker)
{
    EACH_STEP (step, checker) {
        bool masks = step_at(checker, *step)->effects.traits & TRAIT_MASKS_INTERRUPTS;
        if (!masks && !is_fence(checker, *step))
            continue;
        Finding *finding = report(
            checker, RULE_MISSING_BARRIER, *step, NULL, "%s %s, and \"memory\" is not a clobber",
            step_name(checker, *step), masks ? "masks or unmasks interrupts" : "is a fence");
        finding->consequence = "the compiler may move loads and stores across it";
        advise_clobber(checker, finding, "memory");
        return;
    }
}

void check_ordering(Checker *checker)
{
    if (!checker->block->contract.is_volatile)
        check_volatile(checker);
    if (!checker->block->contract.clobbers_memory)
        check_barrier(checker);
}
