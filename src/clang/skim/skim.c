#include "clang/skim/skim.h"

#include "clang/skim/outline.h"

typedef ARRAY(uint64_t) Fingerprints;

/* What the last unit left in atoms and files was in its arena, which is gone. */
static Skimmer *fresh_skimmer(Worker *worker)
{
    if (!worker->skimmer) {
        worker->skimmer = NEW(&worker->arena, Skimmer);
        worker->skimmer->path.arena = &worker->arena;
        worker->skimmer->lexicon = lexicon_new(&worker->arena);
    }
    Skimmer *skimmer = worker->skimmer;
    EACH (Atom *, touched, skimmer->touched) {
        (*touched)->macro = NULL;
        (*touched)->meaning = NULL;
        (*touched)->is_expanding = (*touched)->is_used = false;
    }
    if (skimmer->main_file)
        skimmer->main_file->text = NULL;
    skimmer->main_file = NULL;
    skimmer->touched.count = skimmer->output.count = 0;
    skimmer->unit++;
    return skimmer;
}

/* In C++ a statement's meaning depends on overloads and instantiations, so the first one settles
 * it. */
static bool has_statement(Skim *skim)
{
    bool is_found = false;
    size_t judged = 0;
    for (bool has_more = true; has_more;) {
        has_more = skim_advance(skim);
        while (!is_found && judged < skim->keywords.count)
            is_found = skim_is_statement(skim, skim->keywords.items[judged++]);
        skim_require(skim, !is_found || skim->job->command.language == LANGUAGE_C);
    }
    return is_found;
}

/* Workers are forked, so a toolchain has one address in all of them. */
static uint64_t hash_of_command(const Job *job)
{
    uint64_t hash = skim_mix(0, (uintptr_t)job->toolchain);
    EACH (const char *const, setting, job->command.settings)
        hash = skim_mix(hash, text_hash(text_of(*setting)));
    return hash;
}

/* One for each declaration that has a statement. */
static Fingerprints take_fingerprints(Outline *outline)
{
    Fingerprints fingerprints = {0};
    uint64_t context = hash_of_command(outline->skim->job);
    EACH (SkimDeclaration, declaration, outline->declarations) {
        if (!declaration->has_statement)
            continue;
        uint64_t own = skim_mix(context, outline_fingerprint(outline, declaration));
        PUSH(outline->skim->arena, &fingerprints, own);
        if (declaration->is_file_scope_asm)
            context = own;
    }
    return fingerprints;
}

/* What this worker has asked about before is not new, and it need not wait its turn to be told. */
static const char *find_news(Skim *skim, Caller *caller, Fingerprints fingerprints)
{
    bool is_all_known = true;
    EACH (const uint64_t, fingerprint, fingerprints)
        is_all_known &= !set_add(&skim->worker->arena, &skim->skimmer->asked,
                                 (Text){(const char *)fingerprint, sizeof *fingerprint});
    Text question = {(const char *)fingerprints.items, fingerprints.count * sizeof(uint64_t)};
    if (!is_all_known)
        return workers_ask(caller, skim->arena, question).start;
    workers_remark(caller, question);
    return NEW_ARRAY(skim->arena, char, fingerprints.count);
}

/* Wants the job's own file, and the statements that no earlier job had. False if there are none. */
static bool want_news(Outline *outline, Caller *caller)
{
    const char *is_new = find_news(outline->skim, caller, take_fingerprints(outline));
    bool has_news = false;
    EACH (SkimDeclaration, declaration, outline->declarations) {
        declaration->is_wanted = !declaration->inclusion->outer;
        if (declaration->has_statement) {
            declaration->is_wanted |= *is_new++;
            has_news |= declaration->is_wanted;
        }
    }
    return has_news;
}

static void want_users_code(Outline *outline)
{
    EACH (SkimDeclaration, declaration, outline->declarations)
        declaration->is_wanted =
            declaration->has_statement || !(declaration->inclusion->flags & SKIM_SYSTEM);
}

bool skim_can_thin(const Job *job)
{
    return job->toolchain->was_asked && !job->command.is_cl && job->command.language == LANGUAGE_C;
}

static bool read_unit(Skim *skim, Job *job, Caller *caller)
{
    skim_require(skim, job->toolchain->was_asked && !job->command.is_cl);
    skim_start(skim);
    if (!has_statement(skim) && caller)
        return false;
    Outline outline = outline_make(skim);
    if (!caller)
        want_users_code(&outline);
    else if (!want_news(&outline, caller))
        return false;
    job->thinning = outline_thin(&outline);
    return true;
}

bool skim_job(Worker *worker, Job *job, Caller *caller)
{
    Skim *skim = NEW(&worker->job_arena, Skim);
    *skim = (Skim){.arena = &worker->job_arena, worker, job, .skimmer = fresh_skimmer(worker)};
    if (!setjmp(skim->unsure))
        return read_unit(skim, job, caller);
    if (caller)
        workers_ask_nothing(caller);
    return true;
}
