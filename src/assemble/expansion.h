/* What macros and repeats share: arguments, bodies, and putting the one into the other. Both are
 * copied verbatim, so every token of an expansion leads back to where it was spelled. */
#ifndef INLAY_ASSEMBLE_EXPANSION_H
#define INLAY_ASSEMBLE_EXPANSION_H

#include "assemble/directives.h"

/* Text that knows where it is. */
typedef struct Quotation {
    Text text;
    Location at;
} Quotation;

static inline Quotation quotation_part(Quotation whole, const char *start, const char *end)
{
    return (Quotation){text_between(start, end), whole.at + (Location)(start - whole.text.start)};
}

static inline Span quotation_span(Quotation quotation)
{
    return (Span){quotation.at, quotation.at + (Location)quotation.text.length};
}

/* arguments.c */

/* Takes the rest of the statement as GNU as sees it when it splits arguments: without comments,
 * and with a blank only between two words. */
bool take_arguments(Assembler *assembler, Quotation *arguments);

/* These take one thing off the front of the arguments. */
bool arguments_take(Quotation *rest, char c);
Quotation arguments_take_name(Quotation *rest);
Quotation arguments_take_all(Quotation *rest);

/* A value ends at a comma, or at a blank outside brackets. One in quotes loses them. */
Quotation arguments_take_value(Quotation *rest);
void arguments_take_separator(Quotation *rest);

/* expansion.c */

typedef struct MacroBinding {
    Text name;
    Quotation value;
} MacroBinding;

/* Takes the statements after this one, up to the directive that closes it. */
bool take_body(Assembler *assembler, Nesting opener, Nesting closer, Quotation *body);

/* Counts `copies` of a text towards EXPANSION_LIMIT. */
bool afford_expansion(Assembler *assembler, uint64_t copies, size_t size, Span use);

/* NULL, after a report, past a limit. */
const Passage *finish_expansion(Assembler *assembler, Derivation *derivation, Span use);

/* The body with each `\name` replaced. NULL, after a report, past a limit. */
const Passage *expand(Assembler *assembler, Quotation body, const MacroBinding *bindings,
                      size_t count, Span use);

/* Reads `text`, one level deeper. False if it had a mistake or was left by `.exitm`, in which case
 * it should not be repeated. */
bool read_expansion(Assembler *assembler, const Passage *passage, Text text, Span use);

#endif
