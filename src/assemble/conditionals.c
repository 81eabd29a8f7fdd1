/* The `.if` family. A branch that is not taken is passed over at once, so the main loop only ever
 * sees live text, and an `.else` that it meets always ends the branch that was taken. */
#include "assemble/expansion.h"

static bool test_defined(Assembler *assembler, bool *holds)
{
    Text name;
    if (!take_symbol_name(assembler, &name))
        return false;
    const Symbol *symbol = map_find(&assembler->scanner.symbols->by_name, name);
    *holds = symbol && symbol->kind != SYMBOL_UNDEFINED;
    return true;
}

static bool test_same_text(Assembler *assembler, bool *holds)
{
    Quotation operands;
    if (!take_arguments(assembler, &operands))
        return false;
    Text second = operands.text;
    Text first = text_split(&second, ',');
    *holds = text_equal(first, second);
    return first.length < operands.text.length || scanner_expected(&assembler->scanner, "','");
}

static bool test_same_string(Assembler *assembler, bool *holds)
{
    Scanner *scanner = &assembler->scanner;
    Buffer first = {.arena = assembler->arena};
    Buffer second = {.arena = assembler->arena};
    if (!scanner_take_string(scanner, &first) || !scanner_expect(scanner, ',') ||
        !scanner_take_string(scanner, &second))
        return false;
    *holds = text_equal(buffer_text(&first), buffer_text(&second));
    return true;
}

static bool test_positively(Assembler *assembler, Test test, bool *holds)
{
    int64_t value = 0;
    switch (test) {
    case TEST_DEFINED:
        return test_defined(assembler, holds);
    case TEST_SAME_TEXT:
        return test_same_text(assembler, holds);
    case TEST_SAME_STRING:
        return test_same_string(assembler, holds);
    case TEST_BLANK:
        *holds = scanner_at_statement_end(&assembler->scanner);
        scanner_skip_statement(&assembler->scanner);
        return true;
    default:
        if (!expression_parse_constant(&assembler->scanner, &value))
            return false;
        *holds = test == TEST_NEGATIVE ? value < 0 : test == TEST_POSITIVE ? value > 0 : value != 0;
        return true;
    }
}

/* After a test with a mistake, no branch is read: either could be the wrong one. */
typedef enum TestResult {
    VERDICT_TAKE,
    VERDICT_TRY_NEXT,
    VERDICT_TAKE_NONE,
} TestResult;

static TestResult decide(Assembler *assembler, int test)
{
    bool holds = false;
    if (!test_positively(assembler, (Test)(test & ~TEST_NOT), &holds))
        return VERDICT_TAKE_NONE;
    if (!scanner_at_statement_end(&assembler->scanner)) {
        scanner_expected(&assembler->scanner, "the end of the statement");
        return VERDICT_TAKE_NONE;
    }
    return holds != ((test & TEST_NOT) != 0) ? VERDICT_TAKE : VERDICT_TRY_NEXT;
}

static void report_unclosed(Assembler *assembler, OpenCondition condition)
{
    if (!assembler->has_stopped && !assembler->is_leaving)
        diagnose_as(assembler->diagnostics, unmatched_kind(assembler), condition.span,
                    "this condition has no '.endif'");
}

static void start_branch(Assembler *assembler, OpenCondition *condition, bool has_test)
{
    if (condition->has_else)
        diagnose(assembler->diagnostics, statement_span(assembler),
                 "this condition has already had its '.else'");
    condition->has_else |= !has_test;
}

/* Passes over branches until one is to be read, or the condition ends. */
static bool find_branch(Assembler *assembler, OpenCondition condition, TestResult verdict)
{
    while (verdict != VERDICT_TAKE) {
        const Directive *next = skip_to_closer(assembler, NESTING_IF, NESTING_END_IF);
        if (!next)
            report_unclosed(assembler, condition);
        if (!next || next->nesting == NESTING_END_IF)
            return next;
        start_branch(assembler, &condition, next->variant);
        if (verdict == VERDICT_TRY_NEXT)
            verdict = next->variant ? decide(assembler, TEST_NONZERO) : VERDICT_TAKE;
    }
    assembler->guards += condition.is_guard;
    PUSH(assembler->arena, &assembler->conditions, condition);
    return true;
}

bool read_if(Assembler *assembler, int variant)
{
    OpenCondition condition = {.span = statement_span(assembler)};
    TestResult verdict = decide(assembler, variant);
    condition.is_guard = (variant == (TEST_NOT | TEST_DEFINED) && verdict == VERDICT_TAKE) ||
                         (variant == TEST_DEFINED && verdict == VERDICT_TRY_NEXT);
    return find_branch(assembler, condition, verdict);
}

static OpenCondition pop_condition(Assembler *assembler)
{
    OpenCondition condition = assembler->conditions.items[--assembler->conditions.count];
    assembler->guards -= condition.is_guard;
    return condition;
}

static bool has_condition(Assembler *assembler)
{
    return assembler->conditions.count > assembler->outer_conditions ||
           diagnose_as(assembler->diagnostics, unmatched_kind(assembler), statement_span(assembler),
                       "'%.*s' has no '.if'", TEXT_ARGUMENTS(name_at(assembler->statement)));
}

bool read_else(Assembler *assembler, int variant)
{
    if (!has_condition(assembler))
        return false;
    OpenCondition condition = pop_condition(assembler);
    start_branch(assembler, &condition, variant);
    return find_branch(assembler, condition, VERDICT_TAKE_NONE);
}

bool read_end_if(Assembler *assembler, int variant)
{
    (void)variant;
    if (!has_condition(assembler))
        return false;
    pop_condition(assembler);
    return true;
}

void close_conditions(Assembler *assembler)
{
    while (assembler->conditions.count > assembler->outer_conditions)
        report_unclosed(assembler, pop_condition(assembler));
}
