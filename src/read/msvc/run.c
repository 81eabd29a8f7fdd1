/* Answers the reader's questions from a run's declarations, and from the labels of the function's
 * other runs. */
#include "read/msvc/run.h"

#include <strings.h>

typedef struct Lookup {
    Arena *arena;
    const MsvcFunction *function;
    const MsvcRun *run;
    const MsvcDeclaration *refused; /* one that was asked for and has an obstacle */
} Lookup;

static bool is_same_label(Text name, const char *label)
{
    return strlen(label) == name.length && strncasecmp(name.start, label, name.length) == 0;
}

static bool give(Lookup *lookup, const MsvcDeclaration *declaration, MsvcName *found)
{
    if (declaration->obstacle)
        lookup->refused = declaration;
    *found = declaration->facts;
    found->handle = declaration;
    return !declaration->obstacle;
}

/* A label is spelled as a goto has it, else as it is defined. */
static const char *c_spelling(const MsvcFunction *function, const char *label)
{
    EACH (const char *, target, function->gotos)
        if (is_same_label(text_of(*target), label))
            return *target;
    return label;
}

static const char *label_of(Arena *arena, const MsvcRun *run, Text name)
{
    Words labels = msvc_labels(arena, run->origin.template.text);
    EACH (const char *, label, labels)
        if (is_same_label(name, *label))
            return *label;
    return NULL;
}

static bool mentions(const MsvcRun *run, Text label)
{
    EACH (const char *, word, run->words)
        if (is_same_label(label, *word))
            return true;
    return false;
}

static bool find(void *context, Text name, MsvcName *found)
{
    Lookup *lookup = context;
    const MsvcDeclaration *c_label = NULL;
    EACH (const MsvcDeclaration, declaration, lookup->run->declarations) {
        if (declaration->facts.kind == MSVC_LABEL)
            c_label = is_same_label(name, declaration->name) ? declaration : c_label;
        else if (!declaration->owner && text_is(name, declaration->name))
            return give(lookup, declaration, found);
    }
    if (c_label)
        return give(lookup, c_label, found);
    EACH (const MsvcSite, site, lookup->function->sites) {
        EACH (const MsvcRun, run, site->runs) {
            const char *label = run != lookup->run && mentions(run, name)
                                    ? label_of(lookup->arena, run, name)
                                    : NULL;
            if (!label)
                continue;
            *found = (MsvcName){MSVC_LABEL, .spelling = c_spelling(lookup->function, label)};
            return true;
        }
    }
    return false;
}

static bool find_field(void *context, const MsvcName *owner, Text name, MsvcName *found)
{
    Lookup *lookup = context;
    const MsvcDeclaration *holder = owner ? owner->handle : NULL;
    const MsvcDeclaration *field = NULL;
    EACH (const MsvcDeclaration, each, lookup->run->declarations) {
        if (!each->owner || !text_is(name, each->name) || (holder && each->owner != holder->record))
            continue;
        if (field &&
            (field->facts.value != each->facts.value ||
             field->facts.type.size != each->facts.type.size || field->record != each->record))
            return false;
        field = each;
    }
    return field && give(lookup, field, found);
}

static bool is_entered(const Lookup *lookup, Text label)
{
    EACH (const char *, target, lookup->function->gotos)
        if (is_same_label(label, *target))
            return true;
    EACH (const MsvcSite, site, lookup->function->sites)
        EACH (const MsvcRun, run, site->runs)
            if (run != lookup->run && mentions(run, label) && !label_of(lookup->arena, run, label))
                return true;
    return false;
}

/* With the reason in place of any others, which would only follow from it. */
static bool refuse(Arena *arena, const MsvcRun *run, const char *reason,
                   MsvcTranslation *translation)
{
    *translation = (MsvcTranslation){0};
    PUSH(arena, &translation->findings,
         (MsvcFinding){run->origin.place, {RULE_NOT_ANALYSED, .message = reason}});
    return false;
}

bool msvc_read_run(Arena *arena, const MsvcFunction *function, const MsvcRun *run,
                   MsvcTranslation *translation)
{
    if (run->origin.obstacle)
        return refuse(arena, run, run->origin.obstacle, translation);
    Lookup lookup = {arena, function, .run = run};
    MsvcBlock block = {.text = run->origin.template,
                       .origin = run->origin,
                       .scope = {&lookup, find, find_field},
                       .result = run->result_spelling ? MSVC_RESULT_NAME : NULL,
                       .result_type = run->result_type,
                       .may_be_retargeted = function->may_be_retargeted};
    Words labels = msvc_labels(arena, block.text.text);
    EACH (const char *, label, labels)
        if (is_entered(&lookup, text_of(*label)))
            PUSH(arena, &block.entries, c_spelling(function, *label));
    *translation = (MsvcTranslation){0};
    bool is_read = msvc_translate(arena, &block, translation);
    if (!lookup.refused)
        return is_read;
    return refuse(arena, run,
                  format_text(arena, "'%s' %s", lookup.refused->name, lookup.refused->obstacle),
                  translation);
}
