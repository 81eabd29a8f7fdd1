/* The short ways through the parsers and encoders give what the long ways give, for every form, and
 * for its operands under other registers and numbers. */
#include "samples.h"

#include "isa/dialect.h"
#include <cmocka.h>

enum {
    QUICK_SAMPLES = 3,
    SWEEP_SAMPLES = 200,
};

typedef struct Tally {
    size_t plain_lines;
    size_t failures;
} Tally;

static const char *outcome(Arena *arena, const Subject *subject, EncodeFunction *encode,
                           Instruction instruction)
{
    Diagnostics diagnostics = {.arena = arena, .is_wordless = true};
    Encoding encoding;
    if (!encode(&subject->mode, &instruction, &encoding, &diagnostics))
        return "refused";
    return format_text(arena, "%s by form %td, with %u fixups and %zu doubts",
                       in_hex(arena, encoding.bytes, encoding.size),
                       instruction.form - subject->isa->table->forms, encoding.fixup_count,
                       diagnostics.list.count);
}

static void compare(Tally *tally, const Subject *subject, const char *line, const char *quick,
                    const char *slow)
{
    if (strcmp(quick, slow) == 0)
        return;
    print_error("%s: %s: the short way gives %s, not %s\n", subject->variant->name, line, quick,
                slow);
    tally->failures++;
}

static void try_line(Arena *arena, const Subject *subject, const char *line, Tally *tally)
{
    const Isa *isa = subject->isa;
    Passage passage = {.text = text_copy_padded(arena, text_of(line))};
    Symbols symbols = {.arena = arena};
    Diagnostics diagnostics = {.arena = arena, .is_wordless = true};
    Scanner scanner = line_scanner(isa, &passage, &symbols, &diagnostics);
    Mode mode = subject->mode;
    Instruction parsed;
    const char *slow = "no instruction";
    if (isa->parse(&scanner, &mode, scanner_take_name(&scanner), &parsed) && !*scanner.at) {
        slow = outcome(arena, subject, subject->suite->encode_any, parsed);
        compare(tally, subject, line, outcome(arena, subject, isa->encode, parsed), slow);
    }
    const char *end = isa->parse_plain(passage.text.start, &subject->mode, &parsed);
    if (!end || *end)
        return;
    tally->plain_lines++;
    bool is_quiet =
        !diagnostics.list.count && !symbols.mentions && same_mode(&mode, &subject->mode);
    compare(tally, subject, line, outcome(arena, subject, isa->encode, parsed),
            is_quiet ? slow : "more than bytes");
}

/* Changes one digit or sign, which often makes another form of the line, or a mistake. */
static const char *varied(Arena *arena, const char *line, uint64_t *seed)
{
    char *copy = text_copy(arena, text_of(line));
    char *digit = strpbrk(copy + random_below(seed, strlen(copy)), "0123456789");
    if (digit)
        *digit = "0123456789-"[random_below(seed, sizeof "0123456789")];
    return copy;
}

static void try_subject(const Subject *subject, Tally *tally)
{
    Arena arena = test_arena();
    const Table *table = subject->suite->table;
    for (size_t i = 0; i < table->form_count; i++) {
        uint64_t seed = text_hash(text_of(subject->variant->name)) + i;
        Instruction instruction;
        Encoding encoding;
        for (unsigned n = is_sweep() ? SWEEP_SAMPLES : QUICK_SAMPLES;
             n && sample_form(&arena, subject, &table->forms[i], &seed, &instruction, &encoding);
             n--) {
            const char *line = printed(&arena, subject->isa, &subject->mode, &instruction);
            try_line(&arena, subject, line, tally);
            try_line(&arena, subject, varied(&arena, line, &seed), tally);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
}

static void short_ways_give_what_long_ways_give(void **state)
{
    (void)state;
    Arena arena = test_arena();
    for (const Suite *const *suite = suites; *suite; suite++) {
        Subject *subjects;
        size_t count = (*suite)->encode_any ? find_subjects(&arena, *suite, &subjects) : 0;
        Tally tally = {0};
        for (size_t i = 0; i < count; i++)
            try_subject(&subjects[i], &tally);
        assert_int_equal(tally.failures, 0);
        assert_true(!count || tally.plain_lines);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(short_ways_give_what_long_ways_give)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
