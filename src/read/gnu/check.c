#include "read/gnu/check.h"

#include "contract/check.h"

enum {
    WIDEST_INTEGER = 16
};

static Verdict check_as_typed(Arena *arena, const Statement *statement, bool refine, bool keeps)
{
    GnuReading *reading = NEW(arena, GnuReading);
    Verdict verdict = {reading, .is_analysed = true};
    gnu_read(arena, statement, reading);
    verdict.analyses = keeps ? NEW_ARRAY(arena, Analysis, reading->blocks.count) : NULL;
    /* The blocks differ only in their operands, so one is enough to tell what is needless. */
    for (size_t i = 0; i < reading->blocks.count; i++) {
        const Block *block = reading->blocks.items[i];
        verdict.trusts_callee |=
            keeps
                ? check_block_keeping(arena, block, false, &reading->findings, &verdict.analyses[i])
                : check_block(block, refine && !i, &reading->findings);
    }
    EACH (const Finding, finding, reading->findings)
        verdict.is_analysed &= finding->rule != RULE_NOT_ANALYSED;
    return verdict;
}

static bool is_dependent(const Statement *statement)
{
    EACH (const StatementOperand, operand, statement->operands)
        if (operand->value.is_dependent)
            return true;
    return false;
}

static const Statement *with_integers(Arena *arena, const Statement *statement, uint64_t size)
{
    Statement *typed = arena_copy(arena, statement, 1, sizeof *statement);
    typed->kind = STATEMENT_EXTENDED;
    typed->operands.items = arena_copy(arena, statement->operands.items, statement->operands.count,
                                       sizeof *statement->operands.items);
    EACH (StatementOperand, operand, typed->operands)
        if (operand->value.is_dependent)
            operand->value.type = (CType){TYPE_INTEGER, .size = size};
    return typed;
}

/* A C++ template that is never instantiated has no types. It is taken to be meant for the size of
 * integer that it assembles with and suits best. */
static Verdict check_as_suits(Arena *arena, const Statement *statement, bool refine, bool keeps)
{
    Verdict best = check_as_typed(arena, statement, refine, keeps);
    for (uint64_t size = 1; size <= WIDEST_INTEGER && is_dependent(statement); size *= 2) {
        Verdict tried = check_as_typed(arena, with_integers(arena, statement, size), refine, keeps);
        if (tried.is_analysed && tried.reading->blocks.count &&
            (!best.is_analysed || tried.reading->findings.count < best.reading->findings.count))
            best = tried;
    }
    return best;
}

Verdict gnu_check(Arena *arena, const Statement *statement, bool refine)
{
    return check_as_suits(arena, statement, refine, false);
}

Verdict gnu_check_keeping(Arena *arena, const Statement *statement)
{
    return check_as_suits(arena, statement, false, true);
}
