/* Turns the files and the database into jobs. All that can be refused without parsing is refused
 * here, first. */
#include "clang/project.h"

#include "clang/archive.h"
#include "clang/jobs.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct JobPlanner {
    Arena *arena;
    const Project *project;
    const ProjectVisitor *visitor;
    Paths paths;
    Words flags;
    Toolchains *toolchains;
    Jobs jobs;
} JobPlanner;

static void refuse(const JobPlanner *plan, const char *file, const char *message)
{
    plan->visitor->failure(plan->visitor->context, FAILURE_OF_TOOL, (FilePlace){.file = file},
                           message);
}

static const char *why_unreadable(const char *path)
{
    struct stat status;
    if (stat(path, &status) || access(path, R_OK))
        return strerror(errno);
    if (S_ISDIR(status.st_mode))
        return strerror(EISDIR);
    return S_ISREG(status.st_mode) ? NULL : "Not a regular file";
}

/* False if the entry is for another language. A file that the user names is C unless known not to
 * be. */
static bool add_job(JobPlanner *plan, const Entry *entry)
{
    Job job = {plan->jobs.count, paths_name(&plan->paths, entry->file), .entry = *entry};
    if (plan->project->copy_path)
        job.copy_path = path_join(plan->arena, plan->paths.home, plan->project->copy_path);
    const char *problem = command_read(plan->arena, entry, &plan->flags, &job.command);
    if (job.command.language == LANGUAGE_UNKNOWN && !entry->arguments.count)
        job.command.language = LANGUAGE_C;
    if (!problem && job.command.language != LANGUAGE_C && job.command.language != LANGUAGE_CXX)
        return false;
    if (!problem && (problem = why_unreadable(entry->file)))
        problem = format_text(plan->arena, "cannot read this file: %s", problem);
    if (!problem)
        job.toolchain = toolchain_for(plan->toolchains, &job.command, &problem);
    if (problem)
        refuse(plan, job.name, problem);
    else
        PUSH(plan->arena, &plan->jobs, job);
    return true;
}

static void plan_files(JobPlanner *plan)
{
    for (size_t i = 0; i < plan->project->file_count; i++) {
        const char *file = plan->project->files[i];
        Entry entry = {.directory = plan->paths.home,
                       .file = path_join(plan->arena, plan->paths.home, file),
                       .arguments = plan->project->command};
        if (!add_job(plan, &entry))
            refuse(plan, file, "this is not a C or C++ file");
    }
}

static void plan_selection(JobPlanner *plan, const Database *database)
{
    typedef ARRAY(const Entry *) Entries;
    Arena *arena = plan->arena;
    Map by_file = {0};
    EACH (const Entry, entry, database->entries) {
        void **slot = map_slot(arena, &by_file, text_of(path_resolve(arena, entry->file)));
        Entries *entries = *slot = *slot ? *slot : NEW(arena, Entries);
        PUSH(arena, entries, entry);
    }
    for (size_t i = 0; i < plan->project->file_count; i++) {
        const char *file = plan->project->files[i];
        const char *path = path_resolve(arena, path_join(arena, plan->paths.home, file));
        const Entries *entries = map_find(&by_file, text_of(path));
        bool is_found = false;
        for (size_t j = 0; entries && j < entries->count; j++)
            is_found |= add_job(plan, entries->items[j]);
        if (!is_found)
            refuse(plan, file,
                   format_text(arena, "%s has no C or C++ command for this file", database->name));
    }
}

static void plan_database(JobPlanner *plan)
{
    Database database = {0};
    EACH (const char *, directory, plan->project->build_dirs) {
        Database more;
        if (!database_read(&plan->paths, *directory, plan->visitor, &more))
            return;
        database.name = database.name ? database.name : more.name;
        APPEND(plan->arena, &database.entries, more.entries);
    }
    if (plan->project->file_count) {
        plan_selection(plan, &database);
        return;
    }
    bool is_found = false;
    EACH (const Entry, entry, database.entries)
        is_found |= add_job(plan, entry);
    if (!is_found && database.entries.count)
        refuse(plan, database.name, "the compilation database has no C or C++ command");
}

size_t project_read(Arena *arena, const Project *project, const ProjectVisitor *visitor)
{
    JobPlanner plan = {.arena = arena, .project = project, .visitor = visitor};
    plan.paths = paths_start(arena);
    plan.toolchains = project->archive ? &project->archive->toolchains : NEW(arena, Toolchains);
    if (!plan.toolchains->arena)
        *plan.toolchains = (Toolchains){arena, project->target, .facts = project->facts};
    Target target;
    if (project->target && !target_find(arena, project->target, &target)) {
        refuse(&plan, NULL, unknown_target(arena, project->target));
        return 0;
    }
    for (size_t i = 0; i < project->flag_count; i++)
        PUSH(arena, &plan.flags, project->flags[i]);
    for (size_t i = 0; i < project->file_count; i++)
        paths_prefer(&plan.paths, project->files[i]);
    if (project->build_dirs.count)
        plan_database(&plan);
    else
        plan_files(&plan);
    return plan.jobs.count ? jobs_run(&plan.paths, project, plan.toolchains, plan.jobs, visitor)
                           : 0;
}
