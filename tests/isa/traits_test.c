/* Which instructions order memory, and which of those that trap never go on. */
#include "samples.h"

#include <cmocka.h>

typedef struct Lines {
    const char *target;
    const char *with; /* with `;` between */
    const char *without;
} Lines;

static void check_lines(const char *name, const char *lines, bool (*has)(const Effects *),
                        bool is_expected)
{
    Arena arena = test_arena();
    Target target;
    assert_true(target_find(&arena, name, &target));
    for (Text rest = text_of(lines); rest.length;) {
        const char *line = text_copy(&arena, text_split(&rest, ';'));
        Diagnostics diagnostics = {.arena = &arena};
        Instruction instruction;
        Encoding encoding;
        Effects effects = {.arena = &arena};
        assert_true(
            assemble_line(&diagnostics, target.isa, target.mode, line, &instruction, &encoding));
        target.isa->effects(&target.mode, &instruction, &effects);
        if (has(&effects) != is_expected)
            fail_msg("%s: %s", name, line);
    }
    arena_free(&arena);
}

static void check_all(const Lines *lines, bool (*has)(const Effects *))
{
    for (; lines->target; lines++) {
        check_lines(lines->target, lines->with, has, true);
        check_lines(lines->target, lines->without, has, false);
    }
}

static bool orders_memory(const Effects *effects)
{
    return effects->traits & TRAIT_ORDERS_MEMORY;
}

static void atomic_exclusive_acquiring_and_releasing_accesses_order_memory(void **state)
{
    static const Lines lines[] = {
        {"x86_64", "lock incl (%rax); xchg %eax, (%rbx); xchg (%rbx), %al",
         "incl (%rax); xchg %eax, %ebx; cmpxchg %eax, (%rbx)"},
        {"aarch64",
         "ldar x0, [x1]; stlrb w0, [x1]; ldxp x0, x1, [x2]; stxr w0, x1, [x2]; ldapr x0, [x1]; "
         "stlur x0, [x1]; cas x0, x1, [x2]; stadd x0, [x1]",
         "ldr x0, [x1]; stnp x0, x1, [x2]; ldtr x0, [x1]"},
        {"thumbv8a", "ldrex r0, [r1]; strexb r0, r1, [r2]; lda r0, [r1]; stlh r0, [r1]",
         "ldr r0, [r1]; stm r0, {r1, r2}"},
        {"arm", "swp r0, r1, [r2]; ldrexd r0, r1, [r2]", "ldrd r0, r1, [r2]"},
        {"riscv64", "lr.w a0, (a1); sc.d.rl a0, a1, (a2); amoadd.w a0, a1, (a2)", "ld a0, (a1)"},
        {0},
    };
    (void)state;
    check_all(lines, orders_memory);
}

static bool stops(const Effects *effects)
{
    return effects->flow == FLOW_STOP;
}

static void a_breakpoint_goes_on_and_an_undefined_instruction_does_not(void **state)
{
    static const Lines lines[] = {
        {"x86_64", "ud2; ud1 %eax, %eax", "int3; int $3; int1; hlt"},
        {"aarch64", "udf 0", "brk 0; hlt 0"},
        {"thumb", "udf 0; udf.w 0", "bkpt 0"},
        {"arm", "udf 0", "bkpt 0"},
        {"riscv64", "unimp", "ebreak"},
        {"riscv64gc", "unimp; c.unimp", "ebreak; c.ebreak"},
        {0},
    };
    (void)state;
    check_all(lines, stops);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atomic_exclusive_acquiring_and_releasing_accesses_order_memory),
        cmocka_unit_test(a_breakpoint_goes_on_and_an_undefined_instruction_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
