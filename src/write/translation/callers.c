/* Fills in the slots of a copy. A part with nothing to replace is kept as it was spelled. */
#include "write/translation/callers.h"

#include "base/c_string.h"
#include "isa/dialect.h"

typedef struct Callers {
    Arena *arena;
    const LoweredFile *file;
    const Copy *copy;
    Holdouts *holdouts;
    bool *is_placed; /* by use */
} Callers;

static bool same_members(const LoweredParameter *a, const LoweredParameter *b)
{
    EACH (const BundleMember, member, a->members) {
        const BundleMember *other = bundle_member(b, member->operand);
        if (!other || other->offset != member->offset || other->size != member->size)
            return false;
    }
    return a->members.count == b->members.count;
}

static bool same_parameters(const Lowered *a, const Lowered *b)
{
    if (a->parameters.count != b->parameters.count)
        return false;
    for (size_t i = 0; i < a->parameters.count; i++) {
        const LoweredParameter *left = &a->parameters.items[i];
        const LoweredParameter *right = &b->parameters.items[i];
        if (left->kind != right->kind || left->operand != right->operand ||
            left->is_read != right->is_read || left->type.size != right->type.size ||
            left->type.class != right->type.class || !same_members(left, right))
            return false;
    }
    return true;
}

/* Why no call can stand for these instances of a statement, or NULL. */
static const char *obstacle(const LoweredUse *uses, size_t count)
{
    bool selects = false;
    EACH (const StatementOperand, operand, uses->statement->operands) {
        selects |= operand->text.is_from_caller;
        if (operand - uses->statement->operands.items < (ptrdiff_t)uses->statement->output_count &&
            operand->text.has_no_address && operand->text.has_side_effects)
            return "an output has side effects and no address";
    }
    for (size_t i = 0; i < count; i++) {
        if (uses[i].must_stay)
            return "a later statement may take a register from it";
        if (uses[i].lowering != uses->lowering &&
            !(selects && same_parameters(&uses[i].lowering->lowered, &uses->lowering->lowered)))
            return "its instances differ in their types or constants";
    }
    return NULL;
}

/* A naked function that cannot move to another file jumps to its translation. */
static void add_naked(const LoweredUse *use, Buffer *text)
{
    const Lowered *lowered = &use->lowering->lowered;
    TemplateLines lines = {0};
    if (use->statement->is_external) {
        buffer_add_char(text, ';');
        return;
    }
    if (use->statement == use->lowering->statement)
        lowered->target->isa->dialect->jump(text->arena, lowered->name, &lines);
    buffer_add(text, text_of("__asm__(\"\""));
    EACH (const char *, line, lines)
        buffer_add_c_string(text, text_of(format_text(text->arena, "%s\n", *line)));
    buffer_add_char(text, ')');
}

/* A function whose types are assumed must not stand for a template, which may be given others. */
static bool is_callable(const Lowered *lowered)
{
    return !lowered->refusal && !lowered->assumed_size;
}

/* False if the slot keeps its statement. */
static bool add_replacement(Callers *callers, const CopySlot *slot, Buffer *text)
{
    ARRAY(LoweredUse) uses = {0};
    bool is_refused = false;
    EACH (const uint32_t, serial, slot->serials) {
        const LoweredUse *use = &callers->file->uses.items[*serial - 1];
        callers->is_placed[*serial - 1] = true;
        is_refused |= !is_callable(&use->lowering->lowered);
        PUSH(callers->arena, &uses, *use);
    }
    if (is_refused || !uses.count)
        return false;
    const char *reason = obstacle(uses.items, uses.count);
    LoweredKind kind = uses.items->lowering->lowered.kind;
    if (reason)
        PUSH(callers->arena, callers->holdouts, (Holdout){uses.items->statement, reason});
    else if (kind == LOWERED_STATEMENT)
        write_call(uses.items, uses.count, callers->copy->is_cxx, text);
    else if (kind == LOWERED_NAKED)
        add_naked(uses.items, text);
    /* Text with no label defines nothing twice, and what stays in C may need its macros. */
    else if (strchr(uses.items->statement->template.text.start, ':'))
        buffer_add(text, text_of("struct inlay_translated"));
    else
        return false;
    return !reason;
}

static void add_part(Callers *callers, const CopyPart *part, Buffer *text)
{
    Buffer changed = {.arena = callers->arena};
    bool is_changed = false;
    EACH (const CopySlot, slot, part->slots) {
        buffer_add(&changed, text_of(slot->before));
        if (add_replacement(callers, slot, &changed))
            is_changed = true;
        else
            buffer_add(&changed, text_of(slot->spelled));
    }
    if (is_changed)
        buffer_format(text, "%s%s", buffer_text(&changed).start, part->after);
    else
        buffer_add(text, text_of(part->original));
}

Text write_callers(const LoweredFile *file, const Copy *copy, Holdouts *holdouts)
{
    Arena *arena = file->arena;
    Callers callers = {arena, file, copy, holdouts, NEW_ARRAY(arena, bool, file->uses.count)};
    Buffer text = {.arena = arena};
    buffer_add(&text, text_of("/* Written by inlay translate. Compile it with the original's "
                              "flags, and link it with the translation. */\n"));
    EACH (Lowering *, each, file->lowerings)
        if ((*each)->lowered.kind == LOWERED_STATEMENT && is_callable(&(*each)->lowered))
            write_prototype(&(*each)->lowered, copy->is_cxx, &text);
    EACH (const CopyPart, part, copy->parts)
        add_part(&callers, part, &text);
    EACH (const LoweredUse, use, file->uses)
        if (!callers.is_placed[use - file->uses.items] && is_callable(&use->lowering->lowered))
            PUSH(arena, holdouts,
                 (Holdout){use->statement, "it is not spelled in a place that the copy holds"});
    return buffer_text(&text);
}
