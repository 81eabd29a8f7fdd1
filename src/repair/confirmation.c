/* The search checks what a repair is meant to give. This checks what it does give: libclang reads
 * the new texts, and each statement must be one that was foreseen, with no finding that was not. */
#include "repair/mending.h"

#include "base/bits.h"
#include "read/gnu/check.h"

/* The statements that should have one text. */
typedef struct Forecast {
    Uses statements;
    bool is_judged;
    uint64_t rules; /* that they break */
    ARRAY(Patient *) patients;
    bool is_seen;
} Forecast;

typedef ARRAY(Patient *) Patients;
typedef ARRAY(FilePlace) StatementPlaces;

typedef struct Hearing {
    Mending *mending;
    Arena *arena;
    Arena scratch;
    Drafts drafts;
    Map forecasts;
    ARRAY(Forecast *) all_forecasts;
    Map by_line;    /* the patients that a line of the old text has to do with */
    bool has_doubt; /* whether some failure is new */
    bool has_objection;
} Hearing;

static Text failure_key(Arena *arena, FilePlace place, const char *message)
{
    return text_of(format_text(arena, "%s\n%s", place.file ? place.file : "", message));
}

void mending_add_failure(Mending *mending, FilePlace place, const char *message)
{
    Arena *arena = mending->workshop.arena;
    set_add(arena, &mending->failures, failure_key(arena, place, message));
}

static Text text_key(Arena *arena, const Statement *statement)
{
    return text_of(format_text(arena, "%s\n%zu %zu %.*s", statement->place.file,
                               statement->output_count, statement->operands.count,
                               TEXT_ARGUMENTS(statement->template.text)));
}

/* Line zero stands for the whole file. */
static Patients *patients_at(Hearing *hearing, const char *file, uint32_t line)
{
    const char *key = format_text(hearing->arena, "%u %s", line, file ? file : "");
    void **slot = map_slot(hearing->arena, &hearing->by_line, text_of(key));
    return *slot = *slot ? *slot : NEW(hearing->arena, Patients);
}

static void link_line(Hearing *hearing, Patient *patient, const char *file, uint32_t line)
{
    Patients *patients = patients_at(hearing, file, line);
    if (!patients->count || patients->items[patients->count - 1] != patient)
        PUSH(hearing->arena, patients, patient);
}

static StatementPlaces places_of(Arena *arena, const Statement *statement)
{
    StatementPlaces places = {0};
    PUSH(arena, &places, statement->place);
    if (statement->use.file)
        PUSH(arena, &places, statement->use);
    APPEND(arena, &places, statement->separators);
    EACH (const StatementOperand, operand, statement->operands)
        PUSH(arena, &places, operand->place);
    return places;
}

static void link_lines(Hearing *hearing, Patient *patient)
{
    EACH (const Edit, edit, patient->solution.edits) {
        const Manuscript *file =
            manuscript_open(&hearing->mending->workshop.manuscripts, edit->file);
        link_line(hearing, patient, edit->file, manuscript_line(file, edit->offset));
        link_line(hearing, patient, edit->file, 0);
    }
    EACH (const Statement *const, use, patient->uses) {
        StatementPlaces places = places_of(hearing->arena, *use);
        EACH (const FilePlace, place, places)
            link_line(hearing, patient, place->file, place->line);
    }
}

static void add_forecast(Hearing *hearing, Patient *patient, const Statement *statement)
{
    Arena *arena = hearing->arena;
    Target target;
    if (is_treated(patient) && gnu_find_target(arena, statement, &target)) {
        Revision revision = revise(arena, &target, statement, &patient->solution.repair);
        statement = arena_copy(arena, &revision.statement, 1, sizeof *statement);
    }
    void **slot = map_slot(arena, &hearing->forecasts, text_key(arena, statement));
    if (!*slot)
        PUSH(arena, &hearing->all_forecasts, *slot = NEW(arena, Forecast));
    Forecast *forecast = *slot;
    PUSH(arena, &forecast->statements, statement);
    PUSH(arena, &forecast->patients, patient);
}

static bool withdraw(Hearing *hearing, Patient *const *patients, size_t count, const char *reason)
{
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        has_any |= patients[i]->solution.edits.count != 0;
        if (is_treated(patients[i]))
            patients[i]->withdrawal = format_text(hearing->arena, "after the repair, %s", reason);
    }
    hearing->has_objection = true;
    return has_any;
}

static uint32_t old_line(const Hearing *hearing, FilePlace place)
{
    EACH (const Draft, draft, hearing->drafts) {
        if (!place.file || !place.line || strcmp(draft->file->name, place.file) != 0)
            continue;
        Text rest = draft->text;
        for (uint32_t line = 1; line < place.line; line++)
            text_split(&rest, '\n');
        size_t offset = draft->text.length - rest.length + place.column - 1;
        offset = offset < draft->text.length ? offset : draft->text.length;
        return manuscript_line(draft->file, edits_origin(&draft->edits, offset));
    }
    return place.line;
}

/* Blames the repairs on those lines of the new text; failing that, in that file; or else all. */
static void object(Hearing *hearing, const FilePlace *places, size_t count, const char *reason)
{
    bool is_blamed = false;
    for (size_t i = 0; i < count; i++) {
        const Patients *near = patients_at(hearing, places[i].file, old_line(hearing, places[i]));
        is_blamed |= withdraw(hearing, near->items, near->count, reason);
    }
    const Patients *in_file = patients_at(hearing, places->file, 0);
    if (!is_blamed && !withdraw(hearing, in_file->items, in_file->count, reason))
        withdraw(hearing, hearing->mending->patients.items, hearing->mending->patients.count,
                 reason);
}

static Findings findings_of(Hearing *hearing, const Statement *statement)
{
    return has_contract(statement) && !statement->is_dead
               ? gnu_check(&hearing->scratch, statement, false).reading->findings
               : (Findings){0};
}

static uint64_t foreseen_rules(Hearing *hearing, Forecast *forecast)
{
    for (size_t i = 0; !forecast->is_judged && i < forecast->statements.count; i++) {
        Findings findings = findings_of(hearing, forecast->statements.items[i]);
        EACH (const Finding, finding, findings)
            forecast->rules |= BIT(finding->rule);
    }
    forecast->is_judged = true;
    return forecast->rules;
}

static void hear_statement(void *context, const Statement *statement)
{
    Hearing *hearing = context;
    Forecast *forecast = map_find(&hearing->forecasts, text_key(&hearing->scratch, statement));
    const char *reason = forecast ? NULL : "a statement reads otherwise than was meant";
    if (forecast) {
        forecast->is_seen = true;
        Findings findings = findings_of(hearing, statement);
        EACH (const Finding, finding, findings)
            if (!reason && !(foreseen_rules(hearing, forecast) & BIT(finding->rule)))
                reason = finding->message;
    }
    if (reason) {
        StatementPlaces places = places_of(&hearing->scratch, statement);
        object(hearing, places.items, places.count, reason);
    }
    arena_reset(&hearing->scratch);
}

static bool is_old_failure(const Hearing *hearing, FilePlace place, const char *message)
{
    return map_find(&hearing->mending->failures, failure_key(hearing->arena, place, message));
}

static void hear_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    (void)failure;
    Hearing *hearing = context;
    if (!is_old_failure(hearing, place, message))
        object(hearing, &place, 1, format_text(hearing->arena, "Clang says: %s", message));
}

static void doubt_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    (void)failure;
    Hearing *hearing = context;
    hearing->has_doubt |= !is_old_failure(hearing, place, message);
}

static void add_old_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    (void)failure;
    mending_add_failure(context, place, message);
}

/* Whatever includes a file that is to change is parsed whole, with its new text or its old one. */
static void read_drafts(const Hearing *hearing, Project project, bool are_new,
                        const ProjectVisitor *visitor)
{
    FileDrafts drafts = {0};
    APPEND(hearing->arena, &drafts, project.drafts);
    EACH (const Draft, draft, hearing->drafts)
        PUSH(hearing->arena, &drafts,
             (FileDraft){draft->file->name, are_new ? draft->text : draft->file->text});
    project.drafts = drafts;
    project_read(hearing->arena, &project, visitor);
}

/* No repair is to be blamed for an error that a skim passed over. The archive keeps the first
 * reading for the hearing itself. */
static void find_skimmed_failures(Hearing *hearing, const Project *project)
{
    read_drafts(hearing, *project, true, &(ProjectVisitor){hearing, .failure = doubt_failure});
    if (hearing->has_doubt)
        read_drafts(hearing, *project, false,
                    &(ProjectVisitor){hearing->mending, .failure = add_old_failure});
}

/* False if some repair was withdrawn, so that the rest must be heard again. */
static bool hold_hearing(Mending *mending, const Project *project)
{
    Arena *arena = mending->workshop.arena;
    Hearing hearing = {mending, arena, arena_beside(arena), .drafts = mending_drafts(mending)};
    if (!hearing.drafts.count)
        return true;
    if (project->may_skim)
        find_skimmed_failures(&hearing, project);
    EACH (Patient *, patient, mending->patients) {
        if (is_treated(*patient))
            link_lines(&hearing, *patient);
        EACH (const Statement *const, use, (*patient)->uses)
            add_forecast(&hearing, *patient, *use);
    }
    read_drafts(&hearing, *project, true,
                &(ProjectVisitor){&hearing, hear_statement, .failure = hear_failure});
    arena_free(&hearing.scratch);
    bool was_quiet = !hearing.has_objection;
    EACH (Forecast *, forecast, hearing.all_forecasts)
        if (was_quiet && !(*forecast)->is_seen &&
            !withdraw(&hearing, (*forecast)->patients.items, (*forecast)->patients.count,
                      "the statement is gone"))
            object(&hearing, &(FilePlace){.file = (*forecast)->statements.items[0]->place.file}, 1,
                   "another statement is gone");
    return !hearing.has_objection;
}

static size_t count_treated(const Mending *mending)
{
    size_t count = 0;
    EACH (Patient *const, patient, mending->patients)
        count += is_treated(*patient);
    return count;
}

void mending_confirm(Mending *mending, const Project *project)
{
    for (size_t count = count_treated(mending); !hold_hearing(mending, project);) {
        /* If an objection has withdrawn nothing, it would be raised for ever. */
        if (count_treated(mending) == count)
            EACH (Patient *, patient, mending->patients)
                if (is_treated(*patient))
                    (*patient)->withdrawal = "the repaired files did not pass the check";
        count = count_treated(mending);
    }
}
