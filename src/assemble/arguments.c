/* Splits the arguments of a macro as GNU as does. It first drops every blank that does not stand
 * between two words, and then splits at those that are left, so `1 + 2 3` is two arguments. */
#include "assemble/expansion.h"

static bool is_word_character(const Isa *isa, char c)
{
    return character_is(c, CHARACTER_NAME) || c == '"' ||
           (isa->word_punctuation && strchr(isa->word_punctuation, c));
}

static bool keeps_blank(const Isa *isa, char before, char after)
{
    return is_word_character(isa, before) &&
           (is_word_character(isa, after) || after == '\\' || after == '\'');
}

/* Takes tokens for as long as no blank or comment comes between them. */
static Text take_run(Scanner *scanner)
{
    const char *start = scanner->at;
    do
        scanner_advance_to(scanner, skip_quoted(scanner->at));
    while (scanner->at == scanner->token_end && !scanner_at_statement_end(scanner));
    return text_between(start, scanner->token_end);
}

bool take_arguments(Assembler *assembler, Quotation *arguments)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    *arguments = (Quotation){{start, 0}, scanner_location(scanner, start)};
    if (!scanner_at_statement_end(scanner))
        arguments->text = take_run(scanner);
    if (scanner_at_statement_end(scanner))
        return true;

    Derivation derivation = derivation_start(assembler->sources);
    derivation_copy(&derivation, arguments->text, arguments->at);
    while (!scanner_at_statement_end(scanner)) {
        Text blanks = text_between(scanner->token_end, scanner->at);
        if (keeps_blank(assembler->isa, blanks.start[-1], *scanner->at))
            derivation_substitute(&derivation, text_of(" "), scanner_span_of(scanner, blanks));
        Text run = take_run(scanner);
        derivation_copy(&derivation, run, scanner_location(scanner, run.start));
    }
    const Passage *passage =
        finish_expansion(assembler, &derivation, scanner_span_from(scanner, start));
    if (passage)
        *arguments = (Quotation){passage->text, passage->start};
    return passage;
}

static const char *end_of(const Quotation *rest)
{
    return rest->text.start + rest->text.length;
}

static Quotation take_up_to(Quotation *rest, const char *end)
{
    Quotation taken = quotation_part(*rest, rest->text.start, end);
    *rest = quotation_part(*rest, end, end_of(rest));
    return taken;
}

bool arguments_take(Quotation *rest, char c)
{
    if (!rest->text.length || rest->text.start[0] != c)
        return false;
    take_up_to(rest, rest->text.start + 1);
    return true;
}

Quotation arguments_take_name(Quotation *rest)
{
    return take_up_to(rest, rest->text.start + name_at(rest->text.start).length);
}

Quotation arguments_take_all(Quotation *rest)
{
    return take_up_to(rest, end_of(rest));
}

Quotation arguments_take_value(Quotation *rest)
{
    const char *start = rest->text.start;
    if (rest->text.length && *start == '"') {
        const char *end = skip_quoted(start);
        bool is_closed = end - start > 1 && end[-1] == '"';
        return quotation_part(take_up_to(rest, end), start + 1, end - is_closed);
    }
    const char *at = start;
    for (size_t depth = 0; at < end_of(rest) && *at != ',' && (depth || *at != ' ');) {
        depth += *at == '(' || *at == '[';
        depth -= depth && (*at == ')' || *at == ']');
        at = skip_quoted(at);
    }
    return take_up_to(rest, at);
}

void arguments_take_separator(Quotation *rest)
{
    arguments_take(rest, ' ');
    arguments_take(rest, ',');
}
