/* Keeps, for each target that a file's functions are assembled for, one reading of its C. */
#include "write/expansion/writer.h"

static const Arm *arm_for(Plan *plan, const Target *target, const Construct *construct,
                          const ArmTarget **heading)
{
    const Platform *platform = platform_named(text_of(target->name));
    EACH (const Arm, arm, construct->arms) {
        *heading = NULL;
        if (!arm->targets.count)
            return arm;
        EACH (const ArmTarget, each, arm->targets) {
            bool matches = each->platform == platform;
            EACH (const Extension, extension, each->extensions)
                matches = matches && holds_in_build(&plan->expansion->sources,
                                                    &plan->options->settings, extension->condition);
            *heading = each;
            if (matches)
                return arm;
        }
    }
    return NULL;
}

const Arm *chosen_arm(Plan *plan, const Construct *construct, const ArmTarget **heading)
{
    return arm_for(plan, plan->options->target, construct, heading);
}

/* A function may name one that the file defines later. */
static const Head **declare_functions(Plan *plan, CScope *scope)
{
    const Head **heads = NEW_ARRAY(plan->arena, const Head *, plan->file.marks.count);
    const Target *target = scope->preprocessor.target;
    EACH (const Mark, mark, plan->file.marks) {
        const Construct *construct = mark->construct;
        Diagnostics ignored = {.arena = plan->arena};
        Head head = {0};
        if (!construct || !construct->head || construct->has_mistake ||
            !scope->preprocessor.is_reached[mark - plan->file.marks.items] ||
            !read_prototype(scope, construct, &head.prototype, &head.assumptions, &ignored))
            continue;
        heads[mark - plan->file.marks.items] = arena_copy(plan->arena, &head, 1, sizeof head);
        Text name = text_of(head.prototype.name);
        *map_slot(plan->arena, &scope->objects, name) = NEW(plan->arena, CObject);
        const ArmTarget *heading;
        const Arm *arm = arm_for(plan, target, construct, &heading);
        if (!arm || !has_foreign_convention(&(FunctionReading){scope, construct, .arm = arm}))
            continue;
        *map_slot(plan->arena, &scope->foreign, name) = scope;
        if (!construct->head->is_static)
            *map_slot(plan->arena, &scope->adapted, name) = scope;
    }
    return heads;
}

/* Names that start with an underscore describe the build's target, and no other. */
static Words own_definitions(Plan *plan)
{
    Words own = {0};
    EACH (const char *, definition, plan->options->settings.definitions)
        if (**definition != '_')
            PUSH(plan->arena, &own, *definition);
    return own;
}

const TargetScope *plan_scope(Plan *plan, const char *triple)
{
    void **slot = map_slot(plan->arena, &plan->scopes, text_of(triple ? triple : ""));
    if (*slot)
        return *slot;
    Target *target = NEW(plan->arena, Target);
    CSettings *settings = arena_copy(plan->arena, &plan->options->settings, 1, sizeof *settings);
    if (triple) {
        target_find(plan->arena, triple, target);
        settings->definitions = own_definitions(plan);
    } else {
        *target = *plan->options->target;
    }
    CFile *file = NEW(plan->arena, CFile);
    *file = (CFile){&plan->expansion->sources,
                    plan->passage,
                    plan->passage->name,
                    &plan->file,
                    settings,
                    &plan->headers};
    TargetScope *scope = NEW(plan->arena, TargetScope);
    scope->c = read_c_scope(file, target);
    scope->heads = declare_functions(plan, scope->c);
    *slot = scope;
    return scope;
}
