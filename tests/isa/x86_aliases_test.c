/* Every alias is a name that GNU as has too, for the same instruction. */
#include "gnu_as.h"
#include "x86_samples.h"

#include <cmocka.h>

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
    Arena arena = test_arena();
    ARRAY(Verdict) theirs = {0};
    ARRAY(const char *) ours = {0};
    size_t aliases = x86_table.spelling_names.count - x86_table.mnemonic_count;
    for (size_t i = 0; i < aliases * COUNT_OF(operand_lists); i++) {
        const char *line = format_text(
            &arena, "%s %s",
            table_mnemonic(&x86_table, (unsigned)(x86_table.mnemonic_count + i % aliases)),
            operand_lists[i / aliases]);
        Diagnostics diagnostics = {.arena = &arena};
        Instruction instruction;
        Encoding encoding;
        if (!assemble_line(&diagnostics, &x86_isa, x86_test_mode(8, X86_ATT), line, &instruction,
                           &encoding) ||
            (strchr(line, '.') && !instruction.form->flow))
            continue;
        PUSH(&arena, &theirs, (Verdict){.line = line});
        PUSH(&arena, &ours, in_hex(&arena, encoding.bytes, encoding.size));
    }
    ask_gnu_as(&arena, x86_suite.variants, theirs.items, theirs.count);
    size_t agreed = 0;
    for (size_t i = 0; i < theirs.count; i++) {
        if (theirs.items[i].bytes)
            assert_string_equal(theirs.items[i].bytes, ours.items[i]);
        agreed += theirs.items[i].bytes != NULL;
    }
    arena_free(&arena);
    assert_true(agreed >= aliases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(aliases_mean_what_they_do_to_gnu_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
