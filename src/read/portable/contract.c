/* Infers an arm's contract. For each way of sizing its widths it makes a block, finds what that
 * needs, and declares it all. The ordinary rules then check the result: they show which outputs
 * are early and which constraints too wide, and whatever else they find is the programmer's to
 * mend. Sizes that fail where others pass are ruled out, not reported. */
#include "read/portable/stages.h"

#include "contract/check.h"

enum {
    /* With more ways than this, the widths are sized together and not one by one. */
    SIZING_LIMIT = 16
};

typedef struct Sizing {
    uint8_t *sizes;
    Diagnostics mistakes;
    Findings findings;
} Sizing;

typedef struct Inference {
    Portable *portable;
    ARRAY(Sizing) sizings;
    bool has_joined;
} Inference;

static bool has_passed(const Sizing *sizing)
{
    return !sizing->mistakes.list.count && !sizing->findings.count;
}

static void join_operand(Binding *binding, const BlockOperand *operand, const OperandNeeds *needs,
                         bool is_first)
{
    OperandNeeds *joined = &binding->needs;
    if (is_first)
        *joined = *needs;
    /* What one sizing leaves alone and another changes has to be carried through. */
    joined->needs_old_value |= needs->needs_old_value ||
                               joined->written_size != needs->written_size ||
                               joined->is_written_before_goto != needs->is_written_before_goto;
    joined->is_written |= needs->is_written;
    joined->is_written_before_goto |= needs->is_written_before_goto;
    for (unsigned rank = 0; rank < OUTPUT_RANKS; rank++)
        if (needs->entry_size[rank] > joined->entry_size[rank])
            joined->entry_size[rank] = needs->entry_size[rank];
    binding->is_early |= operand->is_early;
}

static void join_register(Portable *portable, WrittenRegister written)
{
    EACH (WrittenRegister, known, portable->needs.registers) {
        if (!same_register(known->reg, written.reg))
            continue;
        known->lanes |= written.lanes;
        known->is_changed |= written.is_changed;
        known->is_named |= written.is_named;
        return;
    }
    PUSH(portable->arena, &portable->needs.registers, written);
}

static void join(Inference *inference, const Block *block, const Needs *needs,
                 const OperandNeeds *operands)
{
    Portable *portable = inference->portable;
    Needs *joined = &portable->needs;
    for (size_t i = 0; i < block->operands.count; i++)
        join_operand(portable->bindings.items[i], &block->operands.items[i], &operands[i],
                     !inference->has_joined);
    EACH (const WrittenRegister, written, needs->registers)
        join_register(portable, *written);
    joined->writes_flags |= needs->writes_flags;
    joined->is_barrier |= needs->is_barrier;
    joined->is_volatile |= needs->is_volatile;
    joined->falls_through |= needs->falls_through;
    joined->uses_stack |= needs->uses_stack;
    joined->has_call |= needs->has_call;
    joined->call_depth = needs->call_depth;
    inference->has_joined = true;
}

static void declare_needs(const Portable *portable, Block *block, const Needs *needs,
                          const OperandNeeds *operands)
{
    Contract *contract = &block->contract;
    contract->clobbers_memory = needs->is_barrier;
    contract->clobbers_flags = contract->is_volatile = true;
    RegisterSet pinned = {0};
    for (size_t i = 0; i < block->operands.count; i++) {
        const Binding *binding = portable->bindings.items[i];
        BlockOperand *operand = &block->operands.items[i];
        const OperandNeeds *own = &operands[i];
        bool is_scratch = own->is_written && own->is_callees && !operand->is_output &&
                          !shares_pin(portable, binding);
        operand->is_output |= is_scratch;
        operand->is_input &= binding->declaration || !operand->is_output || own->needs_old_value;
        pinned.numbers[binding->pin.file] |= BIT(binding->pin.number);
    }
    EACH (const WrittenRegister, written, needs->registers) {
        Register reg = written->reg;
        if (!has_register(&pinned, reg))
            contract_add_clobber(portable->arena, contract,
                                 (Register){reg.file, .number = reg.number});
    }
    EACH (BlockOperand, operand, block->operands)
        if (!operand->is_pinned)
            operand->placement.choice.numbers &=
                ~contract->clobbers.numbers[operand->placement.choice.file];
}

/* Moves on to the next constraint. False if there is none. */
static bool narrow_letter(const Portable *portable, Binding *binding, BlockOperand *operand)
{
    const char *next = is_in_register(binding) ? strchr(binding->letters, ' ') : NULL;
    if (!next)
        return false;
    binding->letters = next + 1;
    operand->placement.choice.numbers &= binding_numbers(portable, binding);
    return true;
}

/* The rules' advice is about constraint strings. */
static void advise(const Portable *portable, const Binding *binding, Finding *finding)
{
    switch (finding->rule) {
    case RULE_CLOBBERED_INPUT:
        finding->consequence = NULL;
        finding->fix =
            "declare it 'inout', or 'tmp' with a first value if C does not want the last";
        break;
    case RULE_UNSET_OUTPUT:
        finding->consequence = NULL;
        finding->fix = is_declared(binding, DIRECTION_TMP)
                           ? "write it first, or give it a first value with '='"
                           : "write all of it on every path, or declare it 'inout'";
        break;
    case RULE_UNSET_REGISTER:
        finding->fix = "set it in this block, or declare an input in it";
        break;
    case RULE_OPERAND_WIDTH:
        finding->fix = "declare it in the whole register";
        break;
    case RULE_UNDECLARED_JUMP:
        finding->fix = "define the label in this arm, or write {goto LABEL} for one of C's";
        break;
    case RULE_BAD_CONSTRAINT:
        finding->fix = binding ? "declare it in a register that the instruction takes" : NULL;
        break;
    default:
        break;
    }
    if (!finding->span.begin)
        finding->span = binding ? binding->span : portable->arm->span;
    finding->operand = 0;
}

/* The guard sees to the stack, unless the arm says that it moves it for good. */
static bool is_answered(const Portable *portable, Rule rule)
{
    return rule == RULE_RED_ZONE || rule == RULE_STACK_OPERAND ||
           (rule == RULE_UNBALANCED_STACK &&
            has_register(&portable->sets, portable->target->stack_pointer));
}

static void check(Portable *portable, Block *block, Sizing *sizing)
{
    for (bool is_narrowed = true; is_narrowed;) {
        Findings findings = {0};
        is_narrowed = false;
        sizing->findings.count = 0;
        check_block(block, false, &findings);
        EACH (Finding, finding, findings) {
            size_t index = finding->operand - 1U;
            Binding *binding = finding->operand ? portable->bindings.items[index] : NULL;
            if (binding && finding->rule == RULE_EARLY_CLOBBER) {
                block->operands.items[index].is_early = true;
            } else if (binding && finding->rule == RULE_UNSET_OUTPUT && finding->is_assumption) {
                binding->starts_at_zero = is_in_register(binding);
            } else if (binding && finding->rule == RULE_BAD_CONSTRAINT &&
                       narrow_letter(portable, binding, &block->operands.items[index])) {
                is_narrowed = true;
            } else if (!finding->is_assumption && !is_answered(portable, finding->rule)) {
                advise(portable, binding, finding);
                PUSH(portable->arena, &sizing->findings, *finding);
            }
        }
    }
}

static void check_symbols(const Portable *portable, const Block *block, Diagnostics *mistakes)
{
    EACH (Symbol *, entry, block->assembly.symbols.all) {
        const Symbol *symbol = *entry;
        if (symbol->kind != SYMBOL_UNDEFINED)
            continue;
        if (symbol->is_numeric)
            diagnose(mistakes, symbol->span, "this arm does not define label %.*s there",
                     TEXT_ARGUMENTS(symbol->name));
        EACH (Binding *, binding, portable->bindings)
            if (text_is(symbol->name, (*binding)->name))
                diagnose(mistakes, symbol->span,
                         "a bare '%s' is a symbol for the linker; write {%s%s} for C's",
                         (*binding)->name, (*binding)->kind == BINDING_LABEL ? "goto " : "",
                         (*binding)->name);
    }
}

static void check_exits(const Portable *portable, const Needs *needs, Diagnostics *mistakes)
{
    if (needs->plain_return.begin && !portable->arm->sets.count)
        diagnose(mistakes, needs->plain_return,
                 "a block cannot return from the function that it is in; use {goto LABEL}, or "
                 "'asm func'");
    if (needs->odd_call.begin)
        diagnose(mistakes, needs->odd_call,
                 "the stack cannot be aligned both for this call and for the first");
}

/* The rules let "memory" cover these, but the declaration still says otherwise. */
static void check_memory_inputs(const Portable *portable, const OperandNeeds *operands,
                                Diagnostics *mistakes)
{
    for (size_t i = 0; i < portable->bindings.count; i++) {
        const Binding *binding = portable->bindings.items[i];
        if (is_in_memory(binding) && is_declared(binding, DIRECTION_IN) && operands[i].is_written)
            diagnose(mistakes, binding->span, "the instructions change '%s'; declare it 'inout'",
                     binding->name);
    }
}

static void try_sizing(Inference *inference, Sizing *sizing)
{
    Portable *portable = inference->portable;
    Block *block = NEW(portable->arena, Block);
    Needs needs;
    if (!make_block(portable, sizing->sizes, block)) {
        sizing->mistakes = block->doubts;
        return;
    }
    const OperandNeeds *operands = find_operand_needs(block, &needs, &sizing->mistakes);
    if (!operands)
        return;
    note_extensions(portable, &block->assembly, &sizing->mistakes);
    if (!portable->is_opaque) {
        check_symbols(portable, block, &sizing->mistakes);
        check_exits(portable, &needs, &sizing->mistakes);
        if (needs.is_barrier)
            check_memory_inputs(portable, operands, &sizing->mistakes);
    }
    if (!portable->is_opaque && has_passed(sizing)) {
        declare_needs(portable, block, &needs, operands);
        check(portable, block, sizing);
    }
    if (has_passed(sizing))
        join(inference, block, &needs, operands);
}

static bool suits_all_rows(const Portable *portable, const uint8_t *sizes)
{
    EACH (const Row, row, portable->rows)
        if (!portable_reading_for(portable, row, sizes))
            return false;
    return true;
}

static void add_sizing(Inference *inference, const uint8_t *sizes)
{
    Portable *portable = inference->portable;
    size_t count = portable->widths.count;
    EACH (const Sizing, known, inference->sizings)
        if (memcmp(known->sizes, sizes, count) == 0)
            return;
    Sizing sizing = {arena_copy(portable->arena, sizes, count, 1),
                     .mistakes.arena = portable->arena};
    try_sizing(inference, &sizing);
    PUSH(portable->arena, &inference->sizings, sizing);
}

/* The widest come first, so that a mistake is reported as it would most often be met. */
static void add_every_sizing(Inference *inference, uint8_t *sizes, size_t index)
{
    const Portable *portable = inference->portable;
    if (!suits_all_rows(portable, sizes))
        return;
    if (index == portable->widths.count) {
        add_sizing(inference, sizes);
        return;
    }
    for (sizes[index] = MAX_LANES; sizes[index]; sizes[index] /= 2)
        if (portable->widths.items[index]->sizes & sizes[index])
            add_every_sizing(inference, sizes, index + 1);
}

/* Gives each width that has no size yet the nearest to `wanted` that it can have. */
static void add_nearest_sizing(Inference *inference, uint8_t *sizes, unsigned wanted)
{
    const Portable *portable = inference->portable;
    for (size_t i = 0; i < portable->widths.count; i++) {
        for (unsigned left = sizes[i] ? 0 : portable->widths.items[i]->sizes; left;) {
            unsigned narrower = left & (2 * wanted - 1);
            sizes[i] = (uint8_t)BIT(narrower ? bit_length(narrower) - 1 : first_bit(left));
            left = suits_all_rows(portable, sizes) ? 0 : left & ~sizes[i];
        }
    }
    if (suits_all_rows(portable, sizes))
        add_sizing(inference, sizes);
}

static unsigned passed_sizes(const Inference *inference, size_t width)
{
    unsigned sizes = 0;
    EACH (const Sizing, sizing, inference->sizings)
        sizes |= has_passed(sizing) ? sizing->sizes[width] : 0;
    return sizes;
}

/* A size that has not passed together with the others is tried among the widest. */
static void add_sample_of_sizings(Inference *inference, uint8_t *sizes)
{
    const Portable *portable = inference->portable;
    size_t count = portable->widths.count;
    for (unsigned size = MAX_LANES; size; size /= 2)
        add_nearest_sizing(inference, memset(sizes, 0, count), size);
    for (size_t i = 0; inference->has_joined && i < count; i++) {
        EACH_BIT (rank, portable->widths.items[i]->sizes & ~passed_sizes(inference, i)) {
            memset(sizes, 0, count);
            sizes[i] = (uint8_t)BIT(rank);
            add_nearest_sizing(inference, sizes, MAX_LANES);
        }
    }
}

static void exclude_failures(const Inference *inference)
{
    Portable *portable = inference->portable;
    for (size_t i = 0; i < portable->widths.count; i++)
        portable->widths.items[i]->sizes &= passed_sizes(inference, i);
    EACH (const Sizing, sizing, inference->sizings) {
        bool is_excluded = has_passed(sizing);
        for (size_t i = 0; i < portable->widths.count; i++)
            is_excluded |= !(portable->widths.items[i]->sizes & sizing->sizes[i]);
        if (!is_excluded)
            PUSH(portable->arena, &portable->exclusions,
                 (Exclusion){sizing->sizes, sizing->findings.count
                                                ? sizing->findings.items[0].message
                                                : sizing->mistakes.list.items[0].message});
    }
}

static bool report_failure(Portable *portable, const Sizing *sizing, Findings *findings)
{
    const Diagnostic *obstacle = NULL;
    EACH (const Diagnostic, mistake, sizing->mistakes.list)
        if (mistake->kind == DIAGNOSTIC_UNSUPPORTED && !obstacle)
            obstacle = mistake;
    if (obstacle)
        return allow_unreadable(portable,
                                obstacle->span.begin ? obstacle->span : portable->arm->span,
                                obstacle->message);
    /* What is left of an arm without its unreadable lines need not make sense. */
    if (portable->is_opaque)
        return true;
    EACH (const Diagnostic, mistake, sizing->mistakes.list)
        diagnose(portable->diagnostics, mistake->span, "%s", mistake->message);
    APPEND(portable->arena, findings, sizing->findings);
    return false;
}

bool infer_contract(Portable *portable, Findings *findings)
{
    Inference inference = {.portable = portable};
    uint8_t *sizes = NEW_ARRAY(portable->arena, uint8_t, portable->widths.count);
    size_t ways = 1;
    EACH (Width *, width, portable->widths)
        ways *= ways > SIZING_LIMIT ? 1 : count_bits((*width)->sizes);
    if (ways <= SIZING_LIMIT)
        add_every_sizing(&inference, sizes, 0);
    else
        add_sample_of_sizings(&inference, sizes);
    if (!inference.sizings.count)
        return diagnose(portable->diagnostics, portable->arm->span,
                        "no sizes of the values suit all these lines; name their views");
    if (!inference.has_joined)
        return report_failure(portable, &inference.sizings.items[0], findings);
    exclude_failures(&inference);
    return true;
}
