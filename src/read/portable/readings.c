/* Tries every view of each value in a line, and keeps those that assemble. The tables thus decide
 * what `{x}` can mean, and nothing here knows an instruction. */
#include "read/portable/stages.h"

/* The first stands for an access of any other size, or for none. */
static const View memory_views[] = {
    {.file = FILE_MEMORY, .size = 0},  {.file = FILE_MEMORY, .size = 1},
    {.file = FILE_MEMORY, .size = 2},  {.file = FILE_MEMORY, .size = 4},
    {.file = FILE_MEMORY, .size = 8},  {.file = FILE_MEMORY, .size = 16},
    {.file = FILE_MEMORY, .size = 32}, {.file = FILE_MEMORY, .size = 64},
};

typedef struct Search {
    Portable *portable;
    Row *row;
    bool wants_all;
    bool has_memory;
    Arena *scratch; /* for the probes, most of which fail */
    Witness witnesses[ROW_USE_LIMIT];
    Reading reading;
    Mode *after;
} Search;

bool view_suits(const View *view, const BindingUse *use)
{
    Text written = use->part->view.text;
    if (!written.length)
        return !view->is_explicit && view->is_before_dot == use->is_before_dot;
    return view->names && text_is_among(written, view->names);
}

static bool overlap(Span a, Span b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool is_within(Location location, Span span)
{
    return span.begin <= location && location < span.end;
}

static Span blank_span(const Row *row, const Probe *probe, size_t use)
{
    const Blank *blank = probe->blanks.items;
    EACH (const Segment, segment, row->segments) {
        bool is_use = segment->kind == SEGMENT_USE;
        if (is_use && segment->use == use)
            break;
        blank +=
            is_use ? !row->uses.items[segment->use].is_machines : segment->kind == SEGMENT_LABEL;
    }
    return blank->span;
}

static const MemoryUse *access_at(const Effects *effects, Span span)
{
    EACH (const MemoryUse, access, effects->memory)
        if (overlap(access->span, span))
            return access;
    return NULL;
}

static bool has_its_size(const View *view, const MemoryUse *access)
{
    uint32_t size = access ? access->size : 0;
    bool has_view_of_its_own = count_bits(size) == 1 && size <= MAX_LANES;
    return view && view->size == (has_view_of_its_own ? size : 0);
}

/* The members of a list have no locations. */
static bool writes_register(const Effects *effects, const View *view, Witness witness, Span span)
{
    EACH (const RegisterUse, write, effects->writes)
        if (write->reg.file == view->file && write->reg.number == witness.number &&
            (!write->reg.at || is_within(write->reg.at, span)))
            return true;
    return false;
}

static void note_use(Search *search, const Probe *probe, const Effects *effects, size_t index)
{
    BindingUse *use = &search->row->uses.items[index];
    Binding *binding = use->binding;
    const View *view = search->reading.views[index];
    if (!has_view(use) || !view)
        return;
    Span span = blank_span(search->row, probe, index);
    const MemoryUse *access = is_in_memory(binding) ? access_at(effects, span) : NULL;
    bool is_named = false;
    for (size_t i = 0; i < probe->instruction.operand_count; i++) {
        const Operand *operand = &probe->instruction.operands[i];
        bool is_here = is_within(operand->reg.at, span) || is_within(operand->index.at, span);
        is_named |= is_here && operand->kind != OPERAND_LIST;
        use->is_in_address |= is_here && operand->kind == OPERAND_MEMORY && !is_in_memory(binding);
        use->is_in_list |= operand->kind == OPERAND_LIST && overlap(operand->span, span) &&
                           count_bits((uint64_t)operand->value.constant) > 1;
    }
    EACH (const RegisterUse, write, effects->writes)
        use->is_written |= is_named && is_within(write->reg.at, span);
    if (!is_named)
        use->is_written |= writes_register(effects, view, search->witnesses[index], span);
    if (access && !view->size && access->size > binding->access_size)
        binding->access_size = access->size;
    use->is_written |= access && access->writes;
    binding->is_written |= use->is_written;
}

/* A parser may look one token past where it stops, so the next use is blamed too. */
static Outcome blame_uses(const Search *search, const Probe *probe)
{
    const Row *row = search->row;
    const Dialect *dialect = search->portable->dialect;
    const Operand *misfit = probe->is_parsed && dialect->find_misfit
                                ? dialect->find_misfit(&row->mode, &probe->instruction)
                                : NULL;
    Location stop = misfit ? misfit->span.end : probe->stop;
    for (size_t i = 0; i < row->uses.count; i++)
        if (has_view(&row->uses.items[i]) && blank_span(row, probe, i).begin > stop)
            return i + 1;
    return row->uses.count;
}

static Outcome try_reading(Search *search)
{
    Portable *portable = search->portable;
    Row *row = search->row;
    arena_reset(search->scratch);
    Sources sources = {.arena = search->scratch};
    Diagnostics ignored = {.arena = search->scratch, .is_wordless = true};
    Effects effects = {.arena = search->scratch};
    Probe probe;
    if (!take_step(portable))
        return 0;
    if (!probe_row(portable, &sources, row, &search->reading, search->witnesses, &probe, &ignored))
        return blame_uses(search, &probe);
    if (probe.instruction.form && (search->has_memory || search->wants_all))
        portable->target->isa->effects(&row->mode, &probe.instruction, &effects);
    for (size_t i = 0; i < row->uses.count; i++)
        if (has_view(&row->uses.items[i]) && is_in_memory(row->uses.items[i].binding) &&
            !has_its_size(search->reading.views[i],
                          access_at(&effects, blank_span(row, &probe, i))))
            return row->uses.count;
    *search->after = probe.mode;
    if (!probe.instruction.form && directive_name(row).length)
        row->kind = ROW_DIRECTIVE;
    for (size_t i = 0; search->wants_all && i < row->uses.count; i++)
        note_use(search, &probe, &effects, i);
    return FOUND;
}

/* `[{p}]` means the whole register though a part could be an address too. A value that was declared
 * in a register is no wider than the view that was named, and is just that view unless its type
 * can choose. */
static unsigned preference(const Portable *portable, const BindingUse *use, const View *view)
{
    const Binding *binding = use->binding;
    bool is_general_value = is_general(portable, binding);
    if (use->is_in_address && is_general_value)
        return view->size;
    if (!binding->pin.file)
        return 0;
    bool fits = is_general_value && binding->expression ? view->size <= binding->pin.size
                                                        : view->size == binding->pin.size;
    return fits ? UINT8_MAX : view->size;
}

/* Above zero if the reading in hand is preferred to those found so far. Earlier uses count more. */
static int compare_with_found(const Search *search)
{
    const Row *row = search->row;
    for (size_t i = 0; row->readings.count && i < row->uses.count; i++) {
        const BindingUse *use = &row->uses.items[i];
        if (!has_view(use))
            continue;
        unsigned ours = preference(search->portable, use, search->reading.views[i]);
        unsigned theirs = preference(search->portable, use, row->readings.items[0].views[i]);
        if (ours != theirs)
            return ours > theirs ? 1 : -1;
    }
    return 0;
}

static Outcome try_constants(Search *search)
{
    Row *row = search->row;
    if (compare_with_found(search) < 0)
        return row->uses.count;
    Outcome outcome = 0;
    unsigned count = witness_count(search->portable, row);
    choose_row_witnesses(search->portable, row, &search->reading, search->witnesses);
    for (unsigned witness = 0; witness < count; witness++) {
        search->reading.witness = (uint8_t)witness;
        outcome = furthest(outcome, try_reading(search));
        if (outcome != FOUND)
            continue;
        if (compare_with_found(search) > 0)
            row->readings.count = 0;
        if (search->wants_all)
            PUSH(search->portable->arena, &row->readings, search->reading);
        break;
    }
    return outcome;
}

/* The widest come first, as they are the likeliest to assemble and to be preferred. */
static Outcome try_views(Search *search, size_t index)
{
    if (!take_step(search->portable))
        return 0;
    if (index == search->row->uses.count)
        return try_constants(search);
    const BindingUse *use = &search->row->uses.items[index];
    if (!has_view(use))
        return try_views(search, index + 1);
    const Dialect *dialect = search->portable->dialect;
    bool is_memory = is_in_memory(use->binding);
    if (is_memory && use->is_in_brackets)
        return index + 1;
    const View *views = is_memory ? memory_views : dialect->views;
    size_t count = is_memory ? COUNT_OF(memory_views) : dialect->view_count;
    Outcome outcome = index + 1;
    while (count) {
        const View *view = &views[--count];
        if (view->file != use->binding->file || !view_suits(view, use))
            continue;
        search->reading.views[index] = view;
        Outcome next = try_views(search, index + 1);
        if (next <= index)
            return outcome == FOUND ? FOUND : next;
        outcome = furthest(outcome, next);
        if (outcome == FOUND && !search->wants_all)
            break;
    }
    return outcome;
}

Outcome find_readings(Portable *portable, Row *row, bool wants_all, Mode *after)
{
    Search search = {portable, row, wants_all, .scratch = &portable->scratch, .after = after};
    EACH (const BindingUse, use, row->uses)
        search.has_memory |= has_view(use) && is_in_memory(use->binding);
    Outcome outcome = try_views(&search, 0);
    search.reading.spells_size = true;
    if (outcome != FOUND && search.has_memory)
        outcome = furthest(outcome, try_views(&search, 0));
    Reading *readings = row->readings.items;
    for (size_t low = 0, high = row->readings.count; low + 1 < high; low++) {
        Reading narrower = readings[--high];
        readings[high] = readings[low];
        readings[low] = narrower;
    }
    return outcome;
}
