/* Runs the rules for a whole function, on the analysis that a statement gets. */
#include "contract/function.h"

#include "base/search.h"
#include "contract/rules.h"

static void report_obstacle(const Function *function, const Diagnostic *obstacle,
                            Findings *findings)
{
    Arena *arena = function->sources->arena;
    Finding finding = {
        .rule = RULE_NOT_ANALYSED,
        .span = obstacle->span,
        .message =
            format_text(arena, "'%s' was not analysed: %s", function->name, obstacle->message),
        .consequence = "it is not checked against its convention, and unwinding stops in it",
        .fix = "if that is meant, declare it abi(none)"};
    PUSH(arena, findings, finding);
}

static void check_convention(Checker *checker, const Function *function)
{
    const Abi *abi = function->abi;
    Diagnostics ignored = {.arena = checker->arena};
    Abi rival;
    bool has_rival = abi->rival != ABI_C && abi_find(&abi->target, abi->rival, function->span,
                                                     function->signature, &rival, &ignored);
    check_arguments(checker, function->signature, has_rival ? &rival : NULL);
    check_calls(checker);
    check_exits(checker);
}

/* What is right in the end may still keep a caller's register where no row can say. */
static void check_unwinding(Checker *checker, const Frame *frame)
{
    EACH_STEP (index, checker) {
        const Step *step = step_at(checker, *index);
        if (!is_ordinary_call(step) || !step->edges.count || step->place.section)
            continue;
        size_t rows;
        COUNT_WHILE(rows, frame->count, frame->items[rows].offset <= step->place.offset);
        if (frame->items[rows - (rows > 0)].base.file)
            continue;
        Finding *finding =
            report(checker, RULE_NOT_ANALYSED, *index, NULL,
                   "the caller's frame cannot be described at %s", step_name(checker, *index));
        finding->consequence = "backtraces and exceptions stop there";
        finding->fix = "save registers first, and set up a frame pointer before the stack pointer "
                       "moves by an unknown amount";
        return;
    }
}

void check_function(const Function *function, Frame *frame, Findings *findings)
{
    Arena *arena = function->sources->arena;
    const Abi *abi = function->abi;
    Block block = {&abi->target, function->sources, .assembly = function->assembly, .abi = abi};
    block.other_abis = function->other_abis;
    block.contract.never_returns = function->signature->never_returns;
    Checker checker = {arena, &block, block.target, .findings = findings};
    Diagnostics obstacles = {.arena = arena};
    size_t first = findings->count;
    bool is_checked = abi->kind != ABI_NONE;
    Arena scratch = arena_within(arena);
    bool is_analysed = analyse(&scratch, &block, &checker.analysis, &obstacles);

    /* No unwinder could follow the frame that the processor makes for a handler. */
    bool has_frame = is_analysed && !abi->exception_return;
    *frame = has_frame ? derive_frame(&checker.analysis) : (Frame){0};
    if (!frame->count)
        PUSH(arena, frame, (FrameRow){0});
    if (is_checked && is_analysed)
        check_convention(&checker, function);
    if (is_checked && !is_analysed)
        report_obstacle(function, obstacles.list.items, findings);
    if (is_checked && has_frame && findings->count == first && !block.contract.never_returns)
        check_unwinding(&checker, frame);
    for (size_t i = first; i < findings->count; i++)
        if (!findings->items[i].span.begin)
            findings->items[i].span = function->span;
    arena_free(&scratch);
}
