/* Every form, in every mode that has it: the encoder, the decoder, both printers and both parsers
 * agree with one another and with GNU as. */
#include "gnu_as.h"
#include "samples.h"

#include <cmocka.h>

enum {
    SAMPLES_PER_FORM = 4
};

/* What GNU as 2.40 cannot express, or not in every form. The Zydis test covers these. */
static const char beyond_gnu_as[] =
    " movzww movsww " /* an extension to the same size */
    " salc "          /* no name */
    " es ss "         /* prefixes that it refuses in 64-bit mode */
    " encodekey128 encodekey256 " /* it adds a 66 prefix in 16-bit mode */;

typedef struct Sample {
    const Form *form;
    const char *bytes;
} Sample;

typedef struct Trial {
    Arena arena;
    Mode mode;
    ARRAY(Sample) samples;
    ARRAY(Verdict) verdicts;
    unsigned failures;
} Trial;

static void expect_bytes(Trial *trial, const char *what, const char *line, const char *actual,
                         const char *expected)
{
    if (actual && strcmp(actual, expected) == 0)
        return;
    print_error("%u-bit: %s: %s gives %s, not %s\n", 8 * trial->mode.address_size, line, what,
                actual ? actual : "an error", expected);
    trial->failures++;
}

static const char *reassembled(Trial *trial, const char *line)
{
    Diagnostics diagnostics = {.arena = &trial->arena};
    Instruction instruction;
    Encoding encoding;
    if (!assemble_line(&diagnostics, trial->mode, line, &instruction, &encoding) ||
        diagnostics.list.count)
        return diagnostics.list.items[0].message;
    return in_hex(&trial->arena, encoding.bytes, encoding.size);
}

static void try_sample(Trial *trial, const Instruction *instruction, const Encoding *encoding)
{
    Arena *arena = &trial->arena;
    const char *bytes = in_hex(arena, encoding->bytes, encoding->size);
    const char *line = printed(arena, &trial->mode, instruction);
    expect_bytes(trial, "parsing", line, reassembled(trial, line), bytes);
    PUSH(arena, &trial->samples, (Sample){instruction->form, bytes});
    PUSH(arena, &trial->verdicts, (Verdict){.line = line});
    if (encoding->is_data)
        return;
    Instruction decoded;
    Encoding again;
    Diagnostics diagnostics = {.arena = arena};
    bool is_read =
        x86_isa.decode(&trial->mode, encoding->bytes, encoding->size, &decoded) == encoding->size &&
        x86_isa.encode(&trial->mode, &decoded, &again, &diagnostics);
    expect_bytes(trial, "decoding", line, is_read ? in_hex(arena, again.bytes, again.size) : NULL,
                 bytes);
    if (is_read) {
        line = printed(arena, &trial->mode, &decoded);
        expect_bytes(trial, "parsing what was decoded", line, reassembled(trial, line), bytes);
    }
}

static void compare_with_gnu_as(Trial *trial)
{
    assert_true(
        ask_gnu_as(&trial->arena, &trial->mode, trial->verdicts.items, trial->verdicts.count));
    for (size_t i = 0; i < trial->samples.count; i++) {
        const Verdict *verdict = &trial->verdicts.items[i];
        const Sample *sample = &trial->samples.items[i];
        Text line = text_of(verdict->line);
        if (!is_listed(&trial->arena, beyond_gnu_as,
                       text_copy(&trial->arena, text_split(&line, ' '))))
            expect_bytes(trial, "GNU as", verdict->line, verdict->bytes, sample->bytes);
    }
}

static unsigned try_mode(Mode mode, bool *reached)
{
    Trial trial = {.arena = test_arena(), .mode = mode};
    uint64_t seed = mode.address_size + mode.syntax;
    for (size_t i = 0; i < x86_table.form_count * SAMPLES_PER_FORM; i++) {
        Instruction instruction;
        Encoding encoding;
        if (!sample_form(&trial.arena, &mode, &x86_table.forms[i / SAMPLES_PER_FORM], &seed,
                         &instruction, &encoding))
            continue;
        reached[i / SAMPLES_PER_FORM] = true;
        try_sample(&trial, &instruction, &encoding);
    }
    compare_with_gnu_as(&trial);
    arena_free(&trial.arena);
    return trial.failures;
}

static void every_form_round_trips_and_matches_gnu_as(void **state)
{
    (void)state;
    Arena arena = test_arena();
    bool *reached = NEW_ARRAY(&arena, bool, x86_table.form_count);
    unsigned failures = 0;
    for (unsigned address_size = 2; address_size <= 8; address_size *= 2)
        failures += try_mode(test_mode(address_size, X86_ATT), reached) +
                    try_mode(test_mode(address_size, X86_INTEL), reached);
    for (size_t i = 0; i < x86_table.form_count; i++) {
        if (reached[i])
            continue;
        FormList operands = {.text.arena = &arena};
        form_list_add(&operands, &x86_table, &x86_table.forms[i], false);
        print_error("nothing is encoded as %s %s\n",
                    table_mnemonic(&x86_table, x86_table.forms[i].mnemonic),
                    buffer_text(&operands.text).start);
        failures++;
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_round_trips_and_matches_gnu_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
