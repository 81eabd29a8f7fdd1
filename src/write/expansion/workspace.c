/* Gives the work on each arm memory of its own, and copies out what is wanted of it. */
#include "write/expansion/writer.h"

void start_workspace(Plan *plan, Workspace *work, bool is_lasting)
{
    Sources *sources = &plan->expansion->sources;
    *work = (Workspace){.arena = is_lasting ? plan->arena : &work->own_arena,
                        .sources = is_lasting ? sources : &work->own_sources,
                        .own_arena = arena_within(plan->arena),
                        .own_sources = {.arena = &work->own_arena, .outer = sources}};
    work->diagnostics.arena = work->arena;
}

void keep_code(Plan *plan, const Workspace *work, Code *code)
{
    RESERVE(plan->arena, code, work->code.count);
    EACH (const CodeLine, line, work->code) {
        CodeLine kept = *line;
        kept.text = arena_copy(plan->arena, line->text, strlen(line->text) + 1, 1);
        kept.origin = sources_spelling(work->sources, (Span){line->origin, line->origin}).begin;
        PUSH(plan->arena, code, kept);
    }
}

void keep_messages(Plan *plan, const Workspace *work, Diagnostics *diagnostics)
{
    EACH (const Diagnostic, diagnostic, work->diagnostics.list)
        diagnose_as(diagnostics, diagnostic->kind,
                    sources_spelling(work->sources, diagnostic->span), "%s", diagnostic->message);
    EACH (const Finding, finding, work->findings) {
        Finding kept = finding_copy(plan->arena, *finding);
        kept.span = sources_spelling(work->sources, kept.span);
        PUSH(plan->arena, &plan->expansion->findings, kept);
    }
}

void end_workspace(Workspace *work)
{
    arena_free(&work->own_arena);
}
