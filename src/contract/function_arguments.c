/* unset-register in a whole function: what is essential on entry must be an argument, and what is
 * essential after a call must be a result or preserved. */
#include "contract/rules.h"

typedef struct Arguments {
    Checker *checker;
    const Signature *signature;
    const Abi *rival;
} Arguments;

/* The first parameter that has a part in the register, or NULL. */
static const Parameter *parameter_in(const Signature *signature, const Abi *abi, Register reg)
{
    for (size_t i = 0; abi && i < abi->parameter_count; i++)
        if (same_register(abi->parameters[i].registers[0], reg) ||
            same_register(abi->parameters[i].registers[1], reg))
            return &signature->parameters.items[i];
    return NULL;
}

static const char *parameter_name(const Arguments *arguments, const Parameter *parameter)
{
    Arena *arena = arguments->checker->arena;
    size_t index = 0;
    while (&arguments->signature->parameters.items[index] != parameter)
        index++;
    return parameter->name ? format_text(arena, "'%s'", parameter->name)
                           : format_text(arena, "parameter %zu", index + 1);
}

/* The lanes that may hold nothing. A register stack is judged by its depth instead. */
static Lanes checked_lanes(const Checker *checker, Register reg)
{
    const Target *target = checker->target;
    RegisterRole role = register_role(target, reg);
    bool is_special =
        reg.file == target->stack_pointer.file && !has_register(&target->allocatable, reg);
    if (role == ROLE_FLAGS)
        return low_bits(target->used_lanes[reg.file]);
    return role != ROLE_VALUE || is_special || is_ambient(target, reg) ? 0 : UINT64_MAX;
}

static void suggest_rival(const Arguments *arguments, Register reg, Finding *finding)
{
    const Parameter *meant = parameter_in(arguments->signature, arguments->rival, reg);
    if (!meant)
        return;
    Arena *arena = arguments->checker->arena;
    finding->consequence = format_text(arena, "%s arrives there under %s",
                                       parameter_name(arguments, meant), arguments->rival->name);
    finding->fix =
        format_text(arena, "declare the function abi(%s), or write the parameter's name in braces",
                    abi_kind_name(arguments->rival->kind));
}

static void report_entry(const Arguments *arguments, unsigned cell, Lanes lanes)
{
    Checker *checker = arguments->checker;
    const Abi *abi = checker->block->abi;
    Register reg = cell_at(checker, cell)->reg;
    uint32_t step = first_use_after(checker, STEP_ENTRY, cell, lanes);
    const char *name = lanes_name(checker, cell, lanes | cell_at(checker, cell)->input_lanes);
    const Parameter *parameter = parameter_in(arguments->signature, abi, reg);
    Finding *finding;
    if (parameter && reg.file == checker->target->stack_pointer.file) {
        finding =
            report(checker, RULE_UNSET_REGISTER, step, NULL,
                   "%s depends on %u bits of %s, and %s fills only %u", step_name(checker, step),
                   BYTE_BITS * bit_length(lanes), name, parameter_name(arguments, parameter),
                   BYTE_BITS * bit_length(cell_at(checker, cell)->input_lanes));
        finding->consequence =
            format_text(checker->arena, "under %s the rest may hold anything", abi->name);
        finding->fix = "extend it first, or give the parameter a wider type";
    } else if (step_at(checker, step)->returns) {
        name = lanes_name(checker, cell, lanes);
        finding =
            report(checker, RULE_UNSET_REGISTER, step, NULL,
                   "%s may be reached with the result in %s unset", step_name(checker, step), name);
        finding->fix = format_text(checker->arena, "set %s on every path", name);
    } else {
        name = lanes_name(checker, cell, lanes);
        finding = report(checker, RULE_UNSET_REGISTER, step, NULL,
                         "%s uses %s, which holds no argument under %s", step_name(checker, step),
                         name, abi->name);
        finding->fix = format_text(checker->arena, "set %s first", name);
        suggest_rival(arguments, reg, finding);
    }
    finding->subject = name;
}

static void check_stack_arguments(Checker *checker, unsigned cell, Lanes live)
{
    const Cell *memory = cell_at(checker, cell);
    if (memory->space != cell_at(checker, checker->analysis.machine.stack_pointer)->entry[0])
        return;
    EACH_BIT (lane, live) {
        int64_t offset = memory->chunk * MAX_LANES + (int64_t)lane;
        if (offset < checker->block->abi->arguments_end)
            continue;
        uint32_t step = first_use_after(checker, STEP_ENTRY, cell, BIT(lane));
        Finding *finding = report(
            checker, RULE_UNSET_REGISTER, step, NULL,
            "%s reads the stack %lld bytes above its place on entry, where there is no argument",
            step_name(checker, step), (long long)offset);
        finding->consequence = "that is the caller's own memory";
        return;
    }
}

static void check_entry(const Arguments *arguments)
{
    Checker *checker = arguments->checker;
    for (unsigned cell = 0; cell < checker->analysis.essential.cell_count; cell++) {
        Register reg = cell_at(checker, cell)->reg;
        Lanes live = live_before(&checker->analysis.essential, STEP_ENTRY, cell);
        if (!reg.file) {
            check_stack_arguments(checker, cell, live);
            continue;
        }
        live &= checked_lanes(checker, reg) & ~cell_at(checker, cell)->input_lanes;
        if (live && !same_register(reg, checker->block->abi->link))
            report_entry(arguments, cell, live);
    }
}

static void check_after_call(Checker *checker, uint32_t call, RegisterSet *reported)
{
    Analysis *analysis = &checker->analysis;
    const Abi *abi = checker->block->abi;
    EACH (const RegisterUse, write, step_at(checker, call)->effects.writes) {
        Register reg = write->reg;
        unsigned cell = machine_register_cell(&analysis->machine, reg, 0);
        Lanes lost = write->lanes & checked_lanes(checker, reg) &
                     live_after(analysis, &analysis->essential, call, cell);
        if (!lost || has_register(&abi->returned, reg) || has_register(reported, reg))
            continue;
        reported->numbers[reg.file] |= BIT(reg.number);
        uint32_t step = first_use_after(checker, call, cell, lost);
        const char *name = lanes_name(checker, cell, lost);
        Finding *finding = report(checker, RULE_UNSET_REGISTER, step, NULL,
                                  "%s uses %s, which an earlier %s may have destroyed",
                                  step_name(checker, step), name, step_name(checker, call));
        finding->subject = name;
        finding->consequence =
            format_text(checker->arena, "under %s a callee need not preserve it", abi->name);
        finding->fix = "keep the value on the stack, or in a preserved register";
    }
}

void check_arguments(Checker *checker, const Signature *signature, const Abi *rival)
{
    /* A handler may look at any register of the code that it interrupted. */
    if (checker->block->abi->kind != ABI_INTERRUPT)
        check_entry(&(Arguments){checker, signature, rival});
    RegisterSet reported = {0};
    EACH_STEP (step, checker)
        if (is_ordinary_call(step_at(checker, *step)))
            check_after_call(checker, *step, &reported);
}
