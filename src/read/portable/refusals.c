/* Explains why a line has no reading. */
#include "read/portable/stages.h"

static const View *example_view(const Portable *portable, const BindingUse *use)
{
    static const View memory = {.file = FILE_MEMORY};
    const Dialect *dialect = portable->dialect;
    const View *example = NULL;
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++) {
        bool is_possible = use->binding->file ? view->file == use->binding->file
                                              : use->binding->files & BIT(view->file);
        if (is_possible && view_suits(view, use) &&
            (!example ||
             (view->file == example->file && view->size <= portable->target->pointer_size)))
            example = view;
    }
    return example || use->part->view.text.length ? example : &memory;
}

static void report_view(const Portable *portable, const BindingUse *use)
{
    const Dialect *dialect = portable->dialect;
    Buffer names = {.arena = portable->arena};
    for (const View *view = dialect->views; view < dialect->views + dialect->view_count; view++) {
        Text all = text_of(view->names ? view->names : "");
        if (all.length && (use->binding->file ? view->file == use->binding->file
                                              : use->binding->files & BIT(view->file)))
            buffer_format(&names, "%s%.*s", names.bytes.count ? ", " : "; it can be viewed as ",
                          TEXT_ARGUMENTS(text_split(&(Text){all.start, all.length}, ' ')));
    }
    diagnose(portable->diagnostics, use->part->view.span, "'%s' has no view '%.*s' on %s%s",
             use->binding->name, TEXT_ARGUMENTS(use->part->view.text), portable->target->name,
             buffer_text(&names).start);
}

void report_row(Portable *portable, Row *row)
{
    Reading reading = {0};
    row->kind = ROW_UNREADABLE;
    for (size_t i = 0; i < row->uses.count; i++) {
        BindingUse *use = &row->uses.items[i];
        if (!has_view(use))
            continue;
        reading.views[i] = example_view(portable, use);
        if (!reading.views[i]) {
            report_view(portable, use);
            return;
        }
        use->binding->file = reading.views[i]->file;
    }
    Diagnostics faults = {.arena = portable->arena};
    Witness witnesses[ROW_USE_LIMIT];
    Probe probe;
    choose_row_witnesses(portable, row, &reading, witnesses);
    if (probe_row(portable, portable->sources, row, &reading, witnesses, &probe, &faults))
        diagnose(&faults, row->line->span, "%s",
                 has_too_many_ways(portable, row)
                     ? "this line can be read in too many ways; give its values views"
                     : "no operands suit this instruction");
    const Diagnostic *fault = &faults.list.items[0];
    const Binding *moved = NULL;
    EACH (const BindingUse, use, row->uses)
        moved = use->binding->is_narrowed ? use->binding : moved;
    if (moved && fault->kind == DIAGNOSTIC_INVALID)
        diagnose(portable->diagnostics, fault->span,
                 "another line keeps '%s' in a kind of register in which %s", moved->name,
                 fault->message);
    else if (fault->kind == DIAGNOSTIC_UNSUPPORTED && !is_bare(row))
        allow_unreadable(portable, fault->span, fault->message);
    else
        diagnose(portable->diagnostics, fault->span, "%s", fault->message);
}
