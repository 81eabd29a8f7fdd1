/* Every form, in every variant that has it: the encoder, the decoder, the printer and the parser
 * agree with one another and with GNU as. */
#include "gnu_as.h"
#include "samples.h"

#include <cmocka.h>

enum {
    QUICK_SAMPLES = 4,
    SWEEP_SAMPLES = 24,
    MOST_SAMPLES = 64, /* of a form whose text keeps assembling as another */
};

typedef enum Reach {
    REACH_NONE,
    REACH_SAMPLED,
    REACH_CHOSEN, /* its text assembled to its own bytes */
} Reach;

typedef struct Trial {
    Arena arena;
    Arena scratch;
    const Subject *subject;
    ARRAY(Verdict) ours;
    ARRAY(Verdict) theirs;
    unsigned failures;
} Trial;

/* A printed instruction, read again. */
typedef struct Reading {
    const char *text;  /* with its context */
    const char *bytes; /* of all that, or else what is wrong with it */
    Instruction instruction;
    Encoding encoding; /* of the instruction alone */
} Reading;

static void report(Trial *trial, const char *line, const char *what, const char *actual,
                   const char *expected)
{
    print_error("%s: %s: %s gives %s, not %s\n", trial->subject->variant->name, line, what, actual,
                expected);
    trial->failures++;
}

static bool same_bytes(const Encoding *a, const Encoding *b)
{
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static const char *hex_of(Trial *trial, const Encoding *encoding)
{
    return in_hex(&trial->scratch, encoding->bytes, encoding->size);
}

static bool read_back(Trial *trial, const Instruction *instruction, Reading *reading)
{
    Arena *arena = &trial->scratch;
    const Subject *subject = trial->subject;
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    reading->text =
        whole_line(arena, subject, printed(arena, subject->isa, &subject->mode, instruction));
    assemble_text(&diagnostics, subject->isa, subject->outer_mode, reading->text, &assembly);
    if (diagnostics.list.count) {
        reading->bytes = format_text(arena, "\"%s\"", diagnostics.list.items[0].message);
        return false;
    }
    reading->bytes = assembly_in_hex(arena, &assembly);
    if (!instruction_at(&assembly, subject->context.length, &reading->instruction,
                        &reading->encoding))
        reading->encoding = (Encoding){.is_data = true};
    return true;
}

static size_t decode(const Subject *subject, const Encoding *encoding, size_t offset,
                     Instruction *instruction)
{
    Mode mode = subject->mode;
    return subject->isa->decode(&mode, encoding->bytes + offset, encoding->size - offset,
                                instruction);
}

static void expect_of_gnu_as(Trial *trial, const Reading *reading)
{
    const char *line = text_copy(&trial->arena, text_of(reading->text));
    PUSH(&trial->arena, &trial->theirs, (Verdict){.line = line});
    PUSH(&trial->arena, &trial->ours,
         (Verdict){.bytes = text_copy(&trial->arena, text_of(reading->bytes))});
}

/* The second has the first's bytes, or others with its own text. */
static bool is_equivalent(Trial *trial, const Reading *first, const Reading *second)
{
    Instruction decoded;
    Reading third;
    return same_bytes(&second->encoding, &first->encoding) ||
           (trial->subject->suite->patterns &&
            decode(trial->subject, &second->encoding, 0, &decoded) &&
            read_back(trial, &decoded, &third) && strcmp(third.text, second->text) == 0);
}

/* The bytes decode, and if they are one instruction, both it and its text give them again. */
static void try_decoding(Trial *trial, const Reading *first)
{
    const Subject *subject = trial->subject;
    Instruction decoded;
    size_t size = 0;
    for (size_t offset = 0; offset < first->encoding.size; offset += size)
        if (!(size = decode(subject, &first->encoding, offset, &decoded))) {
            report(trial, first->text, "decoding", "nothing", first->bytes);
            return;
        }
    if (size != first->encoding.size)
        return;
    Reading second;
    Encoding again;
    Diagnostics diagnostics = {.arena = &trial->scratch};
    bool is_read = read_back(trial, &decoded, &second);
    if (is_read && subject->suite->patterns && second.encoding.size < first->encoding.size)
        expect_of_gnu_as(trial, &second); /* `mv a0, zero` stays long, but its `addi` does not */
    else if (!is_read || !is_equivalent(trial, first, &second))
        report(trial, second.text, "parsing what was decoded", second.bytes, first->bytes);
    else if (!subject->isa->encode(&subject->mode, &decoded, &again, &diagnostics))
        report(trial, second.text, "encoding what was decoded", "an error", first->bytes);
    else if (!again.fixup_count && !same_bytes(&again, &first->encoding) &&
             !same_bytes(&again, &second.encoding))
        report(trial, second.text, "encoding what was decoded", hex_of(trial, &again),
               first->bytes);
}

static Reach try_sample(Trial *trial, const Instruction *instruction, const Encoding *encoding)
{
    const Suite *suite = trial->subject->suite;
    const Form *form = instruction->form;
    Reading reading;
    if (!read_back(trial, instruction, &reading)) {
        report(trial, reading.text, "parsing", reading.bytes, hex_of(trial, encoding));
        return REACH_CHOSEN;
    }
    if (!excuse(suite->beyond_gnu_as, table_mnemonic(suite->table, form->mnemonic), reading.text))
        expect_of_gnu_as(trial, &reading);
    if (reading.encoding.is_data)
        return strcmp(reading.bytes, hex_of(trial, encoding)) == 0 ? REACH_CHOSEN : REACH_SAMPLED;
    try_decoding(trial, &reading);
    if (same_bytes(&reading.encoding, encoding) ||
        (form->is_pseudo && reading.instruction.form == form))
        return REACH_CHOSEN;
    /* Random bits may be a rare encoding of their text, but a sampler's own bytes are the usual. */
    if (!suite->patterns)
        report(trial, reading.text, "parsing", reading.bytes, hex_of(trial, encoding));
    return REACH_SAMPLED;
}

static void compare_with_gnu_as(Trial *trial)
{
    ask_gnu_as(&trial->arena, trial->subject->variant, trial->theirs.items, trial->theirs.count);
    for (size_t i = 0; i < trial->theirs.count; i++) {
        const Verdict *theirs = &trial->theirs.items[i];
        const char *ours = trial->ours.items[i].bytes;
        if (!theirs->bytes || strcmp(theirs->bytes, ours) != 0)
            report(trial, theirs->line, "GNU as", theirs->bytes ? theirs->bytes : theirs->message,
                   ours);
    }
}

static unsigned try_subject(const Subject *subject, Reach *reaches)
{
    Trial trial = {test_arena(), test_arena(), .subject = subject};
    const Table *table = subject->suite->table;
    unsigned samples = is_sweep() ? SWEEP_SAMPLES : QUICK_SAMPLES;
    for (size_t i = 0; i < table->form_count; i++) {
        uint64_t seed = text_hash(text_of(subject->variant->name)) + i;
        for (unsigned n = 0; n < (reaches[i] == REACH_CHOSEN ? samples : MOST_SAMPLES); n++) {
            Instruction instruction;
            Encoding encoding;
            if (!sample_form(&trial.scratch, subject, &table->forms[i], &seed, &instruction,
                             &encoding))
                break;
            Reach reach = try_sample(&trial, &instruction, &encoding);
            reaches[i] = reach > reaches[i] ? reach : reaches[i];
        }
        arena_reset(&trial.scratch);
    }
    compare_with_gnu_as(&trial);
    print_message("%s: %zu lines compared with GNU as\n", subject->variant->name, trial.ours.count);
    arena_free(&trial.arena);
    arena_free(&trial.scratch);
    return trial.failures;
}

static unsigned count_unreached(Arena *arena, const Suite *suite, const Reach *reaches)
{
    unsigned failures = 0;
    for (size_t i = 0; i < suite->table->form_count; i++) {
        const Form *form = &suite->table->forms[i];
        const char *name = form_name(arena, suite->table, form);
        if (reaches[i] == REACH_CHOSEN ||
            excuse(suite->never_chosen, table_mnemonic(suite->table, form->mnemonic), name))
            continue;
        print_error("%s: %s [%x] is never %s\n", suite->name, name, form->pattern,
                    reaches[i] ? "chosen for its own text" : "sampled");
        failures++;
    }
    return failures;
}

static void every_form_round_trips_and_matches_gnu_as(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failures = 0;
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = find_subjects(&arena, *suite, &subjects);
        Reach *reaches = NEW_ARRAY(&arena, Reach, (*suite)->table->form_count);
        for (size_t i = 0; i < count; i++)
            failures += try_subject(&subjects[i], reaches);
        if (!(*suite)->variants[count].name) /* none was left out */
            failures += count_unreached(&arena, *suite, reaches);
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_round_trips_and_matches_gnu_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
