/* unset-output for a memory output that values cannot follow, as it is large or is stored to at
 * computed offsets: on each path the stores must fill it, and before any read of it. One of unknown
 * length need not be filled. */
#include "contract/coverage.h"

enum {
    TOUCH_LIMIT = 8192 /* over all paths; past it, nothing is proved */
};

typedef enum Filling {
    FILLING_PROVED,
    FILLING_ASSUMED,
    FILLING_SHORT,
    FILLING_LATE, /* a read comes first */
} Filling;

/* What a path has done to the output so far. Offsets are from its start. */
typedef struct Progress {
    Intervals surely;
    Intervals perhaps;
    int64_t most_bytes;
    bool may_read_unset;
    uint32_t early_read; /* a step that reads what nothing has stored; else STEP_ENTRY */
} Progress;

static Interval overlap_of(Interval a, Interval b)
{
    return (Interval){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

/* The part of the output that some bytes of an access are, given where the output lies from it. */
static Interval part_of_output(Interval whole, Interval place, Interval bytes)
{
    return overlap_of(whole, (Interval){bytes.start - place.start, bytes.end - place.start});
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
    Interval part = part_of_output(whole, place, touch->reach);
    if (access->use->reads && !progress->early_read &&
        !intervals_hold(&progress->perhaps, part_of_output(whole, place, touch->proved)))
        progress->early_read = touch->step;
    progress->may_read_unset |= access->use->reads && !intervals_hold(&progress->surely, part);
    if (access->use->writes)
        add_stored(arena, progress, part, touch->most_bytes, touch->is_whole);
}

static Filling judge_path(const Checker *checker, const BlockOperand *output, Interval whole,
                          const Touches *backwards, bool is_exact, uint32_t *early_read)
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
    *early_read = progress.early_read;
    if (progress.early_read)
        return FILLING_LATE;
    if (whole.end == INT64_MAX)
        return progress.may_read_unset ? FILLING_ASSUMED : FILLING_PROVED;
    if (is_exact && (progress.most_bytes < whole.end || !intervals_hold(&progress.perhaps, whole)))
        return FILLING_SHORT;
    return intervals_hold(&progress.surely, whole) && !progress.may_read_unset ? FILLING_PROVED
                                                                               : FILLING_ASSUMED;
}

/* A guess may be the caller's to rule out, so it takes every path to prove the stores too few. */
static Filling judge_paths(Checker *checker, const BlockOperand *output, Interval whole,
                           uint32_t *early_read)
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
        found |= 1U << judge_path(checker, output, whole, &touches, end->is_exact, early_read);
        if (*early_read)
            return FILLING_LATE;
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

static bool reads_object(const Checker *checker, const BlockOperand *output)
{
    EACH_STEP (step, checker)
        EACH_ACCESS (access, checker, *step)
            if (access->use->reads && access->operand && same_object(output, access->operand))
                return true;
    return false;
}

static const char *describe(const Checker *checker, const BlockOperand *output, Filling filling,
                            uint32_t early_read)
{
    unsigned long long size = output->value.type.size;
    if (filling == FILLING_LATE)
        return format_text(checker->arena, "%s reads bytes of output %s that nothing has stored",
                           step_name(checker, early_read), output->label);
    if (!size)
        return format_text(checker->arena,
                           "what is read of output %s is only assumed to be stored first",
                           output->label);
    return format_text(checker->arena, "the stores %s fill the %llu bytes of output %s",
                       filling == FILLING_SHORT ? "cannot" : "are only assumed to", size,
                       output->label);
}

void check_filling(Checker *checker, const BlockOperand *output)
{
    Interval whole;
    operand_interval(output, output, &whole);
    if ((whole.end == INT64_MAX && !reads_object(checker, output)) || output->value.is_discarded ||
        may_store_anywhere(checker))
        return;
    uint32_t early_read = STEP_ENTRY;
    Filling filling = judge_paths(checker, output, whole, &early_read);
    if (filling == FILLING_PROVED)
        return;
    Finding *finding =
        report(checker, RULE_UNSET_OUTPUT, early_read ? early_read : STEP_FALL_THROUGH, output,
               "%s", describe(checker, output, filling, early_read));
    finding->is_assumption = filling == FILLING_ASSUMED;
    finding->consequence = "\"=\" tells the compiler to discard what the variable held";
    finding->fix = format_text(checker->arena, "change \"=\" to \"+\" in %s", output->label);
    finding->remedy.kind = REMEDY_OLD_VALUE;
}
