/* A job that is skimmed leaves out the statements that an earlier job has too, and so relies on
 * that job. If that one crashes or has an error of syntax, it is put off to another round. In the
 * last round nothing is left out. What the archive has is delivered in its turn, with no parse. */
#include "clang/jobs.h"

#include "clang/archive.h"
#include "clang/reader.h"
#include "clang/wire.h"

enum {
    SKIMMED_ROUNDS = 2
};

typedef struct Standing {
    ARRAY(const struct Standing *) relied_on;
    const struct Standing *last_dependant;
    bool has_failed; /* or has been put off */
} Standing;

typedef struct Recalled {
    const Job *job;
    Text result;
} Recalled;

typedef struct Reading {
    Arena *arena;
    const Paths *paths;
    const Project *project;
    const ProjectVisitor *visitor;
    Toolchains *unprepared;   /* if that is left to the worker */
    Worker *worker;           /* only in a worker process */
    ARRAY(Recalled) recalled; /* those that are yet to be delivered */
    Map delivered;
    size_t read_count;
    size_t finished_count;
    size_t total;
} Reading;

typedef struct Round {
    Reading *reading;
    Jobs jobs;
    bool skims;
    Standing *standings;
    Map owners; /* the standing of the first job to have each fingerprint */
    Jobs put_off;
} Round;

static Text run_job(void *context, size_t job, Caller *caller)
{
    Round *round = context;
    Reading *reading = round->reading;
    const char *problem = reading->unprepared ? toolchains_prepare(reading->unprepared) : NULL;
    if (problem) {
        Buffer output = {.arena = reading->arena};
        wire_failure(&output, FAILURE_OF_TOOL, (FilePlace){0}, problem);
        return buffer_text(&output);
    }
    if (!reading->worker)
        reading->worker = worker_start(reading->paths, reading->project);
    return worker_read(reading->worker, round->jobs.items[job], round->skims ? caller : NULL);
}

static Text answer(void *context, size_t job, Text question, Arena *scratch)
{
    Round *round = context;
    Arena *arena = round->reading->arena;
    Standing *asker = &round->standings[job];
    size_t count = question.length / sizeof(uint64_t);
    char *is_new = NEW_ARRAY(scratch, char, count);
    for (size_t i = 0; i < count; i++) {
        Text fingerprint = {question.start + i * sizeof(uint64_t), sizeof(uint64_t)};
        Standing *owner = map_find(&round->owners, fingerprint);
        if (!owner) {
            fingerprint.start = text_copy(arena, fingerprint);
            owner = *map_slot(arena, &round->owners, fingerprint) = asker;
        }
        is_new[i] = (char)(owner == asker);
        if (owner != asker && owner->last_dependant != asker)
            PUSH(arena, &asker->relied_on, owner);
        owner->last_dependant = asker;
    }
    return (Text){is_new, count};
}

static bool is_let_down(const Standing *standing)
{
    EACH (const Standing *const, other, standing->relied_on)
        if ((*other)->has_failed)
            return true;
    return false;
}

static Delivery deliver(Reading *reading, const Job *job, Text result)
{
    const ProjectVisitor *visitor = reading->visitor;
    Delivery delivery = wire_deliver(reading->arena, result, &reading->delivered, visitor);
    reading->read_count += delivery.was_parsed;
    reading->finished_count++;
    if (visitor->finished)
        visitor->finished(visitor->context, job->name, reading->finished_count, reading->total);
    return delivery;
}

static void deliver_recalled(Reading *reading, size_t before)
{
    for (; reading->recalled.count && reading->recalled.items->job->number < before;
         reading->recalled.count--) {
        const Recalled *next = reading->recalled.items++;
        deliver(reading, next->job, next->result);
    }
}

static void finish_job(void *context, size_t index, Text result)
{
    Round *round = context;
    Reading *reading = round->reading;
    const Job *job = &round->jobs.items[index];
    Standing *standing = &round->standings[index];
    deliver_recalled(reading, job->number);
    standing->has_failed = is_let_down(standing);
    if (standing->has_failed) {
        PUSH(reading->arena, &round->put_off, *job);
        return;
    }
    if (reading->project->archive)
        result = archive_keep(reading->project->archive, job, result);
    standing->has_failed = deliver(reading, job, result).is_incomplete;
}

static void fail_job(void *context, size_t index, const char *reason)
{
    Round *round = context;
    Reading *reading = round->reading;
    const Job *job = &round->jobs.items[index];
    deliver_recalled(reading, job->number);
    round->standings[index].has_failed = true;
    reading->finished_count++;
    reading->visitor->failure(
        reading->visitor->context, FAILURE_OF_TOOL, (FilePlace){.file = job->name},
        format_text(reading->arena, "the parser crashed on this file (%s)", reason));
}

/* Returns the jobs that the archive has nothing for. */
static Jobs recall(Reading *reading, Jobs jobs)
{
    ReadingArchive *archive = reading->project->archive;
    Jobs left = {0};
    archive_take_drafts(archive, &reading->project->drafts);
    EACH (const Job, job, jobs) {
        Text result = archive_recall(archive, job);
        if (result.start)
            PUSH(reading->arena, &reading->recalled, (Recalled){job, result});
        else
            PUSH(reading->arena, &left, *job);
    }
    return left;
}

size_t jobs_run(const Paths *paths, const Project *project, Toolchains *toolchains, Jobs jobs,
                const ProjectVisitor *visitor)
{
    Arena *arena = paths->arena;
    Reading reading = {arena, paths, project, visitor, .total = jobs.count};
    /* A process that has libclang is slow to fork and to end, and one job has nothing to share. */
    reading.unprepared = jobs.count == 1 && !project->archive ? toolchains : NULL;
    const char *problem = reading.unprepared ? NULL : toolchains_prepare(toolchains);
    if (problem) {
        visitor->failure(visitor->context, FAILURE_OF_TOOL, (FilePlace){0}, problem);
        return 0;
    }
    bool may_skim = project->may_skim && !project->drafts.count;
    if (project->archive)
        jobs = recall(&reading, jobs);
    for (size_t number = 0; jobs.count; number++) {
        Round round = {&reading, jobs, may_skim && number < SKIMMED_ROUNDS,
                       .standings = NEW_ARRAY(arena, Standing, jobs.count)};
        workers_run(arena, &(Work){&round, jobs.count, run_job, answer, finish_job, fail_job});
        jobs = round.put_off;
    }
    deliver_recalled(&reading, SIZE_MAX);
    return reading.read_count;
}
