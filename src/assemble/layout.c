/* Settles the size of each gap. Branches usually start short and only grow, and passes over a
 * section go on until nothing changes. Where alignment can absorb growth there is more than one
 * stable layout, so the passes make their estimates as GNU as does, and reach the same one. */
#include "assemble/assembler.h"

enum {
    /* Real code settles in a few passes. After this many, it may be a chain of branches where each
     * pushes the one before it out of reach, and a pass from the end follows that in one go. */
    PASSES_BEFORE_REVERSING = 24
};

bool needs_linker(const Value *value)
{
    return value->specifier.length && !text_is_any_case(value->specifier, "plt");
}

static bool is_label_in(const Symbol *symbol, const Gap *gap)
{
    return symbol && symbol->kind == SYMBOL_LABEL &&
           symbol->position.anchor->section == gap->after.section;
}

const char *evaluate_amount(const Gap *gap, Value *amount)
{
    const char *failure = expression_evaluate(gap->amount, amount);
    if (failure)
        return failure;
    if (gap->kind == GAP_ORG && is_label_in(amount->plus, gap)) {
        amount->number = (int64_t)((uint64_t)amount->number + label_offset(amount->plus));
        amount->plus = NULL;
    }
    if (!amount->plus && !amount->minus && !amount->specifier.length)
        return NULL;
    return gap->kind == GAP_ORG ? "this is not a place in the current section"
                                : "a number is needed here, not an address";
}

bool encode_branch(Assembler *assembler, const Gap *gap, Encoding *encoding)
{
    Instruction instruction;
    copy_instruction(&instruction, gap->instruction);
    bool is_encoded =
        assembler->isa->encode(gap->mode, &instruction, encoding, assembler->diagnostics);
    gap->instruction->form = instruction.form;
    if (is_encoded && encoding->fixup_count && encoding->fixups[0].literal_size)
        encoding->fixups[0].value = gap->fixup.value;
    return is_encoded;
}

static void set_reach(Assembler *assembler, Gap *gap, unsigned reach)
{
    Encoding encoding;
    gap->instruction->reach = (uint8_t)reach;
    gap->fixup.can_widen = gap->has_code = false;
    if (encode_branch(assembler, gap, &encoding))
        set_branch_encoding(gap, &encoding);
}

static void widen(Assembler *assembler, Gap *gap)
{
    gap->shorter = (ShorterField){gap->fixup.kind, gap->fixup.offset};
    set_reach(assembler, gap, gap->instruction->reach + 1U);
}

/* False if the value of a branch's fixup depends on where its section is put. Otherwise `before`
 * is the gap before the target, or NULL if the fixup is a plain number. */
static bool find_target(const Gap *gap, uint64_t *target, const Gap **before)
{
    if (gap->target.anchor) {
        *target = gap->target.anchor->offset + gap->target.offset;
        *before = (const Gap *)gap->target.anchor;
        return true;
    }
    Value value;
    if (expression_evaluate(gap->fixup.value, &value) || value.minus || needs_linker(&value))
        return false;
    *target = (uint64_t)value.number;
    *before = NULL;
    if (!gap->fixup.is_relative)
        return !value.plus;
    if (!is_label_in(value.plus, gap))
        return false;
    *target += label_offset(value.plus);
    *before = (const Gap *)value.plus->position.anchor;
    return true;
}

static void widen_unless_it_fits(Assembler *assembler, Gap *gap, uint64_t value, uint64_t start)
{
    if (!assembler->isa->patch(&gap->fixup, (int64_t)value, start, NULL))
        widen(assembler, gap);
}

/* Notes a trial, and returns whether it is the same as the last, as most are from one pass to the
 * next. Of the branch's own place, only that within a word can matter. */
static bool was_tried(Gap *gap, uint64_t value, uint64_t start)
{
    ReachTrial trial = {(int32_t)value, (uint8_t)(start % 4), gap->instruction->reach,
                        .is_made = true};
    bool is_same = gap->trial.is_made && gap->trial.value == (int64_t)value &&
                   gap->trial.phase == trial.phase && gap->trial.reach == trial.reach;
    gap->trial = trial;
    return is_same;
}

/* `stretch` is how far this pass has moved the branch. What lies ahead has not moved yet. */
static void relax(Assembler *assembler, Gap *gap, uint64_t start, int64_t stretch)
{
    uint64_t target;
    const Gap *before;
    if (!find_target(gap, &target, &before))
        return;
    if (before && before->index >= gap->index && stretch) {
        if (stretch < 0 || before->region == gap->region)
            target += (uint64_t)stretch;
        else if (target <= start)
            return;
    }
    uint64_t value = before ? target - start : target;
    if (!was_tried(gap, value, start))
        widen_unless_it_fits(assembler, gap, value, start);
}

/* For Isa.branches_shrink: the shortest form that reaches where the target last was. */
static void refit(Assembler *assembler, Gap *gap, uint64_t start)
{
    uint64_t target;
    const Gap *before;
    if (!find_target(gap, &target, &before))
        return;
    uint64_t value = before ? target - start : target;
    if (was_tried(gap, value, start))
        return;
    Fixup shorter = gap->fixup;
    shorter.kind = gap->shorter.kind;
    shorter.offset = gap->shorter.offset;
    if (gap->instruction->reach && assembler->isa->patch(&shorter, (int64_t)value, start, NULL))
        set_reach(assembler, gap, 0);
    for (unsigned reach = gap->instruction->reach;
         gap->fixup.can_widen && gap->instruction->reach == reach; reach++)
        widen_unless_it_fits(assembler, gap, value, start);
}

/* A size that is out of bounds may be right in a later pass. Resolving reports one that is not. */
static uint32_t measure(const Gap *gap, uint64_t start)
{
    Value amount = {.number = gap->amount.constant};
    if (gap->amount.term && evaluate_amount(gap, &amount))
        return gap->kind == GAP_ULEB || gap->kind == GAP_SLEB;
    int64_t size = gap_size(gap, start, amount.number);
    return size < 0 || size > OUTPUT_LIMIT ? 0 : (uint32_t)size;
}

/* Moves every anchor to where the sizes put it. Alignment is always measured again; with `resizes`,
 * so is every other gap. Returns whether a size changed. */
static bool sweep(Assembler *assembler, SectionDraft *draft, bool resizes)
{
    bool has_changed = false;
    uint64_t grown = 0;
    EACH (Gap *, each, draft->gaps) {
        Gap *gap = *each;
        uint64_t start = gap->at + grown;
        uint32_t old_size = gap->size;
        if (gap->kind == GAP_BRANCH) {
            if (resizes && assembler->isa->branches_shrink)
                refit(assembler, gap, start);
            else if (resizes && gap->fixup.can_widen)
                relax(assembler, gap, start, (int64_t)(start + old_size - gap->after.offset));
        } else if (gap->kind == GAP_ALIGN || (resizes && gap->kind != GAP_START)) {
            gap->size = measure(gap, start);
        }
        has_changed |= gap->size != old_size;
        gap->after.offset = start + gap->size;
        grown += gap->size;
    }
    return has_changed;
}

/* Widens forward branches from the last to the first, moving what comes before each one down. */
static void sweep_in_reverse(Assembler *assembler, SectionDraft *draft)
{
    uint64_t grown = 0;
    for (size_t i = draft->gaps.count; i-- > 0;) {
        Gap *gap = draft->gaps.items[i];
        uint32_t old_size = gap->size;
        uint64_t target;
        const Gap *before;
        gap->after.offset -= grown;
        if (gap->kind == GAP_BRANCH && gap->fixup.can_widen && gap->target.anchor &&
            find_target(gap, &target, &before) && before->index >= gap->index &&
            before->region == gap->region)
            widen_unless_it_fits(assembler, gap, target - (gap->after.offset - old_size),
                                 gap->after.offset - old_size);
        grown += gap->size - old_size;
    }
    sweep(assembler, draft, false);
}

/* Spares each pass the evaluation of the usual target. One elsewhere gets the longest form. */
static void prepare_branch(Assembler *assembler, Gap *gap)
{
    Expression value = gap->fixup.value;
    const Symbol *label = value.term ? value.term->symbol : NULL;
    if (gap->fixup.is_relative && is_label_in(label, gap))
        gap->target =
            (Position){label->position.anchor, label->position.offset + (uint64_t)value.constant};
    uint64_t target;
    const Gap *before;
    while (gap->fixup.can_widen && !find_target(gap, &target, &before))
        widen(assembler, gap);
}

static void prepare(Assembler *assembler, SectionDraft *draft)
{
    uint32_t index = 0;
    uint32_t region = 0;
    EACH (Gap *, each, draft->gaps) {
        Gap *gap = *each;
        region += gap->kind == GAP_ALIGN || gap->kind == GAP_ORG;
        gap->index = index++;
        gap->region = region;
        if (gap->kind == GAP_BRANCH)
            prepare_branch(assembler, gap);
    }
    /* No anchor has moved from zero yet, so most forward branches that can shrink start long. */
    sweep(assembler, draft, assembler->isa->branches_shrink);
}

static bool report_unsettled(Assembler *assembler, const SectionDraft *draft)
{
    /* A fill that depends on its own size is the likely cause. */
    const Gap *culprit = draft->gaps.items[draft->gaps.count - 1];
    for (size_t i = draft->gaps.count; i-- > 0;) {
        const Gap *gap = draft->gaps.items[i];
        if (gap->kind != GAP_BRANCH && gap->amount.term)
            culprit = gap;
    }
    return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, culprit->span,
                       "the size of this keeps changing (the limit is %d passes)",
                       LAYOUT_PASS_LIMIT);
}

/* Returns how many passes changed something; LAYOUT_PASS_LIMIT if they still do. */
static int settle(Assembler *assembler, SectionDraft *draft)
{
    int passes = 0;
    while (passes < LAYOUT_PASS_LIMIT && sweep(assembler, draft, true))
        if (++passes % PASSES_BEFORE_REVERSING == 0)
            sweep_in_reverse(assembler, draft);
    return passes;
}

bool lay_out(Assembler *assembler)
{
    EACH (SectionDraft *, draft, assembler->drafts)
        prepare(assembler, *draft);
    /* A fill in one section can depend on a distance in another. */
    for (int passes = 0;;) {
        int most = 0;
        EACH (SectionDraft *, draft, assembler->drafts) {
            int needed = settle(assembler, *draft);
            if (passes + needed >= LAYOUT_PASS_LIMIT)
                return report_unsettled(assembler, *draft);
            most = needed > most ? needed : most;
        }
        if (!most || assembler->drafts.count == 1)
            return true;
        passes += most;
    }
}
