/* Where reprint puts blanks. In these lines, `<kWITNESS>` is a blank of a kind: r for a register, c
 * for a constant, e for either, and m for memory. The nth becomes `%n`. */
#include "samples.h"

#include "isa/dialect.h"

#include <cmocka.h>

typedef struct Case {
    const char *target;
    const char *line;
    const char *expected; /* the template, or after a `!` a part of the message */
} Case;

static const Case cases[] = {
    {"x86_64", "ADD RAX, QWORD [RCX - 8]", "add -8(%%rcx), %%rax"},
    {"x86_64", "add <reax>, <rebx>", "add %1, %0"},
    {"x86_64", "add <reax>, <e1>", "add %1, %0"},
    {"x86_64", "add <reax>, <e1> + 1", "!must be a whole operand"},
    {"x86_64", "add <reax>, -(<c1> + 2) * <c1>", "add $-(%1+2)*%2, %0"},
    {"x86_64", "inc dword [<rrax> + <c0>*4 - 8 + <rrbx>*<c1>]", "incl %1*4-8(%0,%2,%3)"},
    {"x86_64", "lea rax, [<c1>*<rrbx> - <c0>]", "lea -%2(,%1,%0), %%rax"},
    {"x86_64", "mov rax, fs:[<c0>]", "mov %%fs:%0, %%rax"},
    {"x86_64", "mov rax, table[rbx + <c0>]", "mov table+%0(%%rbx), %%rax"},
    {"x86_64", "lock inc qword ptr <m[rbx]>", "lock incq %0"},
    {"x86_64", "inc <mword [rbx]>", "incw %0"},
    {"x86_64", "inc qword <m[rbx]> + 8", "!takes no offset"},
    {"x86_64", "inc qword 8 + <m[rbx]>", "!takes no offset"},
    {"x86_64", "movzx <reax>, byte [rbx]", "movzb (%%rbx), %0"},
    {"x86_64", "movsx <reax>, <rbl>", "movsx %1, %0"},
    {"x86_64", "shl <reax>, <rcl>", "shl %1, %0"},
    {"x86_64", "jo <cthere>", "jo %0"},
    {"x86_64", "mov rax, <ccr0>", "mov %%%0, %%rax"},
    {"x86_64", "vaddps <rzmm0>{<rk1>}{z}, zmm1, zmm2", "vaddps %%zmm2, %%zmm1, %0%{%1%}%{z%}"},
    {"aarch64", "ADD <rx0>, X1, <rx2>, LSL <c1>", "add %0, x1, %1, lsl #%2"},
    {"aarch64", "ldr <rq0>, [<rx1>, <c0> * 16]", "ldr %0, [%1, #%2*16]"},
    {"aarch64", "ldr x0, [<rx1>], -<c0>", "ldr x0, [%0], #-%1"},
    {"aarch64", "str x0, [x1, <c0>]!", "str x0, [x1, #%0]!"},
    {"aarch64", "ldr x0, [x1, <rw2>, sxtw <c0>]", "ldr x0, [x1, %0, sxtw #%1]"},
    {"aarch64", "ldr x0, =<c0>", "ldr x0, =%0"},
    {"aarch64", "add x0, x0, :lo12:<cthere>", "add x0, x0, :lo12:%0"},
    {"aarch64", "ldxr x0, <m[x1]>", "ldxr x0, %0"},
    {"aarch64", "ldr x0, <m[x1]>, 8", "!takes no offset"},
    {"aarch64", "mov <rv0>.S[<c0>], w1", "mov %0.s[%1], w1"},
    {"aarch64", "ld1 {<rv0>.16b}, [x1]", "ld1 {%0.16b}, [x1]"},
    {"aarch64", "ld1 {<rv0>.16b, v1.16b}, [x1]", "!pin it"},
    {"aarch64", "add x0, x1, <rx2>, uxtw", "!uxtw extends a w register"},
    {"aarch64", "mrs x0, <cdaif>", "mrs x0, %0"},
    {"aarch64", "tbz <rx0>, <c0>, <cthere>", "tbz %0, #%1, %2"},
    {"thumb", "ADDS <rr0>, <c1>", "adds %0, %0, #%1"},
    {"thumb", "ldr r0, [<rr1>, <rr2>, lsl <c1>]", "ldr r0, [%0, %1, lsl #%2]"},
    {"thumb", "ldr r0, [r1, -<c0>]", "ldr r0, [r1, #-%0]"},
    {"thumb", "movw r0, :lower16:<cthere>", "movw r0, #:lower16:%0"},
    {"thumb", "ITE EQ", "ite eq"},
    {"thumb", "push {<rr0>}", "push {%0}"},
    {"thumb", "push {<rr0>, r1}", "!pin it"},
    {"thumb", "vld1.8 {<rq0>}, [<rr0>]!", "vld1.8 {%0}, [%1]!"},
    {"thumb", "vbic.i16 <rd0>, 255", "vbic.i16 %0, #0xff"},
    {"thumb", "msr <cprimask>, r0", "msr %0, r0"},
    {"arm", "ldr r0, [r1, -<rr2>, lsl <c1>]", "ldr r0, [r1, -%0, lsl #%1]"},
    {"arm", "ldrd <rr0>, [r2]", "!both registers"},
    {"riscv64", "LD <ra0>, <c0>+8(<ra1>)", "ld %0, %1+8(%2)"},
    {"riscv64", "ld a0, (<c0>+8)*2(a1)", "ld a0, (%0+8)*2(a1)"},
    {"riscv64", "ld a0, %lo(<cthere>)(a1)", "ld a0, %%lo((%0))(a1)"},
    {"riscv64", "lr.w a0, <m0(a1)>", "lr.w a0, %0"},
    {"riscv64", "csrr a0, <cmstatus>", "csrr a0, %0"},
};

typedef ARRAY(Blank) Blanks;

/* The spans are offsets into the result. */
static Text without_marks(Arena *arena, Text rest, Blanks *blanks)
{
    Buffer text = {.arena = arena};
    for (buffer_add(&text, text_split(&rest, '<')); rest.length;
         buffer_add(&text, text_split(&rest, '<'))) {
        char kind = *rest.start;
        Text witness = text_after(text_split(&rest, '>'), 1);
        Location begin = (Location)text.bytes.count;
        Blank blank = {{begin, begin + (Location)witness.length},
                       kind == 'r'   ? CHOICE_REGISTER
                       : kind == 'm' ? CHOICE_MEMORY
                                     : CHOICE_CONSTANT,
                       format_text(arena, "%%%zu", blanks->count),
                       kind == 'e'};
        PUSH(arena, blanks, blank);
        buffer_add(&text, witness);
    }
    return buffer_text(&text);
}

static const char *outcome(Arena *arena, const Case *example)
{
    static const AssemblyOptions options = {.keeps_items = true, .is_fragment = true};
    Target target;
    FeatureSet baseline;
    Text ignored;
    assert_true(target_find(arena, example->target, &target));
    const Dialect *dialect = target.isa->dialect;
    dialect->generalise(&target, &baseline);
    target.mode = mode_after(arena, target.isa, target.mode, dialect->bare_syntax, &ignored);
    Blanks blanks = {0};
    Sources sources = {.arena = arena};
    const Passage *line =
        sources_add(&sources, "line", without_marks(arena, text_of(example->line), &blanks));
    EACH (Blank, blank, blanks)
        blank->span = (Span){line->start + blank->span.begin, line->start + blank->span.end};
    Diagnostics diagnostics = {.arena = arena};
    Assembly assembly;
    Buffer template = {.arena = arena};
    if (assemble(&sources, line, &target, &options, &diagnostics, &assembly))
        dialect->reprint(&sources, &target.mode, assembly.sections.items->items.items->instruction,
                         blanks.items, blanks.count, &template, &diagnostics);
    return diagnostics.list.count ? format_text(arena, "!%s", diagnostics.list.items->message)
                                  : buffer_text(&template).start;
}

static void each_blank_takes_the_place_of_its_witness(void **state)
{
    (void)state;
    Arena arena = test_arena();
    unsigned failures = 0;
    for (const Case *example = cases; example < cases + COUNT_OF(cases); example++) {
        const char *actual = outcome(&arena, example);
        if (*example->expected == '!' ? *actual == '!' && strstr(actual, example->expected + 1)
                                      : strcmp(actual, example->expected) == 0)
            continue;
        print_error("%s gives %s\n", example->line, actual);
        failures++;
    }
    arena_free(&arena);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_blank_takes_the_place_of_its_witness)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
