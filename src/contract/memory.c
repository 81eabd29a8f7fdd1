/* memory-read and memory-write: each access must stay inside a memory operand, or the block's own
 * stack, unless "memory" is a clobber. */
#include "contract/coverage.h"

static const char *describe(const Checker *checker, const Access *access, Coverage coverage,
                            bool writes)
{
    if (access->region == REGION_STACK)
        return "the compiler's part of the stack";
    if (access->region != REGION_OPERAND)
        return "memory that no operand covers";
    Arena *arena = checker->arena;
    const char *label = access->operand->label;
    const char *coverer = writes ? "output" : "operand";
    switch (coverage.cover) {
    case COVER_IF_BOUNDED:
        return format_text(arena,
                           "through %s at an offset, or for a length, that is not known, and is "
                           "assumed to stay within the %ss",
                           label, coverer);
    case COVER_IF_MASKED:
        return format_text(arena,
                           "%u bytes through %s, and its mask is assumed to leave out those that "
                           "no %s covers",
                           access->use->size, label, coverer);
    case COVER_NO_ROOM:
        return format_text(arena,
                           "through %s at an offset, or for a length, that varies, and the %ss "
                           "leave no room for that",
                           label, coverer);
    case COVER_OVERRUN:
        return format_text(arena,
                           "%lld bytes at offset %lld from %s, which no operand covers in full",
                           (long long)(coverage.bytes.end - coverage.bytes.start),
                           (long long)coverage.bytes.start, label);
    default:
        return format_text(arena, "memory through %s, which no %s covers", label, coverer);
    }
}

/* The worst access of one direction, and the first of those that are as bad. */
typedef struct Stray {
    uint32_t step;
    const Access *access;
    Coverage coverage;
} Stray;

/* "memory" would cost a correct statement its tight contract, so a note is not repaired. */
static void report_access(Checker *checker, Stray stray, bool writes)
{
    const char *verb = writes ? "write" : "read";
    bool is_indirect = step_at(checker, stray.step)->calls_out && stray.access->use->is_optional;
    Finding *finding =
        report(checker, writes ? RULE_MEMORY_WRITE : RULE_MEMORY_READ, stray.step, NULL,
               "%s %s%s%s %s", step_name(checker, stray.step), is_indirect ? "may " : "", verb,
               is_indirect ? "" : "s", describe(checker, stray.access, stray.coverage, writes));
    finding->is_assumption = !is_breach(stray.coverage.cover);
    finding->consequence = writes ? "the compiler may go on using values that it loaded earlier"
                                  : "the compiler may delay or drop the stores that it should see";
    if (finding->is_assumption) {
        finding->fix = "if it can leave them, make the operand an array of unknown length, or add "
                       "\"memory\" to the clobbers";
        return;
    }
    finding->fix = format_text(
        checker->arena, "add \"memory\" to the clobbers, or an operand \"%sm\" for those bytes",
        writes ? "+" : "");
    finding->remedy = (Remedy){REMEDY_CLOBBER, .names = "memory"};
}

static void report_changed_input(Checker *checker, uint32_t step, const BlockOperand *input)
{
    Finding *finding =
        report(checker, RULE_CLOBBERED_INPUT, step, input, "%s changes %s, which is only an input",
               step_name(checker, step), input->label);
    finding->consequence = "the compiler may go on using the value that it had";
    finding->fix = format_text(checker->arena, "make %s a \"+\" operand", input->label);
    finding->remedy.kind = REMEDY_WRITABLE;
}

static bool changes_input(Checker *checker, Stray stray)
{
    const BlockOperand *operand = stray.access->operand;
    return operand && operand_is(operand, CHOICE_MEMORY) && !operand->is_output &&
           is_breach(stray.coverage.cover) &&
           !is_breach(find_coverage(checker, stray.step, stray.access, false).cover);
}

/* A load into a zero register only makes a dependency. */
static bool has_result(const Effects *effects)
{
    bool writes_memory = false;
    EACH (const MemoryUse, use, effects->memory)
        writes_memory |= use->writes;
    return writes_memory || effects->writes.count || effects->traits || effects->flow != FLOW_NEXT;
}

static void keep_worse(Checker *checker, Stray *worst, Stray stray, bool writes)
{
    if (is_breach(worst->coverage.cover))
        return;
    stray.coverage = find_coverage(checker, stray.step, stray.access, writes);
    if (stray.coverage.cover > worst->coverage.cover)
        *worst = stray;
}

void check_memory(Checker *checker)
{
    Stray read = {0};
    Stray written = {0};
    if (checker->block->contract.clobbers_memory)
        return;
    EACH_STEP (step, checker) {
        EACH_ACCESS (access, checker, *step) {
            if (access->use->reads && has_result(&step_at(checker, *step)->effects))
                keep_worse(checker, &read, (Stray){*step, .access = access}, false);
            if (access->use->writes)
                keep_worse(checker, &written, (Stray){*step, .access = access}, true);
        }
    }
    if (read.access)
        report_access(checker, read, false);
    if (written.access && changes_input(checker, written))
        report_changed_input(checker, written.step, written.access->operand);
    else if (written.access)
        report_access(checker, written, true);
}
