/* For every form, trying the telling numbers of a register shows as much as trying them all. */
#include "samples.h"

#include "isa/numbers.h"

#include <cmocka.h>

enum {
    SWEEP_SAMPLES = 128,
    QUICK_SAMPLES = 2,
    SUBSET_COUNT = 8,
};

typedef struct Trial {
    Arena arena;
    const Subject *subject;
    Target target;
    uint64_t seed;
    unsigned limited; /* registers that some number does not suit */
    unsigned failures;
} Trial;

static uint64_t refused_numbers(Trial *trial, const Instruction *instruction, Register reg)
{
    uint64_t refused = 0;
    EACH_BIT (number, trial->target.allocatable.numbers[reg.file]) {
        Instruction changed = *instruction;
        Encoding encoding;
        Diagnostics diagnostics = {.arena = &trial->arena, .is_wordless = true};
        move_register(&changed, reg, (unsigned)number);
        if (!trial->subject->isa->encode(&trial->subject->mode, &changed, &encoding, &diagnostics))
            refused |= BIT(number);
    }
    return refused;
}

/* Constraints and clobbers leave an operand any subset of the allocatable registers. */
static void try_register(Trial *trial, Instruction *instruction, size_t size, Register reg)
{
    uint64_t refused = refused_numbers(trial, instruction, reg);
    trial->limited += refused != 0;
    for (unsigned i = 0; i < SUBSET_COUNT; i++) {
        uint64_t numbers = trial->target.allocatable.numbers[reg.file] & ~BIT(reg.number) &
                           (i ? next_random(&trial->seed) : UINT64_MAX);
        if (!(numbers & refused) || telling_numbers(instruction, size, reg, numbers) & refused)
            continue;
        print_error("%s: '%s' refuses %#llx for register %u, and of %#llx none tells\n",
                    trial->subject->variant->name,
                    printed(&trial->arena, trial->subject->isa, &trial->subject->mode, instruction),
                    (unsigned long long)refused, reg.number, (unsigned long long)numbers);
        trial->failures++;
        return;
    }
}

static void try_form(Trial *trial, const Form *form)
{
    Instruction instruction;
    Encoding encoding;
    for (unsigned n = is_sweep() ? SWEEP_SAMPLES : QUICK_SAMPLES;
         n-- &&
         sample_form(&trial->arena, trial->subject, form, &trial->seed, &instruction, &encoding);) {
        Register *registers[MAX_NAMED_REGISTERS];
        for (size_t i = named_registers(&instruction, registers); i--;)
            if (has_register(&trial->target.allocatable, *registers[i]))
                try_register(trial, &instruction, encoding.size, *registers[i]);
    }
    arena_reset(&trial->arena);
}

static void the_telling_numbers_show_every_refusal(void **state)
{
    (void)state;
    Arena arena = test_arena();
    Trial trial = {test_arena(), .seed = 1};
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        for (size_t i = find_subjects(&arena, *suite, &subjects); i--;) {
            trial.subject = &subjects[i];
            assert_true(target_find(&arena, subjects[i].variant->target, &trial.target));
            for (size_t form = 0; form < (*suite)->table->form_count; form++)
                try_form(&trial, &(*suite)->table->forms[form]);
        }
    }
    arena_free(&trial.arena);
    arena_free(&arena);
    assert_true(trial.limited > 0);
    assert_int_equal(trial.failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_telling_numbers_show_every_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
