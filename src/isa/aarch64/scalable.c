/* Recognises SVE and SME, which have no rows, so that they are not mistaken for misspellings. */
#include "isa/aarch64/parse.h"

/* The instructions that need name none of their registers. Those with a `*` end in a size. */
static const char mnemonics[] = "addpl addspl addsvl addvl rdsvl rdvl cnt* dec* inc* sqdec* sqinc* "
                                "uqdec* uqinc* ctermeq ctermne setffr smstart smstop";

bool aarch64_is_scalable_register(Text name)
{
    Text stem = text_split(&name, '.');
    if (text_is_any_case(stem, "za") || text_is_any_case(stem, "zt0"))
        return true;
    size_t at = 1;
    char first = stem.length ? lower_case(stem.start[0]) : '\0';
    bool is_tile = first == 'z' && stem.length > 1 && lower_case(stem.start[1]) == 'a';
    at += is_tile;
    size_t digits = at;
    while (at < stem.length && character_is(stem.start[at], CHARACTER_DIGIT))
        at++;
    bool is_slice = is_tile && at + 1 == stem.length && strchr("hvHV", stem.start[at]);
    return (first == 'z' || first == 'p') && at > digits && (at == stem.length || is_slice);
}

static bool is_listed(Text name)
{
    for (Text rest = text_of(mnemonics); rest.length;) {
        Text listed = text_split(&rest, ' ');
        size_t at = 0;
        while (name.length == listed.length && at < name.length &&
               (listed.start[at] == '*' ? strchr("bhwd", lower_case(name.start[at])) != NULL
                                        : listed.start[at] == lower_case(name.start[at])))
            at++;
        if (at == listed.length)
            return true;
    }
    return false;
}

bool aarch64_is_scalable_instruction(const Scanner *scanner, Text name)
{
    for (Scanner rest = *scanner; !scanner_at_statement_end(&rest);) {
        Text token = name_at(rest.at);
        if (aarch64_is_scalable_register(token))
            return true;
        scanner_advance_to(&rest, rest.at + (token.length ? token.length : 1));
    }
    return is_listed(name);
}

bool aarch64_refuse_scalable(Scanner *scanner, Text name)
{
    return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, scanner_span_of(scanner, name),
                       "'%.*s' is part of SVE or SME, which are recognised but not supported",
                       TEXT_ARGUMENTS(name));
}
