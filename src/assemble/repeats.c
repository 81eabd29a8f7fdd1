/* `.rept`, `.irp` and `.irpc`. Repeating ends at the first copy with a mistake, which every later
 * copy would only report again. */
#include "assemble/expansion.h"

static bool take_count(Assembler *assembler, int64_t *count)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    if (!expression_parse_constant(scanner, count))
        return false;
    Span span = scanner_span_from(scanner, start);
    if (!scanner_at_statement_end(scanner))
        return scanner_expected(scanner, "the end of the statement");
    if (*count < 0)
        return diagnose(assembler->diagnostics, span, "the count is negative");
    return *count <= REPEAT_LIMIT || refuse(assembler, span, "too many repeats", REPEAT_LIMIT);
}

/* Nothing is substituted, so the body is read where it stands. */
bool read_repeat(Assembler *assembler, int variant)
{
    (void)variant;
    int64_t count = 0;
    bool has_count = take_count(assembler, &count);
    Span use = statement_span(assembler);
    Quotation body;
    if (!take_body(assembler, NESTING_REPEAT, NESTING_END_REPEAT, &body) || !has_count ||
        !afford_expansion(assembler, (uint64_t)count, body.text.length, use))
        return false;
    while (count > 0 && read_expansion(assembler, assembler->scanner.passage, body.text, use))
        count--;
    return true;
}

/* Quotes are left out, and so are blanks outside them. */
static Quotation take_character(Quotation *rest, bool *is_quoted)
{
    for (;;) {
        if (arguments_take(rest, '"'))
            *is_quoted = !*is_quoted;
        else if (*is_quoted || !arguments_take(rest, ' '))
            break;
    }
    Quotation character = {{rest->text.start, rest->text.length > 0}, rest->at};
    arguments_take(rest, rest->text.start[0]);
    if (text_is(rest->text, "\""))
        arguments_take_all(rest);
    return character;
}

static bool take_variable(Assembler *assembler, Text *name, Quotation *values)
{
    *name = scanner_take_name(&assembler->scanner);
    if (!name->length)
        return scanner_expected(&assembler->scanner, "a parameter's name");
    scanner_take(&assembler->scanner, ',');
    return take_arguments(assembler, values);
}

/* With no values, the body is read once, with an empty one. */
bool read_repeat_for_each(Assembler *assembler, int variant)
{
    MacroBinding binding;
    Quotation values = {0};
    bool has_variable = take_variable(assembler, &binding.name, &values);
    Span use = statement_span(assembler);
    Quotation body;
    if (!take_body(assembler, NESTING_REPEAT, NESTING_END_REPEAT, &body) || !has_variable)
        return false;
    bool is_quoted = false;
    const Passage *passage;
    do {
        binding.value =
            variant ? take_character(&values, &is_quoted) : arguments_take_value(&values);
        if (!variant)
            arguments_take_separator(&values);
        passage = expand(assembler, body, &binding, 1, use);
    } while (passage && read_expansion(assembler, passage, passage->text, use) &&
             values.text.length);
    return passage;
}
