/* Labels and equates. */
#include "assemble/directives.h"

enum {
    SAMPLED_LABELS = 64,
    MANY_LABELS = 1024,
    MOST_FORESEEN = 4096,
};

bool take_symbol_name(Assembler *assembler, Text *name)
{
    Scanner *scanner = &assembler->scanner;
    if (*scanner->at != '"') {
        *name = scanner_take_name(scanner);
        return name->length || scanner_expected(scanner, "a name");
    }
    Buffer quoted = {.arena = assembler->arena};
    bool is_closed = scanner_take_string(scanner, &quoted);
    *name = buffer_text(&quoted);
    return is_closed;
}

static bool already_defined(Assembler *assembler, const Symbol *symbol, Span span)
{
    Sources *sources = assembler->sources;
    uint32_t line = sources_file_place(sources, symbol->span, NULL).line;
    bool is_same_text =
        sources_spelling(sources, symbol->span).begin == sources_spelling(sources, span).begin;
    /* The lines of a fragment are not those of any file. */
    const char *where = is_same_text ? ", by an earlier copy of this text"
                        : assembler->options->is_fragment
                            ? ""
                            : format_text(assembler->arena, ", on line %u", line);
    return diagnose(assembler->diagnostics, span, "'%.*s' is already defined%s",
                    TEXT_ARGUMENTS(symbol->name), where);
}

static void define(Assembler *assembler, Symbol *symbol, SymbolKind kind, Span span)
{
    symbol->kind = kind;
    symbol->span = span;
    symbol->is_conditional = assembler->guards > 0;
}

/* Labels and what refers to them take most of the memory, and come at a steady rate. Room that is
 * made for them at once saves growing step by step. */
static void foresee_growth(Assembler *assembler)
{
    const Scanner *scanner = &assembler->scanner;
    Text text = scanner->passage->text;
    size_t factor = text.length / (size_t)(scanner->at - text.start);
    if (assembler->depth || factor * SAMPLED_LABELS < MANY_LABELS)
        return;
    size_t labels =
        factor * SAMPLED_LABELS < MOST_FORESEEN ? factor * SAMPLED_LABELS : MOST_FORESEEN;
    arena_expect_growth(assembler->arena);
    map_reserve(assembler->arena, &scanner->symbols->by_name, labels);
    RESERVE(assembler->arena, &scanner->symbols->all, labels);
}

bool define_label(Assembler *assembler, Text name, bool is_numeric, Span span)
{
    Symbols *symbols = assembler->scanner.symbols;
    if (text_is(name, "."))
        return diagnose(assembler->diagnostics, span, "'.' cannot be a label");
    Symbol *label =
        is_numeric ? symbols_next_numeric(symbols, name, span) : symbols_named(symbols, name, span);
    if (label->kind != SYMBOL_UNDEFINED)
        return already_defined(assembler, label, span);
    define(assembler, label, SYMBOL_LABEL, span);
    label->position = symbols->here;
    if (++assembler->label_count == SAMPLED_LABELS)
        foresee_growth(assembler);
    return true;
}

/* GNU as lets a symbol stand for a register. */
static bool is_at_register(const Assembler *assembler)
{
    const char *at = assembler->scanner.at;
    Register reg;
    return *at == '%' && assembler->isa->find_register(name_at(at + 1), &reg);
}

bool define_equate(Assembler *assembler, Text name, Span span, Equate equate)
{
    Symbols *symbols = assembler->scanner.symbols;
    if (text_is(name, "."))
        return read_org(assembler, 0);
    if (is_at_register(assembler))
        return diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                           "a symbol that stands for a register is not supported");
    Expression value;
    symbols->keeps_names = equate == EQUATE_FORMULA;
    bool is_read = expression_parse(&assembler->scanner, &value);
    symbols->keeps_names = false;
    if (!is_read)
        return false;

    Symbol *symbol = symbols_named(symbols, name, span);
    bool is_variable = symbol->kind == SYMBOL_EQUATE && !symbol->is_final;
    if (symbol->kind != SYMBOL_UNDEFINED && !(is_variable && equate == EQUATE_VARIABLE))
        return already_defined(assembler, symbol, span);
    if (is_variable && !symbol->first_value)
        symbol->first_value = arena_copy(assembler->arena, &symbol->value, 1, sizeof value);
    define(assembler, symbol, SYMBOL_EQUATE, span);
    symbol->value = value;
    symbol->is_final = equate != EQUATE_VARIABLE;
    symbol->is_formula = equate == EQUATE_FORMULA;
    return true;
}

bool read_set(Assembler *assembler, int variant)
{
    Scanner *scanner = &assembler->scanner;
    const char *start = scanner->at;
    Text name;
    if (!take_symbol_name(assembler, &name))
        return false;
    Span span = scanner_span_from(scanner, start);
    return scanner_expect(scanner, ',') && define_equate(assembler, name, span, (Equate)variant);
}

bool define_register_alias(Assembler *assembler, Text name)
{
    Scanner *scanner = &assembler->scanner;
    scanner_take_name(scanner);
    RegisterAlias alias = {.name = name_at(scanner->at),
                           .at = scanner_location(scanner, scanner->at)};
    const RegisterAlias *earlier = symbols_register_alias(scanner->symbols, alias.name);
    Register reg;
    if (!earlier && !assembler->isa->find_register(alias.name, &reg))
        return scanner_expected(scanner, "a register");
    scanner_take_name(scanner);
    *map_slot(assembler->arena, &scanner->symbols->register_aliases, name) =
        arena_copy(assembler->arena, earlier ? earlier : &alias, 1, sizeof alias);
    /* The name may be a keyword in lines that are remembered. */
    memo_forget(&assembler->memo);
    return true;
}

bool read_unalias(Assembler *assembler, int variant)
{
    (void)variant;
    Scanner *scanner = &assembler->scanner;
    if (!symbols_register_alias(scanner->symbols, name_at(scanner->at)))
        return scanner_expected(scanner, "a name that '.req' gave a register");
    *map_slot(assembler->arena, &scanner->symbols->register_aliases, scanner_take_name(scanner)) =
        NULL;
    return true;
}
