/* missing-volatile and missing-barrier: what keeps a statement, and the accesses around it, in
 * their place. */
#include "contract/rules.h"

static bool has_needed_result(Checker *checker, uint32_t step)
{
    Analysis *analysis = &checker->analysis;
    const Effects *effects = &step_at(checker, step)->effects;
    int pushed = analysis->facts[step].before.pushed + effects->pushes;
    EACH (const RegisterUse, write, effects->writes) {
        unsigned cell = machine_register_cell(&analysis->machine, write->reg, pushed);
        if (write->lanes & live_after(analysis, &analysis->essential, step, cell))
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

/* What the step does that its outputs do not show; NULL if nothing. */
static const char *hidden_effect(const Checker *checker, uint32_t step)
{
    const Effects *effects = &step_at(checker, step)->effects;
    if (effects->traits & (TRAIT_SIDE_EFFECT | TRAIT_MASKS_INTERRUPTS) ||
        effects->flow == FLOW_SYSTEM_CALL)
        return "has a side effect";
    EACH_ACCESS (access, checker, step)
        if (!step_at(checker, step)->calls_out && checker->block->contract.clobbers_memory &&
            writes_undeclared_memory(checker, access))
            return "writes memory that is not an output";
    return NULL;
}

static void check_volatile(Checker *checker)
{
    bool has_computed = false;
    EACH_STEP (step, checker) {
        const char *effect = hidden_effect(checker, *step);
        unsigned traits = step_at(checker, *step)->effects.traits;
        /* The floating-point status is no news after the block's own arithmetic has set it. */
        bool is_own_status = has_computed && traits & TRAIT_FLOAT_ENVIRONMENT;
        has_computed |=
            (traits & (TRAIT_FLOAT_ENVIRONMENT | TRAIT_VARYING)) == TRAIT_FLOAT_ENVIRONMENT;
        bool varies = traits & TRAIT_VARYING && !is_own_status && has_needed_result(checker, *step);
        if (!effect && !varies)
            continue;
        Finding *finding = report(
            checker, RULE_MISSING_VOLATILE, *step, NULL, "%s %s, and the statement is not volatile",
            step_name(checker, *step), effect ? effect : "can give a different result each time");
        finding->consequence = effect ? "the compiler may drop it if its outputs are not used"
                                      : "the compiler may run it once and use the result again";
        finding->fix = "add volatile";
        finding->remedy.kind = REMEDY_VOLATILE;
        return;
    }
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
