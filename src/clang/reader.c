#include "clang/reader.h"

#include "clang/archive.h"
#include "clang/msvc_functions.h"
#include "clang/parsing.h"
#include "clang/recovery.h"
#include "clang/skim/skim.h"
#include "clang/statements.h"
#include "clang/wire.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ERROR_LIMIT = 5, /* reported for one file */
    SAMPLE_SIZE = 4096,
    KEPT_HEAP_SIZE = 1 << 30,
    LARGEST_HEAP_BLOCK = 1 << 25,
    PREPARED_BLOCK_SIZE = 30 << 20,
    PREPARED_BLOCK_COUNT = 8,
    ESCAPE = 0x1b,          /* strings for a terminal may hold it */
    BYTES_PER_CONTROL = 50, /* text has fewer control characters than one in this many bytes */
};

/* A parse touches tens of megabytes, and a fault for each small page is a tenth of its time. */
static void prepare_heap(void)
{
    /* Memory that one file gave back to the system would be faulted in again for the next. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *blocks[PREPARED_BLOCK_COUNT];
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = malloc(PREPARED_BLOCK_SIZE);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        if (blocks[i])
            madvise(blocks[i] - (uintptr_t)blocks[i] % page_size, PREPARED_BLOCK_SIZE + page_size,
                    MADV_HUGEPAGE);
        free(blocks[i]);
    }
}

Worker *worker_start(const Paths *paths, const Project *project)
{
    Worker *worker = NEW(paths->arena, Worker);
    worker->paths = *paths;
    worker->paths.arena = &worker->arena;
    worker->project = project;
    worker->sources.arena = &worker->arena;
    EACH (const FileDraft, draft, project->drafts)
        *map_slot(&worker->arena, &worker->drafts, text_of(draft->name)) = (void *)draft;
    prepare_heap();
    /* The process is the guard against crashes, so libclang needs no thread or handler for them. */
    setenv("LIBCLANG_NOTHREADS", "1", true);
    /* Excluding declarations from precompiled headers has a side effect that is wanted: the unit's
     * children then include every instantiated function. */
    worker->index = libclang.createIndex(true, false);
    libclang.toggleCrashRecovery(false);
    return worker;
}

static const char *why_not_source(const char *path)
{
    unsigned char sample[SAMPLE_SIZE];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    size_t length = fread(sample, 1, sizeof sample, file);
    fclose(file);
    Text text = {(const char *)sample, length};
    const char *problem = text_encoding_problem(text);
    if (problem)
        return problem;
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls +=
            sample[i] < '\t' || (sample[i] > '\r' && sample[i] < ' ' && sample[i] != ESCAPE);
    bool is_binary = controls > 1 && controls * BYTES_PER_CONTROL > length;
    return is_binary ? "this is a binary file, not C or C++" : text_line_end_problem(text);
}

static void write_errors(const Unit *unit, Buffer *output)
{
    FilePlace file = {.file = unit->job->name};
    size_t count = 0;
    EACH (const Error, error, unit->errors) {
        if (error->is_excused || ++count > ERROR_LIMIT)
            continue;
        Location location = error->used ? error->used : error->spelled;
        FilePlace place = unit_place(unit, (Span){location, location + 1});
        const char *message = error->message;
        if (place.file && strcmp(place.file, file.file) != 0)
            message = format_text(unit->arena, "%s (while parsing %s)", message, file.file);
        wire_failure(output, FAILURE_OF_INPUT, place.file ? place : file, message);
        /* What follows a missing header is mostly its consequence. */
        if (strstr(error->message, "file not found"))
            return;
    }
    if (count > ERROR_LIMIT)
        wire_failure(
            output, FAILURE_OF_INPUT, file,
            format_text(unit->arena, "further errors in this file: %zu", count - ERROR_LIMIT));
}

static bool has_error(const Unit *unit, bool must_be_of_syntax)
{
    EACH (const Error, error, unit->errors)
        if (!error->is_excused && (error->is_of_syntax || !must_be_of_syntax))
            return true;
    return false;
}

/* False if libclang gave no tree, or if a thinned unit has an error, which may be the thinning's.
 */
static bool read_unit(Worker *worker, const Job *job, PatchedFiles patched, Buffer *output)
{
    Unit *unit = unit_parse(worker, job, patched);
    if (!unit)
        return false;
    Survey survey = survey_unit(unit);
    MsvcFunctions functions = msvc_collect(unit);
    Harvest harvest = statements_collect(&survey);
    PatchedFiles again = patched.count ? (PatchedFiles){0} : recovery_patch(unit, harvest.dropped);
    Copy copy = job->copy_path ? copy_make(unit, &harvest.occurrences) : (Copy){0};
    unit_close(unit);
    if (again.count && read_unit(worker, job, again, output))
        return true;
    if (job->thinning.files.count && (again.count || has_error(unit, false)))
        return false;
    wire_parsed(output);
    if (has_error(unit, true))
        wire_incomplete(output);
    write_errors(unit, output);
    EACH (const Statement, statement, harvest.statements)
        wire_statement(output, statement);
    if (job->copy_path)
        wire_copy(output, copy);
    EACH (const MsvcFunction, function, functions)
        wire_msvc(output, function);
    return true;
}

static bool read_unless_bulky(Worker *worker, Job job, Buffer *output)
{
    job.shuns_bulk = true;
    return read_unit(worker, &job, (PatchedFiles){0}, output);
}

static bool read_job(Worker *worker, Job *job, Caller *caller, Buffer *output)
{
    /* The skim would read a file that has a draft from the disk. */
    bool may_thin = !caller && skim_can_thin(job) && !worker->drafts.count;
    if (may_thin && read_unless_bulky(worker, *job, output))
        return true;
    if ((caller || may_thin) && !skim_job(worker, job, caller)) {
        wire_parsed(output);
        return true;
    }
    if (job->thinning.files.count && read_unit(worker, job, (PatchedFiles){0}, output))
        return true;
    job->thinning = (Thinning){0};
    return read_unit(worker, job, (PatchedFiles){0}, output);
}

Text worker_read(Worker *worker, Job job, Caller *caller)
{
    Arena *arena = &worker->job_arena;
    arena_reset(arena);
    worker->read = (FileMarks){0};
    Buffer output = {.arena = arena};
    FilePlace file = {.file = job.name};
    const char *problem = why_not_source(job.entry.file);
    if (chdir(job.entry.directory))
        wire_failure(&output, FAILURE_OF_TOOL, file,
                     format_text(arena, "cannot enter the command's directory '%s': %s",
                                 job.entry.directory, strerror(errno)));
    else if (problem)
        wire_failure(&output, FAILURE_OF_INPUT, file, problem);
    else if (!read_job(worker, &job, caller, &output))
        wire_failure(&output, FAILURE_OF_TOOL, file, "libclang could not parse this file");
    EACH (RewrittenFile *, rewritten, worker->rewritten) {
        if (!(*rewritten)->is_reported)
            wire_rewritten(&output, (*rewritten)->name);
        (*rewritten)->is_reported = true;
    }
    Text result = buffer_text(&output);
    return worker->project->archive ? archive_wrap(arena, &worker->read, result) : result;
}
