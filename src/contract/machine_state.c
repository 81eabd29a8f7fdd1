/* machine-state: the flag that compilers rely on, and the register stack. */
#include "contract/rules.h"

const uint32_t *pinned_flag_culprits(Checker *checker, const PinnedFlag *pinned)
{
    Analysis *analysis = &checker->analysis;
    unsigned cell = machine_register_cell(&analysis->machine, pinned->flag, 0);
    Lanes lane = register_lanes(pinned->flag);
    uint32_t *culprits = NEW_ARRAY(checker->arena, uint32_t, analysis->graph.steps.count);
    for (bool spreads = true; spreads;) {
        spreads = false;
        EACH_STEP (step, checker) {
            uint32_t culprit = culprits[*step];
            if (written_by(analysis, *step, cell) & lane) {
                Word flag =
                    state_word(&analysis->machine, &analysis->facts[*step].after, pinned->flag);
                culprit = flag.is_constant && flag.constant != pinned->value ? *step : STEP_ENTRY;
            }
            EACH (const Edge, edge, step_at(checker, *step)->edges) {
                if (culprit && !culprits[edge->to]) {
                    culprits[edge->to] = culprit;
                    spreads = true;
                }
            }
        }
    }
    return culprits;
}

static void check_pinned_flag(Checker *checker, const PinnedFlag *pinned)
{
    unsigned cell = machine_register_cell(&checker->analysis.machine, pinned->flag, 0);
    if (!(changed_at_exit(&checker->analysis, cell) & register_lanes(pinned->flag)))
        return;
    const uint32_t *culprits = pinned_flag_culprits(checker, pinned);
    uint32_t culprit = culprits[culprits[STEP_FALL_THROUGH] ? STEP_FALL_THROUGH : STEP_GOTO];
    if (!culprit)
        return;
    Finding *finding = report(checker, RULE_MACHINE_STATE, culprit, NULL, "%s leaves %s",
                              step_name(checker, culprit), pinned->fault);
    finding->consequence = "compiled code and library functions rely on it being as it was";
    finding->fix = format_text(checker->arena, "end the statement with %s", pinned->remedy);
}

int deepest_push(const Checker *checker)
{
    int deepest = 0;
    EACH_STEP (step, checker) {
        int depth =
            checker->analysis.facts[*step].before.pushed + step_at(checker, *step)->effects.pushes;
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

/* What a contract says about the register stack. Each output is pushed, and each input that is
 * also an output or a clobber is popped. Any other clobber leaves room for a push. */
typedef struct StackPlan {
    uint8_t file;
    int growth;
    int room;
    uint64_t kept;  /* the inputs that are not popped */
    uint64_t spare; /* the registers that are neither operands nor clobbers */
} StackPlan;

static StackPlan plan_stack(const Checker *checker)
{
    const Block *block = checker->block;
    StackPlan plan = {0};
    uint64_t inputs = 0;
    uint64_t outputs = 0;
    for (uint8_t file = 0; file < checker->target->isa->file_count; file++)
        if (checker->target->isa->files[file].role == ROLE_STACK)
            plan.file = file;
    EACH (const BlockOperand, operand, block->operands) {
        Register reg = block_operand_register(block, operand, 0);
        if (reg.file == plan.file && !reg.symbol) {
            inputs |= (uint64_t)operand->is_input << reg.number;
            outputs |= (uint64_t)operand->is_output << reg.number;
        }
    }
    uint64_t clobbers = block->contract.clobbers.numbers[plan.file];
    plan.growth = (int)count_bits(outputs) - (int)count_bits(inputs & (outputs | clobbers));
    plan.room =
        (plan.growth > 0 ? plan.growth : 0) + (int)count_bits(clobbers & ~inputs & ~outputs);
    plan.kept = inputs & ~outputs & ~clobbers;
    plan.spare = ~(inputs | outputs | clobbers);
    return plan;
}

/* No remedy unless all the registers are among `possible`. */
static Remedy clobbering(const Checker *checker, uint8_t file, uint64_t numbers, uint64_t possible)
{
    const Target *target = checker->target;
    Buffer names = {.arena = checker->arena};
    if (!numbers || numbers & ~possible)
        return (Remedy){.kind = REMEDY_NONE};
    EACH_BIT (number, numbers)
        buffer_format(&names, "%s%s", names.bytes.count ? " " : "",
                      target->isa->compilers->clobber_name(
                          target, (Register){file, .number = (uint8_t)number}));
    return (Remedy){REMEDY_CLOBBER, .names = buffer_text(&names).start};
}

static uint32_t last_stack_move(const Checker *checker)
{
    uint32_t last = STEP_ENTRY;
    EACH_STEP (step, checker)
        if (step_at(checker, *step)->effects.pushes != step_at(checker, *step)->effects.pops)
            last = *step;
    return last;
}

static bool check_stack_balance(Checker *checker, StackPlan plan)
{
    const char *stack = checker->target->isa->compilers->stack_name;
    for (uint32_t exit = STEP_FALL_THROUGH; exit <= STEP_GOTO; exit++) {
        const State *state = &checker->analysis.facts[exit].before;
        if (!state->is_reached || state->depth == DEPTH_LOST ||
            (state->depth == DEPTH_KNOWN && state->pushed == plan.growth))
            continue;
        uint32_t step = last_stack_move(checker);
        Finding *finding =
            state->depth == DEPTH_DIFFERS
                ? report(checker, RULE_MACHINE_STATE, step, NULL,
                         "the depth of the %s depends on the path taken", stack)
                : report(checker, RULE_MACHINE_STATE, step, NULL,
                         "the depth of the %s changes by %+d, and the contract says %+d", stack,
                         state->pushed, plan.growth);
        finding->consequence = "the compiler then takes each value from the wrong register";
        finding->fix = state->pushed < plan.growth
                           ? "clobber each input that is popped, and push each output"
                           : "pop each value that is not an output";
        if (state->depth == DEPTH_KNOWN && state->pushed < plan.growth)
            finding->remedy = clobbering(
                checker, plan.file,
                bit_run(first_bit(plan.kept), (unsigned)(plan.growth - state->pushed)), plan.kept);
        return false;
    }
    return true;
}

static void check_stack_room(Checker *checker, StackPlan plan)
{
    const Target *target = checker->target;
    int missing = deepest_push(checker) - plan.room;
    if (missing <= 0 || !target->allocatable.numbers[plan.file])
        return;
    EACH_STEP (step, checker) {
        if (checker->analysis.facts[*step].before.pushed +
                step_at(checker, *step)->effects.pushes <=
            plan.room)
            continue;
        Finding *finding = report(checker, RULE_CLOBBERED_REGISTER, *step, NULL,
                                  "%s pushes onto the %s, and no clobber makes room for it",
                                  step_name(checker, *step), target->isa->compilers->stack_name);
        Register last = {plan.file, .number = (uint8_t)(target->isa->files[plan.file].count - 1)};
        finding->consequence = "the compiler may have filled the stack, and the push then fails";
        finding->fix =
            format_text(checker->arena, "clobber %d more of its registers, from \"%s\" down",
                        missing, target->isa->compilers->clobber_name(target, last));
        unsigned end = bit_length(plan.spare & low_bits(last.number + 1U));
        finding->remedy = clobbering(
            checker, plan.file, bit_run(end - (unsigned)missing, (unsigned)missing), plan.spare);
        return;
    }
}

static bool wipes_stack(const Checker *checker, const Effects *effects)
{
    EACH (const RegisterUse, write, effects->writes)
        if (write->reg.file == checker->target->isa->compilers->stack_overlay && !write->reg.symbol)
            return true;
    return effects->traits & TRAIT_EMPTIES_STACK;
}

/* Compilers seldom keep a value on the stack across a statement, and real code relies on that. */
static void check_stack_kept(Checker *checker, StackPlan plan)
{
    if (!(plan.spare & checker->target->allocatable.numbers[plan.file]))
        return;
    EACH_STEP (step, checker) {
        if (!wipes_stack(checker, &step_at(checker, *step)->effects))
            continue;
        const char *stack = checker->target->isa->compilers->stack_name;
        Finding *finding = report(checker, RULE_MACHINE_STATE, *step, NULL,
                                  "%s destroys what is on the %s, which is assumed to be empty",
                                  step_name(checker, *step), stack);
        finding->is_assumption = true;
        finding->consequence =
            "a value that the compiler keeps there across this statement is lost";
        finding->fix = format_text(checker->arena, "clobber every register of the %s", stack);
        return;
    }
}

void check_machine_state(Checker *checker)
{
    const Compilers *compilers = checker->target->isa->compilers;
    if (compilers->pinned.flag.file)
        check_pinned_flag(checker, &compilers->pinned);
    if (!compilers->stack_name)
        return;
    StackPlan plan = plan_stack(checker);
    if (!check_stack_balance(checker, plan))
        return;
    check_stack_room(checker, plan);
    check_stack_kept(checker, plan);
}
