/* Defining and calling macros. Their names, unlike those of their parameters, ignore case. */
#include "assemble/expansion.h"

typedef struct MacroParameter {
    Text name;
    Quotation fallback;
    bool is_required;
    bool takes_rest;
} MacroParameter;

struct Macro {
    Text name;
    ARRAY(MacroParameter) parameters;
    Quotation body;
};

/* Valid until the scratch buffer is next used. */
static Text lowered(Assembler *assembler, Text name)
{
    assembler->scratch.bytes.count = 0;
    for (size_t i = 0; i < name.length; i++)
        buffer_add_char(&assembler->scratch, lower_case(name.start[i]));
    return (Text){assembler->scratch.bytes.items, name.length};
}

const Macro *find_macro(Assembler *assembler, Text name)
{
    return map_find(&assembler->macros, lowered(assembler, name));
}

/* The count of parameters if there is none of that name. */
static size_t parameter_index(const Macro *macro, Text name)
{
    size_t i = 0;
    while (i < macro->parameters.count && !text_equal(macro->parameters.items[i].name, name))
        i++;
    return i;
}

/* `name`, `name:req`, `name:vararg` or `name=default`. */
static bool take_parameter(Assembler *assembler, Macro *macro, Quotation *rest)
{
    Diagnostics *diagnostics = assembler->diagnostics;
    size_t count = macro->parameters.count;
    Quotation name = arguments_take_name(rest);
    Span span = quotation_span(name);
    if (!name.text.length)
        return diagnose(diagnostics, quotation_span(*rest), "expected a parameter's name");
    if (count >= PARAMETER_LIMIT)
        return refuse(assembler, span, "the macro has too many parameters", PARAMETER_LIMIT);
    if (parameter_index(macro, name.text) < count)
        return diagnose(diagnostics, span, "there is already a parameter named '%.*s'",
                        TEXT_ARGUMENTS(name.text));
    if (count && macro->parameters.items[count - 1].takes_rest)
        return diagnose(diagnostics, span, "no parameter can follow one marked ':vararg'");

    MacroParameter parameter = {.name = name.text};
    if (arguments_take(rest, ':')) {
        Quotation qualifier = arguments_take_name(rest);
        parameter.is_required = text_is(qualifier.text, "req");
        parameter.takes_rest = text_is(qualifier.text, "vararg");
        if (!parameter.is_required && !parameter.takes_rest)
            return diagnose(diagnostics, quotation_span(qualifier), "expected 'req' or 'vararg'");
    }
    if (arguments_take(rest, '='))
        parameter.fallback = arguments_take_value(rest);
    PUSH(assembler->arena, &macro->parameters, parameter);
    return true;
}

static bool take_heading(Assembler *assembler, Macro *macro)
{
    Scanner *scanner = &assembler->scanner;
    macro->name = scanner_take_name(scanner);
    Span span = scanner_span_of(scanner, macro->name);
    if (!macro->name.length)
        return scanner_expected(scanner, "the macro's name");
    if (find_macro(assembler, macro->name) || find_directive(macro->name))
        return diagnose(assembler->diagnostics, span, "'%.*s' is already a %s",
                        TEXT_ARGUMENTS(macro->name),
                        find_directive(macro->name) ? "directive" : "macro");
    Quotation rest;
    if (!take_arguments(assembler, &rest))
        return false;
    for (arguments_take_separator(&rest); rest.text.length; arguments_take_separator(&rest))
        if (!take_parameter(assembler, macro, &rest))
            return false;
    return true;
}

bool read_macro(Assembler *assembler, int variant)
{
    (void)variant;
    Macro *macro = NEW(assembler->arena, Macro);
    bool has_heading = take_heading(assembler, macro);
    if (!take_body(assembler, NESTING_MACRO, NESTING_END_MACRO, &macro->body) || !has_heading)
        return false;
    Text key = text_of(text_copy(assembler->arena, lowered(assembler, macro->name)));
    *map_slot(assembler->arena, &assembler->macros, key) = macro;
    /* The name may be that of an instruction. */
    memo_forget(&assembler->memo);
    return true;
}

bool read_purge_macro(Assembler *assembler, int variant)
{
    (void)variant;
    Scanner *scanner = &assembler->scanner;
    do {
        Text name = scanner_take_name(scanner);
        if (!name.length)
            return scanner_expected(scanner, "a macro's name");
        if (!find_macro(assembler, name))
            return diagnose_as(assembler->diagnostics, unmatched_kind(assembler),
                               scanner_span_of(scanner, name), "'%.*s' is not a macro",
                               TEXT_ARGUMENTS(name));
        *map_slot(assembler->arena, &assembler->macros, lowered(assembler, name)) = NULL;
    } while (scanner_take(scanner, ','));
    return true;
}

bool read_exit_macro(Assembler *assembler, int variant)
{
    (void)variant;
    assembler->is_leaving = assembler->depth > 0;
    return assembler->is_leaving || diagnose(assembler->diagnostics, statement_span(assembler),
                                             "'.exitm' is outside any macro");
}

/* Takes `name=` if the next argument starts so. */
static Quotation take_keyword(Quotation *rest)
{
    Quotation after = *rest;
    Quotation keyword = arguments_take_name(&after);
    if (!keyword.text.length || !arguments_take(&after, '='))
        return (Quotation){0};
    *rest = after;
    return keyword;
}

static bool bind_arguments(Assembler *assembler, const Macro *macro, Quotation rest,
                           MacroBinding *bindings)
{
    size_t count = macro->parameters.count;
    bool had_keyword = false;
    for (size_t position = 0; rest.text.length; arguments_take_separator(&rest)) {
        Quotation keyword = take_keyword(&rest);
        bool is_keyword = keyword.text.length > 0;
        size_t index = is_keyword ? parameter_index(macro, keyword.text) : position++;
        if (is_keyword && index == count)
            return diagnose(assembler->diagnostics, quotation_span(keyword),
                            "'%.*s' has no parameter named '%.*s'", TEXT_ARGUMENTS(macro->name),
                            TEXT_ARGUMENTS(keyword.text));
        if (had_keyword && !is_keyword)
            return diagnose(assembler->diagnostics, quotation_span(rest),
                            "after a named argument, every argument needs a name");
        if (index == count)
            return diagnose(assembler->diagnostics, quotation_span(rest),
                            "too many arguments: '%.*s' takes %zu", TEXT_ARGUMENTS(macro->name),
                            count);
        if (bindings[index].value.text.length)
            diagnose_as(assembler->diagnostics, DIAGNOSTIC_DOUBTFUL, quotation_span(keyword),
                        "'%.*s' already has a value", TEXT_ARGUMENTS(keyword.text));
        bool takes_rest = macro->parameters.items[index].takes_rest && !is_keyword;
        bindings[index].value =
            takes_rest ? arguments_take_all(&rest) : arguments_take_value(&rest);
        had_keyword = is_keyword;
    }
    return true;
}

static bool bind_the_rest(Assembler *assembler, const Macro *macro, MacroBinding *bindings)
{
    for (size_t i = 0; i < macro->parameters.count; i++) {
        const MacroParameter *parameter = &macro->parameters.items[i];
        bindings[i].name = parameter->name;
        if (bindings[i].value.text.length)
            continue;
        if (parameter->is_required)
            return diagnose(assembler->diagnostics, statement_span(assembler),
                            "'%.*s' needs a value for '%.*s'", TEXT_ARGUMENTS(macro->name),
                            TEXT_ARGUMENTS(parameter->name));
        bindings[i].value = parameter->fallback;
    }
    return true;
}

bool call_macro(Assembler *assembler, const Macro *macro)
{
    size_t count = macro->parameters.count;
    MacroBinding *bindings = NEW_ARRAY(assembler->arena, MacroBinding, count);
    assembler->expanded += count;
    Quotation arguments;
    if (!take_arguments(assembler, &arguments) ||
        !bind_arguments(assembler, macro, arguments, bindings) ||
        !bind_the_rest(assembler, macro, bindings))
        return false;
    Span use = statement_span(assembler);
    const Passage *passage = expand(assembler, macro->body, bindings, count, use);
    assembler->macro_calls++;
    if (passage)
        read_expansion(assembler, passage, passage->text, use);
    return passage;
}
