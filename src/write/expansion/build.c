/* Checks and assembles the whole file as expansion does, and then takes from each function that the
 * preprocessor reaches the first arm that suits the target. */
#include "write/expansion/build.h"

#include "write/expansion/writer.h"

static void omit(Build *build, Span span, const char *what)
{
    diagnose(&build->expansion.warnings, span,
             "the object holds only functions of assembly, and leaves out %s", what);
}

static void build_function(Plan *plan, Build *build, const Construct *construct,
                           ObjectFunctions *functions)
{
    Expansion *expansion = &build->expansion;
    const ArmTarget *heading;
    const Arm *arm = chosen_arm(plan, construct, &heading);
    if (arm->kind == ARM_UNAVAILABLE) {
        diagnose(&expansion->diagnostics, arm->reason.span,
                 "this function is unavailable on %s: %.*s", plan->options->platform->name,
                 TEXT_ARGUMENTS(arm->reason.text));
        return;
    }
    if (arm->kind == ARM_C) {
        omit(build, arm->span, "this one, whose arm is C");
        return;
    }
    const BuiltFunction *built =
        map_find(&plan->built, (Text){(const char *)&heading, sizeof heading});
    const FunctionReading *reading = built->reading;
    APPEND(plan->arena, functions, built->parts);
    if (!construct->head->is_static)
        PUSH(plan->arena, &build->exports, (Export){construct->head, reading});
    EACH (Symbol *const, symbol, reading->function.assembly.symbols.all) {
        const CObject *object = map_find(&build->scope->objects, (*symbol)->name);
        if ((*symbol)->kind == SYMBOL_UNDEFINED && object && object->is_static)
            diagnose(&expansion->diagnostics, (*symbol)->span,
                     "'%.*s' is static C, which the object can neither hold nor reach",
                     TEXT_ARGUMENTS(object->name));
    }
}

bool build_object(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                  Build *build)
{
    Plan plan = {.is_for_object = true};
    ObjectFunctions functions = {0};
    Buffer bytes = {.arena = arena};
    Expansion *expansion = &build->expansion;
    *build = (Build){0};
    if (!plan_expansion(arena, path, text, options, expansion, &plan) || has_error(expansion))
        return false;
    build->scope = plan_scope(&plan, NULL)->c;
    EACH (const Mark, mark, plan.file.marks) {
        if (!mark->construct || !mark->construct->head)
            continue;
        if (mark->construct->in_macro)
            omit(build, mark->construct->head->keyword, "this one, which is in a macro");
        else if (build->scope->preprocessor.is_reached[mark - plan.file.marks.items])
            build_function(&plan, build, mark->construct, &functions);
    }
    if (!expansion->has_function)
        return diagnose(&expansion->diagnostics, (Span){0}, "this file has no 'asm func'");
    if (build->scope->first_definition.begin)
        omit(build, build->scope->first_definition, "this and any other C that the file defines");
    if (has_error(expansion))
        return false;
    Diagnostics said = {.arena = arena};
    bool is_written = write_object(options->target, &functions, &bytes, &said);
    Diagnostics *list = is_written ? &expansion->warnings : &expansion->diagnostics;
    APPEND(arena, &list->list, said.list);
    build->object = buffer_text(&bytes);
    return is_written;
}
