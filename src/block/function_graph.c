/* Follows control through a whole function. A step stands for a place in a context, which keeps
 * apart what would be lost where paths meet: each call of a local subroutine has steps of its own,
 * and so has each outcome of the condition that a run of predicated instructions tests. */
#include "block/graph.h"
#include "block/jump_tables.h"
#include "block/side_entries.h"

enum {
    SUBROUTINE_DEPTH_LIMIT = 8,
    STEP_LIMIT = 1 << 16,
};

/* A step with no instruction through which indirect jumps go, so that edges do not grow with the
 * product of the jumps and their destinations. */
typedef enum Junction {
    JUNCTION_OF_TABLE = UINT8_MAX + 1,
    JUNCTION_OF_UNTRACED,
    JUNCTION_OF_COMPUTED,
} Junction;

/* Its bytes are a key, so it has no padding. */
typedef struct Context {
    uint32_t caller; /* the step that called the subroutine; zero outside one */
    uint32_t holds;  /* as Effects.condition; or a Junction */
} Context;

typedef struct Visit {
    uint64_t section;
    uint64_t offset;
    Context context;
} Visit;

/* Indirect jumps whose destinations were not all traced. */
typedef struct Strays {
    ARRAY(uint32_t) jumps;
    size_t joined;             /* how many of them lead to a junction */
    ARRAY(uint32_t) junctions; /* one for each context */
} Strays;

typedef struct Walker {
    Arena *arena;
    const Block *block;
    Graph *graph;
    Diagnostics *diagnostics;
    Map steps;               /* by Visit */
    ARRAY(Context) contexts; /* by step */
    bool **is_visited;       /* by section, then by offset */
    size_t expanded;
    Strays untraced; /* which seem to be tail calls */
    Strays computed;
} Walker;

static Step *step_of(const Walker *walker, uint32_t index)
{
    return &walker->graph->steps.items[index];
}

static Place place_after(const Step *step)
{
    return (Place){step->place.section, step->place.offset + step->fetched.size};
}

static uint32_t step_for(Walker *walker, Place place, Context context)
{
    Visit visit = {place.section, place.offset, context};
    const uint32_t *known = map_find(&walker->steps, (Text){(const char *)&visit, sizeof visit});
    if (known)
        return *known;
    uint32_t added = graph_add_step(walker->arena, walker->graph, place);
    Text key = {arena_copy(walker->arena, &visit, 1, sizeof visit), sizeof visit};
    *map_slot(walker->arena, &walker->steps, key) =
        arena_copy(walker->arena, &added, 1, sizeof added);
    PUSH(walker->arena, &walker->contexts, context);
    return added;
}

static void go_to(Walker *walker, uint32_t from, Place place, Context context)
{
    uint32_t to = STEP_FALL_THROUGH;
    if (item_at(walker->block, place)) {
        to = step_for(walker, place, context);
        walker->is_visited[place.section][place.offset] = true;
    }
    graph_add_edge(walker->arena, walker->graph, from, (Edge){.to = to});
}

static uint32_t go_to_junction(Walker *walker, uint32_t from, Junction kind, Place place)
{
    uint32_t to = step_for(walker, place, (Context){walker->contexts.items[from].caller, kind});
    graph_add_edge(walker->arena, walker->graph, from, (Edge){.to = to});
    return to;
}

static void jump_to(Walker *walker, uint32_t from, Place place)
{
    go_to(walker, from, place, (Context){.caller = walker->contexts.items[from].caller});
}

static bool never_returns(const Symbol *callee)
{
    static const char *const names[] = {"abort",       "exit",          "_exit",
                                        "_Exit",       "quick_exit",    "longjmp",
                                        "_longjmp",    "siglongjmp",    "pthread_exit",
                                        "thrd_exit",   "__assert_fail", "__stack_chk_fail",
                                        "__cxa_throw", "__cxa_rethrow", "_Unwind_Resume"};
    for (size_t i = 0; callee && i < COUNT_OF(names); i++)
        if (text_is(callee->name, names[i]))
            return true;
    return false;
}

/* Whether nothing that could run comes next: the end, a pool of constants or, if allowed, a trap.
 */
static bool is_dead_end(const Block *block, Place place, bool may_trap)
{
    const Item *item = item_at(block, place);
    while (item && (item->kind == ITEM_PADDING ||
                    (item->instruction &&
                     strcmp(block->target->isa->mnemonic(item->instruction), "nop") == 0))) {
        place.offset = item->offset + item->size;
        item = item_at(block, place);
    }
    if (!item || item->kind == ITEM_INSTRUCTION)
        return !item || (may_trap && abi_purpose(block->abi, item->instruction) == PURPOSE_TRAP);
    Text directive = sources_text(block->sources, item->statement);
    return has_label_at(block, place) ||
           (item->size >= block->target->pointer_size && !text_strip_prefix(&directive, ".ins"));
}

static bool goes_on(const Walker *walker, const Step *step)
{
    const Block *block = walker->block;
    Flow flow = step->effects.flow;
    if (flow == FLOW_CALL)
        return !never_returns(step->outside) && !is_dead_end(block, place_after(step), true);
    if (abi_purpose(block->abi, step->fetched.instruction) == PURPOSE_TRAP ||
        (flow == FLOW_SYSTEM_CALL && block->contract.never_returns))
        return !is_dead_end(block, place_after(step), false);
    return flow != FLOW_JUMP && flow != FLOW_RETURN && flow != FLOW_STOP;
}

static bool call_subroutine(Walker *walker, uint32_t index, Place place)
{
    unsigned depth = 0;
    for (uint32_t call = index; call; call = walker->contexts.items[call].caller)
        depth++;
    if (depth > SUBROUTINE_DEPTH_LIMIT)
        return diagnose_as(
            walker->diagnostics, DIAGNOSTIC_UNSUPPORTED, step_of(walker, index)->fetched.span,
            "calls to its own labels are recursive, or more than %d deep", SUBROUTINE_DEPTH_LIMIT);
    /* A call to the next instruction only takes its address. */
    if (same_place(place, place_after(step_of(walker, index))))
        jump_to(walker, index, place);
    else
        go_to(walker, index, place, (Context){.caller = index});
    return true;
}

static void jump_indirectly(Walker *walker, uint32_t index)
{
    Step *step = step_of(walker, index);
    uint32_t caller = walker->contexts.items[index].caller;
    if (step->effects.flow == FLOW_RETURN) {
        step->escapes = !caller;
        if (caller)
            go_to(walker, index, place_after(step_of(walker, caller)),
                  (Context){.caller = walker->contexts.items[caller].caller});
        return;
    }
    Destinations destinations = trace_destinations(walker->block, step->place);
    step->escapes = !has_destination(&destinations) && !destinations.is_computed;
    if (step->escapes)
        PUSH(walker->arena, &walker->untraced.jumps, index);
    if (destinations.is_computed)
        PUSH(walker->arena, &walker->computed.jumps, index);
    EACH (const Place, place, destinations.places)
        jump_to(walker, index, *place);
    EACH (const Place, table, destinations.tables)
        go_to_junction(walker, index, JUNCTION_OF_TABLE, *table);
}

static bool add_successors(Walker *walker, uint32_t index, Context context)
{
    Step *step = step_of(walker, index);
    Flow flow = step->effects.flow;
    Place place;
    bool is_local = step->effects.target && step_destination(step, &place);
    if (flow == FLOW_CALL && is_local && !same_place(place, (Place){0}))
        return call_subroutine(walker, index, place);
    Register link = walker->block->abi->link;
    if (flow == FLOW_CALL && link.file && !lanes_written(&step->effects, link))
        return diagnose_as(walker->diagnostics, DIAGNOSTIC_UNSUPPORTED, step->fetched.span,
                           "this call links through a register that the convention does not use");
    step->calls_out = flow == FLOW_CALL || flow == FLOW_SYSTEM_CALL;
    if (step->calls_out || writes_flags(walker->block->target, &step->effects))
        context.holds = 0;
    if (goes_on(walker, step))
        go_to(walker, index, place_after(step), context);

    if (flow != FLOW_JUMP && flow != FLOW_BRANCH && flow != FLOW_RETURN)
        return true;
    if (is_local)
        jump_to(walker, index, place);
    else if (step_of(walker, index)->effects.target)
        step_of(walker, index)->escapes = true;
    else
        jump_indirectly(walker, index);
    return true;
}

static void follow_signature(const Abi *abi, Purpose purpose, Effects *effects)
{
    Slice link = {SLICE_REGISTER, .size = abi->link.size, .reg = abi->link};
    Slice key = {SLICE_CONSTANT, .size = abi->link.size,
                 .constant = purpose == PURPOSE_SIGNS_LINK ? USUAL_SIGNATURE : ODD_SIGNATURE};
    PUSH(effects->arena, &effects->transfers,
         (Transfer){TRANSFER_XOR, .to = link, .a = link, .b = key});
    effects->traits = 0;
}

/* Returns the instruction's condition if it is skipped outright when that fails. */
static uint8_t find_effects(const Block *block, Step *step)
{
    const Fetched *fetched = &step->fetched;
    if (!fetched->instruction)
        return 0;
    block->target->isa->effects(&fetched->mode, fetched->instruction, &step->effects);
    uint8_t condition = step->effects.condition;
    if (condition) {
        step->effects = (Effects){.arena = step->effects.arena, .assumes_condition = true};
        block->target->isa->effects(&fetched->mode, fetched->instruction, &step->effects);
    }
    Purpose purpose = abi_purpose(block->abi, fetched->instruction);
    if (block->abi->link.file && signs_link(purpose))
        follow_signature(block->abi, purpose, &step->effects);
    return step->effects.condition ? 0 : condition;
}

static bool expand(Walker *walker, uint32_t index)
{
    Step *step = step_of(walker, index);
    Context context = walker->contexts.items[index];
    Place place = step->place;
    if (context.holds == JUNCTION_OF_TABLE) {
        Places destinations = table_destinations(walker->block, place);
        EACH (const Place, destination, destinations)
            jump_to(walker, index, *destination);
    }
    if (context.holds >= JUNCTION_OF_TABLE)
        return true;
    if (!fetch(walker->block, place, &step->fetched, walker->diagnostics))
        return false;
    uint8_t condition = find_effects(walker->block, step);
    if (condition == context.holds)
        return add_successors(walker, index, context);

    /* The step does nothing itself: it skips the instruction, forgets a condition, or forks. */
    step->fetched.instruction = NULL;
    step->effects = (Effects){.arena = walker->arena};
    if (condition && context.holds == (condition ^ 1U)) {
        go_to(walker, index, place_after(step), context);
    } else if (context.holds) {
        jump_to(walker, index, place);
    } else {
        go_to(walker, index, place, (Context){context.caller, condition});
        go_to(walker, index, place, (Context){context.caller, condition ^ 1U});
    }
    return true;
}

static bool expand_all(Walker *walker)
{
    while (walker->expanded < walker->graph->steps.count) {
        if (walker->expanded > STEP_LIMIT)
            return diagnose_as(walker->diagnostics, DIAGNOSTIC_UNSUPPORTED, (Span){0},
                               "it has more than %d instructions to follow", STEP_LIMIT);
        if (!expand(walker, (uint32_t)walker->expanded++))
            return false;
    }
    return true;
}

static void send_strays(Walker *walker, Strays *strays, Junction kind, Place place)
{
    for (; strays->joined < strays->jumps.count; strays->joined++) {
        uint32_t jump = strays->jumps.items[strays->joined];
        uint32_t junction = go_to_junction(walker, jump, kind, (Place){0});
        step_of(walker, jump)->escapes = false;
        if (step_of(walker, junction)->predecessor_count == 1)
            PUSH(walker->arena, &strays->junctions, junction);
    }
    EACH (const uint32_t, junction, strays->junctions)
        jump_to(walker, *junction, place);
}

/* Code whose address is taken, and that nothing else reaches, is where the other jumps go. */
static bool reach_taken_places(Walker *walker)
{
    Places taken = taken_places(walker->block);
    EACH (const Place, place, taken) {
        if (walker->is_visited[place->section][place->offset])
            continue;
        if (!walker->untraced.jumps.count && !walker->computed.jumps.count)
            return diagnose_as(walker->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                               item_at(walker->block, *place)->span,
                               "the address of this code is taken, and no jump here leads to it");
        if (walker->computed.jumps.count)
            send_strays(walker, &walker->computed, JUNCTION_OF_COMPUTED, *place);
        else
            send_strays(walker, &walker->untraced, JUNCTION_OF_UNTRACED, *place);
        if (!expand_all(walker))
            return false;
    }
    return true;
}

/* An instruction that nothing reaches belongs to the last computed jump above it. */
static bool reach_unlabelled_places(Walker *walker)
{
    EACH (const Item, item, walker->block->assembly.sections.items[0].items) {
        Place place = {0, item->offset};
        if (item->kind != ITEM_INSTRUCTION || walker->is_visited[0][item->offset])
            continue;
        uint32_t nearest = STEP_ENTRY;
        EACH (const uint32_t, jump, walker->computed.jumps) {
            uint64_t offset = step_of(walker, *jump)->place.offset;
            if (offset < item->offset && offset >= step_of(walker, nearest)->place.offset)
                nearest = *jump;
        }
        if (nearest != STEP_ENTRY && !is_dead_end(walker->block, place, true))
            jump_to(walker, nearest, place);
        if (!expand_all(walker))
            return false;
    }
    return true;
}

bool graph_follow_function(const Block *block, Graph *graph, Diagnostics *diagnostics)
{
    Arena *arena = graph->arena;
    const Assembly *assembly = &block->assembly;
    Walker walker = {arena, block, graph, diagnostics, .expanded = graph->steps.count};
    walker.is_visited = NEW_ARRAY(arena, bool *, assembly->sections.count);
    for (size_t i = 0; i < assembly->sections.count; i++)
        walker.is_visited[i] = NEW_ARRAY(arena, bool, assembly->sections.items[i].size + 1);
    for (uint32_t step = STEP_ENTRY; step <= STEP_GOTO; step++)
        PUSH(arena, &walker.contexts, (Context){0});
    jump_to(&walker, STEP_ENTRY, (Place){0});
    if (!expand_all(&walker) || !reach_taken_places(&walker) || !reach_unlabelled_places(&walker))
        return false;
    EACH (const uint32_t, jump, walker.computed.jumps)
        step_of(&walker, *jump)->escapes = !step_of(&walker, *jump)->edges.count;
    return true;
}
