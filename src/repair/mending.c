#include "repair/mending.h"

#include "repair/layout.h"

/* What became of one finding that was wanted. */
typedef struct Prognosis {
    ARRAY(Patient *) patients; /* each that has the finding */
    bool is_left;              /* in one of them */
    const char *obstacle;
} Prognosis;

/* The first colon belongs to the contract, even where the keyword and the template do not. */
static Text contract_key(Arena *arena, const Statement *statement)
{
    FilePlace place = statement->separators.count
                          ? statement->separators.items[statement->separators.count > 1]
                          : statement->place;
    return text_of(format_text(arena, "%s\n%u:%u %zu %zu %zu", place.file ? place.file : "",
                               place.line, place.column, statement->separators.count,
                               statement->output_count, statement->operands.count));
}

void mending_add_statement(Mending *mending, const Statement *statement, bool has_findings)
{
    Arena *arena = mending->workshop.arena;
    const Statement *kept = arena_copy(arena, statement, 1, sizeof *statement);
    PUSH(arena, &mending->workshop.statements, kept);
    void **slot = map_slot(arena, &mending->by_contract, contract_key(arena, statement));
    if (!*slot)
        PUSH(arena, &mending->patients, *slot = NEW(arena, Patient));
    Patient *patient = *slot;
    patient->has_findings |= has_findings;
    PUSH(arena, &patient->uses, kept);
}

void mending_want(Mending *mending, const Finding *finding, FilePlace place)
{
    Arena *arena = mending->workshop.arena;
    *map_slot(arena, &mending->workshop.wanted, finding_key(arena, finding, place)) =
        NEW(arena, Prognosis);
}

static void record_attempts(Arena *arena, Patient *patient)
{
    EACH (const Attempt, attempt, patient->solution.attempts) {
        Prognosis *prognosis = attempt->wanted;
        size_t count = prognosis->patients.count;
        if (!count || prognosis->patients.items[count - 1] != patient)
            PUSH(arena, &prognosis->patients, patient);
        prognosis->is_left |= !attempt->is_repaired;
        if (!attempt->is_repaired && !prognosis->obstacle)
            prognosis->obstacle = attempt->obstacle;
    }
}

void mending_plan(Mending *mending)
{
    Arena *arena = mending->workshop.arena;
    Map claims = {0};
    EACH (Patient *, each, mending->patients) {
        Patient *patient = *each;
        if (!patient->has_findings)
            continue;
        patient->solution = search_repair(&mending->workshop, &patient->uses);
        if (!edits_claim(arena, &claims, &patient->solution.edits))
            patient->withdrawal = "the repair of another statement changes the same text";
        record_attempts(arena, patient);
    }
}

static Edits lay_out(Mending *mending, Edits edits)
{
    edits_sort(mending->workshop.arena, &edits);
    return layout_finish(&mending->workshop.manuscripts, edits);
}

/* All the findings of a statement share these. */
static Edits own_edits(Mending *mending, Patient *patient)
{
    if (!patient->laid_out.count)
        patient->laid_out = lay_out(mending, patient->solution.edits);
    return patient->laid_out;
}

Edits mending_edits_for(Mending *mending, const Finding *finding, FilePlace place,
                        const char **obstacle)
{
    const Prognosis *prognosis =
        map_find(&mending->workshop.wanted, finding_key(mending->workshop.arena, finding, place));
    Edits edits = {0};
    *obstacle = prognosis->obstacle ? prognosis->obstacle : "only its author knows what was meant";
    if (prognosis->is_left)
        return edits;
    EACH (Patient *const, patient, prognosis->patients) {
        *obstacle = (*patient)->withdrawal;
        if (*obstacle)
            return edits;
    }
    if (prognosis->patients.count == 1)
        return own_edits(mending, prognosis->patients.items[0]);
    EACH (Patient *const, patient, prognosis->patients)
        APPEND(mending->workshop.arena, &edits, (*patient)->solution.edits);
    return lay_out(mending, edits);
}

Drafts mending_drafts(Mending *mending)
{
    Arena *arena = mending->workshop.arena;
    Edits all = {0};
    EACH (Patient *, patient, mending->patients)
        if (is_treated(*patient))
            APPEND(arena, &all, (*patient)->solution.edits);
    Drafts drafts = {0};
    for (Edits rest = lay_out(mending, all); rest.count;) {
        Draft draft = {.edits = edits_take_file(&rest)};
        draft.file = manuscript_open(&mending->workshop.manuscripts, draft.edits.items->file);
        draft.text = edits_apply(arena, draft.file->text, &draft.edits);
        PUSH(arena, &drafts, draft);
    }
    return drafts;
}
