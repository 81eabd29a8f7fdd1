/* Follows control from a block's first byte, fetching each instruction as it is reached, so that
 * data which is jumped over is never taken for code. */
#include "block/graph.h"

#include "block/side_entries.h"

typedef ARRAY(uint32_t) StepList;

/* Steps with no instruction through which indirect jumps and returns go, so that edges do not grow
 * with the product of those and their destinations. */
enum {
    TO_CALLERS,
    TO_TAKEN_LABELS,
    TO_UNREACHED_LABELS,
    JUNCTION_COUNT,
};

typedef struct Builder {
    Arena *arena;
    const Block *block;
    Graph *graph;
    Diagnostics *diagnostics;
    SideEntries entries;
    uint32_t **step_at;         /* by section, then by offset; zero where there is none yet */
    size_t expanded;            /* how many steps have their edges */
    StepList indirect;          /* jumps and returns whose targets are not known yet */
    ARRAY(Place) return_places; /* after the calls whose targets are in the block */
    uint32_t junctions[JUNCTION_COUNT]; /* zero until needed */
} Builder;

static Step *step_of(const Builder *builder, uint32_t index)
{
    return &builder->graph->steps.items[index];
}

uint32_t graph_add_step(Arena *arena, Graph *graph, Place place)
{
    PUSH(arena, &graph->steps, (Step){.place = place, .effects = {.arena = arena}});
    return (uint32_t)graph->steps.count - 1;
}

void graph_add_edge(Arena *arena, Graph *graph, uint32_t from, Edge edge)
{
    PUSH(arena, &graph->steps.items[from].edges, edge);
    graph->steps.items[edge.to].predecessor_count++;
}

static uint32_t add_step(Builder *builder, Place place)
{
    return graph_add_step(builder->arena, builder->graph, place);
}

static void add_edge(Builder *builder, uint32_t from, uint32_t to, bool is_trap)
{
    if (to != STEP_FALL_THROUGH || !builder->block->contract.never_returns)
        graph_add_edge(builder->arena, builder->graph, from, (Edge){to, is_trap});
}

static uint32_t *slot_of(Builder *builder, Place place)
{
    uint32_t **steps = &builder->step_at[place.section];
    if (!*steps)
        *steps = NEW_ARRAY(builder->arena, uint32_t,
                           builder->block->assembly.sections.items[place.section].size + 1);
    return &(*steps)[place.offset];
}

/* Where control really goes on: code that is patched in ends where the code it replaces does. */
static Place leave_patch(const Builder *builder, Place from, Place to)
{
    Detours patches = detours_at(&builder->entries.by_patch_end, to);
    EACH (const Detour, patch, patches)
        if (from.section == to.section && from.offset >= label_offset(patch->to) &&
            from.offset < to.offset)
            return patch->resume;
    return to;
}

static void go_to_place(Builder *builder, uint32_t from, Place place, bool is_trap)
{
    place = leave_patch(builder, step_of(builder, from)->place, place);
    const Section *section = &builder->block->assembly.sections.items[place.section];
    if (place.offset > section->size || (place.section && place.offset == section->size) ||
        !section->is_code) {
        step_of(builder, from)->escapes = true;
        return;
    }
    uint32_t *slot = slot_of(builder, place);
    if (!*slot)
        *slot = add_step(builder, place);
    add_edge(builder, from, *slot, is_trap);
}

static void go_to_symbol(Builder *builder, uint32_t from, const Symbol *symbol, bool is_trap)
{
    if (is_goto_label(symbol))
        add_edge(builder, from, STEP_GOTO, is_trap);
    else
        go_to_place(builder, from, label_place(symbol), is_trap);
}

bool step_destination(Step *step, Place *place)
{
    const Operand *target = step->effects.target;
    Value value;
    if (expression_evaluate(target->value, &value))
        return false;
    step->outside = value.plus && value.plus->kind != SYMBOL_LABEL ? value.plus : NULL;
    /* A constant is a distance if it was decoded, and an absolute address if it was written. */
    if (step->outside || (!value.plus && target->span.begin))
        return false;
    *place = value.plus ? label_place(value.plus) : step->place;
    place->offset += (uint64_t)value.number;
    return true;
}

/* False if the target is outside the block. */
static bool go_to_target(Builder *builder, uint32_t from)
{
    Step *step = step_of(builder, from);
    Place place;
    if (step_destination(step, &place)) {
        go_to_place(builder, from, place, false);
        return true;
    }
    if (!step->outside || !is_goto_label(step->outside))
        return false;
    step->outside = NULL;
    add_edge(builder, from, STEP_GOTO, false);
    return true;
}

static void add_successors(Builder *builder, uint32_t index)
{
    const Step *step = step_of(builder, index);
    Flow flow = step->effects.flow;
    Place next = {step->place.section, step->place.offset + step->fetched.size};
    bool is_direct = step->effects.target != NULL;
    bool is_local = is_direct && go_to_target(builder, index);
    if (flow == FLOW_CALL && is_local) {
        PUSH(builder->arena, &builder->return_places, next);
        if (builder->junctions[TO_CALLERS])
            go_to_place(builder, builder->junctions[TO_CALLERS], next, false);
        return;
    }
    if (flow == FLOW_CALL || flow == FLOW_SYSTEM_CALL)
        step_of(builder, index)->calls_out = true;
    else if (is_direct && !is_local)
        step_of(builder, index)->escapes = true;
    else if (!is_direct && flow != FLOW_NEXT && flow != FLOW_STOP)
        PUSH(builder->arena, &builder->indirect, index);
    if (flow != FLOW_JUMP && flow != FLOW_RETURN && flow != FLOW_STOP)
        go_to_place(builder, index, next, false);
}

/* If tables lead away from this step's place, makes it the fork and gives the instruction a new
 * step, as a detour is taken before the instruction has any effect. */
static uint32_t add_detours(Builder *builder, uint32_t index)
{
    Place place = step_of(builder, index)->place;
    Detours detours = detours_at(&builder->entries.by_start, place);
    EACH (const Detour, detour, detours) {
        if (detour->is_patch && label_offset(detour->to) == detour->patch_end)
            go_to_place(builder, index, detour->resume, false);
        else
            go_to_symbol(builder, index, detour->to, !detour->is_patch);
    }
    if (!detours.count)
        return index;
    uint32_t moved = add_step(builder, place);
    add_edge(builder, index, moved, false);
    return moved;
}

static bool expand(Builder *builder, uint32_t index)
{
    const Block *block = builder->block;
    Place place = step_of(builder, index)->place;
    if (*slot_of(builder, place) != index)
        return true;
    index = add_detours(builder, index);
    if (place.offset == block->assembly.sections.items[place.section].size) {
        add_edge(builder, index, STEP_FALL_THROUGH, false);
        return true;
    }
    Step *step = step_of(builder, index);
    if (!fetch(block, place, &step->fetched, builder->diagnostics))
        return false;
    if (step->fetched.instruction)
        block->target->isa->effects(&step->fetched.mode, step->fetched.instruction, &step->effects);
    add_successors(builder, index);
    return true;
}

static bool expand_all(Builder *builder)
{
    while (builder->expanded < builder->graph->steps.count)
        if (!expand(builder, (uint32_t)builder->expanded++))
            return false;
    return true;
}

/* A table of differences leaves no trace of its labels, so those that nothing else reaches are
 * taken for its entries. */
static bool go_to_unreached_labels(Builder *builder, uint32_t from)
{
    const Block *block = builder->block;
    EACH (Symbol *, label, block->assembly.symbols.all) {
        if (!expand_all(builder))
            return false;
        if (is_code_label(block, *label) && !*slot_of(builder, label_place(*label)))
            go_to_symbol(builder, from, *label, false);
    }
    return true;
}

static bool make_junction(Builder *builder, unsigned kind)
{
    if (builder->junctions[kind])
        return true;
    uint32_t step = builder->junctions[kind] = add_step(builder, (Place){0});
    if (kind == TO_CALLERS)
        EACH (const Place, place, builder->return_places)
            go_to_place(builder, step, *place, false);
    if (kind == TO_TAKEN_LABELS)
        EACH (const Symbol *, label, builder->entries.taken)
            go_to_symbol(builder, step, *label, false);
    return kind != TO_UNREACHED_LABELS || go_to_unreached_labels(builder, step);
}

/* A return goes back to the block's own calls, if it makes any. Otherwise it, like an indirect
 * jump, goes to the labels whose addresses are taken. */
static bool add_indirect_edges(Builder *builder, uint32_t from)
{
    size_t edge_count = step_of(builder, from)->edges.count;
    bool is_return = step_of(builder, from)->effects.flow == FLOW_RETURN;
    unsigned first = is_return && builder->return_places.count ? TO_CALLERS : TO_TAKEN_LABELS;
    for (unsigned kind = first; kind <= (is_return ? first : TO_UNREACHED_LABELS); kind++) {
        if (!make_junction(builder, kind))
            return false;
        const Step *junction = step_of(builder, builder->junctions[kind]);
        step_of(builder, from)->escapes |= junction->escapes;
        if (junction->edges.count)
            add_edge(builder, from, builder->junctions[kind], false);
    }
    if (step_of(builder, from)->edges.count > edge_count)
        return true;
    if (!is_return && builder->block->goto_count)
        add_edge(builder, from, STEP_GOTO, false);
    else
        step_of(builder, from)->escapes = true;
    return true;
}

/* Reverse postorder, by a depth-first search with a stack of its own. */
static void order_steps(Arena *arena, Graph *graph)
{
    uint32_t *edges_seen = NEW_ARRAY(arena, uint32_t, graph->steps.count);
    bool *is_seen = NEW_ARRAY(arena, bool, graph->steps.count);
    uint32_t *path = NEW_ARRAY(arena, uint32_t, graph->steps.count);
    uint32_t *order = NEW_ARRAY(arena, uint32_t, graph->steps.count);
    size_t first = graph->steps.count;
    path[0] = STEP_ENTRY;
    for (size_t depth = 1; depth;) {
        uint32_t index = path[depth - 1];
        const Step *step = &graph->steps.items[index];
        if (edges_seen[index] == step->edges.count) {
            order[--first] = index;
            depth--;
            continue;
        }
        uint32_t next = step->edges.items[edges_seen[index]++].to;
        if (!is_seen[next])
            path[depth++] = next;
        is_seen[next] = true;
    }
    graph->order.items = order + first;
    graph->order.count = graph->steps.count - first;
}

static bool follow_statement(const Block *block, Graph *graph, Diagnostics *diagnostics)
{
    Arena *arena = graph->arena;
    Builder builder = {.arena = arena,
                       .block = block,
                       .graph = graph,
                       .diagnostics = diagnostics,
                       .entries = find_side_entries(block),
                       .step_at = NEW_ARRAY(arena, uint32_t *, block->assembly.sections.count),
                       .expanded = STEP_GOTO + 1};
    graph->has_patch = builder.entries.by_patch_end.count;
    go_to_place(&builder, STEP_ENTRY, (Place){0}, false);
    for (size_t resolved = 0;; resolved++) {
        if (!expand_all(&builder))
            return false;
        if (resolved == builder.indirect.count)
            break;
        if (!add_indirect_edges(&builder, builder.indirect.items[resolved]))
            return false;
    }
    /* It is the jumps that escape, as a junction has no instruction to blame. */
    for (size_t kind = 0; kind < JUNCTION_COUNT; kind++)
        if (builder.junctions[kind])
            step_of(&builder, builder.junctions[kind])->escapes = false;
    return true;
}

bool graph_build(Arena *arena, const Block *block, Graph *graph, Diagnostics *diagnostics)
{
    EACH (const Section, section, block->assembly.sections)
        if (section->is_code && section->size > BLOCK_SIZE_LIMIT)
            return diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, (Span){0},
                               "it has more than %d bytes of code", BLOCK_SIZE_LIMIT);
    *graph = (Graph){.arena = arena};
    while (graph->steps.count <= STEP_GOTO)
        graph_add_step(arena, graph, (Place){0});
    if (!(block->abi ? graph_follow_function : follow_statement)(block, graph, diagnostics))
        return false;
    order_steps(arena, graph);
    return true;
}
