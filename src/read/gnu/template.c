#include "read/gnu/template.h"

#include <stdlib.h>

typedef struct TemplateFiller {
    const Statement *statement;
    Block *block;
    const Passage *template;
    Diagnostics *diagnostics;
    Derivation output;
    const char *at;
    bool in_dialects;
    unsigned dialect; /* the one being read, within braces */
} TemplateFiller;

static Span span_from(const TemplateFiller *filler, const char *start)
{
    const Passage *template = filler->template;
    Location begin = template->start + (Location)(start - template->text.start);
    return (Span){begin, begin + (Location)(filler->at - start)};
}

static bool is_skipping(const TemplateFiller *filler)
{
    return filler->in_dialects && filler->dialect != filler->block->target->mode.syntax;
}

static void substitute(TemplateFiller *filler, const char *start, Text text)
{
    if (!is_skipping(filler))
        derivation_substitute(&filler->output, text, span_from(filler, start));
}

size_t gnu_operand_total(const Statement *statement)
{
    size_t total = statement->operands.count;
    for (size_t i = 0; i < statement->output_count; i++)
        total += strchr(statement->operands.items[i].constraint, '+') != NULL;
    return total;
}

size_t gnu_find_numbered(const Statement *statement, size_t number)
{
    size_t count = statement->operands.count;
    if (number < count)
        return number;
    for (size_t i = 0; i < statement->output_count; i++)
        if (strchr(statement->operands.items[i].constraint, '+') && number-- == count)
            return i;
    return number < count + statement->labels.count ? number : SIZE_MAX;
}

static size_t find_named(const Statement *statement, Text name)
{
    for (size_t i = 0; i < statement->operands.count; i++)
        if (statement->operands.items[i].name && text_is(name, statement->operands.items[i].name))
            return i;
    for (size_t i = 0; i < statement->labels.count; i++)
        if (text_is(name, statement->labels.items[i]))
            return statement->operands.count + i;
    return SIZE_MAX;
}

static size_t take_operand(TemplateFiller *filler)
{
    const char *start = filler->at;
    if (*start == '[') {
        filler->at += strcspn(start, "]");
        Text name = text_between(start + 1, filler->at);
        filler->at += *filler->at == ']';
        return find_named(filler->statement, name);
    }
    char *end;
    unsigned long number = strtoul(start, &end, 10);
    filler->at = end;
    return gnu_find_numbered(filler->statement, number);
}

static bool expand_operand(TemplateFiller *filler, const char *start, char modifier)
{
    Block *block = filler->block;
    Arena *arena = block->sources->arena;
    size_t index = take_operand(filler);
    Span span = span_from(filler, start);
    Text written = text_between(start, filler->at);
    if (is_skipping(filler))
        return true;
    if (index == SIZE_MAX)
        return diagnose(filler->diagnostics, span, "'%.*s' names no operand",
                        TEXT_ARGUMENTS(written));
    Buffer text = {.arena = arena};
    if (index >= block->operands.count) {
        buffer_format(&text, BLOCK_GOTO_PREFIX "%zu", index - block->operands.count);
    } else {
        const char *failure = block->target->isa->compilers->print_operand(
            block->target, &block->operands.items[index].placement, modifier, &text);
        if (failure)
            return diagnose(filler->diagnostics, span, "'%.*s' cannot be printed: %s",
                            TEXT_ARGUMENTS(written), failure);
        PUSH(arena, &block->references, (Reference){span, (uint16_t)index});
    }
    substitute(filler, start, (Text){text.bytes.items, text.bytes.count});
    return true;
}

static bool starts_operand(char c)
{
    return c == '[' || character_is(c, CHARACTER_DIGIT);
}

static bool expand_escape(TemplateFiller *filler)
{
    const Target *target = filler->block->target;
    const char *start = filler->at++;
    char mark = *filler->at;
    if (starts_operand(mark))
        return expand_operand(filler, start, 0);
    filler->at += mark != 0;
    if (lower_case(mark) >= 'a' && lower_case(mark) <= 'z' && starts_operand(*filler->at))
        return expand_operand(filler, start, mark);

    Buffer text = {.arena = filler->block->sources->arena};
    if (mark && strchr("%{|}", mark))
        buffer_add_char(&text, mark);
    else if (mark == '=')
        buffer_add(&text, text_of(BLOCK_COPY_NUMBER));
    else if (!target->isa->compilers->print_mark(target, mark, &text) && !is_skipping(filler))
        return diagnose(filler->diagnostics, span_from(filler, start),
                        "this '%%' is followed by no operand; a literal one is written '%%%%'");
    substitute(filler, start, (Text){text.bytes.items, text.bytes.count});
    return true;
}

/* Outside braces, `|` and `}` are ordinary characters. */
static bool take_dialect_mark(TemplateFiller *filler)
{
    char c = *filler->at;
    if (!filler->block->target->isa->compilers->has_dialects ||
        (filler->in_dialects ? c != '|' && c != '}' : c != '{'))
        return false;
    filler->dialect = c == '|' ? filler->dialect + 1 : 0;
    filler->in_dialects = c != '}';
    filler->at++;
    return true;
}

const Passage *gnu_expand_template(const GnuReading *reading, Block *block,
                                   Diagnostics *diagnostics)
{
    if (reading->statement->kind == STATEMENT_BASIC)
        return reading->template;
    TemplateFiller filler = {reading->statement,
                             block,
                             reading->template,
                             diagnostics,
                             derivation_start(block->sources),
                             .at = reading->template->text.start};
    while (*filler.at) {
        const char *start = filler.at;
        if (*start == '%') {
            if (!expand_escape(&filler))
                return NULL;
        } else if (!take_dialect_mark(&filler)) {
            filler.at += 1 + strcspn(start + 1, "%{|}");
            if (!is_skipping(&filler))
                derivation_copy(&filler.output, text_between(start, filler.at),
                                span_from(&filler, start).begin);
        }
    }
    const Passage *expanded = sources_add_derived(block->sources, &filler.output, (Span){0});
    if (!expanded)
        diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, (Span){0}, "its text is too long");
    return expanded;
}
