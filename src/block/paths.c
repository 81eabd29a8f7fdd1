/* A branch that ranges do not decide is a guess, and both ways are followed. Where a path would go
 * on for ever, it is widened: it forgets what it knew, and so stands for all that pass there. */
#include "block/paths.h"

#include "isa/uses.h"

enum {
    STEP_BUDGET = 4096, /* after which every path is widened where it meets another */
    FORK_COST = 16,
};

/* What the flags were last set by: one number less another. */
typedef struct Difference {
    Range a;
    Range b;
    uint8_t size; /* zero if they are not known */
    bool has_borrow;
} Difference;

typedef struct Guess {
    uint32_t step;
    unsigned decisions; /* that its path had made by then */
    const struct Guess *earlier;
} Guess;

typedef struct Path {
    uint32_t step;
    Range *registers;
    Difference flags;
    const Touch *last;
    const Guess *guesses;
    unsigned decisions;
    bool is_doubtful; /* it has guessed twice at one step, so the caller may rule it out */
} Path;

typedef struct Walk {
    Analysis *analysis;
    Arena *arena;
    size_t cell_count;
    FollowedPaths paths;
    ARRAY(Path) waiting;
    bool *is_widened; /* by step */
    Range *results;   /* by cell, for the step in hand */
    long budget;
} Walk;

/* The bytes of one run of an access, from where it starts. */
typedef struct Length {
    Interval most;
    Interval least;
    int64_t room;
} Length;

/* A comparison may end a repeat early, so its count is only a limit. */
static Length repeated_length(const Vantage *vantage, const MemoryUse *use)
{
    const Target *target = vantage->machine->block->target;
    const PinnedFlag *pinned = &target->isa->compilers->pinned;
    Range direction = slice_range(vantage, register_slice(pinned->flag));
    Range count = slice_range(vantage, register_slice(use->repeats));
    bool is_bounded =
        !count.anchor && (uint64_t)count.low <= UINT32_MAX && count.spread < UINT32_MAX;
    int64_t size = use->size;
    int64_t most = is_bounded ? (count.low + count.spread) * size : UNBOUNDED;
    int64_t least = is_bounded ? count.low * size : 0;
    int64_t room = count.spread ? 2 * size : 0;
    if (least && writes_flags(target, vantage->effects))
        least = size;
    if (direction.spread)
        return (Length){{size - most, most}, {0, least ? size : 0}, room};
    if (direction.low != pinned->value)
        return (Length){{size - most, size}, {size - least, size}, room};
    return (Length){{0, most}, {0, least}, room};
}

static Length length_of(const Vantage *vantage, const MemoryUse *use)
{
    if (use->repeats.file)
        return repeated_length(vantage, use);
    int64_t least = is_masked(vantage->effects, use) ? 0 : use->size;
    return (Length){{0, use->size ? use->size : UNBOUNDED}, {0, least}, least};
}

static void add_touch(Walk *walk, Path *path, const Vantage *vantage, const Access *access)
{
    Range offset = offset_range(vantage, access->use);
    Length length = length_of(vantage, access->use);
    if (length.most.start >= length.most.end)
        return;
    int64_t low = near_offset(offset.low);
    int64_t high = low + offset.spread;
    bool is_conditional = vantage->effects->condition;
    Touch touch = {path->step,
                   access,
                   {low + length.most.start, high + length.most.end},
                   .most_bytes = length.most.end - length.most.start,
                   .earlier = path->last};
    if (offset.spread == UNBOUNDED)
        touch.reach = (Interval){-UNBOUNDED, UNBOUNDED};
    /* A guess, or a condition, may be what keeps an index in bounds. */
    bool is_meant =
        offset.is_meant && offset.spread < UNBOUNDED && !path->guesses && !is_conditional;
    if ((!offset.spread || is_meant) && !path->is_doubtful && length.least.start < length.least.end)
        touch.proved = (Interval){low + length.least.start, high + length.least.end};
    touch.is_whole = !offset.spread && length.least.end - length.least.start == touch.most_bytes &&
                     (!access->use->is_optional || access->use->repeats.file);
    /* A vector of indices makes one access of many. */
    if (access->use->address.is_inexact && !access->use->bit.file && offset.spread)
        touch.most_bytes = UNBOUNDED;
    touch.least_room = length.room + (offset.spread && length.room ? offset.stride : 0);
    path->last = arena_copy(walk->arena, &touch, 1, sizeof touch);
    PUSH(walk->arena, &walk->paths.by_step[path->step], path->last);
}

/* An addition sets the flags as subtracting the opposite would, but for the carry. */
static Difference find_difference(const Vantage *vantage, const Step *step)
{
    const Effects *effects = &step->effects;
    if (effects->condition || effects->memory.count || step->calls_out)
        return (Difference){0};
    Comparison test =
        find_comparison(vantage->machine->block->target->isa, step->fetched.instruction, effects);
    if (test.kind == COMPARISON_SETS_FLAGS)
        return (Difference){slice_range(vantage, test.a), slice_range(vantage, test.b), test.a.size,
                            true};
    EACH (const Transfer, transfer, effects->transfers) {
        bool subtracts = transfer->kind == TRANSFER_SUBTRACT;
        if (!subtracts && transfer->kind != TRANSFER_ADD)
            continue;
        Range b = slice_range(vantage, transfer->b);
        b.low = subtracts ? b.low : (int64_t)(0 - (uint64_t)b.low);
        bool is_known = subtracts || !b.anchor;
        return (Difference){slice_range(vantage, transfer->a), b, is_known ? transfer->to.size : 0,
                            subtracts};
    }
    return (Difference){0};
}

static bool decide(const Path *path, const Vantage *vantage, const Step *step, uint32_t *next)
{
    if (step->effects.flow != FLOW_BRANCH)
        return false;
    Comparison test = find_comparison(vantage->machine->block->target->isa,
                                      step->fetched.instruction, &step->effects);
    Difference difference = path->flags;
    if (test.kind != COMPARISON_OF_FLAGS)
        difference = (Difference){slice_range(vantage, test.a), slice_range(vantage, test.b),
                                  test.a.size, true};
    bool is_taken;
    return (difference.has_borrow || !(condition_flags(test.condition) & BIT(FLAG_CARRY))) &&
           ranges_decide(difference.a, difference.b, difference.size, test.condition, &is_taken) &&
           branch_successor(step, is_taken, next);
}

/* A narrow result describes the whole register if zeros are put above it. */
static Range result_range(const Vantage *vantage, const Transfer *transfer, unsigned cell)
{
    Range range = transfer_range(vantage, transfer);
    const Lane *row = state_row(vantage->machine, &vantage->facts->after, cell);
    while (range.size && range.size < vantage->machine->block->target->pointer_size &&
           !row[range.size])
        range.size++;
    return range;
}

static void run_step(Walk *walk, Path *path, const Vantage *vantage, const Step *step)
{
    Machine *machine = vantage->machine;
    const Target *target = machine->block->target;
    const Effects *effects = &step->effects;
    uint8_t general = target->stack_pointer.file;
    for (size_t i = 0; i < effects->memory.count; i++)
        if (vantage->facts->accesses[i].region == REGION_OPERAND)
            add_touch(walk, path, vantage, &vantage->facts->accesses[i]);
    if (writes_flags(target, effects))
        path->flags = find_difference(vantage, step);
    EACH (const RegisterUse, write, effects->writes)
        if (write->reg.file == general)
            walk->results[machine_register_cell(machine, write->reg, 0)] = (Range){0};
    EACH (const Transfer, transfer, effects->transfers) {
        const Slice *to = &transfer->to;
        if (to->kind != SLICE_REGISTER || to->reg.file != general || to->offset)
            continue;
        unsigned cell = machine_register_cell(machine, to->reg, 0);
        walk->results[cell] = result_range(vantage, transfer, cell);
    }
    EACH (const RegisterUse, write, effects->writes) {
        if (write->reg.file != general)
            continue;
        unsigned cell = machine_register_cell(machine, write->reg, 0);
        path->registers[cell] = walk->results[cell];
    }
}

/* False if another path already stands for this one from here on. */
static bool widen(Walk *walk, Path *path)
{
    if (walk->is_widened[path->step]) {
        PUSH(walk->arena, &walk->paths.ends, (PathEnd){path->last, false});
        return false;
    }
    walk->is_widened[path->step] = path->is_doubtful = true;
    memset(path->registers, 0, walk->cell_count * sizeof *path->registers);
    path->flags = (Difference){0};
    return true;
}

/* Returns whether the path goes round with nothing, such as a count, that could end it. */
static bool add_guess(Walk *walk, Path *path)
{
    const Guess *same = path->guesses;
    while (same && same->step != path->step)
        same = same->earlier;
    Guess guess = {path->step, path->decisions, path->guesses};
    path->guesses = arena_copy(walk->arena, &guess, 1, sizeof guess);
    path->is_doubtful |= same != NULL;
    walk->budget -= FORK_COST;
    return same && same->decisions == path->decisions;
}

static void fork_path(Walk *walk, const Path *path, const Step *step)
{
    for (size_t i = 1; i < step->edges.count; i++) {
        Path other = *path;
        other.step = step->edges.items[i].to;
        other.registers =
            arena_copy(walk->arena, path->registers, walk->cell_count, sizeof *path->registers);
        PUSH(walk->arena, &walk->waiting, other);
    }
}

/* False once the path has ended. */
static bool advance(Walk *walk, Path *path)
{
    Analysis *analysis = walk->analysis;
    const Step *step = &analysis->graph.steps.items[path->step];
    if (path->step == STEP_FALL_THROUGH)
        PUSH(walk->arena, &walk->paths.ends, (PathEnd){path->last, !path->is_doubtful});
    if (step->effects.flow == FLOW_STOP || !is_reached(analysis, path->step))
        return false;
    Vantage vantage = {&analysis->machine, &step->effects, &analysis->facts[path->step],
                       path->registers, walk->cell_count};
    uint32_t next = step->edges.count ? step->edges.items[0].to : STEP_ENTRY;
    bool has_budget = --walk->budget > 0;
    bool is_decided = has_budget && decide(path, &vantage, step, &next);
    bool forks = !is_decided && step->edges.count > 1;
    bool must_widen = has_budget ? forks && add_guess(walk, path)
                                 : step->edges.count && step->predecessor_count > 1;
    if (must_widen && !widen(walk, path))
        return false;
    path->is_doubtful |= forks && !has_budget;
    path->decisions += is_decided;
    run_step(walk, path, &vantage, step);
    if (forks)
        fork_path(walk, path, step);
    path->step = next;
    return step->edges.count;
}

FollowedPaths follow_paths(Analysis *analysis)
{
    Arena *arena = analysis->machine.arena;
    size_t step_count = analysis->graph.steps.count;
    size_t cell_count = analysis->machine.cells.count;
    Walk walk = {analysis,
                 arena,
                 cell_count,
                 .paths.by_step = NEW_ARRAY(arena, Touches, step_count),
                 .is_widened = NEW_ARRAY(arena, bool, step_count),
                 .results = NEW_ARRAY(arena, Range, cell_count),
                 .budget = STEP_BUDGET + (long)step_count};
    PUSH(arena, &walk.waiting,
         (Path){STEP_ENTRY, .registers = NEW_ARRAY(arena, Range, cell_count)});
    while (walk.waiting.count) {
        Path path = walk.waiting.items[--walk.waiting.count];
        while (advance(&walk, &path))
            continue;
    }
    return walk.paths;
}
