/* Runs the rules over a block, and gives them their common vocabulary. */
#include "contract/rules.h"

Finding finding_not_analysed(Arena *arena, Span span, const char *reason)
{
    return (Finding){.rule = RULE_NOT_ANALYSED,
                     .span = span,
                     .message = format_text(arena, "this statement was not analysed: %s", reason)};
}

Finding *report(Checker *checker, Rule rule, uint32_t step, const BlockOperand *operand,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding finding = {.rule = rule,
                       .span = step_at(checker, step)->fetched.span,
                       .message = format_text_list(checker->arena, format, arguments)};
    va_end(arguments);
    if (operand) {
        finding.operand = (uint16_t)(operand - checker->block->operands.items + 1);
        finding.subject = operand->label;
        finding.remedy.operands = operand_bit(checker, operand);
    }
    PUSH(checker->arena, checker->findings, finding);
    return &checker->findings->items[checker->findings->count - 1];
}

void advise_clobber(const Checker *checker, Finding *finding, const char *name)
{
    finding->fix = format_text(checker->arena, "add \"%s\" to the clobbers", name);
    finding->remedy = (Remedy){REMEDY_CLOBBER, .names = name};
}

const char *step_name(const Checker *checker, uint32_t step)
{
    const Fetched *fetched = &step_at(checker, step)->fetched;
    if (!fetched->instruction)
        return "the statement";
    Text written = sources_text(checker->block->sources, fetched->span);
    if (!written.length || name_at(written.start).length != written.length)
        written = text_of(checker->target->isa->mnemonic(fetched->instruction));
    return format_text(checker->arena, "'%.*s'", TEXT_ARGUMENTS(written));
}

static const char *flag_names(Arena *arena, const RegisterFile *file, Lanes lanes)
{
    Buffer names = {.arena = arena};
    EACH_BIT (lane, lanes & low_bits(file->lanes))
        buffer_format(&names, "%s%s", names.bytes.count ? ", " : "", file->lane_names[lane]);
    return buffer_text(&names).start;
}

const char *lanes_name(const Checker *checker, unsigned cell, Lanes lanes)
{
    const Isa *isa = checker->target->isa;
    Register reg = cell_at(checker, cell)->reg;
    const RegisterFile *file = &isa->files[reg.file];
    if (reg.symbol)
        return checker->block->operands.items[reg.symbol - 1].label;
    if (file->role == ROLE_FLAGS)
        return flag_names(checker->arena, file, lanes);
    for (unsigned size = 1; size <= file->lanes; size *= 2) {
        reg.offset = (uint8_t)(first_bit(lanes) / size * size);
        reg.size = (uint8_t)size;
        if (!(lanes & ~register_lanes(reg)) && isa->register_name(reg))
            return isa->register_name(reg);
    }
    reg.offset = reg.size = 0;
    return isa->compilers->clobber_name(checker->target, reg);
}

bool check_block_keeping(Arena *arena, const Block *block, bool refine, Findings *findings,
                         Analysis *analysis)
{
    Checker checker = {block->sources->arena, block, block->target, .findings = findings};
    Diagnostics obstacles = {.arena = checker.arena};
    *analysis = (Analysis){0};
    if (!analyse(arena, block, &checker.analysis, &obstacles)) {
        const Diagnostic *first = &obstacles.list.items[0];
        PUSH(checker.arena, findings,
             finding_not_analysed(checker.arena, first->span, first->message));
        return false;
    }
    check_clobbers(&checker);
    check_sharing(&checker);
    check_unset(&checker);
    check_memory(&checker);
    check_stack(&checker);
    check_ordering(&checker);
    check_labels(&checker);
    check_machine_state(&checker);
    check_encodings(&checker);
    check_lists(&checker);
    if (refine)
        check_needless(&checker);
    *analysis = checker.analysis;
    EACH_STEP (step, &checker)
        if (step_at(&checker, *step)->is_trusted)
            return true;
    return false;
}

bool check_block(const Block *block, bool refine, Findings *findings)
{
    Arena scratch = arena_within(block->sources->arena);
    Analysis analysis;
    bool is_trusting = check_block_keeping(&scratch, block, refine, findings, &analysis);
    arena_free(&scratch);
    return is_trusting;
}
