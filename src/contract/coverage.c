#include "contract/coverage.h"

void intervals_add(Arena *arena, Intervals *intervals, Interval added)
{
    size_t kept = 0;
    EACH (const Interval, old, *intervals) {
        if (old->end < added.start || added.end < old->start) {
            intervals->items[kept++] = *old;
            continue;
        }
        added.start = old->start < added.start ? old->start : added.start;
        added.end = old->end > added.end ? old->end : added.end;
    }
    intervals->count = kept;
    PUSH(arena, intervals, added);
}

bool intervals_hold(const Intervals *intervals, Interval part)
{
    EACH (const Interval, each, *intervals)
        if (each->start <= part.start && part.end <= each->end)
            return true;
    return part.start >= part.end;
}

bool operand_interval(const BlockOperand *operand, const BlockOperand *from, Interval *interval)
{
    CAddress origin = operand_address(from);
    CAddress address = operand_address(operand);
    bool is_same = operand == from || operand->tied_to == from || from->tied_to == operand;
    uint64_t size = operand->value.type.size;
    int64_t start =
        is_same ? 0 : near_offset((int64_t)((uint64_t)address.offset - (uint64_t)origin.offset));
    *interval = (Interval){start, size && size < UNBOUNDED ? start + (int64_t)size : INT64_MAX};
    return is_same || (origin.is_exact && address.is_exact);
}

const FollowedPaths *checker_paths(Checker *checker)
{
    if (!checker->paths.by_step)
        checker->paths = follow_paths(&checker->analysis);
    return &checker->paths;
}

static Cover judge_touch(const Checker *checker, const Touch *touch, const Intervals *covered)
{
    Interval hull = covered->items[0];
    EACH (const Interval, each, *covered) {
        hull.start = each->start < hull.start ? each->start : hull.start;
        hull.end = each->end > hull.end ? each->end : hull.end;
    }
    if (intervals_hold(covered, touch->reach))
        return COVER_WHOLE;
    if (!intervals_hold(covered, touch->proved))
        return COVER_OVERRUN;
    /* An array of unknown length is all that C can say of a length that it computes. */
    if (hull.end == INT64_MAX)
        return COVER_WHOLE;
    if (hull.end - hull.start < touch->least_room)
        return COVER_NO_ROOM;
    const MemoryUse *use = touch->access->use;
    bool is_placed = touch->reach.end - touch->reach.start == use->size;
    return is_placed && is_masked(&step_at(checker, touch->step)->effects, use) ? COVER_IF_MASKED
                                                                                : COVER_IF_BOUNDED;
}

static Coverage follow_access(Checker *checker, uint32_t step, const Access *access,
                              const Intervals *covered)
{
    Coverage worst = {0};
    EACH (const Touch *, touch, checker_paths(checker)->by_step[step]) {
        Cover cover =
            (*touch)->access == access ? judge_touch(checker, *touch, covered) : COVER_WHOLE;
        if (cover > worst.cover)
            worst = (Coverage){cover, (*touch)->proved};
    }
    return worst;
}

static bool is_own(const Access *access)
{
    if (access->region != REGION_STACK)
        return access->region == REGION_PRIVATE;
    return !access->is_exact || access->offset <= -(int64_t)access->size || is_fence_idiom(access);
}

Coverage find_coverage(Checker *checker, uint32_t step, const Access *access, bool needs_output)
{
    if (access->region != REGION_OPERAND)
        return (Coverage){.cover = is_own(access) ? COVER_WHOLE : COVER_NONE};
    int64_t start = near_offset(access->offset);
    Interval bytes = {start, start + (int64_t)access->size};
    bool is_known = access->is_exact && access->size;
    Intervals covered = {0};
    EACH (const BlockOperand, operand, checker->block->operands) {
        Interval interval;
        if (!operand_is(operand, CHOICE_MEMORY) || (needs_output && !operand->is_output) ||
            !same_object(operand, access->operand))
            continue;
        if (!operand_interval(operand, access->operand, &interval) ||
            (is_known && interval.start <= bytes.start && bytes.end <= interval.end))
            return (Coverage){.cover = COVER_WHOLE};
        intervals_add(checker->analysis.machine.arena, &covered, interval);
    }
    if (!covered.count)
        return (Coverage){.cover = COVER_NONE};
    if (access->is_exact && !intervals_hold(&covered, (Interval){start, start + 1}))
        return (Coverage){COVER_OVERRUN, bytes};
    const Step *owner = step_at(checker, step);
    /* How much a system call touches is its own business. */
    if (owner->calls_out || (is_known && intervals_hold(&covered, bytes)))
        return (Coverage){.cover = COVER_WHOLE};
    if (is_known && (access->use->repeats.file || !is_masked(&owner->effects, access->use)))
        return (Coverage){COVER_OVERRUN, bytes};
    return follow_access(checker, step, access, &covered);
}
