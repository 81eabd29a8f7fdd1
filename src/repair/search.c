/* Each finding suggests some changes. They are tried in turn on every use, and one is kept if the
 * finding goes, it can be written, and whatever new findings it brings can be repaired as well. */
#include "repair/search.h"

#include "base/bits.h"
#include "read/gnu/check.h"
#include "repair/constraints.h"
#include "repair/hazards.h"
#include "repair/template.h"

#include <unistd.h>

enum {
    TRIALS_PER_FAULT = 200
};

/* A finding, in terms that outlast changes to its statement. */
typedef struct Fault {
    const char *key;
    size_t use;
    Rule rule;
    bool is_assumption;
    const char *message;
    Remedy remedy; /* with the operands as the original numbers them */
    void *wanted;
} Fault;

typedef struct RepairTrial {
    ARRAY(Fault) faults;
    Map keys;
    Edits edits;
    const char *obstacle;
} RepairTrial;

typedef struct Search {
    Workshop *workshop;
    Arena *arena;
    Arena scratch; /* for one check */
    const Uses *uses;
    bool exports;
    Target *targets;
    unsigned *demands;
    Repair repair;
    RepairTrial accepted;
    size_t trials_left;
} Search;

/* Changes that are tried together. */
typedef ARRAY(Repair) Candidates;

static void add_fault(Search *search, size_t use, const Revision *revision,
                      const GnuReading *reading, const Finding *finding, RepairTrial *trial)
{
    Arena *arena = search->arena;
    Fault fault = {.use = use,
                   .rule = finding->rule,
                   .is_assumption = finding->is_assumption,
                   .remedy = finding->remedy};
    fault.remedy.operands = 0;
    EACH_BIT (index, finding->remedy.operands)
        fault.remedy.operands |= BIT(revision->operands.items[index].origin);
    const char *names = finding->remedy.names ? finding->remedy.names : "";
    const char *subject = finding->subject && !fault.remedy.operands ? finding->subject : "";
    fault.remedy.names = text_copy(arena, text_of(names));
    fault.message = text_copy(arena, text_of(finding->message));
    fault.key = format_text(arena, "%zu %d %d %llx %s %s", use, fault.rule, fault.is_assumption,
                            (unsigned long long)fault.remedy.operands, names, subject);
    if (!search->repair.count)
        fault.wanted =
            map_find(&search->workshop->wanted,
                     finding_key(&search->scratch, finding, gnu_finding_place(reading, finding)));
    *map_slot(arena, &trial->keys, text_of(fault.key)) = search;
    PUSH(arena, &trial->faults, fault);
}

static const char *check_use(Search *search, size_t use, const Revision *revision,
                             RepairTrial *trial)
{
    const GnuReading *reading =
        gnu_check(&search->scratch, &revision->statement, search->workshop->refines).reading;
    EACH (const Finding, finding, reading->findings)
        add_fault(search, use, revision, reading, finding, trial);
    if (!search->repair.count)
        search->demands[use] = register_demand(reading);
    const char *hazard = find_hazard(&search->scratch, revision, reading, search->demands[use]);
    hazard = hazard ? text_copy(search->arena, text_of(hazard)) : NULL;
    arena_reset(&search->scratch);
    return hazard;
}

static const char *why_not_editable(const Search *search, const char *file)
{
    const Workshop *workshop = search->workshop;
    const char *reason = workshop->why_untouchable(workshop->context, file);
    if (!reason && access(file, W_OK) != 0)
        reason = "is read-only";
    EACH (const Statement *const, use, *search->uses)
        if (words_have(&(*use)->system_files, file))
            reason = "is a system header";
    return reason ? format_text(search->arena, "%s %s", file, reason) : NULL;
}

static RepairTrial run_trial(Search *search)
{
    Arena *arena = search->arena;
    RepairTrial trial = {0};
    for (size_t i = 0; i < search->uses->count && !trial.obstacle; i++) {
        const Statement *use = search->uses->items[i];
        Revision revision = revise(arena, &search->targets[i], use, &search->repair);
        if (!has_contract(use) && search->repair.count)
            trial.obstacle = "its macro is also used where only basic asm may be";
        else if (has_contract(use) && !use->is_dead)
            trial.obstacle = check_use(search, i, &revision, &trial);
        if (!trial.obstacle && search->repair.count)
            trial.obstacle = spell_revision(arena, &search->workshop->manuscripts, search->uses,
                                            &revision, &trial.edits);
    }
    edits_sort(arena, &trial.edits);
    if (!trial.obstacle && !edits_claim(arena, &(Map){0}, &trial.edits))
        trial.obstacle = "its uses need different edits in one place";
    for (Edits rest = trial.edits; rest.count && !trial.obstacle;)
        trial.obstacle = why_not_editable(search, edits_take_file(&rest).items->file);
    return trial;
}

/* The same change to each of some operands. */
static void add_candidate(Arena *arena, Candidates *candidates, Change change, uint64_t operands)
{
    Repair changes = {0};
    EACH_BIT (operand, operands) {
        change.operand = operand;
        PUSH(arena, &changes, change);
    }
    PUSH(arena, candidates, changes);
}

static void add_narrowings(const Search *search, const Fault *fault, Candidates *candidates)
{
    Arena *arena = search->arena;
    const Target *target = &search->targets[fault->use];
    uint64_t operands = fault->remedy.operands;
    Candidates joint = {0};
    /* An input, which comes later, loses less by it than an output. */
    for (unsigned i = bit_length(operands); i--;) {
        if (!(operands & BIT(i)))
            continue;
        StatementOperand operand = search->uses->items[fault->use]->operands.items[i];
        operand.constraint = constraint_revise(arena, target, &operand, &search->repair, i);
        Repair changes = constraint_narrowings(arena, target, &operand);
        bool is_word = operand.value.type.class <= TYPE_POINTER &&
                       operand.value.type.size <= target->pointer_size;
        bool is_private = operand.value.is_unshared && !operand.value.may_be_lent;
        if (fault->rule == RULE_STACK_OPERAND && is_private && is_word)
            PUSH(arena, &changes, (Change){REMEDY_NARROW, 0, "m", "r"});
        EACH (const Change, change, changes) {
            add_candidate(arena, candidates, *change, BIT(i));
            if (operands != BIT(i) && *change->replacement)
                add_candidate(arena, &joint, *change, operands);
        }
    }
    APPEND(arena, candidates, joint);
}

static const char *wider_type(Arena *arena, const Target *target, CType type, unsigned size)
{
    bool is_long = size <= target->pointer_size && target->system != SYSTEM_WINDOWS;
    return format_text(arena, "%s%s", type.is_signed ? "" : "unsigned ",
                       size <= sizeof(uint32_t) ? "int"
                       : is_long                ? "long"
                                                : "long long");
}

static Candidates candidates_for_operand(const Search *search, const Fault *fault)
{
    Arena *arena = search->arena;
    const Target *target = &search->targets[fault->use];
    Remedy remedy = fault->remedy;
    const StatementOperand *operand =
        &search->uses->items[fault->use]->operands.items[first_bit(remedy.operands)];
    const CValue *value = &operand->value;
    Change change = {.kind = remedy.kind};
    if (remedy.kind == REMEDY_WIDEN)
        change.name = wider_type(arena, target, value->type, remedy.size);
    if (remedy.kind == REMEDY_ZEROS) {
        bool has_value = value->storage == STORAGE_AUTOMATIC && !value->is_unassigned;
        change.kind =
            has_value || value->type.class != TYPE_INTEGER ? REMEDY_OLD_VALUE : REMEDY_ZEROS;
        change.name = value->type.size > sizeof(uint32_t) ? "0LL" : "0";
    }
    Candidates candidates = {0};
    add_candidate(arena, &candidates, change, remedy.operands);
    if (remedy.kind == REMEDY_WRITABLE &&
        !constraint_allows(arena, target, operand, CHOICE_REGISTER))
        add_candidate(arena, &candidates, (Change){REMEDY_CLOBBER, .name = "memory"}, 1);
    return candidates;
}

static Candidates candidates_for(const Search *search, const Fault *fault)
{
    Remedy remedy = fault->remedy;
    Candidates candidates = {0};
    Repair changes = {0};
    switch (remedy.kind) {
    case REMEDY_NONE:
        break;
    case REMEDY_NARROW:
        add_narrowings(search, fault, &candidates);
        break;
    case REMEDY_VOLATILE:
    case REMEDY_RED_ZONE:
        add_candidate(search->arena, &candidates, (Change){.kind = remedy.kind}, 1);
        break;
    case REMEDY_CLOBBER:
    case REMEDY_DROP_CLOBBER:
    case REMEDY_LOCAL_LABEL:
        for (Text names = text_of(remedy.names); names.length;)
            PUSH(search->arena, &changes,
                 (Change){remedy.kind, .name = text_copy(search->arena, text_split(&names, ' '))});
        PUSH(search->arena, &candidates, changes);
        break;
    default:
        return candidates_for_operand(search, fault);
    }
    return candidates;
}

/* A label that is exported, or that another statement jumps to, is meant to be seen. */
static bool is_public(const Search *search, const Fault *fault)
{
    Workshop *workshop = search->workshop;
    for (; workshop->searched_count < workshop->statements.count; workshop->searched_count++) {
        const char *text =
            workshop->statements.items[workshop->searched_count]->template.text.start;
        template_add_foreign_symbols(workshop->arena, text ? text : "", &workshop->foreign_symbols);
    }
    return search->exports || map_find(&workshop->foreign_symbols, text_of(fault->remedy.names));
}

static bool has_export(const Uses *uses)
{
    EACH (const Statement *const, use, *uses) {
        const char *text = (*use)->template.text.start;
        if (text && (strstr(text, ".glob") || strstr(text, ".weak")))
            return true;
    }
    return false;
}

/* Assumptions come last. */
static const Fault *first_new_fault(const Search *search, const RepairTrial *trial)
{
    const Fault *assumption = NULL;
    EACH (const Fault, fault, trial->faults) {
        if (map_find(&search->accepted.keys, text_of(fault->key)) ||
            fault->rule == RULE_NEEDLESS_CLOBBER)
            continue;
        if (!fault->is_assumption)
            return fault;
        if (!assumption && fault->remedy.kind != REMEDY_NONE)
            assumption = fault;
    }
    return assumption;
}

/* On success the changes stay in the repair, and `result` is its last trial. Otherwise `result` has
 * the obstacle, if one is worth telling. */
static bool pursue(Search *search, const Fault *fault, RepairTrial *result)
{
    size_t kept = search->repair.count;
    const char *obstacle = NULL;
    Candidates candidates = candidates_for(search, fault);
    if (fault->remedy.kind == REMEDY_LOCAL_LABEL && is_public(search, fault)) {
        obstacle = "other code may refer to the label";
        candidates.count = 0;
    }
    EACH (const Repair, changes, candidates) {
        if (!search->trials_left)
            break;
        search->trials_left--;
        EACH (const Change, change, *changes)
            PUSH(search->arena, &search->repair, *change);
        *result = run_trial(search);
        if (!result->obstacle && !map_find(&result->keys, text_of(fault->key))) {
            const Fault *next = first_new_fault(search, result);
            RepairTrial so_far = *result;
            if (!next || pursue(search, next, result))
                return true;
            /* A new assumption is done away with where it can be, but never costs the repair. */
            if (next->is_assumption) {
                *result = so_far;
                return true;
            }
            if (!result->obstacle)
                result->obstacle =
                    format_text(search->arena, "after the repair, %s", next->message);
        }
        obstacle = obstacle ? obstacle : result->obstacle;
        search->repair.count = kept;
    }
    result->obstacle = obstacle;
    return false;
}

static bool is_routine(const Search *search, const Fault *fault)
{
    RemedyKind kind = fault->remedy.kind;
    return kind == REMEDY_CLOBBER || kind == REMEDY_VOLATILE ||
           (kind == REMEDY_LOCAL_LABEL && !is_public(search, fault));
}

/* A long statement may have thousands of faults, and a trial for each would take a square of the
 * time. Those with one answer that seldom fails are first tried all at once. */
static void repair_routine_faults(Search *search)
{
    Map answered = {0};
    EACH (const Fault, fault, search->accepted.faults) {
        const char *in_any_use = strchr(fault->key, ' ');
        if (!fault->wanted || !is_routine(search, fault) ||
            !set_add(search->arena, &answered, text_of(in_any_use)))
            continue;
        Candidates candidates = candidates_for(search, fault);
        EACH (const Change, change, *candidates.items)
            PUSH(search->arena, &search->repair, *change);
    }
    if (answered.count > 1) {
        RepairTrial trial = run_trial(search);
        if (!trial.obstacle && !first_new_fault(search, &trial)) {
            search->accepted = trial;
            return;
        }
    }
    search->repair.count = 0;
}

Solution search_repair(Workshop *workshop, const Uses *uses)
{
    Arena *arena = workshop->arena;
    Search search = {workshop, arena, arena_beside(arena), .uses = uses};
    search.exports = has_export(uses);
    search.targets = NEW_ARRAY(arena, Target, uses->count);
    search.demands = NEW_ARRAY(arena, unsigned, uses->count);
    for (size_t i = 0; i < uses->count; i++)
        if (!gnu_find_target(arena, uses->items[i], &search.targets[i]))
            return (Solution){0};
    RepairTrial first = search.accepted = run_trial(&search);
    repair_routine_faults(&search);
    Map obstacles = {0};
    EACH (const Fault, fault, first.faults) {
        Text key = text_of(fault->key);
        if (!fault->wanted || !map_find(&search.accepted.keys, key) || map_find(&obstacles, key))
            continue;
        RepairTrial result;
        search.trials_left = TRIALS_PER_FAULT;
        if (pursue(&search, fault, &result))
            search.accepted = result;
        else
            *map_slot(arena, &obstacles, key) = (void *)result.obstacle;
    }
    arena_free(&search.scratch);
    Solution solution = {search.repair, .edits = search.accepted.edits};
    EACH (const Fault, fault, first.faults)
        if (fault->wanted)
            PUSH(arena, &solution.attempts,
                 (Attempt){fault->wanted, !map_find(&search.accepted.keys, text_of(fault->key)),
                           map_find(&obstacles, text_of(fault->key))});
    return solution;
}
