/* A compiler drops a static that only assembly names, and C++ gives it another name. So the first
 * declaration of each such static gains an attribute that keeps it, under the name that it has. */
#include "write/expansion/writer.h"

#include "read/function/function.h"

static const char *keeping_macro(Plan *plan)
{
    Definitions *definitions = &plan->definitions;
    define_once(definitions, "INLAY_QUOTE", "(text)", "1", " #text", "");
    define_once(definitions, "INLAY_PREFIXED", "(prefix, name)", "defined(__cplusplus)",
                " __asm__(INLAY_QUOTE(prefix) name)", "");
    return define_once(definitions, "INLAY_KEPT", "(name)", gnu_condition,
                       " INLAY_PREFIXED(__USER_LABEL_PREFIX__, name) __attribute__((__used__))",
                       "");
}

/* Without its comments and line endings. */
static const char *on_one_line(const Plan *plan, Span span)
{
    CLexer lexer = c_lexer_at(plan->arena, &plan->expansion->sources, span.begin);
    Buffer line = {.arena = plan->arena};
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_END && token.span.begin < span.end;)
        buffer_format(&line, " %.*s", TEXT_ARGUMENTS(token.text));
    return buffer_text(&line).start;
}

/* A definition takes no such attribute, so its head becomes a declaration and is then repeated. */
static void mark_declaration(Plan *plan, const CObject *object)
{
    Insertion insertion = {
        object->head.end,
        format_text(plan->arena, " %s(\"%.*s\")%s%s", keeping_macro(plan),
                    TEXT_ARGUMENTS(object->name), object->is_function_definition ? ";" : "",
                    object->is_function_definition ? on_one_line(plan, object->head) : "")};
    PUSH(plan->arena, &plan->insertions, insertion);
}

void keep_statics(Plan *plan, const FunctionReading *reading, Code *code)
{
    Code kept = {0};
    APPEND(plan->arena, &kept, *code);
    EACH (Symbol *const, symbol, reading->function.assembly.symbols.all) {
        const CObject *object = map_find(&reading->scope->objects, (*symbol)->name);
        if ((*symbol)->kind != SYMBOL_UNDEFINED || !object || !object->is_static)
            continue;
        if (object->head.begin && !object->has_assembler_name) {
            mark_declaration(plan, object);
            continue;
        }
        const char *name = text_copy(plan->arena, object->name);
        const char *text =
            format_text(plan->arena,
                        "static __typeof__(&%s) inlay_%s_keeps_%s __attribute__((__used__)) = &%s;",
                        name, reading->prototype.name, name, name);
        PUSH(plan->arena, &kept, (CodeLine){text, 0, .origin = reading->arm->span.begin});
    }
    *code = kept;
}
