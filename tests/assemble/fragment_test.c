/* What the checker relies on when it assembles a template. */
#include "assemble/directives.h"

#include <cmocka.h>

typedef struct Job {
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    Assembly assembly;
    const Passage *passage;
} Job;

static const Passage *add_text(Job *job, const char *text)
{
    Buffer padded = {.arena = &job->arena};
    buffer_add(&padded, text_of(text));
    return sources_add(&job->sources, "text", buffer_text(&padded));
}

static bool run(Job *job, const char *prelude, const char *text)
{
    *job = (Job){.sources = {.arena = &job->arena}, .diagnostics = {.arena = &job->arena}};
    Target target;
    assert_true(target_find(&job->arena, "x86_64", &target));
    AssemblyOptions options = {true, true, .prelude = prelude ? add_text(job, prelude) : NULL};
    job->passage = add_text(job, text);
    return assemble(&job->sources, job->passage, &target, &options, &job->diagnostics,
                    &job->assembly);
}

static void assert_bytes(const Job *job, size_t index, const char *bytes, size_t size)
{
    assert_int_equal(job->assembly.sections.items[index].size, size);
    assert_memory_equal(job->assembly.sections.items[index].bytes, bytes, size);
}

static void what_lies_outside_is_zero(void **state)
{
    (void)state;
    Job job;
    assert_true(run(&job, NULL, "1: jmp away; jmp 2f; jmp 1b; .long 1b, unknown * 2"));
    assert_bytes(&job, 0, "\xe9\0\0\0\0\xe9\0\0\0\0\xeb\xf4\0\0\0\0\0\0\0\0", 20);
    const Section *text = job.assembly.sections.items;
    assert_int_equal(text->items.count, 5);
    assert_int_equal(text->items.items[2].offset, 10);
    assert_int_equal(text->items.items[2].size, 2);
    arena_free(&job.arena);
}

static void padding_depends_on_another_section(void **state)
{
    (void)state;
    Job job;
    assert_true(run(&job, NULL,
                    "1: ret; 2: .skip -(((5f-4f)-(2b-1b)) > 0) * ((5f-4f)-(2b-1b)),0x90; 3:\n"
                    ".pushsection .table,\"a\"; 6: .long 1b - .; .byte 3b-1b; .org 6b+6\n"
                    ".popsection; .pushsection .other,\"ax\"; 4: lfence; 5: .popsection\n"
                    ".subsection 1; hlt; .previous"));
    assert_bytes(&job, 0, "\xc3\x90\x90", 3);
    assert_bytes(&job, 1, "\0\0\0\0\3\0", 6);
    assert_bytes(&job, 3, "\xf4", 1);
    assert_false(job.assembly.sections.items[1].is_code);
    assert_true(job.assembly.sections.items[2].is_code);
    arena_free(&job.arena);
}

static void a_register_leads_back_through_macros(void **state)
{
    (void)state;
    const char *text = ".macro inner r; push \\r; .endm\n"
                       ".macro outer a, b; .irp x, \\b; inner r = \\x; .endr; .endm\n"
                       "outer 1,  %rdx";
    Job job;
    assert_true(run(&job, NULL, text));
    Location at = job.assembly.sections.items->items.items->instruction->operands[0].reg.at;
    Location spelled = sources_spelling(&job.sources, (Span){at, at + 1}).begin;
    assert_in_range(spelled - job.passage->start, strlen(text) - 4, strlen(text) - 1);
    arena_free(&job.arena);
}

static void a_prelude_gives_only_macros_and_equates(void **state)
{
    (void)state;
    Job job;
    assert_true(run(&job, "a: junk; nop; n = 7; .macro m; .byte n; .endm; .data", "a: m"));
    assert_int_equal(job.diagnostics.list.count, 0);
    assert_bytes(&job, 0, "\7", 1);
    arena_free(&job.arena);
}

static void a_guarded_label_is_conditional(void **state)
{
    (void)state;
    Job job;
    assert_true(run(&job, NULL, ".ifndef a; a: .endif; .if 1; b: .endif"));
    assert_true(job.assembly.symbols.all.items[0]->is_conditional);
    assert_false(job.assembly.symbols.all.items[1]->is_conditional);
    arena_free(&job.arena);
}

static void diagnostics_say_whose_fault_it_is(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        DiagnosticKind kind;
    } cases[] = {
        {".byte 1 2", DIAGNOSTIC_INVALID},
        {".byte 256", DIAGNOSTIC_DOUBTFUL},
        {".popsection", DIAGNOSTIC_UNSUPPORTED},
        {".if elsewhere; .endif", DIAGNOSTIC_UNSUPPORTED},
        {".rept 1000000; nop; .endr", DIAGNOSTIC_UNSUPPORTED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Job job;
        assert_int_equal(run(&job, NULL, cases[i].text), cases[i].kind == DIAGNOSTIC_DOUBTFUL);
        assert_int_equal(job.diagnostics.list.count, 1);
        assert_int_equal(job.diagnostics.list.items->kind, cases[i].kind);
        arena_free(&job.arena);
    }
}

static void every_directive_can_be_found(void **state)
{
    (void)state;
    for (size_t i = 0; i < directive_count; i++)
        assert_ptr_equal(find_directive(text_of(directives[i].name)), &directives[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_lies_outside_is_zero),
        cmocka_unit_test(padding_depends_on_another_section),
        cmocka_unit_test(a_register_leads_back_through_macros),
        cmocka_unit_test(a_prelude_gives_only_macros_and_equates),
        cmocka_unit_test(a_guarded_label_is_conditional),
        cmocka_unit_test(diagnostics_say_whose_fault_it_is),
        cmocka_unit_test(every_directive_can_be_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
