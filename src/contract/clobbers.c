/* clobbered-register, clobbered-input and clobbered-flags: at each exit, every register that the
 * contract does not give away must hold the value that it came in with. */
#include "contract/rules.h"

#include <stdlib.h>

typedef struct Breach {
    unsigned cell;
    uint32_t step;
    Lanes written; /* by that step */
    Lanes changed; /* at an exit */
} Breach;

/* The lanes of a cell that the compiler expects to find unchanged. */
static Lanes kept_lanes(const Checker *checker, const Cell *cell)
{
    const Target *target = checker->target;
    const Contract *contract = &checker->block->contract;
    Register reg = cell->reg;
    Lanes used = low_bits(target->used_lanes[reg.file]);
    if (!reg.file || cell->output || same_register(reg, target->stack_pointer))
        return 0;
    if (reg.symbol)
        return used;
    if (register_role(target, reg) == ROLE_FLAGS)
        return contract->clobbers_flags || target->isa->compilers->assumes_cc ? 0 : used;
    used &= ~clobbered_lanes(contract, reg);
    /* The far end of a register stack is where pushes go; check_machine_state looks at that. */
    if (register_role(target, reg) == ROLE_STACK && !cell->input &&
        reg.number >= target->isa->files[reg.file].count - deepest_push(checker))
        return 0;
    return cell->input || has_register(&target->allocatable, reg) ? used : 0;
}

/* The first step that changes some of the lanes. */
static Breach find_culprit(Checker *checker, unsigned cell, Lanes changed)
{
    Analysis *analysis = &checker->analysis;
    EACH_STEP (step, checker) {
        Lanes lanes = state_changed_lanes(&analysis->machine, &analysis->facts[*step].after, cell);
        Lanes written = lanes & changed ? written_by(analysis, *step, cell) : 0;
        if (written & lanes & changed)
            return (Breach){cell, *step, written, changed};
    }
    return (Breach){cell, STEP_ENTRY, changed, changed};
}

/* Named as the instruction names it, unless only what it zeroes beyond that matters. */
static const char *breach_name(const Checker *checker, const Breach *breach)
{
    EACH (const RegisterUse, write, step_at(checker, breach->step)->effects.writes) {
        Lanes named =
            register_lanes(write->reg) & low_bits(checker->target->used_lanes[write->reg.file]);
        if (same_register(write->reg, cell_at(checker, breach->cell)->reg) &&
            named & breach->changed)
            return lanes_name(checker, breach->cell, named);
    }
    return lanes_name(checker, breach->cell, breach->changed);
}

static void report_input(Checker *checker, const Breach *breach)
{
    const Cell *cell = cell_at(checker, breach->cell);
    const char *label = cell->input->label;
    const char *where =
        cell->reg.symbol ? "" : format_text(checker->arena, " (%s)", breach_name(checker, breach));
    Finding *finding = report(checker, RULE_CLOBBERED_INPUT, breach->step, cell->input,
                              "%s changes %s%s, which is only an input",
                              step_name(checker, breach->step), label, where);

    finding->consequence = "the compiler may go on using that register as if it held the input";
    finding->fix = format_text(
        checker->arena, "make %s a \"+\" operand, on a copy if C still needs the value", label);
    finding->remedy.kind = REMEDY_WRITABLE;
}

static void report_flags(Checker *checker, const Breach *breach)
{
    Finding *finding = report(checker, RULE_CLOBBERED_FLAGS, breach->step, NULL,
                              "%s changes the flags, and \"cc\" is not a clobber",
                              step_name(checker, breach->step));
    finding->consequence = "the compiler may compare before this statement and branch after it";
    advise_clobber(checker, finding, "cc");
}

static const char *list_separator(size_t index, size_t count)
{
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

/* One finding for all that one instruction clobbers. */
static void report_registers(Checker *checker, const Breach *breaches, size_t count)
{
    enum {
        MOST_NAMED = 4
    };
    Buffer names = {.arena = checker->arena};
    Buffer clobbers = {.arena = checker->arena};
    Buffer remedy = {.arena = checker->arena};
    size_t named = count > MOST_NAMED ? MOST_NAMED - 1 : count;
    for (size_t i = 0; i < count; i++) {
        Register reg = cell_at(checker, breaches[i].cell)->reg;
        reg.offset = (uint8_t)first_bit(breaches[i].changed);
        reg.size = (uint8_t)(bit_length(breaches[i].changed) - reg.offset);
        if (i < named)
            buffer_format(&names, "%s%s", list_separator(i, count),
                          breach_name(checker, &breaches[i]));
        const char *clobber = checker->target->isa->compilers->clobber_name(checker->target, reg);
        buffer_format(&clobbers, "%s\"%s\"", i ? ", " : "", clobber);
        buffer_format(&remedy, "%s%s", i ? " " : "", clobber);
    }
    if (named < count)
        buffer_format(&names, " and %zu more", count - named);

    uint32_t step = breaches->step;
    bool is_call = step_at(checker, step)->effects.flow == FLOW_CALL;
    const char *name = buffer_text(&names).start;
    Finding *finding = report(
        checker, RULE_CLOBBERED_REGISTER, step, NULL, "%s %s %s, which %s",
        step_name(checker, step), is_call ? "lets the callee write" : "writes", name,
        count > 1 ? "are neither outputs nor clobbers" : "is neither an output nor a clobber");
    Lanes restored = breaches->written & ~breaches->changed & 1;
    finding->subject = buffer_text(&clobbers).start;

    finding->consequence = format_text(
        checker->arena, "%sthe compiler may keep a value in %s across this statement",
        restored ? "only its low part is restored, and " : "", count > 1 ? "any of them" : name);
    finding->fix = format_text(checker->arena, "add %s to the clobbers", finding->subject);
    finding->remedy = (Remedy){REMEDY_CLOBBER, .names = buffer_text(&remedy).start};
}

static int compare_breaches(const void *left, const void *right)
{
    const Breach *a = left;
    const Breach *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return a->cell < b->cell ? -1 : a->cell > b->cell;
}

void check_clobbers(Checker *checker)
{
    ARRAY(Breach) breaches = {0};
    for (unsigned index = 0; index < checker->analysis.machine.cells.count; index++) {
        const Cell *cell = cell_at(checker, index);
        Lanes changed = changed_at_exit(&checker->analysis, index);
        changed &= changed ? kept_lanes(checker, cell) : 0;
        if (!changed)
            continue;
        Breach breach = find_culprit(checker, index, changed);
        if (cell->input)
            report_input(checker, &breach);
        else if (register_role(checker->target, cell->reg) == ROLE_FLAGS)
            report_flags(checker, &breach);
        else
            PUSH(checker->arena, &breaches, breach);
    }
    if (breaches.count)
        qsort(breaches.items, breaches.count, sizeof *breaches.items, compare_breaches);
    for (size_t first = 0, end = 0; first < breaches.count; first = end) {
        while (end < breaches.count && breaches.items[end].step == breaches.items[first].step)
            end++;
        report_registers(checker, &breaches.items[first], end - first);
    }
}
