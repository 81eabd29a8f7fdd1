/* inlay translate: lowers the statements of one file, and has a writer print them in another
 * language. What cannot be translated is reported, and the rest is still written. */

#include "base/file.h"
#include "cli/cli.h"
#include "cli/expander.h"
#include "write/callers.h"
#include "write/msvc.h"
#include "write/report.h"
#include "write/translation.h"

#include <sys/stat.h>

typedef struct Writer {
    const char *name;
    Text (*write)(Arena *arena, const Translation *translation);
    bool is_for_llvm; /* whose assembler will read the templates */
} Writer;

static const Writer writers[] = {
    {"rust", translate_to_rust, true},
    {"llvm", translate_to_llvm, true},
    {"json", translate_to_json, false},
};

typedef struct Request {
    Project project;
    const char *language;
    const Writer *writer; /* none for GNU C, which is written in place */
    const char *compiler; /* the value of --as, or NULL */
    const char *output;
    const char *callers;
} Request;

typedef struct Job {
    Arena *arena;
    Report report;
    FileExpander expander;
    ARRAY(Statement *) statements;
    Copy copy; /* no triple until it has come */
    DefinedFunctions functions;
    bool has_msvc;
    const Port *port; /* in the second reading of a file with MSVC blocks */
    int status;
} Job;

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    Job *job = context;
    int status = failure == FAILURE_OF_TOOL ? STATUS_FAILURE : STATUS_MISTAKE;
    job->status = status > job->status ? status : job->status;
    report_add_trouble(&job->report, place, message);
}

/* Of several commands for the file, the first counts. */
static void visit_statement(void *context, const Statement *statement)
{
    Job *job = context;
    if (!job->copy.triple && !statement->in_system_header && !statement->is_dead)
        PUSH(job->arena, &job->statements, arena_copy(job->arena, statement, 1, sizeof *statement));
}

static void visit_copy(void *context, const Copy *copy)
{
    Job *job = context;
    if (!job->copy.triple)
        job->copy = *copy;
}

/* A faulty `asm { }` block expands to nothing, so no translation of its file would be right. */
static void visit_rewritten(void *context, const char *file)
{
    Job *job = context;
    Text text;
    Expansion expansion;
    const char *reason = file_read(job->arena, file, EXPANSION_TEXT_LIMIT, &text);
    if (reason) {
        visit_failure(job, FAILURE_OF_TOOL, (FilePlace){.file = file}, reason);
    } else if (!expand_file(job->arena, file, text, expander_options(&job->expander), &expansion)) {
        expansion_print_messages(&expansion, stderr);
        job->status = job->status ? job->status : STATUS_MISTAKE;
    } else {
        APPEND(job->arena, &job->functions, expansion.functions);
    }
}

static void visit_msvc(void *context, const MsvcFunction *function)
{
    (void)function;
    ((Job *)context)->has_msvc = true;
}

static const Passage *rewrite(void *context, Arena *arena, const char *path, Text text)
{
    Job *job = context;
    const Passage *ported = job->port ? port_rewrite(job->port, arena, path, text) : NULL;
    return ported ? ported : expander_rewrite(&job->expander, arena, path, text);
}

static int read_choices(Request *request)
{
    for (size_t i = 0; i < COUNT_OF(writers) && request->language; i++)
        if (strcmp(request->language, writers[i].name) == 0)
            request->writer = &writers[i];
    bool is_gnu = request->language && strcmp(request->language, "gnu") == 0;
    if (is_gnu && request->callers)
        return cli_usage_error("translate", "--to gnu rewrites in place, and has no --callers");
    if (is_gnu && !request->project.target && !request->project.build_dirs.count)
        request->project.target = MSVC_TARGET;
    if (!request->writer && !is_gnu)
        return cli_usage_error("translate", "--to takes rust, llvm, gnu or json");
    if (request->compiler && !text_is_among(text_of(request->compiler), "gcc clang"))
        return cli_usage_error("translate", "--as takes gcc or clang");
    return STATUS_CLEAN;
}

static bool is_same_file(Arena *arena, const char *a, const char *b)
{
    struct stat left;
    struct stat right;
    if (stat(a, &left) == 0 && stat(b, &right) == 0)
        return S_ISREG(left.st_mode) && left.st_dev == right.st_dev && left.st_ino == right.st_ino;
    return strcmp(path_last_part(a), path_last_part(b)) == 0 &&
           strcmp(
               path_resolve(arena, format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(a)))),
               path_resolve(arena,
                            format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(b))))) == 0;
}

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    enum {
        OPTION_TO = 256,
        OPTION_AS,
        OPTION_TARGET,
        OPTION_CALLERS
    };
    static const struct option options[] = {{"to", required_argument, NULL, OPTION_TO},
                                            {"as", required_argument, NULL, OPTION_AS},
                                            {"target", required_argument, NULL, OPTION_TARGET},
                                            {"callers", required_argument, NULL, OPTION_CALLERS},
                                            {0}};
    Project *project = &request->project;
    int own_count = cli_take_flags(argc, argv, &project->flags, &project->flag_count);
    for (int option;
         (option = cli_next_option(arena, own_count, argv, "o:p:", options)) != OPTIONS_END;) {
        if (option == OPTION_REFUSED)
            return STATUS_FAILURE;
        if (option == 'p')
            PUSH(arena, &project->build_dirs, optarg);
        else
            *(option == OPTION_TO        ? &request->language
              : option == OPTION_AS      ? &request->compiler
              : option == OPTION_TARGET  ? &project->target
              : option == OPTION_CALLERS ? &request->callers
                                         : &request->output) = optarg;
    }
    Target target;
    if (!cli_has_one_file(own_count, argv) ||
        (project->target && !cli_find_target(arena, project->target, &target)))
        return STATUS_FAILURE;
    project->files = argv + optind;
    project->file_count = 1;
    if (request->callers && is_same_file(arena, request->callers, request->output))
        return cli_usage_error("translate", "-o and --callers name the same file");
    return read_choices(request);
}

static void report_findings(Job *job, const Lowering *lowering)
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

static void report_refusal(Job *job, const Statement *statement, const char *what, const char *why)
{
    FilePlace use = statement->use;
    const char *where =
        use.file ? format_text(job->arena, " (used at %s:%u)", use.file, use.line) : "";
    visit_failure(job, FAILURE_OF_INPUT, statement->place,
                  format_text(job->arena, "%s%s: %s [not-translated]", what, where, why));
}

static void save(Job *job, const char *path, Text text)
{
    const char *reason = NULL;
    if (job->status == STATUS_FAILURE)
        return;
    if (strcmp(path, "-") != 0)
        reason = file_write(job->arena, path, text);
    else if (text.start)
        fwrite(text.start, 1, text.length, stdout);
    if (reason)
        job->status = cli_failure("cannot write '%s': %s", path, reason);
}

static void translate(Job *job, const Request *request)
{
    Arena *arena = job->arena;
    bool is_gcc = request->compiler ? strcmp(request->compiler, "gcc") == 0 : job->copy.is_gcc;
    LoweredFile file = {arena, request->project.files[0],
                        .manner = is_gcc ? MANNER_GCC : MANNER_CLANG};
    /* Those with no serial are unreadable, and come last. */
    EACH (Statement *, statement, job->statements)
        lowered_file_add(&file, *statement);
    Target target;
    target_find(arena, job->copy.triple, &target);
    target_configure(&target, job->copy.settings.items, job->copy.settings.count);
    Translation translation = {file.path, .target = &target};
    APPEND(arena, &translation.functions, job->functions);
    EACH (Lowering *, lowering, file.lowerings)
        if (!(*lowering)->lowered.refusal)
            PUSH(arena, &translation.lowered, &(*lowering)->lowered);
    if (request->writer->is_for_llvm)
        respell_for_llvm(arena, &translation);
    Text text = request->writer->write(arena, &translation);
    EACH (Lowering *, lowering, file.lowerings) {
        report_findings(job, *lowering);
        if ((*lowering)->lowered.refusal)
            report_refusal(job, (*lowering)->statement, "this statement was not translated",
                           (*lowering)->lowered.refusal);
    }
    save(job, request->output, text);
    if (!request->callers)
        return;
    Holdouts holdouts = {0};
    save(job, request->callers, write_callers(&file, &job->copy, &holdouts));
    EACH (const Holdout, holdout, holdouts)
        report_refusal(job, holdout->statement, "this statement stays in the callers",
                       holdout->reason);
}

/* What the port has to say is printed at once. False if the C around the blocks is in doubt. */
static bool finish_port(Job *job, Port *port)
{
    if (!port_print_report(port, stderr))
        job->status = port->has_tool_failure ? STATUS_FAILURE : STATUS_MISTAKE;
    return !port->has_tool_failure && !port->has_wrong_c;
}

static void translate_in_place(Job *job, const Request *request)
{
    const char *path = request->project.files[0];
    Port *port = port_project(job->arena, &request->project, false);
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
    save(job, request->output, ported ? ported->text : text);
}

static bool read_statements(Job *job, const Project *project)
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
static void translate_statements(Job *job, Request *request)
{
    Project *project = &request->project;
    Project plain = *project;
    project->rewriter = (Rewriter){job, rewrite};
    project->copy_path = request->callers ? request->callers : project->files[0];
    bool is_read = read_statements(job, project);
    if (is_read && job->has_msvc) {
        Port *port = port_project(job->arena, &plain, true);
        job->port = port;
        is_read = read_statements(job, project);
        is_read &= finish_port(job, port);
    }
    if (is_read)
        translate(job, request);
}

int translate_command(Arena *arena, int argc, char **argv)
{
    Request request = {.output = "-"};
    if (read_request(arena, argc, argv, &request) != STATUS_CLEAN)
        return STATUS_FAILURE;
    Project *project = &request.project;
    Job job = {arena, .report.arena = arena,
               .expander = {arena, project, .options = {.omits_file_name = true}}};
    job.expander.options.target = target_of_triple(arena, project->target);
    if (request.writer)
        translate_statements(&job, &request);
    else
        translate_in_place(&job, &request);
    report_sort(&job.report);
    report_print_text(&job.report, stderr);
    report_print_troubles(&job.report, stderr);
    return job.status || !job.report.by_severity[SEVERITY_ERROR] ? job.status : STATUS_MISTAKE;
}
