/* memory-read and memory-write: each access must stay inside a memory operand, or the block's own
 * stack, unless "memory" is a clobber. */
#include "contract/rules.h"

typedef enum Cover {
    COVER_NONE,
    COVER_OVERRUN, /* an operand is over the same object, but provably not over these bytes */
    COVER_WHOLE,
} Cover;

static bool can_cover(const BlockOperand *operand, const Access *access, bool needs_output)
{
    return operand_is(operand, CHOICE_MEMORY) && (operand->is_output || !needs_output) &&
           same_object(operand, access->operand);
}

/* Where an operand starts, from where the access's own operand points. False if unknown. */
static bool relative_start(const BlockOperand *operand, const Access *access, int64_t *start)
{
    CAddress from = operand_address(access->operand);
    CAddress to = operand_address(operand);
    bool is_same = operand == access->operand || operand->tied_to == access->operand ||
                   access->operand->tied_to == operand;
    *start = is_same ? 0 : to.offset - from.offset;
    return is_same || (from.is_exact && to.is_exact);
}

/* Several operands may cover an access between them, so this walks along it. */
static Cover find_cover(const Block *block, const Access *access, bool needs_output)
{
    if (access->region != REGION_OPERAND)
        return COVER_NONE;
    Cover cover = COVER_NONE;
    uint64_t covered = 0;
    for (bool advances = true; advances;) {
        advances = false;
        EACH (const BlockOperand, operand, block->operands) {
            int64_t start;
            uint64_t size = operand->value.type.size;
            if (!can_cover(operand, access, needs_output))
                continue;
            if (!access->is_exact || !size || !relative_start(operand, access, &start))
                return COVER_WHOLE;
            cover = COVER_OVERRUN;
            uint64_t inside = (uint64_t)access->offset + covered - (uint64_t)start;
            if (inside >= size)
                continue;
            covered += size - inside;
            advances = true;
            /* A mask may leave out all but the start. */
            if (covered >= access->size || (access->use->is_optional && !access->use->repeats.file))
                return COVER_WHOLE;
        }
    }
    return cover;
}

static bool is_own(const Access *access)
{
    if (access->region != REGION_STACK)
        return access->region == REGION_PRIVATE;
    return !access->is_exact || access->offset <= -(int64_t)access->size || is_fence_idiom(access);
}

bool writes_undeclared_memory(const Checker *checker, const Access *access)
{
    return access->use->writes && !is_own(access) &&
           find_cover(checker->block, access, true) != COVER_WHOLE;
}

static bool reads_undeclared_memory(const Checker *checker, const Access *access)
{
    return access->use->reads && !is_own(access) &&
           find_cover(checker->block, access, false) != COVER_WHOLE;
}

static const char *describe(const Checker *checker, const Access *access, bool writes)
{
    const BlockOperand *operand = access->operand;
    if (access->region == REGION_STACK)
        return "the compiler's part of the stack";
    if (access->region != REGION_OPERAND)
        return "memory that no operand covers";
    if (find_cover(checker->block, access, writes) == COVER_OVERRUN)
        return format_text(
            checker->arena, "%llu bytes at offset %lld from %s, which no operand covers in full",
            (unsigned long long)access->size, (long long)access->offset, operand->label);
    return format_text(checker->arena, "memory through %s, which no %s covers", operand->label,
                       writes ? "output" : "operand");
}

static void report_access(Checker *checker, uint32_t step, const Access *access, bool writes)
{
    const char *verb = writes ? "write" : "read";
    bool is_indirect = step_at(checker, step)->calls_out && access->use->is_optional;
    Finding *finding = report(checker, writes ? RULE_MEMORY_WRITE : RULE_MEMORY_READ, step, NULL,
                              "%s %s%s%s %s", step_name(checker, step), is_indirect ? "may " : "",
                              verb, is_indirect ? "" : "s", describe(checker, access, writes));

    finding->consequence = writes ? "the compiler may go on using values that it loaded earlier"
                                  : "the compiler may delay or drop the stores that it should see";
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

static bool changes_input(const Checker *checker, const Access *access)
{
    const BlockOperand *operand = access->operand;
    return operand && operand_is(operand, CHOICE_MEMORY) && !operand->is_output &&
           find_cover(checker->block, access, false) == COVER_WHOLE;
}

/* A load into a zero register only makes a dependency. */
static bool has_result(const Effects *effects)
{
    bool writes_memory = false;
    EACH (const MemoryUse, use, effects->memory)
        writes_memory |= use->writes;
    return writes_memory || effects->writes.count || effects->traits || effects->flow != FLOW_NEXT;
}

void check_memory(Checker *checker)
{
    bool has_read = false;
    bool has_written = false;
    if (checker->block->contract.clobbers_memory)
        return;
    EACH_STEP (step, checker) {
        EACH_ACCESS (access, checker, *step) {
            if (!has_read && has_result(&step_at(checker, *step)->effects) &&
                (has_read = reads_undeclared_memory(checker, access)))
                report_access(checker, *step, access, false);
            if (has_written || !(has_written = writes_undeclared_memory(checker, access)))
                continue;
            if (changes_input(checker, access))
                report_changed_input(checker, *step, access->operand);
            else
                report_access(checker, *step, access, true);
        }
    }
}
