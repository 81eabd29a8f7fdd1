/* Makes the target that an arm is read for, which stands for every build that could choose the arm,
 * and finds the extensions that its instructions need beyond that. */
#include "read/portable/stages.h"

#include "isa/extensions.h"

/* The instruction set's views, as they are for one target. */
static const Dialect *fit_dialect(Arena *arena, const Target *target)
{
    Dialect *dialect = arena_copy(arena, target->isa->dialect, 1, sizeof *dialect);
    View *views = NEW_ARRAY(arena, View, dialect->view_count);
    size_t count = 0;
    for (size_t i = 0; i < dialect->view_count; i++) {
        View view = dialect->views[i];
        bool is_too_wide = view.size > target->used_lanes[view.file];
        view.size = is_too_wide ? target->used_lanes[view.file] : view.size;
        if (view.size && !(is_too_wide && count && views[count - 1].file == view.file))
            views[count++] = view;
    }
    dialect->views = views;
    dialect->view_count = count;
    return dialect;
}

void find_portable_target(Portable *portable)
{
    const ArmTarget *heading = portable->heading;
    if (!heading || heading->platform->lines != LINES_ALL)
        return;
    Target *target = NEW(portable->arena, Target);
    uint64_t may_pin = 0;
    target_find(portable->arena, heading->platform->name, target);
    portable->target = target;
    portable->usual_registers = target->allocatable;
    target->isa->dialect->generalise(target, &portable->features);
    if (portable->machine)
        target->mode.features = portable->machine->mode.features;
    portable->dialect = fit_dialect(portable->arena, target);
    EACH (const Extension, extension, heading->extensions) {
        feature_set_add(&portable->features, &extension->features);
        feature_set_add(&target->mode.features, &extension->features);
    }
    portable->view_numbers = NEW_ARRAY(portable->arena, uint64_t, portable->dialect->view_count);
    for (size_t i = 0; i < portable->dialect->view_count; i++) {
        const View *view = &portable->dialect->views[i];
        Text letters = text_of(view->registers);
        portable->view_numbers[i] = letter_numbers(portable, text_split(&letters, ' '), view->size);
    }
    portable->reserved = portable->dialect->reserved(target, &may_pin);
    portable->unpinnable = portable->reserved & ~may_pin;
    target->fixed.numbers[target->stack_pointer.file] |= portable->unpinnable;
}

/* An arm that asks for no feature is taken to be guarded at run time. One that lists its features
 * has to list them all. */
static void note_extension(Portable *portable, const Item *item, Diagnostics *mistakes)
{
    const ArmTarget *heading = portable->heading;
    FeatureSet features = portable->features;
    const char *name;
    const char *previous = "";
    while ((name = extension_missing(portable->target->isa, item->instruction, &features)) &&
           strcmp(name, previous) != 0) {
        Extension extension;
        const char *nearest;
        if (heading->extensions.count) {
            diagnose(mistakes, item->instruction->span,
                     "'%.*s' needs '%s', which is not among the features that this arm asks for",
                     TEXT_ARGUMENTS(sources_text(portable->sources, item->instruction->span)),
                     name);
            return;
        }
        words_add_once(portable->arena, &portable->extensions, name);
        if (platform_extension(portable->arena, heading->platform, text_of(name), &extension,
                               &nearest))
            feature_set_add(&features, &extension.features);
        previous = name;
    }
}

void note_extensions(Portable *portable, const Assembly *assembly, Diagnostics *mistakes)
{
    EACH (const Section, section, assembly->sections)
        EACH (const Item, item, section->items)
            if (item->kind == ITEM_INSTRUCTION && item->instruction->form)
                note_extension(portable, item, mistakes);
}
