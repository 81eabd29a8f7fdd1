/* The machine has the last word on effects: every form of every table goes to the prover. */
#include "prover.h"
#include "samples.h"

#include <cmocka.h>
#include <stdio.h>

enum {
    LEAST_PERCENT_PROVED = 95,   /* of the unprivileged forms that the machine has */
    LEAST_PERCENT_RUNNABLE = 35, /* which an x86 host with only AVX reaches */
    MOST_LOST_SAMPLES = 150,     /* that a form may spend on operands that cannot be run */
    MOST_UNDEFINED_SAMPLES = 40,
};

typedef struct Effort {
    unsigned samples; /* of a form, in each variant */
    unsigned rounds;  /* of a sample */
} Effort;

static const Effort quick_effort = {1, 3};
static const Effort sweep_effort = {16, 7};

/* The checker sees parsed instructions as well as decoded ones, so half of the samples are read
 * back from their text. That is also how a pseudo-instruction gets its bytes. */
static bool draw_sample(Arena *arena, const Subject *subject, const Form *form, uint64_t *seed,
                        Instruction *instruction, Encoding *encoding)
{
    if (!sample_form(arena, subject, form, seed, instruction, encoding))
        return false;
    if (!form->is_pseudo && random_below(seed, 2))
        return true;
    Diagnostics ignored = {.arena = arena};
    Instruction parsed;
    Encoding bytes;
    const char *line = printed(arena, subject->isa, &subject->mode, instruction);
    if (!assemble_line(&ignored, subject->isa, subject->mode, line, &parsed, &bytes) ||
        parsed.form != form) {
        encoding->is_data |= form->is_pseudo;
        return true;
    }
    *encoding = bytes;
    for (size_t i = 0; i < parsed.operand_count; i++)
        if (parsed.operands[i].kind == OPERAND_TARGET || parsed.operands[i].value.term)
            return true;
    *instruction = parsed;
    return true;
}

static void note(Arena *lasting, Proof *best, Proof proof)
{
    if (proof.outcome > best->outcome || (proof.outcome == best->outcome && !best->reason)) {
        *best = proof;
        best->reason = proof.reason ? text_copy(lasting, text_of(proof.reason)) : NULL;
    }
}

static void prove_form(Arena *arena, Machine *machine, const Form *form, uint64_t seed, Proof *best)
{
    const Subject *subject = machine->subject;
    Effort effort = is_sweep() ? sweep_effort : quick_effort;
    unsigned counts[OUTCOME_COUNT] = {0};
    bool has_side_effect = false;
    for (unsigned tried = 0; counts[OUTCOME_PROVED] < effort.samples && !counts[OUTCOME_WRONG] &&
                             tried - counts[OUTCOME_PROVED] < MOST_LOST_SAMPLES &&
                             counts[OUTCOME_UNDEFINED] < MOST_UNDEFINED_SAMPLES;
         tried++, arena_reset(arena)) {
        Instruction instruction;
        Encoding encoding;
        if (!draw_sample(arena, subject, form, &seed, &instruction, &encoding))
            break;
        Proof proof = {OUTCOME_ABSENT, .reason = "it has no bytes that can run by themselves"};
        if (!encoding.is_data)
            proof = prove(arena, machine, &instruction, &encoding, effort.rounds, &seed);
        if (proof.outcome == OUTCOME_WRONG)
            print_error("%s: %s (%s) %s\n", subject->variant->name,
                        printed(arena, subject->isa, &subject->mode, &instruction),
                        in_hex(arena, encoding.bytes, encoding.size), proof.reason);
        note(machine->arena, best, proof);
        counts[proof.outcome]++;
        has_side_effect |= proof.has_side_effect;
    }
    if (has_side_effect)
        machine_reset(machine);
}

static void prove_subject(Arena *lasting, const Subject *subject, Proof *proofs)
{
    const Table *table = subject->suite->table;
    Arena arena = test_arena();
    Machine machine;
    machine_open(lasting, subject, &machine);
    for (size_t i = 0; i < table->form_count; i++)
        prove_form(&arena, &machine, &table->forms[i],
                   text_hash(text_of(format_text(&arena, "%s %zu", subject->variant->name, i))),
                   &proofs[i]);
    machine_close(&machine);
    arena_free(&arena);
}

/* Forms that only a variant with no machine has. */
static void note_unrunnable(Arena *arena, const Subject *subject, Proof *proofs)
{
    const Table *table = subject->suite->table;
    uint64_t seed = 0;
    for (size_t i = 0; i < table->form_count; i++) {
        Instruction instruction;
        Encoding encoding;
        if (proofs[i].outcome || proofs[i].reason ||
            !sample_form(arena, subject, &table->forms[i], &seed, &instruction, &encoding))
            continue;
        bool is_privileged = table->forms[i].traits & TRAIT_PRIVILEGED;
        proofs[i] = (Proof){is_privileged ? OUTCOME_PRIVILEGED : OUTCOME_UNDEFINED,
                            .reason = "no machine here has its mode"};
    }
}

/* A line for each reason why forms with that outcome were left, with their mnemonics. */
static void print_reasons(Arena *arena, const Table *table, Proof *proofs, Outcome outcome)
{
    for (size_t first = 0; first < table->form_count; first++) {
        if (proofs[first].outcome != outcome)
            continue;
        const char *reason = proofs[first].reason;
        Buffer names = {.arena = arena};
        unsigned count = 0;
        for (size_t i = first, last = first; i < table->form_count; i++) {
            if (proofs[i].outcome != outcome || strcmp(proofs[i].reason, reason) != 0)
                continue;
            if (!count++ || table->forms[i].mnemonic != table->forms[last].mnemonic)
                buffer_format(&names, " %s", table_mnemonic(table, table->forms[i].mnemonic));
            proofs[last = i].outcome = OUTCOME_ABSENT;
        }
        printf("  %u, as %s:%s\n", count, reason, buffer_text(&names).start);
    }
}

static bool report(Arena *arena, const Subject *subject, Proof *proofs)
{
    const Table *table = subject->suite->table;
    unsigned counts[OUTCOME_COUNT] = {0};
    for (Proof *proof = proofs; proof < proofs + table->form_count; proof++) {
        if (proof->outcome == OUTCOME_ABSENT && proof->reason)
            proof->outcome = OUTCOME_NOT_RUN;
        counts[proof->outcome]++;
    }
    unsigned forms = (unsigned)table->form_count - counts[OUTCOME_ABSENT];
    unsigned runnable = forms - counts[OUTCOME_PRIVILEGED] - counts[OUTCOME_UNDEFINED];
    printf("%s: %u forms, %u privileged, %u not runnable here, %u proved (%.1f%%), %u wrong, "
           "%u not proved\n",
           subject->target, forms, counts[OUTCOME_PRIVILEGED], counts[OUTCOME_UNDEFINED],
           counts[OUTCOME_PROVED], 100.0 * counts[OUTCOME_PROVED] / runnable, counts[OUTCOME_WRONG],
           counts[OUTCOME_NOT_RUN]);
    print_reasons(arena, table, proofs, OUTCOME_NOT_RUN);
    if (is_sweep())
        print_reasons(arena, table, proofs, OUTCOME_UNDEFINED);
    fflush(stdout);
    return !counts[OUTCOME_WRONG] &&
           100 * counts[OUTCOME_PROVED] >= LEAST_PERCENT_PROVED * runnable &&
           100 * runnable >= LEAST_PERCENT_RUNNABLE * forms;
}

/* The variants of one target are counted together, with the first of them. */
static bool prove_target(Arena *arena, const Subject *subjects, size_t count, const Subject *first)
{
    Proof *proofs = NEW_ARRAY(arena, Proof, first->suite->table->form_count);
    for (const Subject *subject = subjects; subject < subjects + count; subject++) {
        if (strcmp(subject->target, first->target) != 0)
            continue;
        if (subject < first)
            return true;
        if (subject->variant->compiler)
            prove_subject(arena, subject, proofs);
    }
    for (const Subject *subject = first; subject < subjects + count; subject++)
        if (strcmp(subject->target, first->target) == 0 && !subject->variant->compiler)
            note_unrunnable(arena, subject, proofs);
    return report(arena, first, proofs);
}

static void the_machine_does_what_the_effects_say(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failed_targets = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        for (size_t i = 0; i < count; i++)
            failed_targets += !prove_target(&arena, subjects, count, &subjects[i]);
    }
    arena_free(&arena);
    assert_int_equal(failed_targets, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_machine_does_what_the_effects_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
