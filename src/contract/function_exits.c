/* missing-return, unbalanced-stack and callee-saved: what a function owes at each way out. */
#include "block/exits.h"

#include "block/callee.h"
#include "contract/rules.h"

static const char *view_name(const Checker *checker, Register reg)
{
    const char *name = checker->target->isa->register_name(reg);
    return name ? name : checker->target->isa->compilers->clobber_name(checker->target, reg);
}

static Purpose purpose_of(const Checker *checker, uint32_t step)
{
    return abi_purpose(checker->block->abi, step_at(checker, step)->fetched.instruction);
}

static void check_end(Checker *checker)
{
    if (!is_reached(&checker->analysis, STEP_FALL_THROUGH))
        return;
    uint32_t last = STEP_ENTRY;
    EACH_STEP (step, checker)
        EACH (const Edge, edge, step_at(checker, *step)->edges)
            if (edge->to == STEP_FALL_THROUGH)
                last = *step;
    Finding *finding = report(checker, RULE_MISSING_RETURN, last, NULL,
                              "control runs off the end of the function");
    finding->consequence = "inlay adds no return, so whatever the linker puts next would run";
    finding->fix = "end each path with a return, a jump or a trap";
}

/* False if the exit is of the wrong kind, or if nothing can be said about it. */
static bool check_kind(Checker *checker, uint32_t exit)
{
    const char *wanted = checker->block->abi->exception_return;
    const char *name = step_name(checker, exit);
    bool returns = step_at(checker, exit)->returns;
    Finding *finding;
    if (returns && checker->block->contract.never_returns) {
        finding = report(checker, RULE_MISSING_RETURN, exit, NULL,
                         "%s returns from a function that is declared never to return", name);
        finding->consequence = "the compiler puts no code after a call to it";
    } else if (wanted && !returns) {
        finding = report(checker, RULE_NOT_ANALYSED, exit, NULL,
                         "%s leaves the handler, and what it owes is not checked", name);
        finding->fix = "if other code finishes the handler, declare this part abi(none)";
    } else if (wanted && purpose_of(checker, exit) != PURPOSE_EXCEPTION_RETURN) {
        finding = report(checker, RULE_MISSING_RETURN, exit, NULL,
                         "%s does not return from an interrupt", name);
        finding->fix = format_text(checker->arena, "end the handler with %s", wanted);
    } else if (!wanted && purpose_of(checker, exit) == PURPOSE_EXCEPTION_RETURN) {
        finding = report(checker, RULE_MISSING_RETURN, exit, NULL,
                         "%s returns from an interrupt, and %s needs an ordinary return", name,
                         checker->block->abi->name);
        finding->fix =
            "use an ordinary return, or declare the function abi(interrupt) or abi(none)";
    } else {
        return !checker->block->contract.never_returns;
    }
    return false;
}

static bool switches_stacks(const Checker *checker)
{
    EACH_STEP (step, checker)
        if (purpose_of(checker, *step) == PURPOSE_SWITCHES_STACK)
            return true;
    return false;
}

static bool check_balance(Checker *checker, uint32_t exit)
{
    const Abi *abi = checker->block->abi;
    const Facts *facts = &checker->analysis.facts[exit];
    bool replaces_pointer = abi->exception_return && !abi->link.file;
    Provenance position = state_stack_position(&checker->analysis.machine,
                                               replaces_pointer ? &facts->before : &facts->after);
    int64_t wanted = replaces_pointer                  ? abi->popped
                     : step_at(checker, exit)->returns ? abi->entry_distance
                                                       : 0;
    if (position.is_exact && position.offset == wanted)
        return true;
    const char *name = step_name(checker, exit);
    long long error = position.offset - wanted;
    Finding *finding =
        position.is_exact
            ? report(checker, RULE_UNBALANCED_STACK, exit, NULL,
                     "%s leaves with the stack pointer %llu bytes too %s", name,
                     error < 0 ? 0 - (unsigned long long)error : (unsigned long long)error,
                     error < 0 ? "low" : "high")
            : report(checker, RULE_UNBALANCED_STACK, exit, NULL,
                     "%s leaves with a stack pointer that some path does not restore", name);
    finding->consequence = "the caller finds its variables, and its own caller, from there";
    finding->fix =
        abi->popped ? "take the error code off the stack, and all that the handler put there"
        : position.is_exact ? "undo each push and each allocation before this"
                            : "restore it on every path, from a frame pointer if need be; "
                              "put a trap after a call that never returns";
    return false;
}

/* The first step to change a view that held its entry value; failing that, the exit. */
static uint32_t first_change(Checker *checker, Register reg, uint32_t exit)
{
    Machine *machine = &checker->analysis.machine;
    const Lane *entry = entry_lanes(machine, reg);
    EACH_STEP (step, checker)
        if (!register_holds(machine, &checker->analysis.facts[*step].after, reg, entry))
            return *step;
    return exit;
}

static void report_register(Checker *checker, Register reg, uint32_t exit)
{
    const char *name = view_name(checker, reg);
    uint32_t step = first_change(checker, reg, exit);
    bool is_reserved = has_register(&checker->target->fixed, reg);
    Finding *finding = report(checker, RULE_CALLEE_SAVED, step, NULL,
                              "%s changes %s, which %s %s, and some path does not restore it",
                              step_name(checker, step), name, checker->block->abi->name,
                              is_reserved ? "reserves" : "preserves");
    finding->subject = name;
    finding->consequence = checker->block->abi->kind == ABI_INTERRUPT
                               ? "the code that was interrupted may have a value there"
                               : "the caller may keep a value there across the call";
    finding->fix =
        is_reserved
            ? "use another register"
            : format_text(checker->arena,
                          "save %s first, and restore it before each return and tail call", name);
}

/* An instruction such as fxrstor restores whole files, from an image that is not followed. */
static bool is_restored_from_image(const Checker *checker, Register reg)
{
    EACH_STEP (step, checker) {
        const Effects *effects = &step_at(checker, *step)->effects;
        if (effects->traits & TRAIT_EMPTIES_STACK && effects->memory.count &&
            lanes_written(effects, reg))
            return true;
    }
    return false;
}

static void check_preserved(Checker *checker, uint32_t exit, bool *is_reported)
{
    Machine *machine = &checker->analysis.machine;
    const Abi *abi = checker->block->abi;
    for (size_t i = 0; i < abi->preserved.count; i++) {
        Register reg = abi->preserved.items[i];
        if (is_reported[i] || machine_find_cell(machine, reg) == NO_CELL ||
            register_holds(machine, &checker->analysis.facts[exit].after, reg,
                           entry_lanes(machine, reg)))
            continue;
        is_reported[i] = true;
        if (!is_restored_from_image(checker, reg))
            report_register(checker, reg, exit);
    }
}

/* A handler adjusts its link register before it returns there, so any offset will do. */
static bool keeps_return_address(Checker *checker, uint32_t exit)
{
    Machine *machine = &checker->analysis.machine;
    const Abi *abi = checker->block->abi;
    const Step *step = step_at(checker, exit);
    const Facts *facts = &checker->analysis.facts[exit];
    Lane base;
    int64_t offset;
    if (!abi->exception_return)
        return step->returns ? goes_to_caller(&checker->analysis, exit)
                             : has_return_address(machine, &facts->after);
    if (!abi->link.file || step->effects.memory.count)
        return true;
    return word_split(&machine->quantities, state_word(machine, &facts->before, abi->link), &base,
                      &offset) &&
           base == entry_lanes(machine, abi->link)[0];
}

static void report_return_address(Checker *checker, uint32_t exit)
{
    Register link = checker->block->abi->link;
    Finding *finding = report(checker, RULE_CALLEE_SAVED, exit, NULL,
                              "%s leaves without the return address that was %s%s on entry",
                              step_name(checker, exit), link.file ? "in " : "on the stack",
                              link.file ? view_name(checker, link) : "");
    finding->consequence = "control does not get back to the caller";
    finding->fix =
        link.file ? format_text(checker->arena, "save %s before a call changes it, and restore it",
                                view_name(checker, link))
                  : "keep stores away from where the stack pointer was on entry";
}

void check_exits(Checker *checker)
{
    bool *is_reported = NEW_ARRAY(checker->arena, bool, checker->block->abi->preserved.count + 1);
    bool is_followed = !switches_stacks(checker);
    EACH_STEP (exit, checker) {
        if (!step_at(checker, *exit)->escapes || !check_kind(checker, *exit))
            continue;
        const Abi *next = callee_abi(checker->block, step_at(checker, *exit));
        if (next != checker->block->abi) {
            report(checker, RULE_CALLEE_SAVED, *exit, NULL,
                   "%s leaves the return to a function that keeps the rules of %s, not of %s",
                   step_name(checker, *exit), next->name, checker->block->abi->name)
                ->fix = "call it, and then return";
            continue;
        }
        if (!is_followed) {
            report(checker, RULE_NOT_ANALYSED, *exit, NULL,
                   "the handler uses another mode's stack, so what it restores is not checked");
            break;
        }
        /* With the stack off balance, whatever was popped is wrong too. */
        if (!check_balance(checker, *exit))
            continue;
        check_preserved(checker, *exit, is_reported);
        if (!keeps_return_address(checker, *exit))
            report_return_address(checker, *exit);
    }
    check_end(checker);
}
