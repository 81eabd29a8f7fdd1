/* Each round runs one state and a few variations of it. The first run shows what changes, what the
 * transfers give and where control goes. Each variation changes all but what some lanes are said to
 * depend on, and those lanes must come out the same. */
#include "prover.h"

#include "experiment.h"
#include "samples.h"

#include <signal.h>

enum {
    CODE_ALIGNMENT = 4, /* Thumb rounds its program counter down to this */
    MOST_FAULTS = 14,   /* rounds that may be lost before an instruction is given up */
    MOST_STAYS = 2,
};

/* Some lanes, and the only ones that they may depend on. */
typedef struct Claim {
    Image inputs;
    Image results;
    Image lenient; /* results in which a bit may stay as it was */
    bool includes_path;
    bool includes_rounding;
    const char *what;
} Claim;

typedef struct Trial {
    Arena *arena;
    Machine *machine;
    Text code;
    uint64_t return_address;
    unsigned stays; /* how many of the last rounds went on to the next instruction */
    Experiment experiment;
    Claim claims[MOST_STATES - 1];
    size_t claim_count;
    State variations[MOST_STATES - 1];
    State after[MOST_STATES]; /* the experiment's, then those of the variations */
} Trial;

static bool has_completed(const State *after)
{
    bool is_inside = after->next < MEMORY_ADDRESS && after->next >= MEMORY_ADDRESS - CODE_PAGE_SIZE;
    return !is_inside && (after->signal == SIGSEGV || after->signal == SIGBUS);
}

static Claim *add_claim(Trial *trial, const char *what)
{
    Claim *claim = &trial->claims[trial->claim_count++];
    *claim = (Claim){.includes_rounding = true, .what = what};
    EACH (const RegisterUse, use, trial->experiment.effects->reads)
        if (use->is_control)
            mark_register(&trial->experiment, &claim->inputs, use, MOMENT_BEFORE);
    return claim;
}

/* The first claim's results are also all that may change. */
static void claim_all_results(Trial *trial)
{
    const Experiment *experiment = &trial->experiment;
    const Effects *effects = experiment->effects;
    Claim *claim = add_claim(trial, "it does not read");
    claim->includes_path = true;
    claim->includes_rounding = effects->traits & TRAIT_FLOAT_ENVIRONMENT;
    EACH (const RegisterUse, use, effects->reads)
        mark_register(experiment, &claim->inputs, use, MOMENT_BEFORE);
    EACH (const RegisterUse, use, effects->writes) {
        mark_register(experiment, &claim->results, use, MOMENT_AFTER);
        if (use->is_optional || use->reg.file == trial->machine->subject->suite->lenient_file)
            mark_register(experiment, &claim->lenient, use, MOMENT_AFTER);
    }
    for (size_t i = 0; i < effects->memory.count; i++) {
        const MemoryUse *use = &effects->memory.items[i];
        if (use->reads)
            mark_access(experiment, &claim->inputs, i);
        if (use->writes)
            mark_access(experiment, &claim->results, i);
        if (use->writes && (use->is_optional || !experiment->footprints[i].is_exact))
            mark_access(experiment, &claim->lenient, i);
    }
}

/* About one element, or the lanes up to one, or else all of them. */
static void claim_transfer(Trial *trial, const Transfer *transfer)
{
    const Experiment *experiment = &trial->experiment;
    unsigned element = transfer->kind == TRANSFER_ELEMENTS ? transfer->element : 0;
    unsigned first =
        element ? random_below(experiment->seed, transfer->to.size / element) * element : 0;
    unsigned size = transfer->kind == TRANSFER_CARRYING
                        ? 1 + random_below(experiment->seed, transfer->to.size)
                    : element ? element
                              : UINT8_MAX;
    Claim *claim = add_claim(trial, "its transfer does not take");
    mark_slice(experiment, &claim->results, transfer->to, first, size, MOMENT_AFTER);
    mark_slice(experiment, &claim->inputs, transfer->a, first, size, MOMENT_BEFORE);
    mark_slice(experiment, &claim->inputs, transfer->b, first, size, MOMENT_BEFORE);
    mark_slice(experiment, &claim->inputs, transfer->c, first, element ? element : UINT8_MAX,
               MOMENT_BEFORE);
}

/* An amount that is not given, or an address that is not known, may come from anywhere. */
static bool names_all_inputs(const Transfer *transfer)
{
    return transfer->kind != TRANSFER_ADDRESS &&
           (transfer->kind != TRANSFER_ADD || transfer->b.kind);
}

static void make_claims(Trial *trial)
{
    const Experiment *experiment = &trial->experiment;
    const Effects *effects = experiment->effects;
    trial->claim_count = 0;
    claim_all_results(trial);
    if (effects->flow == FLOW_BRANCH && effects->target)
        add_claim(trial, "is not read to choose a path")->includes_path = true;
    size_t count = effects->transfers.count;
    size_t first = count ? random_below(experiment->seed, count) : 0;
    for (size_t i = 0; i < count && trial->claim_count < COUNT_OF(trial->claims); i++) {
        const Transfer *transfer = &effects->transfers.items[(first + i) % count];
        if (names_all_inputs(transfer) && predict(experiment, transfer, 0) == UNSEEN)
            claim_transfer(trial, transfer);
    }
}

static const char *check_changes(const Trial *trial)
{
    const Experiment *experiment = &trial->experiment;
    const Effects *effects = experiment->effects;
    EACH_WORD (i) {
        uint64_t unlisted =
            (word_of(&experiment->before.image, i) ^ word_of(&trial->after->image, i)) &
            ~word_of(&trial->claims->results, i);
        if (unlisted)
            return format_text(trial->arena, "changes %s, which it does not list",
                               place_name(trial->arena, experiment, i + first_bit(unlisted) / 8));
    }
    size_t stack_size = COUNT_OF(trial->after->image.stack);
    if (!(effects->traits & TRAIT_SIDE_EFFECT) &&
        (trial->after->stack_top + effects->pushes) % stack_size != effects->pops)
        return "pushes or pops another number of registers";
    return NULL;
}

static bool is_possible(const Experiment *experiment, const Transfer *transfer, unsigned lane,
                        int value)
{
    int first = predict(experiment, transfer, lane);
    int second = first;
    if (transfer->kind == TRANSFER_SELECT && transfer->a.kind && transfer->b.kind) {
        first = lane_before(experiment, transfer->a, lane);
        second = lane_before(experiment, transfer->b, lane);
    }
    if (transfer->kind == TRANSFER_SWAP_IF_EQUAL)
        second = lane_before(experiment, transfer->a, lane);
    return first == UNSEEN || second == UNSEEN || value == first || value == second;
}

static const char *check_transfers(const Trial *trial)
{
    const Experiment *experiment = &trial->experiment;
    EACH (const Transfer, transfer, experiment->effects->transfers) {
        for (unsigned lane = 0; lane < transfer->to.size; lane++) {
            int place = place_of(experiment, transfer->to, lane, MOMENT_AFTER);
            if (place != UNSEEN &&
                !is_possible(experiment, transfer, lane, bytes_of(&trial->after->image)[place]))
                return format_text(trial->arena, "has a transfer that gives another value to %s",
                                   place_name(trial->arena, experiment, (size_t)place));
        }
    }
    return NULL;
}

/* Thumb sets its lowest bit. */
static bool holds_return_address(const Trial *trial)
{
    const uint8_t *after = bytes_of(&trial->after->image);
    const uint8_t *written = bytes_of(&trial->claims->results);
    for (size_t i = 0; i + sizeof(uint32_t) <= sizeof(Image); i++) {
        uint32_t word;
        memcpy(&word, after + i, sizeof word);
        if (written[i] && (word | 1) == (trial->return_address | 1))
            return true;
    }
    return false;
}

static bool always_leaves(const Effects *effects)
{
    return effects->flow != FLOW_NEXT && effects->flow != FLOW_BRANCH && !effects->condition;
}

/* One run of a computed jump may reach the next instruction by chance, but not many in a row. */
static const char *check_flow(Trial *trial)
{
    const Experiment *experiment = &trial->experiment;
    const Effects *effects = experiment->effects;
    uint64_t next = trial->after->next;
    if (effects->flow == FLOW_STOP && !effects->condition)
        return "does not trap";
    trial->stays = next == MEMORY_ADDRESS ? trial->stays + 1 : 0;
    if (trial->stays)
        return always_leaves(effects) && (effects->target || trial->stays > MOST_STAYS)
                   ? "goes on to the next instruction"
                   : NULL;
    if (effects->flow == FLOW_NEXT)
        return "does not go on to the next instruction";
    if (effects->target && next != address_before(experiment, &(Address){0}))
        return "goes elsewhere than to its target";
    if (effects->flow == FLOW_CALL && !holds_return_address(trial))
        return "leaves no return address";
    return NULL;
}

static const char *check_claim(const Trial *trial, size_t number)
{
    const Claim *claim = &trial->claims[number];
    const State *first = trial->after;
    const State *second = &trial->after[1 + number];
    if (!has_completed(second))
        return number ? NULL : "faults because of something that it does not read";
    if (claim->includes_path && first->next != second->next)
        return format_text(trial->arena, "takes a path that depends on what %s", claim->what);
    EACH_WORD (i) {
        uint64_t one = word_of(&first->image, i);
        uint64_t other = word_of(&second->image, i);
        uint64_t changed = (one ^ word_of(&trial->experiment.before.image, i)) |
                           (other ^ word_of(&trial->variations[number].image, i));
        uint64_t differing =
            (one ^ other) & word_of(&claim->results, i) & (changed | ~word_of(&claim->lenient, i));
        if (differing)
            return format_text(
                trial->arena, "leaves in %s a value that depends on what %s%s",
                place_name(trial->arena, &trial->experiment, i + first_bit(differing) / 8),
                claim->what, claim->includes_rounding ? "" : ", or on the rounding mode");
    }
    return NULL;
}

static const char *check_round(Trial *trial)
{
    const char *fault = check_changes(trial);
    fault = fault ? fault : check_transfers(trial);
    fault = fault ? fault : check_flow(trial);
    bool is_varying = trial->experiment.effects->traits & TRAIT_VARYING;
    for (size_t i = 0; i < trial->claim_count && !is_varying && !fault; i++)
        fault = check_claim(trial, i);
    return fault;
}

static Proof judge_fault(const Trial *trial)
{
    const Effects *effects = trial->experiment.effects;
    bool is_aimed = true;
    for (size_t i = 0; i < effects->memory.count; i++)
        is_aimed &= trial->experiment.footprints[i].is_exact;
    if (effects->flow == FLOW_STOP)
        return (Proof){.outcome = OUTCOME_PROVED};
    if (trial->after->signal == SIGILL)
        return (Proof){OUTCOME_UNDEFINED, .reason = "the machine lacks it"};
    if (trial->after->is_unmapped && is_aimed && effects->flow == FLOW_NEXT &&
        !(effects->traits & (TRAIT_MAY_TRAP | TRAIT_SIDE_EFFECT)))
        return (Proof){OUTCOME_WRONG, .reason = "touches memory that it does not list"};
    return (Proof){OUTCOME_NOT_RUN, .reason = "it faults in every state that was tried"};
}

static Proof run_round(Trial *trial, unsigned round)
{
    Experiment *experiment = &trial->experiment;
    if (!draw_state(experiment, round))
        return (Proof){OUTCOME_ABSENT,
                       .reason = "its address cannot be aimed at the runner's memory"};
    make_claims(trial);
    trial->after[0] = experiment->before;
    for (size_t i = 0; i < trial->claim_count; i++) {
        vary_state(experiment, &trial->claims[i].inputs, &trial->variations[i]);
        trial->variations[i].rounding ^= !trial->claims[i].includes_rounding;
        trial->after[1 + i] = trial->variations[i];
    }
    if (!machine_run(trial->machine, trial->code, trial->after, 1 + trial->claim_count))
        return (Proof){OUTCOME_WRONG, .reason = "makes the runner die or hang"};
    if (!has_completed(trial->after))
        return judge_fault(trial);
    const char *fault = check_round(trial);
    return (Proof){fault ? OUTCOME_WRONG : OUTCOME_PROVED, .reason = fault};
}

/* The code is the suite's prologue, the variant's context, the instruction, and padding. Returns
 * the mode that the instruction is in. */
static Mode lay_out_code(Trial *trial, const char *line, const Encoding *encoding)
{
    const Subject *subject = trial->machine->subject;
    const Suite *suite = subject->suite;
    const char *prologue =
        suite->prologue ? suite->prologue(trial->arena, line, trial->experiment.seed) : NULL;
    Buffer code = {.arena = trial->arena};
    Mode mode = subject->mode;
    Text before = subject->context;
    if (prologue && !before.length)
        mode = mode_after(trial->arena, subject->isa, mode, prologue, &before);
    buffer_add(&code, before);
    buffer_add(&code, (Text){(const char *)encoding->bytes, encoding->size});
    uint8_t padding[CODE_ALIGNMENT];
    size_t size = suite->patterns ? (0U - encoding->size) % CODE_ALIGNMENT : 0;
    subject->isa->pad(&subject->outer_mode, padding, size);
    buffer_add(&code, (Text){(const char *)padding, size});
    trial->code = buffer_text(&code);
    trial->return_address = MEMORY_ADDRESS - size;
    trial->experiment.address = trial->return_address - encoding->size;
    return mode;
}

/* Why the instruction must not be run, if there is a reason. */
static Proof screen(const Trial *trial, const char *mnemonic, const char *line)
{
    const Experiment *experiment = &trial->experiment;
    const Effects *effects = experiment->effects;
    const char *reason = excuse(trial->machine->subject->suite->not_executed, mnemonic, line);
    if (effects->traits & TRAIT_PRIVILEGED)
        return (Proof){.outcome = OUTCOME_PRIVILEGED};
    if (effects->flow == FLOW_SYSTEM_CALL)
        reason = "it calls a kernel or a hypervisor";
    if (reason)
        return (Proof){OUTCOME_NOT_RUN, .reason = reason};
    if (effects->target &&
        MEMORY_ADDRESS - address_before(experiment, &(Address){0}) <= CODE_PAGE_SIZE)
        return (Proof){OUTCOME_ABSENT, .reason = "its target is in the page of the code"};
    return (Proof){.outcome = OUTCOME_PROVED};
}

Proof prove(Arena *arena, Machine *machine, const Instruction *instruction,
            const Encoding *encoding, unsigned rounds, uint64_t *seed)
{
    const Subject *subject = machine->subject;
    Effects effects = {.arena = arena};
    Trial trial;
    trial.arena = arena;
    trial.machine = machine;
    trial.stays = 0;
    trial.experiment = (Experiment){machine, &effects, .seed = seed};
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_TARGET)
            trial.experiment.label = &instruction->operands[i];
    const char *line = printed(arena, subject->isa, &subject->mode, instruction);
    Mode mode = lay_out_code(&trial, line, encoding);
    subject->isa->effects(&mode, instruction, &effects);
    Proof proof = screen(&trial, subject->isa->mnemonic(instruction), line);
    if (proof.outcome != OUTCOME_PROVED)
        return proof;
    proof.outcome = OUTCOME_ABSENT;
    unsigned round = random_below(seed, UINT16_MAX);
    for (unsigned done = 0, lost = 0; done < rounds && lost < MOST_FAULTS; round++) {
        Proof next = run_round(&trial, round);
        proof = next.outcome >= proof.outcome ? next : proof;
        if (next.outcome == OUTCOME_WRONG || next.outcome == OUTCOME_UNDEFINED)
            break;
        done += next.outcome == OUTCOME_PROVED;
        lost += next.outcome != OUTCOME_PROVED;
    }
    proof.has_side_effect = effects.traits & TRAIT_SIDE_EFFECT && proof.outcome >= OUTCOME_PROVED;
    return proof;
}
