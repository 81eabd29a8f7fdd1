/* Any name that a function does not define is a symbol, so a slip would surface only when linking,
 * or when a shared library is loaded. These are the names that cannot have been meant so. */
#include "read/function/function.h"

#include "base/search.h"
#include "base/spelling.h"
#include "c/lexemes.h"
#include "read/scope/declarations.h"

static const char *bare_name_complaint(Arena *arena, Text name)
{
    return format_text(arena,
                       "'%.*s' is a parameter; write {%.*s} for the place that it arrives in",
                       TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(name));
}

/* A word after another, or after a mark, is the instruction set's: `qword ptr`, `%hi`. */
static bool find_bare_name(const FunctionReading *reading, const Line *line, Diagnostic *diagnostic)
{
    Register reg;
    EACH (const Part, part, line->parts) {
        Text text = part->kind == PART_TEXT ? part->content.text : (Text){0};
        unsigned words = part == line->parts.items ? 0 : 2;
        bool is_free = false;
        for (size_t at = 0, length; at < text.length; at += length ? length : 1) {
            for (length = 0;
                 at + length < text.length && is_word_character(text.start[at + length]);)
                length++;
            Text word = {text.start + at, length};
            if (length && (is_free || words == 1) && parameter_named(reading, word) &&
                !reading->abi.target.isa->find_register(word, &reg)) {
                *diagnostic = (Diagnostic){DIAGNOSTIC_INVALID, spelled_part(&part->content, word),
                                           bare_name_complaint(reading->diagnostics->arena, word)};
                return true;
            }
            words += length > 0;
            is_free = strchr(",[(+-*", *word.start) || (is_free && *word.start == ' ');
        }
    }
    return false;
}

void blame_bare_names(const FunctionReading *reading, size_t first_diagnostic)
{
    const Arm *arm = reading->arm;
    for (size_t i = first_diagnostic; i < reading->diagnostics->list.count; i++) {
        Diagnostic *diagnostic = &reading->diagnostics->list.items[i];
        Location at = sources_spelling(reading->function.sources, diagnostic->span).begin;
        size_t before;
        COUNT_WHILE(before, arm->lines.count, arm->lines.items[before].span.begin <= at);
        if (before)
            find_bare_name(reading, &arm->lines.items[before - 1], diagnostic);
    }
}

static const char *nearest_label(const FunctionReading *reading, Text name)
{
    Suggestion suggestion = {.written = name};
    EACH (const Line, line, reading->arm->lines)
        if (line->kind == LINE_LABEL &&
            suggestion_is_nearer(&suggestion, line->parts.items->content.text))
            suggestion.nearest =
                text_copy(reading->diagnostics->arena, line->parts.items->content.text);
    return suggestion_phrase(reading->diagnostics->arena, &suggestion);
}

static bool is_declared_in_c(const FunctionReading *reading, Text name)
{
    return map_find(&reading->scope->objects, name) || text_is(name, reading->prototype.name);
}

static void check_branch(const FunctionReading *reading, const Item *item)
{
    Effects effects = {.arena = reading->diagnostics->arena};
    Value value;
    reading->abi.target.isa->effects(&item->mode, item->instruction, &effects);
    if ((effects.flow != FLOW_JUMP && effects.flow != FLOW_BRANCH) || !effects.target ||
        expression_evaluate(effects.target->value, &value) || !value.undefined)
        return;
    Text name = value.undefined->name;
    if (value.specifier.length || is_declared_in_c(reading, name) || parameter_named(reading, name))
        return;
    const char *nearest = nearest_label(reading, name);
    if (effects.flow == FLOW_BRANCH || *name.start == '.' || *nearest)
        diagnose(reading->diagnostics, effects.target->span, "undefined label '%.*s'%s",
                 TEXT_ARGUMENTS(name),
                 *nearest || *name.start == '.' ? nearest
                                                : "; if it is a function, declare it in C");
}

static bool is_constant(CScope *scope, Text name)
{
    CToken token = {name, .kind = C_NAME};
    CParser parser = {scope->preprocessor.arena, .environment = &scope->environment};
    expand_macros(&scope->preprocessor, (CTokens){.items = &token, .count = 1}, &parser.tokens);
    c_parse_constant(&parser);
    return !parser.complaint;
}

void check_symbols(const FunctionReading *reading)
{
    const Assembly *assembly = &reading->function.assembly;
    Diagnostics *diagnostics = reading->diagnostics;
    EACH (Symbol *const, each, assembly->symbols.all) {
        const Symbol *symbol = *each;
        if (symbol->kind != SYMBOL_UNDEFINED || symbol->is_numeric)
            continue;
        if (parameter_named(reading, symbol->name))
            diagnose(diagnostics, symbol->span, "%s",
                     bare_name_complaint(diagnostics->arena, symbol->name));
        else if (is_constant(reading->scope, symbol->name))
            diagnose(diagnostics, symbol->span, "'%.*s' is a constant of C's; write {const %.*s}",
                     TEXT_ARGUMENTS(symbol->name), TEXT_ARGUMENTS(symbol->name));
    }
    EACH (const Item, item, assembly->sections.items[0].items)
        if (item->kind == ITEM_INSTRUCTION && item->instruction->form)
            check_branch(reading, item);
}
