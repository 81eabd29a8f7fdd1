/* Bodies, substitution into them, and the limits that keep an expansion from running away. */
#include "assemble/expansion.h"

#include <stdio.h>

enum {
    /* What each copy and each piece is charged beyond its text, for the memory that it takes. */
    COPY_CHARGE = 16,
    PIECE_CHARGE = 4,
};

bool take_body(Assembler *assembler, Nesting opener, Nesting closer, Quotation *body)
{
    Scanner *scanner = &assembler->scanner;
    Text name = name_at(assembler->statement);
    scanner_skip_statement(scanner);
    const char *start = scanner->at;
    if (skip_to_closer(assembler, opener, closer)) {
        *body = (Quotation){text_between(start, assembler->statement),
                            scanner_location(scanner, start)};
        return true;
    }
    if (!assembler->has_stopped)
        diagnose_as(assembler->diagnostics, unmatched_kind(assembler),
                    scanner_span_of(scanner, name), "'%.*s' has no '%s'", TEXT_ARGUMENTS(name),
                    closer == NESTING_END_MACRO ? ".endm" : ".endr");
    return false;
}

bool afford_expansion(Assembler *assembler, uint64_t copies, size_t size, Span use)
{
    assembler->expanded += copies * (size + COPY_CHARGE);
    return assembler->expanded <= EXPANSION_LIMIT ||
           refuse(assembler, use, "macros and repeats make too many bytes of text",
                  EXPANSION_LIMIT);
}

const Passage *finish_expansion(Assembler *assembler, Derivation *derivation, Span use)
{
    size_t size = derivation->buffer.bytes.count + derivation->pieces.count * PIECE_CHARGE;
    if (!afford_expansion(assembler, 1, size, use))
        return NULL;
    const Passage *passage = sources_add_derived(assembler->sources, derivation, use);
    if (!passage)
        refuse(assembler, use, "there are too many bytes of text", SOURCES_SIZE_LIMIT);
    return passage;
}

typedef struct Substitution {
    Derivation derivation;
    Quotation body;
    const char *uncopied; /* the part of the body from here on is not in the derivation yet */
    const MacroBinding *bindings;
    size_t binding_count;
    unsigned call_number;
} Substitution;

static void copy(Substitution *substitution, Quotation quotation)
{
    derivation_copy(&substitution->derivation, quotation.text, quotation.at);
}

/* Copies the body up to `start`, and leaves out what lies from there to `end`. */
static void cut(Substitution *substitution, const char *start, const char *end)
{
    copy(substitution, quotation_part(substitution->body, substitution->uncopied, start));
    substitution->uncopied = end;
}

/* `\name`; GNU as also takes `&name` and `&name&`. */
static const char *replace_name(Substitution *substitution, const char *mark)
{
    Text name = name_at(mark + 1);
    const char *end = name.start + name.length;
    for (size_t i = 0; i < substitution->binding_count; i++) {
        if (text_equal(substitution->bindings[i].name, name)) {
            end += *mark == '&' && *end == '&';
            cut(substitution, mark, end);
            copy(substitution, substitution->bindings[i].value);
            break;
        }
    }
    return end;
}

/* `\@` is the number of macro calls before this one. */
static const char *replace_number(Substitution *substitution, const char *mark)
{
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%u", substitution->call_number);
    cut(substitution, mark, mark + 2);
    derivation_substitute(&substitution->derivation, text_of(digits),
                          quotation_span(quotation_part(substitution->body, mark, mark + 2)));
    return mark + 2;
}

/* `\(text)` is the text as it stands, so `\()` only ends a name. */
static const char *replace_literal(Substitution *substitution, const char *mark)
{
    const char *close = mark + strcspn(mark, ")\n;");
    if (*close != ')')
        return mark + 1;
    cut(substitution, mark, mark + 2);
    cut(substitution, close, close + 1);
    return close + 1;
}

const Passage *expand(Assembler *assembler, Quotation body, const MacroBinding *bindings,
                      size_t count, Span use)
{
    Substitution substitution = {derivation_start(assembler->sources),
                                 body,
                                 body.text.start,
                                 bindings,
                                 count,
                                 assembler->macro_calls};
    const char *end = body.text.start + body.text.length;
    for (const char *at = body.text.start; at < end;) {
        if (*at != '\\' && *at != '&')
            at++;
        else if (substitution.derivation.buffer.bytes.count > EXPANSION_LIMIT)
            break;
        else if (at[0] == '\\' && at[1] == '@')
            at = replace_number(&substitution, at);
        else if (at[0] == '\\' && at[1] == '(')
            at = replace_literal(&substitution, at);
        else
            at = replace_name(&substitution, at);
    }
    if (substitution.uncopied < end)
        cut(&substitution, end, end);
    /* Reading the body took time even if empty arguments left little of it. */
    size_t made = substitution.derivation.buffer.bytes.count;
    assembler->expanded += made < body.text.length ? body.text.length - made : 0;
    return finish_expansion(assembler, &substitution.derivation, use);
}

bool read_expansion(Assembler *assembler, const Passage *passage, Text text, Span use)
{
    if (assembler->depth >= NESTING_LIMIT)
        return refuse(assembler, use, "macros and repeats are nested too deeply", NESTING_LIMIT);
    size_t diagnostics = assembler->diagnostics->list.count;
    assembler->depth++;
    read_statements(assembler, passage, text);
    assembler->depth--;

    bool is_complete = !assembler->is_leaving && !assembler->has_stopped;
    assembler->is_leaving = false;
    return is_complete && !has_mistake_since(assembler->diagnostics, diagnostics);
}
