/* Runs the stages that stages.h lists. */
#include "read/portable/stages.h"

bool allow_unreadable(Portable *portable, Span span, const char *reason)
{
    if (portable->machine)
        return diagnose(portable->diagnostics, span, "%s", reason);
    bool is_first = !portable->is_opaque;
    portable->is_opaque = portable->is_uncertain = true;
    if (portable->arm->has_clobbers || !is_first)
        return portable->arm->has_clobbers;
    return diagnose(portable->diagnostics, span,
                    "%s; for what inlay cannot read, an arm must declare its operands and its "
                    "'clobbers'",
                    reason);
}

bool portable_has_goto(const Portable *portable)
{
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->kind == BINDING_LABEL)
            return true;
    return false;
}

static void leave_unread(Portable *portable)
{
    EACH (Row, row, portable->rows) {
        PUSH(portable->arena, &row->readings, (Reading){0});
        if (row->kind == ROW_LABEL)
            continue;
        row->kind = ROW_UNREADABLE;
        allow_unreadable(portable, row->line->span,
                         format_text(portable->arena, "%s has no table of instructions",
                                     portable->heading->platform->name));
    }
    EACH (Binding *, binding, portable->bindings)
        (*binding)->letters = "r";
    portable->needs.falls_through = true;
}

static bool read_lines(Portable *portable, Findings *findings)
{
    size_t first = portable->diagnostics->list.count;
    read_sets(portable);
    if (!find_views(portable) || !find_widths(portable) ||
        has_mistake_since(portable->diagnostics, first) || !infer_contract(portable, findings))
        return false;
    choose_constant_letters(portable);
    return true;
}

static bool read_as_written(Sources *sources, const Arm *arm, const ArmTarget *heading,
                            Portable *portable, Diagnostics *diagnostics, Findings *findings)
{
    size_t first = diagnostics->list.count;
    *portable = (Portable){sources->arena, sources, diagnostics, arm, .heading = heading};
    find_portable_target(portable);
    if (!gather_bindings(portable))
        return false;
    check_pins(portable);
    if (!portable->target)
        leave_unread(portable);
    if (has_mistake_since(diagnostics, first) ||
        (portable->target && !read_lines(portable, findings)))
        return false;
    settle_contract(portable);
    return !has_mistake_since(diagnostics, first) && (!portable->target || plan_guard(portable));
}

/* Mistakes are reported as the arm is written. If it is wrong only when folded, it stays unfolded.
 */
bool portable_read(Sources *sources, const Arm *arm, const ArmTarget *heading, Portable *portable,
                   Diagnostics *diagnostics, Findings *findings)
{
    if (!read_as_written(sources, arm, heading, portable, diagnostics, findings))
        return false;
    const Arm *shorter = portable->target ? fold_moves(portable) : NULL;
    Portable folded;
    if (!shorter || !read_as_written(sources, shorter, heading, &folded,
                                     &(Diagnostics){.arena = sources->arena}, &(Findings){0}))
        return true;
    EACH (Binding *, binding, folded.bindings)
        EACH (Binding *, unfolded, portable->bindings)
            if (strcmp((*binding)->name, (*unfolded)->name) == 0)
                (*binding)->uncut_size = (*unfolded)->uncut_size;
    *portable = folded;
    portable->diagnostics = diagnostics;
    return true;
}
