/* misaligned-call, red-zone and machine-state: what a function owes to those it calls, and to a
 * signal that may come at any time. */
#include "contract/rules.h"

#include "block/callee.h"

/* How far above a multiple of the alignment the stack pointer is. False if that is not known. */
static bool find_misalignment(Checker *checker, const State *state, uint64_t *excess)
{
    Machine *machine = &checker->analysis.machine;
    const Abi *abi = checker->block->abi;
    Word pointer = state_word(machine, state, checker->target->stack_pointer);
    Lane base;
    int64_t offset;
    unsigned step;
    if (!word_split(&machine->quantities, pointer, &base, &offset))
        return false;
    *excess = (uint64_t)offset % abi->call_alignment;
    if (base == cell_at(checker, machine->stack_pointer)->entry[0]) {
        *excess = ((uint64_t)offset - abi->entry_distance) % abi->call_alignment;
        return true;
    }
    if (!lane_is_result(&machine->quantities, base, &step))
        return false;
    EACH (const Transfer, transfer, step_at(checker, step)->effects.transfers)
        if (transfer->kind == TRANSFER_AND && transfer->b.kind == SLICE_CONSTANT)
            return transfer->b.constant % abi->call_alignment == 0;
    return false;
}

static void check_call(Checker *checker, uint32_t call)
{
    const Abi *abi = callee_abi(checker->block, step_at(checker, call));
    const State *state = &checker->analysis.facts[call].before;
    Provenance position = state_stack_position(&checker->analysis.machine, state);
    uint64_t excess;
    if (abi->shadow_space && position.is_exact && position.offset > -abi->shadow_space) {
        Finding *finding =
            report(checker, RULE_MISALIGNED_CALL, call, NULL,
                   "%s has no room for the %d bytes of shadow space that %s gives a callee",
                   step_name(checker, call), abi->shadow_space, abi->name);
        finding->consequence = "the callee may overwrite the return address";
        finding->fix =
            format_text(checker->arena, "lower the stack pointer by %d more, and keep it aligned",
                        abi->shadow_space);
    } else if (find_misalignment(checker, state, &excess) && excess) {
        Finding *finding =
            report(checker, RULE_MISALIGNED_CALL, call, NULL,
                   "%s is made with the stack pointer %u bytes above a multiple of %d",
                   step_name(checker, call), (unsigned)excess, abi->call_alignment);
        finding->consequence =
            format_text(checker->arena, "under %s a callee relies on an aligned stack", abi->name);
        finding->fix = format_text(
            checker->arena, "lower the stack pointer by %u more before the call", (unsigned)excess);
    }
}

static void check_red_zone(Checker *checker)
{
    Machine *machine = &checker->analysis.machine;
    int red_zone = checker->target->red_zone;
    EACH_STEP (step, checker) {
        Provenance before = state_stack_position(machine, &checker->analysis.facts[*step].before);
        Provenance after = state_stack_position(machine, &checker->analysis.facts[*step].after);
        int64_t top = before.offset < after.offset ? before.offset : after.offset;
        if (!before.is_exact || !after.is_exact || step_at(checker, *step)->calls_out)
            continue;
        EACH_ACCESS (access, checker, *step) {
            if (access->region != REGION_STACK || !access->is_exact || !access->use->writes ||
                is_fence_idiom(access) || access->offset >= top - red_zone)
                continue;
            Finding *finding = report(
                checker, RULE_RED_ZONE, *step, NULL,
                "%s stores %llu bytes below the stack pointer, %s", step_name(checker, *step),
                (unsigned long long)top - (uint64_t)access->offset,
                red_zone ? format_text(checker->arena, "past the red zone of %d", red_zone)
                         : "and there is no red zone here");
            finding->consequence = "a signal or an interrupt may overwrite it at any time";
            finding->fix = "lower the stack pointer first";
            return;
        }
    }
}

/* A handler's return restores the flags, and leaves the register stack to the code it interrupted.
 */
static bool hands_over(const Checker *checker, uint32_t index)
{
    const Step *step = step_at(checker, index);
    return is_ordinary_call(step) || (step->escapes && !checker->block->abi->exception_return);
}

static void check_pinned_flag(Checker *checker, const PinnedFlag *pinned)
{
    const uint32_t *culprits = pinned_flag_culprits(checker, pinned);
    EACH_STEP (step, checker) {
        if (!hands_over(checker, *step) || !culprits[*step])
            continue;
        Finding *finding =
            report(checker, RULE_MACHINE_STATE, culprits[*step], NULL, "%s leaves %s at %s",
                   step_name(checker, culprits[*step]), pinned->fault, step_name(checker, *step));
        finding->consequence = "compiled code and library functions rely on it being as it was";
        finding->fix =
            format_text(checker->arena, "put %s before each call and return", pinned->remedy);
        return;
    }
}

static void check_register_stack(Checker *checker, const char *stack)
{
    const Abi *abi = checker->block->abi;
    bool holds_result = register_role(checker->target, abi->result.registers[0]) == ROLE_STACK;
    EACH_STEP (step, checker) {
        const State *state = &checker->analysis.facts[*step].before;
        int wanted = holds_result && step_at(checker, *step)->returns;
        if (!hands_over(checker, *step) || state->depth == DEPTH_LOST ||
            (state->depth == DEPTH_KNOWN && state->pushed == wanted))
            continue;
        const char *name = step_name(checker, *step);
        Finding *finding =
            state->depth == DEPTH_DIFFERS
                ? report(checker, RULE_MACHINE_STATE, *step, NULL,
                         "the depth of the %s at %s depends on the path taken", stack, name)
                : report(checker, RULE_MACHINE_STATE, *step, NULL,
                         "the depth of the %s is %d at %s, and %s needs %d", stack, state->pushed,
                         name, abi->name, wanted);
        finding->consequence = "it overflows or runs out later, and results become NaN";
        finding->fix =
            wanted ? "leave the result on it, and nothing else" : "pop each value that was pushed";
        return;
    }
}

void check_calls(Checker *checker)
{
    const Compilers *compilers = checker->target->isa->compilers;
    EACH_STEP (step, checker)
        if (is_ordinary_call(step_at(checker, *step)))
            check_call(checker, *step);
    check_red_zone(checker);
    if (compilers->pinned.flag.file)
        check_pinned_flag(checker, &compilers->pinned);
    if (compilers->stack_name)
        check_register_stack(checker, compilers->stack_name);
}
