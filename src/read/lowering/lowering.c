/* The statement is checked as it is written, for its findings. Then its flag outputs become
 * instructions, it is read again if that or its constants make a difference, and one of its
 * placements is chosen. */
#include "read/lowering/stages.h"

bool lowering_refuse(Lowerer *lowerer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lowerer->lowered->refusal = format_text_list(lowerer->arena, format, arguments);
    va_end(arguments);
    return false;
}

bool lowering_breaks(const Lowerer *lowerer, Rule rule, const BlockOperand *operand)
{
    EACH (const Finding, finding, lowerer->lowering->checked->findings)
        if (finding->rule == rule &&
            (!operand || finding->operand == operand - lowerer->block->operands.items + 1))
            return true;
    return false;
}

/* Faults that no contract mends, and that a function of its own would make worse. */
static bool check_findings(Lowerer *lowerer)
{
    static const Rule fatal[] = {RULE_UNSET_REGISTER, RULE_UNBALANCED_STACK, RULE_UNDECLARED_JUMP,
                                 RULE_MACHINE_STATE};
    EACH (const Finding, finding, lowerer->lowering->checked->findings)
        for (size_t i = 0; i < COUNT_OF(fatal); i++)
            if (finding->rule == fatal[i] && !finding->is_assumption)
                return lowering_refuse(lowerer, "%s", finding->message);
    return true;
}

/* The lines that read the flags run on every way out. */
static Text with_flag_reads(Lowerer *lowerer, const Dialect *dialect, TemplateLines reads)
{
    Arena *arena = lowerer->arena;
    const Statement *statement = &lowerer->statement;
    TemplateExits exits = {reads, reads,
                           .end = format_text(arena, LOWERING_DETOUR, statement->labels.count)};
    for (size_t i = 0; i < statement->labels.count; i++)
        PUSH(arena, &exits.detours,
             (TemplateDetour){format_text(arena, LOWERING_DETOUR, i),
                              format_text(arena, "%%l[%s]", statement->labels.items[i])});
    lowerer->has_detours = exits.detours.count;
    TemplateLines lines = {0};
    template_add_exits(arena, dialect, &exits, &lines);
    Buffer template = {.arena = arena};
    buffer_add(&template, statement->template.text);
    EACH (const char *, line, lines)
        buffer_format(&template, "\n\t%s", *line);
    return buffer_text(&template);
}

/* False if there are none. */
static bool replace_flag_outputs(Lowerer *lowerer, const Target *target)
{
    Arena *arena = lowerer->arena;
    const Dialect *dialect = target->isa->dialect;
    Statement *statement = &lowerer->statement;
    statement->operands.items = arena_copy(arena, statement->operands.items,
                                           statement->operands.count, sizeof(StatementOperand));
    TemplateLines reads = {0};
    EACH (StatementOperand, operand, statement->operands) {
        Text condition = text_of(operand->constraint);
        if (!dialect->set_if || !text_strip_prefix(&condition, "=@cc"))
            continue;
        if (!operand->name)
            operand->name = format_text(arena, "flag%zu", reads.count);
        operand->constraint = format_text(arena, "=%s", dialect->flag_constraint);
        operand->value.type = (CType){TYPE_INTEGER, .size = 1};
        dialect->set_if(arena, target, condition, operand->name, &reads);
    }
    if (reads.count)
        statement->template.text = with_flag_reads(lowerer, dialect, reads);
    return reads.count;
}

/* Why no function can be made of this placement, or NULL. */
static const char *obstacle_in(Arena *arena, const Block *block)
{
    EACH (const BlockOperand, operand, block->operands) {
        if (operand->tied_to && operand_is(operand, CHOICE_MEMORY))
            return format_text(arena, "%s is tied to an output in memory", operand->label);
        if (operand_is(operand, CHOICE_CONSTANT) && !operand->value.is_constant &&
            !operand->value.symbol)
            return format_text(arena,
                               "%s must be a constant, and the calls in this file do not tell "
                               "its value",
                               operand->label);
    }
    return NULL;
}

/* Both compilers take a constant where they can. */
static unsigned merit(const Block *block, Manner manner)
{
    unsigned sum = 0;
    EACH (const BlockOperand, operand, block->operands) {
        if (operand_is(operand, CHOICE_CONSTANT))
            sum += operand->value.is_constant ? 3 : 0;
        else
            sum += operand_is(operand, manner == MANNER_GCC ? CHOICE_REGISTER : CHOICE_MEMORY) + 1U;
    }
    return sum;
}

static bool choose_block(Lowerer *lowerer, Manner manner)
{
    lowerer->block = NULL;
    const GnuReading *reading = lowerer->reading;
    const char *obstacle = reading->findings.count ? reading->findings.items[0].message
                                                   : "it is meant to fail any build that emits it";
    EACH (Block *, each, reading->blocks) {
        const char *own = obstacle_in(lowerer->arena, *each);
        obstacle = own ? own : obstacle;
        if (!own && (!lowerer->block || merit(*each, manner) > merit(lowerer->block, manner))) {
            lowerer->block = *each;
            lowerer->analysis = &lowerer->analyses[each - reading->blocks.items];
        }
    }
    return lowerer->block || lowering_refuse(lowerer, "%s", obstacle);
}

/* When registers run short, memory operands share one; and then whatever may be in memory is. */
static bool place_operands(Lowerer *lowerer)
{
    const struct {
        Manner preference;
        bool bundles;
    } tries[] = {{lowerer->manner, false}, {lowerer->manner, true}, {MANNER_CLANG, true}};
    const Lowered blank = *lowerer->lowered;
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        *lowerer->lowered = blank;
        lowerer->borrowed = (RegisterSet){0};
        if (!choose_block(lowerer, tries[i].preference) || !lower_effects(lowerer))
            return false;
        if (tries[i].bundles)
            lower_bundle(lowerer);
        if (lower_registers(lowerer))
            return true;
    }
    return false;
}

/* In a C++ template that nothing instantiates, the checker has chosen the types. */
static void take_types(Lowerer *lowerer, const Statement *typed)
{
    Lowered *lowered = lowerer->lowered;
    if (typed->kind == lowerer->statement.kind)
        return;
    lowerer->statement = *typed;
    EACH (const StatementOperand, operand, typed->operands)
        if (operand->value.is_dependent)
            lowered->assumed_size = (uint8_t)operand->value.type.size;
    PUSH(lowerer->arena, &lowered->remarks,
         format_text(
             lowerer->arena,
             "Nothing instantiates its template, whose types are taken to be %u-bit integers.",
             8U * lowered->assumed_size));
}

static void lower_contract(Lowerer *lowerer, Lowering *lowering)
{
    Verdict verdict = gnu_check_keeping(lowerer->arena, lowering->statement);
    lowering->checked = lowerer->reading = verdict.reading;
    lowerer->analyses = verdict.analyses;
    if (!check_findings(lowerer)) {
        lowering->inherits_register = lowering_breaks(lowerer, RULE_UNSET_REGISTER, NULL);
        return;
    }
    take_types(lowerer, lowering->checked->statement);
    const Target *target = &verdict.reading->target;
    if ((target->isa && replace_flag_outputs(lowerer, target)) ||
        verdict.reading->differs_as_built) {
        lowerer->reading = NEW(lowerer->arena, GnuReading);
        gnu_read_as_built(lowerer->arena, &lowerer->statement, lowerer->reading);
        lowerer->analyses = NEW_ARRAY(lowerer->arena, Analysis, lowerer->reading->blocks.count);
    }
    lowerer->lowered->target = &lowerer->reading->target;
    APPEND(lowerer->arena, &lowerer->lowered->labels, lowerer->statement.labels);
    if (place_operands(lowerer))
        lower_template(lowerer);
}

/* There is no contract, and the text goes as it is. */
static void lower_text(Lowerer *lowerer)
{
    const Statement *statement = &lowerer->statement;
    Lowered *lowered = lowerer->lowered;
    Target *target = NEW(lowerer->arena, Target);
    lowered->kind = statement->kind == STATEMENT_NAKED ? LOWERED_NAKED : LOWERED_FILE_SCOPE;
    lowered->target = target;
    gnu_find_target(lowerer->arena, statement, target);
    if (statement->has_colons)
        lowering_refuse(lowerer, "a naked function may hold only basic asm");
    else if (statement->kind == STATEMENT_NAKED && !statement->function)
        lowering_refuse(lowerer, "Clang does not accept its naked function");
    PUSH(lowerer->arena, &lowered->pieces,
         (LoweredPiece){.kind = PIECE_TEXT, text_copy(lowerer->arena, statement->template.text)});
}

Lowering *lower_statement(Arena *arena, const Statement *statement, Manner manner, const char *name,
                          size_t number)
{
    Lowering *lowering = NEW(arena, Lowering);
    lowering->statement = statement;
    lowering->lowered = (Lowered){.name = name, .place = statement->place};
    Lowerer *lowerer = NEW(arena, Lowerer);
    *lowerer =
        (Lowerer){arena, lowering, &lowering->lowered, manner, number, .statement = *statement};
    if (has_contract(statement))
        lower_contract(lowerer, lowering);
    else
        lower_text(lowerer);
    return lowering;
}
