#include "cli/translating.h"

#include "base/file.h"
#include "cli/cli.h"
#include "cli/expander.h"
#include "cli/outputs.h"
#include "write/msvc/msvc.h"
#include "write/report/report.h"
#include "write/translation/callers.h"

typedef struct TranslationJob {
    Arena *arena;
    Report report;
    FileExpander expander;
    ARRAY(Statement *) statements;
    Copy copy; /* no triple until it has come */
    DefinedFunctions functions;
    bool has_msvc;
    const Port *port; /* in the second reading of a file with MSVC blocks */
    int status;
} TranslationJob;

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    TranslationJob *job = context;
    job->status = status_after(job->status, failure);
    report_add_trouble(&job->report, place, message);
}

/* Of several commands for the file, the first counts. */
static void visit_statement(void *context, const Statement *statement)
{
    TranslationJob *job = context;
    if (!job->copy.triple && !statement->in_system_header && !statement->is_dead)
        PUSH(job->arena, &job->statements, arena_copy(job->arena, statement, 1, sizeof *statement));
}

static void visit_copy(void *context, const Copy *copy)
{
    TranslationJob *job = context;
    if (!job->copy.triple)
        job->copy = *copy;
}

/* A faulty `asm { }` block expands to nothing, so no translation of its file would be right. */
static void visit_rewritten(void *context, const char *file)
{
    TranslationJob *job = context;
    Text text;
    Expansion expansion;
    ExpansionOptions options = *expander_options(&job->expander);
    options.keeps_functions = true;
    const char *reason = file_read(job->arena, file, EXPANSION_TEXT_LIMIT, &text);
    if (reason) {
        visit_failure(job, FAILURE_OF_TOOL, (FilePlace){.file = file}, reason);
    } else if (!expand_file(job->arena, file, text, &options, &expansion)) {
        expansion_print_messages(&expansion, stderr);
        job->status = job->status ? job->status : STATUS_MISTAKE;
    } else {
        APPEND(job->arena, &job->functions, expansion.functions);
    }
}

static void visit_msvc(void *context, const MsvcFunction *function)
{
    (void)function;
    ((TranslationJob *)context)->has_msvc = true;
}

static const Passage *rewrite(void *context, Arena *arena, const char *path, Text text)
{
    TranslationJob *job = context;
    const Passage *ported = job->port ? port_rewrite(job->port, arena, path, text) : NULL;
    return ported ? ported : expander_rewrite(&job->expander, arena, path, text);
}

static void report_findings(TranslationJob *job, const Lowering *lowering)
{
    if (!lowering->checked)
        return;
    EACH (const Finding, finding, lowering->checked->findings) {
        FilePlace place = gnu_finding_place(lowering->checked, finding);
        if (finding->rule != RULE_NOT_ANALYSED)
            report_add_finding(
                &job->report, &(PlacedFinding){*finding, place,
                                               .use = gnu_finding_use(lowering->statement, place)});
    }
}

static void report_refusal(TranslationJob *job, const Statement *statement, const char *what,
                           const char *why)
{
    FilePlace use = statement->use;
    const char *where =
        use.file ? format_text(job->arena, " (used at %s:%u)", use.file, use.line) : "";
    visit_failure(job, FAILURE_OF_INPUT, statement->place,
                  format_text(job->arena, "%s%s: %s [not-translated]", what, where, why));
}

static void save(TranslationJob *job, const TranslationPlan *plan, Text output, Text callers)
{
    Output outputs[] = {{plan->output, output}, {plan->callers, callers}};
    if (job->status != STATUS_FAILURE && !outputs_write(job->arena, outputs, COUNT_OF(outputs)))
        job->status = STATUS_FAILURE;
}

static void translate(TranslationJob *job, const TranslationPlan *plan)
{
    Arena *arena = job->arena;
    bool is_gcc = plan->compiler ? strcmp(plan->compiler, "gcc") == 0 : job->copy.is_gcc;
    LoweredFile file = {arena, plan->project.files[0],
                        .manner = is_gcc ? MANNER_GCC : MANNER_CLANG};
    /* Those with no serial are unreadable, and come last. */
    lower_file(&file, job->statements.items, job->statements.count);
    Target target;
    target_find(arena, job->copy.triple, &target);
    target_configure(&target, job->copy.settings.items, job->copy.settings.count);
    Translation translation = {file.path, .target = &target};
    APPEND(arena, &translation.functions, job->functions);
    EACH (Lowering *, lowering, file.lowerings)
        if (!(*lowering)->lowered.refusal)
            PUSH(arena, &translation.lowered, &(*lowering)->lowered);
    if (plan->translator->is_for_llvm)
        respell_for_llvm(arena, &translation);
    Text text = plan->translator->write(arena, &translation);
    EACH (Lowering *, lowering, file.lowerings) {
        report_findings(job, *lowering);
        if ((*lowering)->lowered.refusal)
            report_refusal(job, (*lowering)->statement, "this statement was not translated",
                           (*lowering)->lowered.refusal);
    }
    Holdouts holdouts = {0};
    save(job, plan, text, plan->callers ? write_callers(&file, &job->copy, &holdouts) : (Text){0});
    EACH (const Holdout, holdout, holdouts)
        report_refusal(job, holdout->statement, "this statement stays in the callers",
                       holdout->reason);
}

/* What the port has to say is printed at once. False if the C around the blocks is in doubt. */
static bool finish_port(TranslationJob *job, Port *port)
{
    if (!port_print_report(port, stderr))
        job->status = port->has_tool_failure ? STATUS_FAILURE : STATUS_MISTAKE;
    return !port->has_tool_failure && !port->has_wrong_c;
}

static void translate_in_place(TranslationJob *job, const TranslationPlan *plan)
{
    const char *path = plan->project.files[0];
    Port *port = port_project(job->arena, &plan->project, false);
    Text text = {0};
    const char *reason =
        port->has_tool_failure ? NULL : file_read(job->arena, path, SOURCES_SIZE_LIMIT, &text);
    if (reason) {
        job->status = cli_failure("cannot read '%s': %s", path, reason);
        return;
    }
    if (text.start && !port->has_wrong_c)
        port_note_unwritten(port, path, text);
    if (!finish_port(job, port))
        return;
    const Passage *ported = port_rewrite(port, job->arena, path, text);
    save(job, plan, ported ? ported->text : text, (Text){0});
}

static bool read_statements(TranslationJob *job, const Project *project)
{
    job->statements.count = 0;
    job->copy = (Copy){0};
    project_read(job->arena, project,
                 &(ProjectVisitor){job, visit_statement, visit_failure, visit_rewritten,
                                   .copy = visit_copy, .msvc = visit_msvc,
                                   .keeps_statements = true});
    /* After a mistake in the C, an operand's type may be wrong. */
    return job->copy.triple && !job->status;
}

/* MSVC blocks become GNU statements first, and the file is read again with those in it. */
static void translate_statements(TranslationJob *job, TranslationPlan *plan)
{
    Project *project = &plan->project;
    Project plain = *project;
    project->rewriter = (Rewriter){job, rewrite};
    project->copy_path = plan->callers ? plan->callers : project->files[0];
    project->omits_parts = !plan->callers;
    bool is_read = read_statements(job, project);
    if (is_read && job->has_msvc) {
        Port *port = port_project(job->arena, &plain, true);
        job->port = port;
        is_read = read_statements(job, project);
        is_read &= finish_port(job, port);
    }
    if (is_read)
        translate(job, plan);
}

int translate_file(Arena *arena, TranslationPlan plan)
{
    Project *project = &plan.project;
    TranslationJob job = {arena, .report.arena = arena,
                          .expander = {arena, project, .options = {.omits_file_name = true}}};
    job.expander.options.target = target_of_triple(arena, project->target);
    if (plan.translator)
        translate_statements(&job, &plan);
    else
        translate_in_place(&job, &plan);
    report_sort(&job.report);
    report_print_text(&job.report, stderr);
    report_print_troubles(&job.report, stderr);
    return job.status || !job.report.by_severity[SEVERITY_ERROR] ? job.status : STATUS_MISTAKE;
}
