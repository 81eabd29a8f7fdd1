/* unset-output for a memory output that values cannot follow, as it is large or is stored to at
 * computed offsets: on each path the stores must fill it, and before any read of it. */
#include "contract/coverage.h"

enum {
    TOUCH_LIMIT = 8192 /* over all paths; past it, nothing is proved */
};

typedef enum Filling {
    FILLING_PROVED,
    FILLING_ASSUMED,
    FILLING_SHORT,
} Filling;

/* What a path has done to the output so far. Offsets are from its start. */
typedef struct Progress {
    Intervals surely;
    Intervals perhaps;
    int64_t most_bytes;
    bool may_read_unset;
} Progress;

static Interval overlap_of(Interval a, Interval b)
{
    return (Interval){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static void add_stored(Arena *arena, Progress *progress, Interval part, int64_t most_bytes,
                       bool is_sure)
{
    if (part.start >= part.end)
        return;
    intervals_add(arena, &progress->perhaps, part);
    if (is_sure)
        intervals_add(arena, &progress->surely, part);
    int64_t length = part.end - part.start;
    progress->most_bytes =
        near_offset(progress->most_bytes + (most_bytes < length ? most_bytes : length));
}

/* What a system call stores, and what lies at a distance that C computes, is taken on trust. */
static void add_touch(const Checker *checker, const BlockOperand *output, Interval whole,
                      const Touch *touch, Progress *progress)
{
    Arena *arena = checker->analysis.machine.arena;
    const Access *access = touch->access;
    Interval place;
    if (!same_object(output, access->operand))
        return;
    if (!operand_interval(output, access->operand, &place) ||
        step_at(checker, touch->step)->calls_out) {
        if (access->use->writes)
            add_stored(arena, progress, whole, UNBOUNDED, true);
        return;
    }
    Interval part = overlap_of(
        whole, (Interval){touch->reach.start - place.start, touch->reach.end - place.start});
    progress->may_read_unset |= access->use->reads && !intervals_hold(&progress->surely, part);
    if (access->use->writes)
        add_stored(arena, progress, part, touch->most_bytes, touch->is_whole);
}

static Filling judge_path(const Checker *checker, const BlockOperand *output, Interval whole,
                          const Touches *backwards, bool is_exact)
{
    Progress progress = {0};
    EACH (const BlockOperand, input, checker->block->operands) {
        Interval given;
        if (input->is_input && operand_is(input, CHOICE_MEMORY) && same_object(input, output))
            add_stored(checker->analysis.machine.arena, &progress,
                       operand_interval(input, output, &given) ? overlap_of(whole, given) : whole,
                       UNBOUNDED, true);
    }
    for (size_t i = backwards->count; i--;)
        add_touch(checker, output, whole, backwards->items[i], &progress);
    if (is_exact && (progress.most_bytes < whole.end || !intervals_hold(&progress.perhaps, whole)))
        return FILLING_SHORT;
    return intervals_hold(&progress.surely, whole) && !progress.may_read_unset ? FILLING_PROVED
                                                                               : FILLING_ASSUMED;
}

/* A guess may be the caller's to rule out, so it takes every path to prove the stores too few. */
static Filling judge_paths(Checker *checker, const BlockOperand *output, Interval whole)
{
    unsigned found = 0;
    size_t touch_count = 0;
    Touches touches = {0};
    EACH (const PathEnd, end, checker_paths(checker)->ends) {
        touches.count = 0;
        for (const Touch *touch = end->last; touch; touch = touch->earlier) {
            if (++touch_count > TOUCH_LIMIT)
                return FILLING_ASSUMED;
            PUSH(checker->analysis.machine.arena, &touches, touch);
        }
        found |= 1U << judge_path(checker, output, whole, &touches, end->is_exact);
    }
    return count_bits(found) > 1 ? FILLING_ASSUMED : found ? first_bit(found) : FILLING_PROVED;
}

static bool may_store_anywhere(const Checker *checker)
{
    EACH_STEP (step, checker)
        EACH_ACCESS (access, checker, *step)
            if (access->region == REGION_UNKNOWN && access->use->writes)
                return true;
    return false;
}

void check_filling(Checker *checker, const BlockOperand *output)
{
    Interval whole;
    operand_interval(output, output, &whole);
    if (whole.end == INT64_MAX || output->value.is_discarded || may_store_anywhere(checker))
        return;
    Filling filling = judge_paths(checker, output, whole);
    if (filling == FILLING_PROVED)
        return;
    Finding *finding =
        report(checker, RULE_UNSET_OUTPUT, STEP_FALL_THROUGH, output,
               filling == FILLING_SHORT
                   ? "the stores cannot fill the %lld bytes of output %s"
                   : "the stores are only assumed to fill the %lld bytes of output %s",
               (long long)whole.end, output->label);
    finding->is_assumption = filling == FILLING_ASSUMED;
    finding->consequence = "\"=\" tells the compiler to discard what the variable held";
    finding->fix = format_text(checker->arena, "change \"=\" to \"+\" in %s", output->label);
    finding->remedy.kind = REMEDY_OLD_VALUE;
}
