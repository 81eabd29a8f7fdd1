/* Runs the files in cases/. A line is an instruction, then after `#` its bytes, or the kind and a
 * part of the message that it gets, or both. GNU as must agree on each. */
#include "gnu_as.h"
#include "samples.h"

#include <cmocka.h>
#include <stdio.h>

enum {
    LONGEST_LINE = 512,
    DAMAGED_LINES = 60000,
    COMMON_FORMS = 900, /* the general-purpose ones come first */
};

typedef struct Cases {
    Arena arena;
    Mode mode;
    ARRAY(Verdict) verdicts;
    ARRAY(Verdict) expected;
    unsigned failures;
} Cases;

static void try_line(Cases *cases, Text rest)
{
    static const char *const kinds[] = {[DIAGNOSTIC_INVALID] = " ERROR ",
                                        [DIAGNOSTIC_UNSUPPORTED] = " UNSUPPORTED ",
                                        [DIAGNOSTIC_DOUBTFUL] = " DOUBTFUL "};
    Arena *arena = &cases->arena;
    const char *line = text_copy(arena, text_split(&rest, '#'));
    if (!*line)
        return;
    Diagnostics diagnostics = {.arena = arena};
    Instruction instruction;
    Encoding encoding;
    bool is_encoded = assemble_line(&diagnostics, cases->mode, line, &instruction, &encoding);
    const char *bytes = is_encoded ? in_hex(arena, encoding.bytes, encoding.size) : NULL;
    const Diagnostic *last =
        diagnostics.list.count ? &diagnostics.list.items[diagnostics.list.count - 1] : NULL;
    bool is_right = !last || (text_is(text_split(&rest, '"'), kinds[last->kind]) &&
                              strstr(last->message, text_copy(arena, text_split(&rest, '"'))));
    if (!is_right || !text_is(rest, bytes ? format_text(arena, " %s", bytes) : "")) {
        print_error("%s gives %s %s\n", line, bytes ? bytes : "", last ? last->message : "");
        cases->failures++;
    }
    PUSH(arena, &cases->verdicts, (Verdict){.line = line});
    PUSH(arena, &cases->expected, (Verdict){line, bytes, last});
}

static void try_file(const char *name, unsigned address_size, X86Syntax syntax)
{
    Cases cases = {.arena = test_arena(), .mode = test_mode(address_size, syntax)};
    FILE *file = fopen(
        format_text(&cases.arena, "%s/tests/isa/cases/%s", INLAY_SOURCE_DIRECTORY, name), "r");
    assert_non_null(file);
    for (char line[LONGEST_LINE]; file && fgets(line, sizeof line, file);)
        try_line(&cases, (Text){line, strcspn(line, "\n")});
    if (file)
        fclose(file);
    assert_true(cases.verdicts.count > 0);
    assert_true(ask_gnu_as(&cases.arena, &cases.mode, cases.verdicts.items, cases.verdicts.count));
    for (size_t i = 0; i < cases.verdicts.count; i++) {
        const Verdict *theirs = &cases.verdicts.items[i];
        const Verdict *ours = &cases.expected.items[i];
        if (ours->bytes && theirs->bytes ? strcmp(ours->bytes, theirs->bytes) == 0 &&
                                               ours->has_warning == theirs->has_warning
                                         : ours->bytes == theirs->bytes)
            continue;
        print_error("GNU as disagrees on %s\n", ours->line);
        cases.failures++;
    }
    arena_free(&cases.arena);
    assert_int_equal(cases.failures, 0);
}

static void att_syntax(void **state)
{
    (void)state;
    try_file("att_64.s", 8, X86_ATT);
    try_file("att_32.s", 4, X86_ATT);
    try_file("att_16.s", 2, X86_ATT);
}

static void intel_syntax(void **state)
{
    (void)state;
    try_file("intel_64.s", 8, X86_INTEL);
    try_file("intel_32.s", 4, X86_INTEL);
}

/* Every alias is a name that GNU as has too, for the same instruction. */
static void aliases_mean_what_they_do_to_gnu_as(void **state)
{
    (void)state;
    static const char *const operand_lists[] = {"",
                                                ".",
                                                "%al",
                                                "%eax",
                                                "(%rax)",
                                                "%eax, %ecx",
                                                "%al, %cx",
                                                "%al, %ecx",
                                                "%al, %rcx",
                                                "%ax, %ecx",
                                                "%ax, %rcx",
                                                "%eax, %rcx",
                                                "%st(1), %st",
                                                "%xmm1, %xmm2",
                                                "%xmm1, %xmm2, %xmm3",
                                                "%xmm1, %xmm2, %k3"};
    Cases cases = {.arena = test_arena(), .mode = test_mode(8, X86_ATT)};
    size_t aliases = x86_table.spelling_names.count - x86_table.mnemonic_count;
    for (size_t i = 0; i < aliases * COUNT_OF(operand_lists); i++) {
        const char *line = format_text(
            &cases.arena, "%s %s",
            table_mnemonic(&x86_table, (unsigned)(x86_table.mnemonic_count + i % aliases)),
            operand_lists[i / aliases]);
        Diagnostics diagnostics = {.arena = &cases.arena};
        Instruction instruction;
        Encoding encoding;
        if (!assemble_line(&diagnostics, cases.mode, line, &instruction, &encoding) ||
            (encoding.fixup_count && !instruction.form->flow))
            continue;
        PUSH(&cases.arena, &cases.verdicts, (Verdict){.line = line});
        PUSH(&cases.arena, &cases.expected,
             (Verdict){.bytes = in_hex(&cases.arena, encoding.bytes, encoding.size)});
    }
    assert_true(ask_gnu_as(&cases.arena, &cases.mode, cases.verdicts.items, cases.verdicts.count));
    size_t agreed = 0;
    for (size_t i = 0; i < cases.verdicts.count; i++) {
        const Verdict *theirs = &cases.verdicts.items[i];
        if (theirs->bytes)
            assert_string_equal(theirs->bytes, cases.expected.items[i].bytes);
        agreed += theirs->bytes != NULL;
    }
    arena_free(&cases.arena);
    assert_true(agreed >= aliases);
}

/* Lines with pieces of other lines in them are refused with a message, or else are instructions
 * that print as text with the same bytes. */
static void damaged_lines_are_refused_or_understood(void **state)
{
    (void)state;
    Arena arena = test_arena();
    uint64_t seed = 4;
    unsigned failures = 0;
    for (size_t round = 0; round < DAMAGED_LINES; round++, arena_reset(&arena)) {
        Mode mode = test_mode(round % 3 ? 8 : 4, round % 2 ? X86_ATT : X86_INTEL);
        const char *lines[2] = {"", ""};
        Instruction instruction;
        Encoding encoding;
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            const Form *form =
                &x86_table
                     .forms[next_random(&seed) % (round % 5 ? COMMON_FORMS : x86_table.form_count)];
            if (sample_form(&arena, &mode, form, &seed, &instruction, &encoding))
                lines[i] = printed(&arena, &mode, &instruction);
        }
        const char *line =
            format_text(&arena, "%.*s%s", (int)(next_random(&seed) % (strlen(lines[0]) + 1)),
                        lines[0], lines[1] + next_random(&seed) % (strlen(lines[1]) + 1));
        Diagnostics diagnostics = {.arena = &arena};
        if (!assemble_line(&diagnostics, mode, line, &instruction, &encoding)) {
            assert_true(diagnostics.list.count > 0);
            continue;
        }
        Effects effects = {.arena = &arena};
        x86_isa.effects(&mode, &instruction, &effects);
        const char *bytes = in_hex(&arena, encoding.bytes, encoding.size);
        const char *again = printed(&arena, &mode, &instruction);
        if (assemble_line(&diagnostics, mode, again, &instruction, &encoding) &&
            strcmp(bytes, in_hex(&arena, encoding.bytes, encoding.size)) == 0)
            continue;
        print_error("%s is printed as %s\n", line, again);
        failures++;
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(att_syntax),
        cmocka_unit_test(intel_syntax),
        cmocka_unit_test(damaged_lines_are_refused_or_understood),
        cmocka_unit_test(aliases_mean_what_they_do_to_gnu_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
