#include "syntax/symbols.h"

/* The two definitions of one number that can be referred to at any moment. */
typedef struct NumericLabel {
    Symbol *backward;
    Symbol *forward;
} NumericLabel;

static Symbol *add_symbol(Symbols *symbols, Text name, Span span)
{
    Symbol *added = NEW(symbols->arena, Symbol);
    added->name = name;
    added->span = span;
    PUSH(symbols->arena, &symbols->all, added);
    return added;
}

Symbol *symbols_named(Symbols *symbols, Text name, Span span)
{
    symbols->mentions++;
    void **slot = map_slot(symbols->arena, &symbols->by_name, name);
    if (!*slot)
        *slot = add_symbol(symbols, name, span);
    return *slot;
}

static NumericLabel *numeric_label(Symbols *symbols, Text digits)
{
    while (digits.length > 1 && digits.start[0] == '0')
        digits = text_after(digits, 1);
    void **slot = map_slot(symbols->arena, &symbols->by_number, digits);
    if (!*slot)
        *slot = NEW(symbols->arena, NumericLabel);
    return *slot;
}

Symbol *symbols_numeric(Symbols *symbols, Text digits, bool forward, Span span)
{
    symbols->mentions++;
    NumericLabel *label = numeric_label(symbols, digits);
    Symbol **symbol = forward ? &label->forward : &label->backward;
    if (!*symbol) {
        *symbol = add_symbol(symbols, digits, span);
        (*symbol)->is_numeric = true;
    }
    return *symbol;
}

Symbol *symbols_next_numeric(Symbols *symbols, Text digits, Span span)
{
    Symbol *symbol = symbols_numeric(symbols, digits, true, span);
    *numeric_label(symbols, digits) = (NumericLabel){.backward = symbol};
    return symbol;
}

Symbol *symbols_here(Symbols *symbols, Span span)
{
    symbols->mentions++;
    Symbol *label = add_symbol(symbols, text_of("."), span);
    label->kind = SYMBOL_LABEL;
    label->position = symbols->here;
    return label;
}
