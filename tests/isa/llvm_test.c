/* Privileged instructions cannot be run, so their general registers and their use of memory are
 * compared with LLVM's. x86 has a better oracle in Zydis. */
#include "llvm_mc.h"
#include "samples.h"

#include <cmocka.h>

enum {
    SAMPLES_PER_FORM = 24
};

typedef struct Comparison {
    Arena arena;
    const Subject *subject;
    const Llvm *llvm;
    unsigned compared;
    unsigned excused;
    unsigned failures;
} Comparison;

static bool is_general(const Subject *subject, Register reg)
{
    return subject->suite->areas[reg.file] == AREA_GENERAL;
}

static uint64_t our_numbers(const Subject *subject, const RegisterUse *uses, size_t count)
{
    uint64_t numbers = 0;
    for (size_t i = 0; i < count; i++)
        numbers |= is_general(subject, uses[i].reg) ? BIT(uses[i].reg.number) : 0;
    return numbers;
}

/* A pair's name joins those of its members with `_`. */
static uint64_t their_numbers(const Subject *subject, const char *const *names)
{
    uint64_t numbers = 0;
    for (; *names; names++) {
        for (Text rest = text_of(*names); rest.length;) {
            Register reg;
            if (subject->isa->find_register(text_split(&rest, '_'), &reg) &&
                is_general(subject, reg))
                numbers |= BIT(reg.number);
        }
    }
    return numbers & ~subject->suite->constant_registers;
}

static const char *difference(const Subject *subject, const Effects *ours, const Opinion *theirs)
{
    bool loads = false;
    bool stores = false;
    EACH (const MemoryUse, use, ours->memory) {
        loads |= use->reads;
        stores |= use->writes;
    }
    if (our_numbers(subject, ours->reads.items, ours->reads.count) !=
        their_numbers(subject, theirs->reads))
        return "reads other registers";
    if (our_numbers(subject, ours->writes.items, ours->writes.count) !=
        their_numbers(subject, theirs->writes))
        return "writes other registers";
    if (!theirs->has_unknown_effects && (loads != theirs->may_load || stores != theirs->may_store))
        return "uses memory in another way";
    return NULL;
}

/* Returns whether the form was compared. */
static bool compare_sample(Comparison *comparison, const Instruction *instruction,
                           const Encoding *encoding)
{
    const Subject *subject = comparison->subject;
    Effects ours = {.arena = &comparison->arena};
    subject->isa->effects(&subject->mode, instruction, &ours);
    if (!(ours.traits & TRAIT_PRIVILEGED) || !encoding->size)
        return false;
    const char *line = printed(&comparison->arena, subject->isa, &subject->mode, instruction);
    if (excuse(subject->suite->unlike_llvm, subject->isa->mnemonic(instruction), line)) {
        comparison->excused++;
        return false;
    }
    Opinion theirs = {.opcode = "nothing"};
    const char *fault = llvm_describe(comparison->llvm, encoding->bytes, encoding->size, &theirs)
                            ? difference(subject, &ours, &theirs)
                            : "is unknown";
    if (fault) {
        print_error("%s: %s %s in LLVM, where it is %s\n", subject->variant->name, line, fault,
                    theirs.opcode);
        comparison->failures++;
    }
    return true;
}

static unsigned compare_subject(const Subject *subject)
{
    const Variant *variant = subject->variant;
    const Table *table = subject->suite->table;
    Llvm *llvm = llvm_open(variant->llvm_triple, variant->llvm_features);
    assert_non_null(llvm);
    Comparison comparison = {test_arena(), subject, .llvm = llvm};
    unsigned excused_forms = 0;
    uint64_t seed = 0;
    for (const Form *form = table->forms; form < table->forms + table->form_count; form++) {
        Instruction instruction;
        Encoding encoding;
        bool is_compared = false;
        unsigned failures = comparison.failures;
        comparison.excused = 0;
        for (unsigned i = 0;
             i < SAMPLES_PER_FORM && failures == comparison.failures &&
             sample_form(&comparison.arena, subject, form, &seed, &instruction, &encoding);
             i++)
            is_compared |= compare_sample(&comparison, &instruction, &encoding);
        comparison.compared += is_compared;
        excused_forms += !is_compared && comparison.excused;
        arena_reset(&comparison.arena);
    }
    print_message("%s: %u forms compared, %u excepted\n", variant->name, comparison.compared,
                  excused_forms);
    arena_free(&comparison.arena);
    llvm_close(llvm);
    return comparison.failures + !comparison.compared;
}

static void privileged_forms_agree_with_llvm(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failures = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        for (size_t i = 0; i < count; i++)
            if (subjects[i].variant->llvm_triple)
                failures += compare_subject(&subjects[i]);
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(privileged_forms_agree_with_llvm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
