/* Gives the work on each arm memory of its own, and copies out what is wanted of it. */
#include "write/expansion/writer.h"

void start_draft(Plan *plan, Draft *draft, bool is_lasting)
{
    Sources *sources = &plan->expansion->sources;
    *draft = (Draft){.arena = is_lasting ? plan->arena : &draft->own_arena,
                     .sources = is_lasting ? sources : &draft->own_sources,
                     .own_arena = arena_within(plan->arena),
                     .own_sources = {.arena = &draft->own_arena, .outer = sources}};
    draft->diagnostics.arena = draft->arena;
}

void keep_draft_code(Plan *plan, const Draft *draft, Code *code)
{
    RESERVE(plan->arena, code, draft->code.count);
    EACH (const CodeLine, line, draft->code) {
        CodeLine kept = *line;
        kept.text = arena_copy(plan->arena, line->text, strlen(line->text) + 1, 1);
        kept.origin = sources_spelling(draft->sources, (Span){line->origin, line->origin}).begin;
        PUSH(plan->arena, code, kept);
    }
}

void report_draft(Plan *plan, const Draft *draft, Diagnostics *diagnostics)
{
    EACH (const Diagnostic, diagnostic, draft->diagnostics.list)
        diagnose_as(diagnostics, diagnostic->kind,
                    sources_spelling(draft->sources, diagnostic->span), "%s", diagnostic->message);
    EACH (const Finding, finding, draft->findings) {
        Finding kept = finding_copy(plan->arena, *finding);
        kept.span = sources_spelling(draft->sources, kept.span);
        PUSH(plan->arena, &plan->expansion->findings, kept);
    }
}

void end_draft(Draft *draft)
{
    arena_free(&draft->own_arena);
}
