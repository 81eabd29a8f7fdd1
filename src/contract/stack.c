/* red-zone, unbalanced-stack and stack-operand. */
#include "contract/rules.h"

static Provenance stack_position(Checker *checker, const State *state)
{
    return state_stack_position(&checker->analysis.machine, state);
}

static bool is_unmoved(Provenance position)
{
    return position.is_exact && !position.offset;
}

static bool enters_red_zone(const Checker *checker, const Access *access)
{
    int64_t end = access->offset + (int64_t)(access->size ? access->size : 1);
    return access->region == REGION_STACK && access->use->writes && !is_fence_idiom(access) &&
           access->offset < 0 && end > -(int64_t)checker->target->red_zone;
}

/* Whether the instructions would do something else if the stack pointer started lower: they reach
 * the compiler's part of the stack, leave something for later code, or hand out an address. */
static bool depends_on_stack_position(Checker *checker)
{
    Machine *machine = &checker->analysis.machine;
    bool is_taken_back = false;
    EACH_STEP (step, checker) {
        is_taken_back |= step_at(checker, *step)->calls_out;
        EACH_ACCESS (access, checker, *step) {
            if (access->region != REGION_STACK || is_fence_idiom(access))
                continue;
            if (access->offset + (int64_t)access->size > 0)
                return true;
            is_taken_back |= access->use->reads;
        }
    }
    const State *last = &checker->analysis.facts[STEP_FALL_THROUGH].before;
    if (!is_taken_back || !is_unmoved(stack_position(checker, last)))
        return true;
    Lane stack = stack_position(checker, last).anchor;
    EACH (const BlockOperand, operand, checker->block->operands) {
        Register reg = block_operand_register(checker->block, operand, 0);
        if (!operand->is_output || !operand_is(operand, CHOICE_REGISTER) ||
            same_register(reg, checker->target->stack_pointer))
            continue;
        reg.size = checker->target->pointer_size;
        if (reg.file == checker->target->stack_pointer.file &&
            word_provenance(&machine->quantities, state_word(machine, last, reg)).anchor == stack)
            return true;
    }
    return false;
}

static void check_red_zone(Checker *checker)
{
    EACH_STEP (step, checker) {
        EACH_ACCESS (access, checker, *step) {
            if (!enters_red_zone(checker, access))
                continue;
            Finding *finding = report(checker, RULE_RED_ZONE, *step, NULL,
                                      "%s stores into the red zone below the stack pointer",
                                      step_name(checker, *step));
            finding->consequence = "a function that makes no calls keeps its variables there";
            finding->fix = format_text(
                checker->arena, "lower the stack pointer by %d first, and raise it afterwards",
                checker->target->red_zone);
            if (!depends_on_stack_position(checker))
                finding->remedy.kind = REMEDY_RED_ZONE;
            return;
        }
    }
}

static uint32_t first_move(Checker *checker)
{
    EACH_STEP (step, checker)
        if (!is_unmoved(stack_position(checker, &checker->analysis.facts[*step].after)))
            return *step;
    return STEP_ENTRY;
}

/* Whether the stack pointer is only written between two switches of mode, and so is another's. */
static bool moves_banked_pointer(const Checker *checker)
{
    bool has_switched = false;
    bool is_switched_back = false;
    EACH_STEP (step, checker) {
        const Effects *effects = &step_at(checker, *step)->effects;
        if (effects->traits & TRAIT_SWITCHES_BANK)
            has_switched = is_switched_back = true;
        if (!lanes_written(effects, checker->target->stack_pointer))
            continue;
        if (!has_switched)
            return false;
        is_switched_back = false;
    }
    return is_switched_back;
}

static void check_balance(Checker *checker)
{
    for (uint32_t exit = STEP_FALL_THROUGH; exit <= STEP_GOTO; exit++) {
        Provenance position = stack_position(checker, &checker->analysis.facts[exit].before);
        if (is_unmoved(position))
            continue;
        uint32_t step = first_move(checker);
        const char *outcome = "and some path does not restore it";
        if (position.is_exact)
            outcome =
                format_text(checker->arena, "which ends %llu bytes %s than it began",
                            (unsigned long long)(position.offset < 0 ? 0 - (uint64_t)position.offset
                                                                     : (uint64_t)position.offset),
                            position.offset < 0 ? "lower" : "higher");
        Finding *finding =
            report(checker, RULE_UNBALANCED_STACK, step, NULL, "%s moves the stack pointer, %s",
                   step_name(checker, step), outcome);
        finding->consequence = "the code after this statement finds its variables from there";
        finding->fix = "restore the stack pointer on every path out of this statement";
        return;
    }
}

/* A pop computes its destination's address after it has moved the stack pointer. */
static bool is_moved_during(Checker *checker, uint32_t step)
{
    Provenance before = stack_position(checker, &checker->analysis.facts[step].before);
    Provenance after = stack_position(checker, &checker->analysis.facts[step].after);
    bool pops = false;
    EACH_ACCESS (access, checker, step)
        pops |=
            access->region == REGION_STACK && access->use->reads && after.offset > before.offset;
    return !is_unmoved(pops ? after : before);
}

static void check_operand_uses(Checker *checker, const BlockOperand *operand)
{
    Register address = block_operand_register(checker->block, operand, 0);
    EACH_STEP (step, checker) {
        if (!lanes_read(&step_at(checker, *step)->effects, address) ||
            !is_moved_during(checker, *step))
            continue;
        Finding *finding = report(checker, RULE_STACK_OPERAND, *step, operand,
                                  "%s uses %s while the stack pointer is moved",
                                  step_name(checker, *step), operand->label);
        finding->consequence = "the compiler may address that operand from the stack pointer";
        finding->fix =
            format_text(checker->arena, "pass %s, or its address, in a register", operand->label);
        finding->remedy.kind = REMEDY_NARROW;
        return;
    }
}

void check_stack(Checker *checker)
{
    const Analysis *analysis = &checker->analysis;
    bool comes_back = is_reached(analysis, STEP_FALL_THROUGH) || is_reached(analysis, STEP_GOTO);
    if (checker->target->red_zone && comes_back)
        check_red_zone(checker);
    if (first_move(checker) == STEP_ENTRY || moves_banked_pointer(checker))
        return;
    check_balance(checker);
    EACH (const BlockOperand, operand, checker->block->operands)
        if (operand_is(operand, CHOICE_MEMORY) && !operand->tied_to &&
            operand->value.storage != STORAGE_STATIC)
            check_operand_uses(checker, operand);
}
