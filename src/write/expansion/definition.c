/* Gives an assembled function its linkage, and an adapter if it needs one. */
#include "write/expansion/definition.h"

#include "base/c_string.h"

const char assertion_definition[] = "#ifndef INLAY_ASSUME\n"
                                    "#  if defined(__cplusplus)\n"
                                    "#    define INLAY_ASSUME static_assert\n"
                                    "#  elif defined(__GNUC__) || defined(__clang__)\n"
                                    "#    define INLAY_ASSUME __extension__ _Static_assert\n"
                                    "#  else\n"
                                    "#    define INLAY_ASSUME static_assert\n"
                                    "#  endif\n"
                                    "#endif\n";

const char *assertion_text(Arena *arena, const Assumption *assumption, bool is_gnu)
{
    Buffer text = {.arena = arena};
    buffer_format(&text, "INLAY_ASSUME(%s", assumption->condition);
    if (is_gnu && assumption->gnu_condition)
        buffer_format(&text, " && %s", assumption->gnu_condition);
    const char *message =
        format_text(arena, "%s is not what inlay assembled for", assumption->subject);
    buffer_format(&text, ", %s);", c_message_literal(arena, text_of(message)));
    return buffer_text(&text).start;
}

static const char *inner_name(Arena *arena, Text name)
{
    return format_text(arena, "%.*s.body", TEXT_ARGUMENTS(name));
}

/* Bodies of one foreign convention call each other in it, and so past the adapters. */
static void bypass_adapters(const FunctionReading *reading)
{
    EACH (Symbol *const, symbol, reading->function.assembly.symbols.all)
        if ((*symbol)->kind == SYMBOL_UNDEFINED &&
            map_find(&reading->scope->adapted, (*symbol)->name))
            (*symbol)->name = text_of(inner_name(reading->sources->arena, (*symbol)->name));
}

bool define_function(FunctionReading *reading, ObjectFunctions *functions)
{
    Arena *arena = reading->sources->arena;
    const Prototype *prototype = &reading->prototype;
    size_t findings = reading->findings->count;
    if (!read_function(reading) || has_error_since(reading->findings, findings))
        return false;
    bool is_static = reading->construct->head->is_static;
    ObjectFunction body = {reading->function,
                           reading->frame,
                           is_static            ? LINKAGE_LOCAL
                           : prototype->is_weak ? LINKAGE_WEAK
                                                : LINKAGE_GLOBAL,
                           prototype->is_hidden,
                           prototype->section,
                           prototype->alignment};
    if (has_foreign_convention(reading) && !is_static) {
        ObjectFunction adapter = body;
        adapter.frame = (Frame){0};
        body.function.name = inner_name(arena, text_of(prototype->name));
        body.linkage = LINKAGE_LOCAL;
        body.is_hidden = false;
        if (!read_adapter(reading, body.function.name, &adapter.function, &adapter.frame))
            return false;
        PUSH(arena, functions, adapter);
    }
    if (has_foreign_convention(reading))
        bypass_adapters(reading);
    PUSH(arena, functions, body);
    return !has_error_since(reading->findings, findings);
}
