/* For each placement of the operands, fills in the template and assembles it. If that fails, the
 * fault is the constraints' when an assembler would fail too, and inlay's otherwise. */
#include "read/gnu/gnu.h"

#include "contract/check.h"
#include "read/gnu/constraints.h"
#include "read/gnu/template.h"

static const Passage *add_text(Sources *sources, const char *name, Text text)
{
    Buffer padded = {.arena = sources->arena};
    buffer_add(&padded, text);
    return sources_add(sources, name, buffer_text(&padded));
}

static const Diagnostic *first_obstacle(const Diagnostics *diagnostics)
{
    const Diagnostic *first = NULL;
    EACH (const Diagnostic, diagnostic, diagnostics->list) {
        if (diagnostic->kind == DIAGNOSTIC_UNSUPPORTED)
            return diagnostic;
        if (diagnostic->kind == DIAGNOSTIC_INVALID && !first)
            first = diagnostic;
    }
    return first;
}

/* The statement of the template that spells a span. */
static Span line_of(const GnuReading *reading, Span span)
{
    const Passage *template = reading->template;
    span = sources_spelling(&reading->sources, span);
    const char *text = template->text.start;
    size_t begin = span.begin - template->start;
    if (span.begin < template->start || begin > template->text.length)
        return (Span){0};
    size_t end = begin + strcspn(text + begin, "\n;");
    while (begin && text[begin - 1] != '\n' && text[begin - 1] != ';')
        begin--;
    return (Span){template->start + (Location)begin, template->start + (Location)end};
}

static const char *place_name(const Block *block, const BlockOperand *operand)
{
    const Placement *placement = &operand->placement;
    Arena *arena = block->sources->arena;
    if (operand_is(operand, CHOICE_MEMORY))
        return placement->shape ? "at an address with an offset or an index" : "in memory";
    if (operand_is(operand, CHOICE_CONSTANT))
        return operand->value.is_constant
                   ? format_text(arena, "%lld", (long long)placement->constant)
                   : "a constant";
    Register reg = {placement->choice.file, .number = placement->numbers[0]};
    return format_text(arena, "in %s",
                       block->target->isa->compilers->clobber_name(block->target, reg));
}

static void report_obstacle(GnuReading *reading, const Block *block, const Diagnostic *obstacle)
{
    Arena *arena = reading->sources.arena;
    Span line = line_of(reading, obstacle->span);
    /* Other placements often fail at the same instruction. */
    EACH (const Finding, earlier, reading->findings)
        if (line_of(reading, earlier->span).begin == line.begin)
            return;
    Buffer when = {.arena = arena};
    uint64_t mentioned = 0;
    bool rests_on_guess = false;
    EACH (const Reference, reference, block->references) {
        const BlockOperand *operand = &block->operands.items[reference->operand];
        if (reference->span.begin < line.begin || reference->span.begin >= line.end ||
            mentioned & BIT(reference->operand))
            continue;
        buffer_format(&when, " %s %s is %s", mentioned ? "and" : "when", operand->label,
                      place_name(block, operand));
        mentioned |= BIT(reference->operand);
        rests_on_guess |= operand_is(operand, CHOICE_CONSTANT) && !operand->value.is_constant &&
                          !operand->value.symbol && !operand->has_other_kind;
    }
    Finding finding = {
        .rule = RULE_BAD_CONSTRAINT,
        .span = obstacle->span,
        .message = format_text(arena, "this cannot be assembled%s", buffer_text(&when).start),
        .consequence = obstacle->message,
        .fix = mentioned ? "make the constraints allow only what the instruction takes" : NULL,
        .remedy = {mentioned ? REMEDY_NARROW : REMEDY_NONE, .operands = mentioned},
    };
    if (obstacle->kind == DIAGNOSTIC_UNSUPPORTED || rests_on_guess)
        finding = finding_not_analysed(arena, obstacle->span, obstacle->message);
    PUSH(arena, &reading->findings, finding);
}

static void read_instructions(GnuReading *reading, Block *block, const Passage *prelude)
{
    Arena *arena = reading->sources.arena;
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true, .prelude = prelude};
    const Passage *text = gnu_expand_template(reading, block, &block->doubts);
    if (!text || !assemble(&reading->sources, text, block->target, &options, &block->doubts,
                           &block->assembly)) {
        report_obstacle(reading, block, first_obstacle(&block->doubts));
        return;
    }
    /* Another shape of address only shows whether the instructions take it. */
    EACH (const BlockOperand, operand, block->operands)
        if (operand->placement.shape)
            return;
    block_bind_operands(block);
    PUSH(arena, &reading->blocks, block);
}

/* Such a statement is meant to fail any build that emits it. */
static bool is_only_an_error(Text template)
{
    template = text_after(template, strspn(template.start, " \t\n"));
    return text_strip_prefix(&template, ".error ") && !strchr(template.start, '\n');
}

bool gnu_find_target(Arena *arena, const Statement *statement, Target *target)
{
    if (!target_find(arena, statement->triple, target))
        return false;
    target_configure(target, statement->settings.items, statement->settings.count);
    return true;
}

static void read_statement(Arena *arena, const Statement *statement, GnuReading *reading)
{
    if (statement->kind == STATEMENT_UNREADABLE) {
        gnu_refuse(reading, RULE_NOT_ANALYSED, SIZE_MAX, "%s", statement->obstacle);
        return;
    }
    reading->template = add_text(&reading->sources, "template", statement->template.text);
    if (!reading->template || !gnu_find_target(arena, statement, &reading->target)) {
        gnu_refuse(reading, RULE_NOT_ANALYSED, SIZE_MAX, "%s",
                   reading->template ? "inlay has no table for its target"
                                     : "its text is too long");
        return;
    }
    if (is_only_an_error(reading->template->text))
        return;
    Constraints constraints;
    if (!gnu_read_constraints(reading, &constraints))
        return;
    const Passage *prelude =
        statement->prelude ? add_text(&reading->sources, "prelude", text_of(statement->prelude))
                           : NULL;
    Placements placements = gnu_place_operands(reading, &constraints);
    EACH (Block *, block, placements)
        read_instructions(reading, *block, prelude);
}

void gnu_read(Arena *arena, const Statement *statement, GnuReading *reading)
{
    *reading = (GnuReading){.statement = statement, .sources = {.arena = arena}};
    read_statement(arena, statement, reading);
}

void gnu_read_as_built(Arena *arena, const Statement *statement, GnuReading *reading)
{
    *reading =
        (GnuReading){.statement = statement, .sources = {.arena = arena}, .is_as_built = true};
    read_statement(arena, statement, reading);
}

size_t literal_run(const Literal *literal, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = literal->runs.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(literal->runs.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

FilePlace literal_place(const Literal *literal, uint32_t offset, uint32_t length)
{
    const LiteralRun *run = &literal->runs.items[literal_run(literal, offset)];
    FilePlace place = run->place;
    uint32_t skipped = offset - run->offset;
    if (skipped < place.length) {
        place.column += skipped;
        place.length = length < place.length - skipped ? length : place.length - skipped;
    }
    return place;
}

FilePlace gnu_finding_place(const GnuReading *reading, const Finding *finding)
{
    const Statement *statement = reading->statement;
    Span span = sources_spelling(&reading->sources, finding->span);
    if (span.begin && sources_passage(&reading->sources, span.begin) == reading->template)
        return literal_place(&statement->template, span.begin - reading->template->start,
                             span.end - span.begin);
    if (finding->operand && statement->operands.items[finding->operand - 1].place.file)
        return statement->operands.items[finding->operand - 1].place;
    return statement->place;
}

/* A statement outside any macro may still take its text from one, defined before it. */
FilePlace gnu_finding_use(const Statement *statement, FilePlace place)
{
    bool is_elsewhere =
        strcmp(place.file, statement->place.file) != 0 || place.line < statement->place.line;
    return !statement->use.file && is_elsewhere ? statement->place : statement->use;
}
