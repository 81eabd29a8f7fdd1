/* early-clobber, and its twin for a borrowed register. The analysis keeps all operands apart, but
 * the compiler may give two of them one register. For each pair that the constraints let share,
 * writing one must not destroy what the other still needs. */
#include "contract/rules.h"

static bool is_frame_relative(const BlockOperand *operand)
{
    return operand_is(operand, CHOICE_MEMORY) && operand->placement.choice.may_use_frame &&
           operand->value.storage == STORAGE_AUTOMATIC && operand->value.object.is_exact;
}

static bool points_to_variable(const BlockOperand *operand)
{
    return operand_is(operand, CHOICE_MEMORY) ? operand->value.storage != STORAGE_UNKNOWN
                                              : operand->value.symbol != NULL;
}

static bool is_pointer(const BlockOperand *operand)
{
    return operand_is(operand, CHOICE_MEMORY) || operand->value.is_pointer;
}

static bool is_dereferenced(const Checker *checker, const BlockOperand *pointer)
{
    EACH_STEP (step, checker)
        EACH_ACCESS (access, checker, *step)
            if (access->operand == pointer)
                return true;
    return operand_is(pointer, CHOICE_MEMORY);
}

/* Of the constants, a pointer is only ever known to equal zero. */
static bool may_be_its_number(const Checker *checker, const BlockOperand *pointer,
                              const BlockOperand *number)
{
    const CValue *value = &number->value;
    if (value->type.class > TYPE_POINTER)
        return false;
    return !value->is_constant || (!value->constant && !is_dereferenced(checker, pointer));
}

/* Whether the compiler could ever know that two inputs are equal, and so load only one. */
static bool may_be_equal(const Checker *checker, const BlockOperand *a, const BlockOperand *b)
{
    bool a_is_memory = operand_is(a, CHOICE_MEMORY);
    bool b_is_memory = operand_is(b, CHOICE_MEMORY);
    CAddress first = operand_address(a);
    CAddress second = operand_address(b);
    if (!a_is_memory && !b_is_memory && a->value.is_constant && b->value.is_constant)
        return a->value.constant == b->value.constant;
    /* An address may be printed with an offset, so its register may hold a neighbour's. */
    if (same_object(a, b))
        return a_is_memory || b_is_memory || !first.is_exact || !second.is_exact ||
               first.offset == second.offset;
    Provider provider = a->value.provider;
    if (!a_is_memory && !b_is_memory && provider && b->value.provider &&
        provider != b->value.provider)
        return false;
    if (points_to_variable(a) || points_to_variable(b))
        return false;
    if (is_pointer(a) == is_pointer(b))
        return true;
    return is_pointer(a) ? may_be_its_number(checker, a, b) : may_be_its_number(checker, b, a);
}

/* Whether two cells can share only if a caller casts a pointer to a number, and passes both. */
static bool needs_cast(const Cell *a, const Cell *b)
{
    return a->input && b->input && is_pointer(a->input) != is_pointer(b->input) &&
           !same_object(a->input, b->input) &&
           !(a->input->value.is_constant && b->input->value.is_constant);
}

static const char *assumption(bool is_assumed)
{
    return is_assumed ? ", and a pointer is assumed not to equal a number" : "";
}

static uint64_t allowed_numbers(const Cell *cell)
{
    const BlockOperand *operand = cell->output ? cell->output : cell->input;
    if (!cell->reg.symbol)
        return BIT(cell->reg.number);
    return operand->placement.choice.numbers | operand->placement.shared_numbers;
}

/* The registers that could hold both an output and an input, given the pinned operands. */
static uint64_t shared_numbers(const Checker *checker, const Cell *output, const Cell *input)
{
    if (output->reg.file != input->reg.file || output->output->is_early ||
        (output->input && !may_be_equal(checker, output->input, input->input)) ||
        is_frame_relative(input->input))
        return 0;
    uint64_t numbers = allowed_numbers(output) & allowed_numbers(input);
    EACH (const Cell, other, checker->analysis.machine.cells) {
        bool is_taken =
            other->output || (other->input && (!may_be_equal(checker, other->input, input->input) ||
                                               needs_cast(other, input)));
        if (other != output && other != input && other->reg.file == output->reg.file &&
            !other->reg.symbol && is_taken)
            numbers &= ~BIT(other->reg.number);
    }
    return numbers;
}

/* Whether the step, by writing one cell, would destroy something if another were the same. */
static bool destroys(Checker *checker, uint32_t step, unsigned written, Lanes lanes, unsigned other)
{
    Analysis *analysis = &checker->analysis;
    const State *after = &analysis->facts[step].after;
    const Lane *stored = state_row(&analysis->machine, after, written);
    const Lane *wanted = state_row(&analysis->machine, after, other);
    lanes &= live_after_if(analysis, &analysis->needed, step, other,
                           step_at(checker, step)->effects.condition);
    EACH_BIT (lane, lanes ? lanes & ~written_by(analysis, step, other) : 0)
        if (!lanes_agree(&analysis->machine.quantities, stored[lane], wanted[lane]))
            return true;
    return false;
}

/* A store that moves its base is unpredictable if it also stores that register. */
static bool stores_through(const Effects *effects, Register stored, Register base)
{
    EACH (const Transfer, transfer, effects->transfers)
        if (transfer->to.kind == SLICE_MEMORY && transfer->a.kind == SLICE_REGISTER &&
            same_register(transfer->a.reg, stored) &&
            same_register(effects->memory.items[transfer->to.access].address.base, base))
            return true;
    return false;
}

static bool must_differ(Checker *checker, uint32_t step, unsigned written, unsigned other)
{
    const Effects *effects = &step_at(checker, step)->effects;
    Register reg = cell_at(checker, other)->reg;
    return (effects->traits & TRAIT_DISTINCT_REGISTERS && lanes_read(effects, reg)) ||
           (effects->apart.file && same_register(effects->apart, reg)) ||
           stores_through(effects, reg, cell_at(checker, written)->reg);
}

static const char *input_name(const Checker *checker, const BlockOperand *input)
{
    return format_text(checker->arena, "%s%s",
                       operand_is(input, CHOICE_MEMORY) ? "the address of " : "", input->label);
}

/* A write to one cell that harms another if they are one register. */
typedef struct Clash {
    uint32_t step;
    const Cell *other; /* NULL if there is none */
    bool must_differ;
    bool is_assumed_away;
    bool is_moot; /* the register is not restored, which is another rule's business */
} Clash;

static bool is_settled(const Clash *clash)
{
    return clash->other && !clash->is_assumed_away;
}

/* Whether a clash between two cells would be worse than the one that is known. */
static bool would_be_worse(const Clash *known, const Cell *cell, const Cell *other)
{
    return !known->other || (known->is_assumed_away && !needs_cast(cell, other));
}

static void check_output(Checker *checker, uint32_t step, unsigned written, Lanes lanes,
                         Clash *clash)
{
    const Cell *cell = cell_at(checker, written);
    for (unsigned index = 0; index < checker->analysis.machine.cells.count; index++) {
        const Cell *other = cell_at(checker, index);
        if (!other->input || other->output || !would_be_worse(clash, cell, other))
            continue;
        bool differs = must_differ(checker, step, written, index);
        if ((differs || destroys(checker, step, written, lanes, index)) &&
            shared_numbers(checker, cell, other))
            *clash = (Clash){step, other, differs, .is_assumed_away = needs_cast(cell, other)};
    }
}

static Finding *report_output(Checker *checker, const Cell *cell, const Clash *clash)
{
    const BlockOperand *output = cell->output;
    Finding *finding =
        report(checker, RULE_EARLY_CLOBBER, clash->step, output,
               clash->must_differ ? "%s writes %s, which must be in another register than %s%s"
                                  : "%s writes %s while %s is still needed%s",
               step_name(checker, clash->step), output->label,
               input_name(checker, clash->other->input), assumption(clash->is_assumed_away));
    finding->is_assumption = clash->is_assumed_away;
    finding->consequence =
        cell->input ? "the compiler may give them one register if they start with equal values"
                    : "the compiler may give them one register";
    finding->fix = format_text(checker->arena, "add & to the constraint of %s", output->label);
    finding->remedy.kind = REMEDY_EARLY;
    return finding;
}

/* A loop over arrays has this doubt about each of its pointers, so one note serves for them all. */
static void report_assumed_outputs(Checker *checker, const Clash *clashes, size_t count)
{
    Finding *finding = NULL;
    for (unsigned index = 0; index < count; index++) {
        const Cell *cell = cell_at(checker, index);
        if (!cell->output || !clashes[index].is_assumed_away)
            continue;
        if (!finding) {
            finding = report_output(checker, cell, &clashes[index]);
        } else if (!(finding->remedy.operands & operand_bit(checker, cell->output))) {
            const char *label = cell->output->label;
            bool is_second = count_bits(finding->remedy.operands) == 1;
            finding->message = format_text(checker->arena, "%s%s %s", finding->message,
                                           is_second ? "; likewise for" : ",", label);
            finding->fix = format_text(checker->arena, "%s, and of %s", finding->fix, label);
            finding->remedy.operands |= operand_bit(checker, cell->output);
        }
    }
}

/* Whether a cell is used, or written, while another that is borrowed does not hold its own value.
 * One that is only carried across is saved and restored with it. */
static bool is_touched_meanwhile(Checker *checker, unsigned borrowed, unsigned other)
{
    Analysis *analysis = &checker->analysis;
    Register reg = cell_at(checker, borrowed)->reg;
    bool is_saved = false;
    bool is_written = false;
    EACH_STEP (step, checker) {
        const Effects *effects = &step_at(checker, *step)->effects;
        const State *before = &analysis->facts[*step].before;
        if ((is_written && lanes_written(effects, reg)) ||
            (used_by(&analysis->needed, *step, other) &&
             state_changed_lanes(&analysis->machine, before, borrowed)))
            return true;
        is_written |= is_saved && written_by(analysis, *step, other);
        is_saved |= lanes_read(effects, reg) != 0;
    }
    return false;
}

static bool may_be_in(const Checker *checker, const Cell *other, const Cell *borrowed)
{
    const BlockOperand *operand = other->output ? other->output : other->input;
    if (!operand || other == borrowed || other->reg.file != borrowed->reg.file ||
        is_frame_relative(operand) || !(allowed_numbers(other) & allowed_numbers(borrowed)))
        return false;
    /* An output that shares an input's register is check_output's business. */
    return !borrowed->input ||
           (!other->output && may_be_equal(checker, borrowed->input, other->input));
}

static void report_borrowed(Checker *checker, const Cell *cell, const Clash *clash)
{
    const BlockOperand *operand = clash->other->output ? clash->other->output : clash->other->input;
    uint32_t step = clash->step;
    const char *clobber = checker->target->isa->compilers->clobber_name(checker->target, cell->reg);
    const char *name = cell->input ? cell->input->label : clobber;
    Finding *finding =
        report(checker, cell->input ? RULE_CLOBBERED_INPUT : RULE_CLOBBERED_REGISTER, step, NULL,
               "%s writes %s, %s may be holding %s%s", step_name(checker, step), name,
               cell->input ? "whose register" : "which", input_name(checker, operand),
               assumption(clash->is_assumed_away));
    finding->is_assumption = clash->is_assumed_away;
    finding->subject = name;
    finding->consequence = "restoring a register afterwards does not keep other operands out of it";
    if (!cell->input) {
        advise_clobber(checker, finding, name);
        return;
    }
    finding->fix = format_text(checker->arena, "make %s a \"+&\" operand", name);
    finding->remedy = (Remedy){REMEDY_WRITABLE, .operands = operand_bit(checker, cell->input)};
}

/* A register that is restored needs no declaration, but then an operand may be in it. */
static void check_borrowed(Checker *checker, uint32_t step, unsigned written, Lanes lanes,
                           Clash *clash)
{
    const Cell *cell = cell_at(checker, written);
    clash->is_moot = changed_at_exit(&checker->analysis, written) &
                     low_bits(checker->target->used_lanes[cell->reg.file]);
    for (unsigned index = 0; !clash->is_moot && index < checker->analysis.machine.cells.count;
         index++) {
        const Cell *other = cell_at(checker, index);
        if (would_be_worse(clash, cell, other) && may_be_in(checker, other, cell) &&
            destroys(checker, step, written, lanes, index) &&
            is_touched_meanwhile(checker, written, index))
            *clash = (Clash){step, other, .is_assumed_away = needs_cast(cell, other)};
    }
}

void check_sharing(Checker *checker)
{
    Machine *machine = &checker->analysis.machine;
    size_t count = machine->cells.count;
    Clash *clashes = NEW_ARRAY(machine->arena, Clash, count);
    EACH_STEP (step, checker) {
        EACH (const RegisterUse, write, step_at(checker, *step)->effects.writes) {
            if (register_role(checker->target, write->reg) != ROLE_VALUE)
                continue;
            unsigned cell = machine_register_cell(machine, write->reg, 0);
            if (is_settled(&clashes[cell]) || clashes[cell].is_moot)
                continue;
            if (cell_at(checker, cell)->output)
                check_output(checker, *step, cell, write->lanes, &clashes[cell]);
            else
                check_borrowed(checker, *step, cell, write->lanes, &clashes[cell]);
        }
    }
    for (unsigned index = 0; index < count; index++) {
        const Cell *cell = cell_at(checker, index);
        if (is_settled(&clashes[index]) && cell->output)
            report_output(checker, cell, &clashes[index]);
        else if (clashes[index].other && !cell->output)
            report_borrowed(checker, cell, &clashes[index]);
    }
    report_assumed_outputs(checker, clashes, count);
}
