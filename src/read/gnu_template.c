#include "read/gnu_template.h"

#include <stdlib.h>

typedef struct Expander {
    const Statement *statement;
    Block *block;
    const Passage *template;
    Diagnostics *diagnostics;
    Derivation output;
    const char *at;
    bool in_dialects;
    unsigned dialect; /* the one being read, within braces */
} Expander;

static Span span_from(const Expander *expander, const char *start)
{
    const Passage *template = expander->template;
    Location begin = template->start + (Location)(start - template->text.start);
    return (Span){begin, begin + (Location)(expander->at - start)};
}

static bool is_skipping(const Expander *expander)
{
    return expander->in_dialects && expander->dialect != expander->block->target->mode.syntax;
}

static void substitute(Expander *expander, const char *start, Text text)
{
    if (!is_skipping(expander))
        derivation_substitute(&expander->output, text, span_from(expander, start));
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

static size_t take_operand(Expander *expander)
{
    const char *start = expander->at;
    if (*start == '[') {
        expander->at += strcspn(start, "]");
        Text name = text_between(start + 1, expander->at);
        expander->at += *expander->at == ']';
        return find_named(expander->statement, name);
    }
    char *end;
    unsigned long number = strtoul(start, &end, 10);
    expander->at = end;
    return gnu_find_numbered(expander->statement, number);
}

static bool expand_operand(Expander *expander, const char *start, char modifier)
{
    Block *block = expander->block;
    Arena *arena = block->sources->arena;
    size_t index = take_operand(expander);
    Span span = span_from(expander, start);
    Text written = text_between(start, expander->at);
    if (is_skipping(expander))
        return true;
    if (index == SIZE_MAX)
        return diagnose(expander->diagnostics, span, "'%.*s' names no operand",
                        TEXT_ARGUMENTS(written));
    Buffer text = {.arena = arena};
    if (index >= block->operands.count) {
        buffer_format(&text, BLOCK_GOTO_PREFIX "%zu", index - block->operands.count);
    } else {
        const char *failure = block->target->isa->compilers->print_operand(
            block->target, &block->operands.items[index].placement, modifier, &text);
        if (failure)
            return diagnose(expander->diagnostics, span, "'%.*s' cannot be printed: %s",
                            TEXT_ARGUMENTS(written), failure);
        PUSH(arena, &block->references, (Reference){span, (uint16_t)index});
    }
    substitute(expander, start, (Text){text.bytes.items, text.bytes.count});
    return true;
}

static bool starts_operand(char c)
{
    return c == '[' || character_is(c, CHARACTER_DIGIT);
}

static bool expand_escape(Expander *expander)
{
    const Target *target = expander->block->target;
    const char *start = expander->at++;
    char mark = *expander->at;
    if (starts_operand(mark))
        return expand_operand(expander, start, 0);
    expander->at += mark != 0;
    if (lower_case(mark) >= 'a' && lower_case(mark) <= 'z' && starts_operand(*expander->at))
        return expand_operand(expander, start, mark);

    Buffer text = {.arena = expander->block->sources->arena};
    if (mark && strchr("%{|}", mark))
        buffer_add_char(&text, mark);
    else if (mark == '=')
        buffer_add(&text, text_of(BLOCK_COPY_NUMBER));
    else if (!target->isa->compilers->print_mark(target, mark, &text) && !is_skipping(expander))
        return diagnose(expander->diagnostics, span_from(expander, start),
                        "this '%%' is followed by no operand; a literal one is written '%%%%'");
    substitute(expander, start, (Text){text.bytes.items, text.bytes.count});
    return true;
}

/* Outside braces, `|` and `}` are ordinary characters. */
static bool take_dialect_mark(Expander *expander)
{
    char c = *expander->at;
    if (!expander->block->target->isa->compilers->has_dialects ||
        (expander->in_dialects ? c != '|' && c != '}' : c != '{'))
        return false;
    expander->dialect = c == '|' ? expander->dialect + 1 : 0;
    expander->in_dialects = c != '}';
    expander->at++;
    return true;
}

const Passage *gnu_expand_template(const GnuReading *reading, Block *block,
                                   Diagnostics *diagnostics)
{
    if (reading->statement->kind == STATEMENT_BASIC)
        return reading->template;
    Expander expander = {reading->statement,
                         block,
                         reading->template,
                         diagnostics,
                         derivation_start(block->sources),
                         .at = reading->template->text.start};
    while (*expander.at) {
        const char *start = expander.at;
        if (*start == '%') {
            if (!expand_escape(&expander))
                return NULL;
        } else if (!take_dialect_mark(&expander)) {
            expander.at += 1 + strcspn(start + 1, "%{|}");
            if (!is_skipping(&expander))
                derivation_copy(&expander.output, text_between(start, expander.at),
                                span_from(&expander, start).begin);
        }
    }
    const Passage *expanded = sources_add_derived(block->sources, &expander.output, (Span){0});
    if (!expanded)
        diagnose_as(diagnostics, DIAGNOSTIC_UNSUPPORTED, (Span){0}, "its text is too long");
    return expanded;
}
